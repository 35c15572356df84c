"""Uploads as students really make them."""

import json
import stat
import zipfile

import pytest

from support import ROOT, graded_together, reference, write_files, zip_bytes

RIGHT = reference("nusvm")
STUB = (ROOT / "student_template" / "nusvm.py").read_text()
WRONG = RIGHT.replace("-(above + below)", "(above + below)")
HEAD, BODY = RIGHT.split("def nusvm_train")
USES_HELPER = "from {} import nusvm_train as train\ndef nusvm_train(*a):\n    return train(*a)\n"


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Title"}, *code]})


LIKE_A_CLEAN_ONE = {
    "nested with clutter": {
        "ps3/final/nusvm.py": RIGHT,
        "__MACOSX/ps3/final/._nusvm.py": b"\0\5",
        "ps3/final/.ipynb_checkpoints/nusvm-checkpoint.py": WRONG,
        "ps3/env/pyvenv.cfg": "",
        "ps3/env/lib/nusvm.py": WRONG,
        "ps3/final/nusvm_old.py": WRONG,
        "ps3/final/report.pdf": "",
    },
    "zip in the upload": {"work.zip": zip_bytes({"ps3\\nusvm.py": RIGHT})},
    "old zip beside it": {"nusvm.py": RIGHT, "submission.zip": zip_bytes({"nusvm.py": WRONG})},
    "capitals": {"NuSVM.PY": RIGHT},
    "copy beside the stub": {"nusvm (1).py": RIGHT, "nusvm.py": STUB},
    "equal copies": {"nusvm.py.txt": RIGHT, "Copy of nusvm.py": RIGHT.replace("\n", "\r\n")},
    "from Windows": {"nusvm.py": ("\ufeff# café\n" + RIGHT).replace("\n", "\r\n")},
    "Latin-1 comment": {"nusvm.py": ("# café\n" + RIGHT).encode("latin-1")},
    "notebook": {
        "nusvm.ipynb": notebook(
            "%matplotlib inline\n!pip install nothing\nfiles = !ls\nfrom google.colab import drive",
            "%%bash\necho hello",
            HEAD,
            "this is not ( Python",
            "%%time\ndef nusvm_train" + BODY,
            "for i in range(2):\n    %time print(i)\nnusvm_train?\ndisplay(undefined)",
        )
    },
    "notebook of another name": {"Untitled3.ipynb": notebook(RIGHT), "nusvm.py": STUB},
    "notebook that only imports it": {"nusvm.py": RIGHT, "nusvm.ipynb": notebook("import nusvm")},
    "failed experiments": {
        "nusvm.py": "data = open('C:/data.mat')\nimport pandas_of_mine\n"
        + RIGHT
        + "import sys, matplotlib.pyplot as plt\nplt.show()\ninput()\nsys.exit()\nexit()\n"
    },
    "edited toolbox": {"nusvm.py": RIGHT, "toolbox.py": "quadprog = None"},
    "named like libraries": {
        "nusvm.py": "import random, scipy.linalg\nrandom.random()\n" + RIGHT,
        **dict.fromkeys(["numpy.py", "random.py", "scipy.py"], "raise SystemExit"),
    },
    "helper": {"nusvm.py": USES_HELPER.format("lib.solve"), "lib/solve.py": RIGHT},
    "relative helper": {"nusvm.py": USES_HELPER.format(".solve"), "solve.py": RIGHT},
    "helper named like a library": {"nusvm.py": USES_HELPER.format("code"), "code.py": RIGHT},
    "postponed annotations": {
        "nusvm.py": "from __future__ import annotations\n" + RIGHT.replace("nu: float", "nu: Nope")
    },
}


CAUSES = {
    "nusvm (1).py and nusvm.py differ": {"nusvm.py": RIGHT, "nusvm (1).py": WRONG},
    "MATLAB": {"nusvm_train.m": "function"},
    "PDF": {"answers.pdf": "%PDF"},
    "belongs to hw2": {"svm.py": reference("svm")},
    "an archive that is not opened": {"work.tar.gz": "x"},
    "corrupt": {"work.zip": "x"},
    "not a readable notebook": {"nusvm.ipynb": "{"},
    "save it as UTF-8": {"nusvm.py": RIGHT.encode("utf-16")},
    "over 1 MB": {"nusvm.py": "#" * 2**21},
    "nusvm.ipynb, cell 3, line 2": {
        "nusvm.ipynb": notebook(HEAD, "def nusvm_train(*a):\n    1 / 0")
    },
    "Syntax error at nusvm.ipynb, cell 2": {"nusvm.ipynb": notebook("def nusvm_train(:")},
    "solve.py, line 1": {"nusvm.py": USES_HELPER.format("solve"), "solve.py": "def f(:"},
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    uploads = LIKE_A_CLEAN_ONE | CAUSES
    return graded_together(uploads, tmp_path_factory.mktemp("uploads"), "--only", "nusvm")


@pytest.mark.parametrize("name", LIKE_A_CLEAN_ONE)
def test_scores_like_a_clean_upload(graded, name):
    assert graded[name].score() == 20


def test_a_zip_and_a_single_file_do_too(grade, tmp_path):
    write_files(
        tmp_path, {"a.ZIP": zip_bytes(LIKE_A_CLEAN_ONE["nested with clutter"]), "nusvm.py": RIGHT}
    )
    for name in ("a.ZIP", "nusvm.py"):
        assert grade(tmp_path / name, "--only", "nusvm").score() == 20


def test_skipped_code_is_reported(graded):
    text = graded["failed experiments"].results["output"]
    assert "skipped" in text and "nusvm.py, line 1: FileNotFoundError" in text


@pytest.mark.parametrize("message", CAUSES)
def test_is_told_the_cause(graded, message):
    assert graded[message].score() == 0 and message in graded[message].results["output"]


def link(name, target):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return {member: target}


def claiming_two_gigabytes():
    data = bytearray(zip_bytes({"big.bin": "x"}))
    at = data.index(b"PK\1\2") + 24
    data[at : at + 4] = (2**31).to_bytes(4, "little")
    return bytes(data)


@pytest.mark.parametrize(
    ("archive", "message"),
    [
        (lambda: zip_bytes({"../nusvm.py": RIGHT}), "points outside"),
        (lambda: zip_bytes({"/tmp/nusvm.py": RIGHT}), "points outside"),
        (lambda: zip_bytes(link("nusvm.py", "../reference/nusvm.py")), "points outside"),
        (lambda: zip_bytes(dict.fromkeys(map(str, range(50_001)), "")), "more than 50,000 files"),
        (claiming_two_gigabytes, "over 1,024 MB"),
        (lambda: zip_bytes({"nusvm.py": RIGHT})[:-30], "corrupt"),
    ],
)
def test_a_zip_is_refused(grade, tmp_path, archive, message):
    (tmp_path / "upload.zip").write_bytes(archive())
    graded = grade(tmp_path / "upload.zip", "--only", "nusvm")
    assert graded.score() == 0 and message in graded.results["output"]


def test_a_link_to_the_reference_is_refused_but_not_one_in_a_virtual_environment(grade, tmp_path):
    upload = write_files(tmp_path / "upload", {"venv/pyvenv.cfg": "", "nusvm.py": RIGHT})
    (upload / "venv" / "python").symlink_to(ROOT / "run_tests")
    assert grade(upload, "--only", "nusvm").score() == 20
    (upload / "nusvm.py").unlink()
    (upload / "nusvm.py").symlink_to(ROOT / "reference" / "nusvm.py")
    graded = grade(upload, "--only", "nusvm")
    assert graded.score() == 0 and "points outside" in graded.stdout
