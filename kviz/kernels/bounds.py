"""Nearest centers for moving centers, looking only at points that may have changed (Hamerly).

A point's slack is how much nearer its own center is than any other, less what would count as a
tie. By the triangle inequality a move uses up no more of it than the two longest shifts.
"""

import numpy as np

from kviz.arrays import Floats, Labels, Rows
from kviz.kernels.blocks import blocks
from kviz.kernels.screen import Screen
from kviz.kernels.space import Space, coordinate_noise
from kviz.kernels.ties import nearest, own_and_next

# Covers rounding in the slacks, the shifts and their running sum.
MARGIN = 1e-9
# When more than this share is due, picking the rows out costs more than looking at all.
MOST_DUE = 0.6
SCREENED_CELLS = 2**17


class Bounds:
    def __init__(self, space: Space) -> None:
        self._space = space
        self._screen = Screen(space.points) if space.metric.p == 2 else None
        self._centers: Floats | None = None
        self._labels = np.zeros(len(space), np.int8)
        # A point is due when the slack used up since the last full pass reaches its expiry.
        self._used = 0.0
        self._expiries = np.zeros(len(space))

    def nearest(self, centers: Floats) -> tuple[Labels, Rows]:
        """Every point's nearest center, and the rows for which a tie was broken."""
        due = self._due(centers)
        self._centers, self._labels = centers, self._labels.copy()
        if self._screen:
            due = self._screened(self._screen, centers, due)
        tied = [self._measured(centers, due[block]) for block in blocks(len(due), len(centers))]
        return self._labels, np.concatenate([due[:0], *tied])

    def _due(self, centers: Floats) -> Rows:
        if self._centers is not None:
            metric = self._space.metric
            shifts = np.sort(metric.length(metric.paired(centers, self._centers)))
            self._used = (self._used + float(shifts[-2:].sum())) * (1 + MARGIN)
            is_due = self._expiries <= self._used
            if np.count_nonzero(is_due) <= MOST_DUE * len(is_due):
                return is_due.nonzero()[0]
        self._used = 0.0
        return np.arange(len(self._space))

    def _screened(self, screen: Screen, centers: Floats, due: Rows) -> Rows:
        """Settle the clear cases, and give back the close calls."""
        lifted, close = screen.lift(centers), [due[:0]]
        for block in blocks(len(due), len(centers), SCREENED_CELLS):
            rows = block if len(due) == len(self._space) else due[block]
            self._labels[rows], slack = screen.nearest(lifted, rows)
            self._expiries[rows] = slack + np.float64(self._used)
            close.append(due[block][slack <= 0])
        return np.concatenate(close)

    def _measured(self, centers: Floats, rows: Rows) -> Rows:
        """Settle rows by the tie rule itself, and give back those that tied."""
        space, length = self._space, self._space.metric.length
        table = space.to_centers(centers, rows)
        labels, tied = nearest(space, table, rows)
        own, other = map(length, own_and_next(table, labels))
        slack = other * (1 - MARGIN) - own - 2 * coordinate_noise(space.points[rows])
        self._labels[rows], self._expiries[rows] = labels, self._used + slack
        return rows[tied]
