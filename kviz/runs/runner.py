"""Running a problem: its start, and the algorithm's steps up to the iteration limit.

Each takes the problem's own task, or the one with another seed.
"""

from dataclasses import replace

import numpy as np

from kviz.algorithms.centers import Average
from kviz.algorithms.declaration import RunTask
from kviz.algorithms.steps import Assigned, Clusters, Started, Step, Steps
from kviz.arrays import NO_ROWS
from kviz.kernels import chance
from kviz.kernels.kept import KeptLabels
from kviz.kernels.partition import Partition
from kviz.runs.problem import Problem


def start(problem: Problem, task: RunTask) -> tuple[Step, Clusters]:
    space, k, center = problem.space, problem.k, problem.algorithm.center
    given, seed, kind = problem.settings.given, task.seed, problem.start_kind
    if kind in ("partition", "labels"):
        assert isinstance(center, Average)
        labels = given.labels or chance.random_partition(len(space), k, seed)
        return Started(ends_iteration=True), center.of_labels(space, np.array(labels, np.int8), k)
    if given.centers:
        return Started(ends_iteration=True), Clusters(problem.in_space(np.array(given.centers)))
    if given.indices:
        rows = np.array(given.indices, np.intp)
    elif problem.algorithm.opening:
        return problem.algorithm.opening(task)
    elif kind in ("build", "farthest") or problem.algorithm.always_seeds:
        rows = NO_ROWS
    else:
        rows = center.usable_rows(space, chance.shuffled_rows(len(space), seed), k)
    return Started(rows, ends_iteration=True), center.at_rows(space, rows)


def steps(problem: Problem, task: RunTask, clusters: Clusters, *, is_fresh: bool = False) -> Steps:
    """Every step from `clusters` on. Only a fresh run tries the start's own swap."""
    settings, seeder = problem.settings, problem.seeder
    # Once k has changed, fewer centers are no unfinished start.
    if seeder and not clusters.cluster_ids:
        for step, state in seeder(task, clusters):
            clusters = snapshot(step, state, clusters)
            yield step, clusters
    if is_fresh and (trial := settings.given.trial):
        task = replace(task, trial=(trial.out, trial.incoming))
    iterations_left = settings.max_iterations
    for step, state in problem.algorithm.improve(task, clusters):
        iterations_left -= step.ends_iteration
        if not iterations_left and not step.stop:
            yield replace(step, stop="iteration_limit"), state
            return
        yield step, state


def snapshot(step: Step, state: Clusters | Partition, before: Clusters) -> Clusters:
    """The clusters after a step, in a form that lasts. Their labels share what has not changed."""
    if isinstance(state, Clusters):
        return state
    kept = before.kept_labels
    if isinstance(step, Assigned):
        kept = KeptLabels(state.labels, kept, step.changed)
    return Clusters(state.centers, None, kept, state.cost, before.cluster_ids, before.next_id)
