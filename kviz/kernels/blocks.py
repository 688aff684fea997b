"""Work in blocks that fit the processor's cache, and share it between cores."""

import os
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import TypeVar

BLOCK_CELLS = 2**16
# With less to do than this, waking a helper costs more than it saves.
SHARED_CELLS = 2**19
MOST_THREADS = 4
MOST_PARTS = 12

Task = TypeVar("Task")
Result = TypeVar("Result")


def blocks(count: int, width: int, cells: int = BLOCK_CELLS) -> list[slice]:
    """Slices of `count` rows, each of about `cells` cells when a row has `width`."""
    step = max(1, cells // max(1, width))
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]


def parts_for(count: int, cells: int) -> list[slice]:
    """Slices of `count` rows to share, each smaller than the last so that threads end together.

    The number of cores has no say, as the rounding of sums depends on the cuts.
    """
    parts = 1 if cells < SHARED_CELLS else min(MOST_PARTS, 3 + cells // (3 * SHARED_CELLS))
    cuts = [count - count * left**2 // parts**2 for left in range(parts, -1, -1)]
    return list(map(slice, cuts, cuts[1:]))


def shared(work: Callable[[Task], Result], tasks: Sequence[Task], cells: int) -> list[Result]:
    """Each task's result, in order. The caller works too, and does it all if no helper is free."""
    helpers = min(len(tasks), _cores(), MOST_THREADS) - 1 if cells >= SHARED_CELLS else 0
    if helpers < 1:
        return [work(task) for task in tasks]
    waiting, results = deque(enumerate(tasks)), dict[int, Result]()

    def take_turns() -> None:
        while True:
            try:
                position, task = waiting.popleft()
            except IndexError:
                return
            results[position] = work(task)

    helping = []
    with suppress(RuntimeError):  # the pool takes no work once the main thread has ended
        for _ in range(helpers):
            helping.append(_helpers().submit(take_turns))
    try:
        take_turns()
    finally:
        waiting.clear()
        errors = [future.exception() for future in helping if not future.cancel()]
    for error in filter(None, errors):
        raise error
    return [results[position] for position in range(len(tasks))]


@cache
def _helpers() -> ThreadPoolExecutor:
    """They are kept, as a new thread tends to start on its maker's core, and wait there."""
    return ThreadPoolExecutor(MOST_THREADS - 1, "kviz-helper")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_helpers.cache_clear)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
