"""The arithmetic of medoids: assignment, the cost E, members' totals and BUILD's gains."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kviz.arrays import Floats, Labels, Rows
from kviz.kernels.blocks import blocks, shared
from kviz.kernels.scratch import remembered
from kviz.kernels.space import Space
from kviz.kernels.ties import nearest, own_and_next

# Larger than usual, so that threads seldom wait for each other at the interpreter's lock.
SHARED_BLOCK_CELLS = 2**17
TASK_CELLS = 2**19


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
    distances, second_nearest = own_and_next(table, labels)
    return Assignment(
        medoids,
        labels,
        distances,
        second_nearest,
        np.flatnonzero(tied),
        float(distances.sum()),
        float(space.noise(distances).sum()),
    )


def capped_totals(space: Space, groups: Sequence[tuple[Rows, Floats]]) -> Floats:
    """For each group of rows and each candidate, the sum of min(dissimilarity, the row's cap)."""
    matrix, count = space.pairwise(), len(space)

    def add_up(task: tuple[int, Rows, Floats]) -> Floats:
        _, rows, caps = task
        parts = blocks(len(rows), count, SHARED_BLOCK_CELLS)
        total, room = np.zeros(count), np.empty((parts[0].stop, count))
        # Unbuffered, `clip` sees one cap a row and runs twice as fast as `minimum`. The setting
        # belongs to this thread, and ends with the `errstate`.
        with np.errstate():
            np.setbufsize(16)
            for block in parts:
                # In its default mode, `take` would fill a copy first.
                capped = matrix.take(rows[block], 0, room[: block.stop - block.start], mode="clip")
                total += capped.clip(0.0, caps[rows[block], None], out=capped).sum(axis=0)
        return total

    tasks = [
        (group, rows[part], caps)
        for group, (rows, caps) in enumerate(groups)
        for part in blocks(len(rows), count, TASK_CELLS)
    ]
    totals = np.zeros((len(groups), count))
    parts = shared(add_up, tasks, count * sum(len(rows) for rows, _ in groups))
    for (group, _, _), part in zip(tasks, parts, strict=True):
        totals[group] += part
    return totals


def costs_with_one_more(space: Space, medoids: Rows) -> Floats:
    """E if each row joined the medoids; infinite for a row that is one already."""

    def compute() -> Floats:
        caps = space.to_rows(medoids).min(axis=1) if len(medoids) else np.full(len(space), np.inf)
        costs: Floats = capped_totals(space, [(np.arange(len(space)), caps)])[0]
        costs[medoids] = np.inf
        return costs

    return remembered(("one more", space.fingerprint, medoids.tobytes()), compute)


def member_totals(space: Space, labels: Labels) -> Floats:
    """Each point's total dissimilarity to the other members of its cluster."""
    totals = np.empty(len(space))

    def add_up(task: tuple[Rows, Rows]) -> None:
        totals[task[0]] = space.between_rows(*task).sum(axis=1)

    clusters = [np.flatnonzero(labels == cluster) for cluster in range(labels.max() + 1)]
    tasks = [
        (members[block], members)
        for members in clusters
        for block in blocks(len(members), len(members), TASK_CELLS)
    ]
    shared(add_up, tasks, sum(len(members) ** 2 for members in clusters))
    return totals
