"""Runs that nobody watches: the real algorithm to its end, with other settings and no frames."""

from collections.abc import Mapping
from typing import Any

from kviz.algorithms import algorithm_named
from kviz.algorithms.declaration import OptionValues
from kviz.algorithms.steps import Clusters
from kviz.analysis.job import Job
from kviz.kernels.kept import KeptLabels
from kviz.runs import runner
from kviz.runs.problem import Problem, pose
from kviz.runs.settings import revised

# A step with less work than this is over before a job could be of any use to report on it.
TERMS_WORTH_REPORTING = 50_000


def run_to_end(problem: Problem, seed: int, progress: float) -> Job[Clusters]:
    is_slow = problem.step_terms > TERMS_WORTH_REPORTING
    yield progress
    task = problem.task_with(seed)
    for _, state in runner.steps(problem, task, runner.start(problem, task)[1]):  # noqa: B007 - the last counts
        if is_slow:
            yield progress
    if isinstance(state, Clusters):
        return state
    return Clusters(state.centers, None, KeptLabels(state.labels), state.cost)


def seeds_for(problem: Problem, count: int) -> list[int]:
    """The problem's own seed and those that follow it. BUILD has no chance, so one tells all."""
    count = 1 if problem.start_kind == "build" else count
    return [(problem.settings.seed + offset) % 2**32 for offset in range(count)]


def variant(problem: Problem, changes: Mapping[str, Any], spare: OptionValues) -> dict[str, Any]:
    """The settings that repeat a run on the same data and metric, differing by `changes`.

    `spare` are the options chosen for other algorithms.
    """
    name = changes.get("algorithm", problem.algorithm.name)
    own, chosen = algorithm_named(name).options.model_fields, {**spare, **problem.settings.options}
    options = {option: value for option, value in chosen.items() if option in own}
    limit = problem.settings.model_dump(include={"max_iterations"}, exclude_defaults=True)
    return {"algorithm": name, **changes, **limit} | ({"options": options} if options else {})


def varied(problem: Problem, changes: dict[str, Any]) -> Problem:
    """The same data and metric, with other settings."""
    settings = revised(problem.settings, changes)
    options = problem.options if settings.algorithm == problem.algorithm.name else None
    return pose(problem.dataset, settings, problem.space, options=options)
