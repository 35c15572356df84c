"""Words and stray spaces."""


def matching():
    return {
        "Scenario 1": "plot e",
        "Scenario 2": "Plot B",
        "Scenario 3": " f",
        "Scenario 4": "d ",
        "Scenario 5": "a.",
    }
