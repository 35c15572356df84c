"""`autograder grade` on well-behaved submissions, and on wrong commands."""

import re

import pytest

from small_course import RIGHT
from support import DATA, ROOT, cli, copy_of_course, edit, needs_data, reference, write_files

CORE = ("--only", "adaboost,svm,nusvm")


@needs_data
def test_the_reference_shows_the_known_figures_on_the_courses_data(grade):
    graded = grade(ROOT / "reference", *CORE, "--data", DATA)
    assert "Total: 67 of 67" in graded.stdout
    for row in (
        "dual objective +42.1412",
        "dual beta0 +0.3597",
        r"support vectors \S.* 516 +516",
        "training errors +13 of 842",
        "test errors +178 of 561",
    ):
        assert re.search(row, graded.stdout)
    assert re.findall(r"training errors +(\d+)  \1", graded.stdout) == ["0", "0", "5", "7", "20"]
    assert "the course's own news.mat" in graded.visible_text
    assert "generated data in place of train.txt and test.txt" in graded.visible_text


def test_the_reference_gets_full_marks_on_every_problem(grade):
    graded = grade(ROOT / "reference")
    assert {test["status"] for test in graded.tests()} == {"passed"}
    assert [graded.score(name) for name in ("adaboost", "svm", "nusvm")] == [22, 25, 20]
    assert graded.results["score"] == graded.score()
    ids = [test["extra_data"]["check"] for test in graded.tests()]
    assert len(ids) == len(set(ids))
    concealed = [t for t in graded.tests("svm") if t["visibility"] == "after_published"]
    assert sum(test["max_score"] for test in concealed) == pytest.approx(10, abs=0.1)


def test_the_template_gets_nothing_and_is_told_where_to_start(grade):
    graded = grade(ROOT / "student_template")
    assert graded.results["score"] == 0
    for test in graded.tests():
        assert re.search(rf"not written yet.* at {test['tags'][0]}.py, line \d+", test["output"])


def test_the_example_is_told_its_mistake_and_loses_only_the_bias(grade):
    graded = grade(ROOT / "examples" / "wrong_bias", "--only", "svm")
    failed = [test["extra_data"] for test in graded.tests() if test["status"] == "failed"]
    assert failed == [
        {"check": name, "mistake": "bias_from_all_support"}
        for name in ("svm.dual_beta0", "svm.dual_beta0.concealed")
    ]
    assert "including those at C" in graded.results["output"]


def test_the_summary_gives_a_visible_subtotal_and_no_concealed_score(grade):

    graded = grade({"adaboost.py": reference("adaboost")}, "--only", "adaboost")
    assert graded.results["output"].startswith(
        "Visible checks: 13.2 of 13.2 points.\nAnother 8.8 points are concealed"
    )


def test_answers_to_the_handouts_own_inputs_earn_nothing(grade):
    only_set_2 = reference("nusvm").replace("n = len(y)", "n = len(y)\n    assert n == 100")
    assert grade({"nusvm.py": only_set_2}, "--only", "nusvm").score() == 0


def test_the_secret_seed_changes_the_concealed_inputs_alone(grade, tmp_path):
    def first_inputs(graded):
        return [graded.check(f"nusvm.w0{part}")["output"] for part in ("", ".concealed")]

    course = copy_of_course(tmp_path / "course")
    edit(course / "course.toml", "change this", "another")
    wrong = {"nusvm.py": reference("nusvm").replace("-(above + below)", "0.7 - (above + below)")}
    before = first_inputs(grade(wrong, "--only", "nusvm"))
    after = first_inputs(grade(wrong, "--only", "nusvm", "--course", course))
    assert before[0] == after[0]
    assert before[1] != after[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--only", "svn"], "no problem 'svn'"),
        (["--assignment", "hw9"], "no assignment 'hw9'"),
        (["--assignment", "ps3", "--only", "svm"], "no problem 'svm'"),
        (["--data", ROOT / "docs"], "holds none of"),
        (["--course", ROOT / "docs"], "course.toml"),
        (["--time-limit", "0"], "must be above 0"),
        (["--metadata", ROOT / "course.toml"], "not Gradescope's submission metadata"),
    ],
)
def test_a_wrong_command_exits_with_2(options, message):
    assert message in cli("grade", ROOT / "reference", *options, status=2).stderr


def test_metadata_that_is_not_an_object_is_a_wrong_command(small, tmp_path):
    metadata = write_files(tmp_path, {"m.json": "[]"}) / "m.json"
    options = ("--course", small, "--metadata", metadata)
    error = cli("grade", small / "reference", *options, status=2).stderr
    assert error.endswith("submission metadata: it does not hold a JSON object\n")


def test_an_unknown_check_is_not_blamed_on_another_option(small, tmp_path):
    for command, *options in [("reproduce", "-o", tmp_path / "o", "--check"), ("check", "--debug")]:
        error = cli(command, small / "reference", "--course", small, *options, "nope", status=2)
        assert "no check 'nope'" in error.stderr and "choose from scale, total" in error.stderr
        assert "--only" not in error.stderr


def test_an_error_that_ends_in_a_question_gets_no_full_stop(small, tmp_path):
    outside = RIGHT["scale.py"] + "print 'done'\n"
    inside = "def total(x):\n    print 'x'\n    return x.sum()\n"
    upload = write_files(tmp_path / "in", {"scale.py": outside, "total.py": inside})
    report = cli("grade", upload, "--course", small).stdout
    assert report.count("print(...)?") >= 2 and "?." not in report, report


def test_a_submission_that_does_not_exist_is_a_wrong_command(tmp_path):
    assert "does not exist" in cli("grade", tmp_path / "typo", *CORE, status=2).stderr


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("news.mat", b"not a matrix", "news.mat is malformed"),
        ("data_ps3_2.mat", b"", "data_ps3_2.mat is malformed"),
        ("train.txt", b"1,2,1\n3,4\n", "line 2"),
        ("train.txt", b"#DIV/0!,2,1\n3,4,-1\n", "line 1"),
        ("train.txt", b"1,2,1\n3,4,0\n", "must be -1 and +1"),
        ("train.txt", b"1,2,1\n3,4,-1\n", "one stump separates"),
    ],
)
def test_malformed_data_is_named(tmp_path, name, content, message):
    data = write_files(tmp_path, {name: content})
    error = cli("grade", ROOT / "reference", *CORE, "--data", data, status=2).stderr
    assert name in error and message in error


def test_any_tie_break_passes_on_training_points_full_of_ties(grade, tmp_path):
    rows = [(x, y, 1 if abs(x - 2) + abs(y - 2) < 2 else -1) for x in (1, 2, 3) for y in (1, 2, 3)]
    data = write_files(
        tmp_path / "data", {"Train.txt": "\n".join(f"{x},{y},{c}" for x, y, c in rows)}
    )
    for name in ("random_tie_break", "data_values_last_tie"):
        source = (ROOT / "audit" / "adaboost" / "right" / f"{name}.py").read_text()
        graded = grade({"adaboost.py": source}, "--only", "adaboost", "--data", data)
        assert graded.score() == 22
        assert "the course's own train.txt" in graded.stdout
