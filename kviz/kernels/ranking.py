"""For a block of points: the nearest center, and by how much it beats the next."""

from typing import NamedTuple

import numpy as np

from kviz.arrays import Floats
from kviz.kernels.estimates import estimate
from kviz.kernels.jit import helper
from kviz.kernels.lanes import Positions, each, greater, lesser, pick, unsigned
from kviz.kernels.metric import measure

# Covers rounding in the leads, and in what is added up against them.
MARGIN = 1e-9


class Ranking(NamedTuple):
    """Lines with a place for each point of the block."""

    #: A line for each center, and three to spare. Euclidean distances stay squared.
    table: Floats
    nearest: Positions
    leads: Floats
    least: Floats
    errors: Floats


@helper
def rank(
    block: Floats,
    count: int,
    centers: Floats,
    p: float,
    expansion: Floats,
    close: float,
    ranking: Ranking,
) -> None:
    """Ties are left to the caller: `table` is exact if any lead is `close` or less."""
    for is_rough in (len(expansion) > 0, False):
        if is_rough:
            estimate(block, centers.shape[1], expansion, ranking.table, ranking.errors[:count])
        _find_two_nearest(block, count, centers, p, is_rough, ranking)
        least, leads, errors = ranking.least, ranking.leads, ranking.errors
        for i in each(count if is_rough else 0):
            least[i], leads[i] = least[i] + errors[i], greater(leads[i] - errors[i], 0.0)
        for i in each(count):
            first, second = (
                (np.sqrt(least[i]), np.sqrt(leads[i])) if p == 2 else (least[i], leads[i])
            )
            leads[i] = second * (1 - MARGIN) - first
        if not is_rough or _all_exceed(leads[:count], close):
            break


@helper
def _find_two_nearest(
    block: Floats, count: int, centers: Floats, p: float, is_rough: bool, ranking: Ranking
) -> None:
    """The second distance goes where the lead will."""
    table, nearest, second, least, _ = ranking
    for cluster in range(len(centers)):
        line = table[cluster, :count]
        if not is_rough:
            measure(block, centers[cluster], p, p == 2, line)
        if not cluster:
            for i in each(count):
                nearest[i], least[i], second[i] = 0, line[i], np.inf
            continue
        for i in each(count):
            length, best = line[i], least[i]
            nearest[i] = pick(length < best, unsigned(cluster), nearest[i])
            second[i] = lesser(second[i], greater(best, length))
            least[i] = lesser(best, length)


@helper
def _all_exceed(leads: Floats, close: float) -> bool:
    count = 0
    for lead in leads:
        count += lead > close
    return count == len(leads)
