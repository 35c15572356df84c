"""The scatter plot that hw2 5.2c asks for."""

from typing import Any

import numpy as np

from autograder.kit import Answer, Case, Gallery
from checks.pictures.style import BLUE, GREY

gallery = Gallery()


@gallery.picture(when=lambda case: case.published)
def betas(axes: Any, case: Case, primal: Answer, dual: Answer) -> None:
    """Your primal beta against your dual beta; they should lie on the diagonal"""
    points = np.array([answer["beta"].vector(len(case.beta)) for answer in (primal, dual)])
    # Rounded outwards, so that right solutions share one frame.
    reach = np.ceil(11 * max(np.abs(points).max(), np.abs(case.beta).max())) / 10
    ends = (-reach, reach)
    axes.plot(ends, ends, color=GREY, linewidth=0.6)
    # Thousands of them share a pixel, and one marker for each is enough.
    pixels = np.round(500 * (points - points.min()) / (np.ptp(points) or 1))
    distinct = np.unique(pixels[0] * 501 + pixels[1], return_index=True)[1]
    axes.plot(*points[:, distinct], ".", color=BLUE, markersize=4)
    axes.set(xlabel="primal beta", ylabel="dual beta", xlim=ends, ylim=ends)
