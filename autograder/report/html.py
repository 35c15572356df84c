"""The report as one HTML file that needs no network and runs no script."""

from functools import cache
from typing import Any

import jinja2

from autograder.grading.result import Result
from autograder.report import wording


def report_html(result: Result) -> str:
    return render("report.html", result=result)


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
    environment.globals["wording"] = wording
    return environment
