"""A matplotlib figure that is drawn on again and again.

Laying out axes, ticks and labels costs far more than the data on them, and rarely differs between
submissions. So each frame is rendered once and kept, and only the data is drawn each time.
"""

import io
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

INCHES, DOTS_PER_INCH = (4.4, 3.4), 100
_MARGINS = (0.15, 0.14, 0.82, 0.79)  # fixed, since fitting them costs a second drawing
_COLOURS = 64  # a palette keeps the pictures far below Gradescope's limit on an output
_FRAMES_KEPT = 4


class ReusedFigure:
    def __init__(self) -> None:
        self._agg: Any = FigureCanvasAgg(Figure(INCHES, DOTS_PER_INCH))
        self._axes = self._agg.figure.add_axes(_MARGINS)
        self._axes.locator_params(nbins=4)
        self._fixtures = set(self._axes.get_children())
        self._frames: dict[object, Any] = {}

    def png(self, draw: Callable[[Any], object]) -> bytes:
        axes = self._axes
        try:
            draw(axes)
            self._draw_frame()
            for artist in sorted([*self._data(), *axes.spines.values()], key=lambda a: a.zorder):
                axes.draw_artist(artist)
        finally:  # nothing of one student's may show in the next picture
            for artist in self._data():
                artist.remove()
            axes.set_prop_cycle(None)
            axes.set(xlabel="", ylabel="", title="")
            axes.relim()
            axes.set_autoscale_on(True)
        image = Image.fromarray(np.asarray(self._agg.buffer_rgba()))
        file = io.BytesIO()
        image.quantize(_COLOURS, Image.Quantize.FASTOCTREE).save(file, "png", compress_level=3)
        return file.getvalue()

    def _data(self) -> list[Any]:
        return [artist for artist in self._axes.get_children() if artist not in self._fixtures]

    def _draw_frame(self) -> None:
        axes = self._axes
        frame = (
            axes.get_xlim(),
            axes.get_ylim(),
            axes.get_xlabel(),
            axes.get_ylabel(),
            axes.get_title(),
        )
        if frame in self._frames:
            self._agg.restore_region(self._frames[frame])
            return
        data = [*self._data(), *axes.spines.values()]
        for artist in data:
            artist.set_visible(False)
        self._agg.draw()
        for artist in data:
            artist.set_visible(True)
        if len(self._frames) == _FRAMES_KEPT:
            self._frames.clear()
        self._frames[frame] = self._agg.copy_from_bbox(self._agg.figure.bbox)
