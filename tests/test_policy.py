"""An assignment's policy is never dropped, its seed never public, and its limit never unfair."""

import json
import shutil
from datetime import datetime, timedelta

import pytest
import tomli

from small_course import FILES, RIGHT, export
from support import cli, column, edit, write_files

DUE = datetime.fromisoformat("2026-10-10T12:00:00+00:00")
SECOND = '\n[assignments.hw2]\nproblems = ["total"]\n'


def at(hours):
    return (DUE + timedelta(hours=hours)).isoformat(timespec="microseconds")


@pytest.fixture
def submit(small, grade, tmp_path):
    """Grades as Gradescope would, given the earlier submissions."""

    def run(hours, previous=(), files=RIGHT, course=small, **settings):
        metadata = {"created_at": at(hours), "previous_submissions": list(previous)}
        (tmp_path / "metadata.json").write_text(json.dumps(metadata))
        options = ("--course", course, "--metadata", tmp_path / "metadata.json")
        return grade(files, *options, **settings).results

    return run


def packaged(course, folder, *options):
    done = cli("package", "--course", course, "-o", folder.with_suffix(".zip"), *options)
    shutil.unpack_archive(folder.with_suffix(".zip"), folder)
    return done.stdout, tomli.loads((folder / "course.toml").read_text())["secret_seed"]


def test_a_sole_assignment_is_the_default_everywhere(small, submit, tmp_path):
    packaged(small, tmp_path / "source")
    assert submit(240)["score"] == submit(240, course=tmp_path / "source")["score"] == 0
    files = {f"a/{name}": text for name, text in RIGHT.items()}
    write_files(tmp_path / "in", export(files, {"a": "2026-10-11 12:00:00"}))
    cli("batch", tmp_path / "in", "-o", tmp_path / "out", "--course", small)
    assert column(tmp_path / "out", "final_score") == {"a": "7.5"}


def test_with_several_package_and_a_timed_batch_ask_which(small, tmp_path):
    write_files(small, {"course.toml": FILES["course.toml"] + SECOND})
    package = ("package", "--course", small, "-o", tmp_path / "a.zip")
    assert "which assignment?" in cli(*package, status=2).stderr
    cli(*package, "--assignment", "all")
    write_files(tmp_path / "in" / "a", RIGHT)
    batch = ("batch", tmp_path / "in", "-o", tmp_path / "out", "--course", small)
    cli(*batch)
    write_files(tmp_path / "in", export({}, {"a": "2026-10-11 12:00:00"}))
    assert "one of hw1, hw2" in cli(*batch, status=2).stderr


@pytest.mark.parametrize("line", ["", 'secret_seed = "change this, and keep it from students"'])
def test_package_draws_a_private_seed_that_the_other_commands_find(small, grade, tmp_path, line):
    def concealed_inputs(course):
        graded = grade({"scale.py": "def scale(x): return x"}, "--course", course)
        return graded.check("scale.value.concealed")["output"].partition(":")[0]

    edit(small / "course.toml", 'secret_seed = "private"', line)
    public = concealed_inputs(small)
    printed, seed = packaged(small, tmp_path / "first")
    assert len(seed) == 32 and "secret_seed.txt" in printed
    assert packaged(small, tmp_path / "second")[1] == seed
    private = concealed_inputs(tmp_path / "first")
    assert concealed_inputs(small) == private != public
    upload = write_files(tmp_path / "in" / "a", {"scale.py": "def scale(x): return x"})
    cli("batch", upload.parent, "-o", tmp_path / "out", "--course", small)
    assert private in (tmp_path / "out" / "a" / "report.html").read_text()
    check = ("--check", "scale.value.concealed", "-o", tmp_path / "call")
    assert private[3:] in cli("reproduce", upload, "--course", small, *check).stdout
    cli("handout", "--course", small, "-o", tmp_path / "handout")
    files = (path for path in (tmp_path / "handout").rglob("*") if path.is_file())
    assert not any(seed.encode() in path.read_bytes() for path in files)


def test_a_private_seed_is_shipped_as_it_is(small, tmp_path):
    assert packaged(small, tmp_path / "source")[1] == "private"
    assert not (small / "secret_seed.txt").exists()


@pytest.fixture
def limited(small):
    edit(small / "course.toml", "late =", "submissions_per_day = 2\nlate =")


def earlier(hours, score="5.0", results=None, error=False):
    return {
        "submission_time": at(hours),
        "score": score,
        "autograder_error": error,
        "results": results,
    }


def handed_back(hours, results):
    """As Gradescope returns our results: with null in what was unset, and the score as text."""
    unset = dict.fromkeys(["number", "output_format", "name_format"])
    tests = [unset | test for test in results["tests"]]
    return earlier(hours, str(results["score"]), results | {"score": None, "tests": tests})


def is_refused(results):
    return results["output"].startswith("This submission was not graded")


def test_one_too_many_gets_the_previous_results(submit, limited):
    first = submit(-20, files={"scale.py": RIGHT["scale.py"]})
    second = submit(-12, [handed_back(-20, first)], files={"total.py": RIGHT["total.py"]})
    history = [earlier(-20, "10.0"), handed_back(-12, second)]
    refused = submit(-10, history)
    assert (refused["score"], refused["tests"]) == (5, second["tests"])
    assert "submit again from 2026-10-10 16:00" in refused["output"]
    history = [*(each | {"results": None} for each in history), handed_back(-10, refused)]
    assert submit(-9, history)["output"].count("was not graded") == 1
    assert not is_refused(submit(4.1, history))  # the refused one does not count


def test_without_results_those_over_the_limit_are_taken_as_turned_away(submit, limited):
    assert is_refused(submit(-10, [earlier(-12), earlier(-20)]))
    assert submit(-10, [earlier(hours) for hours in (-36, -35, -30, -20)])["score"] == 15


def test_an_earlier_total_is_not_revealed_for_lack_of_its_tests(submit, limited):
    refused = submit(-10, [earlier(-20), earlier(-15, "12.0"), earlier(-12, None, error=True)])
    assert refused["score"] == 12 and "12" not in refused["output"].partition("submit again")[0]
    assert [test["visibility"] for test in refused["tests"]] == ["after_published"]


def test_a_null_score_is_not_a_zero(submit, limited):
    tests = [{"name": "old", "score": 8, "max_score": 15, "visibility": "after_published"}]
    late = earlier(2, None, {"score": None, "output": None, "tests": tests})
    assert submit(3, [earlier(1), late])["score"] == 4
    assert not is_refused(submit(3, [earlier(1), earlier(2, None)]))  # that one has no grade


def test_our_own_faults_do_not_count(small, submit, limited):
    first = submit(-20)
    edit(small / "checks/total.py", "case.right))", "case.wrong))")
    failed = submit(-19, [handed_back(-20, first)], status=2)
    assert failed["extra_data"]["grader_fault"] and failed["score"] == 10
    write_files(small, {"checks/total.py": FILES["checks/total.py"]})
    failed_again = handed_back(-18, failed)
    assert not is_refused(submit(-17, [earlier(-20), earlier(-19, "10.0"), failed_again]))
    crashes = [earlier(-19, "0.0"), earlier(-18, None, error=True)]
    assert not is_refused(submit(-17, [earlier(-20), *crashes]))
