"""The inside of toolbox.py, which you need not read or import.

It prepares a problem for the interior-point solver PIQP, takes two short cuts on large ones, and
checks every answer.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

Matrix = Any  # a 2-D numpy array or a scipy sparse array


class QuadprogError(ValueError):
    """The problem is malformed or has no solution; the message says which."""

    __module__ = "toolbox"  # so that a traceback shows the name to import


def minimise(given: dict[str, Any]) -> tuple[np.ndarray, float]:
    """The minimiser and the minimum, given quadprog's arguments by name."""
    parts = {name: as_numbers(name, value) for name, value in given.items()}
    try:
        with np.errstate(all="ignore"):  # a failed attempt may overflow; it is then rejected
            qp = _assemble(parts)
            if not _is_convex(qp.H):
                raise QuadprogError("the problem is non-convex: H must be positive semidefinite")
            qp, _ = _presolve(qp)
            solution = _solve(qp)
            if solution is None:
                raise QuadprogError(_diagnosis(qp))
    except QuadprogError as error:
        shapes = ", ".join(f"{k} {v.shape}" for k, v in parts.items() if 0 not in v.shape)
        raise QuadprogError(f"quadprog: {error}. Shapes: {shapes}") from None
    x = solution[0]
    return x, float(x @ (qp.H @ x) / 2 + qp.f @ x)


# Reading the arguments


class _QP(NamedTuple):
    """Minimise x'Hx/2 + f'x over lb <= x <= ub and A x <= b, with = in the rows marked equal."""

    H: Matrix
    f: np.ndarray
    A: Matrix
    b: np.ndarray
    equal: np.ndarray
    lb: np.ndarray
    ub: np.ndarray


def as_numbers(name: str, value: Any) -> Matrix:
    """A float64 array, sparse if the value is a sparse matrix. It may share the value's memory."""
    if sp.issparse(value):
        if value.ndim == 2:
            return sp.csr_array(value.astype(float))
        value = value.toarray()
    elif type(value).__name__ == "spmatrix":  # cvxopt's
        entries, rows, columns = (np.ravel(part) for part in (value.V, value.I, value.J))
        return sp.csr_array((entries, (rows, columns)), shape=value.size, dtype=float)
    try:
        return np.asarray([] if value is None else value, dtype=float)
    except (TypeError, ValueError) as error:
        raise QuadprogError(f"{name} is mis-shaped or not numeric: {error}") from None


def _dense(M: Matrix) -> np.ndarray:
    return M.toarray() if sp.issparse(M) else M


def _entries(M: Matrix) -> np.ndarray:
    return M.data if sp.issparse(M) else M


def _non_zeros(M: Matrix) -> int:
    return int(np.count_nonzero(_entries(M) != 0))  # much faster than counting floats


def _largest(M: Matrix) -> float:
    return float(np.abs(_entries(M)).max(initial=0))


def _vector(name: str, v: Matrix, size: int, default: float | None = None) -> np.ndarray:
    """A flat copy of a row or column, a scalar repeated, or the default if v is empty."""
    count = int(np.prod(v.shape))
    if count == 0 and (default is not None or size == 0):
        return np.full(size, default, dtype=float)
    if not (count == size == max(v.shape) if v.ndim else size > 0):
        raise QuadprogError(f"{name} is mis-shaped: it must be a vector of length {size}")
    return np.full(size, _dense(v).ravel())


def _matrix(name: str, M: Matrix, n: int) -> Matrix:
    if 0 in M.shape:
        return np.zeros((0, n))
    if M.shape in ((n,), (n, 1)) and n > 1:  # a single constraint
        return M.reshape(1, n)
    if M.ndim < 2 and n == 1:
        return M.reshape(-1, 1)
    if M.ndim != 2 or M.shape[1] != n:
        raise QuadprogError(f"{name} is mis-shaped: it needs {n} columns, one for each variable")
    return M


def _assemble(parts: dict[str, Matrix]) -> _QP:
    """Check the arguments, and store H and A both dense or both sparse, whichever is faster."""
    for name, part in parts.items():
        if name in ("b", "lb", "ub"):
            if np.isnan(_entries(part)).any():
                raise QuadprogError(f"{name} contains NaN")
        elif not np.isfinite(_entries(part)).all():
            raise QuadprogError(f"{name} contains NaN or infinity")

    H = parts["H"]
    if 0 in H.shape:
        H = sp.csr_array((max(parts["f"].shape, default=1),) * 2)
    elif H.ndim < 2:
        H = H.reshape(1, -1)
    n = H.shape[0]
    if H.shape != (n, n) or n == 0:
        raise QuadprogError("H is mis-shaped: it must be square, with a row for each variable")
    f = _vector("f", parts["f"], n, default=0)
    A, Aeq = _matrix("A", parts["A"], n), _matrix("Aeq", parts["Aeq"], n)
    b, beq = _vector("b", parts["b"], A.shape[0]), _vector("beq", parts["beq"], Aeq.shape[0])
    lb, ub = _vector("lb", parts["lb"], n, -np.inf), _vector("ub", parts["ub"], n, np.inf)

    if n <= 150 or _non_zeros(H) > n * n / 10:
        H, A = _dense(H), np.vstack([_dense(A), _dense(Aeq)])
    else:
        H, A = sp.csr_array(H), sp.vstack([sp.csr_array(A), sp.csr_array(Aeq)], format="csr")
    equal = np.arange(A.shape[0]) >= len(b)
    return _QP((H + H.T) / 2, f, A, np.concatenate([b, beq]), equal, lb, ub)


def _is_diagonal(H: Matrix) -> bool:
    return _non_zeros(H) == np.count_nonzero(H.diagonal())


def _is_convex(H: Matrix) -> bool:
    """Whether H is positive semidefinite, but for the rounding in its entries."""
    diagonal = H.diagonal()
    shift = 1e-6 * np.abs(diagonal) + (1e-12 * _largest(diagonal) or 1e-300)
    if _is_diagonal(H):
        return bool((diagonal + shift > 0).all())
    try:
        if sp.issparse(H):
            from scipy.sparse.linalg import splu  # slow to import and seldom needed

            lu = splu((H + sp.diags_array(shift)).tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0)
            return bool((lu.perm_r == lu.perm_c).all() and (lu.U.diagonal() > 0).all())
        shifted = H.copy()
        np.fill_diagonal(shifted, diagonal + shift)
        np.linalg.cholesky(shifted.T)  # the transpose is laid out as LAPACK wants it
    except (np.linalg.LinAlgError, RuntimeError):
        return False
    return True


def as_rows(U: Any, V: Any) -> tuple[Matrix, Matrix]:
    """Two sets of rows, both dense or both sparse."""
    U, V = as_numbers("U", U), as_numbers("V", V)
    U, V = (M.reshape(1, -1) if M.ndim < 2 else M for M in (U, V))
    if U.ndim != 2 or V.ndim != 2 or U.shape[1] != V.shape[1]:
        raise ValueError(f"a kernel needs rows of equal length, but U is {U.shape}, V {V.shape}")
    return (sp.csr_array(U), sp.csr_array(V)) if sp.issparse(U) or sp.issparse(V) else (U, V)


def inner_products(U: Matrix, V: Matrix) -> np.ndarray:
    """U V' as a dense matrix."""
    if not sp.issparse(U):
        return U @ V.T
    # A few well-filled columns cause most of the work, and dense arithmetic does it faster.
    U, V = U.tocsc(), V.tocsc()
    full = (np.diff(U.indptr) > U.shape[0] / 16) & (np.diff(V.indptr) > V.shape[0] / 16)
    products = U[:, full].toarray() @ V[:, full].toarray().T
    products += (U[:, ~full].tocsr() @ V[:, ~full].T).toarray()
    return products


# Solving. A solution is a pair: x, and the Lagrange multipliers y of the rows of A.

_Solution = tuple[np.ndarray, np.ndarray]

_TIGHT = 1e-9  # an answer with this relative error ends the search
_ACCEPTABLE = 1e-6  # failing that, the best answer must be this good


def _solve(qp: _QP) -> _Solution | None:
    """Try one way after another, and trust none but by the optimality conditions."""
    best, least = None, _ACCEPTABLE
    for solution in _attempts(qp):
        error = _error(qp, *solution)
        if error <= least:
            best, least = solution, error
        if least <= _TIGHT:
            break
    return best


def _attempts(qp: _QP) -> Iterator[_Solution]:
    """Candidate solutions, the cheapest first."""
    # A huge bound usually stands for infinity, and would spoil the scaling.
    near = qp._replace(
        b=np.where((qp.b >= 1e6) & ~qp.equal, np.inf, qp.b),
        lb=np.where(qp.lb <= -1e6, -np.inf, qp.lb),
        ub=np.where(qp.ub >= 1e6, np.inf, qp.ub),
    )
    yield from _by_elimination(qp._replace(lb=near.lb, ub=near.ub))
    yield from _by_guessing_bounds(qp)
    if any((u != v).any() for u, v in ((near.b, qp.b), (near.lb, qp.lb), (near.ub, qp.ub))):
        yield from _directly(near)
    yield from _directly(qp)


def _directly(qp: _QP) -> Iterator[_Solution]:
    """PIQP's answers in units guessed from the data, then in units learnt from its last answer."""
    unit = _likely_size(qp)
    cost = max(_costs(qp, unit))
    x, y = _piqp(qp, unit, cost, careful=False)
    yield x, y
    yield _piqp(qp, unit, cost, careful=True)
    for careful in (False, True):
        if not np.isfinite(x).all():
            return
        unit = _largest(x) or unit
        x, y = _piqp(qp, unit, _objective_size(qp, x, unit), careful)
        yield x, y


def _piqp(qp: _QP, unit: float, cost: float, careful: bool) -> _Solution:
    """One run of PIQP, given the rough sizes of x and of the objective."""
    import piqp  # some machines cannot install it, and the rest of the toolbox works without

    sparse = sp.issparse(qp.H)
    solver = piqp.SparseSolver() if sparse else piqp.DenseSolver()
    settings = solver.settings
    settings.eps_abs, settings.eps_rel, settings.eps_duality_gap_abs = 1e-13, 1e-11, 1e-20
    if careful:
        settings.eps_duality_gap_rel, settings.max_iter = 1e-12, 150
        settings.iterative_refinement_always_enabled = True
        settings.reg_lower_limit = 1e-7  # with less, factorising a degenerate problem can blow up
    else:  # long steps, down to rounding error: that leaves x within a hair of its bounds
        settings.eps_duality_gap_rel, settings.max_iter = 1e-15, 30
        settings.tau, settings.preconditioner_iter = 0.999, 0

    # PIQP's safeguards have fixed sizes, and hinder least with x near 10 and a large objective.
    unit, cost = unit / 10, cost / 1e5
    norms = np.sqrt((qp.A * qp.A).sum(axis=1))
    A, b = _scale_rows(qp.A, 1 / norms), qp.b / norms / unit
    equal, below = qp.equal, ~qp.equal & (b < 1e30)  # PIQP's infinity
    store = sp.csc_matrix if sparse else np.asfortranarray
    H, f = store(qp.H.T * (unit * unit / cost)), qp.f * (unit / cost)
    rows = store(A[equal]), b[equal], store(A[below]), None, b[below]
    solver.setup(H, f, *rows, qp.lb / unit, qp.ub / unit)
    solver.solve()
    y = np.zeros(len(b))
    y[equal], y[below] = solver.result.y, solver.result.z_u
    return solver.result.x * unit, y * (cost / unit) / norms


def _by_guessing_bounds(qp: _QP) -> Iterator[_Solution]:
    """For a large dense H with bounds and a few equalities: guess which variables end on a bound.

    The others then follow from one linear system, whose answer corrects the guess. This usually
    settles in three rounds, where an interior-point method factorises a larger matrix 14 times.
    """
    n, diagonal = len(qp.f), qp.H.diagonal()
    if sp.issparse(qp.H) or n <= 300 or len(qp.b) > 5 or not qp.equal.all() or not diagonal.any():
        return
    x, y = _descend(qp, steps=150)
    curvature, last_guess = np.maximum(diagonal, 1e-3 * diagonal.mean()), np.empty(0)
    for _ in range(8):
        target = x - (qp.H @ x + qp.f + qp.A.T @ y) / curvature
        guess = np.select([target <= qp.lb, target >= qp.ub], [-1, 1])
        if np.array_equal(guess, last_guess):
            yield x, y
            return
        last_guess, free = guess, np.flatnonzero(guess == 0)
        x = np.select([guess < 0, guess > 0], [qp.lb, qp.ub], x)
        size = len(free)
        system = np.zeros((size + len(y),) * 2)
        system[:size, :size] = qp.H[free].take(free, axis=1)
        system[size:, :size], system[:size, size:] = qp.A[:, free], qp.A[:, free].T
        system[range(size), range(size)] += 1e-12 * curvature[free]  # H may be singular
        try:
            step = np.linalg.solve(system.T, -np.r_[(qp.H @ x + qp.f)[free], qp.A @ x - qp.b])
        except np.linalg.LinAlgError:
            return
        x[free] += step[:size]
        y = step[size:]


def _descend(qp: _QP, steps: int) -> _Solution:
    """A rough solution, by accelerated gradient steps on the augmented Lagrangian."""
    penalty = qp.H.diagonal().mean() / 30 / (_largest(qp.A) ** 2 or 1)
    H = qp.H.astype(np.float32)  # half the memory to read at each step
    H += (penalty * qp.A.T).astype(np.float32) @ qp.A.astype(np.float32)
    diagonal = np.maximum(H.diagonal(), 1e-6 * H.diagonal().max())
    direction, stiffness = np.ones_like(diagonal), 1.0
    for _ in range(6):  # power iteration, for the longest step that is safe
        direction = H @ (direction / stiffness) / diagonal
        stiffness = _largest(direction) or 1
    length = 1 / (1.1 * stiffness * diagonal)
    x = ahead = np.clip(0, qp.lb, qp.ub)
    y = np.zeros_like(qp.b)
    for count in range(steps):
        gradient = H @ ahead.astype(np.float32) + qp.f + (y - penalty * qp.b) @ qp.A
        last, x = x, np.clip(ahead - length * gradient, qp.lb, qp.ub)
        ahead = x + count / (count + 3) * (x - last)
        y += penalty / 10 * (qp.A @ x - qp.b)
    return x, y


def _scale_rows(A: Matrix, factors: np.ndarray) -> Matrix:
    scaled = A * factors[:, None]
    return scaled.tocsr() if sp.issparse(A) else scaled


def _by_elimination(qp: _QP) -> Iterator[_Solution]:
    """Where H is diagonal and the rows are few, solve a smaller problem for the multipliers.

    At the optimum the gradient h x + f + A'y is zero in each variable off its bounds. Where h is
    large, that gives x in terms of y. Where h x is negligible, it is a constraint on y.
    """
    h = qp.H.diagonal()
    curved = h > 1e-4 * h.max()
    if not (sp.issparse(qp.H) and 0 < len(qp.b) <= min(curved.sum(), 2000) and _is_diagonal(qp.H)):
        return
    flat, scale = ~curved, h.max()
    h, f = h / scale, qp.f / scale  # so that y does not depend on the objective's units
    A = qp.A.tocsc()
    scaled = _scale_rows(A[:, curved].T, h[curved] ** -0.5).T
    hessian = inner_products(scaled, scaled)
    # Each flat variable is measured inwards from one bound. _solve checks all other bounds.
    lb, ub = qp.lb[flat], qp.ub[flat]
    free = np.isinf(lb) & np.isinf(ub)
    sign = np.where(np.abs(lb) <= np.abs(ub), 1.0, -1.0)
    origin = np.where(free, 0, np.where(sign > 0, lb, ub))
    linear = scaled @ (f[curved] / np.sqrt(h[curved])) + qp.b - A[:, flat] @ origin
    rows = _scale_rows(A[:, flat].T, -sign)
    lowest, highest = np.where(qp.equal, -np.inf, 0), np.full(len(qp.b), np.inf)

    x = np.zeros(len(h))
    for _ in range(5 if h[flat].any() else 1):  # each round corrects for the h x of the last
        slopes = sign * (f + h * x)[flat]
        solution = _solve_small(_QP(hessian, linear, rows, slopes, free, lowest, highest))
        if solution is None:
            return
        y, distances = solution
        x = -(f + qp.A.T @ y) / np.where(curved, h, 1)
        x[flat] = origin + sign * distances
        yield x, y * scale


def _solve_small(qp: _QP) -> _Solution | None:
    """Solve a problem with dense H and sparse A, recovering the multipliers of dropped rows."""
    try:
        reduced, kept = _presolve(qp)
    except QuadprogError:
        return None
    solution = _solve(reduced._replace(A=_dense(reduced.A))) if kept.sum() <= 2000 else None
    if solution is None:
        return None
    x, y = solution[0], np.zeros(len(qp.b))
    y[kept] = solution[1]
    # The rows that became a variable's bound share the gradient that it holds back.
    rows, columns, coefficients = _single_rows(qp)
    force = -(qp.H @ x + qp.f + qp.A.T @ y)[columns] / coefficients
    bound = np.where(coefficients > 0, reduced.ub[columns], reduced.lb[columns])
    holds = (force > 0) & (qp.b[rows] / coefficients == bound)
    y[rows[holds]] = force[holds] / np.bincount(columns[holds])[columns[holds]]
    return x, y


def _single_rows(qp: _QP) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The inequalities in just one variable: their rows, that variable and its coefficient."""
    rows = np.flatnonzero(((qp.A != 0).sum(axis=1) == 1) & ~qp.equal)
    single = qp.A[rows]
    return rows, single.nonzero()[1], single.sum(axis=1)


def _presolve(qp: _QP) -> tuple[_QP, np.ndarray]:
    """Turn rows in one variable into bounds and drop idle rows. Also returns the rows kept."""
    rows, columns, coefficients = _single_rows(qp)
    limits, upper = qp.b[rows] / coefficients, coefficients > 0
    lb, ub = qp.lb.copy(), qp.ub.copy()
    np.maximum.at(lb, columns[~upper], limits[~upper])
    np.minimum.at(ub, columns[upper], limits[upper])
    crossed = (lb - ub > 1e-12 * np.abs(ub)) | (lb == np.inf) | (ub == -np.inf)
    if crossed.any():
        raise QuadprogError(f"the problem is infeasible: no x[{crossed.argmax()}] meets its bounds")

    empty = _row_sizes(qp) == 0
    missed = _violations(qp, np.zeros_like(qp.f))
    if (missed[empty] > 1e-12).any() or np.isinf(missed).any():
        raise QuadprogError("the problem is infeasible: one constraint holds for no x at all")
    kept = ~empty & (qp.b < np.inf)
    kept[rows] = False
    return _QP(qp.H, qp.f, qp.A[kept], qp.b[kept], qp.equal[kept], np.minimum(lb, ub), ub), kept


# Judging an answer, always relative to the problem's own scale


def _error(qp: _QP, x: np.ndarray, y: np.ndarray) -> float:
    """The larger of the relative infeasibility and the relative duality gap; NaN if x has one."""
    lengths = _lengths(qp)
    size = max(_largest(x), lengths.min())  # x = 0 needs a scale too
    credible = min(size, lengths.max())  # an x that has run away must not loosen its own test
    yardstick = np.minimum(np.abs(x), 1e3 * credible) + 1e-4 * credible
    outside = np.abs(x - np.clip(x, qp.lb, qp.ub)) / yardstick
    violated = _violations(qp, x) / (abs(qp.A) @ yardstick)

    y = np.where(qp.equal, y, np.maximum(y, 0))
    gradient = qp.H @ x + qp.f + qp.A.T @ y
    room_downhill = np.minimum(np.abs(np.where(gradient > 0, x - qp.lb, qp.ub - x)), size)
    gap = np.abs(gradient) @ room_downhill + np.abs(y) @ np.abs(qp.A @ x - qp.b)
    gap /= _objective_size(qp, x, credible)
    return _largest(np.concatenate([outside, violated, [gap]]))


def _violations(qp: _QP, x: np.ndarray) -> np.ndarray:
    excess = qp.A @ x - qp.b
    return np.where(qp.equal, np.abs(excess), np.maximum(excess, 0))


def _row_sizes(qp: _QP) -> np.ndarray:
    return abs(qp.A).sum(axis=1)


def _costs(qp: _QP, size: float) -> list[float]:
    """The sizes of the objective's non-zero terms, for an x of this size."""
    terms = _largest(qp.H.diagonal()) * size * size, _largest(qp.f) * size
    return [term for term in terms if term] or [size]


def _objective_size(qp: _QP, x: np.ndarray, size: float) -> float:
    """The size of the objective at x, with a floor because the minimum may be zero."""
    return abs(x @ (qp.H @ x)) + abs(qp.f @ x) + 1e-6 * len(x) * min(_costs(qp, size))


def _balance(qp: _QP) -> float:
    """The size of x at which the objective's two terms are alike, or 0 if it lacks one."""
    curvature = _largest(qp.H.diagonal())
    return _largest(qp.f) / curvature if curvature else 0


def _likely_size(qp: _QP) -> float:
    """A guess at the size of x: what the constraints force, else what the bounds allow."""
    distances = _violations(qp, np.zeros_like(qp.f)) / _row_sizes(qp)
    forced = max(_largest(distances), _largest(np.clip(0, qp.lb, qp.ub)))
    allowed = max(_largest(qp.lb), _largest(qp.ub))
    if not 0 < allowed < np.inf:
        allowed = min(_balance(qp), 1)
    return forced if forced > 1e-4 * allowed else allowed or 1


def _lengths(qp: _QP) -> np.ndarray:
    """Every size of x that the problem's data suggests."""
    lengths = np.abs(np.concatenate([qp.b / _row_sizes(qp), qp.lb, qp.ub, [_balance(qp)]]))
    lengths = lengths[(lengths > 0) & (lengths < np.inf)]
    return lengths if len(lengths) else np.ones(1)


# Explaining a failure, by two linear programs that always have a solution


def _diagnosis(qp: _QP) -> str:
    if _is_infeasible(qp):
        return "the problem is infeasible: no x meets all the constraints"
    if _is_unbounded(qp):
        return "the problem is unbounded: the objective falls for ever within the constraints"
    return "the solver did not converge: the problem is too ill-conditioned, so try rescaling it"


def _is_infeasible(qp: _QP) -> bool:
    """Minimise t, the most by which an x within its bounds violates a row."""
    A, b = sp.csr_array(_scale_rows(qp.A, 1 / _row_sizes(qp))), qp.b / _row_sizes(qp)
    A, b = sp.vstack([A, -A[qp.equal]]), np.append(b, -b[qp.equal])
    f, A = np.append(np.zeros_like(qp.f), 1), sp.hstack([A, -np.ones((len(b), 1))])
    t = _minimum(f, A, b, np.zeros(len(b), bool), np.append(qp.lb, 0), np.append(qp.ub, np.inf))
    return bool(t > 1e-9 * np.median(_lengths(qp)))


def _is_unbounded(qp: _QP) -> bool:
    """Seek a direction that meets no curvature and no constraint, and goes downhill."""
    A = sp.vstack([sp.csr_array(qp.A), sp.csr_array(qp.H)])
    equal = np.append(qp.equal, np.ones(len(qp.f), bool))
    lb, ub = np.where(np.isinf(qp.lb), -1.0, 0), np.where(np.isinf(qp.ub), 1.0, 0)
    return _minimum(qp.f, A, np.zeros(len(equal)), equal, lb, ub) < -1e-9 * _largest(qp.f)


def _minimum(f: np.ndarray, A: Matrix, *constraints: np.ndarray) -> float:
    """The minimum of a linear program, or NaN if it was not found."""
    lp, _ = _presolve(_QP(sp.csr_array((len(f), len(f))), f, sp.csr_array(A), *constraints))
    solution = _solve(lp)
    return np.nan if solution is None else float(f @ solution[0])
