"""The kinds of center, and all that follows from the kind alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from kviz.algorithms.steps import Clusters
from kviz.arrays import Floats, Labels, Rows
from kviz.kernels import chance
from kviz.kernels.kept import KeptLabels
from kviz.kernels.medoids import Assignment
from kviz.kernels.partition import MEANS, MEDIANS, Criterion
from kviz.kernels.space import Space


class CenterKind(Protocol):
    @property
    def name(self) -> str: ...

    def at_rows(self, space: Space, rows: Rows) -> Clusters:
        """Centers on those points, with no point assigned."""

    def usable_rows(self, space: Space, order: Iterator[int], count: int) -> Rows:
        """The first `count` rows in `order` that can be centers together, or all that can."""

    def one_more(self, space: Space, clusters: Clusters) -> dict[str, Any]:
        """The `indices` or `centers` of a start: the clusters' own, and the worst-served point."""

    def step_terms(self, space: Space, k: int) -> int:
        """About how many arithmetic terms one step takes."""

    def working_bytes(self, space: Space, step_terms: int) -> int:
        """About how much memory a run needs beside its data and its frames."""


@dataclass(frozen=True)
class Average:
    """A center anywhere in space, worked out from its cluster's coordinates."""

    name: str
    criterion: Criterion

    def at_rows(self, space: Space, rows: Rows) -> Clusters:
        return Clusters(space.points.take(rows, 0))

    def of_labels(self, space: Space, labels: Labels, k: int) -> Clusters:
        centers: Floats = self.criterion.centers(space.points, labels, space.points[:k])
        cost = self.criterion.cost(space, labels, centers)
        return Clusters(centers, None, KeptLabels(labels), cost)

    def usable_rows(self, space: Space, order: Iterator[int], count: int) -> Rows:
        return chance.distinct_rows(space.points, order, count)

    def one_more(self, space: Space, clusters: Clusters) -> dict[str, Any]:
        distances = space.metric.paired(space.points, clusters.centers[clusters.labels])
        return {"centers": np.vstack([clusters.centers, space.points[distances.argmax()]])}

    def step_terms(self, space: Space, k: int) -> int:
        return k * space.points.size

    def working_bytes(self, space: Space, step_terms: int) -> int:
        return 2 * space.points.nbytes


class Medoid:
    """A center that is one of the points."""

    name = "medoid"

    def at_rows(self, space: Space, rows: Rows) -> Clusters:
        return Clusters(space.points[rows], rows)

    def of(self, space: Space, assignment: Assignment) -> Clusters:
        medoids = assignment.medoids
        labels = KeptLabels(assignment.labels)
        return Clusters(space.points[medoids], medoids, labels, assignment.cost)

    def usable_rows(self, space: Space, order: Iterator[int], count: int) -> Rows:
        return np.fromiter(order, np.intp, min(count, len(space)))

    def one_more(self, space: Space, clusters: Clusters) -> dict[str, Any]:
        assert clusters.medoids is not None
        distances = space.to_rows(clusters.medoids).min(axis=1)
        distances[clusters.medoids] = -1
        return {"indices": np.append(clusters.medoids, distances.argmax())}

    def step_terms(self, space: Space, k: int) -> int:
        return len(space) ** 2

    def working_bytes(self, space: Space, step_terms: int) -> int:
        return step_terms * space.points.itemsize


MEAN = Average("mean", MEANS)
MEDIAN = Average("median", MEDIANS)
MEDOID = Medoid()
