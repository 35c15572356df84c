"""Your answer to hw2 1.2. Run `python check.py report boundaries`."""

from collections.abc import Mapping
from dataclasses import is_dataclass
from typing import Any

from boundaries import matching

answer: Any = matching()
if is_dataclass(answer):
    answer = vars(answer)
for scenario, plot in answer.items() if isinstance(answer, Mapping) else enumerate(answer, 1):
    print(f"{scenario}: plot {plot}")
