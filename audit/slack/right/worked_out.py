"""Works the answers out from sample values of y f(x), counted in tenths."""


def place(tenths):
    if tenths >= 10:
        return "on margin" if tenths == 10 else "beyond margin"
    if tenths >= 0:
        return "on boundary" if tenths == 0 else "inside margin"
    return "wrong side"


def describe(holds):
    found = {place(tenths): tenths for tenths in range(-30, 30) if holds(max(0, 10 - tenths) / 10)}
    return {"places": found.keys(), "correct": min(found.values()) >= 0}


def zero_slack():
    return describe(lambda xi: xi == 0)


def small_slack():
    return describe(lambda xi: 0 < xi <= 1)


def large_slack():
    return describe(lambda xi: xi > 1)
