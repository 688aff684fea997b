"""A scene as the page draws it: compact, worded, and laid out in two dimensions."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from typing_extensions import TypedDict

from kviz.algorithms.steps import Assigned, Drew, Moved, Updated
from kviz.analysis.summary import cost_terms
from kviz.arrays import Floats, Rows
from kviz.data.examples import examples
from kviz.explain.frame import Frame, Roulette
from kviz.explain.table import Table
from kviz.explain.tables.columns import points_table
from kviz.explain.tables.distances import metric_name
from kviz.i18n import Message, Value, render, render_sentences, say
from kviz.i18n.numbers import format_cost
from kviz.kernels.space import RELATIVE_NOISE, place_noise
from kviz.runs.problem import Problem, cost_on_show, measure_alike, sequel
from kviz.runs.settings import Settings
from kviz.schemas import parse
from kviz.sessions.session import Session
from kviz.sessions.timeline import Scene
from kviz.views.canvas import Canvas, canvas
from kviz.views.encoding import encoded
from kviz.views.explanations import PreviewView, Spot, preview_view
from kviz.views.grid import Grid, Window, grid
from kviz.views.photo import PaletteView, palette_view
from kviz.views.results import classes_table, summary_table
from kviz.views.still.picture import MOST_HIGHLIGHTED, trails
from kviz.views.walk import swaps_to_walk

MOST_SEGMENTS = 120
# Above this many points a table is worth a request of its own.
MOST_POINTS_WITH_TABLE = 60
MOST_POINTS_WITH_SUMMARY = 10_000


class WheelPart(TypedDict):
    row: int
    name: str
    share: float


class Needle(TypedDict):
    share: float
    text: str


class RouletteView(TypedDict):
    sizes: str
    segments: list[WheelPart]
    total: str
    row: int | None
    landed: Needle | None


class CurvePoint(TypedDict):
    index: int
    iteration: int
    cost: float
    text: str
    #: Whether the step gave the points to centers, moved the centers, or neither.
    kind: Literal["assign", "move", "other"]
    is_edit: bool


class Pull(TypedDict):
    """Where a center was when the data was last edited, and how far it has gone since."""

    position: int
    origin: Spot
    text: str


class SequelView(TypedDict):
    """A button that carries on from the end of the run, and the settings that it sends."""

    label: str
    settings: dict[str, Any]


class RunView(TypedDict):
    heading: str
    sentence: str
    line: str
    distances: str
    #: In a comparison, both runs show the first one's kind of cost, if they measure alike.
    cost_name: str
    #: If they do not, how this one measures.
    measure: str
    cost: str
    scores: dict[str, str] | None
    curve_name: str
    curve: list[CurvePoint]
    pulls: list[Pull]
    #: How many swaps its table can be walked through.
    swaps: int
    ids: Sequence[int]
    centers: list[Spot]
    medoids: list[int] | None
    #: A byte for each point, in Base64.
    labels: str | None
    palette: PaletteView | None
    trails: list[list[Spot]]
    highlighted: list[int]
    roulette: RouletteView | None
    can_redraw: bool
    sequel: SequelView | None
    preview: PreviewView | None
    table: Grid | None
    #: The Clusters tab's tables by name, while it is on show.
    summaries: dict[str, Grid]


class SceneView(TypedDict):
    index: int
    is_last: bool
    revision: str
    data_key: str
    note: str
    runs: list[RunView]


def working_table(problem: Problem, frame: Frame) -> Table:
    return frame.explainer.table() or points_table(problem)


def scene_view(session: Session, language: str) -> SceneView:
    scene = session.scene
    return {
        "index": scene.index,
        "is_last": scene.is_last,
        "revision": session.timeline.entry.key,
        "data_key": scene.entry.key,
        "note": render(_note(session) or "", language),
        "runs": [_run_view(session, run, language) for run in range(len(scene.frames))],
    }


def _note(session: Session) -> Message | None:
    """An example's own remark, as long as the run is the example's."""
    example = examples().get(session.record.history.origin or "")
    if not example or session.scene.index not in example.notes or session.record.display.lesson:
        return None
    problem, *rivals = session.scene.problems
    is_unchanged = (
        not rivals
        and session.record.history.is_afresh
        and problem.settings == parse(Settings, example.settings)
        and np.array_equal(problem.dataset.values, example.dataset.values)
    )
    return say(example.notes[session.scene.index]) if is_unchanged else None


def start_remarks(scene: Scene, run: int) -> list[Message]:
    return [] if scene.index else scene.inputs.runs[run].start_remarks()


def _run_view(session: Session, run: int, language: str) -> RunView:
    scene = session.scene
    problem, frame = scene.problems[run], scene.frames[run]
    drawn = canvas(problem, session.record.display.axes)
    past = [*{s.frames[run]: None for s in session.timeline.scenes[: scene.index + 1]}]
    is_alone = len(scene.frames) == 1
    tab = session.record.display.tab if is_alone else None
    has_table = is_alone and len(problem.space) <= MOST_POINTS_WITH_TABLE
    has_summaries = tab == "clusters" and len(problem.space) <= MOST_POINTS_WITH_SUMMARY
    headline, scores = cost_on_show(scene.problems, run), None if is_alone else _scores(frame)
    explainer = frame.explainer
    highlighted, roulette, preview = (
        explainer.highlighted(),
        explainer.roulette(),
        explainer.preview(),
    )
    return {
        "heading": render(frame.heading, language),
        "sentence": render_sentences([*frame.sentences, *start_remarks(scene, run)], language),
        "line": explainer.line(),
        "distances": render(frame.distances, language),
        "cost_name": headline,
        "measure": "" if measure_alike(scene.problems) else render(_measure(problem), language),
        "cost": ""
        if frame.cost is None
        else (scores or {}).get(headline) or format_cost(frame.cost),
        "scores": scores,
        "curve_name": problem.algorithm.cost_name,
        "curve": [_curve_point(f, cost) for f in past if (cost := f.cost) is not None],
        "pulls": pulls(drawn, past),
        "swaps": swaps_to_walk(frame) if is_alone else 0,
        "ids": frame.cluster_ids,
        "centers": drawn.of_centers(frame).tolist(),
        "medoids": None if frame.medoids is None else frame.medoids.tolist(),
        "labels": None if frame.labels is None else encoded(frame.labels, "i1"),
        "palette": palette_view(frame, language),
        "trails": trails(drawn, past),
        "highlighted": []
        if highlighted is None or len(highlighted) > MOST_HIGHLIGHTED
        else highlighted.tolist(),
        "roulette": _roulette_view(problem, roulette, language) if roulette else None,
        "can_redraw": is_alone and isinstance(frame.step, Drew),
        "sequel": _sequel_view(problem, frame, language),
        "preview": preview_view(drawn, preview) if preview else None,
        "table": grid(working_table(problem, frame), Window(), language) if has_table else None,
        "summaries": _summaries(problem, frame, language) if has_summaries else {},
    }


def _summaries(problem: Problem, frame: Frame, language: str) -> dict[str, Grid]:
    tables = {"summary": summary_table(problem, frame)}
    if problem.dataset.classes and frame.labels is not None:
        tables["classes"] = classes_table(problem, frame)
    return {name: grid(table, Window(), language) for name, table in tables.items()}


def _sequel_view(problem: Problem, frame: Frame, language: str) -> SequelView | None:
    if frame.stop_reason != "converged" or not (settings := sequel(problem, frame.centers)):
        return None
    label = say("sequel.carry_on", algorithm=say(f"algorithm.{settings['algorithm']}"))
    return {"label": render(label, language), "settings": settings}


def _measure(problem: Problem) -> Value:
    metric = metric_name(problem)
    return say("axis.standardized", column=metric) if problem.settings.standardize else metric


def _scores(frame: Frame) -> dict[str, str] | None:
    """Both costs of the frame's own clusters and centers, so unlike methods can be compared."""
    if frame.labels is None or frame.cost is None:
        return None
    own = frame.problem.algorithm.cost_name
    return {
        n: format_cost(frame.cost if n == own else cost_terms(frame, n).sum()) for n in ("J", "E")
    }


def _curve_point(frame: Frame, cost: float) -> CurvePoint:
    has_moved = isinstance(frame.step, (Moved, Updated))
    return {
        "index": frame.index,
        "iteration": frame.iteration,
        "cost": cost,
        "text": format_cost(cost),
        "kind": "assign" if isinstance(frame.step, Assigned) else "move" if has_moved else "other",
        "is_edit": frame.edited,
    }


def pulls(drawn: Canvas, past: Sequence[Frame]) -> list[Pull]:
    edit, frame = next((f for f in reversed(past) if f.edited), None), past[-1]
    if edit is None or not frame.centers.shape[1]:
        return []
    was = dict(zip(edit.before.ids, edit.before.centers, strict=True))
    found: list[Pull] = []
    for position, number in enumerate(frame.cluster_ids):
        if number in was:
            length = _shift(frame, position, was[number])
            if length or frame.done:
                place = drawn.project(was[number][None])[0].tolist()
                found.append({"position": position, "origin": place, "text": render(length)})
    return found


def _shift(frame: Frame, position: int, origin: Floats) -> float:
    """How far a center is from `origin`. An edit can make the same members' sum round otherwise."""
    metric = frame.problem.space.metric
    lengths = metric.length(metric.between(origin[None], frame.centers))[0]
    others = np.delete(lengths, position)
    noise = 2 * place_noise(origin) + RELATIVE_NOISE * (others.min() if len(others) else 0)
    return float(lengths[position]) if lengths[position] > noise else 0.0


def _roulette_view(problem: Problem, roulette: Roulette, language: str) -> RouletteView:
    """Beyond MOST_SEGMENTS points, neighbours share a segment; the drawn row keeps its own."""
    weights, row, landed = roulette.weights, roulette.row, roulette.landed
    starts: Rows = np.arange(0, len(weights), -(-len(weights) // MOST_SEGMENTS))
    if row is not None:
        starts = np.union1d(starts, [row, min(row + 1, len(weights) - 1)])
    total = float(weights.sum())
    shares = (np.add.reduceat(weights, starts) / total).tolist()
    counts = np.diff(starts, append=len(weights)).tolist()
    return {
        "sizes": encoded(np.sqrt(weights / weights.max()) * 255, "u1"),
        "segments": [
            {
                "row": first,
                "name": problem.dataset.name(first) if count == 1 else "",
                "share": share,
            }
            for first, count, share in zip(starts.tolist(), counts, shares, strict=True)
            if share
        ],
        "total": render(total, language),
        "row": row,
        "landed": Needle(share=landed / total, text=render(landed)) if landed else None,
    }
