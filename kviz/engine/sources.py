"""Where a run's data comes from, and the settings that it brings along."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field, WithJsonSchema

from kviz import limits
from kviz.data.dataset import Dataset
from kviz.data.examples import examples
from kviz.data.generators import TWO_PART_SHAPES, Shape, generate
from kviz.data.inputs import make_dataset, one_each
from kviz.errors import InputError
from kviz.model.settings import Settings
from kviz.model.validation import Name, Schema, Seed, one_of, parse

SOURCES = ("points", "matrix", "example", "generator")

# NumPy checks these, many times faster than a schema would.
Numbers = Annotated[
    Any, WithJsonSchema({"type": "array", "items": {"type": "array", "items": {"type": "number"}}})
]
Names = Annotated[list[Name], Field(max_length=limits.MAX_POINTS)]


class Generator(Schema):
    shape: Shape
    size: int = Field(300, ge=1, le=limits.MAX_POINTS)
    groups: int = Field(3, ge=1, le=20)
    seed: Seed = 0


class DataSource(Schema):
    example: Name | None = None
    points: Numbers = None
    matrix: Numbers = None
    generator: Generator | None = None
    names: Names | None = None
    columns: Names | None = None
    classes: Names | None = None


def check_one_source(request: Schema, sources: tuple[str, ...]) -> None:
    given = [source for source in sources if getattr(request, source) is not None]
    if len(given) != 1:
        raise InputError("error.one_source", given[-1] if given else "points", sources=sources)


def own_settings(dataset: Dataset) -> Settings:
    """What runs on any data with no settings touched."""
    return Settings(algorithm="pam" if dataset.is_matrix else "kmeans")


def named(dataset: Dataset, names: list[str] | None) -> Dataset:
    if names is None:
        return dataset
    return replace(dataset, names=one_each(names, len(dataset), "names"))


def load(source: DataSource) -> tuple[Dataset, Settings]:
    check_one_source(source, SOURCES)
    if source.example is not None:
        example = one_of(examples(), source.example, "example")
        return named(example.dataset, source.names), parse(Settings, example.settings)
    if made := source.generator:
        points, classes = generate(made.shape, made.size, made.groups, made.seed)
        k = min(made.size, 2 if made.shape in TWO_PART_SHAPES else made.groups)
        return make_dataset(points, None, source.names, source.columns, classes), Settings(k=k)
    dataset = make_dataset(
        source.points, source.matrix, source.names, source.columns, source.classes
    )
    return dataset, own_settings(dataset)
