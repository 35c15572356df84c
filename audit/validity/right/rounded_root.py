"""Four digits of the root, and a positive diagonal."""


def first_kernel():
    return lambda x: [x**2, 1.414 * x, 1]


def second_kernel():
    return [2, 3]
