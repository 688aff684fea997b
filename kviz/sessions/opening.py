"""Where a new session's data and settings come from."""

from dataclasses import replace

from kviz.data.dataset import Dataset
from kviz.engine import sources
from kviz.engine.posing import revised
from kviz.kernels.chance import sample_rows
from kviz.model.settings import Settings
from kviz.sessions.requests import NewSession, stated
from kviz.sessions.store import Store
from kviz.teaching.exercises import exercise

SOURCES = (*sources.SOURCES, "dataset", "share", "exercise", "lesson")


def inputs(request: NewSession, store: Store) -> tuple[Dataset, list[Settings], str | None]:
    """The data, the settings of each run, and the data's origin."""
    changes, origin = stated(request), request.example
    if request.dataset is not None:
        dataset = sources.named(store.dataset(request.dataset), request.names)
        settings = sources.own_settings(dataset)
    elif request.exercise:
        dataset, settings = exercise(request.exercise.seed, revised(Settings(), changes))
        changes, origin = {}, "exercise"
    else:
        dataset, settings = sources.load(request)
        origin = request.generator.shape if request.generator else origin
    if request.sample:
        dataset = sampled(dataset, request.sample)
    return dataset, with_rival(revised(settings, changes), request.rival), origin


def with_rival(settings: Settings, rival: Settings | None) -> list[Settings]:
    return [settings] if rival is None else [settings, revised(settings, stated(rival))]


def sampled(dataset: Dataset, size: int) -> Dataset:
    rows = sample_rows(len(dataset), size)
    values = dataset.values[rows]
    return replace(
        dataset,
        values=values[:, rows] if dataset.is_matrix else values,
        names=dataset.names and tuple(dataset.names[row] for row in rows),
        classes=dataset.classes and tuple(dataset.classes[row] for row in rows),
    )
