"""The algorithms, one to a file. A file that declares `ALGORITHM` is found by itself."""

import importlib
import pkgutil
from functools import cache

from kviz.model.problem import Algorithm


@cache
def algorithms() -> dict[str, Algorithm]:
    files = pkgutil.iter_modules(__path__, f"{__name__}.")
    modules = [importlib.import_module(file.name) for file in files]
    found: list[Algorithm] = [m.ALGORITHM for m in modules if hasattr(m, "ALGORITHM")]
    return {a.name: a for a in sorted(found, key=lambda algorithm: algorithm.menu_order)}
