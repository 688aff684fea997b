"""Declaring an API route: its schemas both check requests and describe them in OpenAPI."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

import numpy as np
from flask import Blueprint, Response, request
from pydantic import BaseModel

from kviz import limits
from kviz.schemas import Schema, parse
from kviz.sessions import costs
from kviz.sessions.session import Session
from kviz.views.state import frames_view, page_view
from kviz.web.context import from_json, json_reply, language, services

View = Callable[..., Any]


class ReplyForm(Schema):
    view: Literal["full", "page", "next", "none"] = "full"


@dataclass(frozen=True)
class Endpoint:
    method: str
    rule: str
    view: View
    body: type[BaseModel] | None
    query: type[BaseModel] | None
    #: A model or a `TypedDict`, or the media type of a reply that is not JSON.
    reply: type[Any] | str
    status: int
    #: The media types that its query can ask for instead.
    other_replies: tuple[str, ...]
    #: A body that the view reads itself: a model, or the schema of a form with a file.
    raw_body: type[BaseModel] | dict[str, Any] | None


class Api:
    def __init__(self, name: str) -> None:
        self.blueprint = Blueprint(name, __name__, url_prefix="/api")
        self.endpoints: list[Endpoint] = []

    def route(
        self,
        method: str,
        rule: str,
        *,
        body: type[BaseModel] | None = None,
        query: type[BaseModel] | None = None,
        reply: type[Any] | str,
        status: int = 200,
        other_replies: tuple[str, ...] = (),
        raw_body: type[BaseModel] | dict[str, Any] | None = None,
    ) -> Callable[[View], View]:
        """The view gets the checked `body` and `query`, and returns data or a response."""

        def register(view: View) -> View:
            def handle(**arguments: Any) -> Response:
                reply_form()  # checked before anything changes
                if query:
                    given = {k: v for k, v in request.args.items() if k not in ("lang", "view")}
                    arguments["query"] = parse(query, given, strict=False)
                # Only a saved file may be larger, and its bulk is one quick string.
                size = min(request.content_length or 0, limits.MAX_UPLOAD_BYTES)
                with services().sessions.gate.turn(costs.of_reading(size)):
                    if body:
                        arguments["body"] = parse(body, from_json(request.get_data()))
                    result = view(**arguments)
                    return result if isinstance(result, Response) else _written(result, status)

            self.blueprint.add_url_rule(rule, view.__name__, handle, methods=[method])
            self.endpoints.append(
                Endpoint(method, rule, view, body, query, reply, status, other_replies, raw_body)
            )
            return view

        return register


def _written(result: Mapping[str, Any], status: int) -> Response:
    count = sum(value.size for value in result.values() if isinstance(value, np.ndarray))
    with services().sessions.gate.turn(costs.of_writing(count)):
        return json_reply(result, status)


def reply_form() -> str:
    return _checked_form(request.args.get("view", "full"))


@cache
def _checked_form(view: str) -> str:
    return parse(ReplyForm, {"view": view}).view


def session_reply(session: Session) -> Mapping[str, Any]:
    form = reply_form()
    if form == "page":
        return page_view(session, language(), services().sessions.lectures.part_of(session))
    brief = {
        "id": session.record.id,
        "index": session.scene.index,
        "revision": session.timeline.entry.key,
    }
    return brief if form == "none" else brief | frames_view(session, language())
