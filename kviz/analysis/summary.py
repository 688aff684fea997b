"""What each point and each cluster adds to the cost, and each cluster's center in real units."""

from dataclasses import dataclass

import numpy as np

from kviz.arrays import Floats
from kviz.explain.frame import Frame


@dataclass(frozen=True)
class ClusterSummary:
    """`size` and `cost` are None before the first assignment, and `center` for a matrix."""

    id: int
    size: int | None
    center: list[float] | None
    medoid: int | None
    medoid_name: str | None
    cost: float | None


def cost_terms(frame: Frame, name: str | None = None) -> Floats:
    """Each point's term of the frame's cost, or of the cost called `name`."""
    space, labels = frame.problem.space, frame.labels
    assert labels is not None
    is_squared = (name or frame.problem.algorithm.cost_name) == "J"
    if space.matrix is not None and frame.medoids is not None:
        metric, distances = space.metric, space.matrix[np.arange(len(space)), frame.medoids[labels]]
    else:
        metric = space.metric.for_squares if is_squared else space.metric
        distances = metric.paired(space.points, frame.centers.take(labels, 0))
    return metric.square(distances) if is_squared else distances


def cluster_costs(frame: Frame) -> Floats:
    assert frame.labels is not None
    return np.bincount(frame.labels, cost_terms(frame), len(frame.centers)).astype(np.float64)


def summaries(frame: Frame) -> list[ClusterSummary]:
    dataset, labels, count = frame.problem.dataset, frame.labels, len(frame.centers)
    medoids = [None] * count if frame.medoids is None else frame.medoids.tolist()
    sizes = costs = centers = [None] * count
    if labels is not None:
        sizes = np.bincount(labels, minlength=count).tolist()
        costs = cluster_costs(frame).tolist()
    if not dataset.is_matrix:
        centers = centers_in_data_units(frame).tolist()
    return [
        ClusterSummary(number, size, center, row, None if row is None else dataset.name(row), cost)
        for number, size, center, row, cost in zip(
            frame.cluster_ids, sizes, centers, medoids, costs, strict=True
        )
    ]


def centers_in_data_units(frame: Frame) -> Floats:
    if frame.medoids is None:
        return frame.problem.in_data_units(frame.centers)
    return frame.problem.dataset.values[frame.medoids]
