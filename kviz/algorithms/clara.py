"""CLARA: run PAM on a few small samples, and keep the medoids that cost least on all the points.

Kaufman and Rousseeuw, "Finding Groups in Data", chapter 3.
"""

from dataclasses import dataclass
from itertools import chain

import numpy as np
from pydantic import Field

from kviz import limits
from kviz.algorithms.build import build
from kviz.algorithms.centers import MEDOID
from kviz.algorithms.declaration import Algorithm, RunTask
from kviz.algorithms.pam import pam
from kviz.algorithms.steps import (
    AssignedToMedoids,
    Clusters,
    Step,
    Steps,
    StopReason,
    Swapped,
    record,
)
from kviz.arrays import NO_ROWS, Rows
from kviz.kernels.chance import random_rows
from kviz.kernels.medoids import assign_to_medoids
from kviz.kernels.optimum import least_medoid_cost
from kviz.kernels.space import Space
from kviz.schemas import Schema

MOST_SAMPLES = 100


class Options(Schema):
    samples: int = Field(5, ge=1, le=MOST_SAMPLES)
    sample_size: int | None = Field(None, ge=1, le=limits.MAX_MEDOID_POINTS)


@record
class Unsampled(Step):
    phase = "start"


@record
class Sampled(Step):
    phase = "sample"
    #: Counted from 1.
    number: int
    rows: Rows
    #: The random rows, in order, that fill the places left by the best medoids so far.
    drawn: Rows


@record
class Solved(Step):
    phase = "solve"
    rows: Rows
    #: E on the sample alone, after BUILD and at the end.
    built_cost: float
    cost: float
    swaps: int
    measured: int

    def distances(self, count: int, after: Clusters) -> int:
        return self.measured


@record
class Scored(AssignedToMedoids):
    phase = "score"


@dataclass(frozen=True, eq=False)
class Candidate:
    #: The number of its sample; 0 for the medoids that the run went on from.
    number: int
    medoids: Rows
    cost: float


@record
class Judged(Step):
    phase = "keep"
    #: All so far, the newest last, and the best of them with and without the newest.
    candidates: tuple[Candidate, ...]
    best: Candidate
    former: Candidate | None


def clara(task: RunTask, kept: Clusters) -> Steps:
    assert kept.medoids is not None
    space, samples = task.space, task.options["samples"]
    best, candidates = None, []
    if len(kept.medoids) == task.k:
        present = assign_to_medoids(space, kept.medoids)
        candidates.append(best := Candidate(0, present.medoids, present.cost))
        yield AssignedToMedoids(NO_ROWS, present.tied), (kept := MEDOID.of(space, present))
    for number in range(1, samples + 1):
        held = best.medoids if best else NO_ROWS
        yield (sampled := _sample(task, number, held)), kept
        solved, medoids = _solve(task, sampled.rows)
        medoids = _numbered_like(space, held, medoids)
        yield solved, MEDOID.at_rows(space, medoids)
        present = assign_to_medoids(space, medoids)
        yield Scored(NO_ROWS, present.tied), (scored := MEDOID.of(space, present))
        candidates.append(Candidate(number, medoids, present.cost))
        former = best
        if not best or present.cost < best.cost - present.tolerance:
            best, kept = candidates[-1], scored
        stop: StopReason | None = "converged" if number == samples else None
        yield Judged(tuple(candidates), best, former, ends_iteration=True, stop=stop), kept


def sample_size(task: RunTask) -> int:
    return min(len(task.space), task.options["sample_size"] or 40 + 2 * task.k)


def _sample(task: RunTask, number: int, held: Rows) -> Sampled:
    size = sample_size(task)
    drawn = random_rows(len(task.space), size, task.inner_seed(number))
    rows = np.concatenate([held, drawn[~np.isin(drawn, held)]])[:size]
    return Sampled(number, np.sort(rows), drawn)


def _solve(task: RunTask, rows: Rows) -> tuple[Solved, Rows]:
    """PAM from BUILD, on those rows alone."""
    inner = task.on(rows, options={"swap": "best"})
    building = list(build(inner, MEDOID.at_rows(inner.space, NO_ROWS)))
    built = last = building[-1][1]
    assert isinstance(built, Clusters)
    swaps = measured = 0
    for step, last in chain(building, pam(inner, built)):
        assert isinstance(last, Clusters)
        swaps += isinstance(step, Swapped)
        measured += step.distances(len(rows), last)
    assert isinstance(last, Clusters)
    return Solved(rows, built.cost or 0.0, last.cost or 0.0, swaps, measured), rows[last.medoids]


def _numbered_like(space: Space, old: Rows, new: Rows) -> Rows:
    """`new` in the order that keeps the clusters' colours: closest pairs are matched first."""
    if not len(old):
        return new
    new, matched = np.sort(new), old.copy()
    gaps = np.where(old[:, None] == new, -1, space.between_rows(old, new))
    for _ in old:
        cluster, position = np.argwhere(gaps <= gaps.min() + abs(gaps.min()) * 1e-12)[0]
        matched[cluster] = new[position]
        gaps[cluster] = gaps[:, position] = np.inf
    return matched


ALGORITHM = Algorithm(
    name="clara",
    menu_order=8,
    variant_of="pam",
    opening=lambda task: (Unsampled(ends_iteration=True), MEDOID.at_rows(task.space, NO_ROWS)),
    improve=clara,
    iterations=lambda task: task.options["samples"],
    code=("sample", "solve", "score", "keep"),
    center=MEDOID,
    cost_name="E",
    starts=("random", "indices"),
    rivals=("pam", "kmeans"),
    takes_matrix=True,
    options=Options,
    bounds_k="sample_size",
    step_terms=lambda task: task.k * len(task.space) + sample_size(task) ** 2,
    optimum=least_medoid_cost,
    paper_options=lambda k: {"samples": 2, "sample_size": 2 * k + 2},
)
