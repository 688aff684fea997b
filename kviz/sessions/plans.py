"""How the runs go on after each kind of action, from the states stored with it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from kviz.algorithms.steps import Clusters
from kviz.arrays import NO_ROWS, Rows
from kviz.errors import InputError
from kviz.explain.frame import Frame
from kviz.explain.narration import frames, frames_after, frames_of
from kviz.explain.steps.start import Resumed, Waiting
from kviz.i18n import Message, say
from kviz.kernels.swaps import swapped
from kviz.runs import runner
from kviz.runs.checks import check_swap
from kviz.runs.problem import Problem, check_enough
from kviz.sessions.edits import DataChanges, apply_changes
from kviz.sessions.history import ChosenSwap, Edit, Redraw
from kviz.sessions.inputs import Inputs
from kviz.sessions.states import RunState
from kviz.sessions.timeline import Plan


def afresh(inputs: Inputs) -> Plan:
    problems = inputs.problems
    try:
        for problem in problems:
            check_enough(problem)
    except InputError:
        return Plan(inputs, [partial(_waiting, problem) for problem in problems], is_waiting=True)
    return Plan(inputs, [partial(frames, problem) for problem in problems])


def _waiting(problem: Problem) -> Iterator[Frame]:
    clusters = problem.algorithm.center.at_rows(problem.space, NO_ROWS)
    if given := problem.settings.given.centers:
        clusters = Clusters(problem.in_space(np.array(given)))
    yield Frame(0, 0, 0, problem, Waiting(ends_iteration=True), clusters, clusters)


def midway(inputs: Inputs, states: Sequence[RunState]) -> Plan:
    """Runs whose earlier steps are left out: frame 0 shows the centers that they had reached."""

    def run(frame: Frame) -> Iterator[Frame]:
        yield frame
        yield from frames_after(frame)

    return Plan(inputs, [partial(run, frame) for frame in _frames(inputs, states, 0)])


def after_edits(shown: Inputs, edits: Sequence[Edit], lands: int) -> Plan:
    """The last edit is the new one. Any before it were made on later frames, and hold."""
    resumed, after = _frames(shown, edits[-1].states, lands - 1), shown
    medoids = [frame.medoids for frame in resumed]
    for edit in edits:
        edited = apply_changes(after.dataset, edit.changes)
        before, after = after, Inputs(edited.after, edit.runs or after.runs)
        old_medoids = medoids
        medoids = [None if rows is None else edited.follow(rows) for rows in medoids]
    states = [
        state if rows is None else state.model_copy(update={"medoids": rows.tolist()})
        for state, rows in zip(edit.states, medoids, strict=True)
    ]
    resumed, runs = _frames(after, states, lands - 1), []
    for run, problem in enumerate(after.problems):
        said = [say("edit.later_kept")] if len(edits) > 1 else []
        said += _told(edit.changes, before.problems[run], problem, old_medoids[run], medoids[run])
        runs.append(partial(_resumed, resumed[run], said))
    return Plan(after, runs, resumed)


def _told(
    changes: DataChanges, before: Problem, after: Problem, medoids: Rows | None, heirs: Rows | None
) -> list[Message]:
    count, paired = len(after.space), {r for c in changes.distances for r in (c.row, c.other)}
    parts = [
        ("edit.moved", before, [move.row for move in changes.move]),
        ("notice.distances_changed", before, sorted(paired)),
        ("edit.removed", before, changes.remove),
        ("edit.added", after, [*range(count - len(changes.add), count)]),
    ]
    if medoids is not None and heirs is not None:
        parts.append(("edit.heirs", after, heirs[np.isin(medoids, changes.remove)].tolist()))
    return [say(key, points=problem.points(np.array(rows))) for key, problem, rows in parts if rows]


def after_swap(inputs: Inputs, action: ChosenSwap, lands: int) -> Plan:
    problem, frame = _only_run(inputs, action, lands - 1)
    outgoing, incoming = action.swap.out, action.swap.incoming
    present = check_swap(len(problem.space), frame.medoids, outgoing, incoming, "swap")
    medoids = swapped(present, outgoing, incoming)
    frame = replace(frame, after=problem.algorithm.center.at_rows(problem.space, medoids))
    said = say("edit.swapped", outgoing=problem.point(outgoing), incoming=problem.point(incoming))
    return Plan(inputs, [partial(_resumed, frame, [said])])


def after_redraw(inputs: Inputs, action: Redraw, lands: int) -> Plan:
    problem, frame = _only_run(inputs, action, lands - 1)
    if not problem.algorithm.always_seeds or len(frame.centers) < 2:
        raise InputError("error.nothing_to_redraw")
    weighed = replace(frame, step=Resumed(), after=Clusters(frame.centers[:-1]))

    def run() -> Iterator[Frame]:
        steps = runner.steps(problem, problem.task_with(action.seed), weighed.after)
        return frames_of(islice(steps, 1, None), weighed)  # the weighing is on show already

    return Plan(inputs, [run])


def _only_run(inputs: Inputs, action: ChosenSwap | Redraw, index: int) -> tuple[Problem, Frame]:
    if len(inputs.runs) > 1:
        raise InputError("error.not_while_comparing")
    return inputs.problems[0], _frames(inputs, action.states, index)[0]


def _frames(inputs: Inputs, states: Sequence[RunState], index: int) -> list[Frame]:
    if len(states) != len(inputs.runs):
        raise InputError("error.damaged_file", "file")
    for problem in inputs.problems:
        check_enough(problem)
    return [state.frame(p, index) for state, p in zip(states, inputs.problems, strict=True)]


def _resumed(frame: Frame, edits: list[Message]) -> Iterator[Frame]:
    following = frames_after(frame)
    yield replace(next(following), edits=edits)
    yield from following
