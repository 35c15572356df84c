"""Notes on what became of the code outside the student's functions."""

from autograder.grading.attempt import Attempt
from autograder.grading.explain import story_of
from autograder.sandbox.protocol import Fault, Kind, Output

FAULTS_SHOWN = 5
PLACES_SHOWN = 6
_IF_IT_WAS_NEEDED = (
    " If they do rely on it, set those values in plain assignments, outside any"
    ' `if __name__ == "__main__":`.'
)
_REMARKS = (Kind.CHANGED, Kind.MAGIC, Kind.UNNEEDED)


def remarks_on_import(visible: list[Output], attempt: Attempt, has_failed: bool) -> list[str]:
    remarks = dict.fromkeys(fault for output in visible for fault in output.skipped)
    changes, magics, unneeded = ([r for r in remarks if r.kind is kind] for kind in _REMARKS)
    failed = [fault for fault in remarks if fault.kind not in _REMARKS]
    notes = [_later_change(each, attempt) for each in changes[:FAULTS_SHOWN] if has_failed]
    notes += [_failed_statement(fault, attempt) for fault in failed[:FAULTS_SHOWN]]
    if unneeded:
        places = _listed([attempt.program.place(each.place) for each in unneeded])
        notes.append(
            "Code that your graded functions do not seem to need was left out. "
            f"What was skipped begins at {places}." + _IF_IT_WAS_NEEDED * has_failed
        )
    if magics:
        names = _listed(list(dict.fromkeys(f"`{each.detail[:40]}`" for each in magics)))
        notes.append(f"These have no effect when your work is graded, and were skipped: {names}.")
    return notes


def explain_script_fault(fault: Fault, attempt: Attempt, problem: str) -> str:
    """Why a problem's report script could not finish."""
    who = "Your code" if fault.place else "The script, on what your code gave it,"
    story = story_of(fault, who, fault.detail, attempt, concealed=False)
    return f"{story}\nThe report needs a working solution. Try: python3 check.py --only {problem}"


def _later_change(change: Fault, attempt: Attempt) -> str:
    first = attempt.program.place(change.cause.place if change.cause else None)
    return (
        f"`{change.detail[:60]}` is set at {first}, and again at "
        f"{attempt.program.place(change.place)}. Your work is graded as it stands after that later "
        "one, which may be the cause of what fails here. If so, give the later one another name."
    )


def _failed_statement(fault: Fault, attempt: Attempt) -> str:
    if fault.kind is Kind.EXIT:
        fault = Fault(Kind.REFUSED, "it would end the program", fault.place)
    story = story_of(fault, "It", "", attempt, concealed=False)
    if fault.kind is Kind.SYNTAX:
        return f"A cell was skipped, with all that it defines. {story}"
    return f"Code outside your functions was skipped, which costs no points by itself. {story}"


def _listed(items: list[str]) -> str:
    return "; ".join(items[:PLACES_SHOWN]) + ("; and more" if len(items) > PLACES_SHOWN else "")
