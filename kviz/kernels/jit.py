"""Handing functions to Numba, which is imported only then."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from inspect import signature
from pathlib import Path
from typing import Annotated, Any, NoReturn, TypeVar, get_args

from kviz.arrays import Floats, Labels, Rows

# A loop's annotations are its one signature. Arrays are in C order, and only `Out` ones change.
InLine = Annotated[Floats, "float64", 1, "read"]
InTable = Annotated[Floats, "float64", 2, "read"]
InLabels = Annotated[Labels, "int8", 1, "read"]
InRows = Annotated[Rows, "intp", 1, "read"]
OutLine = Annotated[Floats, "float64", 1, "write"]
OutTable = Annotated[Floats, "float64", 2, "write"]
OutLabels = Annotated[Labels, "int8", 1, "write"]

Function = TypeVar("Function", bound=Callable[..., Any])

#: What needs Numba, and must happen before a loop is compiled.
_preparations: list[Callable[[], None]] = []


def compiled_for(target: Callable[..., Any]) -> Callable[[Function], Function]:
    """Decorates what stands in for `target` within compiled loops."""

    def register(function: Function) -> Function:
        _preparations.append(partial(_overload, target, function))
        return function

    return register


def helper(function: Function) -> Function:
    """Decorates a function that loops call. It can slice arrays, but not make or return them."""
    return compiled_for(function)(function)


def fused_helper(function: Function) -> Function:
    """A helper that may round a product and a sum as one. Its last digits vary by machine."""
    _preparations.append(partial(_overload, function, function, fastmath={"contract"}))
    return function


def instruction(emit: Callable[..., None]) -> Callable[[tuple[int, ...]], None]:
    """Decorates what writes LLVM's code, given `llvmlite.ir`, a builder and some addresses.

    A compiled loop calls it with a tuple of the addresses.
    """
    _preparations.append(partial(_define, emit))
    return emit


@cache
def has_numba() -> bool:
    """It is left out where it has no wheel, and refuses a NumPy that is too new for it."""
    try:
        import_module("numba")
    except ImportError:
        return False
    return True


def can_cache() -> bool:
    import numba

    try:
        numba.njit(cache=True)(can_cache)
    except RuntimeError:
        return False
    return True


def from_cache(function: Function) -> Function | None:
    def refuse_to_compile(*arguments: object) -> NoReturn:
        raise LookupError

    with suppress(Exception):  # it is not there, or is damaged, or there is no cache
        return _jit(function, cache=True, pipeline_class=refuse_to_compile)
    return None


def compiled(function: Function) -> Function:
    with suppress(Exception):  # the cache is damaged or full, or there is none
        return _jit(function, cache=True)
    return _jit(function)


def _jit(function: Function, **options: Any) -> Function:
    import numba

    while _preparations:
        _preparations.pop()()
    # Numba would notice a change to the loop's own file, but not to those of its helpers.
    function.__qualname__ = f"{function.__name__}_{_source_checksum():08x}"
    types = tuple(_type_of(each.annotation) for each in signature(function).parameters.values())
    result: Function = numba.njit(types, nogil=True, error_model="numpy", **options)(function)
    return result


def _overload(target: Callable[..., Any], function: Callable[..., Any], **more: Any) -> None:
    from numba.extending import overload

    # Without Numba's runtime, a slice costs no reference counting.
    options = {"_nrt": False, "forceinline": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    overload(target, jit_options=options | more, strict=False)(lambda *types: function)


def _define(emit: Callable[..., None]) -> None:
    from llvmlite import ir  # type: ignore[import-untyped]
    from numba import types
    from numba.core.cgutils import unpack_tuple
    from numba.extending import lower_builtin, type_callable

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        emit(ir, builder, *unpack_tuple(builder, arguments[0]))
        return context.get_dummy_value()

    type_callable(emit)(lambda context: lambda addresses: types.none)
    lower_builtin(emit, types.UniTuple)(lower)


def _type_of(annotation: Any) -> Any:
    from numba import types

    if annotation in (bool, int, float):
        return {bool: types.boolean, int: types.intp, float: types.float64}[annotation]
    _, name, dimensions, access = get_args(annotation)
    return types.Array(getattr(types, name), dimensions, "C", readonly=access == "read")


@cache
def _source_checksum() -> int:
    return zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))
