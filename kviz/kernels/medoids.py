"""The arithmetic of medoids: assignment, the cost E, members' totals and BUILD's gains."""

from dataclasses import dataclass

import numpy as np

from kviz.arrays import Floats, Labels, Rows
from kviz.kernels.space import Space
from kviz.kernels.ties import nearest

BLOCK_ROWS = 32


@dataclass(frozen=True, eq=False)
class Assignment:
    """Points given to their nearest medoids. Costs within `tolerance` of each other are ties."""

    medoids: Rows
    labels: Labels
    nearest: Floats
    second_nearest: Floats
    tied: Rows
    cost: float
    tolerance: float


def assign_to_medoids(space: Space, medoids: Rows) -> Assignment:
    table = space.to_rows(medoids)
    labels, tied = nearest(space, table)
    labels[medoids] = np.arange(len(medoids))
    tied[medoids] = False
    own = np.arange(len(space)), labels
    distances = table[own]
    table[own] = np.inf
    return Assignment(
        medoids,
        labels,
        distances,
        table.min(axis=1),
        np.flatnonzero(tied),
        float(distances.sum()),
        float(space.noise(distances).sum()),
    )


def capped_totals(space: Space, rows: Rows, caps: Floats) -> Floats:
    """For every candidate, the sum over `rows` of min(dissimilarity to it, the row's cap)."""
    matrix = space.pairwise()
    totals = np.zeros(len(space))
    for start in range(0, len(rows), BLOCK_ROWS):
        block = rows[start : start + BLOCK_ROWS]
        totals += np.minimum(matrix[block], caps[block, None]).sum(axis=0)
    return totals


def costs_with_one_more(space: Space, medoids: Rows) -> Floats:
    """E if each row joined the medoids; infinite for a row that is one already."""
    caps = space.to_rows(medoids).min(axis=1, initial=np.inf)
    costs = capped_totals(space, np.arange(len(space)), caps)
    costs[medoids] = np.inf
    return costs


def member_totals(space: Space, labels: Labels) -> Floats:
    """Each point's total dissimilarity to the other members of its cluster."""
    totals = np.empty(len(space))
    for cluster in np.unique(labels):
        members = np.flatnonzero(labels == cluster)
        for start in range(0, len(members), BLOCK_ROWS):
            block = members[start : start + BLOCK_ROWS]
            totals[block] = space.between_rows(block, members).sum(axis=1)
    return totals
