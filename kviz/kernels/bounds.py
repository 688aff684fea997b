"""Nearest centers for moving centers, looking only at points that may have changed (Hamerly).

A point's slack is how much nearer its own center is than any other, less what would count as a
tie. By the triangle inequality a move uses up no more of it than the shift of its own center
plus the longest shift of another. Each cluster adds those up, and a point is due for another
look when its cluster's total reaches the point's expiry.
"""

import numpy as np

from kviz.arrays import NO_ROWS, Floats, Labels, Rows
from kviz.kernels.estimates import NO_EXPANSION, expansion_of, pays_to_estimate
from kviz.kernels.gathering import AHEAD, CACHE_LINE_BYTES, gather
from kviz.kernels.jit import InTable, OutLabels, OutLine, OutTable, helper
from kviz.kernels.lanes import LANES, append_if, each, unsigned
from kviz.kernels.means import check_fit
from kviz.kernels.metric import LINE_LENGTH, SPARE_LINES, measure
from kviz.kernels.ranking import MARGIN, Ranking, rank
from kviz.kernels.space import Space, place_noise
from kviz.kernels.ties import first_nearest
from kviz.kernels.warming import Loop

# The expiry of a point without slack, which the tie rule must settle each time.
CLOSE_CALL = -1.0


class Bounds:
    def __init__(self, space: Space, centers: Floats) -> None:
        p, is_squared = space.metric.form
        # For each cluster: where its center last was, and the slack used up so far.
        drifts = np.zeros((len(centers), centers.shape[1] + 1))
        drifts[:, :-1] = centers
        expiries = np.empty(len(space.points))
        expiries.fill(CLOSE_CALL)
        self._state = space.points, p, is_squared, drifts, expiries
        self._estimates = pays_to_estimate(centers, p)
        self._expanded: Floats | None = None
        self._expansion = NO_EXPANSION

    def reassign(
        self, centers: Floats, labels: Labels, are_new: bool, first: int, stop: int
    ) -> tuple[Rows, Rows, int]:
        """Bring a range of `labels` up to date. If they `are_new`, none counts as changed.

        Gives the rows that changed, those that tied, and how many were due. Once one call has
        seen these `centers`, threads may each take a range.
        """
        if self._estimates and centers is not self._expanded:
            self._expanded, self._expansion = centers, expansion_of(centers)
        rows, tied_count, due_count = _reassign(
            *self._state, centers, self._expansion, labels, are_new, first, stop
        )
        if tied_count:
            return rows[:-tied_count], rows[-tied_count:], due_count
        return rows, NO_ROWS, due_count


@Loop
def _reassign(
    all_points: InTable,
    p: float,
    is_squared: bool,
    drifts: OutTable,
    all_expiries: OutLine,
    centers: InTable,
    expansion: InTable,
    all_labels: OutLabels,
    are_new: bool,
    first: int,
    stop: int,
) -> tuple[Rows, int, int]:
    """Gives the rows that changed and then those that tied; how many tied; how many were due."""
    (k, width), points = centers.shape, all_points[first:stop]
    expiries, labels = all_expiries[first:stop], all_labels[first:stop]
    clusters = labels.view(np.uint8)
    check_fit(points, labels, centers)
    assert len(all_labels) == len(all_points)
    assert max(k, width) <= LANES

    # One allocation, of lines that start where the cache's do.
    room = np.empty((13 + k + width + SPARE_LINES) * LINE_LENGTH)
    skipped = -np.intp(room.ctypes.data) % CACHE_LINE_BYTES // room.itemsize
    lines = room[skipped : skipped - LINE_LENGTH].reshape(-1, LINE_LENGTH)
    used, tie_widths, credits, origin = lines[0], lines[1], lines[2], lines[3, :width]
    noted, nearest, leads = lines[4].view(unsigned), lines[5].view(unsigned), lines[6]
    table, block = lines[9 : 12 + k], lines[12 + k :]
    ranking = Ranking(table, nearest, leads, lines[7], lines[8])

    _use_up(drifts, centers, p, block, leads[:k], origin)
    widest_tie = 0.0
    for cluster in range(k):
        # A center's own noise stands for that of its points, and MARGIN covers the difference.
        used[cluster], tie_widths[cluster] = drifts[cluster, -1], 2 * place_noise(centers[cluster])
        credits[cluster] = used[cluster] - tie_widths[cluster]
        widest_tie = max(widest_tie, tie_widths[cluster])

    lists = np.empty((2, len(points)), np.uint32)
    due, due_count, tied, tied_count = lists[0], 0, lists[1], 0
    for row in each(len(points)):
        due_count = append_if(due, due_count, row, expiries[row] <= used[clusters[row]])
    # The rows that change take the places of those already looked at.
    changed, changed_count = due, 0

    for start in range(0, due_count, LANES):
        count = min(LANES, due_count - start)
        rows = due[start : start + count]
        gather(points, rows, due[start + AHEAD : due_count], block)
        rank(block, count, centers, p, expansion, widest_tie, ranking)
        for i in each(count):
            expiries[rows[i]] = credits[nearest[i]] + leads[i]
        for i in each(count if are_new else 0):
            clusters[rows[i]] = nearest[i]
        noted_count = 0
        for i in each(count):
            is_notable = (leads[i] <= widest_tie) | (nearest[i] != clusters[rows[i]])
            noted_count = append_if(noted, noted_count, i, is_notable)

        for i in noted[:noted_count]:
            row, label = rows[i], int(np.intp(nearest[i]))
            if leads[i] <= tie_widths[nearest[i]]:
                for center in range(k if p == 2 and not is_squared else 0):
                    table[center, i] = np.sqrt(table[center, i])
                label, is_tie = first_nearest(table[:k, i], points[row], is_squared)
                expiries[row], tied[tied_count] = CLOSE_CALL, row
                tied_count += is_tie
            changed[unsigned(changed_count)] = row
            changed_count += int(label != labels[row] and not are_new)
            labels[row] = label

    found = np.empty(changed_count + tied_count, np.intp)
    for i in each(changed_count):
        found[i] = first + changed[i]
    for position in range(tied_count):
        found[changed_count + position] = first + tied[position]
    return found, tied_count, due_count


@helper
def _use_up(
    drifts: Floats, centers: Floats, p: float, block: Floats, shifts: Floats, origin: Floats
) -> None:
    """Charge each cluster for the centers' shifts since the last call. The last three are room."""
    for column in range(len(origin)):
        origin[column] = 0.0
        for cluster in each(len(centers)):
            block[column, cluster] = centers[cluster, column] - drifts[cluster, column]
    measure(block, origin, p, False, shifts)
    longest = second_longest = 0.0
    for shift in shifts:
        second_longest = max(second_longest, min(longest, shift))
        longest = max(longest, shift)
    for cluster in range(len(centers) if longest else 0):
        longest_other = second_longest if shifts[cluster] == longest else longest
        drifts[cluster, -1] = (drifts[cluster, -1] + shifts[cluster] + longest_other) * (1 + MARGIN)
        for column in each(len(origin)):
            drifts[cluster, column] = centers[cluster, column]
