"""quadprog and the kernels, against closed forms, Clarabel and the courses' known answers."""

import doctest
import subprocess
import sys
import traceback
from pathlib import Path

import cvxopt
import cvxpy as cp
import numpy as np
import pytest
import scipy.io
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import qp_solver
import toolbox
from support import DATA
from toolbox import Kgaussian, Klinear, Kpoly, QuadprogError, quadprog

INF = np.inf
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=50)
seeds = st.integers(0, 2**32 - 1)
# Clarabel warns on some degenerate problems; its answers there are still compared in full.
pytestmark = pytest.mark.filterwarnings("ignore:Solution may be inaccurate")


def course_file(name):
    if not (DATA / name).exists():
        pytest.skip(f"{name} is absent")
    return scipy.io.loadmat(DATA / name, simplify_cells=True, spmatrix=False)


@pytest.fixture(scope="module")
def news():
    data = course_file("news.mat")
    return sp.csr_array(data["X_train"], dtype=float), data["y_train"].astype(float)


@pytest.fixture(scope="module")
def ps3():
    return course_file("data_ps3_2.mat")


@pytest.fixture
def solver_sizes(monkeypatch):
    """The number of variables in each problem that reaches PIQP."""
    sizes, run = [], qp_solver._piqp

    def record(qp, *arguments, **options):
        sizes.append(len(qp.f))
        return run(qp, *arguments, **options)

    monkeypatch.setattr(qp_solver, "_piqp", record)
    return sizes


def documents(seed=0, n=40, d=300):
    """Sparse counts, with an empty row and a repeated one."""
    rng = np.random.default_rng(seed)
    X = rng.poisson(0.05, (n, d)).astype(float)
    X[0], X[1] = 0, X[2]
    return sp.csr_array(X), rng.permutation(np.resize([1.0, 1.0, -1.0], n))


def dual(K, y, C):
    return {"H": K * np.outer(y, y), "f": -np.ones(len(y)), "Aeq": y, "beq": 0, "lb": 0, "ub": C}


def primal(X, y, C, ridge=0.0):
    n, d = X.shape
    return {
        "H": sp.diags_array(np.r_[np.ones(d), np.full(n + 1, ridge)], format="csr"),
        "f": np.r_[np.zeros(d + 1), np.full(n, C)],
        "A": -sp.hstack([sp.diags_array(y) @ X, y[:, None], sp.eye_array(n)], format="csr"),
        "b": -np.ones(n),
        "lb": np.r_[np.full(d + 1, -INF), np.zeros(n)],
    }


def rewritten(p, seed):
    """The same primal with its bounds as rows, and its variables shuffled and some negated."""
    rng, n = np.random.default_rng(seed), len(p["f"])
    T = sp.diags_array(rng.choice([-1.0, 1.0], n), format="csr")[rng.permutation(n)]
    bounds = -sp.eye_array(n, format="csr")[np.isfinite(p["lb"])]
    A, b = sp.vstack([bounds, p["A"]]), np.r_[np.zeros(bounds.shape[0]), p["b"]]
    return {"H": T.T @ p["H"] @ T, "f": T.T @ p["f"], "A": A @ T, "b": b}


def random_problem(seed, n, solvable=True):
    """Small integers make ties, singular H, empty and repeated rows and lb == ub all common."""
    rng = np.random.default_rng(seed)

    def draw(*shape):
        return rng.integers(-3, 4, shape) * (rng.random(shape) < 0.7)

    root, x = draw(rng.integers(n + 2), n), draw(n)
    H = np.diag(abs(draw(n))) if n > 100 or rng.random() < 0.3 else root.T @ root
    A, Aeq = draw(rng.integers(1, 9), n), draw(2, n)[rng.integers(2, size=rng.integers(1, 4))]
    slack = abs(draw(len(A)))
    lb = np.where(rng.random(n) < 0.5, x - abs(draw(n)), -INF)
    ub = np.where(rng.random(n) < 0.5, x + abs(draw(n)), INF)
    if solvable:  # choose f to make x optimal
        force = A.T @ (abs(draw(len(A))) * (slack == 0)) + Aeq.T @ draw(len(Aeq))
        f = -(H @ x + force + abs(draw(n)) * (ub == x) - abs(draw(n)) * (lb == x))
    else:
        f, slack = draw(n), slack - 2 * (rng.random(len(A)) < 0.3)
    b, beq = A @ x + slack, Aeq @ x
    return {"H": H, "f": f, "A": A, "b": b, "Aeq": Aeq, "beq": beq, "lb": lb, "ub": ub}


def clarabel(H, f, A=None, b=None, Aeq=None, beq=None, lb=-INF, ub=INF):
    x = cp.Variable(len(f))
    constraints = [x >= lb, x <= ub] + ([] if Aeq is None else [Aeq @ x == beq])
    constraints += [] if A is None else [A @ x <= b]
    problem = cp.Problem(cp.Minimize(cp.quad_form(x, H, assume_PSD=True) / 2 + f @ x), constraints)
    problem.solve(solver="CLARABEL")
    return problem


def assert_solves(p):
    x, fval = quadprog(**p)
    assert fval == pytest.approx(clarabel(**p).value, rel=1e-7, abs=1e-7)
    assert fval == pytest.approx(x @ p["H"] @ x / 2 + p["f"] @ x)
    assert "A" not in p or (p["A"] @ x <= p["b"] + 1e-8).all()
    assert (p.get("lb", -INF) - 1e-8 <= x).all() and (x <= p.get("ub", INF) + 1e-8).all()
    if "Aeq" in p:
        assert p["Aeq"] @ x == pytest.approx(p["beq"], abs=1e-8)


# Against an independent solver


@seeded
@given(seeds, st.integers(1, 10) | st.just(160))
def test_degenerate_problems_agree_with_clarabel(seed, n):
    assert_solves(random_problem(seed, n))


@seeded
@given(seeds, st.integers(1, 10))
def test_verdicts_agree_with_clarabel(seed, n):
    p = random_problem(seed, n, solvable=False)
    feasible = clarabel(**p | {"H": np.eye(n)}).status == "optimal"
    verdict = clarabel(**p).status.removesuffix("_inaccurate") if feasible else "infeasible"
    if verdict == "optimal":
        assert_solves(p)
    else:
        with pytest.raises(ValueError, match=verdict):
            quadprog(**p)


@seeded
@given(seeds, st.integers(1, 10), st.integers(-8, 8), st.integers(-5, 5))
def test_units_do_not_matter(seed, n, cost_power, length_power):
    p, cost, length = random_problem(seed, n), 10.0**cost_power, 10.0**length_power
    scaled = p | {name: p[name] * length for name in ("b", "beq", "lb", "ub")}
    scaled |= {"H": p["H"] * (cost / length**2), "f": p["f"] * (cost / length)}
    assert quadprog(**scaled)[1] / cost == pytest.approx(clarabel(**p).value, rel=1e-7, abs=1e-7)


@pytest.mark.parametrize("ridge", [0, 1e-12, 1e-6])
@pytest.mark.parametrize("C", [1e-3, 1.0, 1000.0])
def test_diagonal_problems_are_solved_through_their_few_rows(C, ridge, solver_sizes):
    p = primal(*documents(), C, ridge)
    assert_solves(p)
    assert_solves(rewritten(p, seed=1))
    assert set(solver_sizes) == {40}


@pytest.mark.parametrize("scale", [1e-8, 1e8])
def test_the_elimination_ignores_the_units_of_the_objective(scale, solver_sizes):
    p = primal(*documents(), 1.0)
    _, fval = quadprog(**p | {"H": scale * p["H"], "f": scale * p["f"]})
    assert fval / scale == pytest.approx(clarabel(**p).value, rel=1e-7)
    assert solver_sizes == [40]


@pytest.mark.parametrize("change", [{"lb": 0}, {"ub": np.repeat([0.1, INF], [300, 41])}])
def test_bounds_that_the_elimination_ignores_still_hold(change):
    assert_solves(primal(*documents(), 1.0) | change)


@pytest.mark.parametrize(("seed", "C"), [(0, 0.01), (1, 1.0), (2, 100.0)])
def test_guessing_the_bounds_of_a_large_dense_problem(seed, C, solver_sizes):
    X, y = documents(seed, n=320, d=2000)
    assert_solves(dual(Klinear(X, X), y, C))
    assert C > 1 or not solver_sizes


def test_where_the_guess_does_not_settle_piqp_takes_over(solver_sizes):
    X, y = documents(n=320, d=20)
    assert_solves(dual(Klinear(X, X), y, 1.0))
    assert solver_sizes


def test_a_large_sparse_hessian_is_tested_for_convexity():
    n = 400
    H = sp.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(n, n))
    i = np.arange(1, n + 1)
    assert quadprog(H, -np.ones(n))[0] == pytest.approx(i * (n + 1 - i) / 2)
    with pytest.raises(ValueError, match="non-convex"):
        quadprog(H - 0.01 * sp.eye_array(n), -np.ones(n), lb=0, ub=1)


# What students pass

SMALL = {
    "H": [[2, 1, 0], [1, 2, 0], [0, 0, 2]],
    "f": [-9, -9, 4],
    "A": [[1, 0, 1], [0, 1, 0]],
    "b": [1, 5],
    "Aeq": [[1, -1, 0]],
    "beq": [-1],
    "lb": [0, 0, 0],
    "ub": [9, 9, 9],
}
FORMS = {
    "list": list,
    "int8": lambda v: np.array(v, dtype=np.int8),
    "float32": lambda v: np.array(v, dtype=np.float32),
    "columns": lambda v: np.array(v, dtype=float).reshape(len(v), -1),
    "np.matrix": lambda v: np.atleast_2d(v).view(np.matrix),
    "sparse vectors": lambda v: sp.coo_array(np.array(v)),
    "cvxopt": lambda v: cvxopt.matrix(np.array(v, dtype=float)),
    "cvxopt sparse": lambda v: cvxopt.sparse(cvxopt.matrix(np.array(v, dtype=float))),
} | {
    f"{layout}_{kind}": lambda v, name=f"{layout}_{kind}": getattr(sp, name)(np.atleast_2d(v))
    for layout in ("csr", "csc", "coo", "lil", "dok", "dia", "bsr")
    for kind in ("matrix", "array")
}


@pytest.mark.parametrize("form", FORMS)
def test_every_container_is_accepted(form):
    x, fval = quadprog(**{name: FORMS[form](value) for name, value in SMALL.items()})
    assert type(x) is np.ndarray and x.shape == (3,) and type(fval) is float
    assert x == pytest.approx([1, 2, 0], abs=1e-9) and fval == pytest.approx(-20)


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ({}, [1, 2]),
        ({"A": [], "b": [], "Aeq": np.zeros((0, 2)), "beq": [], "lb": [], "ub": []}, [1, 2]),
        ({"A": [1, 1], "b": 1}, [0, 1]),
        ({"Aeq": [[1], [1]], "beq": 1}, [0, 1]),
        ({"Aeq": [[1, 1], [2, 2], [1, 1], [0, 0]], "beq": [1, 2, 1, 0]}, [0, 1]),
        ({"A": [[1, 1], [0, 0], [1, 0]], "b": [INF, 0, INF]}, [1, 2]),
        ({"A": [[1, 1], [-1, -1]], "b": [1, -1]}, [0, 1]),
        ({"A": np.eye(2), "b": 0.5}, [0.5, 0.5]),
        ({"lb": [3, -INF], "ub": [3, 1e30]}, [3, 2]),
        ({"lb": -1e10, "ub": 1e10}, [1, 2]),
        ({"H": [[1, 1e-3], [-1e-3, 1]]}, [1, 2]),
        ({"H": np.zeros((2, 2)), "ub": 4}, [4, 4]),
        ({"H": [], "ub": 4}, [4, 4]),
        ({"f": None}, [0, 0]),
        ({"f": [1, 2], "lb": 0}, [0, 0]),
        ({"H": 2, "f": -8, "A": 1, "b": 3}, [3]),
    ],
)
def test_corner_cases(parts, expected):
    x, _ = quadprog(**{"H": np.eye(2), "f": [-1, -2]} | parts)
    assert x == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("store", [np.array, sp.csr_array])
def test_inputs_are_left_alone(store):
    p = rewritten(primal(*documents(), 1.0), seed=0) | {"lb": np.full(341, -50.0)}
    p |= {name: store(p[name].toarray()) for name in ("H", "A")}
    before = {name: value.copy() for name, value in p.items()}
    quadprog(**p)
    assert all((p[name] != before[name]).sum() == 0 for name in p)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"lb": 1, "ub": 0}, "infeasible"),
        ({"lb": INF}, "infeasible"),
        ({"A": [1, 1], "b": -INF}, "infeasible"),
        ({"A": [0, 0], "b": -1}, "infeasible"),
        ({"A": [1, 1], "b": -1e-6, "lb": 0}, "infeasible"),
        ({"Aeq": [[1, 1], [1, 1]], "beq": [1, 1.0001]}, "infeasible"),
        ({"H": np.zeros((2, 2)), "A": [[1, -1], [-1, 1]], "b": -1}, "infeasible"),
        ({"H": np.zeros((2, 2)), "lb": 0}, "unbounded"),
        ({"H": np.ones((2, 2))}, "unbounded"),
        ({"H": -np.eye(2), "lb": 0, "ub": 1}, "non-convex"),
        ({"H": [[1, 2], [2, 1]], "lb": 0, "ub": 1}, "non-convex"),
        ({"f": [np.nan, 0]}, "f contains NaN"),
        ({"ub": [np.nan, 0]}, "ub contains NaN"),
        ({"H": sp.diags_array([INF, 1])}, "H contains NaN or infinity"),
        ({"H": np.ones((2, 3))}, r"H is mis-shaped.*H \(2, 3\)"),
        ({"f": [1, 2, 3]}, r"f is mis-shaped.*f \(3,\)"),
        ({"A": np.ones((2, 3)), "b": [1, 1]}, r"A is mis-shaped.*A \(2, 3\)"),
        ({"A": np.eye(2), "b": [1]}, "b is mis-shaped"),
        ({"A": np.ones((4, 2)), "b": np.eye(2)}, "b is mis-shaped"),
        ({"A": np.eye(2)}, "b is mis-shaped"),
        ({"beq": 1}, "beq is mis-shaped"),
        ({"lb": [[0], [0, 0]]}, "lb is mis-shaped"),
    ],
)
def test_errors_say_which(parts, message):
    with pytest.raises(ValueError, match=message):
        quadprog(**{"H": np.eye(2), "f": [-1, -2]} | parts)


def test_a_traceback_names_the_error_as_students_import_it():
    with pytest.raises(QuadprogError) as caught:
        quadprog(1, 1, lb=1, ub=0)
    [line] = traceback.format_exception_only(caught.value)
    assert line.startswith("toolbox.QuadprogError: quadprog: the problem is infeasible")


@pytest.mark.parametrize("x", [[0.5, 0.5], [1, 2], [0, 0], [np.nan, 1], [1e30, -1e30]])
def test_a_wrong_answer_from_the_solver_is_never_passed_on(x, monkeypatch):
    def wrong(qp, *_, **__):
        return np.resize(np.array(x, dtype=float), len(qp.f)), np.zeros(len(qp.b))

    monkeypatch.setattr(qp_solver, "_piqp", wrong)
    with pytest.raises(ValueError, match="did not converge"):
        quadprog(np.eye(2), [-1, -2], Aeq=[1, 1], beq=1)


def test_the_docstring_example():
    failed, attempted = doctest.testmod(toolbox)
    assert attempted and not failed


# The courses' problems


def assert_tight(alpha, C):
    distance = np.minimum(abs(alpha), abs(C - alpha))
    assert not ((distance > 1e-10) & (distance < 1e-7 * alpha.max())).any()
    # On small problems the answer is PIQP's own, so code that lacks a tolerance is found out.
    assert len(alpha) > 300 or alpha.all()


@pytest.mark.parametrize("scale", [1e-8, 1, 1e8])
def test_news_dual(news, scale):
    X, y = news
    p = dual(Klinear(X, X), y, 1.0)
    alpha, fval = quadprog(**p | {"H": scale * p["H"], "f": scale * p["f"]})
    assert fval / scale == pytest.approx(-42.141245, abs=1e-6)
    assert [(alpha > cut).sum() for cut in (1e-10, 1e-8, 1e-4)] == [516] * 3
    assert_tight(alpha, 1)


def test_news_primal(news, solver_sizes):
    p = primal(*news, 1.0)
    x, fval = quadprog(**p)
    assert [fval, x[15268], np.linalg.norm(x[:15268])] == pytest.approx(
        [42.141245, 0.359695, 5.264456], abs=1e-6
    )
    assert quadprog(**rewritten(p, seed=0))[1] == pytest.approx(fval, rel=1e-10)
    assert set(solver_sizes) <= {842}


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS")
def test_a_problem_of_that_size_fits_in_500_mb():
    script = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (500 * 10**6,) * 2)
import numpy as np, scipy.sparse as sp, toolbox
rng = np.random.default_rng(0)
A = sp.random_array((842, 16111), density=0.008, random_state=rng)
toolbox.quadprog(sp.eye_array(16111), np.zeros(16111), A, -np.ones(842))
"""
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    folder = Path(toolbox.__file__).parent
    command = [sys.executable, "-B", "-c", script]
    subprocess.run(command, cwd=folder, env=threads, check=True, timeout=60)


def kernels(number):
    return [(Klinear, None), (Kpoly, 2), (Kgaussian, 1.5 if number == 4 else 1)]


@pytest.mark.parametrize(
    ("number", "errors"),
    [
        (1, [0.0446, 0.0514, 0.0571]),
        (2, [0.273, 0.011, 0.014]),
        (3, [0.471, 0.132, 0]),
        (4, [0.1375, 0.12, 0.085]),
    ],
)
def test_published_test_errors(ps3, number, errors):
    train, test = ps3[f"set{number}_train"], ps3[f"set{number}_test"]
    X, y = train["X"], train["y"].astype(float)
    for (kernel, param), error in zip(kernels(number), errors, strict=True):
        K = kernel(X, X, param)
        alpha, _ = quadprog(**dual(K, y, 1000))
        free = (alpha > 1e-8) & (alpha < 1000 - 1e-8)
        bias = np.mean((y - K @ (alpha * y))[free])
        wrong = np.sign(kernel(test["X"], X, param) @ (alpha * y) + bias) != test["y"]
        assert abs(wrong.sum() - round(error * len(wrong))) <= 1  # as the reports agree


@pytest.mark.parametrize("number", [1, 2, 3, 4])
@pytest.mark.parametrize("C", [1e-3, 0.1, 10, 1000])
def test_the_dual_meets_the_primal(ps3, number, C):
    X, y = ps3[f"set{number}_train"]["X"], ps3[f"set{number}_train"]["y"].astype(float)
    for kernel, param in kernels(number):
        K = kernel(X, X, param)
        alpha, fval = quadprog(**dual(K, y, C))
        scores = K @ (alpha * y)
        biases = y - scores  # the hinge loss is least at one of its kinks
        loss = np.maximum(1 - y * (scores + biases[:, None]), 0).sum(axis=1).min()
        assert (alpha * y) @ scores / 2 + C * loss == pytest.approx(-fval, rel=1e-7)
        assert_tight(alpha, C)


@pytest.mark.parametrize(
    ("nu", "objective", "support", "at_bound"),
    [
        (0.01, 1.385398e-07, 23, 0),
        (0.1, 1.523061e-05, 23, 3),
        (0.3, 2.888905e-04, 40, 23),
        (0.5, 1.825621e-03, 57, 41),
        (0.7, 7.509939e-03, 76, 63),
    ],
)
def test_nu_svm(ps3, nu, objective, support, at_bound):
    X, y = ps3["set2_train"]["X"], ps3["set2_train"]["y"].astype(float)
    p = dual(Kgaussian(X, X, 1), y, 0.01) | {"f": np.zeros(100), "A": -np.ones(100), "b": -nu}
    alpha, fval = quadprog(**p)
    assert fval == pytest.approx(objective, rel=1e-6, abs=0)
    assert ((alpha > 1e-10).sum(), (alpha > 0.01 - 1e-10).sum()) == (support, at_bound)


# Kernels


@pytest.mark.parametrize("left", [np.asarray, np.ndarray.tolist, sp.csr_array, sp.coo_matrix])
@pytest.mark.parametrize("right", [np.asarray, sp.csc_array])
def test_kernels_follow_their_formulas_without_overflow(left, right):
    rng = np.random.default_rng(0)
    counts = rng.integers(256, size=(70, 30)) * (rng.random((70, 30)) < np.geomspace(0.01, 1, 30))
    U, V = counts[:40], counts[40:]
    stored = left(U.astype(np.uint8)), right(V.astype(np.uint8))
    for K, expected in [
        (Klinear(*stored), U @ V.T),
        (Kpoly(*stored, 3), (1.0 + U @ V.T) ** 3),
        (Kgaussian(*stored, 200), np.exp(-cdist(U, V, "sqeuclidean") / 80000)),
    ]:
        assert type(K) is np.ndarray and K.dtype == np.float64
        np.testing.assert_allclose(K, expected, rtol=1e-12)


def test_a_vector_is_one_row():
    assert Klinear([1, 2], [[3, 4], [5, 6]], None).tolist() == [[11, 17]]
    assert Kpoly(sp.coo_array(np.array([1, 2])), [3, 4], 2).tolist() == [[144]]


def test_the_gaussian_kernel_keeps_its_digits_far_from_the_origin():
    X = np.array([[1e9], [1e9 + 1]])
    assert Kgaussian(X, X, 1)[0] == pytest.approx([1, np.exp(-0.5)])


def test_kernels_refuse_rows_of_different_lengths():
    with pytest.raises(ValueError, match=r"\(2, 3\).*\(3, 2\)"):
        Klinear(np.ones((2, 3)), np.ones((3, 2)))
