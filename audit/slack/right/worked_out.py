"""Works the answers out from sample values of y f(x)."""

SAMPLES = {
    "beyond margin": 2,
    "on margin": 1,
    "inside margin": 0.5,
    "on boundary": 0,
    "wrong side": -1,
}


def describe(holds):
    found = {name: m for name, m in SAMPLES.items() if holds(max(0, 1 - m))}
    return {"places": found.keys(), "correct": all(m > 0 for m in found.values() if m)}


def zero_slack():
    return describe(lambda xi: xi == 0)


def small_slack():
    return describe(lambda xi: 0 < xi <= 1)


def large_slack():
    return describe(lambda xi: xi > 1)
