"""Points with a metric, or a given matrix: anything that can say how far apart two rows are."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kviz.arrays import Floats, Rows
from kviz.kernels.metric import Metric
from kviz.kernels.scratch import remembered

EPSILON = float(np.finfo(np.float64).eps)
RELATIVE_NOISE = 1e-13


@dataclass(frozen=True, eq=False)
class Space:
    """With a `matrix`, `points` has no columns."""

    points: Floats
    metric: Metric
    matrix: Floats | None = None

    def __len__(self) -> int:
        return len(self.points)

    def between_rows(self, rows: Rows, others: Rows) -> Floats:
        if self.matrix is not None:
            return self.matrix[np.ix_(rows, others)]
        return self.metric.between(self.points[rows], self.points[others])

    def to_rows(self, others: Rows) -> Floats:
        """Every point's dissimilarity to each of `others`."""
        return self.between_rows(np.arange(len(self)), others)

    def pairwise(self) -> Floats:
        if self.matrix is not None:
            return self.matrix
        return remembered(self.fingerprint, lambda: self.metric.between(self.points, self.points))

    def noise(self, dissimilarities: Floats, rows: Rows | slice = slice(None)) -> Floats:
        """How far rounding may have moved a dissimilarity of each row. Closer values are ties."""
        from_coordinates = self._coordinate_noise[rows]
        if self.metric.is_squared:
            from_coordinates = from_coordinates * 2 * np.sqrt(dissimilarities)
        return (from_coordinates + RELATIVE_NOISE * dissimilarities) * (dissimilarities > 0)

    @cached_property
    def _coordinate_noise(self) -> Floats:
        sizes: Floats = np.abs(self.points).sum(axis=1)
        return 2 * EPSILON * sizes

    @cached_property
    def fingerprint(self) -> tuple[object, ...]:
        values = np.ascontiguousarray(self.points if self.matrix is None else self.matrix)
        return hashlib.sha256(values.data).digest(), self.points.shape, self.metric
