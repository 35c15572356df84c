"""`autograder new`, the guide that follows it, and slips in a course's files."""

import re
import shutil
import subprocess
import sys
import sysconfig

import pytest

from support import ROOT, Graded, cli, edit, write_files


@pytest.fixture
def course(tmp_path):
    cli("new", tmp_path / "course")
    return tmp_path / "course"


def test_a_new_course_passes_audit_handout_and_package(course, tmp_path):
    assert "Audit passed" in cli("audit", "--course", course).stdout
    assert "points to 10." in cli("package", "--course", course, "-o", tmp_path / "a.zip").stdout
    shutil.unpack_archive(tmp_path / "a.zip", tmp_path / "source")
    cli("gradescope", "--build", engine=tmp_path / "source")
    cli("handout", "--course", course, "-o", tmp_path / "handout")
    cli("check", tmp_path / "handout", status=1)
    shutil.copy(course / "reference" / "integrate.py", tmp_path / "handout")
    assert "Total: 6 of 6" in cli("check", tmp_path / "handout").stdout
    assert "SECRET" not in (course / "course.toml").read_text()


def test_the_guide(course, grade, tmp_path):
    guide = (ROOT / "docs" / "own-course.md").read_text()
    write_files(course, dict(re.findall(r'```\w+ title="(.*?)"\n(.*?)```', guide, re.DOTALL)))
    edit(course / "course.toml", "[problems]", "[problems]\nsoftmax = { points = 5 }")
    edit(course / "course.toml", '["integrate"]', '["integrate", "softmax"]')
    cli("stubs", "--course", course)
    cli("audit", "--course", course)
    cli("handout", "--course", course, "-o", tmp_path / "handout")
    wrong = "import scipy.special\ndef softmax(z):\n    return scipy.special.softmax(-z)"
    graded = grade({"softmax.py": wrong}, "--course", course)
    assert graded.check("softmax.probabilities")["extra_data"]["mistake"] == "sign"

    edit(course / "checks" / "cases" / "softmax.py", "(2, 1000)", "(2,)")
    assert (
        "+    e = np.exp(z)"
        in cli("audit", "--course", course, "--only", "softmax", status=1).stdout
    )


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("course.toml", "points = 10", "pionts = 10", r"course.toml: problems.integrate .*points"),
        ("course.toml", "seed = 1 ", "sead = 1 ", r"course.toml: unknown key `sead`"),
        (
            "course.toml",
            "points = 10",
            'points = "ten"',
            r"problems.integrate.points must be number",
        ),
        ("course.toml", "[problems]", "[problems", r"course.toml: .*line 5"),
        ("course.toml", '["integrate"]', '["integral"]', r"assignments.hw1.problems: .*integral"),
        ("course.toml", "title =", "due = 2026-10-10\ntitle =", r"assignments.hw1.due: .*offset"),
        (
            "checks/integrate.py",
            "rubric = Rubric(",
            "rubric = Rubrik(",
            r"checks/integrate.py, line 7",
        ),
        (
            "checks/integrate.py",
            "area: Answer",
            "total: Answer",
            r"checks/integrate.py, line \d+: .*total",
        ),
        (
            "checks/integrate.py",
            "given, case.area)",
            "given, case.aera)",
            r"checks/integrate.py, line \d+: .*aera",
        ),
        (
            "checks/cases/integrate.py",
            "np.cumsum",
            "np.cumsun",
            r"checks/cases/integrate.py, line 15",
        ),
    ],
)
def test_a_slip_is_told_with_its_file_and_its_key_or_line(tmp_path, file, old, new, message):
    course = shutil.copytree(ROOT / "autograder" / "ship" / "starter", tmp_path / "course")
    edit(course / file, old, new)
    done = cli("grade", course / "reference", "--course", course, status=2)
    assert re.search(message, done.stdout + done.stderr)


def test_the_wheel_grades_from_any_folder_and_hides_its_course(tmp_path):
    def run(*arguments, **settings):
        return subprocess.run(
            arguments, check=True, capture_output=True, text=True, **settings
        ).stdout

    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    [packages] = tmp_path.glob("venv/lib/*/site-packages")
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), packages, "zip")
    assert {path.name.partition("-")[0] for path in packages.iterdir()} == {"autograder"}
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))

    answer = packages / "autograder" / "bundled" / "reference" / "nusvm.py"
    files = {"adaboost.py": (ROOT / "reference" / "adaboost.py").read_text()}
    write_files(tmp_path / "work", files | {"nusvm.py": f"exec(open('{answer}').read())"})
    installed = (tmp_path / "venv" / "bin" / "python", "-I", "-m", "autograder")
    run(
        *installed,
        "grade",
        ".",
        "--only",
        "adaboost,nusvm",
        "--json",
        "../results.json",
        cwd=tmp_path / "work",
    )
    graded = Graded.read(tmp_path / "results.json")
    assert (graded.score("adaboost"), graded.score("nusvm")) == (22, 0)
    assert answer.exists() and "PermissionError" in graded.visible_text
    run(*installed, "new", "course", cwd=tmp_path)
    run(*installed, "package", "--course", "course", cwd=tmp_path)
