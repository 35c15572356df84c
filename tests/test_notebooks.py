"""If it runs for the student, it gets its marks: graded, and at home."""

import gzip
import shutil
import subprocess
import sys
import tarfile

import pytest

from autograder.api import Grader, build, write_handout
from notebooks import ENDLESS, SCALE, UPLOADS, USES, cells, notebook, script, tar_bytes
from small_course import small_course
from support import cli, command, write_files

LIMIT = 1


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return small_course(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="module")
def grader(course):
    with Grader(build(course, only="scale", time_limit=LIMIT)) as grader:
        yield grader


@pytest.fixture(scope="module")
def handout(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    write_handout(build(course, only="scale", time_limit=LIMIT), folder)
    return folder


@pytest.fixture(scope="module")
def at_home(handout):
    with Grader(build(handout / "selfcheck"), isolate=False, visible_only=True) as grader:
        yield grader


def notes(result):
    return "\n".join(result.problem("scale").notes)


@pytest.mark.parametrize("name", UPLOADS)
def test_it_gets_full_marks_when_graded_and_at_home(grader, at_home, handout, tmp_path, name):
    result = grader.grade(write_files(tmp_path / "upload", UPLOADS[name]))
    assert result.score == 10, (result.checks[0].findings, notes(result))
    shutil.copytree(handout / "data", tmp_path / "upload" / "data")
    assert at_home.grade(tmp_path / "upload").score == 6


def test_what_is_left_out_is_told(grader):
    told = notes(grader.grade(cells("!ls\n%cd ..", SCALE, ENDLESS, "x = (", "print(scale(1))")))
    assert "`!ls`; `%cd`" in told and "Syntax error at scale.ipynb, cell 5" in told
    assert "begins at scale.ipynb, cell 4, line 1; scale.ipynb, cell 6, line 1." in told
    stopped = notes(grader.grade(UPLOADS["experiment that seems needed"]))
    assert "time limit" in stopped and "scale.py, line" in stopped


def test_lines_keep_their_numbers_after_magics(grader):
    for cell, line in [
        ("\n\n!echo \\\n  one \\\n  two\ndef scale(x):\n    1 / 0", 7),
        ("%%time\n\n!ls\ndef scale(x):\n    1 / 0", 5),
        ("%%writefile scale.py\ndef scale(x):\n    1 / 0", 3),
    ]:
        assert f"cell 3, line {line}:" in grader.grade(cells("!ls", cell)).checks[0].findings[0]


def test_a_shell_escape_in_a_script_is_a_syntax_error(grader):
    result = grader.grade(script("def scale(D):\n    D = !D\n    return 2 * D"))
    assert result.score == 0 and "Syntax error at scale.py, line 2" in result.checks[0].findings[0]


@pytest.mark.parametrize(
    ("later", "name"),
    [("def scale(a, b):\n    pass", "scale"), ("for FACTOR in (1, 10):\n    pass", "FACTOR")],
)
def test_a_later_cell_that_changes_the_answer_is_named(grader, later, name):
    result = grader.grade(cells("FACTOR = 2", USES, later))
    assert result.score == 0
    assert f"`{name}` is set at" in notes(result) and "again at scale.ipynb, cell 4" in notes(
        result
    )


def test_so_is_a_setting_under_the_main_guard(grader):
    told = notes(grader.grade(script("FACTOR = 1", USES, "if __name__ == '__main__': FACTOR = 2")))
    assert "begins at scale.py, line" in told and "outside any `if __name__" in told


def test_one_that_changes_nothing_is_not(grader):
    assert "again at" not in notes(grader.grade(cells("FACTOR = 1", USES, "FACTOR = 2")))


def test_code_that_is_needed_runs_once_for_all_the_calls(at_home, tmp_path):
    log = tmp_path / "log"
    needed = f"FACTOR = 2 * open({str(log)!r}, 'a').write('.')"
    assert at_home.grade(script(needed, USES)).score == 6 and log.read_text() == "."


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"hw.ipynb": notebook(SCALE)[:-9]}, "hw.ipynb is not a readable notebook"),
        (cells(SCALE) | script("# In[1]:", SCALE + " + 0"), "scale.ipynb and scale.py differ"),
        ({"hw.tar.gz": tar_bytes({"scale.py": SCALE}, "gz")[:40]}, "corrupt"),
        ({"hw.tar": tar_bytes({"../scale.py": SCALE})}, "points outside"),
    ],
)
def test_is_told_the_cause(grader, tmp_path, files, message):
    result = grader.grade(write_files(tmp_path, files))
    assert result.score == 0 and message in result.checks[0].findings[0]


@pytest.mark.parametrize(("kind", "message"), [(b"0", "over 1,024 MB"), (b"x", "corrupt")])
def test_a_tar_that_claims_gigabytes_is_refused_before_it_is_read(grader, tmp_path, kind, message):
    member = tarfile.TarInfo("large")
    member.size, member.type = 2**31, kind
    (tmp_path / "hw.tgz").write_bytes(gzip.compress(member.tobuf(tarfile.GNU_FORMAT)))
    assert message in grader.grade(tmp_path / "hw.tgz").refusal


def test_a_script_loads_no_library_for_notebooks(course):
    report = (
        "import atexit; atexit.register(lambda: print({'nbformat', 'IPython'} & set(sys.modules)))"
    )
    done = cli("grade", course / "reference", "--course", course, prelude=report)
    assert done.stdout.endswith("set()\n")


@pytest.fixture
def work(handout, tmp_path):
    folder = shutil.copytree(handout, tmp_path / "work")

    def check(*options, typed=""):
        start = command("check", *options, engine=folder / "selfcheck")
        done = subprocess.run(start, cwd=folder, input=typed, capture_output=True, text=True)
        assert "Traceback" not in done.stdout + done.stderr
        return done.stdout + done.stderr

    return folder, check


@pytest.mark.skipif(sys.platform != "linux", reason="isolation needs Linux")
def test_the_self_check_isolates_where_it_can(work, tmp_path):
    folder, check = work
    outside = write_files(tmp_path, {"outside.txt": "2"}) / "outside.txt"
    write_files(folder, script(f"def scale(x):\n    return int(open({str(outside)!r}).read()) * x"))
    assert "PermissionError" in check() and "Total: 6 of 6" in check("--no-isolation")
    done = cli("check", folder, prelude="import os; del os.fork")
    assert "Total: 6 of 6" in done.stdout


def test_a_failed_check_can_be_repeated_in_the_debugger(work):
    folder, check = work
    write_files(folder, cells(ENDLESS, "def scale(x):\n    y = 3 * x\n    return y"))
    shown = check("--debug", "scale.value", typed="n\np y / x\nc\n")
    assert "-> y = 3 * x" in shown and "(Pdb) 3.0" in shown and "scale returns" in shown
    write_files(folder, cells("def scale(x):\n    y = 0\n    return x / y"))
    assert "(Pdb) 0" in check("--debug", "scale.value", typed="c\np y\nq\n")
    assert "scale returns" not in check("--debug", "scale.value", typed="q\n")


def test_a_report_script_takes_a_notebook_and_says_what_a_stub_lacks(work):
    folder, check = work
    write_files(folder, {"report_scale.py": "from scale import scale\nprint('twice:', scale(21))"})
    assert "not written yet" in check("--report", "scale")
    assert "name one of: scale" in check("--report", "")
    write_files(folder, cells(SCALE, ENDLESS))
    assert "twice: 42" in check("--report", "scale")
    write_files(folder, {"scale.ipynb": "", "scale.py": "def other(): pass"})
    assert "does not define the function `scale`" in check("--report", "scale")
