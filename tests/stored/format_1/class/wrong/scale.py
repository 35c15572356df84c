def scale(x):
    print("hello")
    return 3 * x
