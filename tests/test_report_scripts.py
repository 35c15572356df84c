"""A solution that gets full marks also gets its report."""

import os
import subprocess
import sys

import cvxopt
import numpy as np
import pytest
import scipy.sparse as sp
import tomli

from course_data import vector
from support import ROOT, cli, reference

COURSE = tomli.loads((ROOT / "course.toml").read_text())
ASSIGNMENT_OF = {
    problem: name for name, each in COURSE["assignments"].items() for problem in each["problems"]
}

RUN_EACH = """
import pathlib, runpy, sys
import matplotlib.pyplot as plt
problem, *solutions = sys.argv[1:]
for solution in solutions:
    print(solution, file=sys.stderr)
    pathlib.Path(f"{problem}.py").write_bytes(pathlib.Path(solution).read_bytes())
    sys.modules.pop(problem, None)
    runpy.run_path(f"report_{problem}.py", run_name="__main__")
    plt.close("all")
"""

# Put after the reference. Each graded function then returns its result in the rarest forms that
# pass, and spoils the arrays that it was given.
AWKWARD = """
import copy, sys, types
import numpy as np

def _awkward(value, is_record):
    if isinstance(value, dict) and is_record:
        return types.SimpleNamespace(**{k: _awkward(v, False) for k, v in value.items()})
    if isinstance(value, dict):
        return types.MappingProxyType({str(k): v for k, v in value.items()})
    if isinstance(value, float):
        return np.matrix(value)
    if isinstance(value, list | tuple | np.ndarray) and np.iterable(value):
        return (_awkward(part, False) for part in copy.deepcopy(value))
    return value

def _graded(function):
    def call(*arguments):
        if sys._getframe(1).f_globals is globals():
            return function(*arguments)
        is_record = function.__name__ not in ("matching", "best_kernels")
        result = _awkward(copy.deepcopy(function(*arguments)), is_record)
        for argument in arguments:
            if isinstance(argument, np.ndarray):
                argument[...] = 0
        return result
    return call
"""

WITH_KEYWORDS = """
def normalised_cubic(one, dot, scale, add, multiply):
    base = add(K1=one, K2=scale(f=lambda x: [(x @ x) ** -0.5], K=dot))
    return multiply(K1=base, K2=multiply(base, base))
"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    handouts = tmp_path_factory.mktemp("handouts")
    for name in COURSE["assignments"]:
        cli("handout", "--assignment", name, "-o", handouts / name)

    def run(problem, *solutions):
        done = subprocess.run(
            [sys.executable, "-B", "-c", RUN_EACH, problem, *solutions],
            cwd=handouts / ASSIGNMENT_OF[problem],
            env=os.environ | {"MPLBACKEND": "agg", "OPENBLAS_NUM_THREADS": "1"},
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == 0, done.stderr[-3000:]
        assert " at 0x" not in done.stdout
        return done.stdout

    return run


@pytest.mark.slow
@pytest.mark.parametrize("problem", ASSIGNMENT_OF)
def test_every_right_submission_is_reported(report, problem):
    assert report(problem, *sorted((ROOT / "audit" / problem / "right").glob("*.py")))


@pytest.mark.slow
@pytest.mark.parametrize("problem", ASSIGNMENT_OF)
def test_the_form_of_a_result_does_not_change_the_report(report, problem, tmp_path):
    stub = (ROOT / "student_template" / f"{problem}.py").read_text()
    graded = [line[4:].partition("(")[0] for line in stub.splitlines() if line.startswith("def ")]
    plain = f"{reference(problem)}\nimport numpy as np\nnp.random.seed(0)\n"
    wrapped = "".join(f"{name} = _graded({name})\n" for name in graded)
    (tmp_path / "plain.py").write_text(plain)
    (tmp_path / "awkward.py").write_text(plain + AWKWARD + wrapped)
    assert report(problem, tmp_path / "awkward.py") == report(problem, tmp_path / "plain.py")


@pytest.mark.slow
def test_the_rules_of_kernels_take_the_keywords_of_the_statement(report, tmp_path):
    (tmp_path / "keywords.py").write_text(reference("kernels") + WITH_KEYWORDS)
    *_, yours, _, _, target = report("kernels", tmp_path / "keywords.py").split()
    assert yours == f"{target},"


@pytest.mark.parametrize(
    "form",
    [
        sp.csr_array,
        lambda rows: cvxopt.matrix(np.array(rows)),
        lambda rows: cvxopt.sparse(cvxopt.matrix(np.array(rows))),
        lambda rows: np.array(rows, dtype=object),
        lambda rows: ((np.array([entry]) for entry in row) for row in rows),
    ],
)
def test_a_matrix_of_any_kind_is_read_row_by_row(form):
    assert vector(form([[1.0, 0.0, 3.0], [4.0, 5.0, 6.0]])).tolist() == [1, 0, 3, 4, 5, 6]
