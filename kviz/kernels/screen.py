"""A quick look at Euclidean distances in single precision, which says how far it can be trusted.

|x − c|² = |x|² − 2x·c + |c|² is one matrix product. Its error is at most a small multiple of
|x|² + |x − c|², with x measured from the middle of the data; the slack leaves that much out.
"""

import numpy as np
from numpy.typing import NDArray

from kviz.arrays import Floats, Labels, Rows
from kviz.kernels.blocks import blocks
from kviz.kernels.metric import squared_lengths
from kviz.kernels.space import coordinate_noise

Singles = NDArray[np.float32]

ROUNDING = 2.0**-24
UNDERFLOW = 1e-30
# Coordinates are clipped so that their squares stay finite. A distance that clipping has changed
# comes out, with its error, above FARTHEST, and none that long is trusted.
CLIP = 1e17
FARTHEST = 1e13
MIDDLE_SAMPLE = 64
# Above this many multiplications BLAS wakes its threads, which spin and starve other requests.
PRODUCT_CELLS = 2**18


class Screen:
    def __init__(self, points: Floats) -> None:
        count, width = points.shape
        sample = np.sort(points[:: max(1, count // MIDDLE_SAMPLE)], axis=0)
        self._middle = sample[len(sample) // 2]
        self._tie = min(2 * float(coordinate_noise(self._middle)), FARTHEST)
        self._error = 12 * (width + 4) * ROUNDING  # as a share of |x|²
        # A row is x, 1, |x|²; the last is raised by the error, so no product comes out too low.
        self._lifted = np.empty((count, width + 2), np.float32)
        parts = blocks(count, width)
        middles = np.tile(self._middle, (parts[0].stop, 1))  # broadcasting short rows is slow
        for block in parts:
            lifted = self._lifted[block]
            offsets = _singles(points[block] - middles[: len(lifted)])
            lifted[:, :-2], lifted[:, -2] = offsets, 1
            lifted[:, -1] = squared_lengths(offsets) * (1 + self._error) + UNDERFLOW

    def lift(self, centers: Floats) -> Singles:
        """Centers, or a stack of them for many runs, as `nearest` takes them: coordinates first."""
        offsets = _singles(centers - self._middle).T
        lifted = np.empty((len(offsets) + 2, *offsets.shape[1:]), np.float32)
        lifted[:-2], lifted[-2], lifted[-1] = -2 * offsets, np.square(offsets).sum(axis=0), 1
        return lifted

    def nearest(self, lifted: Singles, rows: Rows | slice) -> tuple[Labels, Singles]:
        """Each row's nearest center and its slack. Without slack, the label is only a guess."""
        points = self._lifted[rows] if isinstance(rows, slice) else self._lifted.take(rows, axis=0)
        width, k = lifted.shape[:2]
        centers = lifted.reshape(width, -1).T
        table = np.empty((len(centers), len(points)), np.float32)
        for block in blocks(len(points), centers.size, PRODUCT_CELLS):
            np.matmul(centers, points[block].T, out=table[:, block])
        labels, own, other = _two_least(table.reshape(*lifted.shape[1:], -1))
        other -= points[:, -1] * (2 * self._error) + 2 * UNDERFLOW
        np.sqrt(other.clip(0, FARTHEST**2, out=other), out=other)
        # The error as a share of a distance, with that of the bits that carry the label.
        margin = 2 * (width + k + 6) * ROUNDING
        return labels, other * (1 - margin) - np.sqrt(own) * (1 + margin) - self._tie


def _singles(offsets: Floats) -> Singles:
    return offsets.clip(-CLIP, CLIP, out=offsets).astype(np.float32)


def _two_least(table: Singles) -> tuple[Labels, Singles, Singles]:
    """The row of each column's least value, that value and the next. `table` is used up.

    Positive floats sort as their bits do, so the row's number can ride in the lowest bits.
    """
    bits, low_bits = table.view(np.uint32), (1 << (len(table) - 1).bit_length()) - 1
    bits &= 0xFFFF_FFFF - low_bits
    bits |= np.arange(len(table), dtype=np.uint32).reshape(-1, *[1] * (table.ndim - 1))
    first = bits.min(axis=0)
    above = first + 1
    bits -= above  # the least wraps around, and becomes the greatest
    second = bits.min(axis=0) + above
    return first.astype(np.int8) & low_bits, first.view(np.float32), second.view(np.float32)
