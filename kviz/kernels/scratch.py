"""One cache, bounded in bytes, for large arrays that can be worked out again."""

import threading
from collections.abc import Callable, Hashable

from cachetools import LRUCache, cached

from kviz.arrays import Floats, frozen

# Room for one 5,000-point dissimilarity matrix and the tables drawn from it.
SCRATCH_BYTES = 256 * 2**20
ENTRY_OVERHEAD = 1024


@cached(
    LRUCache(SCRATCH_BYTES, getsizeof=lambda array: array.nbytes + ENTRY_OVERHEAD),
    key=lambda key, compute: key,
    condition=threading.Condition(),
)
def remembered(key: Hashable, compute: Callable[[], Floats]) -> Floats:
    return frozen(compute())
