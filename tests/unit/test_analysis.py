import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score, silhouette_samples, silhouette_score

import kviz
from kviz.analysis.agreement import agreement
from kviz.data.generators import generate
from tests import oracles

SCIPY_NAMES = {"manhattan": "cityblock"}
BLOBS = generate("blobs", 120, 5, 3)[0]


def last(*args, **options):
    return list(kviz.run(*args, **options))[-1]


@pytest.mark.parametrize("metric", oracles.METRICS)
@pytest.mark.parametrize("algorithm", ["kmeans", "pam", "kmedoids"])
def test_each_restart_is_the_run_that_its_seed_gives(algorithm, metric):
    result = kviz.restarts(BLOBS, algorithm=algorithm, k=5, count=12, seed=40, **metric)
    assert [g.name for g in result.groups] == [
        "random",
        "kmeans++" if algorithm == "kmeans" else "build",
    ]
    for group in result.groups:
        stepped = [last(BLOBS, seed=seed, **group.settings, **metric).cost for seed in group.seeds]
        assert group.costs == approx(stepped, rel=1e-12)
        assert group.share_best == np.isclose(stepped, result.best_cost, rtol=1e-9).mean()
    assert last(BLOBS, **result.best_settings, **metric).cost == approx(result.best_cost)
    assert result.best_cost == min(min(group.costs) for group in result.groups)


@pytest.mark.parametrize("k", [1, 2, 3])
def test_the_optimum_is_that_of_brute_force(k):
    points = np.random.default_rng(k).integers(0, 20, (7, 2)).tolist()
    assert kviz.restarts(points, k=k, count=1).optimum == approx(
        oracles.best_partition_cost(points, k)
    )
    best = oracles.best_medoid_cost(oracles.matrix_of(points), k)
    assert kviz.restarts(points, k=k, count=1, algorithm="pam").optimum == approx(best)


def test_no_optimum_is_claimed_for_large_data():
    assert kviz.restarts(BLOBS, k=5, count=1).optimum is None


@pytest.mark.parametrize("metric", oracles.METRICS)
def test_silhouettes_match_scikit_learn(metric):
    labels = np.random.default_rng(0).integers(0, 4, len(BLOBS))
    labels[7] = 9  # a cluster of one, after some unused numbers
    name, order = metric["metric"], {"p": metric["p"]} if "p" in metric else {}
    matrix = cdist(BLOBS, BLOBS, SCIPY_NAMES.get(name, name), **order)
    expected = silhouette_samples(matrix, labels, metric="precomputed")
    assert kviz.silhouette(BLOBS, labels=labels, **metric).values == approx(expected)
    assert kviz.silhouette(matrix=matrix, labels=labels).values == approx(expected)


def test_a_large_silhouette_says_that_it_is_a_sample():
    points = generate("blobs", 2500, 3, 0)[0]
    labels = np.arange(2500) % 3
    result = kviz.silhouette(points, labels=labels)
    assert (result.sampled, len(result.rows)) == (True, 2000)
    assert result.mean == approx(silhouette_score(points[result.rows], labels[result.rows]))


@pytest.mark.parametrize("algorithm", ["kmeans", "pam", "kmedoids"])
def test_a_sweep_finds_five_blobs_and_its_cost_always_falls(algorithm):
    rows = kviz.sweep(BLOBS, algorithm=algorithm).rows
    assert [row.k for row in rows] == list(range(1, 11))
    assert (np.diff([row.cost for row in rows]) < 0).all()
    assert rows[0].silhouette is None
    assert max(rows[1:], key=lambda row: row.silhouette).k == 5
    for row in rows[1:]:
        assert row.silhouette == approx(silhouette_score(BLOBS, row.labels))
        assert last(BLOBS, **row.settings).labels.tolist() == row.labels.tolist()


def test_a_sweep_stops_where_the_points_run_out():
    assert [row.k for row in kviz.sweep([1, 1, 2, 5]).rows] == [1, 2, 3]


@pytest.mark.parametrize("seed", range(6))
def test_the_adjusted_rand_index_matches_scikit_learn(seed):
    random = np.random.default_rng(seed)
    classes = [str(c) for c in random.integers(0, seed % 3 + 1, 40)]
    labels = random.integers(0, seed // 2 + 1, 40).astype(np.int8)
    assert agreement(classes, labels, 4).adjusted_rand == approx(
        adjusted_rand_score(classes, labels)
    )
