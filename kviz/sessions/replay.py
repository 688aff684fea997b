"""From a history to its timeline. Any process can do this, so none owns a session."""

import threading
from collections.abc import Callable
from contextlib import nullcontext
from weakref import WeakValueDictionary

from cachetools import LRUCache

from kviz import limits
from kviz.data.dataset import Dataset
from kviz.errors import InputError, TooLargeError
from kviz.sessions import resuming
from kviz.sessions.editing import Inputs
from kviz.sessions.gate import HEAVY_TERMS, Gate
from kviz.sessions.history import Edit, History, Link, Setup
from kviz.sessions.timeline import Timeline


class Replayer:
    """Timelines are cached by what made them, so a class on one link shares one."""

    def __init__(self, load: Callable[[str], Dataset], gate: Gate, budget: int) -> None:
        self._load = load
        self._gate = gate
        self._cache: LRUCache[str, Timeline] = LRUCache(budget, lambda t: min(t.nbytes, budget))
        self._cache_lock = threading.Lock()
        self._builders: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()

    def timeline(self, history: History, dataset: Dataset | None = None) -> Timeline:
        """`dataset` stands in for one that is not stored yet."""
        link = history.lineage[-1]
        if timeline := self._cached(link):
            return timeline
        with self._cache_lock:
            builder = self._builders.setdefault(link.key, threading.Lock())
        with builder:
            timeline = self._cached(link) or self._replay(history, history.lineage, dataset)
            self.keep(timeline)
        return timeline

    def keep(self, timeline: Timeline) -> None:
        """Call again after it has grown, so that the cache weighs it anew."""
        with self._cache_lock:
            self._cache[timeline.key] = timeline

    def trial(self, history: History, present: Timeline) -> Timeline:
        """The timeline that a history's new last action makes, without remembering it."""
        *line, link = history.lineage
        parent = present if line[-1].key == present.key else self._replay(history, line, None)
        return self._continued(history, parent, link)

    def _cached(self, link: Link) -> Timeline | None:
        with self._cache_lock:
            return self._cache.get(link.key)

    def _replay(self, history: History, line: list[Link], dataset: Dataset | None) -> Timeline:
        for start in reversed(range(len(line))):
            if timeline := self._cached(line[start]):
                break
            if not line[start].action.lands:
                timeline = self._fresh(line[start], self._inputs(history, line[start], dataset))
                break
        assert timeline, "a history opens with a setup"
        for link in line[start + 1 :]:
            try:
                timeline = self._continued(history, timeline, link)
            except InputError:
                # An action that no longer fits its frame must not cost the user the data.
                timeline = self._fresh(link, inputs_after(history, timeline, link.count))
        return timeline

    def _inputs(self, history: History, link: Link, dataset: Dataset | None) -> Inputs:
        dataset = self._load(history.dataset) if dataset is None else dataset
        is_heavy = dataset.values.size * link.count > HEAVY_TERMS
        with self._gate.turn() if is_heavy else nullcontext():
            return Inputs(dataset, []).after(history.actions[: link.count])

    def _fresh(self, link: Link, inputs: Inputs) -> Timeline:
        return Timeline(link.key, link.count, resuming.afresh(inputs), self._gate)

    def _continued(self, history: History, parent: Timeline, link: Link) -> Timeline:
        action = link.action
        if isinstance(action, Setup) or not action.lands:
            return self._fresh(link, inputs_after(history, parent, link.count))
        scene = parent.scene(action.at)
        if scene.index != action.at or action.lands - action.at not in (0, 1) or parent.is_waiting:
            raise InputError("error.no_such_frame", "at", index=action.at)
        earlier = parent.scenes[: action.lands]
        if isinstance(action, Edit):
            since = history.actions[parent.applied : link.count]
            applied, plan = link.count, resuming.after_edits(scene, since, action.lands)
        else:
            applied, plan = parent.applied, resuming.steered(scene, earlier[-1], action)
        timeline = Timeline(link.key, applied, plan, self._gate, earlier)
        if timeline.edit_bytes > limits.MAX_EDIT_HISTORY_BYTES:
            raise TooLargeError("error.too_many_edits", "points")
        return timeline


def inputs_after(history: History, timeline: Timeline, count: int) -> Inputs:
    """The data and settings after the first `count` actions, from a timeline on the way there."""
    return Inputs.of(timeline.problems).after(history.actions[timeline.applied : count])
