"""What students get, and their self-check."""

import ast
import os
import re
import shutil
import subprocess
import sys
import threading

import pytest
import tomli

from autograder import wire
from support import ROOT, cli, command, copy_of_course, edit, reference, write_files

COURSE = tomli.loads((ROOT / "course.toml").read_text())
WRONG = reference("adaboost").replace("errors[best]) / 2", "errors[best])")


@pytest.fixture(scope="module")
def handouts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handouts")
    for name in COURSE["assignments"]:
        cli("handout", "--assignment", name, "-o", folder / name)
    return folder


@pytest.fixture
def hw2(handouts, tmp_path):
    return shutil.copytree(handouts / "hw2", tmp_path / "hw2")


def self_check(folder, *options, **settings):
    """With the handout's own copy of the engine."""
    return cli("check", *options, cwd=folder, engine=folder / "selfcheck", **settings).stdout


def working_lines(source):
    """The statements inside functions that are long enough to be worth copying."""
    functions = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)]
    nodes = (node for function in functions for node in ast.walk(function))
    values = (n.value for n in nodes if isinstance(n, ast.Assign | ast.Return | ast.AugAssign))
    return {text for value in values if value and len(text := ast.unparse(value)) > 28}


@pytest.mark.parametrize("assignment", COURSE["assignments"])
def test_holds_no_solution_no_concealed_input_and_no_seed(handouts, assignment):
    folder, problems = handouts / assignment, COURSE["assignments"][assignment]["problems"]
    files = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    code = "\n".join(ast.unparse(ast.parse(files[path])) for path in files if path.suffix == ".py")
    for problem in problems:
        assert [line for line in working_lines(reference(problem)) if line in code] == []
    assert not any(COURSE["secret_seed"].encode() in data for data in files.values())
    assert "seed" not in (folder / "selfcheck" / "course.toml").read_text()
    assert not {"reference", "cases", "pictures"} & {
        p.name for p in folder.rglob("*") if p.is_dir()
    }
    assert (folder / "svmtools.py").exists() == ("kernel_svm" in problems)

    for problem in problems:
        cases, _ = wire.loads(
            files[folder / "selfcheck" / ".cases" / f"{problem}.visible"], trusted=True
        )
        assert cases and not any(concealed for _, _, concealed, _ in cases)


def test_a_rubric_that_imports_the_solution_stops_the_handout(tmp_path):
    course = copy_of_course(tmp_path / "course")
    edit(course / "checks" / "nusvm.py", "import numpy", "import reference.nusvm\nimport numpy")
    options = ("--course", course, "--assignment", "ps3", "--only", "nusvm", "-o", tmp_path / "out")
    assert "reference/nusvm.py would be in the handout" in cli("handout", *options, status=2).stderr


def test_a_rubric_that_reads_a_file_left_out_stops_the_handout(small, tmp_path):
    options = ("--course", small, "--assignment", "hw1", "-o")
    cli("handout", *options, tmp_path / "sound")
    write_files(small, {"keys/k.json": "1e-6"})
    reads = "float((Path(__file__).parent.parent / 'keys/k.json').read_text())"
    edit(small / "checks/total.py", "1e-6", reads)
    edit(small / "checks/total.py", "from autograder", "from pathlib import Path\nfrom autograder")
    error = cli("handout", *options, tmp_path / "out", status=2).stderr
    assert "the rubric of total does not load" in error and "k.json" in error
    assert not (tmp_path / "out").exists()


def test_a_stub_that_has_drifted_stops_the_handout_until_it_is_written_again(tmp_path):
    course = copy_of_course(tmp_path / "course")
    edit(course / "reference" / "nusvm.py", "Solve the dual", "Work out the dual")
    options = ("--course", course, "--assignment", "ps3", "--only", "nusvm", "-o", tmp_path / "out")
    assert "drifted" in cli("handout", *options, status=2).stderr
    cli("stubs", "--course", course, "--only", "nusvm")
    cli("handout", *options)
    assert "Work out the dual" in (tmp_path / "out" / "nusvm.py").read_text()


def test_refuses_all_and_a_folder_in_use(handouts, tmp_path):
    assert "one assignment" in cli("handout", "-o", tmp_path, status=2).stderr
    assert "not empty" in cli("handout", "--assignment", "ps3", "-o", handouts, status=2).stderr


def test_the_self_check_agrees_with_gradescope_with_and_without_fork(hw2, grade):
    def visible_lines(report):
        lines = re.findall("FAIL .*", re.sub(r" \(and \S+ on concealed inputs\)", "", report))
        return sorted(line for line in lines if "concealed" not in line)

    (hw2 / "adaboost.py").write_text(WRONG)
    shutil.copy(ROOT / "examples" / "wrong_bias" / "svm.py", hw2)
    only = ("--only", "adaboost,svm")
    expected = visible_lines(grade(hw2, *only).stdout)  # the whole handout, uploaded as it is
    assert 0 < len(expected) < 6
    for prelude in ("", "import os; del os.fork; sys.modules['resource'] = None"):
        report = self_check(hw2, *only, prelude=prelude, status=1)
        assert visible_lines(report) == expected
        assert "including those at C" in report


@pytest.mark.parametrize("assignment", COURSE["assignments"])
def test_a_solved_handout_passes_and_makes_its_reports_and_its_upload(
    handouts, tmp_path, grade, assignment
):
    folder = shutil.copytree(handouts / assignment, tmp_path / "work")
    problems = COURSE["assignments"][assignment]["problems"]
    for problem in problems:
        (folder / f"{problem}.py").write_text(reference(problem))
    self_check(folder, "--zip")
    graded = grade(folder / "submission.zip", "--assignment", assignment)
    assert graded.score() == sum(COURSE["problems"][name]["points"] for name in problems)

    each = "".join(f"import report_{name}; plt.close('all')\n" for name in problems)
    script = [sys.executable, "-c", f"import matplotlib.pyplot as plt\n{each}"]
    subprocess.run(script, cwd=folder, env=os.environ | {"MPLBACKEND": "agg"}, check=True)
    assert (folder / ("svm.png" if assignment == "hw2" else "nusvm.png")).exists()


def test_watch_runs_again_only_what_was_saved(hw2, tmp_path):
    log = tmp_path / "imports"

    def save(problem, source):
        (hw2 / f"{problem}.py").write_text(f"open({str(log)!r}, 'a').write('{problem} ')\n{source}")

    def next_report():
        lines = []
        for line in watcher.stdout:
            if line.startswith("Watching"):
                return "".join(lines)
            lines.append(line)

    save("svm", reference("svm"))
    save("adaboost", WRONG)
    options = "--watch", "--no-isolation", "--only", "adaboost,svm"
    start = command("check", *options, engine=hw2 / "selfcheck")
    with subprocess.Popen(start, cwd=hw2, stdout=subprocess.PIPE, text=True) as watcher:
        bound = threading.Timer(90, watcher.kill)
        bound.start()
        try:
            assert "FAIL" in next_report()
            log.unlink()
            save("adaboost", reference("adaboost"))
            while "Total: 28.2 of 28.2" not in next_report():
                pass
        finally:
            bound.cancel()
            watcher.terminate()
    assert set(log.read_text().split()) == {"adaboost"}


@pytest.mark.slow
def test_one_command_sets_up_and_checks(hw2):
    (hw2 / "adaboost.py").write_text(reference("adaboost"))
    (hw2 / "subprocess.py").write_text("raise SystemExit('shadowed')")
    start = [sys._base_executable, "check.py", "--only", "adaboost"]
    done = subprocess.run(start, cwd=hw2, capture_output=True, text=True, check=True)
    assert "Total: 13.2 of 13.2" in done.stdout
