"""The steps of a run or a lecture as slides to print, one to a page."""

import base64
from collections.abc import Iterable
from dataclasses import dataclass, replace

from markupsafe import Markup

from kviz.recording.documents import templates, title
from kviz.recording.extent import point_count, slide_steps
from kviz.sessions import costs
from kviz.sessions.costs import Cost
from kviz.sessions.gate import NO_GATE, Gate
from kviz.sessions.lectures.parts import Passage
from kviz.sessions.session import Session
from kviz.views import results
from kviz.views.grid import Cell, Grid, Window, grid
from kviz.views.photo import photo_png
from kviz.views.scene import RunView, SceneView, scene_view, working_table
from kviz.views.state import run_title
from kviz.views.still.drawing import still
from kviz.views.still.of_session import session_picture
from kviz.views.still.pen import StillTheme

#: A still's width and height, alone and beside another.
ALONE, COMPARED = (600, 560), (580, 370)
STILL_SECONDS = 0.02
#: A table that is larger gives way to the summary of the clusters, and that to nothing.
MOST_ROWS, MOST_SIGNS_ACROSS = 12, 72
#: What a cell takes beside its text, and a center's name, in signs.
CELL_MARGIN, CENTER_SIGNS = 2, 3


@dataclass(frozen=True)
class Panel:
    """One run at one step."""

    title: str
    svg: Markup
    view: RunView
    #: A photo in the step's colours, as a PNG in Base64.
    photo: str = ""


@dataclass(frozen=True)
class Slide:
    caption: str
    index: int
    note: str
    panels: list[Panel]
    table: Grid | None


def panels(
    session: Session, scene: SceneView, language: str, theme: StillTheme = "light"
) -> list[Panel]:
    views, found = scene["runs"], []
    for run, (problem, view) in enumerate(zip(session.scene.problems, views, strict=True)):
        picture = replace(session_picture(session, run), title=view["heading"])
        size = ALONE if len(views) == 1 else COMPARED
        svg = still(picture, *size, theme=theme, language=language, scale=1).svg
        found.append(Panel(run_title(problem, language), Markup(svg), view))
    return found


def slides_page(passages: Iterable[Passage], language: str, gate: Gate = NO_GATE) -> str:
    steps, slides = slide_steps(passages), []
    cost = Cost()
    for step in steps:
        seconds = STILL_SECONDS + costs.of_phase(*step.session.scene.problems).seconds
        cost += Cost(seconds, point_count(step.session.scene))
    with gate.turn(cost) as give_way:
        for step in steps:
            give_way()
            slides.append(_slide(step, language))
        page = templates(language).get_template("slides.html")
        return page.render(
            title=title(steps, language),
            slides=slides,
            signs_across=signs_across,
            theme=lambda: "light",
        )


def _slide(step: Passage, language: str) -> Slide:
    session = step.session
    scene = scene_view(session, language)
    shown = panels(session, scene, language)
    for run, frame in enumerate(session.scene.frames):
        if frame.problem.dataset.image:
            shown[run] = replace(shown[run], photo=base64.b64encode(photo_png(frame)).decode())
    table = _table(session, language) if len(shown) == 1 else None
    return Slide(step.caption(language), session.scene.index, scene["note"], shown, table)


def _table(session: Session, language: str) -> Grid | None:
    for make in (working_table, results.summary_table):
        table = make(session.scene.problems[0], session.scene.frames[0])
        if 0 < table.size <= MOST_ROWS:
            cells = grid(table, Window(0), language)
            if len(cells["rows"]) <= MOST_ROWS and signs_across(cells) <= MOST_SIGNS_ACROSS:
                return cells
    return None


def signs_across(cells: Grid) -> int:
    """The table's width, if headings break between words. A Chinese character counts twice."""

    def width(text: str) -> int:
        return sum(1 + (sign > "\u2e7f") for sign in text)

    def signs(cell: Cell, *, may_break: bool) -> int:
        pieces = cell["text"].split() if may_break else [cell["text"]]
        return max(map(width, pieces), default=0) + CENTER_SIGNS * ("cluster" in cell)

    columns = enumerate(zip(cells["header"], *cells["rows"], strict=True))
    return sum(
        CELL_MARGIN
        + max(signs(cell, may_break=bool(place) and cell is column[0]) for cell in column)
        for place, column in columns
    )
