"""The student's nu-SVM on set 2, for each nu."""

from typing import Any

from autograder.kit import Answer, Case, Gallery
from checks.pictures.style import draw_points, draw_regions, grid_over
from toolbox import Kgaussian

gallery = Gallery()


@gallery.picture(when=lambda case: case.shown)
def boundary(axes: Any, case: Case, trained: Answer) -> None:
    """Your boundary, with the support vectors ringed"""
    alpha, w0 = trained["alpha"].vector(len(case.y)), trained["w0"].number()
    across, up, grid = grid_over(case.X, 90)
    draw_regions(axes, across, up, w0 + Kgaussian(grid, case.X, 1.0) @ (alpha * case.y))
    draw_points(axes, case.X, case.y, 3.5)
    ring = {"markersize": 8, "fillstyle": "none", "markeredgewidth": 0.7}
    axes.plot(*case.X[alpha > 1e-6].T, "ko", scalex=False, scaley=False, **ring)
