"""Time toolbox.quadprog beside cvxpy's default solver and CVXOPT on the courses' problems.

    python benchmarks/quadprog.py --data FOLDER

FOLDER holds news.mat and data_ps3_2.mat. Every solver starts from the same matrices, and its
time includes putting them into the form it wants. The error is relative to Clarabel's objective
at a tolerance near rounding error.
"""

import argparse
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import cvxopt
import cvxpy as cp
import numpy as np
import scipy.io
import scipy.sparse as sp
from scipy.sparse.linalg import splu

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "student_template"))
import toolbox


class Problem(NamedTuple):
    """The arguments of quadprog."""

    H: Any
    f: np.ndarray
    A: Any
    b: np.ndarray
    Aeq: np.ndarray
    beq: np.ndarray
    lb: np.ndarray
    ub: np.ndarray

    def objective(self, x: np.ndarray) -> float:
        return float(x @ (self.H @ x) / 2 + self.f @ x)


def svm_dual(X: Any, y: np.ndarray, C: float) -> Problem:
    n = len(y)
    H = toolbox.Klinear(X, X) * np.outer(y, y)
    no_rows = np.zeros((0, n)), np.zeros(0)
    return Problem(H, -np.ones(n), *no_rows, y[None], np.zeros(1), np.zeros(n), np.full(n, C))


def svm_primal(X: Any, y: np.ndarray, C: float) -> Problem:
    n, d = X.shape
    H = sp.diags_array(np.r_[np.ones(d), np.zeros(n + 1)])
    f = np.r_[np.zeros(d + 1), np.full(n, C)]
    A = -sp.hstack([sp.diags_array(y) @ X, y[:, None], sp.eye_array(n)], format="csr")
    no_rows = np.zeros((0, len(f))), np.zeros(0)
    lb = np.r_[np.full(d + 1, -np.inf), np.zeros(n)]
    return Problem(H, f, A, -np.ones(n), *no_rows, lb, np.full(len(f), np.inf))


def nu_svm(X: np.ndarray, y: np.ndarray, nu: float) -> Problem:
    n = len(y)
    H = toolbox.Kgaussian(X, X, 1) * np.outer(y, y)
    rows = -np.ones((1, n)), np.array([-nu]), y[None], np.zeros(1)
    return Problem(H, np.zeros(n), *rows, np.zeros(n), np.full(n, 1 / n))


def load(folder: Path) -> dict[str, list[Problem]]:
    news = scipy.io.loadmat(folder / "news.mat", spmatrix=False)
    X, y = sp.csr_array(news["X_train"], dtype=float), news["y_train"].ravel().astype(float)
    set2 = scipy.io.loadmat(folder / "data_ps3_2.mat", simplify_cells=True)["set2_train"]
    return {
        "news.mat dual": [svm_dual(X, y, 1.0)],
        "news.mat primal": [svm_primal(X, y, 1.0)],
        "nu-SVM, five nu": [
            nu_svm(set2["X"], set2["y"].astype(float), nu) for nu in (0.01, 0.1, 0.3, 0.5, 0.7)
        ],
    }


def with_toolbox(p: Problem) -> np.ndarray:
    return toolbox.quadprog(*p)[0]


def with_cvxpy(p: Problem, scale: float = 1, **options: Any) -> np.ndarray:
    x = cp.Variable(len(p.f))
    low, high = np.isfinite(p.lb), np.isfinite(p.ub)
    constraints = [p.A @ x <= p.b] if len(p.b) else []
    constraints += [p.Aeq @ x == p.beq] if len(p.beq) else []
    constraints += [x[low] >= p.lb[low]] if low.any() else []
    constraints += [x[high] <= p.ub[high]] if high.any() else []
    objective = cp.quad_form(x, p.H, assume_PSD=True) / 2 + p.f @ x  # skips a slow eigenvalue test
    cp.Problem(cp.Minimize(scale * objective), constraints).solve(**options)
    return np.asarray(x.value)


def with_cvxopt(p: Problem, **options: Any) -> np.ndarray:
    identity = sp.eye_array(len(p.f))  # bounds come first, which keeps sparse_kkt's factors thin
    G = sp.vstack([-identity, identity, sp.csr_array(p.A)], format="csr")
    h = np.r_[-p.lb, p.ub, p.b]
    parts = [p.H, p.f, G[np.isfinite(h)], h[np.isfinite(h)]]
    parts += [p.Aeq, p.beq] if len(p.beq) else []
    # With a sparse H, the default would factor a matrix with a row for each variable.
    kktsolver = sparse_kkt(p.H, parts[2]) if sp.issparse(p.H) else None
    options["show_progress"] = False
    result = cvxopt.solvers.qp(*map(to_cvxopt, parts), kktsolver=kktsolver, options=options)
    return np.ravel(result["x"])


def sparse_kkt(H: Any, G: Any) -> Callable:
    """A CVXOPT KKT solver that factors the whole sparse system, for problems without Aeq."""
    n, ridge = H.shape[0], 1e-9 * sp.eye_array(H.shape[0])  # so that any pivot order works

    def factor(W: dict) -> Callable:
        d = np.ravel(W["d"])
        K = sp.block_array([[H + ridge, G.T], [G, sp.diags_array(-d * d)]], format="csc")
        lu = splu(K, "NATURAL", diag_pivot_thresh=0, options={"SymmetricMode": True})

        def solve(x: Any, y: Any, z: Any) -> None:
            step = lu.solve(np.r_[np.ravel(x), np.ravel(z)])
            x[:], z[:] = cvxopt.matrix(step[:n]), cvxopt.matrix(d * step[n:])

        return solve

    return factor


def to_cvxopt(M: Any) -> Any:
    if not sp.issparse(M):
        return cvxopt.matrix(M)
    M = M.tocoo()
    return cvxopt.spmatrix(M.data, M.row.tolist(), M.col.tolist(), M.shape)


def true_minimum(p: Problem) -> float:
    """Clarabel's tolerances are partly absolute, so a first solve finds the objective's scale."""
    tight = {"solver": "CLARABEL", "tol_gap_abs": 1e-14, "tol_gap_rel": 1e-14, "tol_feas": 1e-14}
    rough = p.objective(with_cvxpy(p, solver="CLARABEL"))
    return p.objective(with_cvxpy(p, max(1, 1 / abs(rough)), **tight))


SOLVERS: dict[str, Callable[[Problem], np.ndarray]] = {
    "toolbox": with_toolbox,
    "cvxpy default": with_cvxpy,
    "CVXOPT default": with_cvxopt,
    "CVXOPT at 1e-12": lambda p: with_cvxopt(p, abstol=0, reltol=1e-12, feastol=1e-10),
}


def measure(problems: list[Problem], repeats: int) -> dict[str, tuple[float, float]]:
    """Each solver's least CPU time and largest error. They take turns, to share any slow spell."""
    minima = [true_minimum(p) for p in problems]
    times: dict[str, list[float]] = {name: [] for name in SOLVERS}
    errors = {}
    for _ in range(repeats):
        for name, solve in SOLVERS.items():
            start = time.process_time()
            answers = [solve(p) for p in problems]
            times[name].append(time.process_time() - start)
            found = [p.objective(x) for p, x in zip(problems, answers, strict=True)]
            errors[name] = float(np.abs(np.divide(found, minima) - 1).max())
    return {name: (min(times[name]), errors[name]) for name in SOLVERS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    cases = load(arguments.data)
    print("| Problem | Solver | CPU time (ms) | Ratio to toolbox | Relative objective error |")
    print("|---|---|--:|--:|--:|")
    for case, problems in cases.items():
        results = measure(problems, arguments.repeats)
        for name, (seconds, error) in results.items():
            ratio = seconds / results["toolbox"][0]
            print(f"| {case} | {name} | {1000 * seconds:.1f} | {ratio:.1f} | {error:.0e} |")


if __name__ == "__main__":
    main()
