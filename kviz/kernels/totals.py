"""Running totals from which means and the Euclidean J follow, updated from moved points alone.

For each cluster and column they hold the sum of its members' offsets from an anchor, and the sum
of the squares of those.
"""

from collections.abc import Iterable

import numpy as np

from kviz.arrays import Floats, Labels, Rows
from kviz.kernels.blocks import parts_for, shared
from kviz.kernels.gathering import AHEAD, prefetch
from kviz.kernels.jit import InLabels, InRows, InTable, OutTable
from kviz.kernels.lanes import add_at, each, unsigned
from kviz.kernels.means import SUBTOTAL_ROWS, add_table
from kviz.kernels.space import RELATIVE_NOISE, place_noise
from kviz.kernels.warming import Loop

# The squares that have passed through a cluster may reach this multiple of its scatter, which
# costs two of the sixteen digits.
MOST_WEAR = 100
NO_LABELS: Labels = np.empty(0, np.int8)


class RunningTotals:
    def __init__(self, points: Floats, anchors: Floats) -> None:
        k, width = anchors.shape
        self._points, self._anchors = points, anchors.copy()
        # A line for all who ever joined each cluster, and then one for all who left it: their
        # sums, their squares and their count.
        self._totals = np.zeros((2 * k, 2 * width + 1))

    @property
    def sizes(self) -> Rows:
        joined, left = self._totals[:, -1].reshape(2, -1).astype(np.intp)
        sizes: Rows = joined - left
        return sizes

    def flow(self, rows: Rows, before: Labels, after: Labels) -> Floats:
        """What the rows' moves would add. With NO_LABELS `before`, they only join."""
        return _flow(self._points, rows, before, after, self._anchors)

    def add(self, flows: Iterable[Floats], labels: Labels) -> None:
        """Take in the flows that lead to `labels`."""
        for flow in flows:
            self._totals += flow
        # Where cancellation has taken many digits, count afresh from a member. If that was an
        # outlier, it has at least given a good mean to count from.
        if len(worn := _worn(self._totals)):
            firsts = [(labels == cluster).argmax() for cluster in worn.tolist()]
            self._recount(worn, labels, self._points[firsts])
            if len(worn := _worn(self._totals)):
                self._recount(worn, labels, self.means(self._anchors)[worn])

    def means(self, centers: Floats) -> Floats:
        """A cluster keeps its center if it is empty, or would move it by no more than rounding."""
        means = centers.copy()
        _fill_means(means, self._totals, self._anchors)
        return means

    def cost(self, centers: Floats) -> float:
        return _cost(centers, self._totals, self._anchors)

    def _recount(self, clusters: Rows, labels: Labels, anchors: Floats) -> None:
        self._anchors[clusters] = anchors
        self._totals[clusters] = self._totals[len(self._anchors) + clusters] = 0
        rows = np.concatenate([np.flatnonzero(labels == cluster) for cluster in clusters.tolist()])
        cells = 4 * len(rows) * (self._points.shape[1] + 4)
        parts = [rows[part] for part in parts_for(len(rows), cells)]
        self._totals += sum(shared(lambda part: self.flow(part, NO_LABELS, labels), parts, cells))


@Loop
def _flow(
    points: InTable, rows: InRows, before: InLabels, after: InLabels, anchors: InTable
) -> Floats:
    k, width = anchors.shape
    flow = np.zeros((2 * k, 2 * width + 1))
    for start in range(0, len(rows), SUBTOTAL_ROWS):
        part = rows[start : start + SUBTOTAL_ROWS]
        later = rows[min(start + AHEAD, len(rows) - len(part)) :]
        for side in range(2 if len(before) else 1):
            labels, totals = before if side else after, flow[side * k : side * k + k]
            sums, squares, sizes = np.zeros((k, width)), np.zeros((k, width)), np.zeros((k, 1))
            for i in each(len(part)):
                row = unsigned(part[i])
                cluster = unsigned(labels[row])
                prefetch(points, later[i])
                add_at(sizes, cluster, 0, 1.0)
                for column in each(width):
                    offset = points[row, column] - anchors[cluster, column]
                    add_at(sums, cluster, column, offset)
                    add_at(squares, cluster, column, offset * offset)
            add_table(totals[:, :width], sums)
            add_table(totals[:, width:-1], squares)
            add_table(totals[:, -1:], sizes)
    return flow


@Loop
def _worn(totals: InTable) -> Rows:
    k, width = len(totals) // 2, totals.shape[1] // 2
    joined, left = totals[:k], totals[k:]
    worn, count = np.empty(k, np.intp), 0
    for cluster in range(k):
        size = max(1.0, joined[cluster, -1] - left[cluster, -1])
        wear = scatter = 0.0
        for column in range(width):
            total = joined[cluster, column] - left[cluster, column]
            come, gone = joined[cluster, width + column], left[cluster, width + column]
            wear += come + gone
            scatter += come - gone - total * total / size
        if wear > MOST_WEAR * scatter:
            worn[count] = cluster
            count += 1
    return worn[:count]


@Loop
def _fill_means(means: OutTable, totals: InTable, anchors: InTable) -> None:
    joined, left = totals[: len(means)], totals[len(means) :]
    width = means.shape[1]
    mean = np.empty(width)
    for cluster in range(len(means)):
        size = joined[cluster, -1] - left[cluster, -1]
        if not size:
            continue
        shift = noise = 0.0
        for column in range(width):
            total = joined[cluster, column] - left[cluster, column]
            wear = joined[cluster, width + column] + left[cluster, width + column]
            error = RELATIVE_NOISE * np.sqrt(wear / size)
            value = anchors[cluster, column] + total / size
            mean[column] = value if abs(value) > error else 0.0  # as it is on paper
            shift = max(shift, abs(mean[column] - means[cluster, column]))
            noise = max(noise, error)
        # Totals begun afresh after an edit round otherwise than those that gave the center.
        if shift > noise + place_noise(mean):
            for column in range(width):
                means[cluster, column] = mean[column]


@Loop
def _cost(centers: InTable, totals: InTable, anchors: InTable) -> float:
    (k, width), cost = centers.shape, 0.0
    joined, left = totals[:k], totals[k:]
    for cluster in range(k):
        size = joined[cluster, -1] - left[cluster, -1]
        for column in range(width):
            total = joined[cluster, column] - left[cluster, column]
            squares = joined[cluster, width + column] - left[cluster, width + column]
            shift = centers[cluster, column] - anchors[cluster, column]
            cost += squares - shift * (2 * total - size * shift)
    return float(cost)
