"""A failure of the grader's is never a score, is never stored, and is told with its reason."""

import contextlib
import json
import shlex
import subprocess
import sys
import time

import psutil
import pytest

from container import needs_root
from small_course import FILES, RIGHT
from support import (
    Graded,
    cli,
    column,
    command,
    edit,
    reference,
    table,
    wait_for,
    write_files,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="isolation needs Linux")


def test_a_broken_check_leaves_the_cells_empty(small, tmp_path):
    write_files(tmp_path / "in" / "a", RIGHT)
    write_files(tmp_path / "in" / "b", {"scale.py": RIGHT["scale.py"]})
    out = tmp_path / "out"
    arguments = ("batch", tmp_path / "in", "-o", out, "--course", small, "--canvas")
    cli(*arguments)
    edit(small / "checks/total.py", "case.right))", "case.wrong))")
    assert "1 have no score" in cli(*arguments, status=2).stderr
    failed, graded = table(out / "grades.csv")
    assert [failed[key] for key in ("scale", "total", "raw_score", "final_score")] == [
        "10",
        "",
        "",
        "",
    ]
    assert "checks/total.py, line 11" in failed["note"] and graded["final_score"] == "10"
    assert [row["hw1"] for row in table(out / "canvas.csv")] == ["15", "", "10"]
    assert "score" not in Graded.read(out / "a" / "results.json").results
    assert "No score" in (out / "a" / "report.html").read_text()
    write_files(small, {"checks/total.py": FILES["checks/total.py"]})
    assert "0 moved" in cli(*arguments).stdout and column(out, "final_score")["a"] == "15"


@needs_root
@pytest.mark.parametrize("free_kilobytes", [0, 60, 200])
def test_a_full_disk(tmp_path, free_kilobytes):
    disk, out = tmp_path / "disk", tmp_path / "out"
    disk.mkdir()
    write_files(tmp_path / "in" / "a", {"bagging.py": reference("bagging")})
    arguments = ("batch", tmp_path / "in", "-o", out, "--only", "bagging")
    cli("grade", tmp_path / "in" / "a", "--only", "bagging")  # builds the cases
    course_copy = sum(-(-path.stat().st_size // 4096) * 4 for path in course_files())
    mount = f"mount -t tmpfs -o size={course_copy + free_kilobytes}k tmpfs {disk}"
    script = f"{mount} && TMPDIR={disk} {shlex.join(command(*arguments))}"
    done = subprocess.run(
        ["unshare", "--mount", "sh", "-c", script], capture_output=True, text=True
    )
    assert done.returncode == 2 and "Traceback" not in done.stderr
    [row] = table(out / "grades.csv")
    assert row["final_score"] == "" and ("is full" in row["note"] or "No space" in row["note"])
    cli(*arguments)
    assert column(out, "final_score") == {"a": "5"}


def course_files():
    from autograder.api import build

    bundle = build(only="bagging")
    return [bundle.root / path for path in bundle.files]


def test_a_library_of_the_courses_that_is_not_installed(small, tmp_path, libraries):
    folder, prelude = libraries
    write_files(small, {"requirements.txt": "twice>=1\n"})
    upload = RIGHT | {"scale.py": "import twice\ndef scale(x):\n    return twice.of(x)"}
    arguments = ("grade", write_files(tmp_path / "a", upload), "--course", small)
    done = cli(*arguments, prelude=prelude, status=2)
    assert "twice is not installed" in done.stderr and "Total: no score" in done.stdout
    write_files(folder, {"twice.py": "def of(x): return 2 * x"})
    assert "Total: 15 of 15" in cli(*arguments, prelude=prelude).stdout


def test_an_upload_that_this_machine_cannot_read(small, tmp_path):
    write_files(tmp_path / "in" / "a", RIGHT)
    (tmp_path / "in" / "b.zip").symlink_to(tmp_path / "unmounted")
    cli("batch", tmp_path / "in", "-o", tmp_path / "out", "--course", small, status=2)
    assert column(tmp_path / "out", "final_score") == {"a": "15", "b": ""}


@pytest.mark.parametrize(
    "depth", [1, 2, 3, 4, 5], ids=["worker", "first", "warm", "import", "call"]
)
def test_a_process_that_is_killed_from_outside_costs_nothing(small, tmp_path, depth):
    slow = "import time\ndef scale(x):\n    time.sleep(0.15)\n    return 2 * x"
    write_files(tmp_path / "in" / "a", RIGHT | {"scale.py": slow})
    cli("grade", small / "reference", "--course", small)  # so that no builder is among the children
    start = command("batch", tmp_path / "in", "-o", tmp_path / "out", "--course", small)
    with psutil.Popen(start, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as batch:

        def kill_during_a_call():
            with contextlib.suppress(psutil.Error):
                for process in batch.children(recursive=True):
                    line = [process, *process.parents()]
                    if line.index(psutil.Process(batch.pid)) == 5:
                        line[5 - depth].kill()
                        return True

        wait_for(kill_during_a_call, 20)
        assert batch.wait(60) == 0
    assert column(tmp_path / "out", "final_score") == {"a": "15"}


def test_student_code_that_kills_itself_cannot_blame_the_grader(grade, small):
    files = RIGHT | {"scale.py": "import os\ndef scale(x):\n    os.kill(os.getpid(), 9)"}
    assert grade(files, "--course", small, "--no-isolation").score() == 5


COUNTS = """
from autograder.kit import Call, Case

def cases(source):
    for concealed, sizes in ((False, (60, 50, 10, 12)), (True, (55, 11))):
        for n in sizes:
            calls = {{"given": Call("total", {argument})}}
            yield Case(f"n = {{n}}", calls, concealed=concealed, right=n)
"""


@pytest.mark.parametrize("argument", ["n", "float(n)"])
def test_two_time_outs_do_not_cost_the_inputs_that_would_finish(grade, small, argument):
    write_files(small, {"checks/cases/total.py": COUNTS.format(argument=argument)})
    files = {"total.py": "def total(n):\n    while n > 20: pass\n    return n"}
    assert grade(files, "--course", small, "--only", "total", "--time-limit", 0.4).score() == 2.5


def test_an_endless_loop_does_not_cost_the_full_limit_on_every_input(grade, small):
    files = {"total.py": "def total(x):\n    while True: pass"}
    graded = grade(files, "--course", small, "--only", "total", "--time-limit", 0.5)
    assert "in a brief try" in graded.check("total.value.concealed")["output"]


def peak_megabytes(*arguments):
    """Of all processes together. A shared page counts once, and one of a library's file not."""

    def held(process):
        with open(f"/proc/{process.pid}/smaps_rollup") as sizes:
            return sum(int(line.split()[1]) for line in sizes if line.startswith("Pss_Anon"))

    peak = 0
    with psutil.Popen(command(*arguments), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with contextlib.suppress(psutil.Error, OSError):
                family = [process, *process.children(recursive=True)]
                total = sum(map(held, family))
                if family[1:] == process.children(recursive=True):  # else shares have shifted
                    peak = max(peak, total)
            time.sleep(0.01)
    assert process.returncode == 0
    return peak / 2**10


def every_function_does(problem, body):
    lines = reference(problem).splitlines()
    names = [line[4:].partition("(")[0] for line in lines if line.startswith("def ")]
    return "".join(f"def {name}(*arguments):\n    {body}\n" for name in names)


LIBRARIES = "import time, cvxpy, cvxopt, scipy.stats, matplotlib.pyplot, numpy as np\n"
PLAIN_CALLS = ["adaboost", "logistic", "svm_dual_form", "svm", "max_margin", "kernel_svm", "nusvm"]
GREEDY = {
    "many small lists": ("", "return [[i / 7] for i in range(200_000)]"),
    "all that a call may have": (LIBRARIES, "kept = np.ones(490 * 2**17); time.sleep(0.05)"),
    "both": (LIBRARIES, "kept = np.ones(470 * 2**17); return np.random.rand(500_000)"),
}


@pytest.mark.parametrize(
    ("name", "problems"),
    [
        ("many small lists", ["max_margin", "svm_dual_form"]),
        ("all that a call may have", ["logistic", "nusvm"]),
        *(pytest.param(name, PLAIN_CALLS, marks=pytest.mark.slow) for name in GREEDY),
    ],
)
def test_no_legal_submission_takes_all_processes_past_700_mb(tmp_path, name, problems):
    top, body = GREEDY[name]
    files = {f"{each}.py": top + every_function_does(each, body) for each in problems}
    options = ("--only", ",".join(problems), "--json", tmp_path / "results.json")
    assert peak_megabytes("grade", write_files(tmp_path / "a", files), *options) < 700
    assert "out of memory" not in json.dumps(Graded.read(tmp_path / "results.json").results)


def test_a_lower_limit_of_the_machines_is_not_the_students(small):
    prelude = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2**22, 2**22))"
    done = cli("grade", small / "reference", "--course", small, prelude=prelude, status=2)
    assert "ulimit" in done.stderr
