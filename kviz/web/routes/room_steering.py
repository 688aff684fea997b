"""Rooms: opening one, and the routes that need its key."""

from typing import Literal

import segno
from flask import Response, g, request
from pydantic import Field
from typing_extensions import TypedDict

from kviz.rooms import teacher_views
from kviz.rooms.phone_views import PollView, poll_view
from kviz.rooms.store import Room
from kviz.rooms.teacher_views import RoomStatus, TallyView
from kviz.schemas import Name, Schema
from kviz.sessions.costs import Cost
from kviz.views import exports
from kviz.views.grid import Window
from kviz.web.context import language, services
from kviz.web.endpoints import Api
from kviz.web.links import is_reachable, link_root, link_roots
from kviz.web.routes.rooms import address

api = Api("room_steering")

# About what a line of the tallies takes.
LINE_SECONDS, LINE_BYTES = 5e-6, 400


class Following(Schema):
    session: Name


class DoorLook(Schema):
    address: str | None = Field(None, description="One of an earlier reply's `addresses`")


class NewPoll(Schema):
    kind: Literal["step", "points"] = Field("step", description="`points` has everyone add a point")


class TalliesLook(Schema):
    poll: int | None = Field(None, description="Only this one")


class RoomDoor(TypedDict):
    code: str
    url: str
    #: The address's QR code, as a data URL.
    qr: str
    is_reachable: bool
    address: str
    addresses: list[str]


class NewRoom(RoomDoor):
    key: str


@api.blueprint.before_request
def _check_key() -> None:
    """Before the body is read, so that a stranger learns nothing from how it is refused."""
    if code := (request.view_args or {}).get("code"):
        given = request.authorization
        key = given.token if given and given.type == "bearer" else None
        g.room = services().rooms.steered(code, address(), key or "")


def _room() -> Room:
    room: Room = g.room
    return room


def _door(room: Room, chosen: str | None) -> RoomDoor:
    roots = link_roots()
    root = link_root(roots, chosen)
    url = f"{root}join?code={room.code}#{room.invitation}"
    return {
        "code": room.code,
        "url": url,
        "qr": segno.make_qr(url).svg_data_uri(light="white", omitsize=True),
        "is_reachable": is_reachable(root),
        "address": root,
        "addresses": roots,
    }


def _status() -> RoomStatus:
    rooms = services().rooms
    return teacher_views.status_view(rooms, rooms.current(_room().code), language())


@api.route("POST", "/rooms", body=Following, reply=NewRoom, status=201)
def open_room(body: Following) -> NewRoom:
    """Open a room that follows a session. Only the key steers it."""
    room, key = services().rooms.open(body.session, address())
    return {**_door(room, None), "key": key}


@api.route("POST", "/rooms/<code>", body=Following, reply=RoomStatus)
def follow(code: str, body: Following) -> RoomStatus:
    """Follow another session. Needs the key."""
    services().rooms.follow(_room(), body.session)
    return _status()


@api.route("GET", "/rooms/<code>/door", query=DoorLook, reply=RoomDoor)
def door(code: str, query: DoorLook) -> RoomDoor:
    """The room's address and its QR code. Needs the key."""
    return _door(_room(), query.address)


@api.route("GET", "/rooms/<code>/status", reply=RoomStatus)
def room_status(code: str) -> RoomStatus:
    """What the projector shows of the room. Needs the key."""
    return _status()


@api.route("POST", "/rooms/<code>/polls", body=NewPoll, reply=PollView, status=201)
def open_poll(code: str, body: NewPoll) -> PollView:
    """Ask about the next step, in place of any open poll. Needs the key."""
    rooms = services().rooms
    poll = rooms.ask(_room(), for_points=body.kind == "points")
    return poll_view(poll, rooms.asked(_room(), poll), language())


@api.route("GET", "/rooms/<code>/polls/<int:poll>", reply=TallyView)
def tally(code: str, poll: int) -> TallyView:
    """A poll's answers. Needs the key."""
    return teacher_views.tally_view(services().rooms, _room(), poll, language())


@api.route("POST", "/rooms/<code>/polls/<int:poll>/close", body=Schema, reply=RoomStatus)
def close_poll(code: str, poll: int, body: Schema) -> RoomStatus:
    """Take no more votes. Needs the key."""
    services().rooms.end_poll(_room(), poll, "closed")
    return _status()


@api.route("POST", "/rooms/<code>/polls/<int:poll>/withdraw", body=Schema, reply=RoomStatus)
def withdraw_poll(code: str, poll: int, body: Schema) -> RoomStatus:
    """End a poll without its step, or without adding its points. Needs the key."""
    services().rooms.end_poll(_room(), poll, "withdrawn")
    return _status()


@api.route("POST", "/rooms/<code>/polls/<int:poll>/accept", body=Schema, reply=RoomStatus)
def accept_points(code: str, poll: int, body: Schema) -> RoomStatus:
    """Add the room's points to the session, as one edit. Needs the key."""
    services().rooms.accept_points(_room(), poll)
    return _status()


@api.route("GET", "/rooms/<code>/tallies", query=TalliesLook, reply="text/csv")
def tallies(code: str, query: TalliesLook) -> Response:
    """Each poll's tally as CSV, also once the room is closed. Needs the key."""
    polls = range(1, _room().poll + 1) if query.poll is None else [query.poll]
    rooms = services().rooms
    lines = len(polls) * rooms.store.count_voters(_room().code)
    with rooms.sessions.gate.turn(Cost(lines * LINE_SECONDS, lines * LINE_BYTES)):
        table = teacher_views.tallies_table(rooms, _room(), polls, language())
    saving = {"Content-Disposition": 'attachment; filename="kviz-tallies.csv"'}
    return Response(exports.to_csv(table, Window(), language()), 200, saving, "text/csv")


@api.route("POST", "/rooms/<code>/close", body=Schema, reply=RoomStatus)
def close_room(code: str, body: Schema) -> RoomStatus:
    """Close the room for good. Its tallies stay until it is pruned. Needs the key."""
    services().rooms.close(_room())
    return _status()
