"""`batch --scheduler`, on a real Dask cluster on the loopback."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from small_course import RIGHT
from support import ROOT, Graded, column, command, reference, table, wait_for, write_files

NUSVM = reference("nusvm")
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder, stack, deaths_allowed=3):
        """A task whose worker dies more often is given up, with KilledWorker."""
        self.folder, self.stack = folder, stack
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.address = f"tcp://127.0.0.1:{port}"
        env = {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": str(deaths_allowed)}
        self.dask("scheduler", "--port", str(port), env=env)

    def start(self, arguments, env=None, **streams):
        own = {"PYTHONPATH": str(ROOT), "TMPDIR": str(self.folder)}
        process = subprocess.Popen(
            arguments,
            env=os.environ | own | (env or {}),
            cwd=self.folder,
            text=True,
            **{"stderr": subprocess.DEVNULL} | streams,
        )
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def dask(self, *arguments, **settings):
        return self.start([sys.executable, "-m", "dask", *arguments, *LOCAL], **settings)

    def worker(self, **settings):
        return self.dask("worker", self.address, "--no-nanny", "--nthreads", "1", **settings)

    def batch(self, *options):
        folders = (self.folder / "in", "-o", self.folder / "out")
        start = command("batch", *folders, "--scheduler", self.address, *options)
        return self.start(start, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


def test_one_that_loses_a_worker(tmp_path, stack):
    peek = (
        "def nusvm_train(*a):\n    import ctypes; assert ctypes.CDLL(None).socket(2, 1, 0) > "
        "0, 'confined'"
    )
    wrong = NUSVM.replace("-(above + below)", "(above + below)")
    files = {f"s{n}/nusvm.py": (NUSVM, wrong)[n % 2] for n in range(8)} | {"s8/nusvm.py": peek}
    write_files(tmp_path / "in", files)
    cluster, out = Cluster(tmp_path, stack), tmp_path / "out"
    workers = [cluster.worker(), cluster.worker()]
    batch = cluster.batch("--only", "nusvm")
    wait_for(lambda: len(list(out.glob("*/results.json"))) >= 2)
    workers[0].kill()
    assert not (out / "grades.csv").exists()
    assert batch.wait(120) == 0
    assert list(column(out, "nusvm").values()) == ["20", "15"] * 4 + ["0"]
    assert "confined" in Graded.read(out / "s8" / "results.json").visible_text
    assert "9 were up to date" in cluster.batch("--only", "nusvm").communicate(timeout=60)[0]


def test_one_without_workers_says_so_and_a_task_that_is_given_up_gets_a_row(tmp_path, stack, small):
    started = tmp_path / "started"
    waits = f"import time\nopen({str(started)!r}, 'w')\ntime.sleep(20)\n" + RIGHT["scale.py"]
    write_files(tmp_path / "in" / "a", RIGHT)
    write_files(tmp_path / "in" / "b", RIGHT | {"scale.py": waits})
    cluster = Cluster(tmp_path, stack, deaths_allowed=0)
    batch = cluster.batch("--course", small, "--no-isolation")
    assert "no workers" in batch.stdout.readline()
    for _ in range(2):  # the first try, and the one with nothing else running
        worker = cluster.worker()
        wait_for(started.exists)
        worker.kill()
        started.unlink()
    assert batch.wait(60) == 2 and "Traceback" not in batch.stderr.read()
    graded, lost = table(tmp_path / "out" / "grades.csv")
    assert (graded["final_score"], lost["final_score"]) == ("15", "")
    assert "worker" in lost["note"] and "died" in lost["note"]
