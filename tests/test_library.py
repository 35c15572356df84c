"""The library calls, as a TA uses them from pytest."""

import pickle
import re
import subprocess
import sys

import pytest

from autograder.api import Grader, StaffError, audit, build, grade, grade_class
from small_course import RIGHT, small_course
from support import ROOT, edit, write_files


def test_the_examples_in_the_manual_pass(tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.DOTALL)
    write_files(tmp_path, {"test_examples.py": "\n".join(examples)})
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    start = f"import sys, pytest; sys.path.append({str(ROOT)!r}); sys.exit(pytest.main(['-q']))"
    done = subprocess.run(
        [sys.executable, "-c", start], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0 and "3 passed" in done.stdout, done.stdout


def test_two_courses_with_the_same_names_share_a_process(tmp_path):
    first = small_course(tmp_path / "first")
    second = small_course(tmp_path / "second")
    edit(second / "checks/key/__init__.py", "0", "1")
    edit(second / "checks/total.py", "1e-6", "0.5")
    other = {
        "scale.py": "def scale(x): return 2 * x + 1",
        "total.py": "def total(x): return sum(x) + 1",
    }
    with Grader(build(first)) as one, Grader(build(second)) as two:
        scores = [grader.grade(files).score for files in (RIGHT, other) for grader in (one, two)]
    assert scores == [15, 5, 0, 15]
    assert grade(build(second), other).score == 15  # and so says the cache on disk


def test_the_callers_own_modules_are_left_alone():
    import checks.nusvm
    import toolbox

    assert grade(build(only="nusvm"), ROOT / "reference").score == 20
    assert sys.modules["toolbox"] is toolbox and sys.modules["checks.nusvm"] is checks.nusvm


def test_a_bundle_does_not_change_with_its_folder(small):
    write_files(small, {"checks/limit.txt": "1e-6"})
    limit = "float(__import__('pathlib').Path(__file__).with_name('limit.txt').read_text())"
    edit(small / "checks/total.py", "1e-6", limit)
    bundle = build(small)
    assert build(small).digest == bundle.digest == pickle.loads(pickle.dumps(bundle)).digest
    write_files(small, {"checks/limit.txt": "-1"})
    assert build(small).digest != bundle.digest
    assert (grade(bundle, RIGHT).score, grade(build(small), RIGHT).score) == (15, 10)


def test_what_is_written_beside_the_course_is_no_part_of_it(small):
    before = build(small).digest
    write_files(small / "class" / "a", RIGHT)
    assert grade_class(build(small), small / "class", small / "graded").scores == {"a": 15}
    assert build(small).digest == before


def test_a_file_beside_the_checks_that_they_read_is_part_of_it(small):
    write_files(small, {"answers/offset.txt": "0"})
    path = "pathlib.Path(__file__).parents[2] / 'answers/offset.txt'"
    read = f"import pathlib\nOFFSET = int(({path}).read_text())"
    write_files(small, {"checks/key/__init__.py": read})
    assert grade(build(small), RIGHT).score == 15
    write_files(small, {"answers/offset.txt": "1"})
    assert grade(build(small), RIGHT).score == 5


def test_where_the_grader_fails_there_is_no_score(small):
    edit(small / "checks/total.py", "case.right))", "case.wrong))")
    result = grade(build(small), RIGHT)
    assert (result.score, result.problem("total").score) == (None, None)
    assert result.problem("scale").score == 10
    assert "checks/total.py, line 11" in result.failure and result.check("total.value").not_run


def test_a_slip_in_the_course_raises(small):
    edit(small / "checks/cases/total.py", "x.sum()", "x.summ()")
    with pytest.raises(StaffError, match="checks/cases/total.py, line 7"):
        build(small)


def test_the_audit_returns_its_complaints(small):
    assert audit(build(small)) == []
    write_files(small, {"audit/total/right/mean.py": "def total(x): return x.mean()"})
    [complaint] = audit(build(small), quick=True)
    assert complaint.startswith("total: mean is right, but fails")


def test_a_path_or_an_id_that_does_not_exist_is_a_staff_error(small, tmp_path):
    bundle, nope, out = build(small), tmp_path / "nope", tmp_path / "out"
    with pytest.raises(StaffError, match="nope does not exist"):
        grade(bundle, nope)
    with pytest.raises(StaffError, match="nope does not exist"):
        grade_class(bundle, nope, out)
    with pytest.raises(StaffError, match="nope"):
        grade_class(bundle, write_files(tmp_path / "in", RIGHT), out, adjustments=nope)
    result = grade(bundle, RIGHT)
    with pytest.raises(StaffError, match="no problem 'nope'; choose from scale, total"):
        result.problem("nope")
    with pytest.raises(StaffError, match=r"no check 'nope'; choose from scale\.value, "):
        result.check("nope")
