"""Random choices. All come from `Random.random`, the one stream that Python keeps stable."""

from collections.abc import Iterator
from itertools import islice
from random import Random

import numpy as np

from kviz.arrays import Floats, Labels, Rows

# Below this, a coordinate's square vanishes, and with it the distance.
NEGLIGIBLE = 1e-100
BLOCK_ROWS = 256


def shuffled_rows(count: int, seed: int) -> Iterator[int]:
    """Rows in random order. Redrawing past `count` lets a start survive an added point."""
    stream = Random(seed)
    capacity = 1 << (count - 1).bit_length()
    seen: set[int] = set()
    while len(seen) < count:
        row = int(stream.random() * 2**53) % capacity
        if row < count and row not in seen:
            seen.add(row)
            yield row


def random_rows(count: int, size: int, seed: int) -> Rows:
    return np.fromiter(islice(shuffled_rows(count, seed), size), np.intp)


def sample_rows(count: int, size: int, seed: int = 0) -> Rows:
    """At most `size` rows, in their own order."""
    return np.arange(count) if count <= size else np.sort(random_rows(count, size, seed))


def distinct_rows(points: Floats, order: Iterator[int], size: int) -> Rows:
    """The first `size` rows in `order` that lie at different places, or as many as there are."""
    found: dict[bytes, int] = {}
    block_rows = size
    while len(found) < size and (rows := list(islice(order, block_rows))):
        block = points.take(rows, 0)
        block[np.abs(block) < NEGLIGIBLE] = 0.0
        places = block.view(f"V{block.strides[0]}").ravel().tolist()
        for row, place in zip(rows, places, strict=True):
            found.setdefault(place, row)
        block_rows = BLOCK_ROWS
    return np.array(list(found.values())[:size], np.intp)


def random_partition(count: int, k: int, seed: int) -> Labels:
    stream = Random(f"partition {seed}")
    labels = np.array([int(stream.random() * k) for _ in range(count)], np.int8)
    labels[random_rows(count, k, seed)] = np.arange(k)  # no cluster starts empty
    return labels


def fractions(seed: int, count: int) -> list[float]:
    """Numbers in (0, 1], one for each K-means++ seed."""
    stream = Random(f"roulette {seed}")
    return [1 - stream.random() for _ in range(count)]


def spin(weights: Floats, fraction: float) -> tuple[int, float]:
    """Draw r as a fraction of the weights' sum. Gives the row whose segment holds r, and r."""
    ends = np.add.accumulate(weights)
    landed = fraction * ends.item(-1)
    return int(ends.searchsorted(landed)), landed
