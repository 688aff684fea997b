"""How far the clusters found agree with known classes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kviz.arrays import Labels, Rows


@dataclass(frozen=True, eq=False)
class Agreement:
    """`counts` has a row for each class and a column for each cluster."""

    classes: list[str]
    counts: Rows
    adjusted_rand: float


def agreement(classes: Sequence[str], labels: Labels, k: int) -> Agreement:
    numbers: dict[str, int] = {}
    codes = np.array([numbers.setdefault(name, len(numbers)) for name in classes])
    counts = np.bincount(codes * k + labels, minlength=len(numbers) * k).reshape(-1, k)
    return Agreement(list(numbers), counts, _adjusted_rand(counts))


def _pairs(counts: Rows) -> int:
    return int((counts * (counts - 1) // 2).sum())


def _adjusted_rand(counts: Rows) -> float:
    """Hubert and Arabie's index, in whole numbers until the last division."""
    together, every = _pairs(counts), _pairs(counts.sum(keepdims=True))
    by_class, by_cluster = _pairs(counts.sum(axis=1)), _pairs(counts.sum(axis=0))
    room = every * (by_class + by_cluster) - 2 * by_class * by_cluster
    return 2 * (every * together - by_class * by_cluster) / room if room else 1.0
