"""`--suite`: existing gradescope-utils suites."""

import json
import shutil
import subprocess
import sys

import pytest

from container import NEITHER, lay_out, needs_root, run_in_container
from support import Graded, cli, write_files

SUITE = {
    "run_autograder": "cp /autograder/submission/shapes.py /autograder/source/\npython3 "
    "run_tests.py",
    "shapes.py": "raise SystemExit('the staff solution must never stand in')",
    "run_tests.py": """
import sys, unittest
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
JSONTestRunner(sys.stdout, visibility="visible").run(unittest.defaultTestLoader.discover("tests"))
""",
    "tests/sides.json": "[3, 4]",
    "tests/test_area.py": '''
import io, json, subprocess, sys, unittest
from unittest import mock
from gradescope_utils.autograder_utils.decorators import *
import shapes

class Area(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.sides, cls.seen = json.load(open("tests/sides.json")), []

    @weight(2)
    @number("1.1")
    @tags("area")
    def test_1_rectangle(self):
        """A rectangle"""
        print("checking")
        self.seen.append(1)
        self.assertEqual(shapes.area(*self.sides), 12)

    @weight(3)
    @visibility("after_due_date")
    def test_2_square(self):
        self.assertEqual(shapes.area(2, 2), 4)

    @partial_credit(4)
    def test_3_several(self, set_score=None):
        set_score(sum(shapes.area(n, n) == n * n for n in (0, 2, 5, 6)))

    @leaderboard("size", "asc")
    def test_4_size(self, set_leaderboard_value=None):
        set_leaderboard_value(shapes.area(5, 5))

    @weight(1)
    def test_5_as_a_program(self):
        done = subprocess.run([sys.executable, "shapes.py"], input=b"7", capture_output=True)
        self.assertEqual(done.stdout.strip(), b"49")

    @weight(1)
    @hide_errors("no details")
    def test_6_typed(self):
        with mock.patch("sys.stdin", io.StringIO("3")):
            self.assertEqual(shapes.area(int(input()), 3), 9)
''',
    "tests/test_other.py": """
import unittest
from gradescope_utils.autograder_utils.decorators import weight

class Other(unittest.TestCase):
    @weight(0.5)
    def test_true(self):
        self.assertTrue(True)
""",
}


def shapes(body):
    main = "if __name__ == '__main__':\n    n = int(input())\n    print(area(n, n))\n"
    return {"shapes.py": f"import ctypes, os, sys\ndef area(a, b):\n    {body}\n{main}"}


RIGHT = shapes("return a * b")


@pytest.fixture
def suite(tmp_path):
    return write_files(tmp_path / "suite", SUITE)


@pytest.mark.parametrize("body", ["return a * b", "return a + b", "return a / (a - b)"])
def test_the_entries_equal_those_of_jsontestrunner(grade, suite, tmp_path, body):
    source = write_files(shutil.copytree(suite, tmp_path / "source"), shapes(body))
    done = subprocess.run(
        [sys.executable, "run_tests.py"], cwd=source, capture_output=True, check=True
    )
    theirs = json.loads(done.stdout)
    ours = grade(
        {f"hw/{name}": text for name, text in shapes(body).items()}, "--suite", suite
    ).results
    assert ours["score"] == theirs["score"]
    assert ours.get("leaderboard", []) == [
        e for e in theirs["leaderboard"] if e["value"] is not None
    ]
    for our, their in zip(ours["tests"], theirs["tests"], strict=True):
        assert {key: our[key] for key in their} == their


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("sum(iter(int, 1))", "time limit"),
        ("os._exit(0)", "ended the program"),
        ("ctypes.string_at(0)", "segmentation fault"),
        (
            "[os.fork() or os.execvp('sleep', ['sleep', '9']) for _ in range(60)]; os.wait()",
            "child processes",
        ),
    ],
)
def test_a_fault_costs_that_one_test(grade, suite, fault, message):
    graded = grade(
        shapes(f"if b == 4: {fault}\n    return a * b"), "--suite", suite, "--time-limit", 1
    )
    output = graded.check("test_area.Area.test_1_rectangle")["output"]
    assert message in output and "shapes.py, line 3" in output
    assert graded.score() == 9.5


@pytest.mark.parametrize("files", [{"shapes.py": "while True: pass"}, {"other.py": ""}])
def test_a_file_that_cannot_be_imported_costs_only_its_own_tests(grade, suite, files):
    graded = grade(files, "--suite", suite, "--time-limit", 0.5)
    assert (graded.score(), sum(test["max_score"] for test in graded.tests())) == (0.5, 11.5)
    assert "staff solution" not in graded.visible_text


def test_the_files_of_gradescope_are_where_the_tests_look(grade, tmp_path):
    test = """
import os, unittest
from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.files import check_submitted_files

class Files(unittest.TestCase):
    @weight(1)
    def test_files(self):
        assert check_submitted_files(["shapes.py", "tests"]) == ["tests"]
        assert os.path.exists("/autograder/source/tests/test_files.py")

class Broken(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        raise ValueError("no fixture")

    @weight(2)
    def test_lost(self):
        pass
"""
    graded = grade(RIGHT, "--suite", write_files(tmp_path / "suite", {"tests/test_files.py": test}))
    assert [(each["score"], each["max_score"]) for each in graded.tests()] == [(0, 2), (1, 1)]
    assert "no fixture" in graded.visible_text


def test_through_batch(suite, tmp_path):
    write_files(tmp_path / "in" / "a", RIGHT)
    write_files(tmp_path / "in" / "b", shapes("return a + b"))
    cli("batch", tmp_path / "in", "-o", tmp_path / "out", "--suite", suite)
    assert [Graded.read(tmp_path / "out" / name / "results.json").score() for name in "ab"] == [
        11.5,
        5.5,
    ]
    assert "test_area,test_other" in (tmp_path / "out" / "grades.csv").read_text()


@needs_root
def test_through_package(suite, tmp_path):
    assert "points to 11.5" in cli("package", "--suite", suite, "-o", tmp_path / "suite.zip").stdout
    home = lay_out(tmp_path / "root", tmp_path / "suite.zip", RIGHT)
    cli("gradescope", "--build", engine=home / "source")
    assert run_in_container(tmp_path / "root", NEITHER).score() == 11.5
