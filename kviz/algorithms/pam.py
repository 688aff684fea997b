"""PAM: price every swap of a medoid for a non-medoid, and apply the best while it lowers the cost.

Kaufman and Rousseeuw, "Finding Groups in Data", chapter 2.
"""

from dataclasses import replace
from typing import Literal

import numpy as np

from kviz.algorithms import kmedoids
from kviz.algorithms.centers import MEDOID
from kviz.algorithms.declaration import RunTask
from kviz.algorithms.steps import (
    AssignedToMedoids,
    Clusters,
    FoundNoSwap,
    Priced,
    Steps,
    Swap,
    Swapped,
    Tried,
)
from kviz.arrays import NO_ROWS
from kviz.kernels.medoids import assign_to_medoids
from kviz.kernels.swaps import SwapCosts, SwapPricer, swap_effect
from kviz.schemas import Schema


class Options(Schema):
    swap: Literal["best", "first"] = "best"


def pam(task: RunTask, start: Clusters) -> Steps:
    assert start.medoids is not None
    space = task.space
    present, pricer = assign_to_medoids(space, start.medoids), SwapPricer(space)
    clusters = MEDOID.of(space, present)
    if start.labels is None:
        yield AssignedToMedoids(NO_ROWS, present.tied), clusters
    if task.trial:
        yield Tried(Swap.of(swap_effect(space, present, *task.trial))), clusters
    while True:
        priced = _choose(pricer.price(present), task.options["swap"])
        yield priced, clusters
        if priced.swap is None:
            yield FoundNoSwap(priced, stop="converged"), clusters
            return
        effect = swap_effect(space, present, priced.swap.outgoing, priced.swap.incoming)
        changed = np.flatnonzero(effect.after.labels != present.labels)
        present, clusters = effect.after, MEDOID.of(space, effect.after)
        yield Swapped(Swap.of(effect), changed, present.tied, ends_iteration=True), clusters


def _choose(table: SwapCosts, rule: str) -> Priced:
    count, improving = table.costs.size, table.improving()
    cheapest = float(table.costs.min(initial=np.inf))
    if not len(improving):
        return Priced(count, count, cheapest)
    if rule == "first":
        chosen, tried, ties = int(improving[0]), int(improving[0]) + 1, None
    else:
        best = table.best()
        chosen, tried, ties = int(best[table.deltas.flat[best] < 0][0]), count, len(best)
    cost = float(table.costs.flat[chosen])
    swap = Swap(*table.swap_at(chosen), cost, cost - table.before.cost)
    return Priced(count, tried, cheapest, chosen, swap, ties)


ALGORITHM = replace(
    kmedoids.ALGORITHM,
    name="pam",
    menu_order=4,
    improve=pam,
    code=("start_medoids", "assign_medoids", "price", "stop_if_no_gain", "apply"),
    starts=("build", "random", "farthest", "indices"),
    rivals=("kmeans", "kmedoids"),
    options=Options,
)
