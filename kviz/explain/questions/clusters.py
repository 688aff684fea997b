"""The question on an assignment: which cluster each point joins, and whether that ends the run."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from kviz.arrays import NO_ROWS, Rows
from kviz.explain.frame import Frame
from kviz.explain.question import Choice, Conclusion, OnPlot, Part, Question
from kviz.explain.questions import givens
from kviz.explain.tables.distances import center_distances, distance_sentence
from kviz.i18n import Message, Value, say
from kviz.kernels.ties import nearest_mask


@dataclass(frozen=True)
class Stopping:
    """What the end of a run hangs on, besides that no point changes sides."""

    given: Sequence[Message] = ()
    #: Why it cannot end here in any case.
    obstacles: Sequence[Message] = ()


def ask_clusters(frame: Frame, stopping: Stopping | None) -> Question:
    problem, before, after = frame.problem, frame.before, frame.after
    assert after.labels is not None
    numbers = [str(number + 1) for number in after.ids]
    present = before.labels if stopping else None
    changed = NO_ROWS if present is None else np.flatnonzero(present != after.labels)
    rows = givens.asked_rows(problem, frame.index, changed)
    shown = givens.survey(problem, rows, before)
    is_nearest = nearest_mask(problem.space, center_distances(problem, before, rows), rows)
    is_nearest |= givens.is_least(shown.distances)

    def work_out(row: int, number: str) -> list[Message]:
        return [distance_sentence(problem, before, row, numbers.index(number))]

    parts: list[Part] = []
    for line, row in enumerate(rows.tolist()):
        tied = [numbers[c] for c in (after.labels[row], *np.flatnonzero(is_nearest[line]))]
        given = list(shown.given[line])
        if present is not None:
            given.insert(0, say("given.now_in", cluster=numbers[present[row]]))
        options = {number: number for number in numbers}
        label, tap = shown.labels[line], OnPlot("cluster", row)
        parts.append(Choice(label, options, tied, partial(work_out, row), given, tap))
    if stopping:
        parts.append(_convergence(frame, stopping, rows))
    return Question(
        [say("ask.clusters"), *shown.present_centers()], parts, givens.metric_note(problem)
    )


def _convergence(frame: Frame, stopping: Stopping, rows: Rows) -> Conclusion:
    problem, goes_on = frame.problem, stopping.obstacles
    present, own = (
        [str(clusters.ids[cluster] + 1) for cluster in clusters.labels[rows]]
        for clusters in (frame.before, frame.after)
        if clusters.labels is not None
    )
    given: list[Value] = [say("given.any_change")] if len(rows) < len(problem.space) else []
    given += stopping.given

    def draw(answers: Sequence[str | None]) -> tuple[bool, Sequence[Message]]:
        chosen = [answer or number for answer, number in zip(answers, own, strict=True)]
        if chosen == own:
            return frame.stop_reason == "converged", frame.sentences
        changed = rows[np.not_equal(chosen, present)]
        if len(changed):
            return False, [say("mark.your_sides", points=problem.points(changed))]
        return not goes_on, [say("mark.your_sides_stay"), *goes_on]

    return Conclusion(say("ask.converged"), draw, given=given)
