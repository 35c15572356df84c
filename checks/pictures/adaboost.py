"""Pictures of the student's boosted classifier."""

from typing import Any

import numpy as np

from autograder.kit import Answer, Case, Gallery
from checks.adaboost import Run
from checks.pictures.style import BLUE, GREY, draw_points, draw_regions, grid_over
from checks.stumps import labellings

gallery = Gallery()


@gallery.picture(when=lambda case: case.published)
def regions(axes: Any, case: Case, boosted: Answer) -> None:
    """Your classifier's regions and the training points; orange circles are +1"""
    run = Run.of(case, boosted)
    across, up, grid = grid_over(case.X, 101)
    draw_regions(axes, across, up, run.alphas[: case.T] @ labellings(run.stumps[: case.T], grid))
    draw_points(axes, case.X, case.y, 7)


@gallery.picture(when=lambda case: case.published)
def error_by_round(axes: Any, case: Case, boosted: Answer) -> None:
    """Your training error (solid) and its bound (dashed), by round"""
    errors = Run.of(case, boosted).training_errors()
    axes.plot(np.arange(len(case.bounds)) + 1, case.bounds, "--", color=GREY)
    axes.plot(np.arange(len(errors)) + 1, errors, color=BLUE, drawstyle="steps-post")
    axes.set(xlabel="round", ylabel="training error", xlim=(0, case.T), ylim=(-0.03, 1.03))
