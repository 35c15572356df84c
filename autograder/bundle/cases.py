"""A problem's cases, in the form in which a bundle holds them."""

from dataclasses import dataclass
from typing import Any

from autograder import wire
from autograder.kit import Call, Case


@dataclass(frozen=True)
class Cases:
    cases: list[Case]
    generated: dict[str, bool]  # for each data file, whether a generated one stood in

    def visible(self) -> "Cases":
        return Cases([case for case in self.cases if not case.concealed], self.generated)

    def dumps(self) -> bytes:
        return wire.dumps([[_flat(case) for case in self.cases], self.generated], share=True)

    @classmethod
    def loads(cls, data: bytes) -> "Cases":
        flat, generated = wire.loads(data, trusted=True)
        return cls([_whole(*each) for each in flat], generated)


def _flat(case: Case) -> list[object]:
    calls = {
        label: (call.function, call.args, call.fields, call.driver)
        for label, call in case.calls.items()
    }
    return [case.title, calls, case.concealed, case.known | {"published": case.published}]


def _whole(title: str, flat_calls: dict[str, Any], concealed: bool, known: dict[str, Any]) -> Case:
    calls = {
        label: Call(function, *args, fields=fields, driver=driver)
        for label, (function, args, fields, driver) in flat_calls.items()
    }
    return Case(title, calls, concealed=concealed, **known)
