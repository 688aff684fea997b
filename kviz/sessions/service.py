"""Everything that can be done to a session.

A change is worked out first and written last, and only if no other write came between.
So a refused or interrupted request leaves the session as it was, in any number of processes.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from kviz import limits
from kviz.data.dataset import Dataset
from kviz.engine.posing import check_enough, revised
from kviz.engine.sources import check_one_source
from kviz.errors import InputError
from kviz.model.settings import SwapChoice
from kviz.model.validation import parse
from kviz.sessions import opening, saved
from kviz.sessions.gate import Gate
from kviz.sessions.history import (
    Action,
    ChosenSwap,
    Display,
    Edit,
    History,
    LessonPlace,
    PointChanges,
    Redraw,
    Setup,
)
from kviz.sessions.packing import pack, unpack
from kviz.sessions.replay import Replayer
from kviz.sessions.requests import (
    Acting,
    ApplySwap,
    ChangeSettings,
    EditPoints,
    NewSession,
    Repeatable,
    Step,
    stated,
)
from kviz.sessions.store import Record, StaleRecordError, Store
from kviz.sessions.timeline import Scene, Timeline
from kviz.teaching.lessons import lesson_part

# Any large odd number: successive redraws get seeds that no neighbouring run has.
REDRAW_STRIDE = 2_654_435_761


@dataclass(frozen=True)
class Session:
    record: Record
    timeline: Timeline
    scene: Scene


class Sessions:
    def __init__(self, store: Store, cache_bytes: int = limits.FRAME_CACHE_BYTES) -> None:
        self.store = store
        self.gate = Gate()
        self._replayer = Replayer(store.dataset, self.gate, cache_bytes)

    def get(self, session_id: str, at: int | None = None) -> Session:
        """The session on its present frame, or on frame `at` without going there."""
        record = self.store.get(session_id)
        return self._load(record if at is None else replace(record, cursor=at))

    def following(self, session: Session) -> Session:
        """The session one phase on, without going there."""
        return self._stepped(session, Step(by="phase"))

    def shared(self, token: str) -> Session:
        return self._load(self.store.get(token, is_share=True))

    def create(self, request: NewSession) -> Session:
        check_one_source(request, opening.SOURCES)
        if request.share is not None:
            session = self.shared(request.share)
            if stated(request) or request.rival:
                changes = stated(request) | (
                    {"rival": stated(request.rival)} if request.rival else {}
                )
                session = self._acted(session, _setup(session, parse(ChangeSettings, changes)))
            packed = None
        else:
            session, dataset = self._begun(request)
            packed = pack(dataset)
        record = replace(session.record, display=request.display or session.record.display)
        return replace(session, record=self.store.create(record, packed))

    def sample(self, session_id: str, request: ChangeSettings) -> Session:
        """A new session on as many of the points as the medoid methods take."""
        problem = self.get(session_id).timeline.problems[0]
        dataset = opening.sampled(problem.dataset, limits.MAX_MEDOID_POINTS)
        kept = problem.settings.model_dump(include={"seed", "metric", "p", "standardize"})
        source = {"dataset": self.store.put_dataset(pack(dataset)), "k": problem.k}
        changes = stated(request) | ({"rival": stated(request.rival)} if request.rival else {})
        return self.create(parse(NewSession, source | kept | changes))

    def copy(self, session_id: str, *, is_share: bool = False) -> Record:
        return self.store.create(self.store.get(session_id), is_share=is_share)

    def save(self, session_id: str) -> dict[str, Any]:
        record = self.store.get(session_id)
        return saved.to_file(record, self.store.packed(record.history.dataset))

    def open(self, content: object) -> Session:
        record, packed = saved.from_file(content)
        session = self._load(record, unpack(packed))
        return replace(session, record=self.store.create(session.record, packed))

    def step(self, session_id: str, request: Step) -> Session:
        if request.by and request.to is not None:
            raise InputError("error.by_or_to", "to")
        return self._change(session_id, request, lambda session: self._stepped(session, request))

    def edit(self, session_id: str, request: EditPoints) -> Session:
        return self._act(session_id, request, lambda session: _edit(session, request))

    def preview(self, session_id: str, request: EditPoints) -> Session:
        """Where the runs would end after an edit. Nothing is kept."""
        session = self.get(session_id, request.at)
        record = session.record
        timeline = self._replayer.trial(record.history, session.timeline, _edit(session, request))
        return Session(record, timeline, timeline.scene(limits.MAX_FRAMES))

    def change_settings(self, session_id: str, request: ChangeSettings) -> Session:
        return self._act(session_id, request, lambda session: _setup(session, request))

    def restart(self, session_id: str, request: Repeatable) -> Session:
        def restarted(session: Session) -> Session:
            if session.record.history.lineage[-1][1].lands:
                return self._acted(session, _setup(session, ChangeSettings()))
            return self._stepped(session, Step(to=0))

        return self._change(session_id, request, restarted)

    def swap(self, session_id: str, request: ApplySwap) -> Session:
        choice = parse(SwapChoice, request.model_dump(include={"out", "incoming"}))

        def action(session: Session) -> Action:
            return ChosenSwap(at=session.scene.index, lands=session.scene.index + 1, swap=choice)

        return self._act(session_id, request, action)

    def redraw(self, session_id: str, request: Acting) -> Session:
        def action(session: Session) -> Action:
            index, seed = session.scene.index, session.scene.problems[0].settings.seed
            if not index:
                raise InputError("error.nothing_to_redraw")
            seed = (seed + REDRAW_STRIDE * session.record.history.head) % 2**32
            return Redraw(at=index, lands=index, seed=seed)

        return self._act(session_id, request, action)

    def undo(self, session_id: str, request: Repeatable) -> Session:
        return self._change(session_id, request, lambda s: self._on(s, *s.record.history.undone()))

    def redo(self, session_id: str, request: Repeatable) -> Session:
        return self._change(session_id, request, lambda s: self._on(s, *s.record.history.redone()))

    def show(self, session_id: str, display: Display) -> Session:
        def shown(session: Session) -> Session:
            changes = {name: getattr(display, name) for name in display.model_fields_set}
            merged = session.record.display.model_copy(update=changes)
            return replace(session, record=replace(session.record, display=merged))

        return self._change(session_id, Repeatable(), shown)

    def _load(self, record: Record, dataset: Dataset | None = None) -> Session:
        timeline = self._replayer.timeline(record.history, dataset)
        return self._moved(record, timeline, timeline.scene(record.cursor))

    def _moved(self, record: Record, timeline: Timeline, scene: Scene) -> Session:
        self._replayer.keep(timeline)
        return Session(replace(record, cursor=scene.index), timeline, scene)

    def _begun(self, request: NewSession) -> tuple[Session, Dataset]:
        if request.lesson:
            return self._lesson(request.lesson)
        dataset, runs, origin = opening.inputs(request, self.store)
        history = History(dataset=pack(dataset).id, origin=origin, actions=[Setup(runs=runs)])
        session = self._load(Record(history), dataset)
        if len(dataset):
            _check_can_run(session.timeline)
        return session, dataset

    def _lesson(self, place: LessonPlace) -> tuple[Session, Dataset]:
        part = lesson_part(place.name, place.part)
        session, dataset = self._begun(parse(NewSession, part.session))
        for move in part.moves:
            if "add" in move:
                session = self._acted(session, _edit(session, parse(EditPoints, move)))
            else:
                session = self._stepped(session, parse(Step, move))
        display = parse(Display, part.display | {"lesson": place.model_dump()})
        return replace(session, record=replace(session.record, display=display)), dataset

    def _stepped(self, session: Session, request: Step) -> Session:
        timeline, index = session.timeline, session.scene.index
        if request.to is None and request.by in (None, "iteration"):
            return self._moved(session.record, timeline, timeline.end_of_iteration(index))
        relative = index + 1 if request.by == "phase" else limits.MAX_FRAMES
        deadline = time.monotonic() + (request.within or float("inf"))
        scene = timeline.scene(relative if request.to is None else request.to, deadline)
        return self._moved(session.record, timeline, scene)

    def _on(self, session: Session, history: History, cursor: int) -> Session:
        return self._load(replace(session.record, history=history, cursor=cursor))

    def _acted(self, session: Session, action: Action) -> Session:
        history = session.record.history
        timeline = self._replayer.trial(history, session.timeline, action)
        if not session.timeline.is_waiting:
            _check_can_run(timeline)
        record = replace(session.record, history=history.extended(action))
        return self._moved(record, timeline, timeline.scene(action.lands))

    def _act(
        self, session_id: str, request: Acting, action: Callable[[Session], Action]
    ) -> Session:
        def acted(session: Session) -> Session:
            if request.at is not None:
                session = self._stepped(session, Step(to=request.at))
            return self._acted(session, action(session))

        return self._change(session_id, request, acted)

    def _change(
        self, session_id: str, request: Repeatable, change: Callable[[Session], Session]
    ) -> Session:
        while True:
            old = self.get(session_id)
            if request.request_id and self.store.has_served(session_id, request.request_id):
                return self.get(session_id)
            new = change(old)
            with suppress(StaleRecordError):
                self.store.update(old.record, new.record, request.request_id)
                return new


def _check_can_run(timeline: Timeline) -> None:
    """Only a blank sheet may wait for points."""
    if timeline.is_waiting:
        for problem in timeline.problems:
            check_enough(problem)


def _setup(session: Session, request: ChangeSettings) -> Setup:
    main, *rivals = (problem.settings for problem in session.timeline.problems)
    main = revised(main, stated(request))
    if request.rival:
        rivals = [revised(rivals[0] if rivals else main, stated(request.rival))]
    elif "rival" in request.model_fields_set:
        rivals = []
    return Setup(at=session.scene.index, runs=[main, *rivals])


def _edit(session: Session, request: EditPoints) -> Edit:
    """Before the first step, or where z-scores shift every point, there is nothing to carry on."""
    scene = session.scene
    changes = parse(PointChanges, request.model_dump(include=set(PointChanges.model_fields)))
    if not scene.index or any(problem.settings.standardize for problem in scene.problems):
        return Edit(at=scene.index, changes=changes)
    # Edits with no step between them share one frame.
    lands = scene.index if scene.frames[0].edited else min(scene.index + 1, limits.MAX_FRAMES)
    return Edit(at=scene.index, lands=lands, changes=changes)
