"""The numbers that a question shows, and how much work it may ask for.

An asker also works its answer out from the numbers as shown, so their rounding costs no marks.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kviz.algorithms.steps import Clusters
from kviz.arrays import NO_ROWS, Floats, Mask, Rows
from kviz.explain.tables.distances import MOST_AXES, center_distances, metric_name
from kviz.i18n import Joined, Message, Value, say
from kviz.i18n.numbers import format_number
from kviz.kernels.chance import sample_rows
from kviz.runs.problem import Problem

#: Up to this many points, each is asked about. Of more, a sample is.
MOST_ASKED = 12
SAMPLE_SIZE = 5
#: The longest sum that is left to the student.
MOST_ADDED = 20
#: The most centers to which a student measures each point.
MOST_MEASURED = 5
#: The share of their spread by which rounding may move the numbers on show.
MOST_BLUR = 0.01


def rounded(value: float) -> float:
    """A number as the screen usually gives it."""
    return float(format_number(value).replace("−", "-"))


def legible(values: Floats) -> Floats:
    """Rounded as usual, unless that would hide the differences between the rows."""
    short: Floats = np.vectorize(rounded, otypes=[float])(values)
    spread = np.ptp(values, axis=0).max()
    return values if 0 < spread < np.abs(short - values).max() / MOST_BLUR else short


def in_full(value: float) -> Value:
    """A legible number, with every digit that it has."""
    return value if rounded(value) == value else str(float(value)).replace("-", "−")


def coordinates(place: Floats) -> Value:
    listed = Joined(", ", [in_full(value) for value in place.tolist()])
    return listed if len(place) == 1 else Joined("", ("(", listed, ")"))


def placed(name: Value, place: Floats) -> Value:
    key = "point.placed" if len(place) > 1 else "point.on_line"
    return say(key, name=name, place=coordinates(place))


def called(problem: Problem, row: int) -> Value:
    return problem.points(np.array([row]))


def scale_note(problem: Problem) -> list[Value]:
    return [say("given.z_scores")] if problem.settings.standardize else []


def metric_note(problem: Problem) -> list[Value]:
    return [say("given.metric", metric=metric_name(problem)), *scale_note(problem)]


def is_measurable(problem: Problem) -> bool:
    """Whether a distance can fairly be worked out from coordinates."""
    return 0 < len(problem.dataset.columns) <= MOST_AXES


def sample_with(count: int, size: int, seed: int, wanted: Rows) -> Rows:
    """A sample of rows that holds one of `wanted`, if there are any."""
    rows = sample_rows(count, size, seed)
    if not len(wanted) or np.isin(wanted, rows).any():
        return rows
    return np.sort(np.append(np.delete(rows, seed % size), wanted[seed % len(wanted)]))


def asked_rows(problem: Problem, seed: int, wanted: Rows = NO_ROWS) -> Rows:
    """The points to ask about."""
    count = len(problem.space)
    return sample_with(count, count if count <= MOST_ASKED else SAMPLE_SIZE, seed, wanted)


def is_least(table: Floats) -> Mask:
    """Marks the least of each row of numbers on show, and any that equal it."""
    marks: Mask = table <= table.min(axis=-1, keepdims=True) * (1 + 1e-13)
    return marks


def rounded_on_the_way(terms: Floats, fewest: int = 1) -> list[Floats]:
    """The terms as a student may note them: whole, or the long ones cut to a few decimals."""
    is_short = np.isclose(terms, terms.round(4), rtol=1e-12, atol=0)
    noted = [np.where(is_short, terms, terms.round(decimals)) for decimals in range(fewest, 5)]
    return [terms, *(each for each in noted if np.allclose(each, terms, rtol=0.05, atol=0))]


@dataclass(frozen=True, eq=False)
class Survey:
    """Some points and some centers, shown as coordinates or else as the distances between them."""

    #: Where each center is; nothing if they are neither points nor shown as places.
    centers: Sequence[Message]
    #: For each point, its name and any place.
    labels: Sequence[Value]
    #: For each point, its distances where they are given.
    given: Sequence[Sequence[Value]]
    #: What the numbers on show make the distances: a row for each point.
    distances: Floats

    def present_centers(self) -> list[Message]:
        listed = Joined(say("text.semicolon"), self.centers)
        return [say("ask.centers", centers=listed)] if self.centers else []


def survey(problem: Problem, rows: Rows, clusters: Clusters) -> Survey:
    """What is needed to measure from `rows` to the centers."""
    numbers, k = [number + 1 for number in clusters.ids], len(clusters.ids)
    labels = [called(problem, row) for row in rows.tolist()]
    medoids = (
        [] if clusters.medoids is None else [called(problem, m) for m in clusters.medoids.tolist()]
    )
    centers: list[Value] = medoids
    given: list[list[Value]] = [[] for _ in labels]
    if is_measurable(problem) and k <= MOST_MEASURED:
        places = legible(np.vstack([clusters.centers, problem.space.points[rows]]))
        distances = problem.space.metric.between(places[k:], places[:k])
        labels = list(map(placed, labels, places[k:]))
        centers = list(map(placed, medoids, places) if medoids else map(coordinates, places[:k]))
    else:
        distances = np.array([legible(row) for row in center_distances(problem, clusters, rows)])
        targets = medoids or [say("given.center", number=number) for number in numbers]
        given = [distances_to(targets, row) for row in distances]
    listed = [say("ask.center", cluster=n, place=c) for n, c in zip(numbers, centers, strict=False)]
    return Survey(listed, labels, given, distances)


def distances_to(targets: Sequence[Value], distances: Floats) -> list[Value]:
    pairs = zip(targets, distances.tolist(), strict=True)
    return [say("given.distance", target=target, distance=in_full(d)) for target, d in pairs]


def distances_from(point: Value, distances: Sequence[Value]) -> Value:
    return say("given.from", point=point, distances=distances) if distances else point
