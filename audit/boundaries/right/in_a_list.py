"""The letters in order."""


def matching():
    return ["e", "b", "f", "d", "a"]
