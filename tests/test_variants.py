"""A new copy of the course has its own answers to `slack` and `boundaries`."""

import io
import re
import runpy
import subprocess
import sys
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image

import checks.variants.boundaries
import checks.variants.slack
from autograder.errors import StaffError
from autograder.files import files_under
from autograder.kit import Source
from checks.cases.boundaries import handout_files
from checks.cases.slack import KEYS, slips, verdict_mistakes
from support import ROOT, Graded, cli

BOTH = ("--only", "slack,boundaries")
FOLDERS = ("checks", "drivers", "reference", "student_template", "audit")


def course_files(root):
    files = {"course.toml": (root / "course.toml").read_bytes()}
    for folder in FOLDERS:
        files |= files_under(root / folder, f"{folder}/")
    return files


def new_copy(original, folder, seed):
    """With seeds that repeat, in place of fresh ones."""
    draws = f"import random, secrets; secrets.randbits = random.Random({seed!r}).getrandbits"
    cli("new", folder, "--from", "bundled" if original == ROOT else original, prelude=draws)
    return folder


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    """Each copy, and the course that it was made from. The last is a copy of a copy."""
    folder = tmp_path_factory.mktemp("copies")
    made_from = {folder / "1": ROOT, folder / "2": ROOT, folder / "3": folder / "1"}
    for copy, original in made_from.items():
        new_copy(original, copy, seed=copy.name)
    return made_from


@pytest.fixture(scope="module", params=range(3), ids=["copy", "another", "copy of a copy"])
def copy(originals, request):
    return list(originals)[request.param]


@pytest.fixture(scope="module")
def handout(copy):
    folder = copy.with_name(f"handout {copy.name}")
    cli("handout", "--course", copy, "--assignment", "hw2", *BOTH, "-o", folder)
    return folder


@pytest.fixture(scope="module")
def bundled():
    return course_files(ROOT)


def source(seed):
    return Source("public", str(seed), {}, {})


def answers(code):
    """What each function of a solution returns, in order."""
    defined = {}
    exec(code, defined)
    return [defined[name]() for name in re.findall(r"def (\w+)", code.decode())]


def derived(slack):
    """The answer by the statement: w = 1 and b = 0, so a point of class +1 at x has y f(x) = x."""
    condition = re.sub(r"[\d.]+", r"Fraction('\g<0>')", slack.replace(" = ", " == "))
    steps = [Fraction(step, 20) for step in range(80)]
    places = set()
    for x in (step - 2 for step in steps):
        least_slack = next(xi for xi in steps if x >= 1 - xi)
        if eval(condition, {"xi": least_slack, "Fraction": Fraction}):
            names = ["wrong side", "on boundary", "inside margin", "on margin", "beyond margin"]
            places.add(names[(x >= 0) + (x > 0) + (x >= 1) + (x > 1)])
    return {"places": places, "correct": "wrong side" not in places}


def questions(statement):
    return re.findall(r"(?m)^\| \d \| `(\w+)\(\)` \| (.*?) \|", statement.read_text())


# Whole copies, through the command line


def test_the_audit_passes(copy):
    report = cli("audit", "--course", copy, *BOTH).stdout
    assert report.count("right: 7 of 7 get full marks") == 2


def test_its_reference_gets_full_marks_under_titles_that_match_the_statement(copy, tmp_path):
    graded = Graded.of(copy / "reference", tmp_path, "--course", copy, *BOTH)
    assert (graded.score("slack"), graded.score("boundaries")) == (10, 20)
    titles = "\n".join(test["name"] for test in graded.tests("slack"))
    asked = questions(copy / "student_template" / "slack.md")
    assert re.findall(r"1\.1\.(\d): \w+ a point with (.*?) (?:can|is)", titles) == [
        (number, slack) for number, (_, slack) in zip("123", asked, strict=True) for _ in range(2)
    ]


def test_the_reference_that_it_was_copied_from_earns_little(copy, originals, tmp_path):
    graded = Graded.of(originals[copy] / "reference", tmp_path, "--course", copy, *BOTH)
    assert graded.score("boundaries") == 0
    assert all(test["score"] <= 1 for test in graded.tests() if "where" in test["name"])


def test_answers_derived_from_the_handout_get_full_marks_and_are_reported(copy, handout, tmp_path):
    asked = questions(handout / "slack.md")
    solution = "".join(f"def {name}(): return {derived(slack)}\n" for name, slack in asked)
    upload = {"slack.py": solution, "report_slack.py": (handout / "report_slack.py").read_text()}
    assert Graded.of(upload, tmp_path, "--course", copy, "--only", "slack").score() == 10
    script = [sys.executable, tmp_path / "upload" / "report_slack.py"]
    printed = subprocess.run(script, capture_output=True, text=True, check=True, timeout=60).stdout
    assert re.findall(r"\d\. (.*?): ", printed) == [slack for _, slack in asked]
    assert "does not count as misclassified" in (handout / "slack.md").read_text()


def test_the_handout_holds_no_key(handout):
    files = files_under(handout)
    assert not [path for path in files if "variants" in path or "checks/cases" in path]
    for name in ("boundaries.py", "boundaries.md"):
        assert files[name] == (ROOT / "student_template" / name).read_bytes()
    everything = b"\n".join([*files.values(), *files_under(handout / "selfcheck/.cases").values()])
    giveaways = ["zero_slack", "small_places", "large_correct", *(k.reason for k in KEYS.values())]
    assert [text for text in giveaways if text.encode() in everything] == []


def test_the_stubs_are_those_that_the_command_writes(copy):
    assert cli("stubs", "--course", copy, *BOTH).stdout == ""


def test_each_plot_moves_to_the_place_of_its_new_letter(originals):
    def plots(png):
        """The middle of each, which leaves out its title."""
        rows = np.array_split(np.asarray(Image.open(io.BytesIO(png))), 2)
        cells = [cell for row in rows for cell in np.array_split(row, 3, axis=1)]
        return dict(zip("abcdef", (cell[60:-60, 60:-60] / 255 for cell in cells), strict=True))

    copy = next(iter(originals))
    draw_copy = runpy.run_path(copy / "checks/cases/boundaries.py")["handout_files"]
    old, new = (plots(*draw(source(0)).values()) for draw in (handout_files, draw_copy))
    [old_key], [new_key] = (
        answers((root / "reference/boundaries.py").read_bytes()) for root in (ROOT, copy)
    )
    for scenario, letter in old_key.items():
        nearest = min(new, key=lambda other: np.abs(new[other] - old[letter]).mean())
        assert nearest == new_key[scenario]


# The pool of ranges, and many draws


@pytest.mark.parametrize("slack", KEYS)
def test_the_key_of_every_range_follows_from_the_constraints(slack):
    assert derived(slack) == {"places": set(KEYS[slack].places), "correct": KEYS[slack].correct}


@pytest.mark.parametrize("slack", KEYS)
def test_the_named_mistakes_are_true_of_every_range(slack):
    right = derived(slack)["places"]
    # An open end at 0 is taken for the margin alone, and "xi < 1" has an unwritten end there.
    ends = {"on margin"} if re.search(r"(^| )0( |$)", slack) else set()
    if slack.startswith("xi <"):
        ends |= {"beyond margin", "on margin"}
    if re.search(r"(^| )1( |$)", slack):
        ends.add("on boundary")
    named = {frozenset(places): mistake for places, mistake in slips(KEYS[slack], [])}
    for places, mistake in named.items():
        assert places ^ right <= ends if mistake == "end_of_range" else places <= ends & right
    if len(right) > 1:
        assert all(named[frozenset(right - {end})] == "end_of_range" for end in ends & right)
    shown_by = {"feasible_is_correct": {"wrong side"}}
    shown_by["violation_is_error"] = {"beyond margin", "on margin", "inside margin"}
    assert all(shown_by[mistake] & right for mistake in verdict_mistakes(KEYS[slack]))


@pytest.mark.parametrize("problem", ["slack", "boundaries"])
def test_copies_rarely_share_their_answers_and_keep_none_of_the_old(bundled, problem):
    def parts(files):
        found = answers(files[f"reference/{problem}.py"])
        return (
            [tuple(each["places"]) for each in found] if problem == "slack" else found[0].values()
        )

    rewrite = getattr(checks.variants, problem).rewrite
    keys = Counter(tuple(parts(rewrite(source(seed), bundled))) for seed in range(200))
    assert sum(count * (count - 1) for count in keys.values()) / (200 * 199) < 0.01
    for key in keys:
        assert len(set(key)) == len(key)
        assert all(new != old for new, old in zip(key, parts(bundled), strict=True))


@pytest.mark.parametrize("variant", [checks.variants.slack, checks.variants.boundaries])
def test_the_public_seed_has_no_say(bundled, variant):
    first, second = (Source(seed, "secret", {}, {}) for seed in "12")
    assert variant.rewrite(first, bundled) == variant.rewrite(second, bundled)


def test_a_submission_to_the_old_questions_is_dropped(bundled):
    added = {"audit/slack/right/ours.py": b"def zero_slack(): ..."}
    assert checks.variants.slack.rewrite(source(0), bundled | added)[next(iter(added))] is None


@pytest.mark.parametrize("phrase", [b"| xi > 1 |", b"is a tie"])
def test_a_statement_that_cannot_be_kept_true_stops_the_copy(bundled, phrase):
    path = "student_template/slack.md"
    with pytest.raises(StaffError, match="slack.md must hold"):
        checks.variants.slack.rewrite(
            source(0), bundled | {path: bundled[path].replace(phrase, b"")}
        )
