"""Sessions that go out and come in: links, copies and saved files."""

from collections.abc import Callable, Mapping
from typing import Any

import segno
from flask import Response, request
from pydantic import Field

from kviz import limits
from kviz.errors import InputError
from kviz.schemas import Schema
from kviz.sessions.lectures.files import is_lecture_file
from kviz.sessions.requests import LessonRequest, NewSession
from kviz.sessions.saved import SavedFile
from kviz.web.context import from_json, json_reply, services
from kviz.web.endpoints import Api, session_reply
from kviz.web.links import is_reachable, link_root, link_roots
from kviz.web.replies import FrameReply, ShareReply

api = Api("files")


class ShareRequest(Schema):
    address: str | None = Field(None, description="One of an earlier reply's `addresses`")


class OpenedReply(FrameReply):
    lecture: str | None = Field(None, description="The new lecture's id, if the file held one")


@api.route("POST", "/sessions/<id>/share", body=ShareRequest, reply=ShareReply, status=201)
def share(id: str, body: ShareRequest) -> dict[str, Any]:
    """Freeze the session as it is now. Whoever opens the link gets a copy of their own."""
    return link_reply("share", body, lambda: services().sessions.share(id))


def link_reply(
    kind: str, body: ShareRequest, freeze: Callable[[], tuple[str, bool]]
) -> dict[str, Any]:
    """`freeze` stores what the link leads to, and gives its token and whether it was cut."""
    roots = link_roots()
    root = link_root(roots, body.address)
    token, is_cut = freeze()
    url = f"{root}?{kind}={token}"
    return {
        "token": token,
        "url": url,
        "is_cut": is_cut,
        "embed_url": f"{url}&embed=1",
        "qr": segno.make_qr(url).svg_data_uri(light="white", omitsize=True),
        "is_reachable": is_reachable(root),
        "address": root,
        "addresses": roots,
    }


@api.route("POST", "/sessions/<id>/copy", body=Schema, reply=FrameReply, status=201)
def copy(id: str, body: Schema) -> Mapping[str, Any]:
    """Create an independent copy of the session."""
    return session_reply(services().sessions.copy(id))


@api.route("GET", "/sessions/<id>/file", reply=SavedFile)
def save(id: str) -> Response:
    """The whole session as a file that opens on any kviz."""
    sessions = services().sessions
    with sessions.turn_on(sessions.get(id)):
        response = json_reply(sessions.save(id))
    response.headers["Content-Disposition"] = 'attachment; filename="session.kviz.json"'
    return response


@api.route("POST", "/files", raw_body=SavedFile, reply=OpenedReply, status=201)
def open_saved() -> Mapping[str, Any]:
    """Create a session from a saved file. A saved lecture is stored, and its first part opened."""
    request.max_content_length = limits.MAX_SAVED_BYTES
    try:
        content = from_json(request.get_data())
    except InputError:
        raise InputError("error.not_a_session_file", "file") from None
    sessions = services().sessions
    if not is_lecture_file(content):
        return session_reply(sessions.open(content))
    lecture_id = sessions.lectures.open(content).id
    session = sessions.create(NewSession(lesson=LessonRequest(name=lecture_id)))
    return {**session_reply(session), "lecture": lecture_id}
