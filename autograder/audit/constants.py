"""Submissions that have the form of the reference's results, and nothing but constants in them."""

from collections.abc import Sequence

# What fills a matrix, a vector and a number, as expressions in the `shape` and its first size `n`.
_IDENTITY = "np.eye(*shape[-2:])"
_FILLINGS = {
    "zeros": ("0", "0", "0"),
    "ones": ("1", "1", "1"),
    "minus ones": ("-1", "-1", "-1"),
    "halves": ("1 / 2", "1 / 2", "1 / 2"),
    "1/n and 0": ("1 / n", "1 / n", "0"),
    "zeros and 1": ("0", "0", "1"),
    "identity and 0": (_IDENTITY, "0", "0"),
    "identity and 1": (_IDENTITY, "1", "0"),
    "identity and -1": (_IDENTITY, "-1", "0"),
}

# It follows the reference in one file, so it adds only two names to that file's.
_WRAPPER = '''
_at_work = []  # while the reference runs, its functions must give each other real results


def _constant(graded):
    import copy, inspect, numbers, types
    from collections.abc import Iterable, Mapping

    import numpy as np
    import scipy.sparse as sp

    def filling(shape):
        if not shape:
            return {number}
        n = shape[0] or 1
        return {vector} if len(shape) == 1 else {matrix}

    def filled(value, within=()):
        """`within` is the shape of the sequence that holds `value`."""
        if value is None:
            return None
        if isinstance(value, (str, bytes)):
            return value[:0]
        if isinstance(value, (numbers.Number, np.generic)):
            return type(value)(filling(within))
        if sp.issparse(value):  # it may be too large to fill, so only its diagonal is
            corner = np.max(filling((value.shape[0], 1)))
            return corner * sp.eye_array(*value.shape, format="csr")
        if hasattr(value, "__array__"):
            array = np.asarray(value)
            return np.full(array.shape, filling(array.shape), array.dtype)
        if callable(value):
            return wrapped(value)
        if isinstance(value, Mapping):
            return dict(zip(value, map(filled, value.values())))
        if hasattr(value, "_fields"):  # a named tuple
            return value._make(map(filled, value))
        if isinstance(value, Iterable):
            items = list(value)
            parts = [filled(item, (len(items),)) for item in items]
            return tuple(parts) if isinstance(value, tuple) else parts
        fields = getattr(value, "__slots__", None) or vars(value)
        return types.SimpleNamespace(**filled({{name: getattr(value, name) for name in fields}}))

    def private(argument):
        """A copy, so that no driver sees the reference change an argument or call it."""
        if not (inspect.isfunction(argument) and argument.__closure__):
            return copy.deepcopy(argument)
        cells = tuple(types.CellType(copy.deepcopy(c.cell_contents)) for c in argument.__closure__)
        code, defaults = argument.__code__, argument.__defaults__
        return types.FunctionType(code, argument.__globals__, None, defaults, cells)

    def wrapped(function):
        def answer(*arguments, **keywords):
            if _at_work:
                return function(*arguments, **keywords)
            if function is graded and not inspect.signature(graded).parameters:
                raise NotImplementedError  # a constant is its right answer
            _at_work.append(function)
            try:
                return filled(function(*map(private, arguments), **keywords))
            finally:
                _at_work.pop()

        return answer

    return wrapped(graded)
'''


def constant_answers(reference: str, functions: Sequence[str]) -> dict[str, str]:
    """The source of each constant submission, by name. `functions` are the graded ones."""
    replacements = "".join(f"{name} = _constant({name})\n" for name in functions)
    answers = {}
    for name, (matrix, vector, number) in _FILLINGS.items():
        wrapper = _WRAPPER.format(matrix=matrix, vector=vector, number=number)
        answers[name] = f"{reference}\n\n{wrapper}\n\n{replacements}"
    return answers
