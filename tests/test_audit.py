"""`autograder audit`: on the bundled course, and on courses that it should find fault with."""

import re

import pytest

from support import DATA, PROBLEMS, cli, needs_data, reference, write_files

LONG = ("svm", "bagging", "kernel_svm", "logistic")
WRONG_SIGN = 'change = [["-(above + below)", "(above + below)"]]\n'


@pytest.mark.parametrize(
    "problem",
    [pytest.param(name, marks=pytest.mark.slow) if name in LONG else name for name in PROBLEMS],
)
def test_the_bundled_labels_hold(problem):
    report = cli("audit", "--quick", "--only", problem).stdout
    right, wrong, named = (
        int(re.search(rf"{word}: (\d+)", report)[1]) for word in ("right", "wrong", "named")
    )
    assert right > 6 and wrong >= 12 and named >= 0.8 * wrong


@pytest.mark.slow
@pytest.mark.parametrize("problem", PROBLEMS)
def test_every_mutant_is_killed_or_explained(problem):
    assert "mutants:" in cli("audit", "--only", problem).stdout


@pytest.mark.slow
@needs_data
@pytest.mark.parametrize("problem", ["svm", "nusvm"])
def test_the_labels_hold_on_the_courses_data(problem):
    assert "Audit passed" in cli("audit", "--quick", "--only", problem, "--data", DATA).stdout


def test_each_kind_of_disagreement_fails_the_audit(tmp_path):
    wrong = reference("nusvm").replace("-(above + below)", "(above + below)")
    write_files(
        tmp_path,
        {
            "nusvm/right/not_so.py": wrong,
            "nusvm/wrong/fine_really.py": reference("nusvm"),
            "nusvm/wrong.toml": f'[misnamed]\n{WRONG_SIGN}mistake = "rho_sign"\nkeeps = ["w0"]',
            "disputed/student_017/nusvm.py": wrong,
            "disputed/student_017.toml": "nusvm = 17",
            "disputed/student_018/nusvm.py": wrong,
            "disputed/student_018.toml": "nusvm = 15",
        },
    )
    report = cli("audit", "--quick", "--only", "nusvm", "--submissions", tmp_path, status=1).stdout
    for complaint in (
        "not_so is right, but fails nusvm.w0",
        "fine_really is wrong, but gets full marks",
        "misnamed is told w0_sign; its label is rho_sign",
        "misnamed should keep nusvm.w0",
        "student_017 scores 15; expected 17",
    ):
        assert complaint in report
    assert "student_018 " not in "".join(re.findall("FAIL.*", report))
    assert re.search(r"worst right .* room", report) and re.search(r"nearest wrong .* room", report)
