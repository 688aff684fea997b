"""Polls on where the centers go: means, seeds, medoids and swaps."""

from collections.abc import Sequence

import numpy as np

from kviz.algorithms.steps import Drew, Priced, Swap
from kviz.arrays import NO_ROWS, Rows
from kviz.explain.frame import Frame
from kviz.explain.question import Choice
from kviz.explain.questions import givens
from kviz.explain.room_polls.clusters import (
    MOST_OPTIONS,
    NONE,
    ask_converged,
    ask_yes_or_no,
    spread_sample,
)
from kviz.explain.room_polls.forms import ChoicePoll, PlacePoll, only_for
from kviz.explain.tables.averages import average_sentence
from kviz.explain.tables.swaps import explain_swap
from kviz.i18n import Message, Value, say
from kviz.kernels.swaps import swap_costs
from kviz.runs.checks import present_medoids
from kviz.runs.problem import MOST_COORDINATES


def ask_place(frame: Frame) -> PlacePoll:
    """Where one center goes: the one that goes farthest."""
    problem, after = frame.problem, frame.after
    cluster = int(np.linalg.norm(after.centers - frame.before.centers, axis=1).argmax())
    axes = range(min(after.centers.shape[1], MOST_COORDINATES))
    working = (average_sentence(problem, after, cluster, axis) for axis in axes)
    unique = {str(sentence): sentence for sentence in working}
    return PlacePoll(say("poll.place", number=after.ids[cluster] + 1), cluster, [*unique.values()])


def ask_point(frame: Frame, prompt: Message, best: Rows) -> ChoicePoll:
    """Which of a few points the step's table picks. `best` all tie for that."""
    problem, table = frame.problem, frame.explainer.table()
    assert table
    assert table.points is not None
    points, explain = table.points, next(c.explain for c in table.columns if c.explain)
    wanted = np.flatnonzero(points == best[0])
    offered = spread_sample(frame, points, wanted)
    lines = {str(points[line]): line for line in offered.tolist()}
    choice = Choice(
        prompt,
        {row: problem.point(int(row)) for row in lines},
        [str(row) for row in best.tolist()],
        lambda row: explain(lines[row]).sentences,
        givens.metric_note(problem),
    )
    return ChoicePoll(choice, points[offered].tolist())


def ask_first_seed(frame: Frame) -> ChoicePoll:
    problem = frame.problem
    rows = spread_sample(frame, np.arange(len(problem.space)), NO_ROWS).tolist()
    options = {str(row): problem.point(row) for row in rows} | {NONE: say("poll.all_alike")}
    working = only_for([NONE], frame.sentences)
    return ChoicePoll(Choice(say("poll.likeliest"), options, [NONE], working), rows)


def ask_draw(frame: Frame, drew: Drew) -> ChoicePoll:
    """The weights are on show by now, so all that is left to call is the draw itself."""
    weights, problem = drew.weighed.weights, frame.problem
    heaviest = np.argsort(-weights, kind="stable")[: MOST_OPTIONS - 1]
    rows = np.sort(heaviest[weights[heaviest] > 0])
    options = {str(row): problem.point(row) for row in rows.tolist()}
    chances = dict(zip(options, weights[rows] / weights.sum(), strict=True))
    if np.count_nonzero(weights) > len(rows):
        options[NONE], chances[NONE] = say("poll.another"), 1 - sum(chances.values())
    own = str(drew.row) if drew.row in rows else NONE
    choice = Choice(say("poll.drawn"), options, [own], only_for([own], frame.sentences))
    notes = {option: [say("poll.chance", chance=chance)] for option, chance in chances.items()}
    return ChoicePoll(choice, rows.tolist(), notes)


def ask_medoid(frame: Frame) -> ChoicePoll:
    """One cluster of Practice's question: one whose medoid moves, if there is one."""
    question, present = frame.explainer.question(), present_medoids(frame.before.medoids)
    assert question
    choices = [part for part in question.parts if isinstance(part, Choice)]
    choice = max(choices, key=lambda c: (int(c.accepted[0]) not in present, len(c.options)))
    rows = [int(row) for row in choice.options]
    assert frame.labels is not None
    prompt = say("poll.medoid", cluster=frame.cluster_ids[frame.labels[rows[0]]] + 1)
    options = {str(row): frame.problem.point(row) for row in rows}
    # Totals would be the answer itself, and places are in the options.
    is_unseen = len(frame.problem.dataset.columns) not in (1, 2)
    given: Sequence[Value] = [*question.given, *(choice.given if is_unseen else ())]
    return ChoicePoll(Choice(prompt, options, choice.accepted, choice.work_out, given), rows)


def ask_trial(frame: Frame, swap: Swap) -> ChoicePoll:
    outgoing, incoming = map(frame.problem.point, (swap.outgoing, swap.incoming))
    prompt = say("poll.trial", outgoing=outgoing, incoming=incoming)
    return ask_yes_or_no(prompt, swap.delta < 0, frame.sentences, [swap.outgoing, swap.incoming])


def ask_best_swap(frame: Frame, priced: Priced) -> ChoicePoll:
    """Which of a few swaps wins. If any lowers the cost, the winner is among them."""
    problem, medoids = frame.problem, present_medoids(frame.medoids)
    table = swap_costs(problem.space, medoids)
    if not table.costs.size:
        return ask_converged(frame)
    best = table.best()
    winner = best[:1] if priced.chosen is None else np.array([priced.chosen])
    offered = givens.sample_with(table.costs.size, MOST_OPTIONS, frame.index, winner)
    swaps = {str(position): table.swap_at(position) for position in offered.tolist()}
    options: dict[str, Value] = {
        option: say("poll.swap", outgoing=problem.point(out), incoming=problem.point(incoming))
        for option, (out, incoming) in swaps.items()
    }
    accepted = [NONE if priced.chosen is None else str(priced.chosen)]
    accepted += map(str, best) if priced.ties else ()

    def work_out(option: str) -> Sequence[Message]:
        if option == NONE:
            return [] if priced.swap else frame.sentences
        return explain_swap(problem, medoids, *swaps[option]).sentences

    given = [*givens.metric_note(problem), say("ask.present_cost", cost=table.before.cost)]
    options[NONE] = say("poll.no_swap")
    rows = sorted({row for swap in swaps.values() for row in swap})
    return ChoicePoll(Choice(say("poll.swaps"), options, accepted, work_out, given), rows)
