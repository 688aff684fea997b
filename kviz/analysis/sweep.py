"""Which k? The best of a few runs at each k, with its cost and mean silhouette."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from kviz.algorithms import algorithm_named
from kviz.algorithms.declaration import OptionValues
from kviz.algorithms.steps import Clusters
from kviz.analysis.job import Job
from kviz.analysis.silhouette import Silhouettes
from kviz.analysis.trials import run_to_end, seeds_for, variant, varied
from kviz.arrays import Labels
from kviz.runs.problem import Problem

DEFAULT_K_MAX = 10
SEEDED_TRIES = 2


@dataclass(frozen=True, eq=False)
class SweepRow:
    k: int
    cost: float
    silhouette: float | None
    labels: Labels
    #: The settings of the run that gave this clustering.
    settings: dict[str, Any]


@dataclass(frozen=True)
class Sweep:
    rows: list[SweepRow]
    #: The size of the sample that the silhouettes come from, if they do.
    sample: int | None


def sweep_settings(problem: Problem, spare: OptionValues) -> tuple[dict[str, Any], dict[str, Any]]:
    """The settings of the fresh runs at each k, and of the one that goes on from the k before."""
    algorithm = algorithm_named(problem.algorithm.stand_in or problem.algorithm.name)
    groups = [{"algorithm": algorithm.name, **group} for group in algorithm.restarts.values()]
    return variant(problem, groups[-1], spare), variant(problem, groups[0], spare)


def sweep(problem: Problem, k_max: int, spare: OptionValues | None = None) -> Job[Sweep]:
    """From k = 1 to `k_max`, or as far as there are points."""
    k_max, silhouettes = problem.most_clusters(k_max), Silhouettes(problem.space)
    fresh, onward = sweep_settings(problem, spare or {})
    rows, best = [], None
    for k in range(1, k_max + 1):
        endings = []
        for settings, posed, seed in _tries(problem, fresh | {"k": k}, onward | {"k": k}, best):
            endings.append(((yield from run_to_end(posed, seed, (k - 1) / k_max)), settings))
        best, settings = min(endings, key=lambda ending: ending[0].cost or 0)
        assert best.labels is not None
        score = silhouettes.of(best.labels)
        rows.append(
            SweepRow(k, best.cost or 0.0, score.mean if score else None, best.labels, settings)
        )
    return Sweep(rows, len(silhouettes.rows) if silhouettes.sampled else None)


def _tries(
    problem: Problem, fresh: dict[str, Any], onward: dict[str, Any], previous: Clusters | None
) -> Iterator[tuple[dict[str, Any], Problem, int]]:
    """Fresh starts, and the last result plus its worst-served point, which cannot cost more."""
    posed = varied(problem, fresh)
    for seed in seeds_for(posed, SEEDED_TRIES if previous else 1):
        yield fresh if posed.start_kind == "build" else fresh | {"seed": seed}, posed, seed
    if previous and "indices" in algorithm_named(onward["algorithm"]).starts:
        start = problem.algorithm.center.one_more(problem.space, previous)
        if "centers" in start:
            start["centers"] = problem.in_data_units(start["centers"])
        settings = onward | {"start": {kind: given.tolist() for kind, given in start.items()}}
        yield settings, varied(problem, settings), problem.settings.seed
