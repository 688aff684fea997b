"""Frame 0: where a run starts, or goes on from."""

from kviz.algorithms.steps import Started, Step, record
from kviz.explain.frame import Explainer
from kviz.explain.phrases import MOST_CLUSTERS_LISTED, center_word, cost_change
from kviz.explain.table import Table
from kviz.explain.tables.averages import averages_table
from kviz.i18n import Message, Value, say


@record
class Waiting(Step):
    """There are too few points for a run."""

    phase = "start"


@record
class Resumed(Step):
    """The run goes on from stored centers."""

    phase = "start"


class StartExplainer(Explainer[Started], of=Started):
    def sentences(self) -> list[Message]:
        problem, clusters, rows = self.problem, self.after, self.step.rows
        count = len(clusters.centers)
        how = say("start.given" if problem.settings.given.kinds else "start.random")
        if not count:
            return [say("start.unseeded", count=len(problem.space), k=problem.k)]
        if clusters.kept_labels:
            partition = say("start.partition", k=count, how=how, center=center_word(problem))
            return [partition, cost_change(problem, None, clusters.cost)]
        chosen: Value = list(clusters.centers)
        if rows is not None:
            chosen = [problem.point(row) for row in rows[:MOST_CLUSTERS_LISTED].tolist()]
        is_nameable = rows is not None or problem.has_brief_coordinates()
        key = "start.listed" if is_nameable and count <= MOST_CLUSTERS_LISTED else "start.counted"
        centers = say("start.centers" if clusters.medoids is None else "start.medoids", count=count)
        return [say(key, centers=centers, how=how, chosen=chosen)]

    def line(self) -> str:
        algorithm = self.problem.algorithm
        return algorithm.code[0] if len(self.after.centers) and not algorithm.opening else ""

    def table(self) -> Table | None:
        return averages_table(self.problem, self.after) if self.after.kept_labels else None


class WaitingExplainer(Explainer[Waiting], of=Waiting):
    def sentences(self) -> list[Message]:
        return [say("start.waiting", k=self.problem.k)]


class ResumeExplainer(Explainer[Resumed], of=Resumed):
    def sentences(self) -> list[Message]:
        return [say("notice.midway")]
