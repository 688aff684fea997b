"""The whole PAM cost table in O(n²).

After a swap, a point of the outgoing cluster pays min(to the incoming row, its second-nearest
medoid) and any other point min(to the incoming row, its own medoid).
"""

from dataclasses import dataclass

import numpy as np

from kviz.arrays import Floats, Labels, Rows
from kviz.kernels.medoids import Assignment, assign_to_medoids, capped_totals
from kviz.kernels.scratch import remembered
from kviz.kernels.space import Space
from kviz.kernels.ties import least

# Totals are added up afresh before their rounding can come near the width of a tie.
MOST_WEAR = 100


@dataclass(frozen=True, eq=False)
class SwapCosts:
    """A row for each incoming point and a column for each cluster: flat order is table order."""

    before: Assignment
    costs: Floats

    @property
    def incoming(self) -> Rows:
        return np.delete(np.arange(len(self.before.labels)), self.before.medoids)

    @property
    def deltas(self) -> Floats:
        return change_in_cost(self.before, self.costs)

    def best(self) -> Rows:
        """The flat positions of the swaps that tie for cheapest."""
        return least(self.costs, self.before.tolerance)

    def improving(self) -> Rows:
        return np.flatnonzero(self.deltas < 0)

    def swap_at(self, position: int) -> tuple[int, int]:
        """The outgoing and the incoming row."""
        line, cluster = divmod(position, len(self.before.medoids))
        return int(self.before.medoids[cluster]), int(self.incoming[line])


def change_in_cost(before: Assignment, costs: Floats) -> Floats:
    """A change within rounding is exactly zero."""
    deltas = costs - before.cost
    return np.where(np.abs(deltas) > before.tolerance, deltas, 0.0)


def swapped(medoids: Rows, outgoing: int, incoming: int) -> Rows:
    return np.where(medoids == outgoing, incoming, medoids)


class _ClusterTotals:
    """Each cluster's `capped_totals` through a run, redone only for the rows that changed."""

    def __init__(self, space: Space, k: int) -> None:
        self._space = space
        self._labels: Labels = np.full(len(space), -1, np.int8)
        self._caps: Floats = np.zeros(len(space))
        self.totals: Floats = np.zeros((k, len(space)))
        #: The sum of the values that each total has had, whose rounding it still carries.
        self.wear: Floats = np.zeros((k, len(space)))

    def update(self, labels: Labels, caps: Floats) -> None:
        touched = np.flatnonzero((labels != self._labels) | (caps != self._caps))
        was_in, is_in, groups = self._labels[touched], labels[touched], []
        for cluster, size in enumerate(np.bincount(labels).tolist()):
            added, removed = touched[is_in == cluster], touched[was_in == cluster]
            if len(added) + len(removed) >= size:
                added, removed = np.flatnonzero(labels == cluster), removed[:0]
                self.totals[cluster] = self.wear[cluster] = 0
            groups += [(added, caps), (removed, self._caps)]
        changes = capped_totals(self._space, groups)
        self.totals += changes[::2] - changes[1::2]
        self.wear += self.totals
        self._labels, self._caps = labels, caps


class SwapPricer:
    """Prices the successive tables of one run."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self._kept: tuple[_ClusterTotals, _ClusterTotals] | None = None

    def price(self, before: Assignment) -> SwapCosts:
        k, is_fresh = len(before.medoids), self._kept is None
        self._kept = self._kept or (_ClusterTotals(self.space, k), _ClusterTotals(self.space, k))
        staying, leaving = self._kept
        staying.update(before.labels, before.nearest)
        leaving.update(before.labels, before.second_nearest)
        costs = staying.totals.sum(axis=0) - staying.totals + leaving.totals
        if not is_fresh and (staying.wear.sum(axis=0) + leaving.wear > MOST_WEAR * costs).any():
            self._kept = None
            return self.price(before)
        return SwapCosts(before, np.delete(costs.T, before.medoids, axis=0))


def swap_costs(space: Space, medoids: Rows) -> SwapCosts:
    """One table by itself. A run's tables are not cached: their last digits depend on its path."""
    before = assign_to_medoids(space, medoids)
    key = "swaps", space.fingerprint, medoids.tobytes()
    return SwapCosts(before, remembered(key, lambda: SwapPricer(space).price(before).costs))


@dataclass(frozen=True, eq=False)
class SwapEffect:
    """What one swap does to each point."""

    before: Assignment
    after: Assignment
    cluster: int

    @property
    def delta(self) -> float:
        return float(change_in_cost(self.before, np.array(self.after.cost)))

    def contributions(self, space: Space) -> Floats:
        changes = self.after.nearest - self.before.nearest
        return np.where(np.abs(changes) > space.noise(self.before.nearest), changes, 0.0)


def swap_effect(space: Space, before: Assignment, outgoing: int, incoming: int) -> SwapEffect:
    after = assign_to_medoids(space, swapped(before.medoids, outgoing, incoming))
    return SwapEffect(before, after, int(before.labels[outgoing]))
