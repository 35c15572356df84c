def total(x):
    return x[9]
