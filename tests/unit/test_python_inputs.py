"""What NumPy, SciPy and pandas give, beside the same values as lists."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.metrics import silhouette_score
from sklearn.neighbors import kneighbors_graph

import kviz
from kviz.data.python_values import plain_source

POINTS = np.random.default_rng(0).random((12, 3))
FLAGS = POINTS > 0.5


def result(points=None, **options):
    *_, frame = kviz.run(points, **{"k": 2} | options)
    return frame.labels.tolist(), pytest.approx(frame.cost, rel=1e-4)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("seed", range(10))
def test_a_matrix_that_is_off_by_rounding(seed, dtype):
    points = np.random.default_rng(seed).random((15, 4))
    points[1] = points[0]
    units = (points / np.linalg.norm(points, axis=1, keepdims=True)).astype(dtype)
    cosines = 1 - units @ units.T.copy()
    exact = result(matrix=squareform(pdist(points, "cosine").clip(0)))
    assert result(matrix=cosines)[1] == exact[1].expected
    assert result(matrix=cosines.tolist())[1] == exact[1].expected


def test_a_small_true_difference_is_not_rounding():
    with pytest.raises(kviz.InputError, match="1 one way and 2 the other"):
        kviz.run(matrix=[[0, 1, 1e9], [2, 0, 1e9], [1e9, 1e9, 0]])


@pytest.mark.parametrize(
    "matrix",
    [
        pdist(POINTS),
        pdist(POINTS).tolist(),
        pdist(POINTS).astype(np.float32),
        pd.DataFrame(cdist(POINTS, POINTS)),
        sparse.csr_array(cdist(POINTS, POINTS)),
        np.ma.array(cdist(POINTS, POINTS)),
    ],
)
def test_forms_of_one_matrix(matrix):
    assert result(matrix=matrix) == result(matrix=cdist(POINTS, POINTS).tolist())


@pytest.mark.parametrize(
    ("given", "same"),
    [
        (POINTS.astype(np.float32), POINTS),
        (FLAGS, FLAGS * 1),
        (list(FLAGS), FLAGS * 1),
        (pd.DataFrame({"a": POINTS[:, 0], "b": FLAGS[:, 1]}), np.c_[POINTS[:, 0], FLAGS[:, 1]]),
        (pd.DataFrame(POINTS).convert_dtypes(), POINTS),
        (pd.Series(POINTS[:, 0], index=range(12, 0, -1)), POINTS[:, 0]),
        (pd.Index(POINTS[:, 0]), POINTS[:, 0]),
        (sparse.csr_matrix(POINTS * FLAGS), POINTS * FLAGS),
        (sparse.coo_array(POINTS), POINTS),
    ],
)
def test_forms_of_points(given, same):
    assert result(given) == result(same.tolist())


def test_labels_of_any_type():
    table = pd.DataFrame({"height": [1, 2, 9], "weight": [1, 2, 9]}, index=["a", "b", "c"])
    source = plain_source({"points": table, "classes": pd.Series([1, None, 2])})
    assert source["columns"] == ["height", "weight"]
    assert (source["names"], source["classes"]) == (["a", "b", "c"], ["1", "NA", "2"])
    assert plain_source({"points": table, "columns": pd.Index([7, 8])})["columns"] == ["7", "8"]
    assert "columns" not in plain_source({"points": pd.DataFrame(POINTS)})
    start = {"indices": pd.Index([0, 2])}
    assert result(table, classes=np.array([0, 0, 1]), start=start)[0] == [0, 0, 1]
    assert result(table, start={"centers": table.iloc[[2, 0]]})[0] == [1, 1, 0]
    assert result(table, start={"labels": ["u", "u", "v"]})[0] == [0, 0, 1]


@pytest.mark.parametrize(
    "labels",
    [FLAGS[:, 0], FLAGS[:, 0] + 1.0, pd.Categorical(np.where(FLAGS[:, 0], "tall", "short"))],
)
def test_silhouettes_of_any_labels(labels):
    found = kviz.silhouette(POINTS, labels=labels).mean
    assert found == pytest.approx(silhouette_score(POINTS, FLAGS[:, 0]))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"matrix": np.ma.masked_greater(cdist(POINTS, POINTS), 1)}, "is missing"),
        ({"matrix": kneighbors_graph(POINTS, 3, mode="distance")}, "leaves out some pairs"),
        ({"matrix": np.ones(4)}, "4 pairs"),
        ({"matrix": np.array(1.0)}, "rows of numbers"),
        ({"matrix": pd.DataFrame([[0, 1], [1, 0]], ["a", "b"], ["b", "a"])}, "different orders"),
        ({"points": list(np.ma.masked_greater(POINTS, 0.9))}, "missing"),
        ({"points": sparse.csr_array((100_000, 100_000))}, "limit is 50"),
        ({"points": pd.DataFrame({"a": [1, None]}, dtype="Int64")}, "Row 1"),
        ({"points": pd.DataFrame({"a": [1, 2], "b": ["u", "v"]})}, "holds 'u'"),
        ({"points": pd.to_timedelta([1, None], "s")}, "not a number"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(kviz.InputError, match=words):
        kviz.run(**options, k=1)


@pytest.mark.parametrize(("points", "k"), [([5] * 4, 1), ([1, 1, 2, 2], 2), ([1, 2, 3, 4], 3)])
def test_the_default_k_fits_the_distinct_points(points, k):
    *_, frame = kviz.run(points)
    assert len(frame.centers) == k


@pytest.mark.parametrize("bad", [np.nan, -np.inf, 1e101])
@pytest.mark.parametrize("row", [0, 40_000, 99_999])
def test_a_bad_number_is_found_anywhere_in_a_large_array(row, bad):
    points = np.zeros((100_000, 3))
    points[row, 2] = bad
    with pytest.raises(kviz.InputError) as refusal:
        kviz.run(points)
    assert refusal.value.message.values["row"] == row
