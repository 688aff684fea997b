"""Work in blocks that fit the processor's cache, and share it between cores."""

import os
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from queue import SimpleQueue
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
    if cells < SHARED_CELLS:
        return [slice(0, count)]
    parts = min(MOST_PARTS, 3 + cells // (3 * SHARED_CELLS))
    cuts = [count - count * left**2 // parts**2 for left in range(parts, -1, -1)]
    return list(map(slice, cuts, cuts[1:]))


def shared(work: Callable[[Task], Result], tasks: Sequence[Task], cells: int) -> list[Result]:
    """Each task's result, in order. The caller works too, and does it all if no helper is free."""
    if cells < SHARED_CELLS or len(tasks) < 2:
        return [work(task) for task in tasks]
    waiting, results = deque(enumerate(tasks)), dict[int, Result]()
    endings: SimpleQueue[Exception | None] = SimpleQueue()

    def take_turns() -> None:
        with suppress(IndexError):  # no task is left
            while True:
                position, task = waiting.popleft()
                try:
                    results[position] = work(task)
                except Exception as error:
                    endings.put(error)
                else:
                    endings.put(None)

    jobs, helpers = _helpers()
    for _ in range(min(helpers, len(tasks) - 1)):
        jobs.put(take_turns)
    try:
        take_turns()
    finally:
        waiting.clear()
    for error in filter(None, [endings.get() for _ in tasks]):
        raise error
    return [results[position] for position in range(len(tasks))]


@cache
def _helpers() -> tuple[SimpleQueue[Callable[[], None]], int]:
    """The queue that helping threads serve, and their number.

    They are kept, as a new thread tends to start on its maker's core and wait there. An executor's
    futures would add a tenth to a step.
    """
    jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()

    def serve() -> None:
        while True:
            jobs.get()()

    count = 0
    with suppress(RuntimeError):  # the system, or Python as it ends, allows no more threads
        while count < min(_cores(), MOST_THREADS) - 1:
            threading.Thread(target=serve, name="kviz-helper", daemon=True).start()
            count += 1
    return jobs, count


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_helpers.cache_clear)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
