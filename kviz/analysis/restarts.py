"""Which start? Many seeded runs, plain random beside the method's careful start."""

from dataclasses import dataclass, replace
from typing import Any

from kviz.algorithms.declaration import OptionValues
from kviz.analysis.job import Job
from kviz.analysis.trials import run_to_end, seeds_for, variant, varied
from kviz.runs.problem import Problem, check_enough

DEFAULT_RESTARTS = 100
SAME_COST = 1e-9


@dataclass(frozen=True)
class RestartGroup:
    """To step through a run, use `settings` with its seed."""

    name: str
    settings: dict[str, Any]
    seeds: list[int]
    costs: list[float]
    share_best: float = 0


@dataclass(frozen=True)
class Restarts:
    groups: list[RestartGroup]
    best_cost: float
    best_settings: dict[str, Any]
    #: The least cost of any clustering, where there are few enough to try them all.
    optimum: float | None


def strategies(problem: Problem, spare: OptionValues) -> dict[str, dict[str, Any]]:
    """The settings of each group of runs."""
    groups = problem.restart_groups.items()
    return {name: variant(problem, {**group, "k": problem.k}, spare) for name, group in groups}


def restarts(problem: Problem, count: int, spare: OptionValues | None = None) -> Job[Restarts]:
    """`spare` are the options chosen for other algorithms than the problem's."""
    plans = strategies(problem, spare or {})
    posed = {name: varied(problem, settings) for name, settings in plans.items()}
    total, finished, groups = sum(len(seeds_for(p, count)) for p in posed.values()), 0, []
    for name, first in posed.items():
        check_enough(first)
        seeds, costs = seeds_for(first, count), []
        for seed in seeds:
            last = yield from run_to_end(first, seed, finished / total)
            costs.append(last.cost or 0.0)
            finished += 1
        groups.append(RestartGroup(name, plans[name], seeds, costs))

    winner = min(groups, key=lambda group: min(group.costs))
    best = min(winner.costs)
    return Restarts(
        [replace(group, share_best=_share_at(best, group.costs)) for group in groups],
        best,
        winner.settings | {"seed": winner.seeds[winner.costs.index(best)]},
        problem.algorithm.optimum(problem.space, problem.k),
    )


def _share_at(best: float, costs: list[float]) -> float:
    return sum(cost <= best * (1 + SAME_COST) for cost in costs) / len(costs)
