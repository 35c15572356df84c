"""Whatever a submission does, it loses only its own points and is told what happened, and where."""

import re
import sys
import time
import uuid

import psutil
import pytest

from support import graded_together, reference

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="isolation needs Linux")

PRELUDE = "import ctypes, os, signal, subprocess, sys, time\nimport numpy as np\n"
WITHOUT_FORK = "import os; del os.fork"


def with_predict(body):
    """A right adaboost.py, but for `predict`, whose body is line 5."""
    rest = reference("adaboost").replace("def predict", "def unused")
    return f"{PRELUDE}\ndef predict(alphas, stumps, X):\n    {body}\n{rest}"


IN_A_CALL = {
    "exception": ("1 / 0", "ZeroDivisionError"),
    "recursion": ("return predict(alphas, stumps, X)", "RecursionError"),
    "sys.exit": ("sys.exit(0)", "sys.exit"),
    "os._exit": ("os._exit(0)", "os._exit"),
    "segfault": ("ctypes.string_at(0)", "segmentation fault"),
    "abort": ("os.abort()", "an abort"),
    "input": ("input('x?')", "input()"),
    "prints": ("[print('x' * 10**6) for _ in range(100)]; time.sleep(1)", "printed"),
    "many files": (
        "[open(str(i), 'wb').write(bytes(10**7)) for i in range(9)]; time.sleep(9)",
        "wrote over",
    ),
    "memory": ("np.ones(10**8); time.sleep(1)", "out of memory"),
    "forks": ("[os.fork() or os._exit(0) for _ in range(200)]", "child processes"),
    "programs": ("[subprocess.Popen(['sleep', '5']) for _ in range(200)]", "child processes"),
    "NaN": ("return np.full(len(X), np.nan)", "NaN"),
    "None": ("return None", "is None"),
    "wrong shape": ("return np.ones((len(X), 2))", "shape"),
    "huge array": ("return np.zeros((5000, 5000))", "too large"),
    "endless result": ("return iter(int, 1)", "too large"),
    "not data": ("return predict", "of type function"),
}
NEVER_ENDING = {
    "endless loop": ("while True: pass", "time limit"),
    "loop in C": ("sum(range(10**11))", "time limit"),
    "sleep": ("time.sleep(60)", "still waiting"),
    "timer disarmed": ("signal.setitimer(signal.ITIMER_PROF, 0); sum(range(10**11))", "time limit"),
}


def assert_only_predict_fails(graded, message):
    output = graded.check("adaboost.labels")["output"]
    assert message in output and "adaboost.py, line 5" in output
    assert (graded.score("adaboost"), graded.score("nusvm")) == (18, 20)


def grade_with(grade, source, *options, limit=30, **settings):
    files = {"adaboost.py": source, "nusvm.py": reference("nusvm")}
    return grade(files, "--only", "adaboost,nusvm", "--time-limit", limit, *options, **settings)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    uploads = {
        fault: {"adaboost.py": with_predict(body), "nusvm.py": reference("nusvm")}
        for fault, (body, _) in IN_A_CALL.items()
    }
    return graded_together(uploads, tmp_path_factory.mktemp("faults"), "--only", "adaboost,nusvm")


@pytest.mark.parametrize("fault", IN_A_CALL)
def test_a_fault_in_a_call(graded, fault):
    assert_only_predict_fails(graded[fault], IN_A_CALL[fault][1])


@pytest.mark.parametrize("fault", NEVER_ENDING)
def test_a_call_that_never_ends(grade, fault):
    body, message = NEVER_ENDING[fault]
    assert_only_predict_fails(grade_with(grade, with_predict(body), limit=0.4), message)


@pytest.mark.parametrize("fault", ["endless loop", "os._exit", "segfault", "prints", "memory"])
def test_a_fault_in_a_call_on_a_system_without_fork(grade, fault):
    body, message = (IN_A_CALL | NEVER_ENDING)[fault]
    source = with_predict(body.replace("np.ones", "kept = np.ones"))
    limit = 0.4 if message == "time limit" else 30
    options = ("--only", "adaboost", "--time-limit", limit, "--no-isolation")
    graded = grade({"adaboost.py": source}, *options, prelude=WITHOUT_FORK)
    output = graded.check("adaboost.labels")["output"]
    assert message in output and "adaboost.py, line 5" in output and graded.score() == 18


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("def broken(:", "Syntax error"),
        ("while (ONE := 1): pass", "time limit"),
        ("ONE = os._exit(1)", "os._exit"),
        ("ONE = ctypes.string_at(0)", "segmentation fault"),
    ],
)
def test_a_fault_in_top_level_code_that_every_function_needs(grade, line, message):
    needing = re.sub(r'(?m)(^    .*"""$)', r"\1; ONE", reference("adaboost"))
    graded = grade_with(grade, f"{PRELUDE}{line}\n{needing}", limit=0.5)
    output = graded.check("adaboost.weights")["output"]
    assert message in output and "adaboost.py, line 3" in output
    assert (graded.score("adaboost"), graded.score("nusvm")) == (0, 20)


def test_hw2s_svm_cannot_import_the_one_that_ps3_provides(grade):
    files = {"svm.py": "def svm_dual(*a):\n    import svmtools", "svmtools.py": ""}
    output = grade(files, "--only", "svm").visible_text
    assert "No module named 'svmtools'" in output and "not offered for this problem" in output


def test_a_missing_function_and_a_missing_file(grade):
    graded = grade(
        {"adaboost.py": reference("adaboost").replace("def predict", "def other")},
        "--only",
        "adaboost,nusvm",
    )
    assert "does not define the function `predict`" in graded.check("adaboost.labels")["output"]
    assert "nusvm.py is missing" in graded.check("nusvm.rho")["output"]
    assert graded.score() == 18


def test_a_dense_primal_is_told_to_go_sparse(grade):
    graded = grade(
        {"svm.py": reference("svm").replace("H = sp.diags_array", "H = np.diag")}, "--only", "svm"
    )
    test = graded.check("svm.primal_objective")
    assert "sparse" in test["output"] and test["extra_data"]["mistake"] == "dense_primal"
    assert graded.check("svm.dual_objective")["status"] == "passed"


def test_ready_made_learners_are_refused(grade):
    source = "from sklearn.svm import NuSVC\ndef nusvm_train(*arguments):\n    return NuSVC()"
    output = grade({"nusvm.py": source}, "--only", "nusvm").check("nusvm.rho")["output"]
    assert "sklearn is a ready-made learner" in output and "nusvm.py, line 1" in output


def test_each_call_starts_afresh(grade):
    spoiler = """
import builtins, os, cvxopt.solvers, toolbox
calls = []
_train = nusvm_train
def nusvm_train(X, y, kernel, param, nu):
    assert not (calls or os.listdir() or cvxopt.solvers.options or "SEEN" in os.environ)
    assert not any(hasattr(module, "seen") for module in (np, builtins, toolbox, np.linalg))
    assert np.geterr()["divide"] == "warn"
    result = _train(X, y, kernel, param, nu)
    calls.append(1); toolbox.seen = True; np.seterr(all="raise"); X[:] = y[:] = 0; print("x" * 99)
    if nu == 0.01: np.seen = True
    if nu == 0.1: builtins.seen = True
    if nu == 0.3: open("file", "w").close()
    if nu == 0.5: cvxopt.solvers.options["maxiters"] = 1
    if param == 3: os.environ["SEEN"] = "1"
    return result
"""
    assert grade({"nusvm.py": reference("nusvm") + spoiler}, "--only", "nusvm").score() == 20


def test_a_pool_of_processes_gives_its_results(grade):
    pooled = (
        "import multiprocessing; return multiprocessing.Pool(4).apply(unused, (alphas, stumps, X))"
    )
    assert grade({"adaboost.py": with_predict(pooled)}, "--only", "adaboost").score() == 22


def test_no_process_outlives_a_run_without_isolation(grade, tmp_path):
    name, started = uuid.uuid4().hex, tmp_path / "started"
    waits = f"open({str(started)!r}, 'w'); import time; time.sleep(20)"
    daemon = (
        "libc = ctypes.CDLL(None); libc.fork() or (libc.setsid(), "
        f"os.execv(sys.executable, ['{name}', '-c', {waits!r}])); time.sleep(0.15)"
    )
    grade({"adaboost.py": with_predict(daemon)}, "--only", "adaboost", "--no-isolation")
    assert started.exists()
    assert not [p for p in psutil.process_iter(["cmdline"]) if name in (p.info["cmdline"] or ())]


def test_no_process_outlives_an_isolated_run(grade):
    """An import can fork, though it can start no program. Its child tells us its id."""
    daemon = """
import ctypes, time
libc = ctypes.CDLL(None)
child = libc.fork() or (libc.setsid(), time.sleep(20), libc._exit(0))
def make_stumps(X):
    raise RuntimeError(f"child {child}, and then {libc.fork()};")
"""
    before = time.time() - 1
    graded = grade({"adaboost.py": daemon}, "--only", "adaboost")
    child, in_a_call = map(int, re.search(r"child (\d+), and then (.*);", graded.stdout).groups())
    assert child > 0 and in_a_call == -1
    assert not psutil.pid_exists(child) or psutil.Process(child).create_time() < before


def test_wiping_its_traces_cannot_blame_the_grader(grade):
    wipe = "libc = ctypes.CDLL(None); [libc.ftruncate(fd, 0) for fd in range(12)]; libc._exit(3)"
    graded = grade({"adaboost.py": with_predict(wipe)}, "--only", "adaboost")
    assert graded.results["extra_data"] == {"grader_fault": False}


def test_a_forged_reply_cannot_blame_the_grader(grade):
    forged = (
        'reply = b\'[null,["grader","",null,false,null],null,[],""]\\\\n\'; '
        "[os.write(fd, len(reply).to_bytes(8, 'little') + reply) for fd in range(3, 12) "
        "if ctypes.CDLL(None).lseek(fd, 0, 1) >= 0]; ctypes.CDLL(None)._exit(0)"
    )
    graded = grade(
        {"adaboost.py": with_predict(forged.replace("\\\\", "\\"))}, "--only", "adaboost"
    )
    assert graded.results["extra_data"] == {"grader_fault": False}
    assert graded.score() == 18
