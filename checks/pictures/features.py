"""The data sets after the student's two-feature transformations."""

from typing import Any

from autograder.kit import Answer, Case, Gallery
from checks.feature_maps import read_features
from checks.pictures.style import draw_points

gallery = Gallery()


@gallery.picture()
def line(axes: Any, case: Case, line_2d: Answer) -> None:
    """The points after your line_to_2d"""
    _draw(axes, case, line_2d)


@gallery.picture()
def rings(axes: Any, case: Case, rings_2d: Answer) -> None:
    """The points after your rings_to_2d"""
    _draw(axes, case, rings_2d)


def _draw(axes: Any, case: Case, results: Answer) -> None:
    # matrix() refuses any other number of features, and values too large to draw.
    features = Answer(read_features(results, len(case.y), "it"), "it").matrix(len(case.y), 2)
    draw_points(axes, features, case.y, 3)
    axes.autoscale()
    axes.set(xlabel="feature 1", ylabel="feature 2")
