"""Dissimilarities between coordinates. Differences come first: an expanded square loses digits."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from kviz.arrays import Floats


@dataclass(frozen=True)
class Metric:
    """The Minkowski distance of order `p`, or the square of the Euclidean one."""

    p: float = 2
    is_squared: bool = False

    def between(self, points: Floats, others: Floats) -> Floats:
        """A row for each of `points` and a column for each of `others`."""
        if self.p == 1:
            return cdist(points, others, "cityblock")
        if self.p == 2:
            return cdist(points, others, "sqeuclidean" if self.is_squared else "euclidean")
        # Dividing by the largest difference keeps high powers from overflowing.
        largest = cdist(points, others, "chebyshev")
        divisor = np.where(largest > 0, largest, 1)
        total = np.zeros_like(largest)
        for ours, theirs in zip(points.T, others.T, strict=True):
            total += (np.abs(ours[:, None] - theirs) / divisor) ** self.p
        return largest * total ** (1 / self.p)

    def paired(self, points: Floats, others: Floats) -> Floats:
        """Each point's dissimilarity to the same row of `others`."""
        return self.between(points - others, np.zeros((1, points.shape[1])))[:, 0]

    def length(self, dissimilarities: Floats) -> Floats:
        return np.sqrt(dissimilarities) if self.is_squared else dissimilarities

    def square(self, dissimilarities: Floats) -> Floats:
        """The terms of J: squared once, whatever the metric."""
        return dissimilarities if self.is_squared else dissimilarities**2
