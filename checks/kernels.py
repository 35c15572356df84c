"""The rubric for kernels.py (ps3 1.2).

The cubic kernel's values are worked out here, from the steps that built it. So a function that has
the right values but does not come from the rules earns nothing.
"""

import numpy as np

from autograder.kit import Answer, Case, Failure, Mismatch, Mistake, Rubric, Tolerance, distance

VALUES = Tolerance("kernel values, relative", 1e-3)

MISTAKES: dict[str, str | Mistake] = {
    "features_joined": "Putting two feature vectors end to end gives the sum of their kernels.",
    "paired_by_position": Mistake(
        "You pair each entry with the one at the same position only. Every pair (i, j) needs a "
        "component, and the two vectors may differ in length.",
        r"product_features: .*(could not be broadcast|not aligned|mismatch in its core)",
    ),
    "pairs_left_out": "You keep only half of the pairs. (i, j) and (j, i) are different features.",
    "entries_added": "You add the two entries of each pair, which does not multiply the kernels.",
    "one_map_twice": "You use one of the two feature vectors twice.",
    "not_by_the_rules": "A function of your own is not known to be a kernel. Start from `constant` "
    "and `linear`, and combine them only by `scale`, `add` and `multiply`.",
    "not_a_kernel": "The rules take and return kernels, not numbers. Return the last one you make.",
    "operators": Mistake(
        "Kernels do not combine by +, * or **. Name each rule by calling it.",
        r"unsupported operand.*'Kernel'",
    ),
    "scale_arguments": Mistake(
        "In scale(f, K), f is a function from one point to a number, and K is a kernel.",
        r"scale\(f, K\) takes",
    ),
    "f_gives_a_vector": "The scaling rule multiplies a kernel by numbers; it cannot replace x by "
    "another vector. Your f must return one number.",
    "not_normalised": "Your kernel changes with the lengths of the points. Nothing "
    "divides by them.",
    "wrong_factor": "Your f has the wrong power of |x|. The rule applies it once for each point.",
    "scaled_too_late": "You scale the constant term too. See which term the lengths divide.",
    "wrong_degree": "Your kernel has the wrong degree. Count its factors.",
    "constant_misplaced": "Your 1 is missing, or is outside the cube.",
}
rubric = Rubric("Building kernels (ps3 1.2)", MISTAKES)


@rubric.check(points=2.5)
def product(case: Case, features: Answer) -> None:
    """1.2a: the features' inner products equal K1 K2

    Write K1(x, z) K2(x, z) as a double sum, and split each term into a part in x and a part in z.
    """
    first, *others = (flat(each) for each in features.items(len(case.expected)))
    if any(len(row) != len(first) for row in others):
        raise Failure("Your feature vectors differ in length from point to point; expected one.")
    rows = np.array([first, *others])
    require_values(case, rows @ rows.T, "features' inner product")


@rubric.check(points=5)
def cubic(case: Case, steps: Answer) -> None:
    """1.2b: the rules, as you apply them, give the normalised cubic kernel

    Write down the formula after each of your steps, and compare the last with the target.
    """
    matrices: list[np.ndarray] = []
    for step in steps.items():
        matrices.append(apply_rule(case, step, matrices))
    if not matrices:
        raise steps.malformed("a kernel")
    require_values(case, matrices[-1], "kernel")


def flat(features: Answer) -> np.ndarray:
    """The features are doubly indexed, so they may come as a matrix."""
    return Answer(features.value, "the result of `product_features`").matrix().ravel()


def apply_rule(case: Case, step: Answer, earlier: list[np.ndarray]) -> np.ndarray:
    """The kernel matrix after one step."""
    rule = step["rule"].text()
    if rule == "constant":
        return np.ones_like(case.linear)
    if rule == "linear":
        return case.linear
    if rule == "own function":
        message = "Your kernel is or holds a function that no rule made; expected the rules alone."
        raise Failure(message, "not_by_the_rules")
    numbers = list(step["parts"].vector()) if rule in ("scale", "add", "multiply") else []
    if not numbers or not set(numbers) <= set(range(len(earlier))):
        message = "You return, or pass to a rule, a value that is no kernel; expected a kernel."
        raise Failure(message, "not_a_kernel")
    parts = np.array([earlier[int(number)] for number in numbers])
    if rule == "scale":
        f = factors(case, step["f"])
        return np.outer(f, f) * parts[0]
    return parts.sum(axis=0) if rule == "add" else parts.prod(axis=0)


def factors(case: Case, f: Answer) -> np.ndarray:
    values = [
        Answer(each.value, "the result of your f").vector() for each in f.items(len(case.linear))
    ]
    for value in values:
        if len(value) != 1:
            raise Failure(f"Your f returns {len(value)} numbers; expected 1.", "f_gives_a_vector")
    return np.concatenate(values)


def require_values(case: Case, values: np.ndarray, what: str) -> None:
    if not VALUES.allows(distance(values, case.expected)):
        i, j = np.unravel_index(np.abs(values - case.expected).argmax(), values.shape)
        like = VALUES.matches(values, case.slips)
        raise Mismatch(f"{what} at points {i} and {j}", values[i, j], case.expected[i, j], like)
