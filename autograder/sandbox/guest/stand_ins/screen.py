"""There is no screen: showing does nothing, and nothing waits for a click."""

from collections.abc import Callable
from typing import Any

from autograder.sandbox.guest.stand_ins.patching import do_nothing, wrap

_FILE_BACKENDS = ("agg", "pdf", "ps", "svg")


def adapt_matplotlib(matplotlib: Any) -> None:
    wrap(matplotlib, "use", _without_a_screen)


def adapt_figures(figure: Any) -> None:
    figure.Figure.show = do_nothing
    figure.Figure.ginput = lambda *_, **__: []
    figure.Figure.waitforbuttonpress = lambda *_, **__: True  # ends a loop that waits for a key


def adapt_pyplot(pyplot: Any) -> None:
    # These keep their signatures, which pyplot looks at.
    for name in ("show", "pause"):
        wrap(pyplot, name, do_nothing)
    wrap(pyplot, "switch_backend", _without_a_screen)
    pyplot.FigureCanvasBase.start_event_loop = do_nothing


def adapt_images(image: Any) -> None:
    image.Image.show = do_nothing


def _without_a_screen(switch: Callable[[str], None], backend: Any = "", *_: Any, **__: Any) -> None:
    switch(backend if str(backend).lower() in _FILE_BACKENDS else "agg")
