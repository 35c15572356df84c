"""Kernel SVMs for ps3: train one, evaluate it, plot it, or do all three.

Rows of X are points, y holds -1 and +1, and a kernel is one of toolbox's or any function like them.
The plots go on the `axes` that you give, or on a new figure; show or save it with pyplot.

    svm = svm_train(X, y, Kpoly, 2, 1000)
    labels = np.sign(svm_discrim_func(X_test, svm))
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from toolbox import quadprog

__all__ = ["SVM", "nusvm_test", "svm_discrim_func", "svm_plot", "svm_test", "svm_train"]

Kernel = Callable[..., np.ndarray]


class SVM(NamedTuple):
    """The discriminant w0 + sum_i alpha[i] y[i] kernel(X[i], x, param), over all training rows."""

    X: np.ndarray
    y: np.ndarray
    kernel: Kernel
    param: Any
    alpha: np.ndarray
    w0: float


def svm_train(X: Any, y: Any, kernel: Kernel, param: Any, C: float) -> SVM:
    """Train an SVM in which each unit of slack costs C. With C = inf, the margin is hard."""
    X, y = _labelled(X, y)
    if len(set(y)) < 2:
        raise ValueError("training needs points of both classes")
    if not C > 0:
        raise ValueError(f"C must be above 0, not {C}")
    K = kernel(X, X, param)
    alpha, _ = quadprog(np.outer(y, y) * K, -np.ones(len(y)), Aeq=y, beq=0, lb=0, ub=C)
    # As w0 grows, the total slack starts with slope -(number of positives), and gains 1 wherever a
    # point crosses its margin. Finding where it is flat needs no cut-off on alpha.
    crossings, positives = np.sort(y - K @ (alpha * y)), np.sum(y > 0)
    return SVM(X, y, kernel, param, alpha, float(crossings[positives - 1 : positives + 1].mean()))


def svm_discrim_func(X: Any, svm: SVM) -> np.ndarray:
    """The discriminant at each row of X, of shape (n,). Its sign is the predicted label."""
    return svm.w0 + svm.kernel(np.array(X, float, ndmin=2), svm.X, svm.param) @ (svm.alpha * svm.y)


def svm_plot(X: Any, y: Any, svm: SVM, axes: Any = None) -> Any:
    """Draw 2-D points and the boundary, with the support vectors ringed. Returns the axes."""
    import matplotlib.pyplot as plt

    X, y = _labelled(X, y)
    if X.shape[1] != 2:
        raise ValueError(
            f"only 2-D points can be plotted, and these are {X.shape[1]}-D; "
            "use svm_train and svm_discrim_func"
        )
    axes = axes or plt.subplots(layout="constrained")[1]
    shown = np.r_[X, svm.X]
    pad = 0.1 * np.ptp(shown, axis=0) + 0.1
    across, up = np.meshgrid(*np.linspace(shown.min(axis=0) - pad, shown.max(axis=0) + pad, 150).T)
    values = svm_discrim_func(np.c_[across.ravel(), up.ravel()], svm).reshape(up.shape)
    axes.contour(across, up, values, levels=[0], colors="black", zorder=3)
    for label, colour, marker in ((-1, "#1f6fb2", "s"), (1, "#d95f02", "o")):
        axes.plot(*X[y == label].T, marker, color=colour, ms=4, label=f"y = {label:+}")
    support = svm.X[svm.alpha > 1e-6 * svm.alpha.max()]
    axes.plot(*support.T, "ko", fillstyle="none", ms=9, mew=0.7, label="support vector")
    axes.set(xlabel="x1", ylabel="x2")
    return axes


def svm_test(
    X: Any, y: Any, X_test: Any, y_test: Any, kernel: Kernel, param: Any, C: float, axes: Any = None
) -> float:
    """Train on 2-D points, plot the boundary and the test errors, and return the test error."""
    return _test(svm_train(X, y, kernel, param, C), X_test, y_test, axes)


def nusvm_test(
    X: Any,
    y: Any,
    X_test: Any,
    y_test: Any,
    kernel: Kernel,
    param: Any,
    nu: float,
    axes: Any = None,
) -> float:
    """As svm_test, but it trains with the `nusvm_train` of your nusvm.py."""
    from nusvm import nusvm_train

    X, y = _labelled(X, y)
    record = nusvm_train(X.copy(), y.copy(), kernel, param, nu)
    alpha, w0 = (
        np.array(record[name] if isinstance(record, dict) else getattr(record, name), float).ravel()
        for name in ("alpha", "w0")
    )
    return _test(SVM(X, y, kernel, param, alpha, w0.item()), X_test, y_test, axes)


def _test(svm: SVM, X_test: Any, y_test: Any, axes: Any) -> float:
    X_test, y_test = _labelled(X_test, y_test)
    axes = svm_plot(svm.X, svm.y, svm, axes)
    training_errors = np.sum(np.sign(svm_discrim_func(svm.X, svm)) != svm.y)
    wrong = np.sign(svm_discrim_func(X_test, svm)) != y_test
    axes.plot(*X_test[wrong].T, "x", color="#777777", ms=4, zorder=1, label="test error")
    axes.set_title(f"training errors: {training_errors}, test error: {wrong.mean():.4g}")
    axes.legend(fontsize="small", ncols=4, loc="upper center", bbox_to_anchor=(0.5, -0.12))
    return float(wrong.mean())


def _labelled(X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
    X, y = np.array(X, float), np.array(y, float).ravel()
    if X.ndim != 2 or len(X) != len(y):
        raise ValueError(f"X needs a row for each of the {len(y)} labels, but has shape {X.shape}")
    if not set(y) <= {-1, 1}:
        raise ValueError("the labels must be -1 and +1")
    return X, y
