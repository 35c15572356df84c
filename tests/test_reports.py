"""The reports, in a real browser and as Gradescope's JSON."""

import base64
import io
import re

import pytest
from PIL import Image

from support import Graded, reference

HOSTILE = "<script>document.title='run'</script><img src=x id=injected>\x1b[2J\u202e[a](b)"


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
    assert "including those at C" in browser.text("#first")
    assert browser.ask("document.querySelector('#first').getBoundingClientRect().top") < 200
    assert browser.ask("document.documentElement.scrollWidth") <= width
    assert browser.ask("[...document.images].map(image => image.naturalWidth)") == [440] * 8
    assert "<script>document.title='run'</script>" in browser.text("#adaboost")
    assert browser.ask("document.querySelectorAll('script, #injected, link').length") == 0
