"""A run or a lecture as one HTML file: the usual page, with a recording in place of the server."""

import base64
import gzip
from collections.abc import Iterable
from functools import cache

import pydantic_core

from kviz.recording.documents import templates, title
from kviz.recording.extent import whole_runs
from kviz.recording.recorder import Recorder
from kviz.recording.slides import panels
from kviz.sessions.costs import Cost
from kviz.sessions.gate import NO_GATE, Gate
from kviz.sessions.lectures.parts import Passage
from kviz.views.joining import joined_script
from kviz.views.scene import scene_view
from kviz.views.shell import ROOT, page_values, plotly_bundle
from kviz.views.still.pen import StillTheme

#: Of the player and Plotly, in the page and in the reply that carries it.
OWN_COST = Cost(0.2, 12 * 2**20)
THEMES: tuple[StillTheme, ...] = ("light", "dark")


def recorded_page(
    passages: Iterable[Passage], language: str, gate: Gate = NO_GATE, *, is_embed: bool = False
) -> str:
    whole = whole_runs(passages)
    recorder = Recorder(whole)
    with gate.turn(recorder.cost + OWN_COST) as give_way:
        recording = pydantic_core.to_json(
            recorder.recording(language, give_way),
            inf_nan_mode="null",
            fallback=lambda numbers: numbers.tolist(),
        )
        first = whole[0].session
        scene = scene_view(first, language)
        return (
            templates(language)
            .get_template("recorded.html")
            .render(
                page_values(language),
                is_embed=is_embed,
                title=title(whole, language),
                posters=[panels(first, scene, language, theme)[0] for theme in THEMES],
                unpacker=(ROOT / "static/unpack.js").read_text("utf-8"),
                packed={"recording": _packed(recording), **_packed_scripts()},
            )
        )


def _packed(content: bytes) -> str:
    """In Base64, no name or caption can end the element that holds it."""
    return base64.b64encode(gzip.compress(content, compresslevel=6, mtime=0)).decode()


@cache
def _packed_scripts() -> dict[str, str]:
    return {
        "player": _packed(joined_script("js/recorded-main.js").encode()),
        "plotly": _packed(plotly_bundle().read_bytes()),
    }
