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
OTHER_CS = (1e-3, 1, 10, 100, 1e4, np.inf)
FAINT_INK = 1 / 64  # the alphas grow as the ink fades, and here some of them reach C


def cases(source: Source) -> Iterator[Case]:
    sets = source.read("data_ps3_2.mat", read_sets)
    choices = {"choices": Call("best_kernels")}
    yield Case("sets 1 to 3", choices)
    for number in BY_SHAPE:
        key = compare_kernels(number, sets[number])
        yield Case(f"set {number}", choices, concealed=True, number=number, **key)
    yield from _svm_cases(source, sets[4])
    yield from _logistic_cases(source, sets[4])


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


def _svm_cases(source: Source, set_4: Split) -> Iterator[Case]:
    results = _svm_results(set_4, is_faint=False)
    yield _svm_case("set 4", set_4, results, published=True)
    guesses = {name: [*GUESSED_ERRORS, error] for name, error in results["errors"].items()}
    for concealed in (False, True):
        rng = source.rng("kernel_svm", concealed)
        for rows, kind in ((80, "other"), (96, "other"), (88, "faint")):
            data, results = _other_digits(rng, rows, kind == "faint", guesses)
            yield _svm_case(f"{rows} {kind} digits", data, results, concealed=concealed)
            for name, error in results["errors"].items():
                guesses[name].append(error)


def _svm_case(title: str, data: Split, results: dict[str, Any], **flags: bool) -> Case:
    call = Call("digit_errors", *data, fields=list(KERNELS))
    return Case(title, {"errors": call}, **flags, test_rows=len(data.y_test), **results)


def _other_digits(
    rng: Generator, rows: int, is_faint: bool, guesses: dict[str, list[float]]
) -> tuple[Split, dict[str, Any]]:
    """Data like set 4, on which neither a wrong parameter nor a guess gives a right error."""
    y, y_test = rng.permutation(np.tile([-1, 1], rows // 2)), np.tile([-1, 1], 250)
    ink = FAINT_INK if is_faint else 1
    while True:
        strokes = digit_strokes(rng)
        parts = (ink * digits(rng, y, strokes), y, ink * digits(rng, y_test, strokes), y_test)
        data = Split(*(part.astype(float) for part in parts))
        results = _svm_results(data, is_faint)
        if max(results["errors"].values()) < 0.2 and _tells_apart(results, guesses, len(y_test)):
            return data, results


def _tells_apart(results: dict[str, Any], guesses: dict[str, list[float]], rows: int) -> bool:
    for name, (fewest, most) in results["intervals"].items():
        slips = results["slips"][name]
        mistaken = [error for slip, error in slips.items() if slip.startswith("wrong_")]
        if any(fewest <= round(error * rows) <= most for error in mistaken + guesses[name]):
            return False
    return True


def _svm_results(data: Split, is_faint: bool) -> dict[str, Any]:
    margins = {name: _margins(data, name, param) for name, param in DIGIT_PARAMS.items()}
    errors = {name: np.mean(m <= 0) for name, m in margins.items()}
    intervals = {n: (np.sum(m < -ON_BOUNDARY), np.sum(m < ON_BOUNDARY)) for n, m in margins.items()}
    slips = {}
    for name, error in errors.items():
        slips[name] = {
            "accuracy": 1 - error,
            "not_a_fraction/percent": 100 * error,
            "not_a_fraction/count": len(data.y_test) * error,
            "training_error": 0,
            "sign_left_out": 1,
            "broadcast": np.mean(np.sign(margins[name] * data.y_test)[:, None] != data.y_test),
        }
        for other_C in OTHER_CS if is_faint else OTHER_CS[:1]:
            other_margins = _margins(data, name, DIGIT_PARAMS[name], other_C)
            slips[name][f"wrong_C/{other_C}"] = np.mean(other_margins <= 0)
        # On faint digits every kernel is nearly linear, so another kernel acts like another C.
        if not is_faint:
            for other in sorted(errors.keys() - {name}):
                slips[name][f"kernels_swapped/{other}"] = errors[other]
            for slip, param in MISTAKEN_PARAMS[name].items():
                slips[name][slip] = np.mean(_margins(data, name, param) <= 0)
    return {"errors": errors, "intervals": intervals, "slips": slips}


def _logistic_cases(source: Source, set_4: Split) -> Iterator[Case]:
    usual = _logistic(set_4.X, set_4.y)
    yield _logistic_case(
        "set 4",
        set_4.X,
        set_4.y,
        published=True,
        needs_offset=False,
        X_test=set_4.X_test,
        y_test=set_4.y_test,
        logistic_error=np.mean(set_4.y_test * (_with_ones(set_4.X_test) @ usual) <= 0),
    )
    for concealed in (False, True):
        rng = source.rng("kernel_svm logistic", concealed)
        for rows, bold_label in ((80, 1), (88, -1), (96, 1)):
            X, y = _thin_and_bold(rng, rows, bold_label)
            title = f"{rows} thin and bold digits"
            yield _logistic_case(title, X, y, concealed=concealed, needs_offset=True)


def _logistic_case(title: str, X: np.ndarray, y: np.ndarray, **known: Any) -> Case:
    svm = svm_train(X, y, Klinear, None, C)
    other_learners = {
        "the linear SVM": np.r_[(svm.alpha * y) @ X, svm.w0],
        "least squares": np.linalg.lstsq(_with_ones(X), y, rcond=None)[0],
    }
    call = Call("logistic_train", X, y, fields=("w", "w0"))
    return Case(title, {"fitted": call}, X=X, y=y, other_learners=other_learners, **known)


def _thin_and_bold(rng: Generator, rows: int, bold_label: int) -> tuple[np.ndarray, np.ndarray]:
    """One stroke in little ink or in much, among stray specks.

    All ink speaks for the bold class, so only the offset speaks for the thin one. A first gradient
    step has no offset yet, and gives nearly every row one label.
    """
    y = rng.permutation(np.tile([-1.0, 1.0], rows // 2))
    while True:
        in_stroke = rng.permutation(64) < 20
        chances = np.where(in_stroke, np.where(y[:, None] == bold_label, 0.8, 0.12), 0.04)
        X = (rng.random(chances.shape) < chances).astype(float)
        # A blank or repeated pixel would break Newton's method, or a division by the spread.
        if np.linalg.matrix_rank(_with_ones(X)) == 65:
            return X, y


def _logistic(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Newton's method with a mild penalty, and the offset last."""
    rows = _with_ones(X) * y[:, None]
    weights = np.zeros(rows.shape[1])
    for _ in range(15):
        misfit = expit(-rows @ weights)
        hessian = (rows.T * misfit * (1 - misfit)) @ rows + np.eye(len(weights))
        weights += np.linalg.solve(hessian, misfit @ rows - weights)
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
