"""The whole PAM cost table in O(n²).

After a swap, a point of the outgoing cluster pays min(to the incoming row, its second-nearest
medoid) and any other point min(to the incoming row, its own medoid).
"""

from dataclasses import dataclass

import numpy as np

from kviz.arrays import Floats, Rows
from kviz.kernels.medoids import Assignment, assign_to_medoids, capped_totals
from kviz.kernels.scratch import remembered
from kviz.kernels.space import Space
from kviz.kernels.ties import least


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


class SwapPricer:
    """Prices the successive tables of one run."""

    def __init__(self, space: Space) -> None:
        self.space = space

    def price(self, before: Assignment) -> SwapCosts:
        key = self.space.fingerprint, before.medoids.tobytes()
        return SwapCosts(before, remembered(key, lambda: self._costs(before)))

    def _costs(self, before: Assignment) -> Floats:
        clusters = [np.flatnonzero(before.labels == c) for c in range(len(before.medoids))]
        staying = np.array([capped_totals(self.space, rows, before.nearest) for rows in clusters])
        leaving = [capped_totals(self.space, rows, before.second_nearest) for rows in clusters]
        costs: Floats = staying.sum(axis=0) - staying + leaving
        return np.delete(costs.T, before.medoids, axis=0)


def swap_costs(space: Space, medoids: Rows) -> SwapCosts:
    return SwapPricer(space).price(assign_to_medoids(space, medoids))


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
