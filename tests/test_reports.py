"""The reports, in a real browser and as Gradescope's JSON."""

import base64
import io
import re
import sys
from types import SimpleNamespace

import pytest
from PIL import Image

from autograder import wire
from autograder.api import Grader, ProblemResult, Result, build, report_html
from autograder.kit import Figure
from autograder.report.figures import differs
from autograder.report.gradescope import results_of
from autograder.report.terminal import clear_screen, print_report
from small_course import RIGHT
from support import ROOT, Graded, cli, edit, reference, write_files

HOSTILE = "<script>document.title='run'</script><img src=x id=injected>\x1b[2J\u202e[a](b) `theirs`"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    noisy = (
        f"\ndef predict(*a):\n    print({HOSTILE!r})\n    raise ValueError({HOSTILE!r} + 'w' * 300)"
    )
    files = {
        "adaboost.py": reference("adaboost") + noisy,
        "svm.py": reference("svm").replace("np.minimum(alpha, C - alpha)", "alpha"),
        "nusvm.py": reference("nusvm"),
    }
    page = folder / "report.html"
    return Graded.of(files, folder, "--only", "adaboost,svm,nusvm", "--html", page), page


def test_gradescope_gets_every_picture_within_its_limit(report):
    graded, _ = report
    for problem, count in (("adaboost", 2), ("svm", 1), ("nusvm", 5)):
        test = graded.check(f"{problem}.figures")
        images = re.findall('src="data:image/png;base64,([^"]+)"', test["output"])
        assert len(set(images)) == count and len(test["output"]) < 100_000
        for image in images:
            assert len(Image.open(io.BytesIO(base64.b64decode(image))).getcolors()) > 3


def test_students_text_stays_text_on_gradescope_and_in_the_terminal(report):
    graded, _ = report
    assert graded.results["output_format"] == "text" and "<script>" in graded.results["output"]
    for test in graded.tests():
        assert test.get("output_format", "text") == "text" or "<script>" not in test["output"]
    assert "\\x1b[2J" in graded.stdout
    assert not set("\x1b\u202e") & set(graded.stdout + graded.visible_text)


@pytest.mark.parametrize("width", [1280, 360])
def test_the_page_in_a_browser(report, browser, width):
    graded, page = report
    browser.show(page, width)
    assert browser.text("h1") == f"{graded.score():g} of 67 points"
    assert "(4 points)" in browser.text("#first h3")
    assert "including those at C" in browser.text("#svm")
    assert browser.ask("document.querySelector('#first').getBoundingClientRect().top") < 200
    assert browser.ask("document.documentElement.scrollWidth") <= width
    assert browser.ask("[...document.images].map(image => image.naturalWidth)") == [440] * 8
    assert "<script>document.title='run'</script>" in browser.text("#first .story")
    assert "`theirs`" in browser.text("#first .story") and browser.text("#first code") == "predict"
    assert re.match(r"> +\d+ +raise ValueError", browser.text("#first mark"))
    assert re.match(r"dual beta0 \(differs\)", browser.text("#svm .differs"))
    assert browser.ask("document.querySelectorAll('#nusvm .differs').length") == 0
    assert browser.ask("document.querySelectorAll('script, #injected, link').length") == 0


SYNTAX_ERROR = "def svm_dual(:\n    pass\n"
DIVIDES = "def make_stumps(X):\n    return 1 / 0\ndef adaboost(X, y, T):\n    make_stumps(X)\n"
SWAPPED = "\nzero_slack = large_slack\n"
WRONG_BIAS = (ROOT / "examples/wrong_bias/svm.py").read_text()


@pytest.fixture(scope="module")
def grader():
    with Grader(build(only="slack,boundaries,adaboost,svm")) as grader:
        yield grader


def upload(**changed):
    """Right files, but for those given. None leaves one out."""
    right = {name: reference(name) for name in ("slack", "boundaries", "adaboost", "svm")}
    return {f"{name}.py": text for name, text in (right | changed).items() if text is not None}


@pytest.fixture
def told(capsys):
    """The terminal's report, the page and Gradescope's results."""

    def tell(result):
        print_report(result)
        return capsys.readouterr().out, report_html(result), Graded(results_of(result))

    return tell


def test_a_syntax_error_comes_before_a_cheaper_mistake_and_is_told_once(grader, told):
    one_polarity = reference("adaboost").replace(", (dim, threshold, 1, -1)]", "]")
    result = grader.grade(upload(svm=SYNTAX_ERROR, adaboost=one_polarity))
    terminal, page, graded = told(result)
    assert result.mistakes == {"one_polarity"}
    assert "Fix first, in svm (25 points): Syntax error at svm.py, line 1." in terminal
    assert "Fix first, in svm (25 points):\nSyntax error" in graded.results["output"]
    assert re.findall(r"(?m)^([a-z]+): \S+ of", terminal) == [
        "svm",
        "adaboost",
        "slack",
        "boundaries",
    ]
    assert re.findall('<section id="(.*)"', page) == ["svm", "adaboost", "slack", "boundaries"]

    story = result.check("svm.dual_beta0").findings[0]
    outputs = [test["output"] for test in graded.tests("svm")]
    assert [text.count(story) for text in (terminal, page, "\n".join(outputs))] == [1, 1, 1]
    assert len(outputs) == 32 and story == outputs[0]
    assert all(re.fullmatch(r"Syntax error at svm.py, line 1\. See .*", o) for o in outputs[1:])
    assert terminal.count("Each split needs both") == 1
    assert re.findall(r"--debug (\S+)", terminal) == ["adaboost.both_polarities"]
    assert "Look in `make_stumps`" in graded.check("adaboost.weights")["output"]


def test_missing_files_are_one_cause(grader, told):
    terminal, page, graded = told(
        grader.grade(upload(svm=SYNTAX_ERROR, slack=None, boundaries=None))
    )
    for text in (terminal, page, graded.results["output"]):
        assert re.search(r"(?s)Fix first \(30 points\).{1,50}\.py and \w+\.py are missing", text)
        assert "--debug" not in text
    assert "defines matching" in graded.tests("boundaries")[0]["output"]


def test_one_exception_is_one_cause_whichever_function_was_called(grader, told):
    source = f"{DIVIDES}def predict(*arguments):\n    return [][0]\n"
    terminal, _, graded = told(grader.grade(upload(adaboost=source)))
    assert (
        "Fix first, in adaboost (18 points): ZeroDivisionError at adaboost.py, line 2" in terminal
    )
    assert "Fix first, in adaboost (10.8 visible points)" in graded.results["output"]
    assert terminal.count("division by zero") == 1
    assert graded.check("adaboost.weights")["output"].startswith(
        "ZeroDivisionError at adaboost.py, line 2, in a call of `adaboost`. See "
    )
    commands = re.findall(r"--debug (\S+)", str([test["output"] + " " for test in graded.tests()]))
    assert commands == re.findall(r"--debug (\S+)", terminal)
    assert commands == ["adaboost.every_split", "adaboost.labels"]


def test_a_function_that_returns_nothing_is_one_cause(grader, told):
    source = reference("svm") + "\ndef svm_dual(X, y, C):\n    X.shape\n"
    terminal, _, _ = told(grader.grade(upload(svm=source)))
    assert terminal.count("--debug") == 1 and terminal.count("FAIL") > 5


def test_the_unwritten_function_is_named_and_not_its_caller(grader):
    source = DIVIDES.replace("return 1 / 0", "raise NotImplementedError")
    [finding] = grader.grade(upload(adaboost=source)).check("adaboost.weights").findings
    assert finding.startswith("`make_stumps` is not written yet")


def test_an_error_in_a_shared_helper_is_one_cause(small, told):
    files = {f"{name}.py": f"from mine import half as {name}" for name in ("scale", "total")}
    with Grader(build(small)) as grader:
        result = grader.grade(files | {"mine.py": "def half(x):\n    return {}['half']"})
    terminal, _, _ = told(result)
    assert "Fix first (15 points): KeyError at mine.py, line 2" in terminal
    assert terminal.count("'half'") == terminal.count("--debug") == 1


def test_what_gradescope_shows_does_not_move_with_concealed_results(small):
    def shown(otherwise):
        total = f"def total(x):\n    return x.sum() if x.sum() in {sums} else {otherwise}"
        scale = f"def scale(x):\n    return x if x == {first} else 2 * x"
        result = grader.grade({"scale.py": scale, "total.py": total})
        graded = Graded(results_of(result))
        return result.score, graded.visible_text

    with Grader(build(small)) as grader:
        first = grader.judges["scale"].problem.cases[0].calls["given"].args[0]
        sums = [float(c.right) for c in grader.judges["total"].problem.cases if not c.concealed]
        scores, texts = zip(*map(shown, ["x.sum()", "1 / 0", "None"]), strict=True)
    assert scores[0] - scores[1] == 5
    assert len(set(texts)) == 1 and "Fix first, in scale (2 visible points)" in texts[0]


def test_a_concealed_failure_is_told_in_full_but_offers_no_debugger(grader, told):
    terminal, _, graded = told(grader.grade(upload(slack=reference("slack") + SWAPPED)))
    assert "Fix first, in slack" in terminal and "--debug" not in terminal + str(graded.results)
    assert "Fix first" not in graded.results["output"]
    assert "does not mean that they are right: 10 in slack and 20" in graded.results["output"]
    assert "expected" in graded.check("slack.zero_places")["output"]


def test_a_stored_result_gives_the_same_page(grader):
    result = grader.grade(upload(svm=WRONG_BIAS, adaboost=DIVIDES))
    stored = wire.loads(wire.dumps([each.to_data() for each in result.problems]), trusted=True)
    again = Result(result.title, list(map(ProblemResult.from_data, stored)), result.written)
    assert report_html(again) == report_html(result) and "return 1 / 0" in report_html(again)


def test_the_self_check_says_what_it_cannot_check(tmp_path):
    folder = write_files(tmp_path, {f"{n}.py": reference(n) for n in ("max_margin", "kernels")})
    report = cli("check", folder, "--only", "max_margin,kernels").stdout
    assert re.search(r"4 of 4 checks pass\. .*16 of its 17.5 points \(15 .*form, and 1 for", report)
    assert re.search(r"2 of 2 checks pass\. .*3 of its 7.5 points, for the same checks", report)
    assert re.search(r"Total: 6 of 6 .*another 19 points \(15 .*form, and 4 for", report)


def test_a_check_that_did_not_run_is_nothing_to_fix(small, told):
    edit(small / "checks/scale.py", "if not CLOSE", "if 1 / 0 or not CLOSE")
    with Grader(build(small)) as grader:
        terminal, page, graded = told(grader.grade(RIGHT))
    assert "NOT RUN ?/6" in terminal and "not your fault" in graded.check("scale.value")["output"]
    assert not re.search("Fix first|--debug|Every check", terminal + page + graded.visible_text)


@pytest.mark.parametrize(
    ("expected", "alike", "unlike"),
    [
        ("0.1743", ["0.1743", "0.1744", "0.1749"], ["0.1679", "-0.1743", "nan", "inf"]),
        ("0.0000", ["-0.0000", "0.0001"], ["0.0009"]),
        ("1.0983e-07", ["1.0984e-07"], ["1.0983e-06"]),
        ("<= 0.02", ["0", "0.02", "0.024"], ["0.3"]),
        ("12 to 15", ["12", "13", "12 to 14"], ["11", "16", "12 to 20"]),
        ("15 of 842", ["15 of 842"], ["16 of 842"]),
        ("0", ["0", ""], ["1"]),
        ("0.1 with a mild penalty", ["0.3"], []),
        ("", ["3"], []),
    ],
)
def test_which_figures_differ(expected, alike, unlike):
    assert [yours for yours in alike + unlike if differs(Figure("", yours, expected))] == unlike


@pytest.mark.parametrize(
    ("platform", "term", "has_colorama", "has_codes"),
    [
        ("linux", "xterm", False, True),
        ("linux", "dumb", True, False),
        ("win32", "", True, True),
        ("win32", "", False, False),
    ],
)
def test_escape_codes_go_only_where_they_work(
    monkeypatch, capsys, platform, term, has_colorama, has_codes
):
    fixes = []
    colorama = SimpleNamespace(just_fix_windows_console=lambda: fixes.append(1))
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "colorama", colorama if has_colorama else None)
        patch.setattr(sys, "platform", platform)
        patch.setattr(sys.stdout, "isatty", lambda: True)
        patch.setenv("TERM", term)
        patch.delenv("NO_COLOR", raising=False)
        clear_screen()
        print_report(Result("Title", []))
    printed = capsys.readouterr().out
    assert ("\x1b[2J" in printed, "\x1b[1mTitle" in printed) == (has_codes, has_codes)
    assert bool(fixes) == (platform == "win32" and has_colorama)


@pytest.mark.parametrize("width", [1280, 360])
@pytest.mark.parametrize(
    ("files", "heading", "marked"),
    [
        (upload(), "Every check passes.", None),
        (upload(svm=SYNTAX_ERROR, slack=None), "Fix first, in svm (25 points)", "def svm_dual(:"),
        (upload(svm=WRONG_BIAS), "Fix first, in svm (2.5 points)", "def svm_dual("),
        (ROOT / "student_template", "Fix first, in boundaries (20 points)", "raise NotImpl"),
    ],
    ids=["right", "syntax error", "mistake", "stubs"],
)
def test_the_page_opens_on_what_to_fix(grader, browser, tmp_path, width, files, heading, marked):
    page = write_files(tmp_path, {"page.html": report_html(grader.grade(files))}) / "page.html"
    browser.show(page, width)
    assert browser.text("#first h3") == heading and "`" not in browser.text("body")
    assert not marked or marked in browser.text("#first mark")
    browser.ask("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert browser.ask("document.documentElement.scrollWidth") <= width
