"""From a history to its timeline. Any process can do this, so none owns a session."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from weakref import WeakValueDictionary

from cachetools import LRUCache

from kviz import limits
from kviz.arrays import Rows
from kviz.data.dataset import Dataset
from kviz.engine.posing import check_enough, pose
from kviz.engine.running import carry_on, empty_frame, frames
from kviz.errors import InputError, TooLargeError
from kviz.kernels.swaps import swapped
from kviz.model.frame import Frame
from kviz.model.problem import Problem
from kviz.model.settings import Settings
from kviz.sessions.editing import apply_changes
from kviz.sessions.gate import Gate
from kviz.sessions.history import Action, ChosenSwap, Edit, History, Redraw, Setup
from kviz.sessions.timeline import Scene, Timeline
from kviz.wording import Message, say
from kviz.working.swaps import check_swap

Run = Callable[[], Iterator[Frame]]


class Replayer:
    """Timelines are cached by what made them, so a class on one link shares one."""

    def __init__(
        self, load: Callable[[str], Dataset], gate: Gate, budget: int = limits.FRAME_CACHE_BYTES
    ) -> None:
        self._load = load
        self._gate = gate
        self._cache: LRUCache[str, Timeline] = LRUCache(budget, lambda t: min(t.nbytes, budget))
        self._cache_lock = threading.Lock()
        self._builders: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()

    def timeline(self, history: History, dataset: Dataset | None = None) -> Timeline:
        """`dataset` stands in for one that is not stored yet."""
        key = history.lineage[-1][0]
        if timeline := self._cached(key):
            return timeline
        with self._cache_lock:
            builder = self._builders.setdefault(key, threading.Lock())
        with builder:
            timeline = self._cached(key) or self._replay(history, dataset)
            self.keep(timeline)
        return timeline

    def keep(self, timeline: Timeline) -> None:
        """Call again after it has grown, so that the cache weighs it anew."""
        with self._cache_lock:
            self._cache[timeline.key] = timeline

    def trial(self, history: History, timeline: Timeline, action: Action) -> Timeline:
        """The timeline that `action` would make, without remembering it."""
        extended = history.extended(action)
        if extended.lineage[-2][0] != timeline.key:
            return self._replay(extended, None)
        return self._continued(timeline, *extended.lineage[-1])

    def _cached(self, key: str) -> Timeline | None:
        with self._cache_lock:
            return self._cache.get(key)

    def _replay(self, history: History, dataset: Dataset | None) -> Timeline:
        line = history.lineage
        for start in reversed(range(len(line))):
            key, action = line[start]
            if timeline := self._cached(key):
                break
            if not action.lands:
                timeline = self._fresh(key, *self._inputs(history, start, dataset))
                break
        assert timeline, "a history opens with a setup"
        for key, action in line[start + 1 :]:
            timeline = self._continued(timeline, key, action)
        return timeline

    def _inputs(
        self, history: History, last: int, dataset: Dataset | None
    ) -> tuple[Dataset, list[Settings]]:
        """The data and settings after action `last` of the lineage. No frames are needed."""
        line = history.lineage[: last + 1]
        if last and (parent := self._cached(line[-2][0])):
            return _after(line[-1][1], parent.problems[0].dataset, _settings(parent.problems))
        inputs: tuple[Dataset, list[Settings]]
        inputs = self._load(history.dataset) if dataset is None else dataset, []
        for _, action in line:
            inputs = _after(action, *inputs)
        return inputs

    def _fresh(self, key: str, dataset: Dataset, runs: list[Settings]) -> Timeline:
        problems = tuple(pose(dataset, settings) for settings in runs)
        try:
            for problem in problems:
                check_enough(problem)
        except InputError:
            waiting = [_waiting(problem) for problem in problems]
            return Timeline(
                key, problems, lambda: [iter([f]) for f in waiting], self._gate, is_waiting=True
            )
        return Timeline(key, problems, lambda: [frames(p) for p in problems], self._gate)

    def _continued(self, parent: Timeline, key: str, action: Action) -> Timeline:
        if isinstance(action, Setup) or not action.lands:
            dataset = parent.problems[0].dataset
            return self._fresh(key, *_after(action, dataset, _settings(parent.problems)))
        scene = parent.scene(action.at)
        if scene.index != action.at or action.lands - action.at not in (0, 1) or parent.is_waiting:
            raise InputError("error.no_such_frame", "at", index=action.at)
        earlier = parent.scenes[: action.lands]
        if isinstance(action, Edit):
            problems, runs = _after_edit(scene, action)
        else:
            problems, runs = scene.problems, [_steered(scene, earlier[-1], action)]
        timeline = Timeline(key, problems, lambda: [run() for run in runs], self._gate, earlier)
        if timeline.edit_bytes > limits.MAX_EDIT_HISTORY_BYTES:
            raise TooLargeError("error.too_many_edits", "points")
        return timeline


def _settings(problems: tuple[Problem, ...]) -> list[Settings]:
    return [problem.settings for problem in problems]


def _after(
    action: Action, dataset: Dataset, runs: list[Settings]
) -> tuple[Dataset, list[Settings]]:
    if isinstance(action, Edit):
        edited = apply_changes(dataset, action.changes)
        return edited.after, [edited.settings(settings) for settings in runs]
    return dataset, action.runs if isinstance(action, Setup) else runs


def _waiting(problem: Problem) -> Frame:
    return replace(empty_frame(problem), sentences=[say("start.waiting", k=problem.k)])


def _after_edit(scene: Scene, action: Edit) -> tuple[tuple[Problem, ...], list[Run]]:
    edited = apply_changes(scene.problems[0].dataset, action.changes)
    problems, runs = [], list[Run]()
    for before, frame in zip(scene.problems, scene.frames, strict=True):
        problem = pose(edited.after, edited.settings(before.settings))
        check_enough(problem)
        medoids = None if frame.medoids is None else edited.follow(frame.medoids)
        problems.append(problem)
        runs.append(partial(_resumed, problem, frame, medoids, edited.sentences(before, problem)))
    return tuple(problems), runs


def _steered(scene: Scene, previous: Scene, action: ChosenSwap | Redraw) -> Run:
    if len(scene.frames) > 1:
        raise InputError("error.not_while_comparing")
    problem, frame = scene.problems[0], scene.frames[0]
    if isinstance(action, Redraw):
        if not can_redraw(frame) or action.lands != action.at:
            raise InputError("error.nothing_to_redraw")
        settings = problem.settings.model_copy(update={"seed": action.seed})
        return partial(carry_on, replace(problem, settings=settings), previous.frames[0])
    outgoing, incoming = action.swap.out, action.swap.incoming
    medoids = check_swap(problem, frame.medoids, outgoing, incoming, "swap")
    said = say("edit.swapped", outgoing=problem.point(outgoing), incoming=problem.point(incoming))
    return partial(_resumed, problem, frame, swapped(medoids, outgoing, incoming), [said])


def can_redraw(frame: Frame) -> bool:
    return frame.roulette is not None and frame.roulette.row is not None


def _resumed(
    problem: Problem, frame: Frame, medoids: Rows | None, said: list[Message]
) -> Iterator[Frame]:
    """Carry on from the present centers, with every point's cluster open again."""
    present = Frame(
        frame.index,
        frame.iteration,
        "edit",
        (),
        frame.centers if medoids is None else problem.space.points[medoids],
        medoids,
        cluster_ids=frame.cluster_ids,
        ends_iteration=frame.ends_iteration,
        distances=frame.distances,
    )
    following = carry_on(problem, present)
    first = next(following)
    yield replace(first, sentences=[*said, *first.sentences], edited=True)
    yield from following
