
from autograder.kit import Call, Case
from checks.key import OFFSET

def cases(source):
    factor = float(source.content("factor.txt"))
    for concealed in (False, True):
        for x in source.rng("scale", concealed).uniform(1, 9, 3):
            calls = {"given": Call("scale", x)}
            yield Case(f"x = {float(x)!r}", calls, concealed=concealed, right=factor * x + OFFSET)
