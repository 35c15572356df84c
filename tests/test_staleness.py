"""Nothing that was stored is used once something that it depends on has changed."""

import json
import os
import shutil

import pytest

from small_course import RIGHT, export
from support import ROOT, cli, column, edit, table, write_files


@pytest.fixture
def batch(small, tmp_path):
    write_files(tmp_path / "in" / "a", RIGHT)

    def run(*options, **settings):
        arguments = ("batch", tmp_path / "in", "-o", tmp_path / "out", "--course", small)
        run.printed = cli(*arguments, "--jobs", 1, *options, **settings).stdout
        return column(tmp_path / "out", "final_score")

    return run


def test_a_library_that_is_installed_or_mended_later(batch, libraries, tmp_path):
    folder, prelude = libraries
    uses = "from twice import twice\ndef scale(x):\n    return twice(x)"
    write_files(tmp_path / "in" / "a", {"scale.py": uses})
    assert batch(prelude=prelude) == {"a": "5"}
    write_files(folder, {"twice/__init__.py": "def twice(x): return 2 * x"})
    assert batch(prelude=prelude) == {"a": "15"}
    write_files(folder, {"twice/__init__.py": "def twice(x): return 3 * x + 1"})
    assert batch(prelude=prelude) == {"a": "5"}


def test_a_mended_key_in_a_package_and_within_the_same_second(batch, small):
    def edit_in_no_time(path, old, new):
        before = path.stat()
        edit(path, old, new)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    assert batch() == {"a": "15"}
    edit_in_no_time(small / "checks/key/__init__.py", "0", "1")
    assert batch() == {"a": "5"}
    edit_in_no_time(small / "checks/scale.py", "1e-6", "1e+6")
    assert batch() == {"a": "15"}


def test_rerun_makes_every_call_again(batch, tmp_path):
    factor = write_files(tmp_path, {"factor": "3"}) / "factor"
    reads = f"def scale(x):\n    return int(open({str(factor)!r}).read()) * x"
    write_files(tmp_path / "in" / "a", {"scale.py": reads})
    assert batch("--no-isolation") == {"a": "5"}
    factor.write_text("2")
    assert batch("--no-isolation") == {"a": "5"} and "1 were up to date" in batch.printed
    assert batch("--no-isolation", "--rerun") == {"a": "15"}
    assert batch() == {"a": "5"}  # isolation is among the things that an output depends on


def test_only_regrades_one_problem_and_keeps_the_rest(batch, small, tmp_path):
    assert batch() == {"a": "15"}
    edit(small / "checks/key/__init__.py", "0", "1")
    edit(small / "checks/total.py", "1e-6", "-1")
    write_files(tmp_path / "in" / "new", {"scale.py": RIGHT["scale.py"]})  # no `total` to judge
    assert batch("--only", "scale", "--canvas") == {"a": "5", "new": "0"}
    assert "The grades kept for total come from an earlier state" in batch.printed
    assert column(tmp_path / "out", "max_score") == {"a": "15", "new": "15"}
    assert [row["hw1"] for row in table(tmp_path / "out" / "canvas.csv")] == ["15", "5", "0"]
    assert "total: The value is right" in (tmp_path / "out/a/results.json").read_text()
    assert batch() == {"a": "0", "new": "0"}


@pytest.mark.parametrize("student", ["new", "b"])
def test_only_never_mixes_two_rubrics(batch, small, tmp_path, student):
    near = RIGHT | {"total.py": "def total(x): return x.sum() * 1.001"}
    write_files(tmp_path / "in" / "a", near)
    write_files(tmp_path / "in" / "b", RIGHT)
    assert batch() == {"a": "10", "b": "15"}
    edit(small / "checks/total.py", "1e-6", "1e-1")
    write_files(tmp_path / "in" / student, near)
    assert batch("--only", "scale") == {"a": "15", "b": "15", student: "15"}
    assert "Judging total again for everyone" in batch.printed
    assert "a: 10 -> 15" in batch.printed and "of which 1 moved" in batch.printed
    assert "earlier state" not in batch.printed


@pytest.mark.parametrize("students", [["a"], ["a", "new"]])
def test_only_keeps_no_grade_that_is_out_of_other_points(batch, small, tmp_path, students):
    assert batch() == {"a": "15"}
    edit(small / "course.toml", "points = 5", "points = 2")
    edit(small / "checks/key/__init__.py", "0", "1")
    write_files(tmp_path / "in" / students[-1], RIGHT)
    assert batch("--only", "scale") == dict.fromkeys(students, "2")
    assert column(tmp_path / "out", "max_score") == dict.fromkeys(students, "12")
    assert "its points have changed" in batch.printed and "a: 15 -> 2" in batch.printed


def test_only_does_not_keep_a_grade_of_code_that_has_been_replaced(batch, tmp_path):
    assert batch() == {"a": "15"}
    write_files(tmp_path / "in" / "a", {"total.py": "def total(x): return x[0]"})
    assert batch("--only", "scale") == {"a": "10"}
    assert "state of the course" not in batch.printed


def test_only_refuses_to_drop_another_assignments_grades(small, tmp_path):
    edit(
        small / "course.toml",
        '["scale", "total"]',
        '["scale"]\n[assignments.hw2]\nproblems = ["total"]',
    )
    write_files(tmp_path / "in" / "a", RIGHT)
    arguments = ("batch", tmp_path / "in", "-o", tmp_path / "out", "--course", small)
    cli(*arguments, "--assignment", "hw1")
    error = cli(*arguments, "--assignment", "hw2", "--only", "total", status=2).stderr
    assert "has grades for scale" in error


@pytest.mark.parametrize(
    ("file", "damage"),
    [
        (".summary.json", lambda data: b"{}"),
        (".summary.json", lambda data: b"[]"),
        (".summary.json", lambda data: data.replace(b'"score": 15', b'"score": 11')),
        (".summary.json", lambda data: b'{"version": 1, "grader_fault": false, "score": 3}'),
        ("report.html", lambda data: b""),
        ("results.json", lambda data: data[:50]),
    ],
)
def test_a_damaged_file_is_written_again(batch, tmp_path, file, damage):
    batch()
    path = tmp_path / "out" / "a" / file
    whole = path.read_bytes()
    assert damage(whole) != whole
    path.write_bytes(damage(whole))
    assert batch() == {"a": "15"} and path.read_bytes() == whole


def test_damaged_outputs_and_cases_are_made_again(batch, small, tmp_path):
    cache = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    batch(env=cache)
    for path in [tmp_path / "out/a/.outputs", *tmp_path.glob("cache/autograder/cases/*")]:
        data = path.read_bytes()
        path.write_bytes(data.replace(b"6.0", b"1.0").replace(b'["right",', b'["right",1'))
        assert path.read_bytes() != data
    (tmp_path / "out/a/.summary.json").unlink()
    assert batch(env=cache) == {"a": "15"}


@pytest.fixture
def format_1(tmp_path):
    """A course, its class and their grades, with a late one and an override, in format 1."""
    folder = shutil.copytree(ROOT / "tests" / "stored" / "format_1", tmp_path / "stored")

    def run(*options):
        arguments = (folder / "class", "-o", folder / "graded", "--course", folder / "course")
        return cli("batch", *arguments, "--assignment", "hw1", *options).stdout

    return folder, run


def marks(path):
    """A results.json without its wording."""
    results = json.loads(path.read_text())
    fields = ("extra_data", "score", "max_score", "status", "visibility")
    return results["score"], [[test[field] for field in fields] for test in results["tests"]]


@pytest.mark.parametrize("options", [(), ("--only", "scale")])
def test_a_folder_in_format_1_opens_whole(format_1, options):
    folder, batch = format_1
    tables = ("grades.csv", "changes.csv", "canvas.csv", "adjustments.csv")
    before = {name: table(folder / "graded" / name) for name in tables}
    reports = {path: marks(path) for path in folder.glob("graded/*/results.json")}
    assert all(before.values()) and len(reports) == 4
    assert "of which 0 moved" in batch(*options)
    assert {name: table(folder / "graded" / name) for name in tables} == before
    assert {path: marks(path) for path in reports} == reports
    assert "4 were up to date" in batch(*options)


def test_the_verdicts_of_format_1_are_kept_by_only(format_1):
    folder, batch = format_1
    edit(folder / "course/checks/total.py", "1e-6", "-1")
    assert "of which 0 moved" in batch("--only", "scale")
    assert "right: 15 -> 10" in batch()


def test_the_late_policy_holds_for_what_only_keeps(batch, tmp_path):
    write_files(tmp_path / "in", export({}, {"a": "2026-10-11 12:00:00"}))
    assert batch() == batch("--only", "total") == {"a": "7.5"}
