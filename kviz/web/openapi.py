"""The OpenAPI description, generated from the routes' own schemas."""

import re
from collections.abc import Sequence
from typing import Any

from pydantic import TypeAdapter

from kviz.views.state import AlgorithmView, StateView
from kviz.web.endpoints import Endpoint
from kviz.web.replies import ErrorReply

VARIABLE = re.compile(r"<(?:(int):)?(\w+)>")
REFUSED = "Refused; nothing has changed, unless the code is `unflushed`"
#: What `view=page` gives in place of a session's reply, and what the page is told at its start.
PAGE_VIEWS = (StateView, AlgorithmView)


def _json(model: type[Any]) -> dict[str, Any]:
    return {"application/json": {"schema": {"$ref": f"#/components/schemas/{model.__name__}"}}}


def describe(endpoints: Sequence[Endpoint]) -> dict[str, Any]:
    models: list[type[Any]] = [ErrorReply, *PAGE_VIEWS]
    models += dict.fromkeys(
        model
        for e in endpoints
        for model in (e.body, e.raw_body, e.reply)
        if isinstance(model, type)
    )
    _, schemas = TypeAdapter.json_schemas(
        [(model.__name__, "validation", TypeAdapter(model)) for model in models],
        ref_template="#/components/schemas/{model}",
    )
    paths: dict[str, dict[str, Any]] = {}
    for endpoint in endpoints:
        path = "/api" + VARIABLE.sub(r"{\2}", endpoint.rule)
        paths.setdefault(path, {})[endpoint.method.lower()] = _operation(endpoint)
    return {
        "openapi": "3.1.0",
        "info": {"title": "kviz", "version": "1"},
        "servers": [{"url": ".."}],
        "paths": paths,
        "components": {"schemas": schemas["$defs"]},
    }


def _operation(endpoint: Endpoint) -> dict[str, Any]:
    reply = endpoint.reply
    success = {reply: {}} if isinstance(reply, str) else _json(reply)
    success |= {media_type: {} for media_type in endpoint.other_replies}
    operation: dict[str, Any] = {
        "operationId": endpoint.view.__name__,
        "summary": endpoint.view.__doc__,
        "parameters": _parameters(endpoint),
        "responses": {
            str(endpoint.status): {"description": "Done", "content": success},
            "4XX": {"description": REFUSED, "content": _json(ErrorReply)},
        },
    }
    if body := endpoint.body or endpoint.raw_body:
        content = (
            _json(body) if isinstance(body, type) else {"multipart/form-data": {"schema": body}}
        )
        operation["requestBody"] = {"content": content}
    return operation


def _parameters(endpoint: Endpoint) -> list[dict[str, Any]]:
    row, text = {"type": "integer", "minimum": 0}, {"type": "string"}
    in_path = [
        {"name": name, "in": "path", "required": True, "schema": row if is_int else text}
        for is_int, name in VARIABLE.findall(endpoint.rule)
    ]
    query = endpoint.query.model_json_schema() if endpoint.query else {}
    # A query has no null: an optional value is left out.
    return in_path + [
        {
            "name": name,
            "in": "query",
            "required": name in query.get("required", ()),
            "description": schema.get("description", ""),
            "schema": schema.get("anyOf", [schema])[0],
        }
        for name, schema in query.get("properties", {}).items()
    ]
