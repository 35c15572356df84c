
from autograder.kit import Call, Case

def cases(source):
    for concealed in (False, True):
        for x in source.rng("total", concealed).uniform(1, 9, (3, 4)):
            yield Case("4 numbers", {"given": Call("total", x)}, concealed=concealed, right=x.sum())
