"""Running totals from which means and the Euclidean J follow, updated from moved points alone."""

import math

import numpy as np

from kviz.arrays import Floats, Labels, Mask, Rows
from kviz.kernels.blocks import blocks
from kviz.kernels.means import cluster_means, cluster_sums
from kviz.kernels.metric import squared_lengths

# The squares that have passed through a cluster may reach this multiple of its scatter, which
# costs two of the sixteen digits.
MOST_WEAR = 100
SUMS, SQUARES, SIZE = slice(-2), -2, -1


class Tally:
    """For each cluster: the sums of offsets from an anchor and of their squares, and its size."""

    def __init__(self, points: Floats, labels: Labels, anchors: Floats) -> None:
        self._points, self._anchors = points, anchors
        self._totals = _totals(points, labels, anchors)
        self._sums, self._squares, self._sizes = (self._totals[:, c] for c in (SUMS, SQUARES, SIZE))
        self._wear = self._squares.copy()
        self._mend(labels)

    @property
    def sizes(self) -> Rows:
        return self._sizes.astype(np.intp)

    def transfer(self, rows: Rows, before: Labels, after: Labels) -> None:
        """`rows` are those whose labels differ between `before` and `after`."""
        # One pass does both halves: the clusters are numbered again from k for the leavers.
        k, anchors = len(self._anchors), np.concatenate([self._anchors, self._anchors])
        labels = np.array([after[rows], before[rows] + k])
        moved = _totals(self._points.take(rows, axis=0), labels, anchors)
        self._totals += moved[:k] - moved[k:]
        self._wear += moved[:k, SQUARES] + moved[k:, SQUARES]
        self._mend(after)

    def means(self, centers: Floats) -> Floats:
        """An empty cluster keeps its center."""
        sizes = self._sizes[:, None]
        return np.where(sizes, self._anchors + self._sums / np.maximum(sizes, 1), centers)

    def cost(self, centers: Floats) -> float:
        shifts = centers - self._anchors
        gains = np.vecdot(shifts, 2 * self._sums - self._sizes[:, None] * shifts)
        return math.fsum((self._squares - gains).tolist())

    def _mend(self, labels: Labels) -> None:
        """Count afresh, from its mean, any cluster in which cancellation has taken many digits."""
        scatters = self._squares - np.vecdot(self._sums, self._sums) / np.maximum(self._sizes, 1)
        worn: Mask = self._wear > MOST_WEAR * scatters
        if not np.count_nonzero(worn):
            return
        rows = np.flatnonzero(worn[labels])
        members, labels = self._points.take(rows, axis=0), labels[rows]
        if len(rows):
            self._anchors = cluster_means(members, labels, self._anchors)
        self._totals[worn] = _totals(members, labels, self._anchors)[worn]
        self._wear[worn] = self._squares[worn]


def _totals(points: Floats, labels: Labels, anchors: Floats) -> Floats:
    """A row for each cluster. With a stack of labels, a point counts once for each of them."""
    k, width = anchors.shape
    totals = np.zeros((k, width + 2))
    for block in blocks(len(points), width):
        clusters = labels[..., block].astype(np.intp)
        offsets = anchors.take(clusters, axis=0)
        np.subtract(points[block], offsets, out=offsets)
        clusters, offsets = clusters.ravel(), offsets.reshape(-1, width)
        totals[:, SUMS] += cluster_sums(offsets, clusters, k)
        totals[:, SQUARES] += np.bincount(clusters, squared_lengths(offsets), k)
        totals[:, SIZE] += np.bincount(clusters, minlength=k)
    return totals
