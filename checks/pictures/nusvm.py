"""The student's nu-SVM on set 2, for each nu."""

from typing import Any

from autograder.kit import Answer, Case, Gallery
from checks.pictures.style import draw_points, draw_regions, grid_over
from toolbox import Kgaussian

gallery = Gallery()


@gallery.picture(when=lambda case: case.published)
def boundary(axes: Any, case: Case, trained: Answer) -> None:
    """Your boundary, with the support vectors ringed"""
    alpha, w0 = trained["alpha"].vector(len(case.y)), trained["w0"].number()
    across, up, _ = grid_over(case.X, 200)
    # A Gaussian is a product over the axes, so the grid takes no more than its two sides.
    wide, high = (
        Kgaussian(side[:, None], case.X[:, [dim]], 1.0) for dim, side in enumerate((across, up))
    )
    draw_regions(axes, across, up, w0 + (high * alpha * case.y) @ wide.T)
    draw_points(axes, case.X, case.y, 3.5)
    ring = {"markersize": 8, "fillstyle": "none", "markeredgewidth": 0.7}
    axes.plot(*case.X[alpha > 1e-6].T, "ko", scalex=False, scaley=False, **ring)
