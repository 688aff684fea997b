"""Adding, moving and erasing points, and what that does to rows named elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, count, islice

import numpy as np

from kviz import limits
from kviz.arrays import Mask, Rows
from kviz.data.dataset import Dataset
from kviz.data.inputs import one_each
from kviz.engine.posing import check_places, check_rows, pose
from kviz.errors import InputError, TooLargeError
from kviz.kernels.metric import Metric
from kviz.model.problem import Problem
from kviz.model.settings import GivenStart, Settings
from kviz.sessions.history import Action, Edit, PointChanges, Setup

UNKNOWN_CLASS = "?"


@dataclass(frozen=True, eq=False)
class Edited:
    changes: PointChanges
    before: Dataset
    after: Dataset
    kept: Mask

    def follow(self, rows: Rows) -> Rows:
        """Where `rows` are now. An erased one hands its role to the nearest point that is free."""
        if len(rows) > len(self.after):
            raise InputError("error.too_few_points", "remove", k=len(rows), count=len(self.after))
        followed: Rows = (np.cumsum(self.kept) - 1)[rows]
        is_settled = self.kept[rows]
        for position in np.flatnonzero(~is_settled):
            gaps = Metric().between(self.before.values[rows[[position]]], self.after.values)[0]
            gaps[followed[is_settled]] = np.inf
            followed[position], is_settled[position] = gaps.argmin(), True
        return followed

    def settings(self, settings: Settings) -> Settings:
        """The same settings, with a start that still means what it meant."""
        given = settings.given
        start: GivenStart | str
        if given.indices and self.changes.remove:
            start = GivenStart(indices=self.follow(np.array(given.indices)).tolist())
        elif given.labels:
            gaps = (Metric().between(np.array([p]), self.before.values) for p in self.changes.add)
            labels = [*compress(given.labels, self.kept), *(given.labels[g.argmin()] for g in gaps)]
            start = GivenStart(labels=labels) if len(set(labels)) == given.size else "partition"
        else:
            return settings
        return settings.model_copy(update={"start": start, "k": settings.k or given.size})


@dataclass(frozen=True, eq=False)
class Inputs:
    """The data and each run's settings, and any medoids that are to be followed through edits."""

    dataset: Dataset
    runs: list[Settings]
    medoids: Sequence[Rows | None] = ()

    @classmethod
    def of(cls, problems: Sequence[Problem]) -> "Inputs":
        return cls(problems[0].dataset, [problem.settings for problem in problems])

    def problems(self) -> tuple[Problem, ...]:
        return tuple(pose(self.dataset, settings) for settings in self.runs)

    def after(self, actions: Sequence[Action]) -> "Inputs":
        inputs = self
        for action in actions:
            if isinstance(action, Setup):
                inputs = replace(inputs, runs=action.runs)
            elif isinstance(action, Edit):
                edited = apply_changes(inputs.dataset, action.changes)
                medoids = [None if rows is None else edited.follow(rows) for rows in inputs.medoids]
                inputs = Inputs(edited.after, list(map(edited.settings, inputs.runs)), medoids)
        return inputs


def apply_changes(dataset: Dataset, changes: PointChanges) -> Edited:
    _check(dataset, changes)
    values = dataset.values.copy()
    for move in changes.move:
        values[move.row] = move.to
    kept = np.ones(len(dataset), np.bool_)
    kept[changes.remove] = False
    values = np.vstack([values[kept] if changes.remove else values, *changes.add])
    names, classes = dataset.names, dataset.classes
    if names or changes.names:
        old = names or tuple(map(str, range(len(dataset))))
        names = (
            *compress(old, kept.tolist()),
            *(changes.names or _new_names(old, len(changes.add))),
        )
    if classes:
        classes = (*compress(classes, kept.tolist()), *[UNKNOWN_CLASS] * len(changes.add))
    after = replace(dataset, values=values, names=names, classes=classes)
    return Edited(changes, dataset, after, kept)


def _new_names(taken: tuple[str, ...], wanted: int) -> list[str]:
    used = set(taken)
    candidates = (f"N{number}" if number > 1 else "N" for number in count(1))
    return list(islice((name for name in candidates if name not in used), wanted))


def _check(dataset: Dataset, changes: PointChanges) -> None:
    if dataset.is_matrix:
        raise InputError("error.matrix_has_no_columns", "points")
    if not (changes.add or changes.move or changes.remove):
        raise InputError("error.no_change", "add")
    check_places(changes.add, dataset, "add")
    check_places([move.to for move in changes.move], dataset, "move")
    check_rows([move.row for move in changes.move], len(dataset), "move")
    check_rows(changes.remove, len(dataset), "remove")
    one_each(changes.names, len(changes.add), "names")
    size = len(dataset) + len(changes.add) - len(changes.remove)
    if size > limits.MAX_POINTS:
        raise TooLargeError("error.too_many_points", "add", count=size, limit=limits.MAX_POINTS)
