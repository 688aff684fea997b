"""The assignment table: every point's distance to every center."""

from functools import partial

import numpy as np

from kviz.algorithms.steps import Clusters
from kviz.arrays import Floats, Rows
from kviz.explain.table import Column, Explanation, Segment, Table
from kviz.explain.tables.columns import MOST_TERMS, among, cluster_column, point_column, term
from kviz.i18n import Joined, Message, Value, say
from kviz.runs.problem import Problem

MOST_AXES = 4


def distance_table(
    problem: Problem, clusters: Clusters, changed: Rows, only: Rows | None = None
) -> Table:
    """A line for every point, or for `only` some, of which none may have `changed`."""
    labels = clusters.labels
    assert labels is not None
    space, centers = problem.space, clusters.centers
    rows = np.arange(len(space)) if only is None else only
    # A cloud's coordinates are long, and give way to the distances as the columns multiply.
    is_exercise = len(rows) <= MOST_TERMS
    places_points = is_exercise or len(centers) <= 2
    places_centers = problem.has_brief_coordinates() and (is_exercise or len(centers) <= 3)

    def distances(cluster: int, lines: Rows) -> Floats:
        if clusters.medoids is not None:
            return space.between_rows(rows[lines], clusters.medoids[[cluster]])[:, 0]
        return space.metric.between(space.points[rows[lines]], centers[[cluster]])[:, 0]

    def explain(cluster: int, line: int) -> Explanation:
        row, length = int(rows[line]), float(distances(cluster, np.array([line]))[0])
        sentences = [
            distance_sentence(problem, clusters, row, cluster),
            say("explain.joins", cluster=clusters.ids[labels[row]] + 1),
        ]
        target = centers[cluster] if clusters.medoids is None else int(clusters.medoids[cluster])
        return Explanation(sentences, [row], [Segment(row, target, length)])

    def to_center(cluster: int) -> Column:
        name: Value = clusters.ids[cluster] + 1
        if clusters.medoids is not None:
            name = problem.dataset.name(int(clusters.medoids[cluster]))
        return Column(
            centers[cluster] if places_centers else name,
            partial(distances, cluster),
            cluster=clusters.ids[cluster],
            best=lambda lines: labels[rows[lines]] == cluster,
            rank=partial(distances, cluster),
            explain=partial(explain, cluster),
        )

    columns = [
        point_column(problem, rows, with_place=places_points),
        *map(to_center, range(len(centers))),
        cluster_column(say("column.cluster"), np.array(clusters.ids)[labels[rows]]),
    ]
    key = "caption.distances" if clusters.medoids is None else "caption.medoid_distances"
    caption = say(key, metric=metric_name(problem))
    focus = int(changed[0]) if len(changed) else 0
    return Table(caption, columns, len(rows), rows, among(changed), focus)


def distance_sentence(problem: Problem, clusters: Clusters, row: int, cluster: int) -> Message:
    """Works out the distance from a point to one of the centers."""
    length = float(center_distances(problem, clusters, np.array([row]))[0, cluster])
    worked = formula(problem, problem.space.points[row], clusters.centers[cluster], length)
    number = clusters.ids[cluster] + 1
    return say("explain.distance", point=problem.point(row), cluster=number, formula=worked)


def center_distances(problem: Problem, clusters: Clusters, rows: Rows) -> Floats:
    space = problem.space
    if clusters.medoids is None:
        return space.metric.between(space.points[rows], clusters.centers)
    return space.between_rows(rows, clusters.medoids)


def metric_name(problem: Problem) -> Value:
    if problem.dataset.is_matrix:
        return say("metric.matrix")
    name = say(f"metric.{problem.settings.metric}")
    if problem.settings.metric != "minkowski":
        return name
    return Joined("", (name, ", p = ", problem.space.metric.p))


def formula(problem: Problem, point: Floats, center: Floats, length: float) -> Value:
    """The metric's formula with the numbers put in."""
    if problem.dataset.is_matrix:
        return length
    metric = problem.space.metric
    before, after = {1.0: ("|", "|"), 2.0: ("(", ")²")}.get(
        metric.p, ("|", Joined("", ("|^", metric.p)))
    )
    pairs = list(zip(point.tolist(), center.tolist(), strict=True))
    terms: list[Value] = [Joined("", (before, a, " − ", term(b), after)) for a, b in pairs]
    total = Joined(" + ", terms if len(terms) <= MOST_AXES else [*terms[:2], "…", terms[-1]])
    stages: list[Value]
    if metric.p == 1 or metric.is_squared:
        stages = [total]
    elif metric.p == 2:
        squares = float(((point - center) ** 2).sum())
        stages = [Joined("", ("√(", total, ")")), Joined("", ("√", squares))]
    else:
        stages = [Joined("", ("(", total, ")^(1/", metric.p, ")"))]
    return Joined(" = ", [*stages, length])
