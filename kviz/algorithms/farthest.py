"""The farthest-first start: a random row, then always the row farthest from those chosen.

Gonzalez, "Clustering to minimize the maximum intercluster distance" (1985).
"""

import numpy as np

from kviz.algorithms.declaration import RunTask
from kviz.algorithms.steps import Clusters, DrewFirst, Step, Steps, record
from kviz.arrays import Floats, Rows
from kviz.kernels.chance import shuffled_rows
from kviz.kernels.space import Space


@record
class TookFarthest(Step):
    phase = "farthest"
    #: The rows that tie for farthest. The first is the new center.
    best: Rows
    gap: float

    def distances(self, count: int, after: Clusters) -> int:
        return count * (len(after.centers) - 1)


def farthest_first(task: RunTask, chosen: Clusters) -> Steps:
    space = task.space
    if not len(chosen.centers):
        row = next(shuffled_rows(len(space), task.seed))
        chosen = _with(space, chosen, row)
        yield DrewFirst(row, ends_iteration=True), chosen
    gaps, measured = np.full(len(space), np.inf), 0
    while len(chosen.centers) < task.k:
        np.minimum(gaps, gaps_to_nearest(space, chosen, measured), out=gaps)
        measured = len(chosen.centers)
        if chosen.medoids is not None:
            gaps[chosen.medoids] = -1  # its twin may be chosen, but not a medoid itself
        top = np.array([gaps.argmax()])
        best = np.flatnonzero(gaps >= gaps[top] - space.noise(gaps[top], top))
        chosen = _with(space, chosen, int(best[0]))
        yield TookFarthest(best, float(gaps[best[0]]), ends_iteration=True), chosen


def gaps_to_nearest(space: Space, chosen: Clusters, first: int = 0) -> Floats:
    """Each point's dissimilarity to the nearest of the centers, from number `first` on."""
    if chosen.medoids is None:
        table = space.to_centers(chosen.centers[first:])
    else:
        table = space.to_rows(chosen.medoids[first:])
    gaps: Floats = table.min(axis=1)
    return gaps


def _with(space: Space, chosen: Clusters, row: int) -> Clusters:
    medoids = None if chosen.medoids is None else np.append(chosen.medoids, row)
    return Clusters(np.vstack([chosen.centers, space.points[row]]), medoids)
