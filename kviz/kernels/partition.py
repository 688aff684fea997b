"""The arithmetic of K-means: nearest centers, means and the cost J."""

import numpy as np

from kviz.arrays import Floats, Labels, Rows
from kviz.kernels.space import Space
from kviz.kernels.ties import nearest

NO_ROWS: Rows = np.empty(0, np.intp)


def cluster_sums(values: Floats, labels: Labels, k: int) -> Floats:
    return np.stack([np.bincount(labels, column, k) for column in values.T], axis=1)


def cluster_means(points: Floats, labels: Labels, centers: Floats) -> Floats:
    """An empty cluster keeps its center."""
    means = centers.copy()
    for cluster in np.unique(labels):
        members = points[labels == cluster]
        # Summing offsets from a member keeps the digits that a large common part would take.
        means[cluster] = members[0] + (members - members[0]).mean(axis=0)
    return means


def squared_error(space: Space, labels: Labels, centers: Floats) -> float:
    metric = space.metric
    return float(metric.square(metric.paired(space.points, centers[labels])).sum())


class Partition:
    """Centers and labels through a run. Arrays are replaced, not changed, as frames share them."""

    def __init__(self, space: Space, centers: Floats, labels: Labels | None = None) -> None:
        self.space = space
        self.centers = centers
        self._labels = labels
        self.changed = NO_ROWS
        self.tied = NO_ROWS

    @property
    def labels(self) -> Labels:
        assert self._labels is not None, "assign() comes first"
        return self._labels

    @property
    def sizes(self) -> Rows:
        return np.bincount(self.labels, minlength=len(self.centers))

    @property
    def cost(self) -> float:
        return squared_error(self.space, self.labels, self.centers)

    def assign(self) -> None:
        """Give each point its nearest center, noting the rows that changed and those that tied."""
        table = self.space.metric.between(self.space.points, self.centers)
        labels, tied = nearest(self.space, table)
        self.changed = NO_ROWS if self._labels is None else np.flatnonzero(labels != self._labels)
        self.tied = np.flatnonzero(tied)
        self._labels = labels

    def move(self) -> None:
        self.centers = cluster_means(self.space.points, self.labels, self.centers)
