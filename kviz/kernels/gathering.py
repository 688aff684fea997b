"""Fetching scattered rows, with the two things for which Numba has no word."""

from typing import Any

import numpy as np

from kviz.arrays import Floats
from kviz.kernels.jit import compiled_for, helper, instruction
from kviz.kernels.lanes import Positions, unsigned

# How many turns ahead to ask for a row. The processor would otherwise wait for each.
AHEAD = 32
CACHE_LINE_BYTES = 64


def gather(points: Floats, rows: Positions, later_rows: Positions, block: Floats) -> None:
    """Lay the rows out with a line for each column, and ask for any `later_rows`."""
    block[: points.shape[1], : len(rows)] = points[rows].T


def prefetch(points: Floats, row: Any) -> None:
    """Only a hint: it changes no result, and `row` need not exist."""


@compiled_for(gather)
def _gather(points: Floats, rows: Positions, later_rows: Positions, block: Floats) -> None:
    width = points.shape[1]
    in_fours = len(rows) - len(rows) % 4 if width > 1 else 0
    for i in range(0, in_fours, 4):
        for later in later_rows[i : i + 4]:
            prefetch(points, later)
        a, b = _address(points, rows[unsigned(i)]), _address(points, rows[unsigned(i + 1)])
        c, d = _address(points, rows[unsigned(i + 2)]), _address(points, rows[unsigned(i + 3)])
        for pair in range((width + 1) // 2):
            column = min(2 * pair, width - 2)  # the last pair may overlap the one before
            at, target = column * 8, _address(block, column) + i * 8
            _turn((a + at, b + at, c + at, d + at, target, target + block.strides[0]))
    for column in range(unsigned(width)):
        for i in range(unsigned(in_fours), unsigned(len(rows))):
            block[column, i] = points[rows[i], column]


@compiled_for(prefetch)
def _prefetch_row(points: Floats, row: int) -> None:
    size = points.strides[0]
    if size >= CACHE_LINE_BYTES:
        for offset in range(0, size + CACHE_LINE_BYTES - points.itemsize, CACHE_LINE_BYTES):
            _prefetch((_address(points, row) + offset,))


@helper
def _address(table: Floats, row: Any) -> Any:
    return np.intp(table.ctypes.data) + np.intp(row) * table.strides[0]


@instruction
def _prefetch(ir: Any, builder: Any, address: Any) -> None:
    number, pointer = ir.IntType(32), ir.IntType(8).as_pointer()
    kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
    function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
    # To be read, kept in the second cache, and as data.
    builder.call(function, [builder.inttoptr(address, pointer), *map(number, (0, 2, 1))])


@instruction
def _turn(ir: Any, builder: Any, *addresses: Any) -> None:
    """Read four pairs, and write their firsts and their seconds: two writes instead of eight."""
    number, (pair, four) = ir.IntType(32), (ir.VectorType(ir.DoubleType(), n) for n in (2, 4))
    pairs = [builder.load(builder.inttoptr(a, pair.as_pointer()), align=8) for a in addresses[:4]]
    for side, target in enumerate(addresses[4:]):
        line = four(None)
        for position, values in enumerate(pairs):
            value = builder.extract_element(values, number(side))
            line = builder.insert_element(line, value, number(position))
        builder.store(line, builder.inttoptr(target, four.as_pointer()), align=8)
