"""A timeline: the frames of one run, or of two in step, worked out as they are asked for."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from kviz import limits
from kviz.model.frame import Frame
from kviz.model.problem import Problem
from kviz.sessions.gate import Gate, is_heavy

FRAME_OVERHEAD = 4096
# A live run holds the points a few times over: as given, standardized, and in its kernels.
DATA_COPIES = 4
NAME_BYTES = 64
GLANCE_SECONDS = 0.025


@dataclass(frozen=True, eq=False)
class Scene:
    """What is on show at one index: a frame for each run. A finished run repeats its last."""

    index: int
    problems: tuple[Problem, ...]
    frames: tuple[Frame, ...]
    #: Changes whenever the points may have.
    data_key: str
    #: How many of the history's actions the data reflects.
    applied: int
    is_last: bool


@dataclass(frozen=True)
class Plan:
    """The problems, and for each a way to start its frames. A waiting plan lacks points."""

    problems: tuple[Problem, ...]
    runs: Sequence[Callable[[], Iterator[Frame]]]
    is_waiting: bool = False


def data_bytes(problem: Problem) -> int:
    dataset = problem.dataset
    return dataset.values.nbytes + NAME_BYTES * len(dataset.names or ())


class Timeline:
    def __init__(
        self, key: str, applied: int, plan: Plan, gate: Gate, earlier: Sequence[Scene] = ()
    ) -> None:
        """The plan's frames follow `earlier`."""
        self.key = key
        self.applied = applied
        self.problems = plan.problems
        self.is_waiting = plan.is_waiting
        self.scenes = list(earlier)
        self._first = len(earlier)
        self._plan = plan
        self._runs: Sequence[Iterator[Frame]] | None = None
        self._gate = gate
        self._lock = threading.Lock()
        self._counted: set[int] = set()
        older = {scene.problems[0] for scene in earlier}
        self.edit_bytes = sum(map(data_bytes, older))
        self.nbytes = self.edit_bytes + DATA_COPIES * sum(map(data_bytes, plan.problems))
        for scene in earlier:
            self._count(scene)

    @property
    def is_complete(self) -> bool:
        return len(self.scenes) > self._first and self.scenes[-1].is_last

    def scene(self, index: int, deadline: float = float("inf")) -> Scene:
        """The scene at `index`, or the last, or the one reached by the monotonic `deadline`."""
        while index >= len(self.scenes) and not self.is_complete:
            with self._lock:
                if index >= len(self.scenes) and not self.is_complete:
                    with self._gate.turn_for(*self.problems):
                        self._advance()
            if time.monotonic() > deadline:
                break
        return self.scenes[min(index, len(self.scenes) - 1)]

    def last_index(self) -> int | None:
        """The length of the run, if it is known or can be found in a moment."""
        if not any(map(is_heavy, self.problems)):
            self.scene(limits.MAX_FRAMES, time.monotonic() + GLANCE_SECONDS)
        return len(self.scenes) - 1 if self.is_complete else None

    def end_of_iteration(self, index: int) -> Scene:
        """The next scene after `index` that ends an iteration of the first run still going."""
        scene = self.scene(index)
        run = next((run for run, frame in enumerate(scene.frames) if not frame.done), 0)
        while not scene.is_last:
            scene = self.scene(scene.index + 1)
            if scene.frames[run].ends_iteration:
                break
        return scene

    def _advance(self) -> None:
        # A generator that has raised is spent, so the runs are kept only after a success.
        runs, self._runs = self._runs or self._caught_up_runs(), None
        index = len(self.scenes)
        frames = tuple(next(run, None) or self.scenes[-1].frames[i] for i, run in enumerate(runs))
        is_last = self.is_waiting or index == limits.MAX_FRAMES or all(f.done for f in frames)
        self.scenes.append(Scene(index, self.problems, frames, self.key, self.applied, is_last))
        self._count(self.scenes[-1])
        self._runs = None if is_last else runs

    def _caught_up_runs(self) -> Sequence[Iterator[Frame]]:
        runs = [start() for start in self._plan.runs]
        for run in runs:
            for _ in range(self._first, len(self.scenes)):
                next(run, None)
        return runs

    def _count(self, scene: Scene) -> None:
        for frame in scene.frames:
            arrays = {id(a): a.nbytes for a in frame.arrays() if id(a) not in self._counted}
            self._counted.update(arrays)
            self.nbytes += FRAME_OVERHEAD + sum(arrays.values())
