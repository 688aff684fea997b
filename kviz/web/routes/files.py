"""Work that comes in and goes out: data files, saved sessions and shared links."""

from typing import Any
from urllib.parse import urlsplit

import segno
from flask import Response, request

from kviz import limits
from kviz.data.reading import Reading, ReadOptions, read_file
from kviz.errors import InputError
from kviz.model.validation import Schema, parse
from kviz.sessions.packing import pack
from kviz.web.addresses import is_loopback
from kviz.web.context import from_json, json_reply, language, services
from kviz.web.endpoints import Api, reply_form, session_reply
from kviz.web.replies import DatasetReply, FrameReply, ShareReply
from kviz.wording import render

MOST_SKIPPED_SHOWN = 50

api = Api("files")


@api.route("POST", "/datasets", reply=DatasetReply, status=201)
def upload() -> dict[str, Any]:
    """Read a data file."""
    if "file" not in request.files:
        raise InputError("error.no_file", "file")
    options = parse(ReadOptions, from_json(request.form.get("options", "").encode()))
    reading = read_file(request.files["file"].read(), options)
    return {"id": services().sessions.store.put_dataset(pack(reading.dataset))} | _understood(
        reading
    )


def _understood(reading: Reading) -> dict[str, Any]:
    dataset, spoken, is_full = reading.dataset, language(), reply_form() == "full"
    skipped = reading.skipped if is_full else reading.skipped[:MOST_SKIPPED_SHOWN]
    data = {"matrix" if dataset.is_matrix else "points": dataset.values, "names": dataset.names}
    return {
        **(data if is_full else {}),
        "size": len(dataset),
        "columns": dataset.columns,
        "skipped": [
            {"row": s.row, "name": s.name, "reason": render(s.reason, spoken)} for s in skipped
        ],
        "skipped_count": len(reading.skipped),
        "notes": [render(note, spoken) for note in reading.notes],
        "options": reading.options.model_dump(),
        "headings": reading.headings,
        "numeric": reading.numeric,
        "preview": reading.preview,
        "sheets": reading.sheets,
    }


@api.route("POST", "/sessions/<id>/share", body=Schema, reply=ShareReply, status=201)
def share(id: str, body: Schema) -> dict[str, Any]:
    """Freeze the session as it is now. Whoever opens the link gets a copy of their own."""
    token = services().sessions.copy(id, is_share=True).id
    root = services().config.public_url or request.url_root
    url = f"{root.rstrip('/')}/?share={token}"
    return {
        "token": token,
        "url": url,
        "embed_url": f"{url}&embed=1",
        "qr": segno.make_qr(url).svg_data_uri(light="white", omitsize=True),
        "is_reachable": not is_loopback(urlsplit(root).hostname or ""),
    }


@api.route("POST", "/sessions/<id>/copy", body=Schema, reply=FrameReply, status=201)
def copy(id: str, body: Schema) -> dict[str, Any]:
    """Create an independent copy of the session."""
    sessions = services().sessions
    return session_reply(sessions.get(sessions.copy(id).id))


@api.route("GET", "/sessions/<id>/file")
def save(id: str) -> Response:
    """The whole session as a file that opens on any kviz."""
    sessions = services().sessions
    with sessions.gate.turn_for(*sessions.get(id).scene.problems):
        response = json_reply(sessions.save(id))
    response.headers["Content-Disposition"] = 'attachment; filename="session.kviz.json"'
    return response


@api.route("POST", "/files", reply=FrameReply, status=201)
def open_saved() -> dict[str, Any]:
    """Create a session from a saved file."""
    request.max_content_length = limits.MAX_SAVED_BYTES
    try:
        content = from_json(request.get_data())
    except InputError:
        raise InputError("error.not_a_session_file", "file") from None
    return session_reply(services().sessions.open(content))
