def total(x):
    raise NotImplementedError  # replace this line with your code
