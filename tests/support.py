"""Runs the autograder as its users do."""

import csv
import io
import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path

import jsonschema
import pytest
import tomli

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT.parent / "shared" / "data"
PROBLEMS = list(tomli.loads((ROOT / "course.toml").read_text())["problems"])
RESULTS_SCHEMA = json.loads((ROOT / "autograder/report/results.schema.json").read_text())
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the courses' own data is absent")


def reference(problem):
    return (ROOT / "reference" / f"{problem}.py").read_text()


def command(*arguments, engine=ROOT, prelude=""):
    start = (
        f"import sys; sys.path.insert(0, {str(engine)!r})\n{prelude}\nimport autograder.__main__ "
        "as m; m.main()"
    )
    return [sys.executable, "-I", "-c", start, *map(str, arguments)]


def cli(*arguments, status=0, cwd=None, env=None, **settings):
    done = subprocess.run(
        command(*arguments, **settings),
        capture_output=True,
        text=True,
        timeout=280,
        cwd=cwd,
        env=os.environ | (env or {}),
    )
    assert status in (None, done.returncode), done.stdout[-3000:] + done.stderr[-3000:]
    assert "Traceback" not in done.stderr
    return done


def write_files(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def zip_bytes(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def copy_of_course(folder):
    for name in ("checks", "drivers", "reference", "student_template"):
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__")
            )
    shutil.copy(ROOT / "course.toml", folder)
    return folder


def table(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def column(output, name):
    return {row["submission"]: row[name] for row in table(output / "grades.csv")}


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def _reject(constant):
    raise AssertionError(f"{constant} is not JSON")


@dataclass
class Graded:
    results: dict
    stdout: str = ""

    @classmethod
    def of(cls, upload, folder, *options, **settings):
        if isinstance(upload, dict):
            upload = write_files(folder / "upload", upload)
        done = cli("grade", upload, "--json", folder / "results.json", *options, **settings)
        return cls.read(folder / "results.json", done.stdout)

    @classmethod
    def read(cls, path, stdout=""):
        results = json.loads(path.read_text(), parse_constant=_reject)
        jsonschema.validate(results, RESULTS_SCHEMA)  # a second opinion on every results.json
        return cls(results, stdout)

    def tests(self, problem=None):
        return [test for test in self.results["tests"] if problem in (None, *test["tags"])]

    def score(self, problem=None):
        return round(sum(test["score"] for test in self.tests(problem)), 4)

    def check(self, name):
        [test] = [test for test in self.tests() if test["extra_data"]["check"] == name]
        return test

    @property
    def visible_text(self):
        shown = [test["output"] for test in self.tests() if test["visibility"] == "visible"]
        return "\n".join([self.results["output"], *shown])


def graded_together(uploads, folder, *options):
    """Grade each named dict of files, through `batch`, which is quicker than one command each."""
    for name, files in uploads.items():
        write_files(folder / "in" / name, files)
    cli("batch", folder / "in", "-o", folder / "out", "--jobs", 1, *options)
    return {name: Graded.read(folder / "out" / name / "results.json") for name in uploads}
