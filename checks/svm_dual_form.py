"""The rubric for svm_dual_form.py (hw2 5.1).

Two programs are equivalent when they have the same feasible set, and on it the same objective but
for a positive factor. Nothing is solved, so sharing the optimum earns nothing.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy.optimize import linprog

from autograder.kit import Answer, Case, Failure, Mismatch, Mistake, Rubric, Tolerance, distance

OBJECTIVE = Tolerance("terms of the objective, relative", 1e-4)
FEASIBLE = Tolerance("gap between the feasible sets, over C", 1e-3)

SIGN_CREDIT = 1 / 3  # of the quadratic term, if it is right but for its sign
UNWEIGHED_CREDIT = 0.5  # of the linear term, if H gives nothing to weigh it against

MOST_ROWS = 1000
UNBOUNDED = 1e6  # in units of C; a bound beyond it stands for infinity

MISTAKES: dict[str, str | Mistake] = {
    "shape_mismatch": Mistake(
        "Two arrays do not fit. Look for a missing transpose, and for `*` where `@` is meant.",
        "broadcast|not aligned|mismatch in its core",
    ),
    "wrong_variables": "Your H does not have a row and a column for each data point. The dual's "
    "variables are the alphas alone.",
    "not_negated": "Both of your terms have the signs of the objective to maximise, but "
    "quadprog minimises.",
    "quadratic_sign": "Your quadratic term has the wrong sign.",
    "labels_left_out": "Your quadratic term does not use the labels of both points.",
    "data_left_out": "Where the dual's constraints hold, your quadratic term has no inner "
    "product of the points in it.",
    "cross_terms_left_out": "Your H is diagonal. Each pair of points has a term.",
    "large_ridge": "The ridge that you add to H changes the problem. None is needed, and 1e-6 or "
    "less does no harm.",
    "linear_sign": "Your linear term has the wrong sign. quadprog minimises.",
    "linear_term_missing": "Your linear term is 0 wherever the dual's constraints hold.",
    "half": "Your two terms are out of balance by a factor of 2. quadprog halves x'Hx itself.",
    "c_in_objective": "Your two terms are out of balance by a factor of C. See what becomes of the "
    "slacks when the Lagrangian is stationary.",
    "no_upper_bound": "Your alphas may grow without limit, as with a hard margin. See what the "
    "multipliers of xi >= 0 imply.",
    "no_lower_bound": "Your alphas may be negative, but they are multipliers of inequalities.",
    "c_ignored": "Your upper bound is 1, whatever C is.",
    "c_over_n": "Your bound is that of a primal which averages the slacks. This one adds them.",
    "bounds_reversed": "Your bounds have a wrong sign or point the wrong way. quadprog wants "
    "A x <= b and lb <= x <= ub.",
    "no_equality_constraint": "Your dual lacks the constraint that comes from beta0. Check that "
    "its fields are named `Aeq` and `beq`.",
    "equality_one_sided": "The constraint that comes from beta0 is an equality, and you impose "
    "only one side of it.",
    "equality_without_labels": "The constraint that comes from beta0 does not treat the two "
    "classes alike, and yours does.",
    "equality_for_each_point": "You have an equality for each point. beta0 is one variable, so it "
    "gives one constraint.",
    "equality_constant": "The right-hand side of your equality is wrong.",
}
rubric = Rubric("The dual of the soft-margin SVM (hw2 5.1)", MISTAKES)


class Constraints(NamedTuple):
    """rows @ (alpha / C) <= limits, where the largest entry of a row is 1 in size."""

    rows: np.ndarray
    limits: np.ndarray
    is_bound: np.ndarray  # an inequality in one variable


@rubric.check(points=3)
def quadratic_term(case: Case, qp: Answer) -> None:
    """5.1: the quadratic term

    Put the stationary beta back into the Lagrangian, and collect the products of two alphas.
    """
    curvature = read_curvature(case, qp)
    if not OBJECTIVE.allows(error := distance(unit(curvature), unit(case.curvature))):
        raise Failure(
            f"Scaled to the same size, your quadratic term is {error:.2%} off the dual's; "
            "expected no difference.",
            ["not_negated"] if is_negated(case, qp) else curvature_slips(case, curvature),
            SIGN_CREDIT if is_multiple(-curvature, case.curvature) else 0,
        )


@rubric.check(points=2.5)
def linear_term(case: Case, qp: Answer) -> None:
    """5.1: the linear term, and its weight against the quadratic one

    quadprog minimises x'Hx/2 + f'x. If you scale the objective, scale both terms.
    """
    if is_negated(case, qp):  # one slip, which the quadratic term pays for
        require_balance(case, read_curvature(case, qp), read_slope(case, qp))
        return
    slope = read_slope(case, qp)
    if not OBJECTIVE.allows(error := distance(unit(slope), unit(case.slope))):
        slips = {"linear_sign": -unit(case.slope), "linear_term_missing": np.zeros_like(slope)}
        raise Failure(
            f"Scaled to the same size, your linear term is {error:.2%} off the dual's; "
            "expected no difference.",
            OBJECTIVE.matches(unit(slope), slips),
        )
    if passes(quadratic_term, case, qp):
        require_balance(case, read_curvature(case, qp), slope)
    # A wrong H has its own check. But the right f is a constant, which alone shows no work.
    elif not (comes_from_data(qp["H"]) or passes(bounds, case, qp) or passes(coupling, case, qp)):
        raise Failure(
            "Your H does not have the form of inner products, and neither kind of constraint is "
            "right; expected one of those, since f alone earns no points."
        )
    elif is_placeholder(qp["H"]):
        raise Failure(
            "Your f has the right direction, but your H holds no data to weigh it against; "
            "expected an H that is built from X.",
            credit=UNWEIGHED_CREDIT,
        )


@rubric.check(points=2.5)
def bounds(case: Case, qp: Answer) -> None:
    """5.1: the range of each alpha

    Both kinds of constraint in the primal have multipliers, and neither kind may be negative.
    """
    yours = read_constraints(case, qp)
    # Rows beyond the equality's two may bound the alphas in ways that `ranges` does not see.
    is_plain = np.sum(~yours.is_bound) <= 2
    like = FEASIBLE.matches(ranges(yours), case.range_slips, scale=1) if is_plain else []
    require_same_set(case, yours, like, of_bounds=True)


@rubric.check(points=2)
def coupling(case: Case, qp: Answer) -> None:
    """5.1: the constraint that ties the alphas together

    Set the derivative of the Lagrangian by beta0 to zero.
    """
    yours = read_constraints(case, qp)
    require_same_set(case, yours, coupling_slips(case, yours), of_bounds=False)


def passes(check: Callable[[Case, Answer], None], case: Case, qp: Answer) -> bool:
    try:
        check(case, qp)
    except Failure:
        return False
    return True


# The objective. Only its values along `directions`, which span the feasible set, matter.


def read_curvature(case: Case, qp: Answer) -> np.ndarray:
    H = qp["H"].matrix()
    if H.shape != (case.n, case.n):
        rows, columns = H.shape
        like = ["wrong_variables"] if rows == columns > 1 else []
        raise Mismatch("H", f"{rows} x {columns}", f"{case.n} x {case.n}", like)
    return without_rounding(case.directions.T @ (H + H.T) @ case.directions / 2, H)


def read_slope(case: Case, qp: Answer) -> np.ndarray:
    f = read_vector(qp["f"], case.n, default=0, finite=True)
    return without_rounding(f @ case.directions, f)


def require_balance(case: Case, curvature: np.ndarray, slope: np.ndarray) -> None:
    weight = size(slope) / size(case.slope) * size(case.curvature) / size(curvature)
    if not OBJECTIVE.allows(weight - 1):
        factors = {
            "half/H": 2,
            "half/f": 0.5,
            "c_in_objective/f": case.C,
            "c_in_objective/H": 1 / case.C,
        }
        raise Failure(
            f"Against your quadratic term, your linear term is {weight:.5g} times the dual's; "
            "expected 1.",
            OBJECTIVE.matches(weight, factors),
        )


def comes_from_data(H: Answer) -> bool:
    """As inner products do, whatever their signs: symmetric, and with an uneven diagonal."""
    try:
        sizes = np.abs(H.matrix())
    except Failure:
        return False
    return distance(sizes, sizes.T) <= OBJECTIVE.limit and len(set(sizes.diagonal())) > 1


def is_placeholder(H: Answer) -> bool:
    """Left out, or with entries of at most two sizes, as the identity and y y' have."""
    try:
        return len(np.unique(np.abs(H.matrix()))) <= 2
    except Failure:
        return is_left_out(H)


def without_rounding(projected: np.ndarray, whole: np.ndarray) -> np.ndarray:
    if size(projected) <= 1e-12 * size(whole):
        return np.zeros_like(projected)
    return projected


def size(array: np.ndarray) -> float:
    return float(np.abs(array).max())


def unit(array: np.ndarray) -> np.ndarray:
    return array / (size(array) or 1)


def is_multiple(yours: np.ndarray, right: np.ndarray) -> bool:
    """By a positive factor."""
    return distance(unit(yours), unit(right)) <= OBJECTIVE.limit


def is_negated(case: Case, qp: Answer) -> bool:
    try:
        curvature = read_curvature(case, qp)
        slope = read_slope(case, qp)
    except Failure:
        return False
    return is_multiple(-curvature, case.curvature) and is_multiple(-slope, case.slope)


def curvature_slips(case: Case, curvature: np.ndarray) -> list[str]:
    basis = np.c_[case.curvature.ravel(), np.eye(len(curvature)).ravel()]
    scale, ridge = np.linalg.lstsq(basis, unit(curvature).ravel())[0]
    fits = distance(basis @ [scale, ridge], unit(curvature).ravel()) <= OBJECTIVE.limit
    if fits and min(scale, ridge) > OBJECTIVE.limit:
        return ["large_ridge"]
    slips = {name: unit(slip) for name, slip in case.curvature_slips.items()}
    return OBJECTIVE.matches(unit(curvature), slips)


# The feasible set, in units of C.


def require_same_set(case: Case, yours: Constraints, like: list[str], of_bounds: bool) -> None:
    """Judges one kind of constraint, with the dual's other kind granted, so a mistake costs once.

    The two verdicts together show that the sets are equal, since both are convex.
    """
    reach = yours.rows @ case.vertices.T
    excess = np.maximum(reach.max(axis=1) - yours.limits, 0)
    own = np.where(yours.is_bound == of_bounds, excess, 0)
    if not FEASIBLE.allows(own.max(initial=0)):
        alpha = listed(case, case.vertices[reach[own.argmax()].argmax()])
        raise Failure(f"Your constraints rule out alpha = {alpha}, which the dual allows.", like)

    dual, sound = Constraints(*case.constraints), excess <= FEASIBLE.limit
    judged = dual.is_bound == of_bounds
    points = furthest(
        dual.rows[judged],
        np.r_[yours.rows[sound], dual.rows[~judged]],
        np.r_[(yours.limits + excess)[sound], dual.limits[~judged]],
    )
    beyond = np.sum(dual.rows[judged] * points, axis=1) - dual.limits[judged]
    if not FEASIBLE.allows(max(beyond.max(), 0)):
        alpha = listed(case, points[beyond.argmax()])
        which = "bounds" if of_bounds else "constraints"
        raise Failure(f"Your {which} allow alpha = {alpha}, which the dual rules out.", like)


def furthest(directions: np.ndarray, rows: np.ndarray, limits: np.ndarray) -> np.ndarray:
    """The feasible point furthest in each direction, within [-2, 2]. One LP finds them all."""
    copies = sp.kron(sp.eye_array(len(directions)), rows)
    result = linprog(-directions.ravel(), copies, np.tile(limits, len(directions)), bounds=(-2, 2))
    return result.x.reshape(directions.shape)


def listed(case: Case, point: np.ndarray) -> str:
    return f"({', '.join(f'{share * case.C:.4g}' for share in point.round(9) + 0)})"


def ranges(yours: Constraints) -> np.ndarray:
    """The lowest and the highest value that the bounds give each variable."""
    rows, limits = yours.rows[yours.is_bound], yours.limits[yours.is_bound, None]
    lowest = np.where(rows < 0, -limits, -UNBOUNDED).max(axis=0, initial=-UNBOUNDED)
    highest = np.where(rows > 0, limits, UNBOUNDED).min(axis=0, initial=UNBOUNDED)
    return np.c_[lowest, highest]


def coupling_slips(case: Case, yours: Constraints) -> list[str]:
    dual = Constraints(*case.constraints)
    rows = yours.rows[~yours.is_bound & yours.rows.any(axis=1)]
    if not len(rows):
        return ["no_equality_constraint"]
    if (np.count_nonzero(rows, axis=1) == 1).all() and rows.any(axis=0).all():
        return ["equality_for_each_point"]
    if not np.ptp(rows, axis=1).any():
        return ["equality_without_labels"]
    same = np.isclose(rows[:, None], dual.rows[~dual.is_bound]).all(axis=2)
    if same.any(axis=1).all():
        return ["equality_constant" if same.any(axis=0).all() else "equality_one_sided"]
    return []


def read_constraints(case: Case, qp: Answer) -> Constraints:
    n = case.n
    A, Aeq = read_rows(qp["A"], n), read_rows(qp["Aeq"], n)
    b, beq = read_vector(qp["b"], len(A)), read_vector(qp["beq"], len(Aeq))
    lb, ub = read_vector(qp["lb"], n, default=-np.inf), read_vector(qp["ub"], n, default=np.inf)
    rows, limits = np.r_[A, -np.eye(n), np.eye(n), Aeq, -Aeq], np.r_[b, -lb, ub, beq, -beq]
    sizes = np.abs(rows).max(axis=1)
    sizes[sizes == 0] = 1
    return Constraints(
        rows / sizes[:, None],
        np.clip(limits / sizes / case.C, -UNBOUNDED, UNBOUNDED),
        (np.count_nonzero(rows, axis=1) == 1) & (np.arange(len(rows)) < len(A) + 2 * n),
    )


# The arguments, in the forms that quadprog takes.


def is_left_out(part: Answer) -> bool:
    value = part.value
    if isinstance(value, list):
        return all(isinstance(row, list) and not row for row in value)
    return value is None or (isinstance(value, np.ndarray) and value.size == 0)


def read_rows(part: Answer, n: int) -> np.ndarray:
    if is_left_out(part):
        return np.zeros((0, n))
    rows = part.vector(n)[None] if part.is_matrix(1) else part.matrix(columns=n)
    if len(rows) > MOST_ROWS:
        raise part.malformed(f"at most {MOST_ROWS} rows")
    return rows


def read_vector(
    part: Answer, length: int, default: float | None = None, finite: bool = False
) -> np.ndarray:
    if is_left_out(part) and (default is not None or length == 0):
        return np.full(length, default, dtype=float)
    values = part.vector(finite=finite)
    if not length:
        raise part.malformed("None, since its matrix is left out")
    if len(values) not in (1, length) or np.isnan(values).any():
        raise part.malformed(f"a number or a vector of length {length}, without NaN")
    return np.broadcast_to(values, length)
