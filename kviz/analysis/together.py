"""Many K-means runs on small data at once, along one array axis and without frames.

With a few hundred points a step is nearly all overhead, and here the runs share it. The kernels
are those of the stepped run, so each run ends exactly where stepping it would.
"""

from dataclasses import dataclass

import numpy as np

from kviz.algorithms.kmeans_pp import weigh
from kviz.analysis.job import Job
from kviz.arrays import Floats, Labels
from kviz.kernels import chance
from kviz.kernels.blocks import blocks
from kviz.kernels.means import cluster_means, squared_errors
from kviz.kernels.partition import FEWEST_TO_TRACK
from kviz.kernels.screen import Screen
from kviz.kernels.space import Space
from kviz.kernels.ties import nearest
from kviz.model.problem import Problem

BATCH_CELLS = 2**18
FEWEST_TO_SCREEN = 2_500


@dataclass(frozen=True, eq=False)
class Ending:
    """What the last frame of the run would hold."""

    centers: Floats
    labels: Labels
    cost: float
    medoids: None = None


def can_run_together(problem: Problem) -> bool:
    return not problem.algorithm.uses_medoids and len(problem.space) < FEWEST_TO_TRACK


def batches(problem: Problem, count: int) -> list[slice]:
    points = problem.space.points
    return blocks(count, len(points) * max(problem.k, points.shape[1]), BATCH_CELLS)


def seeded_centers(problem: Problem, seeds: list[int]) -> Floats:
    """For each seed, the centers that its run has when it first assigns."""
    points, k, metric = problem.space.points, problem.k, problem.space.metric.for_squares
    orders = [chance.shuffled_rows(len(points), seed) for seed in seeds]
    if not problem.algorithm.always_seeds:
        return np.array([points[chance.distinct_rows(points, order, k)] for order in orders])
    rows = [np.array([next(order) for order in orders])]
    distances = np.full((len(seeds), len(points)), np.inf)
    for fractions in np.array([chance.fractions(seed, k) for seed in seeds]).T[1:]:
        distances = np.minimum(distances, metric.between(points[rows[-1]], points))
        rows.append(chance.spin_each(weigh(problem, distances), fractions)[0])
    return np.stack([points[drawn] for drawn in rows], axis=1)


def run_together(problem: Problem, starts: Floats, progress: float) -> Job[list[Ending]]:
    space, centers = problem.space, starts.copy()
    labels = np.full((len(starts), len(space)), -1, np.int8)
    running = np.arange(len(starts))
    screen = (
        Screen(space.points) if space.metric.p == 2 and labels.size >= FEWEST_TO_SCREEN else None
    )
    visited: set[tuple[int, bytes]] = set()
    for _ in range(problem.settings.max_iterations):
        present = centers[running]
        assigned = _assign(space, screen, present)
        states = list(zip(running.tolist(), map(np.ndarray.tobytes, present), strict=True))
        is_new = [state not in visited for state in states]
        visited.update(states)
        goes_on = (assigned != labels[running]).any(axis=1) & is_new
        labels[running] = assigned
        running = running[goes_on]
        if not len(running):
            break
        centers[running] = cluster_means(space.points, assigned[goes_on], present[goes_on])
        yield progress
    costs = squared_errors(space, labels, centers).tolist()
    return [Ending(*ending) for ending in zip(centers, labels, costs, strict=True)]


def _assign(space: Space, screen: Screen | None, centers: Floats) -> Labels:
    if screen is None or len(centers) * len(space) < FEWEST_TO_SCREEN:
        return nearest(space, space.to_centers(centers))[0]
    labels, slack = screen.nearest(screen.lift(centers), slice(None))
    if (has_close_call := slack.min(axis=1) <= 0).any():
        labels[has_close_call] = _assign(space, None, centers[has_close_call])
    return labels
