"""Heavy work takes turns, so that it leaves threads and memory for everyone else's steps."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from kviz.errors import BusyError
from kviz.model.problem import Problem

# About ten milliseconds of distances.
HEAVY_TERMS = 2_000_000


class Gate:
    def __init__(self, at_once: int = 2, waiting: int = 6, patience: float = 15) -> None:
        self._running = threading.Semaphore(at_once)
        self._admitted = threading.Semaphore(at_once + waiting)
        self._patience = patience

    @contextmanager
    def turn(self) -> Iterator[None]:
        with _holding(self._admitted, 0), _holding(self._running, self._patience):
            yield

    def turn_for(self, *problems: Problem) -> AbstractContextManager[None]:
        return self.turn() if any(map(is_heavy, problems)) else nullcontext()


@contextmanager
def _holding(semaphore: threading.Semaphore, patience: float) -> Iterator[None]:
    if not semaphore.acquire(timeout=patience):
        raise BusyError("error.busy")
    try:
        yield
    finally:
        semaphore.release()


def is_heavy(problem: Problem) -> bool:
    count, columns = len(problem.space), len(problem.dataset.columns)
    return count * (count if problem.algorithm.uses_medoids else problem.k * columns) > HEAVY_TERMS
