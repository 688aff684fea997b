"""Fresh problems for paper: small whole numbers, no ties, and two to four iterations."""

from random import Random
from string import ascii_uppercase

import numpy as np

from kviz.data.dataset import Dataset
from kviz.data.inputs import make_dataset
from kviz.engine.posing import algorithm_named, pose
from kviz.engine.running import frames
from kviz.errors import InputError
from kviz.kernels.chance import random_rows
from kviz.model.problem import Problem
from kviz.model.settings import GivenStart, Settings

GRID = 11
KS = (2, 3)
ITERATIONS = range(2, 5)
MOST_TRIES = 5_000


def exercise(seed: int, like: Settings) -> tuple[Dataset, Settings]:
    """A problem with the metric, k and kind of method of `like`, from a given start."""
    k = like.k or like.given.size or KS[0]
    if k not in KS:
        raise InputError("error.exercise_k", "k", ks=KS)
    algorithm = algorithm_named(like.algorithm)
    if algorithm.options_in_force:  # thresholds from the data are no work for paper
        algorithm, like = algorithm_named("kmeans"), like.model_copy(update={"options": {}})
    given = 1 if algorithm.always_seeds else k
    stream, size = Random(f"exercise {seed}"), 2 * k + 3
    for _ in range(MOST_TRIES):
        cells = random_rows(GRID * GRID, size, int(stream.random() * 2**32))
        dataset = make_dataset(np.column_stack(divmod(cells, GRID)), names=ascii_uppercase[:size])
        settings = Settings(
            algorithm=algorithm.name,
            k=k,
            metric=like.metric,
            p=like.p,
            start=GivenStart(indices=list(range(given))),
            options=like.options,
            seed=seed if algorithm.always_seeds else 0,
        )
        if _suits_paper(pose(dataset, settings), k - given):
            return dataset, settings
    raise InputError("error.no_exercise", "exercise")


def _suits_paper(problem: Problem, draws: int) -> bool:
    for frame in frames(problem):
        keys = [sentence.key for sentence in frame.sentences]
        has_wrinkle = any(key.startswith("tie.") or key == "move.empty" for key in keys)
        if has_wrinkle or frame.iteration - draws > ITERATIONS[-1]:
            return False
    return frame.stop_reason == "converged" and frame.iteration - draws in ITERATIONS
