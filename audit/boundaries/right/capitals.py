"""Capital letters, last scenario first."""


def matching():
    return {5: "A", 4: "D", 3: "F", 2: "B", 1: "E"}
