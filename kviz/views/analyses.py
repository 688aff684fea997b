"""Restarts and the sweep, as the page and the API get them."""

from dataclasses import replace
from typing import Any

from typing_extensions import TypedDict

from kviz.analysis.restarts import Restarts, strategies
from kviz.analysis.silhouette import Silhouettes
from kviz.analysis.sweep import Sweep, sweep_settings
from kviz.explain.frame import Frame
from kviz.i18n import Value, render, say
from kviz.runs.problem import Problem
from kviz.sessions.history import digest
from kviz.sessions.session import Session


class Subjects(TypedDict):
    """For each analysis, a key that changes when its result from a given seed would."""

    restarts: str
    sweep: str


def subjects(session: Session) -> Subjects:
    history, latest = session.record.history, session.latest
    data = history.edits[-1].key if history.edits else history.dataset
    problem, options = latest.problems[0], latest.runs[0].spare_options
    common = data, problem.space.metric, problem.settings.standardize
    return {
        "restarts": digest(f"{common} {strategies(problem, options)}"),
        "sweep": digest(f"{common} {sweep_settings(problem, options)} {_sweep_note(problem)}"),
    }


def subject_of(session: Session, run: int, seed: int | None) -> tuple[Problem, dict[str, Any]]:
    """The problem with every edit in force, and the options chosen for other algorithms."""
    problem = session.latest.problems[run]
    seeded = (
        problem
        if seed is None
        else replace(problem, settings=problem.settings.model_copy(update={"seed": seed}))
    )
    return seeded, session.latest.runs[run].spare_options


def _name(algorithm: str) -> Value:
    return say(f"algorithm.{algorithm}")


def restarts_view(problem: Problem, result: Restarts, language: str) -> dict[str, Any]:
    titles = {
        "random": say("analysis.random"),
        "build": say("analysis.build"),
        "farthest": say("ui.start.farthest"),
    }
    algorithm = problem.algorithm
    note = say("analysis.k_varies", algorithm=problem.algorithm_title)
    return vars(result) | {
        "groups": [
            vars(group) | {"title": render(titles.get(group.name) or _name(group.name), language)}
            for group in result.groups
        ],
        "cost_name": algorithm.cost_name,
        "note": render(note, language) if algorithm.stand_in else "",
    }


def _sweep_note(problem: Problem) -> Value:
    if not (other := problem.algorithm.stand_in):
        return ""
    return say("analysis.swept_with", algorithm=problem.algorithm_title, other=_name(other))


def sweep_view(problem: Problem, result: Sweep, language: str, *, labels: bool) -> dict[str, Any]:
    return {
        "rows": [vars(row) | ({} if labels else {"labels": None}) for row in result.rows],
        "sample": result.sample,
        "cost_name": problem.algorithm.cost_name,
        "note": render(_sweep_note(problem), language),
    }


def silhouette_view(problem: Problem, frame: Frame) -> dict[str, Any]:
    found = None if frame.labels is None else Silhouettes(problem.space).of(frame.labels)
    if not found:
        return {"rows": [], "values": [], "a": [], "b": [], "mean": None, "sampled": False}
    return vars(found)
