"""Two dimensions to draw in: principal components, and classical MDS."""

import numpy as np

from kviz.arrays import Floats
from kviz.kernels.chance import sample_rows

MOST_LANDMARKS = 500


def _leading(symmetric: Floats) -> tuple[Floats, Floats]:
    """The two largest eigenvalues and their vectors, signed alike on every machine."""
    values, vectors = np.linalg.eigh(np.pad(symmetric, (0, 1)))
    values, vectors = values[:-3:-1], vectors[:-1, :-3:-1]
    largest = vectors[np.abs(vectors).round(9).argmax(axis=0), [0, 1]]
    return np.where(values > 1e-12 * values[0], values, 0), vectors * np.where(largest < 0, -1, 1)


def principal_axes(points: Floats) -> Floats:
    """A column for each of two components: its direction, then its share of the variance."""
    offsets = points - points.mean(axis=0)
    scatter = offsets.T @ offsets
    values, vectors = _leading(scatter)
    return np.vstack([vectors, values / (np.trace(scatter) or 1)])


def classical_mds(matrix: Floats) -> Floats:
    """Exact up to MOST_LANDMARKS points; more are placed by their distances to a sample."""
    landmarks = sample_rows(len(matrix), MOST_LANDMARKS)
    squares = matrix[:, landmarks] ** 2
    offsets = squares - squares[landmarks].mean(axis=0)
    offsets -= offsets.mean(axis=1, keepdims=True)
    values, vectors = _leading(-offsets[landmarks] / 2)
    scales = np.divide(1, np.sqrt(values), out=np.zeros(2), where=values > 0)
    layout: Floats = -offsets @ (vectors * scales) / 2
    return layout
