"""Inputs for integrate.py. Students get the visible cases, but not this file."""

from collections.abc import Iterator

import numpy as np
from reference.integrate import trapezoid

from autograder.kit import Call, Case, Source


def cases(source: Source) -> Iterator[Case]:
    for concealed in (False, True):
        rng = source.rng("integrate", concealed)
        for n in (4, 15, 60):
            x = np.cumsum(rng.uniform(0.1, 1, n))
            y = rng.normal(2, 2, n)
            area = trapezoid(x, y)
            slips = {  # what each known mistake gives
                "half_missing": 2 * area,
                "even_spacing/first_step": trapezoid(np.arange(n) * (x[1] - x[0]), y),
                "even_spacing/mean_step": trapezoid(np.linspace(x[0], x[-1], n), y),
                "rectangles/left": np.diff(x) @ y[:-1],
                "rectangles/right": np.diff(x) @ y[1:],
            }
            calls = {"area": Call("trapezoid", x, y)}
            yield Case(f"{n} points", calls, concealed=concealed, area=area, slips=slips)
