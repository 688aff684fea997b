"""K-means++: draw each seed with a chance that grows with its distance, then run K-means.

Arthur and Vassilvitskii, "k-means++: the advantages of careful seeding" (2007).
"""

from dataclasses import replace
from typing import Literal

import numpy as np

from kviz.algorithms import kmeans
from kviz.algorithms.declaration import RunTask
from kviz.algorithms.steps import Clusters, Drew, DrewFirst, Steps, Weighed
from kviz.kernels import chance
from kviz.schemas import Schema

UNMEASURED = np.array([np.inf])


class Options(Schema):
    weight: Literal["squared", "plain"] = "squared"


def draw_seeds(task: RunTask, seeds: Clusters) -> Steps:
    points, metric, k = task.space.points, task.space.metric.for_squares, task.k
    is_squared, fractions = task.options["weight"] == "squared", chance.fractions(task.seed, k)
    if not len(seeds.centers):
        row = next(chance.shuffled_rows(len(points), task.seed))
        seeds = Clusters(points[row : row + 1])
        yield DrewFirst(row, ends_iteration=True), seeds
    nearest, unmeasured = UNMEASURED, seeds.centers
    while len(seeds.centers) < k:
        table = metric.between(unmeasured, points)
        for seed in range(len(table)):
            nearest = np.minimum(nearest, table[seed])
        weights = metric.square(nearest) if is_squared else metric.length(nearest)
        yield (weighed := Weighed(weights, is_squared)), seeds
        row, landed = chance.spin(weights, fractions[len(seeds.centers)])
        unmeasured = points[row : row + 1]
        seeds = Clusters(np.concatenate([seeds.centers, unmeasured]))
        yield Drew(weighed, landed, row, ends_iteration=True), seeds


ALGORITHM = replace(
    kmeans.ALGORITHM,
    name="kmeans++",
    menu_order=2,
    seed=draw_seeds,
    always_seeds=True,
    code=("first_seed", "weigh", "draw", *kmeans.LLOYD_CODE),
    starts=("random", "indices"),
    options=Options,
)
