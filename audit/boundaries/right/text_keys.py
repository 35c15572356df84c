"""Keys as text, and letters as the figure prints them."""


def matching():
    return {"1": "(e)", "2": "(b)", "3": "(f)", "4": "(d)", "5": "(a)"}
