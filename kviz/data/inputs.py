"""Data given as lists or arrays, checked and made into a data set."""

from collections.abc import Sequence, Sized
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from kviz import limits
from kviz.arrays import Floats
from kviz.data.dataset import Dataset
from kviz.data.matrices import checked_matrix
from kviz.errors import InputError, TooLargeError

Entry = TypeVar("Entry")


def default_columns(count: int) -> tuple[str, ...]:
    return tuple("xyz"[:count]) if count <= 3 else tuple(f"x{axis + 1}" for axis in range(count))


def checked_points(points: Any, field: str = "points") -> Floats:
    """A new array with a row per point. Bare numbers are points on a line."""
    if not isinstance(points, Sized) or isinstance(points, str | dict) or not _length(points):
        raise InputError("error.no_points", field)
    if len(points) > limits.MAX_POINTS:
        raise TooLargeError(
            "error.too_many_points", field, count=len(points), limit=limits.MAX_POINTS
        )
    try:
        # As objects, so that NumPy takes neither "1" nor True for a number.
        array = np.asarray(points, dtype=None if hasattr(points, "__array__") else object)
    except ValueError:
        raise InputError("error.uneven_points", field) from None
    if array.ndim == 1:
        array = array[:, None]
    if array.ndim != 2 or not array.shape[1]:
        raise InputError("error.uneven_points", field)
    if (count := array.shape[1]) > limits.MAX_COLUMNS:
        raise TooLargeError("error.too_many_columns", field, count=count, limit=limits.MAX_COLUMNS)
    if array.dtype.kind not in "iuf" and not set(map(type, array.flat)) <= {int, float}:
        _refuse_non_numbers(array, field)
    try:
        array = np.array(array, dtype=np.float64, order="C")
    except OverflowError:
        array = np.where(abs(array) > limits.MAX_MAGNITUDE, np.inf, 0)
    if not -limits.MAX_MAGNITUDE <= array.min() <= array.max() <= limits.MAX_MAGNITUDE:
        row = int(np.argmin((np.abs(array) <= limits.MAX_MAGNITUDE).all(axis=1)))
        raise InputError("error.not_finite", field, row=row, limit=limits.MAX_MAGNITUDE)
    return array


def _length(points: Sized) -> int:
    return 0 if isinstance(points, np.ndarray) and not points.ndim else len(points)


def _refuse_non_numbers(cells: np.ndarray[Any, Any], field: str) -> None:
    for row, point in enumerate(cells):
        for cell in point:
            if isinstance(cell, list | tuple | np.ndarray):
                raise InputError("error.uneven_points", field)
            if isinstance(cell, bool) or not isinstance(cell, Real):
                given = "{…}" if isinstance(cell, dict) else repr(cell)[:40]
                raise InputError("error.not_a_number", field, row=row, given=given)


def one_each(entries: Sequence[Entry] | None, count: int, field: str) -> tuple[Entry, ...] | None:
    if entries is not None and len(entries) != count:
        raise InputError("error.count_differs", field, name=field, given=len(entries), count=count)
    return None if entries is None else tuple(entries)


def make_dataset(
    points: Any = None,
    matrix: Any = None,
    names: Sequence[str] | None = None,
    columns: Sequence[str] | None = None,
    classes: Sequence[str] | None = None,
) -> Dataset:
    if matrix is None:
        values = checked_points(points)
        headings = one_each(columns, values.shape[1], "columns") or default_columns(values.shape[1])
    elif points is None:
        values, headings = checked_matrix(matrix, None)[0], ()
    else:
        raise InputError("error.one_source", "matrix", sources=["points", "matrix"])
    return Dataset(
        values,
        matrix is not None,
        one_each(names, len(values), "names"),
        headings,
        one_each(classes, len(values), "classes"),
    )
