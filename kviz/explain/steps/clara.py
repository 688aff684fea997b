"""CLARA's steps: drawing a sample, solving it, scoring its medoids, and keeping the best."""

from dataclasses import replace

import numpy as np

from kviz.algorithms.centers import MEDOID
from kviz.algorithms.clara import Candidate, Judged, Sampled, Scored, Solved, Unsampled, sample_size
from kviz.arrays import NO_ROWS, Rows
from kviz.explain.frame import Explainer
from kviz.explain.question import Conclusion, Quantity, Question
from kviz.explain.questions import givens
from kviz.explain.questions.clusters import ask_clusters
from kviz.explain.questions.swaps import cost_by_point, is_short_sum
from kviz.explain.table import Explanation, Table
from kviz.explain.tables.columns import list_column, number_column, points_table
from kviz.explain.tables.distances import distance_table
from kviz.explain.tables.swaps import cost_sum
from kviz.i18n import Message, Value, say
from kviz.kernels.medoids import assign_to_medoids
from kviz.runs.checks import present_medoids
from kviz.runs.problem import Problem


def _on_all_points(problem: Problem, medoids: Rows) -> Message:
    present = assign_to_medoids(problem.space, medoids)
    total = cost_sum(medoids, present.labels, present.nearest)
    return say("clara.scored", count=len(problem.space), sum=total)


class UnsampledExplainer(Explainer[Unsampled], of=Unsampled):
    def sentences(self) -> list[Message]:
        problem = self.problem
        numbers = {"samples": problem.options["samples"], "size": sample_size(problem.task)}
        return [say("clara.plan", count=len(problem.space), k=problem.k, **numbers)]

    def line(self) -> str:
        return ""


class SampleExplainer(Explainer[Sampled], of=Sampled):
    def sentences(self) -> list[Message]:
        size, count = len(self.step.rows), len(self.problem.space)
        held = len(self.after.centers)
        key = "clara.all" if size == count else "clara.with_best" if held else "clara.sampled"
        numbers = {"number": self.step.number, "samples": self.problem.options["samples"]}
        return [say(key, size=size, count=count, held=held, others=size - held, **numbers)]

    def table(self) -> Table:
        caption = say("clara.sample", number=self.step.number, size=len(self.step.rows))
        return replace(points_table(self.problem, self.step.rows), caption=caption)

    def highlighted(self) -> Rows:
        return self.step.rows


class SolveExplainer(Explainer[Solved], of=Solved):
    def sentences(self) -> list[Message]:
        problem, step, medoids = self.problem, self.step, present_medoids(self.after.medoids)
        key = "clara.swapped" if step.swaps else "clara.unswapped"
        return [
            say(key, built=step.built_cost, swaps=step.swaps, cost=step.cost),
            say("clara.found", medoids=problem.points(medoids)),
        ]

    def table(self) -> Table:
        space, rows = self.problem.space, self.step.rows
        clusters = MEDOID.of(space, assign_to_medoids(space, present_medoids(self.after.medoids)))
        table = distance_table(self.problem, clusters, NO_ROWS, rows)
        return replace(table, caption=say("clara.within", cost=self.step.cost))

    def highlighted(self) -> Rows:
        return self.step.rows


class ScoreExplainer(Explainer[Scored], of=Scored):
    def sentences(self) -> list[Message]:
        problem, tied = self.problem, self.step.tied
        ties = [say("tie.nearest", points=problem.points(tied))] if len(tied) else []
        return [_on_all_points(problem, present_medoids(self.after.medoids)), *ties]

    def table(self) -> Table:
        return distance_table(self.problem, self.after, NO_ROWS)

    def question(self) -> Question:
        problem, medoids = self.problem, present_medoids(self.after.medoids)
        # With all the points in the sample, the step before has told their cost.
        is_told = sample_size(problem.task) == len(problem.space)
        if is_told or not is_short_sum(problem):
            return ask_clusters(self.frame, None)
        centers, points, totals = cost_by_point(problem, medoids)
        working = [_on_all_points(problem, medoids)]
        given = [say("clara.others"), *points]
        cost = Quantity(say("clara.cost"), self.after.cost or 0.0, working, totals, given=given)
        prompt = [say("clara.ask_cost"), say("ask.centers", centers=centers)]
        return Question(prompt, [cost], givens.metric_note(problem))


class KeepExplainer(Explainer[Judged], of=Judged):
    def sentences(self) -> list[Message]:
        step = self.step
        if not step.stop:
            return [self._verdict()]
        samples = step.candidates[-1].number
        return [self._verdict(), say("clara.over", samples=samples, cost=step.best.cost)]

    def table(self) -> Table:
        problem, candidates = self.problem, self.step.candidates
        best = candidates.index(self.step.best)

        def explain(line: int) -> Explanation:
            medoids = candidates[line].medoids
            return Explanation([_on_all_points(problem, medoids)], medoids.tolist())

        columns = [
            list_column(say("clara.column_sample"), [*map(_source, candidates)]),
            list_column(say("clara.medoids"), [self._named(each.medoids) for each in candidates]),
            number_column(
                say("clara.cost"),
                np.array([each.cost for each in candidates]),
                best=lambda lines: lines == best,
                explain=explain,
            ),
        ]
        return Table(say("clara.candidates"), columns, len(candidates), focus=best)

    def question(self) -> Question | None:
        newest, former = self.step.candidates[-1], self.step.former
        if not former:
            return None
        new, old = givens.rounded(newest.cost), givens.rounded(former.cost)
        wins = self.step.best is newest
        part = Conclusion(
            say("clara.replaces"),
            lambda _: (wins, [self._verdict()]),
            wins != (new < old),
            [say("clara.rivals", new=new, old=old)],
        )
        return Question([say("clara.ask_keep")], [part])

    def _verdict(self) -> Message:
        newest, former = self.step.candidates[-1], self.step.former
        if not former:
            return say("clara.first", cost=newest.cost)
        if np.array_equal(newest.medoids, former.medoids):
            return say("clara.same")
        key = "clara.better" if self.step.best is newest else "clara.no_better"
        return say(key, new=newest.cost, old=former.cost)

    def _named(self, medoids: Rows) -> Value:
        return [self.problem.dataset.name(row) for row in medoids.tolist()]


def _source(candidate: Candidate) -> Value:
    return candidate.number or say("clara.earlier")
