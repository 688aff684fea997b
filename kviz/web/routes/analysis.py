"""Restarts, the sweep over k, and silhouettes."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeVar

from flask import Response
from pydantic import Field

from kviz.analysis.job import Job
from kviz.analysis.requests import RestartsRequest, SweepRequest
from kviz.analysis.restarts import restarts
from kviz.analysis.sweep import sweep
from kviz.errors import InputError
from kviz.runs.problem import Problem, check_enough
from kviz.schemas import Seed
from kviz.sessions import costs
from kviz.sessions.costs import Cost
from kviz.views.analyses import restarts_view, silhouette_view, subject_of, sweep_view
from kviz.web.context import language, services, to_json
from kviz.web.endpoints import Api
from kviz.web.replies import RestartsReply, SilhouetteReply, SweepReply
from kviz.web.selection import Look, chosen_run
from kviz.web.streams import in_turns, streamed

LINES = "application/x-ndjson"
PROGRESS_SECONDS = 0.1

api = Api("analysis")
Result = TypeVar("Result")


class JobLook(Look):
    stream: bool = Field(False, description="Send lines of {progress}, then one of {result}")
    seed: Seed | None = Field(None, description="The first seed, if not the session's")


class RestartsLook(JobLook, RestartsRequest):
    pass


class SweepLook(JobLook, SweepRequest):
    labels: bool = True


def _subject(id: str, look: JobLook) -> tuple[Problem, dict[str, Any]]:
    return subject_of(chosen_run(id, look)[0], look.run, look.seed)


def _served(
    job: Job[Result], cost: Cost, stream: bool, present: Callable[[Result], object]
) -> Response:
    """Closing the connection cancels the job."""

    def pieces() -> Iterator[bytes]:
        reported = time.monotonic()
        try:
            while True:
                progress = next(job)
                if stream and time.monotonic() - reported > PROGRESS_SECONDS:
                    yield to_json({"progress": progress}) + b"\n"
                    reported = time.monotonic()
                else:
                    yield b""
        except StopIteration as end:
            result = present(end.value)
            yield to_json({"result": result}) + b"\n" if stream else to_json(result)

    if not stream:
        return Response(b"".join(in_turns(pieces(), cost)), mimetype="application/json")
    response = streamed(pieces(), cost, LINES)
    response.headers["X-Accel-Buffering"] = "no"
    return response


@api.route(
    "GET",
    "/sessions/<id>/restarts",
    query=RestartsLook,
    reply=RestartsReply,
    other_replies=(LINES,),
)
def many_starts(id: str, query: RestartsLook) -> Response:
    """The final costs of many seeded starts."""
    (problem, options), spoken = _subject(id, query), language()
    check_enough(problem, from_random_points=True)
    job = restarts(problem, query.count, options)
    cost = costs.of_restarts(problem, query.count)
    return _served(job, cost, query.stream, partial(restarts_view, problem, language=spoken))


@api.route("GET", "/sessions/<id>/sweep", query=SweepLook, reply=SweepReply, other_replies=(LINES,))
def every_k(id: str, query: SweepLook) -> Response:
    """The cost and the mean silhouette at each k from 1."""
    problem, options = _subject(id, query)
    if not len(problem.space):
        raise InputError("error.blank_sheet")
    present = partial(sweep_view, problem, language=language(), labels=query.labels)
    cost = costs.of_sweep(problem, query.k_max)
    return _served(sweep(problem, query.k_max, options), cost, query.stream, present)


@api.route("GET", "/sessions/<id>/silhouette", query=Look, reply=SilhouetteReply)
def silhouette(id: str, query: Look) -> dict[str, Any]:
    """Each point's silhouette in the frame's clusters; empty unless there are two or more."""
    _, problem, frame = chosen_run(id, query)
    with services().sessions.gate.turn(costs.of_silhouettes(problem)):
        return silhouette_view(problem, frame)
