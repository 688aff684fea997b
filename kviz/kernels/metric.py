"""Dissimilarities between coordinates. Differences come first: an expanded square loses digits."""

from dataclasses import dataclass

import numpy as np

from kviz.arrays import Floats
from kviz.kernels.jit import InTable, OutTable, helper
from kviz.kernels.lanes import LANES, each, greater, unsigned
from kviz.kernels.powers import raise_ratios
from kviz.kernels.warming import Loop

# A block has a line for each coordinate of its points, and these more to work in.
SPARE_LINES = 3
# Lines of just LANES would all compete for the same few places in the cache.
LINE_LENGTH = LANES + 8


@dataclass(frozen=True)
class Metric:
    """The Minkowski distance of order `p`, or the square of the Euclidean one."""

    p: float = 2
    is_squared: bool = False

    @property
    def form(self) -> tuple[float, bool]:
        """As loops take it."""
        return float(self.p), self.is_squared

    def between(self, points: Floats, others: Floats) -> Floats:
        """A row for each of `points` and a column for each of `others`. Long rows are quickest."""
        table = np.empty((len(points), len(others)))
        _fill(table, as_table(points), as_table(others), *self.form)
        return table

    def paired(self, points: Floats, others: Floats) -> Floats:
        """Each point's dissimilarity to the same row of `others`."""
        lengths: Floats = self.between(np.zeros((1, points.shape[1])), points - others)[0]
        return lengths

    @property
    def for_squares(self) -> "Metric":
        """The one to measure with before `square`: squaring a root would turn 2 into 2.000…04."""
        return SQUARED if self.p == 2 else self

    def length(self, dissimilarities: Floats) -> Floats:
        return np.sqrt(dissimilarities) if self.is_squared else dissimilarities

    def square(self, dissimilarities: Floats) -> Floats:
        """The terms of J: squared once, whatever the metric."""
        return dissimilarities if self.is_squared else dissimilarities**2


SQUARED = Metric(2, is_squared=True)


def as_table(values: Floats) -> Floats:
    """In the form that loops take."""
    return np.ascontiguousarray(values, np.float64)


@Loop
def _fill(table: OutTable, points: InTable, others: InTable, p: float, is_squared: bool) -> None:
    assert points.shape[1] == others.shape[1]
    block = np.empty((others.shape[1] + SPARE_LINES, LINE_LENGTH))
    for start in range(0, len(others), LANES):
        transpose(others[start : start + LANES], block)
        _fill_columns(table, start, points, block, p, is_squared)


@helper
def _fill_columns(
    table: Floats, start: int, points: Floats, block: Floats, p: float, is_squared: bool
) -> None:
    for row in range(len(points)):
        measure(block, points[row], p, is_squared, table[row, start : start + LANES])


@helper
def transpose(points: Floats, block: Floats) -> None:
    """Lay the points out as `measure` takes them."""
    for column in range(unsigned(points.shape[1])):
        for i in each(len(points)):
            block[column, i] = points[i, column]


@helper
def measure(block: Floats, place: Floats, p: float, is_squared: bool, out: Floats) -> None:
    """Fill `out` with the dissimilarities between the points in `block` and `place`."""
    count = len(out)
    if p == 2:
        _sum_squares(block, place, out)
        if not is_squared:
            for i in each(count):
                out[i] = np.sqrt(out[i])
    elif p == 1:
        for column in range(len(place)):
            coordinate = place[column]
            for i in each(count):
                out[i] = (out[i] if column else 0.0) + abs(block[column, i] - coordinate)
    else:
        _measure_minkowski(block, place, p, out)


@helper
def _sum_squares(block: Floats, place: Floats, out: Floats) -> None:
    """Four columns at a time while they last, then two, which spares most of the writing."""
    width = len(place)
    for column in range(0, width - 3, 4):
        first, second = place[column], place[column + 1]
        third, fourth = place[column + 2], place[column + 3]
        for i in each(len(out)):
            a, b = block[column, i] - first, block[column + 1, i] - second
            c, d = block[column + 2, i] - third, block[column + 3, i] - fourth
            out[i] = (out[i] if column else 0.0) + a * a + b * b + c * c + d * d
    for column in range(width - width % 4, width - 1, 2):
        first, second = place[column], place[column + 1]
        for i in each(len(out)):
            a, b = block[column, i] - first, block[column + 1, i] - second
            out[i] = (out[i] if column else 0.0) + a * a + b * b
    for column in range(width - width % 2, width):
        first = place[column]
        for i in each(len(out)):
            a = block[column, i] - first
            out[i] = (out[i] if column else 0.0) + a * a


@helper
def _measure_minkowski(block: Floats, place: Floats, p: float, out: Floats) -> None:
    count = len(out)
    # Dividing by the largest difference keeps high powers from overflowing.
    largest, ratios, powers = block[-1, :count], block[-2, :count], block[-3, :count]
    for i in each(count):
        out[i], largest[i] = 0.0, 5e-324  # the least that can be divided by
    for column in range(len(place)):
        coordinate = place[column]
        for i in each(count):
            largest[i] = greater(largest[i], abs(block[column, i] - coordinate))
    for column in range(len(place)):
        coordinate = place[column]
        for i in each(count):
            ratios[i] = abs(block[column, i] - coordinate) / largest[i]
        raise_ratios(ratios, p, powers)
        for i in each(count):
            out[i] += powers[i]
    for i in each(count):
        # Unlike `power`, this is the C library's `pow` on every processor, as it is in Numba.
        out[i] = largest[i] * np.float_power(out[i], 1 / p)
