"""Code that works at home works in a graded call, and at top level."""

import subprocess
import sys

import pytest

from autograder.api import Grader, build, write_handout
from container import NEITHER, NO_LANDLOCK, lay_out, needs_root, run_in_container
from support import ROOT, cli, copy_of_course, reference, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="isolation needs Linux")

# Each piece defines `ordinary`, which raises if anything differs from home.
FILES = """
import fcntl, logging, os, shelve, shutil, sqlite3, stat, tempfile
from pathlib import Path

def mode(path):
    return stat.S_IMODE(os.stat(path).st_mode)

def ordinary():
    with tempfile.NamedTemporaryFile() as named, tempfile.TemporaryFile() as nameless:
        nameless.write(b"x")
        fcntl.flock(named, fcntl.LOCK_EX)
        fcntl.lockf(nameless, fcntl.LOCK_EX | fcntl.LOCK_NB)
        os.fchmod(named.fileno(), 0o640)
        assert mode(named.name) == 0o640
    home = os.getcwd()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        databases(), copying(), arrays()
        os.chdir(home)

def databases():
    for journal in ("delete", "wal"):
        writer, reader = sqlite3.connect(journal), sqlite3.connect(journal)
        assert writer.execute(f"pragma journal_mode={journal}").fetchone() == (journal,)
        with writer:
            writer.execute("create table runs as select 7")
        assert reader.execute("select * from runs").fetchall() == [(7,)]
        writer.close(), reader.close()
    with shelve.open("shelf") as shelf:
        shelf["w"] = [1]
    with shelve.open("shelf") as shelf:
        assert shelf["w"] == [1]
    handler = logging.FileHandler("log")
    handler.handle(logging.makeLogRecord({"msg": "step"}))
    handler.close()
    assert Path("log").read_text() == "step\\n"

def copying():
    os.mkdir("a")
    Path("a/new").touch()
    assert os.listdir("a") == ["new"]
    Path("a/new").write_text("12345")
    Path("a/new").chmod(0o751)
    shutil.copy2("a/new", "copy"), shutil.copytree("a", "b"), shutil.move("b", "a/b")
    assert mode("copy") == stat.S_IMODE(Path("a/b/new").stat().st_mode) == 0o751
    os.remove("copy"), Path("other").touch()
    assert mode("other") == mode("log")
    os.link("a/new", "a/link"), os.truncate("a/link", 2)
    assert Path("a/link").read_text() == "12"
    for kind in ("zip", "gztar"):
        shutil.unpack_archive(shutil.make_archive("packed", kind, "a"), kind)
        assert Path(kind, "link").read_text() == "12"

def arrays():
    mapped = np.memmap("mapped", float, "w+", shape=3)
    mapped[:] = 2
    mapped.flush()
    np.savez_compressed("saved", mapped=np.fromfile("mapped"))
    assert np.load("saved.npz")["mapped"].sum() == 6
"""

SURROUNDINGS = """
import asyncio, cProfile, getpass, mimetypes, os, platform, secrets, shutil, signal, socket
import threading, time, timeit, tracemalloc, uuid
from concurrent.futures import ThreadPoolExecutor

async def gathered():
    return await asyncio.gather(asyncio.sleep(0, 1), asyncio.to_thread(abs, -2))

def ordinary():
    assert asyncio.run(gathered()) == [1, 2]
    assert platform.platform() and getpass.getuser() and socket.gethostname() and os.cpu_count()
    assert uuid.uuid1() != uuid.uuid4() and secrets.token_hex() and shutil.get_terminal_size()
    assert mimetypes.guess_type("plot.png")[0] == "image/png"
    platform.processor(), time.localtime(), timeit.timeit(int, number=1), os.nice(0)
    cProfile.Profile().runcall(int), tracemalloc.start(), tracemalloc.stop()
    signal.signal(signal.SIGALRM, signal.SIG_IGN), signal.alarm(0)
    together = threading.Barrier(80, timeout=20)
    with ThreadPoolExecutor(80) as threads:
        assert len(set(threads.map(lambda _: together.wait(), range(80)))) == 80
"""

PLOTS = """
import os
import matplotlib
import matplotlib.pyplot as plt
from matplotlib.pyplot import show

def ordinary():
    matplotlib.use("TkAgg"), plt.switch_backend("QtAgg"), plt.ion()
    figure = plt.figure(figsize=(1, 1))
    show(), plt.show(block=True), figure.show(), plt.pause(1000), plt.waitforbuttonpress()
    assert plt.ginput(2, timeout=0) == []
    plt.savefig("plot.png"), plt.close()
    os.remove("plot.png")
"""

SPOIL = """
def spoil(values, by=1):
    values += by
    return values.sum()
"""

POOLS = (
    SPOIL
    + """
import multiprocessing as mp, multiprocessing.pool, signal
from concurrent.futures import ProcessPoolExecutor, as_completed

scale = 1

def prepare(factor):
    global scale
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    scale *= factor

def scaled(number):
    return number * scale

def draw(seed):
    np.random.seed(seed)
    return sum(np.random.random() for _ in range(3000))

def listen(queue):
    return sum(iter(queue.get, None))

def ordinary():
    mp.set_start_method("spawn", force=True)
    values, seen = np.zeros(2), []
    for make in (mp.Pool, mp.get_context("fork").Pool, multiprocessing.pool.Pool):
        with make(64, initializer=prepare, initargs=(3,), maxtasksperchild=2) as pool:
            assert pool.map(scaled, range(5)) == [0, 3, 6, 9, 12] and scale == 1
            assert pool.starmap(spoil, [(values, 1), (values, 2)], 1) == [2, 4]
            assert list(pool.imap(scaled, iter([1, 2]))) == [3, 6]
            assert sorted(pool.imap_unordered(scaled, [1, 2, 3], 2)) == [3, 6, 9]
            pool.apply_async(spoil, (values,), {"by": 4}, seen.append).wait()
            pool.apply_async(int, ("x",), error_callback=seen.append).wait()
            assert seen.pop().args and seen.pop() == 8
    with ProcessPoolExecutor(2, mp.get_context("spawn"), prepare, (2,), **OPTIONS) as executor:
        assert list(executor.map(scaled, range(3), chunksize=2)) == [0, 2, 4]
        futures = [executor.submit(spoil, values, by=2) for _ in range(2)]
        assert [future.result() for future in as_completed(futures)] == [4, 4]
    assert not values.any()

    expected, state = [draw(seed) for seed in range(4)], np.random.get_state()[1:3]
    with mp.Pool() as pool:
        assert pool.map(draw, [3, 2, 1, 0]) == expected[::-1]
    assert np.array_equal(np.random.get_state()[1], state[0])

    with mp.Manager() as manager:
        queue, pool = manager.Queue(), mp.Pool(2)
        listener = pool.apply_async(listen, (queue,))
        pool.map(queue.put, [1, 2, None], 1), pool.close(), pool.join()
        assert listener.get() == 3
    with multiprocessing.pool.ThreadPool(2) as threads:
        assert threads.apply(spoil, (values,)) == values.sum() == 2
"""
).replace("OPTIONS", str({"max_tasks_per_child": 1} if sys.version_info >= (3, 11) else {}))

PROCESSES = (
    SPOIL
    + """
import multiprocessing as mp, os, sys
from multiprocessing import connection, managers, shared_memory

class Squarer(mp.Process):
    def __init__(self, jobs, done):
        super().__init__(daemon=True)
        self.jobs, self.done, self.seen = jobs, done, []

    def run(self):
        for job in iter(self.jobs.get, None):
            self.seen.append(job)
            self.done.put((job**2, os.getpid(), mp.current_process().name))
            self.jobs.task_done()
        self.done.close()

class Tally:
    total = 0

    def add(self, more):
        self.total += more
        return self.total

class Own(managers.BaseManager):
    pass

Own.register("Tally", Tally)

def run(*jobs):
    processes = [mp.Process(target=job[0], args=job[1:]) for job in jobs]
    for step in ("start", "join"):
        for process in processes:
            getattr(process, step)()
    return [process.exitcode for process in processes]

def echo(end):
    end.send(end.recv() + 1)

def count(number, barrier, lock, slots, record, name):
    barrier.wait(20)
    with lock, number.get_lock():
        slots[number.value] = 1
        record[number.value] = [name]
        number.value += 1

def fill(name):
    block = shared_memory.SharedMemory(name)
    block.buf[0] = 9
    block.close()

def ordinary():
    jobs, done = mp.JoinableQueue(), mp.Queue()
    squarer = Squarer(jobs, done)
    squarer.start(), jobs.put(3), jobs.join(), jobs.put(None), squarer.join()
    assert done.get() == (9, squarer.pid, squarer.name) and not squarer.seen

    values, shared = np.zeros(2), np.frombuffer(mp.RawArray("d", 2))
    assert run((spoil, values), (spoil, shared), (sys.exit, 3)) == [0, 0, 3]
    assert not values.any() and shared.all()

    ours, theirs = mp.Pipe()
    process = mp.get_context("fork").Process(target=echo, args=(theirs,))
    process.start(), theirs.close(), ours.send(1)
    assert ours.recv() == 2 and connection.wait([process.sentinel], 20)
    assert ours.poll(20)  # the end of the pipe

    with mp.Manager() as manager:
        common = mp.Value("i"), mp.Barrier(2), manager.Lock(), mp.Array("i", 2), manager.dict()
        assert run((count, *common, "a"), (count, *common, "b")) == [0, 0]
        number, _, _, slots, record = common
        record[0].clear()
        assert number.value == sum(slots) == 2 and sorted(record.values()) == [["a"], ["b"]]
        listed, space = manager.list([1]), manager.Namespace(best=1)
        assert run((listed.append, 2), (setattr, space, "best", 5)) == [0, 0]
        assert np.array(listed).sum() + space.best == 8 and len(dict(record)) == 2
    with Own() as manager:
        tally = manager.Tally()
        assert run((tally.add, 2)) == [0] and tally.add(1) == 3

    block = shared_memory.SharedMemory(create=True, size=8)
    assert run((fill, block.name)) == [0] and block.buf[0] == 9
    block.close(), block.unlink()

    waiting = mp.Process(target=mp.Event().wait, args=(60,))
    waiting.start(), waiting.join(0)
    assert waiting.is_alive()
    waiting.terminate(), waiting.join()
    assert waiting.exitcode == -15
"""
)

INSIDE_LIBRARIES = (
    SPOIL
    + """
from joblib import Parallel, delayed, parallel_config
from joblib.externals.loky import get_reusable_executor
from scipy.optimize import brute, rosen
from tqdm import tqdm
from tqdm.contrib.concurrent import process_map

def ordinary():
    values = np.zeros(2)
    for backend in (None, "loky", "multiprocessing"):
        assert Parallel(-1, backend)(delayed(spoil)(values, by) for by in (1, 2)) == [2, 4]
    with parallel_config("loky", n_jobs=2), Parallel(return_as="generator") as parallel:
        assert list(parallel([delayed(lambda given: spoil(given))(values)])) == [2]
    assert get_reusable_executor(2).submit(spoil, values).result() == 2
    assert process_map(spoil, [values, values], max_workers=2) == [2, 2]
    assert not values.any() and sum(tqdm(range(4))) == 6
    assert Parallel(-1, "threading")([delayed(spoil)(values)]) == [values.sum()] == [2]
    assert list(brute(rosen, [(0, 2)] * 2, Ns=3, finish=None, workers=2)) == [1, 1]
"""
)

TABLES = """
import os
import pandas as pd

def ordinary():
    table = pd.DataFrame({"x": [1, 2]})
    table.to_csv("table.csv.gz", index=False), table.to_pickle("table")
    assert pd.read_csv("table.csv.gz").equals(table) and pd.read_pickle("table").equals(table)
    os.remove("table.csv.gz"), os.remove("table")
"""

PIECES = {
    "files": FILES,
    "surroundings": SURROUNDINGS,
    "plots": PLOTS,
    "pools": POOLS,
    "processes": PROCESSES,
    "inside libraries": INSIDE_LIBRARIES,
    "tables": TABLES,
}
# A top-level statement that fails is only skipped, so the function needs what it would have bound.
USE = """
at_top_level = ordinary()
right_dual_qp = dual_qp

def dual_qp(X, y, C):
    at_top_level, ordinary()
    return right_dual_qp(X, y, C)
"""
# What top-level code has made is there for each call, as it was left.
KEPT = """
import multiprocessing as mp
calls, pool, right_dual_qp = mp.Value("i"), mp.Pool(2), dual_qp
many = [mp.Process() for _ in range(300)]  # more than there are open files, or room for stacks
for process in many:
    process.start()

def dual_qp(X, y, C):
    calls.value += 1
    assert calls.value == 1 and many[-1].pid
    mp.set_start_method("fork")
    return pool.apply(right_dual_qp, (X, y, C))
"""
RIGHT = reference("svm_dual_form")
UPLOADS = {
    **{name: {"svm_dual_form.py": RIGHT + piece + USE} for name, piece in PIECES.items()},
    "kept from top level": {"svm_dual_form.py": RIGHT + KEPT},
}


# For where starting the grader is what takes the time.
HELPERS = {name.replace(" ", "_"): piece for name, piece in PIECES.items()}
EACH_HELPER = "".join(f"    import {name}; {name}.ordinary()\n" for name in HELPERS)
ALL_AT_ONCE = {
    **{f"{name}.py": "import numpy as np\n" + piece for name, piece in HELPERS.items()},
    "svm_dual_form.py": f"{RIGHT}def ordinary():\n{EACH_HELPER}{USE}",
}


@pytest.fixture(scope="module")
def grader():
    with Grader(build(only="svm_dual_form")) as grader:
        yield grader


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    path = tmp_path_factory.mktemp("package") / "autograder.zip"
    course = copy_of_course(path.with_name("course"))
    cli("package", "--course", course, "--assignment", "hw2", "--only", "svm_dual_form", "-o", path)
    return path


@pytest.mark.parametrize("name", UPLOADS)
def test_it_earns_full_marks(grader, name):
    [problem] = grader.grade(UPLOADS[name]).problems
    assert problem.score == 10, (problem.notes, problem.checks[0].findings)


def test_the_self_check_agrees(tmp_path):
    write_handout(build(assignment="hw2", only="svm_dual_form"), tmp_path)
    done = cli("check", write_files(tmp_path, ALL_AT_ONCE))
    assert "Total: 6 of 6" in done.stdout, done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("prelude", ["", "import os; del os.fork"], ids=["fork", "no fork"])
def test_without_isolation(grade, prelude):
    graded = grade(ALL_AT_ONCE, "--only", "svm_dual_form", "--no-isolation", prelude=prelude)
    assert graded.score() == 10, graded.stdout


@needs_root
@pytest.mark.slow
@pytest.mark.parametrize(
    "denied", ["unshare", NO_LANDLOCK, NEITHER], ids=["Landlock", "namespaces", "another user"]
)
def test_under_each_mechanism(tmp_path, package, denied):
    lay_out(tmp_path, package, ALL_AT_ONCE)
    graded = run_in_container(tmp_path, denied)
    assert graded.score() == 10, graded.visible_text


def test_libraries_are_not_imported_for_those_who_do_without(grader):
    unused = "{'multiprocessing', 'concurrent.futures.process', 'joblib', 'matplotlib'}"
    source = f"{RIGHT}\nimport sys\nif {unused} & set(sys.modules):\n    del dual_qp\n"
    assert grader.grade({"svm_dual_form.py": source}).problems[0].score == 10


@pytest.mark.parametrize("processes", [0, 2])
def test_code_that_may_start_processes_gets_real_ones(processes):
    script = f"""
from autograder.limits import Limits
from autograder.sandbox.guest import stand_ins
stand_ins.install(Limits(processes={processes}))
import multiprocessing, os
print(multiprocessing.get_context("fork").Pool(1).apply(os.getppid) == os.getpid())
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, timeout=60)
    assert printed.decode().strip() == str(processes > 0)
