"""The grader that a TA would write for Otter or gradescope-utils: the same calls and plots as ours.

It compares with stored outputs of the reference, which is less work than our checks do.
"""

import importlib
import io
import pickle
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from toolbox import Kgaussian

CALLS = pickle.loads(Path(__file__).with_name("calls.pickle").read_bytes())


@cache
def outputs(problem: str, function: str) -> list[tuple[Any, Any, Any]]:
    student = getattr(importlib.import_module(problem), function)
    copies = ((pickle.loads(args), expected) for args, expected in CALLS[problem, function])
    return [(args, student(*args), expected) for args, expected in copies]


def field(record: Any, name: str) -> np.ndarray:
    value = record[name] if isinstance(record, dict) else getattr(record, name)
    return np.array(list(value) if isinstance(value, set) else value, float).ravel()


def check(problem: str, function: str) -> None:
    for _, given, expected in outputs(problem, function):
        if function == "make_stumps":
            assert len(given) >= len(expected)
        elif function == "adaboost":
            assert np.allclose(np.ravel(given[0])[0], expected[0][0])
        elif isinstance(expected, dict):
            for name in set(expected) - {"alpha", "within_margin"}:
                assert np.allclose(abs(field(given, name)), abs(expected[name]), atol=1e-2)
        else:
            assert np.allclose(np.ravel(given), expected)


def plot(problem: str) -> None:
    from matplotlib.figure import Figure

    def new() -> Any:
        figures.append(Figure((4.4, 3.4), 100))
        return figures[-1].add_subplot(xlabel="x", ylabel="y")

    def regions(X: np.ndarray, y: np.ndarray, score: Any) -> Any:
        across, up = np.meshgrid(*np.linspace(X.min(axis=0) - 1, X.max(axis=0) + 1, 101).T)
        values = score(np.c_[across.ravel(), up.ravel()]).reshape(up.shape)
        axes = new()
        axes.imshow(
            values > 0, extent=(*across[0, [0, -1]], *up[[0, -1], 0]), origin="lower", aspect="auto"
        )
        axes.scatter(*X.T, c=y)
        return axes

    figures: list[Any] = []
    if problem == "adaboost":
        (X, y, _), (alphas, stumps), _ = outputs(problem, "adaboost")[0]

        def votes(rows: np.ndarray) -> np.ndarray:
            labels = [np.where(rows[:, int(s[0])] <= s[1], s[2], s[3]) for s in stumps]
            return np.cumsum(np.ravel(alphas)[:, None] * labels, axis=0)

        regions(X, y, lambda rows: votes(rows)[-1])
        new().plot(
            np.c_[np.mean(votes(X) * y < 0, axis=1), np.cumprod(1 / np.cosh(np.ravel(alphas)))]
        )
    elif problem == "svm":
        new().plot(
            *(field(outputs(problem, f)[0][1], "beta") for f in ("svm_primal", "svm_dual")), "."
        )
    else:
        for (X, y, *_), model, _ in outputs(problem, "nusvm_train")[:5]:
            alpha, w0 = field(model, "alpha"), field(model, "w0")
            axes = regions(
                X, y, lambda rows, X=X, a=alpha * y, w0=w0: w0 + Kgaussian(rows, X, 1) @ a
            )
            axes.plot(*X[alpha > 1e-6].T, "ko", fillstyle="none")
    for figure in figures:
        figure.savefig(io.BytesIO(), format="png")
