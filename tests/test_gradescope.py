"""The zip's scripts, and the policies that read Gradescope's metadata."""

import json
import os
import shutil
import subprocess
import sys
import time
from datetime import datetime, timedelta

import pytest

from autograder.api import Grader, build
from autograder.grading.problem import load_problems
from container import lay_out, needs_root, run_in_container
from support import ROOT, Graded, cli, copy_of_course, edit, reference

DUE = datetime.fromisoformat("2025-03-07T23:59:00.000000-08:00")
BOTH = {f"{name}.py": reference(name) for name in ("adaboost", "svm")}


def at(hours):
    return (DUE + timedelta(hours=hours)).isoformat(timespec="microseconds")


def metadata(hours, extensions=(None,), previous=()):
    users = [{"assignment": {"due_date": at(each)}} if each else {"id": 1} for each in extensions]
    return {
        "created_at": at(hours),
        "assignment": {"due_date": at(0), "late_due_date": None},
        "users": users,
        "previous_submissions": list(previous),
    }


@pytest.fixture
def grade_at(grade, tmp_path):
    def run(data, *options):
        (tmp_path / "metadata.json").write_text(json.dumps(data))
        only = ("--only", "adaboost", "--metadata", tmp_path / "metadata.json")
        return grade(ROOT / "reference", *only, *options)

    return run


@pytest.mark.parametrize(
    ("hours", "extensions", "score", "line"),
    [
        (0, [None], 22, ""),
        (0.001, [None], 11, "1 min after your due date"),
        (48, [None], 11, "up to 48 hours late gets 50%"),
        (48.001, [None], 0, "over 48 hours late gets no credit"),
        (50, [None, 72], 22, ""),
        (50, [24], 11, "26 h 0 min after"),
    ],
)
def test_the_late_policy(grade_at, hours, extensions, score, line):
    graded = grade_at(metadata(hours, extensions), "--assignment", "hw2")
    assert (graded.results["score"], graded.score()) == (score, 22)
    assert line in graded.results["output"]


def test_all_has_no_late_policy(grade_at):
    assert grade_at(metadata(100)).results["score"] == 22


@needs_root
def test_a_problem_that_hangs_leaves_time_for_the_other_and_for_the_report(tmp_path, package):
    hangs = "import time\n" + "".join(
        f"def {name}(*arguments):\n    time.sleep(99)\n"
        for name in ("make_stumps", "adaboost", "predict")
    )
    lay_out(tmp_path, package, BOTH | {"adaboost.py": hangs}, metadata(1))
    graded = run_in_container(tmp_path, env={"TIMEOUT_SECONDS": "33"})
    assert (graded.score("adaboost"), graded.score("svm"), graded.results["score"]) == (0, 25, 12.5)
    assert "share of the grading time ran out" in graded.visible_text
    assert graded.results["extra_data"]["grader_fault"]


@needs_root
def test_concealed_calls_that_the_deadline_leaves_unrun_are_told(tmp_path, package):
    [problem] = load_problems(build(only="adaboost"), visible_only=True)
    seen = {
        case.calls["labels"].args[2][0, 0].item()
        for case in problem.cases
        if "labels" in case.calls
    }
    waits = f"import time\ndef predict(*a):\n    time.sleep(0 if a[2][0, 0] in {seen} else 80)\n"
    source = (
        reference("adaboost").replace("def predict", "def right") + waits + "    return right(*a)"
    )
    lay_out(tmp_path, package, BOTH | {"adaboost.py": source})
    graded = run_in_container(tmp_path, env={"TIMEOUT_SECONDS": "18"})
    assert graded.results["output"].startswith("The grading time ran out")
    assert "Visible checks: 28.2 of 28.2" in graded.results["output"]
    assert graded.results["extra_data"]["grader_fault"] and graded.score("svm") == 25


def test_no_visible_call_follows_a_concealed_one(tmp_path):
    log = tmp_path / "log"
    notes = "\nopen({!r}, 'a').write('{} ')"
    files = {name: source + notes.format(str(log), name) for name, source in BOTH.items()}
    with Grader(build(only="adaboost,svm"), isolate=False) as grader:
        assert grader.grade(files, deadline=time.monotonic() + 500).score == 47
    # Each file is imported once for its visible calls, and once for its concealed ones.
    assert log.read_text().split() == ["adaboost.py", "svm.py"] * 2


@needs_root
def test_a_fault_in_the_grader_is_reported_as_that(tmp_path, package):
    home = lay_out(tmp_path, package, BOTH)
    (home / "source" / "checks" / "svm.py").write_text("1 / 0")
    graded = run_in_container(tmp_path)
    assert "not your fault" in graded.results["output"]
    assert "checks/svm.py, line 1" in graded.stdout


def test_the_build_fails_unless_the_reference_gets_full_marks(tmp_path, package):
    source = lay_out(tmp_path, package, {}) / "source"
    cli("gradescope", "--build", engine=source)
    edit(source / "reference" / "svm.py", "beta0) < 0))", "beta0) > 0))")
    assert "do not get full marks" in cli("gradescope", "--build", engine=source, status=2).stderr


@pytest.mark.slow
@needs_root
@pytest.mark.skipif(not shutil.which("debootstrap"), reason="needs debootstrap")
@pytest.mark.parametrize("form", ["package", "repository"])
def test_rehearsal_in_a_bare_debian(tmp_path, form):
    """Both scripts, run as Gradescope runs them, on a system with no Python at all."""
    root, archive = tmp_path / "root", tmp_path / "autograder.zip"
    subprocess.run(
        ["debootstrap", "--variant=minbase", "bookworm", root], check=True, capture_output=True
    )
    if form == "package":
        course = copy_of_course(tmp_path / "course")
        cli("package", "--course", course, "--assignment", "hw2", "-o", archive)
    else:
        subprocess.run(["git", "archive", "-o", archive, "HEAD"], cwd=ROOT, check=True)
    files = {path.name: path.read_text() for path in (ROOT / "reference").glob("*.py")}
    home = lay_out(root, archive, files, metadata(-1))
    for name in ("etc/hosts", "etc/resolv.conf"):  # reach packages the way this machine does
        shutil.copy(f"/{name}", root / name)
    certificates = os.environ.get("PIP_CERT")
    if certificates:
        shutil.copy(certificates, root / "certificates.pem")
    env = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "HOME": "/root"}

    def inside(script, prefix=(), **variables):
        mounted = f"mount -t proc proc {root}/proc && exec chroot {root} bash {script}"
        unshare = ["unshare", "--mount", "--pid", "--fork", "--kill-child", "sh", "-c", mounted]
        subprocess.run([*prefix, *unshare], env=env | variables, check=True, timeout=900)

    inside(
        "/autograder/source/setup.sh", **({"PIP_CERT": "/certificates.pem"} if certificates else {})
    )
    assert not list(root.glob("usr/**/numpy"))
    cached = sorted((home / "cache").rglob("*"))
    lacking = (
        f"import os, sys; sys.path.append({str(ROOT / 'tests')!r}); import throwaway_root; "
        f"throwaway_root.lack(['landlock_create_ruleset']); os.execvp(sys.argv[1], sys.argv[1:])"
    )
    for prefix in ((), (sys.executable, "-c", lacking)):  # a chroot has no user namespaces
        inside("/autograder/run_autograder", prefix)
        graded = Graded.read(home / "results" / "results.json")
        assert graded.results["score"] == round(sum(t["max_score"] for t in graded.tests()), 2) > 0
        (home / "results" / "results.json").unlink()
    assert sorted((home / "cache").rglob("*")) == cached
    assert not (home / "source").stat().st_mode & 0o007
