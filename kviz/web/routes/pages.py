"""The HTML pages. Their links are relative, so they work under any path prefix."""

from contextlib import nullcontext, suppress
from functools import lru_cache
from typing import Literal, get_args

from flask import Blueprint, current_app, g, render_template, request
from jinja2 import Environment
from pydantic import Field

from kviz import limits
from kviz.data.examples import examples
from kviz.data.generators import MAKERS
from kviz.errors import NotFoundError
from kviz.model.settings import MetricName
from kviz.model.validation import Name, Schema, parse
from kviz.teaching.lessons import lessons
from kviz.views.state import algorithms_view
from kviz.views.worksheet import sheets
from kviz.web.context import language, services, theme
from kviz.wording import catalogue

blueprint = Blueprint("pages", __name__)


class WorksheetRequest(Schema):
    share: Name
    variants: int = Field(1, ge=1, le=40)
    lang: Literal["en", "zh"] | None = None


@blueprint.get("/")
def index() -> str:
    if is_embed := "embed" in request.args:
        with suppress(NotFoundError):
            services().sessions.store.get(request.args.get("share", ""), is_share=True)
            g.may_be_framed = True
    return _page(current_app.jinja_env, language(), theme(), is_embed)


@lru_cache(maxsize=16)
def _page(templates: Environment, spoken: str, theme: str, is_embed: bool) -> str:
    """The page holds nothing of a session, so a whole class gets the same few."""
    boot = {
        "words": {key: text for key, text in catalogue(spoken).items() if key.startswith("ui.")},
        "algorithms": algorithms_view(spoken),
        "shapes": list(MAKERS),
        "max_upload_bytes": limits.MAX_UPLOAD_BYTES,
    }
    return templates.get_template("index.html").render(
        boot=boot,
        is_embed=is_embed,
        examples=examples(),
        lessons=lessons(),
        metrics=get_args(MetricName),
        limits=limits,
    )


@blueprint.get("/worksheet")
def worksheet() -> str:
    asked = parse(WorksheetRequest, request.args.to_dict(), strict=False)
    session = services().sessions.shared(asked.share)
    with services().jobs.turn() if asked.variants > 1 else nullcontext():
        printed = sheets(session, asked.variants, language())
    return render_template("worksheet.html", asked=asked, sheets=printed)
