def scale(x):
    raise NotImplementedError  # replace this line with your code
