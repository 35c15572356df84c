"""Classes of submissions, a quick test suite, and data ten times the courses' size."""

import random
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from scipy.io import loadmat, savemat

from autograder.audit.labelled import labelled_submissions
from autograder.bundle.bundle import Bundle
from benchmarks.peers import UNITTEST_HEAD

_QUICK_TASKS = [  # a function of a 20 x 20 positive definite matrix A and a vector b
    "np.linalg.solve(A, b)",
    "np.linalg.eigvalsh(A)",
    "np.linalg.lstsq(A[:, :5], b, rcond=None)[0]",
    "np.fft.rfft(b).real",
    "scipy.linalg.cholesky(A)",
    "scipy.linalg.expm(A / 50)",
    "scipy.optimize.nnls(A, b)[0]",
    "scipy.optimize.minimize(lambda x: x @ A @ x - b @ x, 0 * b, jac=lambda x: 2 * A @ x - b).x",
    "cp.Problem(cp.Minimize(cp.sum_squares(A @ (x := cp.Variable(20)) - b)), [x >= 0]).solve()",
    "cp.Problem(cp.Minimize(cp.norm1(A[:, :5] @ cp.Variable(5) - b))).solve()",
]


def write_class(folder: Path, bundle: Bundle, size: int) -> list[Path]:
    """Drawn from the audit's submissions. A third of the files have a mistake, and a fifth of the
    SVMs use cvxpy; the rest use quadprog, as the handouts ask. No two files are the same."""
    rng = random.Random(0)
    labelled = list(labelled_submissions(bundle, bundle.root / "audit"))
    students = [folder / f"student_{number:04}" for number in range(size)]
    for student in students:
        student.mkdir(parents=True)
        for problem in bundle.assignment.problems:
            right, with_cvxpy = rng.random() > 1 / 3, rng.random() < 1 / 5
            wanted = (
                "def adaboost"
                if problem == "adaboost"
                else "import cvxpy"
                if with_cvxpy
                else "import quadprog"
            )
            sources = [
                str(each.upload)
                for each in labelled
                if (each.problem, each.right) == (problem, right) and each.name not in _UNLIKE
            ]
            source = rng.choice(
                [each for each in sources if wanted in each and "cvxopt" not in each]
            )
            (student / f"{problem}.py").write_text(f"{source}\nAUTHOR = {student.name!r}\n")
    return students


# Without a memory limit the peers would spend minutes on the first, which would flatter us.
_UNLIKE = ("dense_primal",)


def write_quick_suite(folder: Path, size: int) -> list[Path]:
    """Ten tests of numpy, scipy and cvxpy in `folder`/suite, and submissions in `folder`/class."""
    imports = "import numpy as np, scipy.linalg, scipy.optimize, cvxpy as cp\n"
    solution = imports + "".join(
        f"def f{i}(A, b):\n    return {task}\n" for i, task in enumerate(_QUICK_TASKS)
    )
    data = "M = np.random.default_rng(0).random((20, 20))\nA, b = M @ M.T + np.eye(20), M[0]\n"
    reference: dict = {}
    exec(solution + data, reference)
    tests = UNITTEST_HEAD.format(imports=f"import numpy as np\nimport work\n{data}")
    for i in range(len(_QUICK_TASKS)):
        expected = np.sum(reference[f"f{i}"](reference["A"], reference["b"]))
        tests += f"    @weight(1)\n    def test_{i}(self):\n"
        tests += f"        self.assertAlmostEqual(np.sum(work.f{i}(A, b)), {expected}, 4)\n"
    (folder / "suite" / "tests").mkdir(parents=True)
    (folder / "suite" / "tests" / "test_work.py").write_text(tests)
    students = [folder / "class" / f"student_{number:04}" for number in range(size)]
    for student in students:
        student.mkdir(parents=True)
        (student / "work.py").write_text(f"{solution}\nAUTHOR = {student.name!r}\n")
    return students


def write_large_data(folder: Path, data: Path) -> Path:
    """Ten times the words, test documents, test points and boosting points."""
    folder.mkdir()
    rng = np.random.default_rng(1)
    news = {name: value for name, value in loadmat(data / "news.mat").items() if name[0] != "_"}
    for name in ("X_train", "X_test"):
        thinned = (news[name].multiply(rng.random((1, 15268)) < 0.9) for _ in range(10))
        news[name] = sp.hstack(list(thinned), format="csc")
    news["X_test"], news["y_test"] = sp.vstack([news["X_test"]] * 10), np.tile(news["y_test"], 10)
    savemat(folder / "news.mat", news)
    sets = loadmat(data / "data_ps3_2.mat", simplify_cells=True)
    for half in ("train", "test"):
        X, y = (np.concatenate([sets[f"set2_{half}"][key]] * 10) for key in "Xy")
        sets[f"set2_{half}"] = {"X": X + rng.normal(0, 0.02, X.shape), "y": y}
    savemat(
        folder / "data_ps3_2.mat", {name: value for name, value in sets.items() if name[0] != "_"}
    )
    X = rng.random((100, 2)).round(3)
    np.savetxt(folder / "train.txt", np.c_[X, np.sign(np.sin(7 * X).sum(axis=1))], delimiter=",")
    np.savetxt(folder / "test.txt", rng.random((102010, 2)), delimiter=",")
    return folder
