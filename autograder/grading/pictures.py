"""Draws a problem's pictures from the student's visible outputs."""

import io
from contextlib import suppress
from typing import Any

import numpy as np

from autograder.errors import course_code
from autograder.files import digest
from autograder.grading.attempt import Attempt, Outcomes
from autograder.grading.judge import answers
from autograder.grading.result import Picture
from autograder.kit import Failure

INCHES, DOTS_PER_INCH = (4.4, 3.4), 100
_MARGINS = (0.15, 0.14, 0.82, 0.83)  # fixed, since fitting them costs a second drawing
_COLOURS = 64  # a palette keeps the pictures far below Gradescope's limit on an output


def draw_pictures(attempt: Attempt, outcomes: Outcomes) -> list[Picture]:
    pictures = []
    for drawing in attempt.problem.pictures:
        for case in attempt.problem.cases:
            # A result that cannot be read has no picture; the checks say why.
            with (
                course_code(attempt.problem.course.root),
                suppress(Failure),
                np.errstate(all="ignore"),
            ):
                if not case.concealed and drawing.applies_to(case):
                    given = answers(drawing, case, attempt, outcomes)
                    axes = _blank_axes()
                    drawing.function(axes, case, *given)
                    pictures.append(Picture(f"{drawing.title} ({case.title})", _png(axes.figure)))
    return pictures


def pictures_key(attempt: Attempt, outcomes: Outcomes) -> str:
    """Changes when the pictures could: with the outputs, the cases or the code that draws."""
    visible = (job for job in attempt.jobs if not job.concealed)
    calls = (f"{job.key} {bool(attempt.outcome(job, outcomes).fault)}" for job in visible)
    return digest(attempt.problem.pictures_digest, *calls)


def _blank_axes() -> Any:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    figure = Figure(INCHES, DOTS_PER_INCH)
    FigureCanvasAgg(figure)
    axes = figure.add_axes(_MARGINS)
    axes.locator_params(nbins=4)
    return axes


def _png(figure: Any) -> bytes:
    from PIL import Image

    figure.canvas.draw()
    image = Image.fromarray(np.asarray(figure.canvas.buffer_rgba())).convert("RGB")
    file = io.BytesIO()
    image.quantize(_COLOURS, Image.Quantize.FASTOCTREE).save(file, "png")
    return file.getvalue()
