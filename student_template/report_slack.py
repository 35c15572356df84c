"""Your answers to hw2 1.1. Run `python check.py report slack`."""

from collections.abc import Mapping
from typing import Any

import slack


def show(question: str, record: Any) -> None:
    places, correct = (
        record[name] if isinstance(record, Mapping) else getattr(record, name)
        for name in ("places", "correct")
    )
    listed = places if isinstance(places, str) else ", ".join(map(str, places))
    print(f"{question}: {listed}; classified correctly: {correct}")


show("1. xi = 0", slack.zero_slack())
show("2. 0 < xi <= 1", slack.small_slack())
show("3. xi > 1", slack.large_slack())
