"""Stored and constant answers earn next to nothing, and honest ones lose nothing by that."""

import re

import pytest

from autograder.api import Grader, audit, build
from autograder.grading.problem import load_problems
from autograder.report.gradescope import results_of
from small_course import RIGHT
from support import cli, edit, write_files


@pytest.fixture
def grader(small):
    with Grader(build(small, only="scale")) as grader:
        yield grader


def visible_part(result):
    results = results_of(result)
    return results["output"], [test for test in results["tests"] if test["visibility"] == "visible"]


@pytest.mark.parametrize("otherwise", ["1 / 0", "0", "x", "next(iter(table.values()))"])
def test_the_handouts_values_earn_nothing_and_that_does_not_show(
    small, grader, tmp_path, otherwise
):
    cli("handout", "--course", small, "-o", tmp_path / "handout")
    [problem] = load_problems(
        build(tmp_path / "handout/selfcheck", only="scale"), visible_only=True
    )
    table = {case.calls["given"].args[0]: case.right for case in problem.cases}
    replay = f"table = {table}\ndef scale(x):\n    return table[x] if x in table else {otherwise}"
    result = grader.grade({"scale.py": replay})
    assert (
        result.score == 0 and "do not stand" in result.check("scale.value.concealed").findings[-1]
    )
    assert visible_part(result) == visible_part(grader.grade(RIGHT))


def test_nor_does_what_earlier_reports_showed(grader):
    table = {}
    for passes in (2, 3):
        source = f"def scale(x):\n    return {table}.get(x, -x)"
        shown = str(visible_part(grader.grade({"scale.py": source})))
        table |= {
            float(x): float(y) for x, y in re.findall(r"x = (\S+): .*?expected (\S+?)\.\D", shown)
        }
        result = grader.grade({"scale.py": f"def scale(x):\n    return {table}.get(x, -x)"})
        assert (result.check("scale.value").score, result.score) == (2 * passes, 0)


def test_code_that_is_right_on_some_inputs_keeps_their_points(small, grader):
    [problem] = load_problems(build(small, only="scale"))
    xs = [(case.calls["given"].args[0], case.concealed) for case in problem.cases]
    cut = min(x for x, concealed in xs if concealed)
    visible = sum(x <= cut for x, concealed in xs if not concealed)
    result = grader.grade({"scale.py": f"def scale(x):\n    return 2 * x if x <= {cut} else x"})
    assert visible and result.score == pytest.approx(2 * visible + 1.33)


def test_even_if_it_happens_to_miss_every_concealed_one(small, grader):
    [problem] = load_problems(build(small, only="scale"))
    xs = [case.calls["given"].args[0] for case in problem.cases if not case.concealed]
    lucky = f"x if {[hash(x) for x in xs[:2]]}.count(hash(x)) else 0"
    assert grader.grade({"scale.py": f"def scale(x):\n    return x + ({lucky})"}).score == 4


def test_always_saying_no_does_not_earn_the_inputs_whose_answer_is_no(small):
    edit(small / "checks/cases/total.py", "(3, 4)", "(8, 4)")
    edit(small / "checks/cases/total.py", "right=x.sum()", "right=float(x.sum() > 20)")
    with Grader(build(small, only="total")) as grader:
        assert grader.grade({"total.py": "def total(x): return x.sum() > 20"}).score == 5
        result = grader.grade({"total.py": "def total(x): return False"})
    assert result.check("total.value").score > 0 and result.score == 0


def test_the_audit_finds_points_that_a_replay_earns(small):
    edit(small / "checks/scale.py", "points=1", "points=1, inputs='visible'")
    complaint = audit(build(small, only="scale"), quick=True)[-1]
    assert "returning the visible answers" in complaint and "earns 10 of 10" in complaint


def test_the_audit_finds_points_that_constants_earn(small):
    lenient = "\n@rubric.check(points=1)\ndef length(case, given):\n    given.vector(case.n)\n"
    write_files(
        small, {"checks/total.py": (small / "checks/total.py").read_text().split("@")[0] + lenient}
    )
    edit(small / "checks/cases/total.py", "right=x.sum()", "n=len(x)")
    write_files(small, {"reference/total.py": "def total(x):\n    return x.cumsum()\n"})
    complaints = audit(build(small, only="total"), quick=True)
    assert any(re.search("returning zeros.* earns 5 of 5", each) for each in complaints)
