"""Data given as lists or arrays, checked and made into a data set."""

from collections.abc import Sequence, Sized
from dataclasses import replace
from itertools import chain
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from kviz import limits
from kviz.arrays import Floats
from kviz.data.dataset import Dataset
from kviz.data.matrices import checked_matrix, uncondensed
from kviz.data.photos import is_photo_of
from kviz.errors import InputError, TooLargeError
from kviz.kernels.blocks import blocks, shared

SEQUENCES = (list, tuple, np.ndarray)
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
        return _checked_copy(array, field)
    except OverflowError:
        return _checked_copy(np.where(abs(array) > limits.MAX_MAGNITUDE, np.inf, 0), field)


def _checked_copy(array: np.ndarray[Any, Any], field: str) -> Floats:
    """A block at a time, so that it is checked while it is still in the cache."""
    copy, limit = np.empty(array.shape), limits.MAX_MAGNITUDE

    def copy_block(rows: slice) -> bool:
        block = copy[rows]
        block[:] = array[rows]
        return bool(-limit <= block.min() and block.max() <= limit)

    if not all(shared(copy_block, blocks(*array.shape), 4 * array.size)):
        row = int(np.argmin((np.abs(copy) <= limit).all(axis=1)))
        raise InputError("error.not_finite", field, row=row, limit=limit)
    return copy


def _length(points: Sized) -> int:
    return 0 if isinstance(points, np.ndarray) and not points.ndim else len(points)


def _refuse_non_numbers(cells: np.ndarray[Any, Any], field: str) -> None:
    for row, point in enumerate(cells):
        for cell in point:
            if isinstance(cell, SEQUENCES):
                raise InputError("error.uneven_points", field)
            if isinstance(cell, bool | np.timedelta64) or not isinstance(cell, Real):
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
        dataset = Dataset(values, columns=default_columns(values.shape[1]))
    else:
        dataset = Dataset(_symmetric(matrix), is_matrix=True)
    return relabelled(dataset, names, columns, classes)


def checked_dataset(data: Dataset) -> Dataset:
    """A data set from outside, such as a saved file's, with every check that fresh input gets."""
    if not len(data):
        return Dataset(data.values, columns=data.columns)
    if data.source and not data.source.fits(len(data)):
        raise InputError("error.damaged_file", "file")
    points, matrix = (None, data.values) if data.is_matrix else (data.values, None)
    fresh = make_dataset(points, matrix, data.names, data.columns, data.classes)
    if data.image and not is_photo_of(data.image, fresh):
        raise InputError("error.damaged_file", "file")
    return replace(fresh, source=data.source, image=data.image)


def _symmetric(rows: Any) -> Floats:
    """A file's uneven pairs are averaged with a note. Here nobody would see one."""
    if not isinstance(rows, SEQUENCES) or not _length(rows):
        raise InputError("reading.matrix_not_numbers", "matrix")
    is_flat = not isinstance(rows[0], SEQUENCES)
    if not isinstance(rows, np.ndarray) or rows.dtype.kind not in "iuf":
        is_nested = all(isinstance(row, SEQUENCES) for row in rows)
        kinds = set(map(type, chain.from_iterable(rows) if is_nested else rows))
        if bool in kinds or not all(issubclass(kind, Real) for kind in kinds):
            raise InputError("reading.matrix_not_numbers", "matrix")
    matrix, notes = checked_matrix(uncondensed(rows) if is_flat else rows, None)
    if notes:
        raise InputError("error.uneven_matrix", "matrix", **notes[0].values)
    return matrix


def relabelled(
    dataset: Dataset,
    names: Sequence[str] | None,
    columns: Sequence[str] | None,
    classes: Sequence[str] | None,
) -> Dataset:
    return replace(
        dataset,
        names=one_each(names, len(dataset), "names") or dataset.names,
        columns=one_each(columns, len(dataset.columns), "columns") or dataset.columns,
        classes=one_each(classes, len(dataset), "classes") or dataset.classes,
    )
