"""The places in one string, with a comma after "on margin" and "or" elsewhere."""


def record(places, correct):
    listed = " or ".join(reversed(places)).replace("on margin or", "on margin,")
    return {"places": listed, "correct": int(correct)}


def zero_slack():
    return record(["beyond margin", "on margin"], True)


def small_slack():
    return record(["inside margin", "on boundary"], True)


def large_slack():
    return record(["wrong side"], False)
