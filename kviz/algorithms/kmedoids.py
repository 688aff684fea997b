"""Alternating k-medoids: assign, then let each cluster choose its most central member."""

from dataclasses import replace

import numpy as np

from kviz import limits
from kviz.algorithms.build import build
from kviz.algorithms.centers import MEDOID
from kviz.algorithms.declaration import Algorithm, RunTask
from kviz.algorithms.steps import AssignedToMedoids, Clusters, Steps, Updated
from kviz.arrays import NO_ROWS, Rows
from kviz.kernels.medoids import Assignment, assign_to_medoids, member_totals
from kviz.kernels.optimum import least_medoid_cost
from kviz.kernels.space import Space
from kviz.kernels.ties import least


def alternate(task: RunTask, start: Clusters) -> Steps:
    assert start.medoids is not None
    space, medoids, labels = task.space, start.medoids, start.labels
    while True:
        present = assign_to_medoids(space, medoids)
        changed = NO_ROWS if labels is None else np.flatnonzero(present.labels != labels)
        yield AssignedToMedoids(changed, present.tied), (clusters := MEDOID.of(space, present))
        medoids, tied, cost = _most_central(space, present)
        labels, sizes = present.labels, np.bincount(present.labels)
        if np.array_equal(medoids, present.medoids):
            yield Updated(tied, sizes, stop="converged"), clusters
            return
        clusters = replace(clusters, centers=space.points[medoids], medoids=medoids, cost=cost)
        yield Updated(tied, sizes, ends_iteration=True), clusters


def _most_central(space: Space, assignment: Assignment) -> tuple[Rows, Rows, float]:
    """The new medoids, the members that tied for a place, and the cost."""
    totals = member_totals(space, assignment.labels)
    noise = space.noise(assignment.nearest)
    medoids, tied = assignment.medoids.copy(), []
    for cluster, present in enumerate(assignment.medoids):
        members = np.flatnonzero(assignment.labels == cluster)
        best = members[least(totals[members], float(noise[members].sum()))]
        medoids[cluster] = present if present in best else best[0]
        if len(best) > 1:
            tied += best.tolist()
    return medoids, np.array(tied, np.intp), float(totals[medoids].sum())


ALGORITHM = Algorithm(
    name="kmedoids",
    menu_order=3,
    seed=build,
    improve=alternate,
    code=("start_medoids", "assign_medoids", "update", "stop_if_still"),
    center=MEDOID,
    cost_name="E",
    starts=("random", "build", "farthest", "indices"),
    rivals=("kmeans", "pam"),
    restarts={"random": {"start": "random"}, "build": {"start": "build"}},
    takes_matrix=True,
    max_points=limits.MAX_MEDOID_POINTS,
    for_more_points="clara",
    optimum=least_medoid_cost,
)
