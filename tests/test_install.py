"""Setting up, with real pip and a folder of tiny wheels in place of the package index."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, distribution

import pytest

from autograder.api import build
from autograder.ship.contents import libraries
from support import ROOT, cli, copy_of_course, reference, write_files, zip_bytes

ELSEWHERE = "cp27-cp27m-win32"
ENGINE = {
    "autograder/__init__.py": "",
    "autograder/__main__.py": "import sys; print(__file__, *sys.argv[1:])",
    "autograder/bootstrap.py": (ROOT / "autograder" / "bootstrap.py").read_text(),
}


def wheel(name, version, tag="py3-none-any"):
    info = f"{name}-{version}.dist-info"
    files = {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
        f"{info}/RECORD": "",
    }
    return {f"{name}-{version}-{tag}.whl": zip_bytes(files)}


@pytest.fixture
def run(tmp_path):
    offered = wheel("tomli_w", 1) | wheel("core", 1) | wheel("core", 2) | wheel("late", 3)
    offered |= wheel("older", 1) | wheel("older", 2, ELSEWHERE) | wheel("older", 3)
    offered |= wheel("solver", 1, ELSEWHERE)
    offered["solver-1.zip"] = zip_bytes({"solver-1/setup.py": "raise SystemExit('compiling')"})
    settings = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
    settings |= {"PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1", "PIP_RETRIES": "0"}
    settings["PIP_FIND_LINKS"] = str(write_files(tmp_path / "index", offered))

    def run(*command, **changes):
        return subprocess.run(
            command, env=settings | changes, capture_output=True, text=True, timeout=500
        )

    return run


def handout(folder, pins, required, optional=()):
    checker = ENGINE | {
        "requirements.txt": "\n".join(pins),
        "libraries.json": json.dumps({"required": required, "optional": optional}),
    }
    write_files(folder / "selfcheck", checker)
    return shutil.copy(ROOT / "autograder/ship/templates/check.py.txt", folder / "check.py")


@pytest.mark.slow
def test_a_student_gets_what_has_a_wheel_and_may_move_the_folder(run, tmp_path):
    pins = ["core==1", "late==2", "older==2 ; python_version > '3'", "solver==1"]
    check = handout(tmp_path / "a", pins, ["core"], ["late", "older>=1", "solver>=1"])
    done = run(sys.executable, check)
    assert done.returncode == 0 and "for lack of a wheel: solver." in done.stderr
    installed = {path.stem for path in (tmp_path / "a").glob(".venv/lib/*/*/*.dist-info")}
    assert {"core-1", "late-3", "older-1"} <= installed

    moved = (tmp_path / "a").rename(tmp_path / "my h\N{LATIN SMALL LETTER E WITH ACUTE}")
    done = run(sys.executable, moved / "check.py", "--zip")
    assert done.stdout == f"{moved}/selfcheck/autograder/__main__.py check {moved} --zip\n"
    assert done.stderr == ""


@pytest.mark.slow
def test_a_required_library_without_a_wheel_is_named(run, tmp_path):
    done = run(sys.executable, handout(tmp_path / "a", ["solver==1"], ["solver"]))
    assert done.returncode == 2 and "found for solver" in done.stderr
    assert "needs, named above, has no wheel for Python 3." in done.stderr


@pytest.mark.slow
def test_an_index_that_does_not_answer_is_not_taken_for_a_lack_of_wheels(run, tmp_path):
    check = handout(tmp_path / "a", ["core==1"], ["core"])
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        index = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        offline = {"PIP_NO_INDEX": "0", "PIP_FIND_LINKS": "", "PIP_INDEX_URL": index}
        done = run(sys.executable, check, **offline, no_proxy="127.0.0.1")
    assert done.returncode == 2 and "Check the network" in done.stderr
    assert "no wheel" not in done.stderr
    assert run(sys.executable, check).returncode == 0


def test_a_python_without_venv_is_told_so(run, tmp_path):
    check = handout(tmp_path / "a", ["core==1"], ["core"])
    start = f"import runpy, sys; sys.modules['ensurepip'] = None; runpy.run_path({str(check)!r})"
    done = run(sys.executable, "-c", start)
    assert done.returncode == 2 and "lacks the venv module" in done.stderr


@pytest.mark.slow
def test_staff_get_every_pin_and_a_launcher_that_needs_no_pth_file(run, tmp_path):
    clone = write_files(tmp_path / "a", ENGINE | {"good.txt": "core==1", "bad.txt": "older==2"})
    set_up = (sys.executable, "-IS", clone / "autograder/bootstrap.py", clone / ".venv")
    assert "is not available for Python" in run(*set_up, clone / "bad.txt").stderr
    assert run(*set_up, clone / "good.txt").returncode == 0
    assert run(clone / ".venv/bin/python", "-Ic", "import autograder").returncode == 0

    next(clone.glob(".venv/lib/*/*/autograder.pth")).unlink()
    moved = clone.rename(tmp_path / "it's moved")
    (tmp_path / "link").symlink_to(moved / ".venv/bin/autograder")
    assert run(tmp_path / "link", "grade").stdout == f"{moved}/autograder/__main__.py grade\n"


def test_a_courses_libraries_are_optional_and_its_ranges_replace_ours(tmp_path):
    listed = (
        "\N{BYTE ORDER MARK}numpy==1.26.4\n# note\nnumba==0.60 # fast\nx==1.*\ny; os_name == 'nt'"
    )
    course = write_files(copy_of_course(tmp_path / "course"), {"requirements.txt": listed})
    found = json.loads(libraries(build(course=course, only="slack")))
    assert [line for line in found["required"] if "numpy" in line] == ["numpy"]
    assert found["optional"][-3:] == ["numba", "x==1.*", "y; os_name == 'nt'"]


@pytest.mark.slow
def test_the_self_check_runs_with_the_required_libraries_alone(tmp_path):
    work, venv = tmp_path / "work", tmp_path / "venv"
    cli("handout", "--assignment", "hw2", "-o", work)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    packages = next(venv.glob("lib/*/site-packages"))
    for line in json.loads((work / "selfcheck/libraries.json").read_text())["required"]:
        with suppress(PackageNotFoundError):  # it is for another system
            library = distribution(line.partition(">")[0])
            for top in {path.parts[0] for path in library.files} - {".."}:
                (packages / top).symlink_to(library.locate_file(top))
    (venv / "left_out.txt").write_text("piqp")
    for problem in ("adaboost", "svm", "svm_dual_form"):
        (work / f"{problem}.py").write_text(reference(problem))
    (work / "slack.py").write_text("import cvxopt\ndef zero_slack(): return cvxopt.matrix(0)")

    start = [venv / "bin/python", "-m", "autograder", "check", work]
    done = subprocess.run(
        start, cwd=work / "selfcheck", capture_output=True, text=True, timeout=500
    )
    report = " ".join(done.stdout.split())
    assert "adaboost: 13.2 of 13.2" in report, done.stdout + done.stderr
    assert re.search(r"svm_dual_form: ([\d.]+) of \1 ", report)
    assert "not offered" not in report
    for name in ("cvxopt", "piqp"):
        assert f"{name} could not be installed on this machine, but it works when graded" in report
