"""Each cluster's sums, mean and median, and the cost of a clustering, from scratch."""

import numpy as np

from kviz.arrays import Floats, Labels, Rows
from kviz.kernels.jit import InLabels, InTable, OutTable, helper
from kviz.kernels.lanes import LANES, add_at, each, highest, unsigned
from kviz.kernels.metric import LINE_LENGTH, SPARE_LINES, as_table, measure
from kviz.kernels.space import EPSILON, Space
from kviz.kernels.warming import Loop

SUSPICIOUSLY_SMALL = 1e-9
# Long sums are made of subtotals over this many rows, or their rounding would outgrow a tie.
SUBTOTAL_ROWS = 2_048


def cluster_sums(values: Floats, labels: Labels | Rows, k: int) -> Floats:
    sums = np.zeros((k, values.shape[1]))
    _add_rows(sums, as_table(values), np.ascontiguousarray(labels, np.int8))
    return sums


def cluster_means(points: Floats, labels: Labels, centers: Floats) -> Floats:
    """An empty cluster keeps its center."""
    means = centers.copy()
    _move_to_means(means, points, labels)
    return means


def cluster_medians(points: Floats, labels: Labels, centers: Floats) -> Floats:
    """In every column; the midpoint, for an even count. An empty cluster keeps its center."""
    medians = centers.copy()
    for cluster in np.flatnonzero(np.bincount(labels)):
        medians[cluster] = np.median(points[labels == cluster], axis=0)
    return medians


def squared_error(space: Space, labels: Labels, centers: Floats) -> float:
    """The cost J."""
    p = float(space.metric.p)
    return _cost(space.points, labels, as_table(centers), p, p == 2, p != 2)


def total_distance(space: Space, labels: Labels, centers: Floats) -> float:
    """The cost E."""
    return _cost(space.points, labels, as_table(centers), *space.metric.form, False)


@helper
def check_fit(points: Floats, labels: Labels, centers: Floats) -> None:
    """Compiled loops check no index, so a misfit would corrupt memory rather than raise."""
    assert len(labels) == len(points)
    assert centers.shape[1] == points.shape[1]
    assert highest(labels.view(np.uint8)) < len(centers)


@Loop
def _add_rows(sums: OutTable, values: InTable, labels: InLabels) -> None:
    check_fit(values, labels, sums)
    for row in each(len(values)):
        cluster = unsigned(labels[row])
        for column in each(values.shape[1]):
            add_at(sums, cluster, column, values[row, column])


@Loop
def _move_to_means(means: OutTable, points: InTable, labels: InLabels) -> None:
    check_fit(points, labels, means)
    k, width = means.shape
    # Summing offsets from a member keeps the digits that a large common part would take.
    sizes, unseen = np.zeros((k, 1)), k
    for row, cluster in enumerate(labels):
        if not sizes[cluster, 0]:
            for column in each(width):
                means[cluster, column] = points[row, column]
            sizes[cluster, 0], unseen = -1, unseen - 1
            if not unseen:
                break
    sizes[:], sums = 0, np.zeros((k, width))
    for start in range(0, len(points), SUBTOTAL_ROWS):
        part, clusters = points[start : start + SUBTOTAL_ROWS], labels[start:].view(np.uint8)
        subtotals = np.zeros((k, width))
        for i in each(len(part)):
            own = clusters[i]
            add_at(sizes, own, 0, 1.0)
            for column in each(width):
                add_at(subtotals, own, column, part[i, column] - means[own, column])
        add_table(sums, subtotals)
    for cluster in range(k):
        for column in range(width if sizes[cluster, 0] else 0):
            mean = means[cluster, column] + sums[cluster, column] / sizes[cluster, 0]
            if 0 < abs(mean) < SUSPICIOUSLY_SMALL:
                mean = _zero_if_noise(mean, points[:, column], labels, cluster)
            means[cluster, column] = mean


@helper
def add_table(totals: Floats, subtotals: Floats) -> None:
    for line in each(len(totals)):
        for column in each(totals.shape[1]):
            totals[line, column] += subtotals[line, column]


@helper
def _zero_if_noise(mean: float, values: Floats, labels: Labels, cluster: int) -> float:
    """0.1 + 0.2 − 0.3 is 0 on paper, and must be on screen."""
    size, magnitude = 0, 0.0
    for row in range(len(values)):
        if labels[row] == cluster:
            size, magnitude = size + 1, magnitude + abs(values[row])
    return 0.0 if abs(mean) * size < 4 * EPSILON * magnitude else mean


@Loop
def _cost(
    points: InTable, labels: InLabels, centers: InTable, p: float, is_squared: bool, squares: bool
) -> float:
    """The sum of the dissimilarities to each point's own center or, with `squares`, of theirs."""
    check_fit(points, labels, centers)
    width = points.shape[1]
    block, origin = np.empty((width + SPARE_LINES, LINE_LENGTH)), np.zeros(width)
    terms, subtotals = np.empty(LANES), np.zeros(min(LANES, len(points)))
    for start in range(0, len(points), LANES):
        part, clusters = points[start : start + LANES], labels[start:].view(np.uint8)
        for column in range(unsigned(width)):
            for i in each(len(part)):
                block[column, i] = part[i, column] - centers[clusters[i], column]
        measure(block, origin, p, is_squared, terms[: len(part)])
        for i in each(len(part)):
            subtotals[i] += terms[i] * terms[i] if squares else terms[i]
    cost = 0.0
    for subtotal in subtotals:
        cost += subtotal
    return float(cost)
