"""The textbook methods in exact arithmetic and plain loops, as independent answers."""

from fractions import Fraction
from itertools import combinations, product

METRICS = [
    {"metric": "euclidean"},
    {"metric": "manhattan"},
    {"metric": "sqeuclidean"},
    {"metric": "minkowski", "p": 3},
]


def power_sum(a, b, metric, p=None):
    """The distance before its root: exact for fractions, and in the same order."""
    order = {"manhattan": 1, "minkowski": p}.get(metric, 2)
    return sum(abs(x - y) ** order for x, y in zip(a, b, strict=True))


def distance(a, b, metric="euclidean", p=None):
    root = {"euclidean": 2, "minkowski": p}.get(metric)
    total = power_sum(a, b, metric, p)
    return float(total) ** (1 / root) if root else total


def exact(points):
    return [[Fraction(str(x)) for x in point] for point in points]


def lloyd(points, centers, metric="euclidean", p=None):
    """(labels, centers, J) after each phase, and the ending."""
    points, centers = exact(points), exact(centers)
    states, labels, seen = [], None, []

    def record():
        terms = [distance(x, centers[c], metric, p) for x, c in zip(points, labels, strict=True)]
        cost = sum(terms) if metric == "sqeuclidean" else sum(term**2 for term in terms)
        states.append((labels, [[float(x) for x in center] for center in centers], float(cost)))

    while True:
        before = labels
        labels = [
            min(range(len(centers)), key=lambda c: power_sum(x, centers[c], metric, p))
            for x in points
        ]
        record()
        if labels == before:
            return states, "converged"
        if centers in seen:
            return states, "cycle"
        seen.append(centers)
        groups = [
            [x for x, c in zip(points, labels, strict=True) if c == i] for i in range(len(centers))
        ]
        centers = [
            [sum(axis) / len(group) for axis in zip(*group, strict=True)] if group else center
            for group, center in zip(groups, centers, strict=True)
        ]
        record()


def matrix_of(points, **metric):
    points = exact(points)
    return [[distance(a, b, **metric) for b in points] for a in points]


def medoid_cost(matrix, medoids):
    return round(float(sum(min(row[m] for m in medoids) for row in matrix)), 9)


def medoid_labels(matrix, medoids):
    return [
        medoids.index(i)
        if i in medoids
        else min(range(len(medoids)), key=lambda c: row[medoids[c]])
        for i, row in enumerate(matrix)
    ]


def swaps(matrix, medoids):
    """(out, in, cost) in table order."""
    return [
        (out, row, medoid_cost(matrix, [row if m == out else m for m in medoids]))
        for row, out in product(range(len(matrix)), medoids)
        if row not in medoids
    ]


def pam(matrix, medoids, first=False):
    """The medoids at the start and after each swap."""
    history = [medoids]
    while better := [s for s in swaps(matrix, medoids) if s[2] < medoid_cost(matrix, medoids)]:
        out, row, _ = better[0] if first else min(better, key=lambda swap: swap[2])
        medoids = [row if m == out else m for m in medoids]
        history.append(medoids)
    return history


def build(matrix, k):
    medoids = []
    for _ in range(k):
        rest = [row for row in range(len(matrix)) if row not in medoids]
        medoids.append(min(rest, key=lambda row: medoid_cost(matrix, [*medoids, row])))
    return medoids


def alternate(matrix, medoids):
    """The medoids after each update."""
    history = []
    while True:
        labels, updated = medoid_labels(matrix, medoids), []
        for cluster, present in enumerate(medoids):
            members = [row for row, label in enumerate(labels) if label == cluster]
            totals = {a: round(float(sum(matrix[a][b] for b in members)), 9) for a in members}
            updated.append(min([present, *members], key=totals.get))
        history.append(updated)
        if updated == medoids:
            return history
        medoids = updated


def best_medoid_cost(matrix, k):
    return min(medoid_cost(matrix, choice) for choice in combinations(range(len(matrix)), k))


def best_partition_cost(points, k):
    def spread(group):
        mean = [sum(axis) / len(group) for axis in zip(*group, strict=True)]
        return sum(power_sum(x, mean, "euclidean") for x in group)

    return min(
        sum(spread([x for x, c in zip(points, labels, strict=True) if c == i]) for i in set(labels))
        for labels in product(range(k), repeat=len(points))
    )
