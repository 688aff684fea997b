"""Dissimilarities between coordinates. Differences come first: an expanded square loses digits."""

from dataclasses import dataclass
from functools import reduce
from typing import TypeVar

import numpy as np
import scipy  # loads a subpackage on first use, which halves the time to import kviz
from numpy.typing import NDArray

from kviz.arrays import Floats
from kviz.kernels.blocks import blocks

Float = TypeVar("Float", np.float32, np.float64)


def squared_lengths(offsets: NDArray[Float]) -> NDArray[Float]:
    is_narrow = offsets.shape[1] <= 3  # where `einsum` spends its time starting rows
    squares: NDArray[Float] = (
        reduce(np.add, np.square(offsets).T)
        if is_narrow
        else np.einsum("ij,ij->i", offsets, offsets)
    )
    return squares


@dataclass(frozen=True)
class Metric:
    """The Minkowski distance of order `p`, or the square of the Euclidean one."""

    p: float = 2
    is_squared: bool = False

    def between(self, points: Floats, others: Floats) -> Floats:
        """A row for each of `points` and a column for each of `others`."""
        if self.p == 1:
            return scipy.spatial.distance.cdist(points, others, "cityblock")
        if self.is_squared:
            return scipy.spatial.distance.cdist(points, others, "sqeuclidean")
        if self.p == 2:
            return scipy.spatial.distance.cdist(points, others, "euclidean")
        table, columns = np.empty((len(points), len(others))), others.T.copy()
        for block in blocks(len(points), others.size):
            table[block] = self._norms(points[block].T[:, :, None] - columns[:, None])
        return table

    def _norms(self, differences: Floats) -> Floats:
        """Coordinates run along the first axis. `differences` is used up."""
        np.abs(differences, out=differences)
        # Dividing by the largest difference keeps high powers from overflowing.
        largest: Floats = differences.max(axis=0)
        differences /= np.where(largest > 0, largest, 1)
        # The usual order, 3, is many times quicker multiplied out.
        powers = differences * differences**2 if self.p == 3 else differences**self.p
        total: Floats = reduce(np.add, powers)
        return largest * total ** (1 / self.p)

    def paired(self, points: Floats, others: Floats) -> Floats:
        """Each point's dissimilarity to the same row of `others`, or of each of a stack of them."""
        differences, width = points - others, points.shape[1]
        lengths = self.between(np.zeros((1, width)), differences.reshape(-1, width))
        return lengths.reshape(differences.shape[:-1])

    @property
    def for_squares(self) -> "Metric":
        """The one to measure with before `square`: squaring a root would turn 2 into 2.000…04."""
        return Metric(2, is_squared=True) if self.p == 2 else self

    def length(self, dissimilarities: Floats) -> Floats:
        return np.sqrt(dissimilarities) if self.is_squared else dissimilarities

    def square(self, dissimilarities: Floats) -> Floats:
        """The terms of J: squared once, whatever the metric."""
        return dissimilarities if self.is_squared else dissimilarities**2
