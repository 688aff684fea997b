"""Looking at a frame: its picture, its tables and its swaps. Nothing here changes a session."""

from typing import Any, Literal

import numpy as np
from flask import Response
from pydantic import Field

from kviz import limits
from kviz.analysis.summary import summaries
from kviz.errors import InputError
from kviz.explain.frame import Frame
from kviz.explain.table import Table
from kviz.explain.tables.swaps import breakdown_table, effect_of
from kviz.kernels.swaps import swap_costs
from kviz.runs.checks import check_can_price, check_swap, present_medoids
from kviz.runs.problem import Problem, cost_on_show
from kviz.schemas import Cluster, Coordinate, Row
from kviz.sessions import costs
from kviz.sessions.costs import Cost
from kviz.views import exports, results
from kviz.views.canvas import CanvasView, RegionsView, canvas, canvas_view, regions
from kviz.views.explanations import ExplanationView, cost_view, explanation_view, what_if_view
from kviz.views.grid import BEST_FIRST, WINDOW_LINES, Grid, Window, grid
from kviz.views.scene import SceneView, scene_view, working_table
from kviz.views.walk import WalkView, walk_view
from kviz.web.context import language, services
from kviz.web.endpoints import Api
from kviz.web.replies import ClustersReply, SwapReply, SwapsReply
from kviz.web.selection import Look, looking_at
from kviz.web.streams import streamed

api = Api("frames")

NAMED_TABLES = {
    "working": working_table,
    "clusters": results.clusters_table,
    "centers": results.centers_table,
    "summary": results.summary_table,
    "classes": results.classes_table,
}


class SwapsLook(Look):
    offset: int = Field(0, ge=0, le=limits.MAX_MEDOID_POINTS * limits.MAX_K)
    limit: int = Field(500, ge=0, le=limits.MAX_MEDOID_POINTS * limits.MAX_K)


class TableLook(Look):
    name: Literal["working", "clusters", "centers", "summary", "classes", "swap"] = "working"
    out: Row = 0
    incoming: Row = Field(0, alias="in")
    format: Literal["json", "csv", "markdown", "latex"] = "json"
    offset: Row | None = None
    limit: int = Field(WINDOW_LINES, ge=1, le=500)
    sort: int | None = Field(None, ge=BEST_FIRST, le=2 * limits.MAX_K, description="−1: best first")
    descending: bool = False


class SceneLook(Look):
    within: float | None = Field(None, gt=0, description="Seconds; give the frame reached")


class CellLook(Look):
    line: Row
    column: Row


class WalkLook(Look):
    tried: int = Field(ge=1, le=limits.MAX_MEDOID_POINTS * limits.MAX_K)


class WhatIfLook(Look):
    cluster: Cluster
    x: Coordinate
    y: Coordinate = 0


class RegionsLook(Look):
    left: Coordinate
    right: Coordinate
    top: Coordinate
    bottom: Coordinate
    width: int = Field(ge=1, le=800)
    height: int = Field(ge=1, le=600)


@api.route("GET", "/sessions/<id>/swaps", query=SwapsLook, reply=SwapsReply)
def swaps(id: str, query: SwapsLook) -> dict[str, Any]:
    """The cost of every swap for the present medoids, in table order."""
    with looking_at(id, query) as (_, problem, frame):
        medoids = present_medoids(frame.medoids)
        check_can_price(len(problem.space))
        table = swap_costs(problem.space, medoids)
    positions = np.arange(table.costs.size)[query.offset : query.offset + query.limit]
    lines, clusters = np.divmod(positions, len(medoids))
    cells = lines, clusters
    columns = medoids[clusters], table.incoming[lines], table.costs[cells], table.deltas[cells]
    rows = zip(*(column.tolist() for column in columns), strict=True)
    return {
        "total": table.costs.size,
        "swaps": [dict(zip(("out", "in", "cost", "delta"), row, strict=True)) for row in rows],
    }


@api.route("GET", "/sessions/<id>/swaps/<int:out>/<int:incoming>", query=Look, reply=SwapReply)
def one_swap(id: str, out: int, incoming: int, query: Look) -> dict[str, Any]:
    """One swap's cost, and what each point contributes to the change."""
    with looking_at(id, query) as (_, problem, frame):
        medoids = check_swap(len(problem.space), frame.medoids, out, incoming, "swap")
        effect = effect_of(problem, medoids, out, incoming)
    contributions = effect.contributions(problem.space)
    return {"cost": effect.after.cost, "delta": effect.delta, "contributions": contributions}


def _table(problem: Problem, frame: Frame, look: TableLook) -> Table:
    if look.name != "swap":
        return NAMED_TABLES[look.name](problem, frame)
    medoids = check_swap(len(problem.space), frame.medoids, look.out, look.incoming, "swap")
    return breakdown_table(problem, effect_of(problem, medoids, look.out, look.incoming))


@api.route(
    "GET",
    "/sessions/<id>/table",
    query=TableLook,
    reply=Grid,
    other_replies=("text/csv", "text/plain"),
)
def table(id: str, query: TableLook) -> object:
    """A window on a table as JSON, Markdown or LaTeX, or all of it as CSV."""
    window = Window(query.offset, query.limit, query.sort, query.descending)
    with looking_at(id, query) as (_, problem, frame):
        chosen = _table(problem, frame, query)
        cells = None if query.format == "csv" else grid(chosen, window, language())
    if cells is None:
        work = Cost(
            costs.of_writing(chosen.size * len(chosen.columns)).seconds, problem.working_bytes
        )
        response = streamed(exports.to_csv(chosen, window, language()), work, "text/csv")
        response.headers["Content-Disposition"] = f'attachment; filename="kviz-{query.name}.csv"'
        return response
    if query.format == "json":
        return cells
    write = exports.to_latex if query.format == "latex" else exports.to_markdown
    return Response(write(cells), mimetype="text/plain")


@api.route("GET", "/sessions/<id>/explain", query=CellLook, reply=ExplanationView)
def explain(id: str, query: CellLook) -> ExplanationView:
    """The working of one cell of the frame's table."""
    with looking_at(id, query) as (session, problem, frame):
        chosen = working_table(problem, frame)
        is_inside = query.column < len(chosen.columns) and query.line < chosen.size
        if not is_inside or not (explainer := chosen.columns[query.column].explain):
            raise InputError("error.no_such_cell", "column")
        explanation = explainer(query.line)
    return explanation_view(canvas(problem, session.record.display.axes), explanation, language())


@api.route("GET", "/sessions/<id>/clusters", query=Look, reply=ClustersReply)
def clusters(id: str, query: Look) -> dict[str, Any]:
    """Each cluster's size, center in the data's own units, medoid and part of the cost."""
    with looking_at(id, query) as (_, _, frame):
        return {"clusters": summaries(frame)}


@api.route("GET", "/sessions/<id>/cost", query=Look, reply=ExplanationView)
def cost(id: str, query: Look) -> ExplanationView:
    """The cost on show, as a formula and a sum."""
    with looking_at(id, query) as (session, problem, frame):
        drawn = canvas(problem, session.record.display.axes)
        name = cost_on_show(session.scene.problems, query.run)
        return cost_view(drawn, frame, name, language(), query.run)


@api.route("GET", "/sessions/<id>/what-if", query=WhatIfLook, reply=ExplanationView)
def what_if(id: str, query: WhatIfLook) -> ExplanationView:
    """The cost with one center moved to another place."""
    with looking_at(id, query) as (session, problem, frame):
        drawn, place = canvas(problem, session.record.display.axes), np.array([query.x, query.y])
        return what_if_view(drawn, frame, query.cluster, place, language(), query.run)


@api.route("GET", "/sessions/<id>/walk", query=WalkLook, reply=WalkView)
def walk(id: str, query: WalkLook) -> WalkView:
    """The table of swaps as far as one of them, and that one worked out."""
    with looking_at(id, query) as (session, problem, frame):
        return walk_view(
            canvas(problem, session.record.display.axes), frame, query.tried, language()
        )


@api.route("GET", "/sessions/<id>/scene", query=SceneLook, reply=SceneView)
def scene(id: str, query: SceneLook) -> SceneView:
    """A frame as the page draws it."""
    return scene_view(services().sessions.get(id, query.at, query.within), language())


@api.route("GET", "/sessions/<id>/canvas", query=Look, reply=CanvasView)
def points_on_screen(id: str, query: Look) -> CanvasView:
    """The points as the page lays them out."""
    with looking_at(id, query) as (session, problem, _):
        return canvas_view(canvas(problem, session.record.display.axes), language())


@api.route("GET", "/sessions/<id>/regions", query=RegionsLook, reply=RegionsView)
def nearest_regions(id: str, query: RegionsLook) -> RegionsView:
    """The nearest center at the middle of each cell of a grid."""
    xs = np.linspace(query.left, query.right, 2 * query.width + 1)[1::2]
    ys = np.linspace(query.top, query.bottom, 2 * query.height + 1)[1::2]
    with looking_at(id, query) as (_, problem, frame):
        return regions(problem, frame, xs, ys)
