"""From bytes to a grid of cells, and from the grid to points or a matrix."""

from kviz.data.reading.grid import Grid
from kviz.data.reading.matrix import read_matrix
from kviz.data.reading.matrix_layout import find_matrix
from kviz.data.reading.models import Reading, ReadOptions
from kviz.data.reading.points import read_points
from kviz.data.reading.sideways import upright
from kviz.data.reading.text import text_grid
from kviz.data.reading.workbook import workbook_grid
from kviz.errors import InputError, TooLargeError
from kviz.limits import MAX_COLUMNS, MAX_UPLOAD_BYTES

ZIP_SIGNATURE = b"PK\x03\x04"
# Old .xls files, and any workbook with a password.
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
SLOW_BYTES = 6 * 2**20
HEAD_BYTES = 2**20
# No matrix, even a triangle of single digits, has this many rows in its head.
FEWEST_HEAD_ROWS = 1_100


def read_file(content: bytes, options: ReadOptions | None = None) -> Reading:
    """Read a file or pasted text. Every refusal is an InputError."""
    if len(content) > MAX_UPLOAD_BYTES:
        raise TooLargeError("reading.file_too_large", "file", limit=MAX_UPLOAD_BYTES // 2**20)
    if content.startswith(OLE_SIGNATURE):
        raise InputError("reading.old_workbook", "file")
    options = options or ReadOptions()
    if content.startswith(ZIP_SIGNATURE):
        return _read_grid(workbook_grid(content, options))
    if len(content) > SLOW_BYTES:
        _check_head(content, options)
    return _read_grid(text_grid(content, options))


def _check_head(content: bytes, options: ReadOptions) -> None:
    """Too many columns show in the first rows, long before the last is split."""
    try:
        head = text_grid(content[:HEAD_BYTES].rpartition(b"\n")[0], options)
        if len(head.rows) >= FEWEST_HEAD_ROWS and len(head.rows[-1]) > MAX_COLUMNS:
            _read_grid(head)
    except InputError as error:
        if error.message.key == "reading.too_many_columns":
            raise


def _read_grid(grid: Grid) -> Reading:
    if not grid.rows:
        raise InputError("reading.empty", "file")
    try:
        if block := find_matrix(grid):
            return read_matrix(grid, block)
    except InputError as error:
        # Here the matrix came in a file, not in a field of its own.
        if error.field == "matrix":
            error.field = "file"
        raise
    if grid.options.kind == "matrix":
        raise InputError("reading.matrix_not_numbers", "file")
    return read_points(upright(grid))
