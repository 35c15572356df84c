"""`autograder batch` and `autograder reproduce`."""

import json
import subprocess
import sys

import psutil
import pytest

from support import (
    Graded,
    cli,
    column,
    command,
    copy_of_course,
    edit,
    reference,
    table,
    wait_for,
    write_files,
    zip_bytes,
)

RIGHT = reference("nusvm")
WRONG = RIGHT.replace("-(above + below)", "(above + below)")
ONLY = ("--only", "nusvm")
HOSTILE = '=HYPERLINK("x")<img src=x id=injected>'


def logging(log, source=RIGHT):
    """Notes each call in a file, which takes --no-isolation."""
    return source.replace("    n = len(y)", f"    n = len(y); open({str(log)!r}, 'a').write('.')")


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    peek = f"def nusvm_train(*a):\n    return open('{folder}/in/right/nusvm.py').read()"
    files = {
        "right/nusvm.py": RIGHT,
        "zipped.zip": zip_bytes({"ps3/nusvm.py": WRONG}),
        f"{HOSTILE}/nusvm.py": WRONG,
        "corrupt.zip": "x",
        "crashes/nusvm.py": "import os\nos._exit(1)",
        "peeks/nusvm.py": peek,
        "matlab/nusvm_train.m": "",
        "notes.txt": "",
    }
    cli("batch", write_files(folder / "in", files), "-o", folder / "out", *ONLY, "--canvas")
    return folder / "out"


def test_every_submission_gets_a_row_and_its_reports(graded_class):
    scores = {"right": "20", "zipped": "15", f"'{HOSTILE}": "15"}
    scores |= dict.fromkeys(["corrupt", "crashes", "peeks", "matlab"], "0")
    assert column(graded_class, "nusvm") == column(graded_class, "final_score") == scores
    notes = column(graded_class, "note")
    assert "corrupt" in notes["corrupt"] and "MATLAB" in notes["matlab"]
    assert "PermissionError" in Graded.read(graded_class / "peeks" / "results.json").visible_text
    assert "data:image/png" in (graded_class / "right" / "report.html").read_text()
    possible, *students = table(graded_class / "canvas.csv")
    assert list(possible)[:5] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    assert list(possible.values())[::5] == ["Points Possible", "20"] and len(students) == 7


def test_batch_and_grade_agree(graded_class, grade):
    assert (
        Graded.read(graded_class / "zipped" / "results.json").results
        == grade({"nusvm.py": WRONG}, *ONLY).results
    )


@pytest.mark.parametrize("width", [1280, 360])
def test_the_class_page_in_a_browser(graded_class, browser, width):
    browser.show(graded_class / "index.html", width)
    assert browser.ask("document.documentElement.scrollWidth") <= width
    counts = browser.ask("[...document.querySelectorAll('.count')].map(each => +each.textContent)")
    assert counts == [4, 0, 0, 0, 0, 0, 0, 2, 0, 1]
    assert browser.text("#mistakes").startswith("2 × nusvm: w0_sign")
    assert "14%" in browser.text("#checks tr") and "w0" in browser.text("#checks tr")
    assert browser.ask("document.querySelector('#injected')") is None
    browser.driver.find_element("link text", HOSTILE).click()
    assert browser.text("h1") == "15 of 20 points"


EXPORT = """\
---
submission_1:
  :submitters:
  - :name: student_001
    :sid: '0001'
    :email: student_001@example.edu
  - :name: student_002
    :sid: '0002'
    :email: student_002@example.edu
  :created_at: 2026-10-11 04:00:00.482113000 Z
  :results:
    output: |
      :created_at: never
  :history:
  - :created_at: 2027-01-01 00:00:00.000000000 Z
...
submission_2:
  :submitters:
  - :name: student_003
    :sid: '0003'
    :email: student_003@example.edu
  :created_at: 2026-10-14 04:00:00.000000000 Z
"""


def test_an_export_with_lateness_and_adjustments(tmp_path):
    course, out, export = (
        copy_of_course(tmp_path / "course"),
        tmp_path / "out",
        tmp_path / "export.zip",
    )
    edit(course / "course.toml", "# due =", "due =")
    files = {f"submission_{n}/adaboost.py": reference("adaboost") for n in (1, 2)}
    files["submission_metadata.yml"] = EXPORT
    export.write_bytes(
        zip_bytes({f"assignment_7_export/{name}": text for name, text in files.items()})
    )

    def batch(**settings):
        options = ("--course", course, "--assignment", "hw2", "--only", "adaboost")
        done = cli("batch", export, "-o", out, *options, **settings)
        wanted = ("sid", "raw_score", "penalty", "final_score")
        return done, [[row[key] for key in wanted] for row in table(out / "grades.csv")]

    assert batch()[1] == [
        ["0001", "22", "11", "11"],
        ["0002", "22", "11", "11"],
        ["0003", "22", "22", "0"],
    ]
    typed = (
        "Extensions\n\nStudent;Extension "
        "hours;Score;Reason\n2;0,5;;illness\nStudent_003@example.edu;;17,5;regrade\n;;;\n"
    )
    (out / "adjustments.csv").write_text(typed)
    done, rows = batch()
    assert rows == [
        ["0001", "22", "0", "22"],
        ["0002", "22", "0", "22"],
        ["0003", "22", "22", "17.5"],
    ]
    assert "submission_1: 11 -> 22 (late penalty 11 -> 0" in done.stdout
    assert json.loads((out / "submission_2" / "results.json").read_text())["score"] == 17.5
    assert (out / "adjustments.csv").read_text() == typed

    (out / "adjustments.csv").write_text(typed + "student_999;1;;typo\n")
    assert "line 7: 'student_999' matches none" in batch(status=2)[0].stderr
    (out / "adjustments.csv").write_text("student,extension,score,reason,remarks\n2,5,20,illness,")
    assert "call it 'extension_hours'" in batch(status=2)[0].stderr


def test_a_regrade_runs_only_what_changed_and_says_why_scores_moved(tmp_path):
    course, out, log = copy_of_course(tmp_path / "course"), tmp_path / "out", tmp_path / "log"
    write_files(tmp_path / "in", {"a/nusvm.py": logging(log), "b/nusvm.py": logging(log, WRONG)})

    def batch():
        log.write_text("")
        done = cli("batch", tmp_path / "in", "-o", out, "--course", course, *ONLY, "--no-isolation")
        return done.stdout, len(log.read_text())

    assert batch()[1] == 2 * 13
    printed, calls = batch()
    assert "2 were up to date" in printed and calls == 0
    edit(course / "checks" / "nusvm.py", 'rho, over rho", 2e-2', 'rho, over rho", 30')
    printed, calls = batch()
    assert "b: 15 -> 20 (nusvm.w0 0/3 -> 3/3" in printed and calls == 0
    assert [row["submission"] for row in table(out / "changes.csv")] == ["b"]
    edit(course / "checks" / "cases" / "nusvm.py", "0.5, 0.7)", "0.5, 0.7, 0.6)")
    assert batch()[1] == 2


def test_a_newer_format_is_left_alone(tmp_path):
    write_files(tmp_path, {"in/a/nusvm.py": RIGHT, "out/a/.summary.json": '{"version": 99}'})
    assert (
        "format 99" in cli("batch", tmp_path / "in", "-o", tmp_path / "out", *ONLY, status=2).stderr
    )


def test_killed_and_started_again_it_repeats_no_finished_work(tmp_path):
    write_files(tmp_path / "in", {f"s{n}/nusvm.py": RIGHT + "#" * n for n in range(8)})
    arguments = ("batch", tmp_path / "in", "-o", tmp_path / "out", *ONLY, "--jobs", 1)
    with subprocess.Popen(command(*arguments), stderr=subprocess.DEVNULL) as first:
        wait_for(lambda: (tmp_path / "out" / "s2" / ".summary.json").exists())
        family = psutil.Process(first.pid).children(recursive=True)
        first.kill()
    wait_for(lambda: not any(p.is_running() and p.status() != "zombie" for p in family), 20)
    finished = {path: path.stat().st_mtime_ns for path in tmp_path.glob("out/*/.summary.json")}
    assert 3 <= len(finished) < 8
    assert f"{len(finished)} were up to date" in cli(*arguments).stdout
    assert all(path.stat().st_mtime_ns == time for path, time in finished.items())
    assert list(column(tmp_path / "out", "nusvm").values()) == ["20"] * 8


def test_a_call_that_hits_the_backstop_is_tried_once_more(tmp_path):
    stalls_once = (
        f"import os, time\nif not os.path.exists(mark := '{tmp_path}/mark'):\n    open(mark, "
        "'w'); time.sleep(60)\n"
    )
    write_files(tmp_path / "in", {"stalls/nusvm.py": stalls_once + RIGHT})
    cli(
        "batch",
        tmp_path / "in",
        "-o",
        tmp_path / "out",
        *ONLY,
        "--time-limit",
        0.5,
        "--no-isolation",
    )
    assert column(tmp_path / "out", "nusvm") == {"stalls": "20"}


def test_a_failing_call_can_be_exported_and_repeated(tmp_path):
    write_files(tmp_path / "in", {"nusvm.py": "open('missing')\n" + WRONG})
    cli("reproduce", tmp_path / "in", "--check", "nusvm.w0.concealed", "-o", tmp_path / "call")
    reported = float(
        (tmp_path / "call" / "README.txt").read_text().split("Your w0 is ")[1].split(";")[0]
    )
    script = [sys.executable, "-I", tmp_path / "call" / "repeat.py"]
    printed = subprocess.run(script, capture_output=True, text=True, check=True).stdout
    assert float(printed.split("'w0': np.float64(")[1].split(")")[0]) == pytest.approx(
        reported, rel=1e-4
    )
