"""Points with a metric, or a given matrix: anything that can say how far apart two rows are."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kviz.arrays import Floats, Rows
from kviz.kernels.blocks import blocks, shared
from kviz.kernels.metric import Metric
from kviz.kernels.scratch import remembered

EPSILON = float(np.finfo(np.float64).eps)
RELATIVE_NOISE = 1e-13
BAND_ROWS = 128


def coordinate_noise(points: Floats) -> Floats:
    """How far the rounding of its own coordinates may have moved each point."""
    sizes: Floats = np.einsum("...i->...", np.abs(points))
    return 2 * EPSILON * sizes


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
        return self.metric.between(self.points.take(rows, 0), self.points.take(others, 0))

    def to_rows(self, others: Rows) -> Floats:
        """Every point's dissimilarity to each of `others`."""
        if self.matrix is not None:
            return self.matrix[:, others]
        return self.to_centers(self.points[others])

    def to_centers(self, centers: Floats, rows: Rows | slice = slice(None)) -> Floats:
        """The rows' dissimilarities to each center, or a stack of such tables for a stack of runs.

        In memory a center's column is contiguous, so that comparing centers is done on long runs.
        """
        table = self.metric.between(centers.reshape(-1, centers.shape[-1]), self.points[rows])
        return table.reshape(*centers.shape[:-1], -1).swapaxes(-1, -2)

    def pairwise(self) -> Floats:
        if self.matrix is not None:
            return self.matrix
        return remembered(self.fingerprint, lambda: self.among(np.arange(len(self))))

    def among(self, rows: Rows) -> Floats:
        """The rows' dissimilarities to each other. Each pair is measured once."""
        matrix = np.empty((len(rows), len(rows)))

        def fill(band: slice) -> None:
            for block in blocks(band.stop, BAND_ROWS):
                tile = self.between_rows(rows[band], rows[block])
                matrix[band, block], matrix[block, band] = tile, tile.T

        shared(fill, blocks(len(rows), 1, BAND_ROWS), matrix.size)
        return matrix

    def noise(self, dissimilarities: Floats, rows: Rows | slice = slice(None)) -> Floats:
        """How far rounding may have moved a dissimilarity of each row. Closer values are ties."""
        is_all = isinstance(rows, slice) and rows == slice(None)
        from_coordinates = self._coordinate_noise if is_all else coordinate_noise(self.points[rows])
        if self.metric.is_squared:
            from_coordinates = from_coordinates * 2 * np.sqrt(dissimilarities)
        return (from_coordinates + RELATIVE_NOISE * dissimilarities) * (dissimilarities > 0)

    @cached_property
    def _coordinate_noise(self) -> Floats:
        return coordinate_noise(self.points)

    @cached_property
    def fingerprint(self) -> tuple[object, ...]:
        values = np.ascontiguousarray(self.points if self.matrix is None else self.matrix)
        return hashlib.sha256(values.data).digest(), self.points.shape, self.metric
