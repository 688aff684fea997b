"""A simplified ISODATA: K-means that also drops, merges and splits clusters.

After Ball and Hall, "ISODATA, a novel method of data analysis and pattern classification" (1965).
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import Field

from kviz.algorithms import kmeans
from kviz.algorithms.centers import MEAN
from kviz.algorithms.declaration import Algorithm, OptionValues, RunTask
from kviz.algorithms.steps import Assigned, Clusters, Moved, Step, Steps, StopReason, record
from kviz.arrays import Floats, Labels, Rows
from kviz.kernels.chance import sample_rows
from kviz.kernels.kept import KeptLabels
from kviz.kernels.means import cluster_sums
from kviz.kernels.metric import Metric
from kviz.kernels.partition import Partition
from kviz.kernels.space import Space
from kviz.limits import MAX_K, MAX_POINTS
from kviz.schemas import Schema

SAMPLE_SIZE = 400
# A value within rounding of its threshold has not passed it.
MARGIN = 1 + 1e-9


class Options(Schema):
    """A threshold that is left out comes from the data."""

    min_size: int | None = Field(None, ge=1, le=MAX_POINTS)
    max_spread: float | None = Field(None, ge=0)
    min_separation: float | None = Field(None, ge=0)


@record
class Reassigned(Assigned):
    #: The phase that ended the iteration before, if there was one.
    follows: str | None


@record
class Dropped(Step):
    phase = "drop"
    sizes: Rows
    small: Rows


@dataclass(frozen=True)
class Pair:
    first: int
    second: int
    gap: float
    fate: Literal["apart", "merged", "passed_over"]
    #: For a pair passed over: the one of the two that had merged already, and with which.
    taken: tuple[int, int] | None = None


@record
class Merged(Step):
    phase = "merge"
    #: The closest first.
    pairs: list[Pair]


@record
class Split(Step):
    phase = "split"
    sizes: Rows
    #: Each cluster's standard deviation in each column, and its widest column.
    spreads: Floats
    widest: Rows
    parents: Rows
    too_small: Rows


#: A change in the set of clusters, and what it leaves.
Regrouping = tuple[Step, Clusters]


def isodata(task: RunTask, clusters: Clusters) -> Steps:
    space, limits = task.space, task.options
    partition = Partition(space, clusters.centers, clusters.labels, can_cycle=True)
    follows: str | None = None
    visited = set()
    while True:
        partition.assign()
        stop: StopReason | None = None
        if follows == Moved.phase and not len(partition.changed):
            stop = "converged"
        elif partition.centers.tobytes() in visited:
            stop = "cycle"
        visited.add(partition.centers.tobytes())
        yield Reassigned(partition.changed, partition.tied, follows, stop=stop), partition
        if stop:
            return
        if dropped := _drop(partition, clusters, limits):
            yield dropped
            clusters = dropped[1]
            partition = Partition(space, clusters.centers, clusters.labels, can_cycle=True)
        partition.move()
        regrouped = _merge(partition, clusters, limits) or _split(partition, clusters, limits)
        yield Moved(ends_iteration=not regrouped), partition
        follows = regrouped[0].phase if regrouped else Moved.phase
        if regrouped:
            yield regrouped
            clusters = regrouped[1]
            partition = Partition(space, clusters.centers, clusters.labels, can_cycle=True)


def thresholds(space: Space) -> OptionValues:
    """The defaults scale with how far a typical point must reach to take in a tenth of the data."""
    points = space.points
    sample = np.unique(points[sample_rows(len(points), SAMPLE_SIZE)], axis=0)
    neighbour = min(len(sample) - 1, max(1, len(sample) // 10))
    reach = np.median(np.sort(Metric().between(sample, sample), axis=1)[:, neighbour])
    spread = float(f"{1.8 * reach / np.sqrt(points.shape[1]):.3g}")
    return {
        "min_size": max(1, len(points) // 100),
        "max_spread": spread,
        "min_separation": float(f"{1.6 * spread:.3g}"),
    }


def _drop(partition: Partition, named: Clusters, limits: OptionValues) -> Regrouping | None:
    sizes = partition.sizes
    is_small = sizes < limits["min_size"]
    is_small[sizes.argmax()] = False  # one cluster always remains
    if not is_small.any():
        return None
    left = Partition(partition.space, partition.centers[~is_small], can_cycle=True)
    left.assign()
    ids = np.array(named.ids)[~is_small].tolist()
    after = _regrouped(partition.space, named, left.centers, left.labels, ids)
    return Dropped(sizes, np.flatnonzero(is_small)), after


def _merge(partition: Partition, named: Clusters, limits: OptionValues) -> Regrouping | None:
    """Merge the closest pairs first, each cluster at most once."""
    metric, sizes, centers = partition.space.metric, partition.sizes, partition.centers.copy()
    gaps = metric.length(metric.between(centers, centers))
    order = np.argwhere(np.triu(np.ones_like(gaps), 1)).tolist()
    order.sort(key=lambda pair: float(f"{gaps[*pair]:.12g}"))
    owners, pairs, partners = np.arange(len(centers)), [], dict[int, int]()
    for kept, lost in order:
        gap = float(gaps[kept, lost])
        if gap * MARGIN >= limits["min_separation"]:
            pairs.append(Pair(kept, lost, gap, "apart"))
        elif taken := [(c, partners[c]) for c in (kept, lost) if c in partners]:
            pairs.append(Pair(kept, lost, gap, "passed_over", taken[0]))
        else:
            partners |= {kept: lost, lost: kept}
            owners[lost] = kept
            centers[kept] = np.average(centers[[kept, lost]], axis=0, weights=sizes[[kept, lost]])
            pairs.append(Pair(kept, lost, gap, "merged"))
    if not partners:
        return None
    left, positions = np.unique(owners, return_inverse=True)
    labels, ids = positions.astype(np.int8)[partition.labels], [named.ids[c] for c in left]
    after = _regrouped(partition.space, named, centers[left], labels, ids)
    return Merged(pairs, ends_iteration=True), after


def _split(partition: Partition, named: Clusters, limits: OptionValues) -> Regrouping | None:
    """Split along the widest column, one standard deviation to either side of the mean."""
    sizes, labels, k = partition.sizes, partition.labels.copy(), len(partition.centers)
    offsets = partition.space.points - partition.centers[labels]
    spreads = np.sqrt(cluster_sums(offsets**2, labels, k) / sizes[:, None])
    widest = (spreads * MARGIN >= spreads.max(axis=1, keepdims=True)).argmax(axis=1)
    is_wide = spreads.max(axis=1) > limits["max_spread"] * MARGIN
    is_large = sizes >= 2 * limits["min_size"]
    parents = np.flatnonzero(is_wide & is_large)[: MAX_K - k]
    if not len(parents):
        return None
    centers = np.vstack([partition.centers, partition.centers[parents]])
    for child, parent in enumerate(parents.tolist(), k):
        axis = widest[parent]
        centers[[parent, child], axis] += np.array([-1, 1]) * spreads[parent, axis]
        labels[(labels == parent) & (offsets[:, axis] > 0)] = child
    first_new = max(named.next_id, k)
    ids = [*named.ids, *range(first_new, first_new + len(parents))]
    too_small = np.flatnonzero(is_wide & ~is_large)
    step = Split(sizes, spreads, widest, parents, too_small, ends_iteration=True)
    return step, _regrouped(partition.space, named, centers, labels, ids)


def _regrouped(
    space: Space, old: Clusters, centers: Floats, labels: Labels, ids: list[int]
) -> Clusters:
    cost = MEAN.criterion.cost(space, labels, centers)
    next_id = max(old.next_id, len(old.ids), max(ids) + 1)
    return Clusters(centers, None, KeptLabels(labels), cost, tuple(ids), next_id)


ALGORITHM = Algorithm(
    name="isodata",
    menu_order=7,
    variant_of="kmeans",
    improve=isodata,
    code=("start_centers", "assign", "stop_if_settled", "drop", "move", "merge", "split"),
    center=MEAN,
    cost_name="J",
    starts=kmeans.ALGORITHM.starts,
    rivals=kmeans.ALGORITHM.rivals,
    options=Options,
    options_from_data=thresholds,
    stand_in="kmeans",
)
