"""Recognising a dissimilarity matrix in a grid."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile

import numpy as np

from kviz.arrays import Floats
from kviz.data.matrices import check_size
from kviz.data.reading.cells import is_number, is_text, spread, tidy, to_numbers
from kviz.data.reading.grid import TOP_ROWS, Grid, Row
from kviz.data.reading.models import NO_COLUMN
from kviz.limits import MAX_MEDOID_POINTS

# Two rows of two numbers are more likely to be points, unless their names say otherwise.
MIN_UNNAMED_SIZE = 3


@dataclass(frozen=True)
class Block:
    """One way to see the grid as a matrix. `start` is its first row of numbers."""

    start: int
    cells: list[Row]
    row_names: Row | None
    column_names: Row | None

    @property
    def lengths(self) -> list[int]:
        return [len(row) for row in self.cells]

    @property
    def is_upper_triangle(self) -> bool:
        return self.lengths == list(range(len(self.cells), 0, -1))

    @property
    def names_agree(self) -> bool:
        return self.row_names is not None and self.row_names == self.column_names


def find_matrix(grid: Grid) -> Block | None:
    """The matrix that the grid plainly is or, if one was declared, the nearest thing to it."""
    declared = grid.options.kind == "matrix"
    first = next((at for at, row in enumerate(grid.rows[:TOP_ROWS]) if _has_distances(row)), None)
    if grid.options.kind == "points" or first is None:
        return None
    height = len(grid.rows) - first
    widest = max(len(grid.rows[first]), len(grid.rows[-1]))
    if not declared and not height - 2 <= widest <= MAX_MEDOID_POINTS + TOP_ROWS:
        return None
    check_size(max(1, height - 1))
    for block in _blocks(grid, first):
        if _is_plainly_matrix(block, first):
            return block
    if not declared:
        return None
    start = first + bool(grid.options.header and not first)
    if start == len(grid.rows):
        return None
    if grid.options.name_column is None:
        return _block(grid, start, is_text(grid.rows[-1][0]))
    return _block(grid, start, grid.options.name_column != NO_COLUMN)


def _has_distances(row: Row) -> bool:
    filled = [cell for cell in row[: 2 * MAX_MEDOID_POINTS] if cell.strip()]
    return any(map(is_number, filled[:3])) and not any(map(is_text, spread(filled[1:])))


def _blocks(grid: Grid, first: int) -> Iterator[Block]:
    # The header may consist of numbers, and the first row of a triangle may have none.
    for start in (first + 1, first - 1, first):
        for named in (True, False):
            if 0 <= start < len(grid.rows) - 1 and (named or start == first):
                yield _block(grid, start, named)


def _block(grid: Grid, start: int, named: bool) -> Block:
    rows = grid.rows[start:]
    indent = min(len(row) - len(_from_first_filled(row)) for row in (rows[0], rows[-1]))
    cells = [_to_last_filled(row[indent + named :]) for row in rows]
    row_names = [tidy("".join(row[indent : indent + 1])) for row in rows] if named else None
    column_names = None
    if start and grid.options.header is not False:
        above = _to_last_filled(_from_first_filled(grid.rows[start - 1]))
        # A number in the corner is the start of an unnamed matrix, whose edges always agree.
        has_corner = named and len(above) == len(rows) + 1 and not is_number(above[0])
        if has_corner or len(above) == len(rows):
            column_names = [tidy(name) for name in above[-len(rows) :]]
    if row_names and column_names and _omits_diagonal(cells, row_names, column_names):
        # R prints neither the first row nor the last column.
        row_names = column_names = [column_names[0], *row_names]
        cells = [[], *cells]
    return Block(start, cells, row_names, column_names)


def _omits_diagonal(cells: list[Row], row_names: Row, column_names: Row) -> bool:
    rising = all(len(row) == at for at, row in enumerate(cells, 1))
    return rising and column_names[1:] == row_names[:-1] and column_names != row_names


def _from_first_filled(row: Row) -> Row:
    return list(dropwhile(lambda cell: not cell.strip(), row))


def _to_last_filled(row: Row) -> Row:
    return _from_first_filled(row[::-1])[::-1]


def _is_plainly_matrix(block: Block, first: int) -> bool:
    size, lengths = len(block.cells), block.lengths
    if max(lengths) > size:
        return False
    if block.names_agree:
        return True
    if block.start != first or size < MIN_UNNAMED_SIZE:
        return False
    if block.row_names is None and any(is_text(row[0]) for row in block.cells if row):
        return False
    if block.is_upper_triangle or lengths == list(range(1, size + 1)):
        return True
    if lengths != [size] * size:
        return False
    # The corner of a square shows a zero diagonal, and mirror images that are mostly alike.
    corner = np.array([_loose_numbers(row[:20]) for row in block.cells[:20]])
    uneven = np.abs(corner - corner.T) > np.fmax(corner, corner.T) / 4
    return bool((corner.diagonal() == 0).all() and uneven.mean() < 1 / 4)


def _loose_numbers(row: Row) -> Floats:
    values = np.fmin(to_numbers(row, "point"), to_numbers(row, "comma"))
    return np.clip(values, -1e300, 1e300)
