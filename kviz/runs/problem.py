"""A problem: checked data and settings, with the algorithm that will solve it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kviz.algorithms import algorithm_named
from kviz.algorithms.declaration import Algorithm, OptionValues, Procedure, RunTask
from kviz.algorithms.farthest import farthest_first
from kviz.arrays import Floats, Rows, frozen
from kviz.data.dataset import Dataset
from kviz.errors import InputError, TooLargeError
from kviz.i18n import Message, Value, say
from kviz.kernels.metric import Metric
from kviz.kernels.scaling import standardized, unstandardized
from kviz.kernels.space import Space
from kviz.runs.checks import check_start
from kviz.runs.settings import DEFAULT_K, Settings
from kviz.schemas import parse

MOST_NAMES = 5
MOST_COORDINATES = 3


@dataclass(frozen=True, eq=False)
class Problem:
    """`k`, `start_kind` and `options` are those in force, whatever the settings leave out."""

    dataset: Dataset
    settings: Settings
    algorithm: Algorithm
    space: Space
    k: int
    start_kind: str
    options: OptionValues

    @property
    def algorithm_title(self) -> Message:
        return say(f"algorithm.{self.algorithm.name}")

    @property
    def task(self) -> RunTask:
        return self.task_with(self.settings.seed)

    def task_with(self, seed: int) -> RunTask:
        return RunTask(self.space, self.k, seed, self.options)

    @property
    def seeder(self) -> Procedure | None:
        """What completes a start that has fewer than k centers."""
        return farthest_first if self.start_kind == "farthest" else self.algorithm.seed

    @property
    def can_add_centers(self) -> bool:
        """Whether a run can go on from fewer than k."""
        return bool(self.seeder or self.algorithm.opening)

    @property
    def restart_groups(self) -> Mapping[str, Mapping[str, str]]:
        """The algorithm's own, and the farthest-first start while that is the one on show."""
        shown = {"farthest": {"start": "farthest"}} if self.start_kind == "farthest" else {}
        return {**self.algorithm.restarts, **shown}

    @property
    def step_terms(self) -> int:
        """About how many arithmetic terms one phase takes."""
        if self.algorithm.step_terms:
            return self.algorithm.step_terms(self.task)
        return self.algorithm.center.step_terms(self.space, self.k)

    @property
    def working_bytes(self) -> int:
        """About how much memory a run needs beside its data and its frames."""
        return self.algorithm.center.working_bytes(self.space, self.step_terms)

    def most_clusters(self, wanted: int) -> int:
        """How many of that many centers the points and the options allow."""
        in_order = iter(range(len(self.space)))
        wanted = min(wanted, self.options.get(self.algorithm.bounds_k or "") or wanted)
        return len(self.algorithm.center.usable_rows(self.space, in_order, wanted))

    def in_space(self, places: Floats) -> Floats:
        """From the data's own units to those that the run works in."""
        return standardized(places, self.dataset.values) if self.settings.standardize else places

    def in_data_units(self, places: Floats) -> Floats:
        return unstandardized(places, self.dataset.values) if self.settings.standardize else places

    def has_brief_coordinates(self) -> bool:
        return 0 < len(self.dataset.columns) <= MOST_COORDINATES

    def point(self, row: int) -> Value:
        """A point as a sentence calls it."""
        name = self.dataset.name(row)
        called: Value = say("point.numbered", name=name) if name.isdigit() else name
        if not self.has_brief_coordinates():
            return called
        key = "point.placed" if self.space.points.shape[1] > 1 else "point.on_line"
        return say(key, name=called, place=self.space.points[row])

    def points(self, rows: Rows) -> Value:
        """A few points by name, or many by their count."""
        if len(rows) > MOST_NAMES:
            return say("point.many", count=len(rows))
        names = [self.dataset.name(row) for row in rows.tolist()]
        if not names[0].isdigit():
            return names
        return say("point.numbered" if len(rows) == 1 else "point.several", name=names)


def pose(
    dataset: Dataset,
    settings: Settings,
    space: Space | None = None,
    *,
    start_kind: str | None = None,
    options: OptionValues | None = None,
) -> Problem:
    """The problem, checked in all but whether there are points enough; see `check_enough`.

    `start_kind` and `options` take the place of today's defaults.
    """
    algorithm = algorithm_named(settings.algorithm)
    _check_data(dataset, settings, algorithm)
    k = settings.k or settings.given.size or DEFAULT_K
    start_kind = settings.start_kind or start_kind or algorithm.starts[0]
    in_force = _options(algorithm, settings.options | dict(options or {}), k)
    check_start(dataset, settings, algorithm, k, start_kind)
    space = _space(dataset, settings) if space is None else space
    if algorithm.options_from_data and len(space) and None in in_force.values():
        chosen = {name: value for name, value in in_force.items() if value is not None}
        in_force = {**algorithm.options_from_data(space), **chosen}
    return Problem(dataset, settings, algorithm, space, k, start_kind, in_force)


def check_enough(problem: Problem, *, from_random_points: bool = False) -> None:
    count, k = len(problem.space), problem.k
    if k > count:
        raise InputError("error.too_few_points", "k", k=k, count=count)
    takes_rows = problem.start_kind in ("random", "farthest") or problem.algorithm.always_seeds
    draws_points = from_random_points or takes_rows
    if draws_points and (usable := problem.most_clusters(k)) < k:
        raise InputError("error.too_few_distinct", "k", k=k, count=usable)


def default_rival(problem: Problem) -> dict[str, str]:
    """The settings in which a second run differs, unless the user says otherwise."""
    dataset, rivals = problem.dataset, map(algorithm_named, problem.algorithm.rivals)
    fitting = (a for a in rivals if a.takes_matrix or not dataset.is_matrix)
    return {"algorithm": next(a.name for a in fitting if len(dataset) <= a.max_points)}


def measure_alike(problems: Sequence[Problem]) -> bool:
    """Whether the runs have one metric and one scale, so that their costs can be compared."""
    return len({(p.settings.metric, p.settings.p, p.settings.standardize) for p in problems}) == 1


def cost_on_show(problems: Sequence[Problem], run: int) -> str:
    """The name of a run's headline cost: the first run's, where the two can be compared."""
    return problems[0 if measure_alike(problems) else run].algorithm.cost_name


def sequel(problem: Problem, centers: Floats) -> dict[str, Any] | None:
    """The settings that carry on from the end of a run, if its algorithm names a way to."""
    if not problem.algorithm.sequel:
        return None
    start = {"centers": problem.in_data_units(centers).tolist()}
    return {"algorithm": problem.algorithm.sequel, "start": start}


def _options(algorithm: Algorithm, stated: OptionValues, k: int) -> dict[str, Any]:
    """An option that is null, as from an emptied field, is left out."""
    own = algorithm.options.model_fields
    chosen = {name: value for name, value in stated.items() if value is not None or name not in own}
    in_force = dict(parse(algorithm.options, chosen))
    if algorithm.bounds_k and (bound := in_force[algorithm.bounds_k] or k) < k:
        name = say(f"option.{algorithm.bounds_k}")
        raise InputError("error.option_below_k", algorithm.bounds_k, name=name, value=bound, k=k)
    return in_force


def _check_data(dataset: Dataset, settings: Settings, algorithm: Algorithm) -> None:
    name, limit = say(f"algorithm.{algorithm.name}"), algorithm.max_points
    if dataset.is_matrix and not algorithm.takes_matrix:
        center = say(f"center.{algorithm.center.name}")
        raise InputError("error.matrix_has_no_mean", "algorithm", algorithm=name, center=center)
    if dataset.is_matrix and settings.standardize:
        raise InputError("error.matrix_has_no_columns", "standardize")
    if len(dataset) > limit:
        raise TooLargeError("error.too_many_for_medoids", "points", count=len(dataset), limit=limit)
    if algorithm.metric not in (None, settings.metric):
        metric = say(f"metric.{algorithm.metric}")
        raise InputError("error.one_metric", "metric", algorithm=name, metric=metric)
    if (settings.metric == "minkowski") != (settings.p is not None):
        raise InputError("error.p_goes_with_minkowski", "p")


def _space(dataset: Dataset, settings: Settings) -> Space:
    values = dataset.values
    if dataset.is_matrix:
        return Space(np.empty((len(dataset), 0)), Metric(), values)
    points = standardized(values, values) if settings.standardize else values
    return Space(frozen(points), settings.distance())
