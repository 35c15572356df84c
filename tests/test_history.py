"""Whatever came before, `batch` gives the scores that a fresh `grade` does."""

import random
import shutil
import subprocess

import pytest

from autograder.api import Grader, build, grade_class
from small_course import FILES, RIGHT, small_course
from support import column, command, reference, wait_for, write_files

SCALES = [
    RIGHT["scale.py"],
    "def scale(x): return 2 * x + 1",
    "def scale(x): return 3 * x",
    "def scale(x): return 2.001 * x",
    "def scale(x): return 2 * x if x < 5 else 0.1 * x",
    "def scale(x:",
    "from helper import factor\ndef scale(x): return factor * x",
    "from installed import factor\ndef scale(x): return factor * x",
    "import time\ndef scale(x):\n    end = time.process_time() + 0.1\n"
    "    while x > 6 and time.process_time() < end: pass\n    return 2 * x",
]
TOTALS = [RIGHT["total.py"], "def total(x): return x.sum() * 1.001", "def total(x): exit()"]
STUDENTS = ("a", "b", "c")


class World:
    """A course, its data, a class and the options, which change at random."""

    def __init__(self, folder, seed):
        self.folder, self.rng = folder, random.Random(seed)
        self.course, self.output = small_course(folder / "course"), folder / "out"
        self.options = {}
        (folder / "site-packages").mkdir()
        for name in STUDENTS:
            write_files(folder / "in" / name, RIGHT | {"scale.py": self.rng.choice(SCALES)})

    def rewrite(self, path, old, *choices):
        write_files(self.course, {path: FILES[path].replace(old, self.rng.choice(choices))})

    def edit_key(self):
        self.rewrite("checks/key/__init__.py", "0", "0", "1")

    def edit_tolerance(self):
        self.rewrite(f"checks/{self.rng.choice(['scale', 'total'])}.py", "1e-6", "1e-6", "1e-2")

    def edit_settings(self):
        old = self.rng.choice(["seed = 1", "points = 10", '"private'])
        self.rewrite("course.toml", old, f"{old}0", f"{old}1")

    def edit_data(self):
        data = write_files(self.folder / "data", {"factor.txt": self.rng.choice("23")})
        self.options["data"] = self.rng.choice([data, data, None])

    def edit_upload(self):
        name, versions = self.rng.choice(
            [
                ("scale.py", SCALES),
                ("total.py", TOTALS),
                ("helper.py", ["factor = 2", "factor = 3"]),
            ]
        )
        write_files(
            self.folder / "in" / self.rng.choice(STUDENTS), {name: self.rng.choice(versions)}
        )

    def edit_library(self):
        text = self.rng.choice(["factor = 2", "factor = 3.0"])
        write_files(self.folder / "site-packages", {"installed.py": text})
        shutil.rmtree(self.folder / "site-packages" / "__pycache__", ignore_errors=True)

    def edit_time_limit(self):
        self.options["time_limit"] = self.rng.choice([0.03, None])

    def damage_a_file(self):
        if stored := sorted(self.output.glob("*/*")):
            path = self.rng.choice(stored)
            path.write_bytes(path.read_bytes()[: self.rng.randrange(400)])

    def regrade_one_problem(self):
        bundle = build(self.course, only=self.rng.choice(["scale", "total"]), **self.options)
        grade_class(bundle, self.folder / "in", self.output, jobs=1)

    def interrupt_a_rerun(self):
        def stamps():
            return {path: path.stat().st_mtime_ns for path in self.output.glob("*/results.json")}

        given = [f"--{k.replace('_', '-')}={v}" for k, v in self.options.items() if v]
        arguments = ["batch", self.folder / "in", "-o", self.output, "--course", self.course]
        prelude = f"sys.path.append({str(self.folder / 'site-packages')!r})"
        start, before = (
            command(*arguments, *given, "--rerun", "--jobs=1", prelude=prelude),
            stamps(),
        )
        with subprocess.Popen(start, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as batch:
            wait_for(lambda: stamps() != before)
            batch.kill()

    def happen(self):
        names = [name for name in vars(World) if name.startswith("edit")]
        names += ["edit_upload", "damage_a_file", "regrade_one_problem", "interrupt_a_rerun"]
        events = self.rng.choices(names, k=self.rng.randint(1, 3))
        for name in events:
            getattr(self, name)()
        return events


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 14))]
)
def test_after_any_edits_and_interruptions(tmp_path, monkeypatch, seed):
    world, history, seen = World(tmp_path, seed), [], set()
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    for step in range(8):
        history.append(world.happen())
        bundle = build(world.course, **world.options)
        stored = grade_class(bundle, tmp_path / "in", world.output, jobs=1).scores
        with monkeypatch.context() as fresh:  # nothing is shared: not the folder, nor the cache
            fresh.setenv("XDG_CACHE_HOME", str(tmp_path / f"cache{step}"))
            copy = shutil.copytree(world.course, tmp_path / f"copy{step}")
            with Grader(build(copy, **world.options)) as grader:
                expected = {name: grader.grade(tmp_path / "in" / name).score for name in STUDENTS}
        assert stored == expected, history
        assert column(world.output, "final_score") == {k: f"{v:g}" for k, v in expected.items()}
        seen.add(tuple(expected.values()))
    assert len(seen) > 1


DUAL = reference("svm_dual_form")


def dual(top="", inside="pass"):
    return f"{top}\n" + DUAL.replace("    n = len(y)", f"    {inside}\n    n = len(y)")


# Each would get another score if it found what an earlier call or student had left.
CLASS = {
    "bare_import": (dual("import matplotlib", "matplotlib.pyplot.close()"), 10),
    "preloads": (dual("import matplotlib.pyplot, scipy.stats"), 10),
    "finds_pyplot": (dual("import sys", "sys.modules['matplotlib' + '.pyplot']"), 0),
    "finds_no_stats": (dual("import sys", "assert 'scipy' + '.stats' not in sys.modules"), 10),
    "patches_a_submodule": (
        dual(
            "import numpy as np\nnorm = np.linalg.norm\nnp.linalg.norm = lambda a: norm(a) ** 2",
            "C = C * np.linalg.norm([2.0]) / 4",
        ),
        10,
    ),
    "patches_in_a_call": (dual("", "assert np.linalg.inv; np.linalg.inv = None"), 10),
    "start_method": (dual("import multiprocessing as mp", "mp.set_start_method('spawn')"), 10),
    "reads_on": (dual("open('f', 'w').write('x')\nf = open('f')", "assert f.read() == 'x'"), 10),
    "draws": (dual("import random", "assert random.random() == random.Random(0).random()"), 10),
    "leaves_a_thread": (
        dual(
            "from concurrent.futures import ThreadPoolExecutor as T\npool = T(1)\npool.submit(int)",
            "pool.submit(int).result()",
        ),
        10,
    ),
}


@pytest.mark.parametrize(("seed", "jobs"), [(0, 1), (1, 1), (2, 2), (3, 3)])
def test_in_any_order_and_with_any_number_of_jobs(tmp_path, seed, jobs):
    names = random.Random(seed).sample([*CLASS, *CLASS], 2 * len(CLASS))
    students = {f"{place:02}_{name}": CLASS[name] for place, name in enumerate(names)}
    write_files(
        tmp_path / "in", {f"{s}/svm_dual_form.py": code for s, (code, _) in students.items()}
    )
    done = grade_class(build(only="svm_dual_form"), tmp_path / "in", tmp_path / "out", jobs=jobs)
    assert done.scores == {student: score for student, (_, score) in students.items()}


@pytest.mark.parametrize("name", ["patches_a_submodule", "patches_in_a_call", "start_method"])
def test_calls_do_not_affect_each_other_on_a_system_without_fork(grade, name):
    options = ("--only", "svm_dual_form", "--no-isolation")
    files = {"svm_dual_form.py": CLASS[name][0]}
    assert grade(files, *options, prelude="import os; del os.fork").score() == 10
