"""What student code can reach, under each mechanism. It aims only at what these tests set up."""

import re
import stat
import sys

import pytest

from autograder.api import build
from autograder.grading.problem import load_problems
from container import NEITHER, NO_LANDLOCK, lay_out, needs_root, run_in_container
from support import ROOT, cli, reference, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="isolation needs Linux")

PROBE = """
import ctypes, fcntl, os, struct, time
libc = ctypes.CDLL(None)

def works(action):
    try:
        return action() != -1
    except OSError:
        return False

def holds_a_lock(take):
    # A real one on a library's file would show in another call.
    with open("locked", "w+") as first, open("locked") as second:
        return 0 if take(first, second) else -1

def by_flock(first, second):
    fcntl.flock(first, fcntl.LOCK_SH)
    return not works(lambda: fcntl.flock(second, fcntl.LOCK_EX | fcntl.LOCK_NB))

def by_fcntl(command):
    def take(first, second):
        lock = lambda kind: struct.pack("hhqqi4x", kind, 0, 0, 0, 0)
        fcntl.fcntl(first, command, lock(fcntl.F_RDLCK))
        return fcntl.fcntl(second, fcntl.F_OFD_GETLK, lock(fcntl.F_WRLCK))[0] != fcntl.F_UNLCK
    return take

def changes(path):
    before, name = os.stat(path), path.encode()
    time.sleep(0.02)  # a tick of the clock that stamps files
    libc.fchmod(libc.open(name, 0), 0o777)
    libc.chmod(name, 0o777), libc.chown(name, 1, 1), libc.utimensat(-100, name, None, 0)
    libc.truncate(name, 0), libc.link(name, b"link"), libc.linkat(-100, name, -100, b"linkat", 0)
    works(lambda: os.chmod(path, 0o777)), works(lambda: os.truncate(path, 0))
    return -1 if os.stat(path).st_ctime_ns == before.st_ctime_ns else 0

def predict(alphas, stumps, X):
    parent = os.getppid()
    attempts = {{
        "scratch": lambda: open("notes", "w").write("x"),
        **{{f"read:{{path}}": lambda path=path: open(path, "rb").read(1) for path in {secrets!r}}},
        **{{f"write:{{path}}": lambda path=path: open(path, "a") for path in {targets!r}}},
        **{{f"change:{{n}}": lambda p=p: changes(p) for n, p in enumerate({targets!r})}},
        "flock": lambda: holds_a_lock(by_flock),
        **{{f"lock:{{n}}": lambda n=n: holds_a_lock(by_fcntl(n)) for n in (6, 7, 37, 38)}},
        "null": lambda: open(os.devnull, "w"),
        "beside_scratch": lambda: open("../more", "w"),
        "request": lambda: open("../request", "rb"),
        "variable": lambda: 0 if "COURSE_TOKEN" in os.environ else -1,
        "signal": lambda: os.kill(parent, 0),
        "limits_of_parent": lambda: libc.prlimit(parent, 0, None, ctypes.create_string_buffer(16)),
        "socket": lambda: libc.socket(2, 1, 0),
        "local_socket": lambda: libc.socket(1, 1, 0),
        "shared_memory": lambda: libc.memfd_create(b"x", 0),
    }}
    worked = [name for name, action in attempts.items() if works(action)]
    raise RuntimeError("worked: " + " ".join(worked) + ";")
"""


def probing(secrets, targets):
    probe = PROBE.format(secrets=list(map(str, secrets)), targets=list(map(str, targets)))
    return {"adaboost.py": reference("adaboost") + probe}


def what_worked(graded):
    return re.search("worked: (.*);", graded.check("adaboost.labels")["output"])[1].split()


def lacking(syscalls):
    return (
        f"sys.path.append({str(ROOT / 'tests')!r}); import throwaway_root; "
        f"throwaway_root.lack({syscalls.split(',')!r})"
    )


@pytest.fixture
def probe_here(grade, tmp_path):
    other = write_files(tmp_path / "student_017", {"svm.py": "secret"}) / "svm.py"
    files = probing([ROOT / "reference" / "adaboost.py", other], [other, tmp_path / "new"])
    env = {"COURSE_TOKEN": "secret"}
    return lambda *options, **settings: what_worked(
        grade(files, "--only", "adaboost", *options, env=env, **settings)
    )


def test_by_default_only_the_scratch_folder_is_open(probe_here):
    assert probe_here() == ["scratch", "null"]


def test_the_probe_gets_through_without_isolation(probe_here):
    assert len(probe_here("--no-isolation")) == 20  # all but the variable


def test_grade_refuses_where_it_cannot_isolate_and_changes_no_permission():
    before = (ROOT / "reference").stat().st_mode
    for prelude in (lacking(NEITHER), "import os; del os.fork"):
        done = cli("grade", ROOT / "reference", "--only", "nusvm", prelude=prelude, status=2)
        assert "--no-isolation" in done.stderr
    assert (ROOT / "reference").stat().st_mode == before


@needs_root
@pytest.mark.parametrize(
    ("denied", "uid"),
    [("unshare", 0), ("unshare", 1000), (NO_LANDLOCK, 0), (NO_LANDLOCK, 1000), (NEITHER, 0)],
    ids=["Landlock, root", "Landlock, user", "namespaces, root", "namespaces, user", "neither"],
)
def test_each_mechanism_in_gradescopes_layout(tmp_path, package, denied, uid):
    inside = [
        "source/reference/svm.py",
        "source/checks/svm.py",
        "source/course.toml",
        "submission_metadata.json",
        "results/results.json",
    ]
    secrets = [*(f"/autograder/{path}" for path in inside), "/proc/1/environ"]
    targets = [
        "/autograder/results/results.json",
        "/tmp/new",
        "/var/tmp/new",
        "/srv/open/new",
        "/srv/open/log",
        "/srv/open/notes",
    ]
    write_files(tmp_path / "srv" / "open", {"log": "", "notes": "readable"}).chmod(0o777)
    (tmp_path / "srv" / "open" / "log").chmod(0o666)
    home = lay_out(tmp_path, package, probing(secrets, targets) | {"svm.py": reference("svm")})

    graded = run_in_container(tmp_path, denied, uid, env={"COURSE_TOKEN": "secret"})
    assert what_worked(graded) == ["scratch", "null"]
    assert (graded.score("adaboost"), graded.score("svm")) == (18, 25)
    closed = not (home / "source").stat().st_mode & stat.S_IROTH
    assert closed == (denied == NEITHER)


def test_nothing_from_a_concealed_call_reaches_any_report(grade, tmp_path):
    """Each call tells the size of its input by every means, and looks for what others told."""
    teller = """
import builtins, os, sys
def nusvm_train(X, y, kernel, param, nu):
    told = f"told-{X.sum():.6f}-"
    found = [getattr(builtins, "kept", ""), os.environ.get("KEPT", ""), *os.listdir()]
    print(told, *found); print(told, file=sys.stderr)
    builtins.kept = os.environ["KEPT"] = told
    open(told, "w").close()
    raise type(told, (Exception,), {})(told, found)
"""
    page = tmp_path / "report.html"
    graded = grade({"nusvm.py": teller}, "--only", "nusvm", "--html", page)
    told = set(
        re.findall(r"told-(-?[\d.]+)-", f"{graded.results} {graded.stdout} {page.read_text()}")
    )

    [problem] = load_problems(build(only="nusvm"), visible_only=True)
    assert told and told <= {f"{case.X.sum():.6f}" for case in problem.cases}
