"""Array types, and the freezing that lets frames share arrays safely."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]
# One byte a point keeps a long history small; k is at most 50.
Labels = NDArray[np.int8]
Mask = NDArray[np.bool_]

NO_ROWS: Rows = np.empty(0, np.intp)

AnyArray = TypeVar("AnyArray", bound=NDArray[Any])


def frozen(array: AnyArray) -> AnyArray:
    array.setflags(write=False)
    return array
