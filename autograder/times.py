"""Instants, as course.toml and Gradescope write them."""

from contextlib import suppress
from datetime import datetime


def moment(text: str) -> datetime:
    """Raises ValueError unless the text fixes an instant."""
    with suppress(ValueError):
        if (found := datetime.fromisoformat(text.strip().replace("Z", "+00:00"))).tzinfo:
            return found
    raise ValueError(
        f"{text!r} needs a date, a time and a UTC offset, as in 2026-10-10T23:59:00-04:00"
    )
