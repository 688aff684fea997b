"""Squared Euclidean distances to many centers in about half the time, with their possible error.

With m the centers' middle, |x − c|² = |x − m|² + x · 2(m − c) + (c − m) · (c + m), and the middle
term is one fused operation for each column. It loses digits, so it settles only clear cases.
"""

import numpy as np

from kviz.arrays import Floats
from kviz.kernels.jit import fused_helper, helper
from kviz.kernels.lanes import each
from kviz.kernels.metric import measure
from kviz.kernels.space import EPSILON

# With fewer centers, or fewer coordinates among them, measuring is as quick.
FEWEST_CENTERS = 8
FEWEST_COORDINATES = 400
# Covers squares too small to keep their digits.
LEAST_ERROR = 1e-300
NO_EXPANSION: Floats = np.empty((0, 0))


def pays_to_estimate(centers: Floats, p: float) -> bool:
    return p == 2 and len(centers) >= FEWEST_CENTERS and centers.size >= FEWEST_COORDINATES


def expansion_of(centers: Floats) -> Floats:
    """A line for each center, of its factors and its last term, padded with zeros to fours.

    One more line has m, and the size of the terms that do not depend on the point.
    """
    k, width = centers.shape
    middle = centers.sum(axis=0) / k
    arms = centers - middle
    reach = np.sqrt((arms * arms).sum(axis=1).max())
    lines = np.zeros((k + -k % 4 + 1, width + -width % 4 + 1))
    lines[:k, :width], lines[:k, -1] = -2 * arms, (arms * (centers + middle)).sum(axis=1)
    lines[-1, :width], lines[-1, -1] = middle, reach * (reach + 2 * np.sqrt(middle @ middle))
    return lines


@helper
def estimate(block: Floats, width: int, expansion: Floats, table: Floats, errors: Floats) -> None:
    """Fill a line of `table` for each center, and `errors` with how far off a point's may be."""
    count, centers, size = len(errors), len(expansion) - 1, expansion[-1, -1]
    measure(block, expansion[-1, :width], 2.0, True, errors)
    for column in range(width, width + -width % 4):
        for i in each(count):
            block[column, i] = 0.0
    for cluster in range(centers):
        line, last_term = table[cluster], expansion[cluster, -1]
        for i in each(count):
            line[i] = errors[i] + last_term
    for cluster in range(0, centers, 4):
        for column in range(0, width, 4):
            _add_products(expansion[cluster:, column:], block[column:], count, table[cluster:])
    # Each sum rounds once for each column. This is twice what all of that can come to.
    rounding = 4 * (width + 5) * EPSILON
    for i in each(count):
        errors[i] = rounding * (errors[i] + size) + LEAST_ERROR


@fused_helper
def _add_products(factors: Floats, block: Floats, count: int, table: Floats) -> None:
    """Four centers by four columns, so that each value read serves several products."""
    a = factors[0, 0], factors[0, 1], factors[0, 2], factors[0, 3]
    b = factors[1, 0], factors[1, 1], factors[1, 2], factors[1, 3]
    c = factors[2, 0], factors[2, 1], factors[2, 2], factors[2, 3]
    d = factors[3, 0], factors[3, 1], factors[3, 2], factors[3, 3]
    for i in each(count):
        w, x, y, z = block[0, i], block[1, i], block[2, i], block[3, i]
        table[0, i] = table[0, i] + a[0] * w + a[1] * x + a[2] * y + a[3] * z
        table[1, i] = table[1, i] + b[0] * w + b[1] * x + b[2] * y + b[3] * z
        table[2, i] = table[2, i] + c[0] * w + c[1] * x + c[2] * y + c[3] * z
        table[3, i] = table[3, i] + d[0] * w + d[1] * x + d[2] * y + d[3] * z
