"""Inputs for kernel_svm.py. Every expected value comes from an experiment on the data in use."""

import io
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import bdtr, expit

from autograder.kit import Call, Case, Source
from checks.cases.generators import digit_strokes, digits
from course_data import Split, read_sets
from svmtools import svm_discrim_func, svm_train
from toolbox import Kgaussian, Klinear, Kpoly

C = 1000
KERNELS: dict[str, Any] = {"linear": Klinear, "quadratic": Kpoly, "gaussian": Kgaussian}
PLANE_PARAMS = {"linear": None, "quadratic": 2, "gaussian": 1}
DIGIT_PARAMS = PLANE_PARAMS | {"gaussian": 1.5}
MISTAKEN_PARAMS: dict[str, dict[str, float]] = {
    "linear": {},
    "quadratic": {"wrong_degree/3": 3},
    "gaussian": {"wrong_width/1": 1, "wrong_width/root": 1.5**0.5, "wrong_width/square": 1.5**2},
}

SIGNIFICANCE = 0.01
BY_SHAPE = {1: "linear", 2: "quadratic", 3: "gaussian"}
BAD_LUCK = 0.05  # the test error that an unlucky training set can cost the kernel that suits it
ON_BOUNDARY = 1e-3  # in margins: another solver may put such a test row on the other side
GUESSED_ERRORS = (0, 0.05, 0.1, 0.15)
MILD, HEAVY = 1, 100  # ridge penalties, against the summed log-likelihood


def cases(source: Source) -> Iterator[Case]:
    sets = source.read("data_ps3_2.mat", read_sets)
    choices = {"choices": Call("best_kernels")}
    yield Case("sets 1 to 3", choices)
    for number in BY_SHAPE:
        key = compare_kernels(number, sets[number])
        yield Case(f"set {number}", choices, concealed=True, number=number, **key)
    yield _digit_case("set 4", sets[4], _svm_results(sets[4]), concealed=False, published=True)
    for concealed in (False, True):
        rng = source.rng("kernel_svm", concealed)
        for rows in (80, 96):
            yield _digit_case(f"{rows} other digits", *_other_digits(rng, rows), concealed)


def compare_kernels(number: int, data: Split) -> dict[str, Any]:
    wrong = {name: _margins(data, name, param) <= 0 for name, param in PLANE_PARAMS.items()}
    errors = {name: rows.mean() for name, rows in wrong.items()}
    best = min(errors, key=errors.__getitem__)
    accepted = [
        name
        for name in KERNELS
        if is_as_good(wrong[name], wrong[best])
        or (name == BY_SHAPE[number] and errors[name] <= errors[best] + BAD_LUCK)
    ]
    return {"errors": errors, "accepted": accepted}


def is_as_good(wrong: np.ndarray, best_wrong: np.ndarray) -> bool:
    """McNemar's exact test: where just one of two equals errs, a fair coin decides which."""
    wins, disputed = np.sum(best_wrong & ~wrong), np.sum(best_wrong != wrong)
    return bool(2 * bdtr(wins, disputed, 0.5) >= SIGNIFICANCE)


def _margins(data: Split, name: str, param: float | None, C: float = C) -> np.ndarray:
    svm = svm_train(data.X, data.y, KERNELS[name], param, C)
    return data.y_test * svm_discrim_func(data.X_test, svm)


def _other_digits(rng: Generator, rows: int) -> tuple[Split, dict[str, Any]]:
    """Data like set 4, so that step sizes carry over, on which a wrong parameter shows."""
    y, y_test = rng.permutation(np.tile([-1, 1], rows // 2)), np.tile([-1, 1], 250)
    while True:
        strokes = digit_strokes(rng)
        parts = (digits(rng, y, strokes), y, digits(rng, y_test, strokes), y_test)
        data = Split(*(part.astype(float) for part in parts))
        results = _svm_results(data)
        if max(results["errors"].values()) < 0.2 and _tells_apart(results, len(y_test)):
            return data, results


def _tells_apart(results: dict[str, Any], rows: int) -> bool:
    """Whether neither a wrong parameter nor a round guess gives a right error."""
    for name, (fewest, most) in results["intervals"].items():
        mistaken = [results["slips"][name][slip] for slip in MISTAKEN_PARAMS[name]]
        if any(fewest <= round(error * rows) <= most for error in [*mistaken, *GUESSED_ERRORS]):
            return False
    return True


def _svm_results(data: Split) -> dict[str, Any]:
    margins = {name: _margins(data, name, param) for name, param in DIGIT_PARAMS.items()}
    errors = {name: np.mean(m <= 0) for name, m in margins.items()}
    intervals = {n: (np.sum(m < -ON_BOUNDARY), np.sum(m < ON_BOUNDARY)) for n, m in margins.items()}
    slips = {
        name: {
            "accuracy": 1 - error,
            "not_a_fraction/percent": 100 * error,
            "not_a_fraction/count": len(data.y_test) * error,
            "training_error": 0,
            "sign_left_out": 1,
            "small_C": np.mean(_margins(data, name, DIGIT_PARAMS[name], 1 / C) <= 0),
            "broadcast": np.mean(np.sign(margins[name] * data.y_test)[:, None] != data.y_test),
            **{f"kernels_swapped/{other}": errors[other] for other in errors if other != name},
            **{
                slip: np.mean(_margins(data, name, param) <= 0)
                for slip, param in MISTAKEN_PARAMS[name].items()
            },
        }
        for name, error in errors.items()
    }
    return {"errors": errors, "intervals": intervals, "slips": slips}


def _digit_case(
    title: str, data: Split, results: dict[str, Any], concealed: bool, published: bool = False
) -> Case:
    X, y = data.X, data.y
    mild, heavy = _logistic(X, y, MILD), _logistic(X, y, HEAVY)
    svm = svm_train(X, y, Klinear, None, C)
    return Case(
        title,
        {
            "errors": Call("digit_errors", *data, fields=list(KERNELS)),
            "fitted": Call("logistic_train", X, y, fields=("w", "w0")),
        },
        concealed=concealed,
        published=published,
        **data._asdict(),
        worst_training_error=max(np.mean(y * (_with_ones(X) @ fit) <= 0) for fit in (mild, heavy)),
        logistic_error=np.mean(data.y_test * (_with_ones(data.X_test) @ mild) <= 0),
        other_learners={
            "the linear SVM": np.r_[(svm.alpha * y) @ X, svm.w0],
            "least squares": np.linalg.lstsq(_with_ones(X), y, rcond=None)[0],
        },
        **results,
    )


def _logistic(X: np.ndarray, y: np.ndarray, penalty: float) -> np.ndarray:
    """Newton's method, with the offset last."""
    rows = _with_ones(X) * y[:, None]
    weights, ridge = np.zeros(rows.shape[1]), penalty * np.eye(rows.shape[1])
    for _ in range(15):
        misfit = expit(-rows @ weights)
        hessian = (rows.T * misfit * (1 - misfit)) @ rows + ridge
        weights += np.linalg.solve(hessian, misfit @ rows - ridge @ weights)
    return weights


def _with_ones(X: np.ndarray) -> np.ndarray:
    return np.c_[X, np.ones(len(X))]


def handout_files(source: Source) -> dict[str, bytes]:
    from matplotlib.figure import Figure

    from checks.pictures.style import draw_points

    sets = source.read("data_ps3_2.mat", read_sets)
    figure = Figure((10, 3.4), layout="constrained")
    for number, axes in enumerate(figure.subplots(1, 3), 1):
        draw_points(axes, sets[number].X, sets[number].y, 4)
        axes.autoscale()
        axes.set(title=f"Set {number}", xlabel="x1", ylabel="x2")
    figure.legend(axes.lines, ["y = -1", "y = +1"], loc="outside right center")
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=100)
    return {"figures/kernel_svm_sets.png": file.getvalue()}
