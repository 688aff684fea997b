"""The state of K-means: nearest centers, means and the cost J."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from kviz.arrays import NO_ROWS, Floats, Labels, Rows
from kviz.kernels.blocks import parts_for, shared
from kviz.kernels.bounds import Bounds
from kviz.kernels.means import cluster_means, cluster_medians, squared_error, total_distance
from kviz.kernels.metric import as_table
from kviz.kernels.space import Space
from kviz.kernels.totals import NO_LABELS, RunningTotals

# With fewer cells, keeping running totals costs more than it saves. A point's label counts as two.
FEWEST_TO_TRACK = 8_000


@dataclass(frozen=True)
class Criterion:
    """Where centers move to, given the points, labels and old centers; and the cost to report."""

    centers: Callable[[Floats, Labels, Floats], Floats]
    cost: Callable[[Space, Labels, Floats], float]


MEANS = Criterion(cluster_means, squared_error)
MEDIANS = Criterion(cluster_medians, total_distance)


class Partition:
    """Centers and labels through a run. Arrays are replaced, not changed, as frames share them.

    A run that can cycle needs the same clusters to give the same centers to the last digit, so
    it keeps no running totals. Euclidean K-means cannot, unless the caller's own steps make it.
    """

    def __init__(
        self,
        space: Space,
        centers: Floats,
        labels: Labels | None = None,
        *,
        criterion: Criterion = MEANS,
        can_cycle: bool = False,
    ) -> None:
        self.space = space
        self.centers = as_table(centers)
        self._labels = labels
        self._criterion = criterion
        self.changed = NO_ROWS
        self.tied = NO_ROWS
        self._count = self._last_due = len(space.points)
        self._is_small = self._count * (space.points.shape[1] + 2) < FEWEST_TO_TRACK
        self._bounds = Bounds(space, self.centers)
        self._keeps_totals = (
            len(centers) > 1 and criterion is MEANS and space.metric.p == 2 and not can_cycle
        )
        self._totals: RunningTotals | None = None

    @property
    def labels(self) -> Labels:
        assert self._labels is not None, "assign() comes first"
        return self._labels

    @property
    def sizes(self) -> Rows:
        if self._totals:
            return self._totals.sizes
        return np.bincount(self.labels, minlength=len(self.centers))

    @property
    def cost(self) -> float:
        if self._totals:
            return self._totals.cost(self.centers)
        return self._criterion.cost(self.space, self.labels, self.centers)

    def assign(self) -> None:
        """Give each point its nearest center, noting the rows that changed and those that tied."""
        before, count = self._labels, self._count
        labels = np.zeros(count, np.int8) if before is None else before.copy()
        if self._is_small:
            found = self._bounds.reassign(self.centers, labels, before is None, 0, count)
            self.changed, self.tied, _ = found
        else:
            self._assign_in_parts(labels)
        self._labels = labels

    def move(self) -> None:
        if self._totals:
            self.centers = self._totals.means(self.centers)
        else:
            self.centers = self._criterion.centers(self.space.points, self.labels, self.centers)

    def _assign_in_parts(self, labels: Labels) -> None:
        """Each part counts its moved points while its thread still has them in the cache."""
        k, width = self.centers.shape
        reassign = partial(self._bounds.reassign, self.centers, labels, self._labels is None)
        counted = self.labels if self._totals else NO_LABELS
        if self._keeps_totals and not self._totals:
            self._totals = RunningTotals(self.space.points, self.centers)
        totals = self._totals

        def assign_part(part: slice) -> tuple[Rows, Rows, int, Floats | None]:
            changed, tied, due = reassign(part.start, part.stop)
            moved = changed if len(counted) else np.arange(part.start, part.stop)
            return changed, tied, due, totals.flow(moved, counted, labels) if totals else None

        cells = 3 * self._count + self._last_due * (width + 2) * (k + 8) // 4
        if len(parts := parts_for(self._count, cells)) == 1:
            self.changed, self.tied, self._last_due, flow = assign_part(parts[0])
            flows: tuple[Any, ...] = (flow,)
        else:
            reassign(0, 0)
            changed, tied, due, flows = zip(*shared(assign_part, parts, cells), strict=True)
            self.changed, self.tied = np.concatenate(changed), np.concatenate(tied)
            self._last_due = sum(due)
        if totals:
            totals.add(flows, labels)
