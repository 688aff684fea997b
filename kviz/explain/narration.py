"""A run's steps as numbered frames."""

import importlib
import pkgutil
from collections.abc import Iterator

from kviz.algorithms.steps import Steps
from kviz.explain import steps as explainers
from kviz.explain.frame import Frame
from kviz.runs import runner
from kviz.runs.problem import Problem

for _file in pkgutil.iter_modules(explainers.__path__, f"{explainers.__name__}."):
    importlib.import_module(_file.name)  # each explainer enlists as its file is read


def frames(problem: Problem) -> Iterator[Frame]:
    started, clusters = runner.start(problem, problem.task)
    yield (first := Frame(0, 0, 0, problem, started, clusters, clusters))
    yield from frames_of(runner.steps(problem, problem.task, clusters, is_fresh=True), first)


def frames_after(frame: Frame) -> Iterator[Frame]:
    """Carry on from any frame."""
    return frames_of(runner.steps(frame.problem, frame.problem.task, frame.after), frame)


def frames_of(steps: Steps, frame: Frame) -> Iterator[Frame]:
    """`frame` is the one before the first step."""
    problem, count = frame.problem, len(frame.problem.space)
    for step, state in steps:
        before, iteration = frame.after, frame.iteration + frame.ends_iteration
        after = runner.snapshot(step, state, before)
        distances = frame.distances + step.distances(count, after)
        yield (frame := Frame(frame.index + 1, iteration, distances, problem, step, before, after))
