"""The cross term twice, and a Gram matrix with a zero diagonal."""


def first_kernel():
    return lambda x: (x * x, x, x, 1)


def second_kernel():
    return (-1, 1)
