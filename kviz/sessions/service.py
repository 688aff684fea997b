"""Everything that can be done to a stored session.

A change is worked out first and written last, and only if no other write came between.
So a refused or interrupted request leaves the session as it was, in any number of processes.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from kviz import limits
from kviz.data.dataset import Dataset
from kviz.errors import InputError
from kviz.sessions import actions, costs, links, new_sessions, saved
from kviz.sessions.gate import Turn
from kviz.sessions.history import Action, Display
from kviz.sessions.lectures.parts import Passage, whole_run
from kviz.sessions.lectures.service import Lectures
from kviz.sessions.packing import Packed, unpack
from kviz.sessions.replay import Replayer
from kviz.sessions.requests import (
    ApplySwap,
    ChangeSettings,
    EditPoints,
    NewSession,
    OnFrame,
    Repeatable,
    Revision,
    StepRequest,
    stated,
)
from kviz.sessions.session import Record, Session
from kviz.sessions.store import StaleRecordError, Store

NEW_DATA = tuple(source for source in new_sessions.SOURCES if source not in ("share", "lesson"))
GENERATED_ROW_BYTES = 16


class Sessions:
    def __init__(self, store: Store, cache_bytes: int = limits.FRAME_CACHE_BYTES) -> None:
        self.store = store
        self.gate = store.gate
        self._replayer = Replayer(store.dataset, self.gate, cache_bytes)
        self.lectures = Lectures(store, self._replayer)

    def get(self, session_id: str, at: int | None = None, within: float | None = None) -> Session:
        """The session on its present frame, or on frame `at` without going there."""
        session = Session.load(self.store.get(session_id), self._replayer)
        return session if at is None else session.at(at, within)

    def following(self, session: Session) -> Session:
        """The session one phase on, without going there."""
        return session.at(session.scene.index + 1)

    def shared(self, token: str) -> Session:
        return Session.load(self.store.get(token, is_share=True), self._replayer)

    def create(self, request: NewSession) -> Session:
        new_sessions.check_source(request)
        with self.gate.turn(self._data_cost(request)):
            return self._created(request)

    def with_data(self, session_id: str, request: NewSession) -> Session:
        """A new session on other data, which takes over what still applies."""
        new_sessions.check_source(request, NEW_DATA)
        before = self.get(session_id)
        kept = before.record.display.model_copy(update={"axes": None, "lesson": None, "name": None})
        with self.gate.turn(self._data_cost(request)):
            begun = new_sessions.following(before, request, self._named_dataset(request))
            session, packed = begun.session(self._replayer)
            # A tab that she chose stays, and one that came with the data goes with it.
            opened_on = new_sessions.first_display(before.latest.problems[0].dataset).tab
            if kept.tab == opened_on or begun.dataset.image:
                kept = kept.model_copy(update={"tab": session.record.display.tab})
            return self._stored(session.showing(_merged(kept, request.display)), packed)

    def sample(self, session_id: str, request: Revision) -> Session:
        before = self.get(session_id)
        with self.turn_on(before):
            session, packed = new_sessions.sample(before, request).session(self._replayer)
            if (tab := before.record.display.tab) != "photo":
                session = session.showing(session.record.display.model_copy(update={"tab": tab}))
            return self._stored(session, packed)

    def copy(self, session_id: str) -> Session:
        return self._stored(self.get(session_id))

    def share(self, session_id: str) -> tuple[str, bool]:
        """A new link's token, and whether it begins later than the session does."""
        session = self.get(session_id)
        with self._handed_out(session) as (record, packed):
            if packed:
                record = Session.load(record, self._replayer, unpack(packed)).checked_record()
            return self.store.create(record, packed, is_share=True).id, packed is not None

    def passage(self, session_id: str) -> Passage:
        """The whole run, fit to hand out: it holds no erased row and no id."""
        with self._handed_out(self.get(session_id)) as (record, packed):
            dataset = unpack(packed) if packed else None
            return whole_run(Session.load(replace(record, id=""), self._replayer, dataset))

    @contextmanager
    def _handed_out(self, session: Session) -> Iterator[tuple[Record, Packed | None]]:
        history = session.record.history
        needs_cut = links.needs_cut(history)
        with self.turn_on(session, times=history.head if needs_cut else 0):
            original = self.store.dataset(history.dataset) if needs_cut else None
            yield links.for_link(session, original)

    def save(self, session_id: str) -> dict[str, Any]:
        record = self.get(session_id).checked_record()
        return saved.to_file(record, self.store.data.packed(record.history.dataset))

    def open(self, content: object) -> Session:
        with self.gate.turn(_opening_cost(content)):
            record, packed = saved.from_file(content)
            return self._stored(Session.load(record, self._replayer, unpack(packed)), packed)

    def step(self, session_id: str, request: StepRequest) -> Session:
        if request.by and request.to is not None:
            raise InputError("error.by_or_to", "to")
        if not request.request_id and (record := self.store.last_written(session_id)):
            new = Session.load(record, self._replayer).stepped(request)
            with suppress(StaleRecordError):
                self.store.update(record, new.checked_record())
                return new
        return self._change(session_id, request, lambda session: session.stepped(request))

    def edit(self, session_id: str, request: EditPoints) -> Session:
        return self._act(session_id, request, lambda session: actions.edit(session, request))

    def preview(self, session_id: str, request: EditPoints) -> Session:
        """Where the runs would end after an edit. Nothing is kept."""
        before = self.get(session_id, request.at)
        with self.turn_on(before):
            session = before.tried(actions.edit(before, request))
        return replace(session, scene=session.timeline.scene(limits.MAX_FRAMES))

    def change_settings(self, session_id: str, request: ChangeSettings) -> Session:
        return self._act(session_id, request, lambda s: actions.setup(s, request, request.seen))

    def restart(self, session_id: str, request: Repeatable) -> Session:
        def restarted(session: Session) -> Session:
            if session.record.history.is_afresh:
                return session.at(0)
            with self.turn_on(session):
                return session.after(actions.setup(session, Revision()))

        return self._change(session_id, request, restarted)

    def swap(self, session_id: str, request: ApplySwap) -> Session:
        return self._act(session_id, request, lambda session: actions.chosen_swap(session, request))

    def redraw(self, session_id: str, request: OnFrame) -> Session:
        return self._act(session_id, request, lambda session: actions.redraw(session, request))

    def undo(self, session_id: str, request: Repeatable) -> Session:
        return self._change(session_id, request, Session.undone)

    def redo(self, session_id: str, request: Repeatable) -> Session:
        return self._change(session_id, request, Session.redone)

    def show(self, session_id: str, display: Display) -> Session:
        return self._change(
            session_id, Repeatable(), lambda s: s.showing(_merged(s.record.display, display))
        )

    def turn_on(self, session: Session, times: int = 1) -> Turn:
        """A turn for work that goes over a session's data."""
        size = session.scene.inputs.dataset.values.nbytes
        return self.gate.turn(costs.of_replay(size, times) if times else costs.Cost())

    def _created(self, request: NewSession) -> Session:
        packed = None
        if request.share is not None:
            session = self.shared(request.share)
        elif request.lesson:
            session, packed = self.lectures.session(request.lesson)
        else:
            begun = new_sessions.beginning(request, self._named_dataset(request))
            session, packed = begun.session(self._replayer)
        if (request.lesson or request.share is not None) and (stated(request) or request.rival):
            with self.turn_on(session):
                session = session.after(actions.setup(session, request))
        return self._stored(
            session.showing(_merged(session.record.display, request.display)), packed
        )

    def _data_cost(self, request: NewSession) -> costs.Cost:
        """Of the data that a request names. What it carries was weighed with its body."""
        if request.dataset is not None:
            return costs.of_data(self.store.dataset_bytes(request.dataset))
        return costs.of_data(
            GENERATED_ROW_BYTES * request.generator.size if request.generator else 0
        )

    def _named_dataset(self, request: NewSession) -> Dataset | None:
        return None if request.dataset is None else self.store.dataset(request.dataset)

    def _stored(self, session: Session, packed: Packed | None = None) -> Session:
        return replace(session, record=self.store.create(session.checked_record(), packed))

    def _act(
        self, session_id: str, request: OnFrame, action: Callable[[Session], Action]
    ) -> Session:
        def acted(session: Session) -> Session:
            if request.at is not None:
                session = session.at(request.at)
                if session.scene.index != request.at:
                    key = "error.stale" if request.seen else "error.no_such_frame"
                    raise InputError(key, "at", index=request.at)
            with self.turn_on(session):
                after = session.after(action(session))
            return replace(after, notices=actions.start_notices(session, after))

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
                self.store.update(old.record, new.checked_record(), request.request_id)
                return new


def _opening_cost(content: object) -> costs.Cost:
    """By what a saved file says of itself, as a small one may unpack to the largest data."""
    match content:
        case {"data": {"rows": int(rows)} as data, "history": {"actions": list(taken)}}:
            width = rows if data.get("is_matrix") else limits.MAX_COLUMNS
            size = 8 * min(abs(rows * width), limits.MAX_MEDOID_POINTS**2)
            return costs.of_replay(size, len(taken))
    return costs.Cost()


def _merged(display: Display, changes: Display | None) -> Display:
    given = changes.model_fields_set if changes else ()
    return display.model_copy(update={name: getattr(changes, name) for name in given})
