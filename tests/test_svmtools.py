import io
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib.figure import Figure

import svmtools
from checks.cases.generators import ps3_sets
from course_data import read_sets
from reference import nusvm
from svmtools import nusvm_test, svm_discrim_func, svm_plot, svm_test, svm_train
from toolbox import Kgaussian, Klinear, Kpoly

# Test errors on the course's file with C = 1000: linear, quadratic, Gaussian.
TABLE = {
    1: [0.0446, 0.0514, 0.0571],
    2: [0.273, 0.011, 0.014],
    3: [0.471, 0.132, 0],
    4: [0.1375, 0.12, 0.085],
}


def errors_on(sets, number):
    X, y, X_test, y_test = sets[number]
    kernels = (Klinear, None), (Kpoly, 2), (Kgaussian, 1.5 if number == 4 else 1)
    svms = (svm_train(X, y, kernel, param, 1000) for kernel, param in kernels)
    return [np.mean(np.sign(svm_discrim_func(X_test, svm)) != y_test) for svm in svms]


@pytest.mark.parametrize("number", TABLE)
def test_the_known_errors_are_reproduced(sets, number):
    slack = 0.0011 if number == 3 else 1e-9  # solvers differ there by one test point
    assert errors_on(sets, number) == pytest.approx(TABLE[number], abs=slack)


def test_generated_sets_are_about_as_hard_as_the_real_ones():
    draws = [read_sets(io.BytesIO(ps3_sets(np.random.default_rng(seed)))) for seed in range(9)]
    for number, real in TABLE.items():
        typical = np.median([errors_on(sets, number) for sets in draws], axis=0)
        assert typical == pytest.approx(real, rel=0.2, abs=0.035)


def test_a_hard_margin_on_two_points():
    svm = svm_train([[0], [np.sqrt(2)]], [-1, 1], Kpoly, 2, np.inf)
    x = np.linspace(-4, 4, 9)
    assert svm_discrim_func(x[:, None], svm) == pytest.approx(x**2 / 2 + x / np.sqrt(2) - 1)


def test_without_a_free_support_vector_the_offset_is_the_middle_of_its_range():
    svm = svm_train([[1], [3]], [-1, 1], Klinear, None, 0.01)
    assert svm.alpha == pytest.approx([0.01, 0.01])
    assert svm_discrim_func([2], svm) == pytest.approx([0], abs=1e-9)


def test_svm_test_marks_each_error(sets):
    axes = Figure().subplots()
    assert svm_test(*sets[2], Kpoly, 2, 1000, axes) == 0.011
    [marks] = (line for line in axes.lines if line.get_label() == "test error")
    assert len(marks.get_xdata()) == 11


@pytest.mark.parametrize("record", [dict, SimpleNamespace])
def test_nusvm_test_runs_the_students_function(sets, monkeypatch, record):
    module = SimpleNamespace(nusvm_train=lambda *args: record(**nusvm.nusvm_train(*args)))
    monkeypatch.setitem(sys.modules, "nusvm", module)
    axes = Figure().subplots()
    assert nusvm_test(*sets[2], Kgaussian, 1, 0.5, axes) == 0.104
    assert "training errors: 7," in axes.get_title()


@pytest.mark.parametrize(
    ("y", "C", "message"),
    [
        ([0, 1], 1, r"-1 and \+1"),
        ([1, 1], 1, "both classes"),
        ([1, -1, 1], 1, "a row for each"),
        ([1, -1], 0, "above 0"),
    ],
)
def test_bad_input_is_explained(y, C, message):
    with pytest.raises(ValueError, match=message):
        svm_train(np.eye(2), y, Klinear, None, C)


def test_only_the_plane_can_be_plotted():
    X, y = np.eye(3), [1, -1, 1]
    with pytest.raises(ValueError, match="only 2-D"):
        svm_plot(X, y, svm_train(X, y, Klinear, None, 1))


def test_importing_it_leaves_matplotlib_alone():
    code = "import sys, svmtools; assert 'matplotlib' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], cwd=Path(svmtools.__file__).parent, check=True)
