"""Reading a data file."""

from typing import Any

import numpy as np
from flask import Response, current_app, request
from pydantic import BaseModel, Field

from kviz.data.photos import USUAL_COLOURS
from kviz.data.reading import Reading, ReadOptions, read_file
from kviz.data.reading.models import offered
from kviz.data.reading.photo import unpacked_pixels
from kviz.errors import InputError
from kviz.i18n import Joined, Value, render, say
from kviz.limits import MAX_COLUMNS
from kviz.runs.settings import DEFAULT_K
from kviz.schemas import parse
from kviz.sessions import costs
from kviz.sessions.packing import StoredImageSize, pack
from kviz.web.context import from_json, json_reply, language, services
from kviz.web.endpoints import Api, reply_form
from kviz.web.replies import Places

MOST_SKIPPED_SHOWN = 50

UPLOAD = {
    "type": "object",
    "required": ["file"],
    "properties": {
        "file": {"type": "string", "contentMediaType": "application/octet-stream"},
        "options": {"type": "string", "description": "JSON: how to read the file"},
    },
}

api = Api("datasets")


class SkippedRow(BaseModel):
    row: int
    name: str | None
    reason: str


class Outline(BaseModel):
    """The file as it was understood. A refusal holds as much of it as is known, under `found`."""

    options: ReadOptions = Field(ReadOptions(), description="Every choice made")
    headings: list[str] = Field([], description="Of every column, used or not")
    numeric: list[bool] = []
    preview: list[list[str]] = Field([], description="The first rows, or all of a small table")
    sheets: list[str] = []
    most_columns: int = Field(MAX_COLUMNS, description="How many can be clustered")
    mentions: list[str] = Field([], description="What `options.roles` marks as point or center")


class DatasetReply(Outline):
    """With `view=page` there are no `points`, `matrix` or `names`, and at most 50 `skipped`."""

    id: str
    size: int
    columns: list[str]
    names: list[str] | None = None
    points: Places | None = None
    matrix: Places | None = None
    image: StoredImageSize | None = Field(None, description="For a photo, in place of `points`")
    settings: dict[str, Any] = Field(description="What an exercise states, ready for a session")
    unfollowed: list[str] = Field(description="The notes on what `settings` could not follow")
    stated: str = Field(description="The settings in words")
    suggested_k: int = Field(description="For data whose settings have no k")
    skipped: list[SkippedRow]
    skipped_count: int
    notes: list[str]
    likely_class: int | None = Field(description="A clustered column that looks like a class")


@api.route("POST", "/datasets", raw_body=UPLOAD, reply=DatasetReply, status=201)
def upload() -> dict[str, Any] | Response:
    """Read a data file or a photo."""
    if "file" not in request.files:
        raise InputError("error.no_file", "file")
    options = parse(ReadOptions, from_json(request.form.get("options", "").encode()))
    content = request.files["file"].read()
    try:
        with services().sessions.gate.turn(costs.of_photo(unpacked_pixels(content))):
            reading = read_file(content, options, _users_language())
    except InputError as error:
        if not (found := offered(error)):
            raise
        refusal = current_app.make_response(current_app.handle_user_exception(error))
        outline = Outline.model_validate(found).model_dump()
        return json_reply(refusal.get_json() | {"found": outline}, refusal.status_code)
    return {"id": services().sessions.store.data.put(pack(reading.dataset))} | _understood(reading)


def _users_language() -> str:
    """The browser's own says more than the page's, unless the page was switched to Chinese."""
    browser = request.form.get("language") or request.accept_languages.best or ""
    return "zh" if language() == "zh" and not browser.lower().startswith("zh") else browser


def _understood(reading: Reading) -> dict[str, Any]:
    dataset, spoken, is_full = reading.dataset, language(), reply_form() == "full"
    skipped = reading.skipped if is_full else reading.skipped[:MOST_SKIPPED_SHOWN]
    data = {"matrix" if dataset.is_matrix else "points": dataset.values, "names": dataset.names}
    usual_k = USUAL_COLOURS if dataset.image else DEFAULT_K
    return {
        **({"image": vars(dataset.image)} if dataset.image else data if is_full else {}),
        **Outline.model_validate(reading, from_attributes=True).model_dump(),
        "size": len(dataset),
        "columns": dataset.columns,
        "settings": reading.settings,
        "unfollowed": [render(note, spoken) for note in reading.unfollowed],
        "stated": render(_stated(reading), spoken),
        "suggested_k": dataset.distinct(min(usual_k, (len(dataset) + 1) // 2)),
        "skipped": [
            {"row": s.row, "name": s.name, "reason": render(s.reason, spoken)} for s in skipped
        ],
        "skipped_count": len(reading.skipped),
        "notes": [render(note, spoken) for note in reading.notes],
        "likely_class": reading.likely_class,
    }


def _stated(reading: Reading) -> Joined:
    settings, start = reading.settings, reading.settings.get("start", {})
    parts: list[Value] = [
        say(f"{name}.{settings[name]}") for name in ("algorithm", "metric") if name in settings
    ]
    if "k" in settings:
        parts.append(say("reading.k_is", k=settings["k"]))
    if "labels" in start:
        parts.append(say("reading.start_in_clusters"))
    elif start:
        dataset, rows = reading.dataset, start.get("indices", ())
        is_named = dataset.names or dataset.is_matrix
        centers: list[Value] = [dataset.name(r) if is_named else dataset.values[r] for r in rows]
        centers += map(np.array, start.get("centers", ()))
        parts.append(say("reading.start_at", centers=centers))
    return Joined(" · ", parts)
