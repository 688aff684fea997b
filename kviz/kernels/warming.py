"""Loops that run as they are written until it pays to compile them, with the same digits.

Loading them from Numba's cache takes longer than any worked example, and compiling takes seconds.
"""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from kviz.kernels import jit

# By the cells of its largest array, a call never waits for compiled loops, or does so at once.
SMALL_CELLS = 500
LARGE_CELLS = 2**20
# Calls between the two do once uncompiled loops have taken about as long as the wait would.
SECONDS_BEFORE_LOADING = 0.3
SECONDS_BEFORE_COMPILING = 8.0

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

#: Every loop, as importing kviz imports them all.
LOOPS: list["Loop[..., Any]"] = []
_warming = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_warming.acquire, after_in_parent=_warming.release, after_in_child=_warming.release
    )


class Loop(Generic[Arguments, Result]):
    """Decorates a function that Python calls and Numba can compile."""

    uncompiled_seconds = 0.0
    has_tried_cache = False

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        self.function = function
        self.compiled: Callable[Arguments, Result] | None = None
        LOOPS.append(self)

    @property
    def __call__(self) -> Callable[Arguments, Result]:
        """A property, as passing the arguments on takes as long as a small loop."""
        return self.compiled or self._call_uncompiled

    def _call_uncompiled(self, *arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        _warm_up_if_due(max(a.size for a in arguments if isinstance(a, np.ndarray)))
        if self.compiled:
            return self.compiled(*arguments, **named)
        start = time.thread_time()
        result = self.function(*arguments, **named)
        Loop.uncompiled_seconds += time.thread_time() - start
        return result


def warm_up() -> None:
    """Return when every loop is compiled. Meanwhile all but large calls go on uncompiled."""
    with _warming:
        if jit.has_numba() and not _load():
            if jit.can_cache():
                _fill_cache_in_child()
            _compile()


def _warm_up_if_due(cells: int) -> None:
    if cells >= LARGE_CELLS:
        warm_up()
    elif cells > SMALL_CELLS and _warming.acquire(blocking=False):
        try:
            if Loop.uncompiled_seconds > SECONDS_BEFORE_COMPILING:
                warm_up()
            elif Loop.uncompiled_seconds > SECONDS_BEFORE_LOADING and not Loop.has_tried_cache:
                Loop.has_tried_cache = True
                _load()
        finally:
            _warming.release()


def _load() -> bool:
    """Take what the cache has. Gives whether that was everything."""
    for loop in LOOPS:
        loop.compiled = loop.compiled or jit.from_cache(loop.function)
    return all(loop.compiled for loop in LOOPS)


def _compile() -> None:
    for loop in LOOPS:
        loop.compiled = loop.compiled or jit.compiled(loop.function)


def _fill_cache_in_child() -> None:
    """Compiling here would hold the interpreter's lock for seconds, and keep 70 MB for good."""
    command = [sys.executable, "-c", f"import {__name__} as warming; warming._serve_parent()"]
    home = Path(__file__).parents[2]
    streams: dict[str, Any] = {"stdin": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with suppress(OSError), subprocess.Popen(command, cwd=home, **streams) as child:
        child.wait()


def _serve_parent() -> None:
    def end_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)  # the pipe closes however the parent ends
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    _compile()
