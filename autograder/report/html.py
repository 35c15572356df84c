"""The report as one HTML file that needs no network and runs no script."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup, escape

from autograder.grading.causes import causes_of, costliest_first, first_to_fix
from autograder.grading.result import Result
from autograder.report import figures, telling, wording


def report_html(result: Result) -> str:
    result = costliest_first(result)
    causes = causes_of(result)
    return render("report.html", result=result, causes=causes, first=first_to_fix(causes))


def render(template: str, **values: Any) -> str:
    return wording.printable(_environment().get_template(template).render(values))


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("autograder.report"),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals.update(wording=wording, telling=telling, differs=figures.differs)
    environment.filters["with_code"] = _with_code
    return environment


def _with_code(text: str, quoted: Sequence[str] = ()) -> Markup:
    """Backticks become code, except within the `quoted` pieces, which a student wrote."""
    for piece in quoted:
        if piece in text:
            return escape(piece).join(_with_code(rest, quoted) for rest in text.split(piece))
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))
