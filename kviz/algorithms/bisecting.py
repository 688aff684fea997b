"""Bisecting K-means: split the cluster with the largest share of J in two, until there are k.

Steinbach, Karypis and Kumar, "A comparison of document clustering techniques" (2000).
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from kviz.algorithms.centers import MEAN
from kviz.algorithms.declaration import Algorithm, RunTask
from kviz.algorithms.kmeans import lloyd
from kviz.algorithms.steps import Assigned, Clusters, Step, Steps, StopReason, record
from kviz.arrays import Floats, Labels, Rows
from kviz.kernels.chance import fractions, shuffled_rows
from kviz.kernels.kept import KeptLabels
from kviz.kernels.means import cluster_means
from kviz.kernels.metric import Metric
from kviz.kernels.optimum import least_squared_error
from kviz.kernels.space import Space, place_noise, rounding
from kviz.kernels.ties import least
from kviz.schemas import Schema

MOST_TRIALS = 100
# About how many assignments of all the points one run of 2-means is worth.
PASSES_IN_A_TRIAL = 4


class Options(Schema):
    trials: int = Field(5, ge=1, le=MOST_TRIALS)


@record
class Undivided(Step):
    phase = "start"


@record
class Redivided(Step):
    """The splits so far have been made again, as the centers alone do not tell the clusters."""

    phase = "redivide"
    measured: int

    def distances(self, count: int, after: Clusters) -> int:
        return self.measured


@record
class Picked(Step):
    phase = "pick"
    shares: Floats
    #: The clusters that tie for the largest share. The first is picked.
    best: Rows

    def distances(self, count: int, after: Clusters) -> int:
        return count


@dataclass(frozen=True, eq=False)
class Trial:
    """One run of 2-means. The half that holds the cluster's lowest row comes first."""

    rows: Rows
    sizes: Rows
    centers: Floats
    shares: Floats
    measured: int

    @property
    def cost(self) -> float:
        return float(self.shares.sum())


@record
class Bisected(Step):
    phase = "bisect"
    cluster: int
    share: float
    trials: tuple[Trial, ...]
    #: The trials that tie for the least cost. The first is kept.
    best: Rows

    @property
    def kept(self) -> Trial:
        return self.trials[int(self.best[0])]

    def distances(self, count: int, after: Clusters) -> int:
        return sum(trial.measured for trial in self.trials)


def undivided(task: RunTask) -> tuple[Step, Clusters]:
    labels = np.zeros(len(task.space), np.int8)
    return Undivided(ends_iteration=True), MEAN.of_labels(task.space, labels, 1)


def bisect(task: RunTask, start: Clusters) -> Steps:
    step, clusters = undivided(task)
    splitting = _splits(task, clusters)
    if repeated := list(islice(splitting, 2 * max(0, len(start.centers) - 1))):
        clusters = repeated[-1][1]
        step = Redivided(sum(each.distances(len(task.space), after) for each, after in repeated))
    is_over = len(clusters.centers) == task.k
    if is_over or start.labels is None:
        yield replace(step, ends_iteration=False, stop="converged" if is_over else None), clusters
    yield from splitting


def _splits(task: RunTask, clusters: Clusters) -> Iterator[tuple[Step, Clusters]]:
    space, shares = task.space, np.array([clusters.cost])
    sizes = np.array([len(space)])
    for new in range(1, task.k):
        assert clusters.labels is not None
        noise = _noise(shares, clusters.centers, sizes)
        largest = np.flatnonzero((shares + noise >= shares.max()) & (shares > 0))
        yield Picked(shares, largest), clusters

        old = int(largest[0])
        members = np.flatnonzero(clusters.labels == old)
        part = task.on(members, k=2)
        trials, best, sides = _best_of_trials(part, members, new, float(noise[old]))
        stop: StopReason | None = "converged" if new + 1 == task.k else None
        step = Bisected(old, float(shares[old]), trials, best, ends_iteration=True, stop=stop)

        kept, labels, leaving = step.kept, clusters.labels.copy(), members[sides == 1]
        labels[leaving] = new
        shares = _with_halves(shares, old, kept.shares)
        sizes = _with_halves(sizes, old, kept.sizes)
        centers = _with_halves(clusters.centers, old, kept.centers)
        kept_labels = KeptLabels(labels, clusters.kept_labels, leaving)
        yield step, (clusters := Clusters(centers, None, kept_labels, float(shares.sum())))


def _best_of_trials(
    part: RunTask, members: Rows, split: int, tolerance: float
) -> tuple[tuple[Trial, ...], Rows, Labels]:
    """Every trial, those that tie for best, and each member's side in the first of them."""
    runs = [
        _two_means(part, members, part.inner_seed(split * MOST_TRIALS + number))
        for number in range(part.options["trials"])
    ]
    trials = tuple(trial for trial, _ in runs)
    best = least(np.array([trial.cost for trial in trials]), tolerance)
    return trials, best, runs[best[0]][1]


def _two_means(part: RunTask, members: Rows, seed: int) -> tuple[Trial, Labels]:
    space, measured = part.space, 0
    rows = _two_places(space, seed)
    for step, state in lloyd(part, MEAN.at_rows(space, rows)):
        if isinstance(step, Assigned):
            measured += 2 * len(space)
            assert state.labels is not None
            # Outside the Euclidean metrics a half can empty. The first assignment leaves none so.
            if 0 < np.count_nonzero(state.labels) < len(space):
                sides = state.labels ^ state.labels[0]
    centers = cluster_means(space.points, sides, space.points[rows])
    halves = [space.points.compress(sides == side, 0) for side in (0, 1)]
    shares = [squares_to(space.metric, *half).sum() for half in zip(halves, centers, strict=True)]
    sizes = np.array([len(half) for half in halves])
    return Trial(members[rows], sizes, centers, np.array(shares), measured), sides


def _two_places(space: Space, seed: int) -> Rows:
    """Two random rows that lie apart, in their own order."""
    first = next(shuffled_rows(len(space), seed))
    others = np.flatnonzero(squares_to(space.metric, space.points, space.points[first]))
    return np.sort([first, others[int((1 - fractions(seed, 1)[0]) * len(others))]])


def squares_to(metric: Metric, points: Floats, center: Floats) -> Floats:
    """Each point's term of J, were that its center."""
    return metric.for_squares.square(metric.for_squares.between(center[None], points)[0])


def _with_halves(values: NDArray[Any], old: int, halves: NDArray[Any]) -> NDArray[Any]:
    values = np.concatenate([values, halves[1:]])
    values[old] = halves[0]
    return values


def _noise(shares: Floats, centers: Floats, sizes: Rows) -> Floats:
    """How far rounding may have moved each cluster's share."""
    noise: Floats = rounding(shares, place_noise(centers.T) * np.sqrt(sizes), True)
    return noise


ALGORITHM = Algorithm(
    name="bisecting",
    menu_order=6,
    variant_of="kmeans",
    opening=undivided,
    improve=bisect,
    iterations=lambda task: task.k - 1,
    code=("one_cluster", "pick", "bisect"),
    center=MEAN,
    cost_name="J",
    starts=("random",),
    rivals=("kmeans",),
    sequel="kmeans",
    options=Options,
    step_terms=lambda task: 2 * PASSES_IN_A_TRIAL * task.options["trials"] * task.space.points.size,
    optimum=least_squared_error,
)
