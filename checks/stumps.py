"""What a stump means. Stumps are compared by how they label the rows, never by their numbers."""

import numpy as np


def labellings(stumps: np.ndarray, X: np.ndarray) -> np.ndarray:
    """A row for each stump, and a column for each row of X."""
    dims, thresholds, left, right = stumps.T[:, :, None]
    goes_left: np.ndarray = X.T[dims[:, 0].astype(int)] <= thresholds
    return np.asarray(np.where(goes_left, left, right))


def misread_labellings(stumps: np.ndarray, X: np.ndarray, label: int | None) -> np.ndarray:
    """As if a row on a threshold got this label from every stump; for None, as if it went right."""
    dims, thresholds, _, right = stumps.T[:, :, None]
    is_on_threshold = X.T[dims[:, 0].astype(int)] == thresholds
    return np.where(is_on_threshold, right if label is None else label, labellings(stumps, X))


def labelling_key(labels: np.ndarray) -> str:
    return np.packbits(labels > 0).tobytes().hex()


def splits(stumps: np.ndarray, X: np.ndarray) -> set[tuple[int, int, int]]:
    """(dim, number of rows on the left, left label) for each stump that divides the rows."""
    found = set()
    for dim, column in enumerate(np.sort(X, axis=0).T):
        _, thresholds, left, _ = stumps[(stumps[:, 0] == dim) & (stumps[:, 2] != stumps[:, 3])].T
        counts = np.searchsorted(column, thresholds, side="right")
        found |= {
            (dim, int(k), int(s)) for k, s in zip(counts, left, strict=True) if 0 < k < len(X)
        }
    return found
