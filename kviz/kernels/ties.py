"""The one tie rule: among values equal up to rounding, the first wins."""

import numpy as np

from kviz.arrays import Floats, Labels, Mask, Rows
from kviz.kernels.space import Space


def least(values: Floats, tolerance: float) -> Rows:
    """The flat positions of all the values that tie for least, in order."""
    return np.flatnonzero(values <= values.min() + tolerance)


def nearest_mask(space: Space, table: Floats, rows: Rows | slice = slice(None)) -> Mask:
    """Given the rows' dissimilarities to each center, mark every center that ties for nearest."""
    smallest: Floats = table.min(axis=1)
    return table <= (smallest + space.noise(smallest, rows))[:, None]


def nearest(space: Space, table: Floats, rows: Rows | slice = slice(None)) -> tuple[Labels, Mask]:
    """Each row's nearest center, and whether a tie was broken to choose it."""
    mask = nearest_mask(space, table, rows)
    return mask.argmax(axis=1).astype(np.int8), np.count_nonzero(mask, axis=1) > 1
