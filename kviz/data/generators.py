"""Seeded point clouds, about 100 units across, to two decimals so that they can be read off."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.random import RandomState

from kviz.arrays import Floats, Rows

Shape = Literal["blobs", "uneven", "stretched", "rings", "moons", "uniform"]

# RandomState, unlike Generator, gives the same stream in every NumPy, which lessons rely on.
Maker = Callable[[RandomState, int, int], tuple[Floats, Rows | None]]


def _blob_centers(random: RandomState, groups: int) -> Floats:
    angles = 2 * np.pi * (np.arange(groups) + random.uniform(-0.1, 0.1, groups)) / groups
    return 50 + 34 * _on_circle(angles + random.uniform(0, 2 * np.pi)) * (groups > 1)


def _on_circle(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _blobs(random: RandomState, size: int, groups: int) -> tuple[Floats, Rows]:
    members = np.arange(size) % groups
    spread = min(7, 19 / groups)
    return _blob_centers(random, groups)[members] + random.normal(0, spread, (size, 2)), members


def _uneven(random: RandomState, size: int, groups: int) -> tuple[Floats, Rows]:
    shares = np.cumsum(3.0 ** -np.arange(groups))
    members = np.searchsorted(shares / shares[-1], (np.arange(size) + 0.5) / size)
    spreads = min(13, 39 / groups) * 0.45 ** members[:, None]
    return _blob_centers(random, groups)[members] + random.normal(0, spreads, (size, 2)), members


def _stretched(random: RandomState, size: int, groups: int) -> tuple[Floats, Rows]:
    members = np.arange(size) % groups
    across = (members - (groups - 1) / 2) * 45 / groups + random.normal(0, 6 / groups, size)
    along = random.normal(0, 20, size)
    return 50 + np.column_stack([along, across]) @ np.array([[0.87, 0.5], [-0.5, 0.87]]), members


def _rings(random: RandomState, size: int, groups: int) -> tuple[Floats, Rows]:
    members = (np.arange(size) % 3 > 0).astype(np.intp)
    radii = np.where(members, 42, 15) + random.normal(0, 2, size)
    return 50 + radii[:, None] * _on_circle(random.uniform(0, 2 * np.pi, size)), members


def _moons(random: RandomState, size: int, groups: int) -> tuple[Floats, Rows]:
    members = np.arange(size) % 2
    arcs = _on_circle(random.uniform(0, np.pi, size)) - [0.5, 0.25]
    return 50 + 32 * arcs * (1 - 2 * members[:, None]) + random.normal(0, 2, (size, 2)), members


def _uniform(random: RandomState, size: int, groups: int) -> tuple[Floats, None]:
    return random.uniform(0, 100, (size, 2)), None


MAKERS: dict[Shape, Maker] = {
    "blobs": _blobs,
    "uneven": _uneven,
    "stretched": _stretched,
    "rings": _rings,
    "moons": _moons,
    "uniform": _uniform,
}
TWO_PART_SHAPES = ("rings", "moons")


def generate(shape: Shape, size: int, groups: int, seed: int) -> tuple[Floats, list[str] | None]:
    """The points, and the group that each was drawn from."""
    points, members = MAKERS[shape](RandomState(seed), size, groups)
    classes = None if members is None else [chr(ord("a") + member) for member in members.tolist()]
    return points.round(2) + 0.0, classes
