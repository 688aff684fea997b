"""The fast paths, at sizes where they engage, beside plain NumPy on awkward data."""

import os
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

import kviz
from kviz.kernels import blocks, bounds, capped, estimates, partition, warming
from kviz.kernels.kept import KeptLabels
from kviz.kernels.means import cluster_means, cluster_medians
from kviz.kernels.medoids import assign_to_medoids, costs_with_one_more, member_totals
from kviz.kernels.metric import Metric
from kviz.kernels.powers import raise_ratios
from kviz.kernels.scratch import remembered
from kviz.kernels.space import Space
from kviz.kernels.swaps import SwapPricer, swap_costs
from tests.servers import ROOT

KERNEL_METRICS = [Metric(), Metric(1), Metric(is_squared=True), Metric(3)]
KINDS = ["blobs", "wide", "grid", "duplicates", "offset", "outlier", "islands", "tiny", "huge"]
LARGE = partition.FEWEST_TO_TRACK // 4 + 100


@pytest.fixture(autouse=True, scope="module")
def _compiled():
    warming.warm_up()


@pytest.fixture
def cores(monkeypatch):
    """Sets how many the machine seems to have."""

    def seem(count):
        monkeypatch.setattr(blocks, "_cores", lambda: count)
        blocks._helpers.cache_clear()

    yield seem
    blocks._helpers.cache_clear()


def awkward(kind, size, seed=0):
    random = np.random.default_rng(seed)
    blobs = random.normal(size=(size, 2)) + random.integers(0, 3, (size, 2)) * 3
    grid = random.integers(-4, 5, (size, 2))
    return {
        "blobs": blobs,
        "wide": random.random((size, 9)),
        "grid": grid / 10,
        "duplicates": blobs[np.arange(size) % 7],
        "offset": grid + 1.7e9,
        "outlier": np.vstack([blobs[1:], [1e50, -1e50]]),
        "islands": blobs + 1e7 * (np.arange(size) % 3)[:, None],
        "tiny": blobs * 1e-40,
        "huge": blobs * 1e40,
    }[kind]


def distances(points, others, metric):
    powers = sum(
        np.abs(a[:, None] - b) ** metric.p for a, b in zip(points.T, others.T, strict=True)
    )
    return powers if metric.is_squared else powers ** (1 / metric.p)


def check_assignment(state, before):
    table = distances(state.space.points, state.centers, state.space.metric)
    least = table.min(axis=1)
    is_nearest = table <= (least + state.space.noise(least))[:, None]
    assert_array_equal(state.labels, is_nearest.argmax(axis=1))
    assert_array_equal(state.tied, np.flatnonzero(is_nearest.sum(axis=1) > 1))
    if before is not None:
        assert_array_equal(state.changed, np.flatnonzero(state.labels != before))


def check_cost(state):
    points, metric = state.space.points, state.space.metric
    own = distances(points - state.centers[state.labels], 0 * points[:1], metric)
    assert_allclose(state.cost, (own if metric.is_squared else own**2).sum(), rtol=1e-11)


def check_means(state, before):
    for cluster, center in enumerate(state.centers):
        members = state.space.points[state.labels == cluster]
        assert state.sizes[cluster] == len(members)
        if not len(members):
            assert_array_equal(center, before[cluster])
            continue
        offsets = members - center
        allowed = 1e-13 * np.abs(offsets).max() + np.spacing(np.abs(center))
        assert (np.abs(offsets.mean(axis=0)) <= allowed).all()


@pytest.mark.parametrize("metric", KERNEL_METRICS, ids=repr)
@pytest.mark.parametrize("kind", KINDS)
def test_bounds_and_running_totals_change_nothing(kind, metric):
    points = awkward(kind, LARGE)
    # The repeated center ties with its twin for every point of theirs, and starts empty.
    state, labels = partition.Partition(Space(points, metric), points[[0, 3, 6, 1, 9, 0]]), None
    for _ in range(14):
        state.assign()
        check_assignment(state, labels)
        check_cost(state)
        labels, centers = state.labels, state.centers
        state.move()
        check_means(state, centers)
        check_cost(state)


@pytest.mark.parametrize("kind", KINDS)
def test_an_assignment_in_many_parts_is_the_same(kind, monkeypatch):
    monkeypatch.setattr(blocks, "SHARED_CELLS", 1)
    test_bounds_and_running_totals_change_nothing(kind, Metric())


def widened(kind, size):
    """The same troubles, in enough columns for distances to be estimated."""
    return np.hstack([awkward(kind, size, seed) for seed in range(25)])[:, :49]


@pytest.mark.parametrize("kind", KINDS)
def test_estimates_change_nothing(kind):
    points, labels = widened(kind, 500), None
    state = partition.Partition(Space(points, Metric()), points[[*range(10), 0]])
    assert estimates.pays_to_estimate(state.centers, 2)
    for _ in range(6):
        state.assign()
        check_assignment(state, labels)
        labels = state.labels
        state.move()


@pytest.mark.parametrize("kind", [*KINDS, "minute"])
def test_an_estimate_is_within_its_error(kind):
    points = widened("blobs", 100) * 1e-160 if kind == "minute" else widened(kind, 100)
    centers, errors, table = points[-9:] * (1 + 1e-9), np.empty(100), np.empty((12, 100))
    block = np.vstack([points.T, np.full((3, 100), np.nan)])
    estimates.estimate(block, 49, estimates.expansion_of(centers), table, errors)
    exact = Metric(is_squared=True).between(centers, points)
    assert (np.abs(table[:9] - exact) <= errors / 2).all()
    assert kind not in ("blobs", "wide") or (errors < 1e-11 * exact.max()).all()


@pytest.mark.parametrize(("columns", "k"), [(1, 2), (3, 4), (2, 33), (7, 1), (50, 50)])
def test_bounds_hold_among_points_of_every_magnitude(columns, k):
    random = np.random.default_rng(k)
    for low, high in [(0, 0), (-25, -10), (-3, 3), (10, 22), (-60, 60)]:
        points = random.normal(size=(1_001, columns)) * 10 ** random.uniform(low, high, (1_001, 1))
        state, labels = partition.Partition(Space(points, Metric()), points[:k] * 1.001), None
        for _ in range(4):
            state.assign()
            check_assignment(state, labels)
            labels = state.labels
            state.move()


@pytest.mark.parametrize("p", [1, 1.0001, 1.5, 1.7, 2, 3, 4.5, 99.9, 100])
def test_every_order_matches_scipy_and_never_overflows(p):
    points = awkward("wide", 300)
    expected = cdist(points[:5], points, "minkowski", p=p)
    for scale in (1, 1e100, 1e-100):
        measured = Metric(p).between(points[:5] * scale, np.asfortranarray(points * scale))
        assert_allclose(measured, expected * scale, rtol=1e-14)


@pytest.mark.parametrize("p", [1.0001, 1.5, 7.3, 99.9])
def test_powers_are_right_to_the_last_digit_of_their_sum(p):
    ratios = np.concatenate([np.linspace(0, 1, 10_001), np.geomspace(5e-324, 1, 1_000)])
    powers = np.empty_like(ratios)
    raise_ratios(ratios.copy(), p, powers)
    assert_allclose(powers, ratios**p, rtol=0, atol=3e-16)
    assert Metric(p).between(np.zeros((1, 2)), np.array([[0, 0], [0, 0.3]])).tolist() == [[0, 0.3]]


@pytest.mark.parametrize(
    ("labels", "width"), [([0, 1, 2], 2), ([0, -1, 1], 2), ([0, 1], 2), ([0, 1, 1], 3)]
)
def test_a_misfit_raises_rather_than_reach_past_an_array(labels, width):
    space, labels, centers = Space(np.eye(3, 2), Metric()), np.int8(labels), np.eye(2, width)
    for work in (
        lambda: cluster_means(space.points, labels, centers),
        lambda: partition.MEANS.cost(space, labels, centers),
        lambda: partition.Partition(space, centers, labels).assign(),
    ):
        with pytest.raises(AssertionError):
            work()


def test_a_mean_that_is_zero_on_paper_is_zero():
    points, labels = (
        np.array([[0.1], [0.2], [-0.3], [2**-40], [3 * 2**-40]]),
        np.int8([0, 0, 0, 1, 1]),
    )
    assert cluster_means(points, labels, np.ones((3, 1))).tolist() == [[0], [2**-39], [1]]


def test_a_mean_that_is_zero_on_paper_is_zero_among_many_points():
    points = np.tile([[0.1, 5], [0.2, 7], [-0.3, 3], [0, 95], [0, 105]], (LARGE, 1))
    last = list(kviz.run(points, start={"centers": [[0.3, 4], [0.1, 99]]}))[-1]
    assert last.centers.tolist() == [[0, 5], [0, 100]]


def test_medians_of_the_outlier_example():
    points = np.array([[1.0, 1], [2, 2], [1, 2], [2, 1], [100, 100]])
    state = partition.Partition(Space(points, Metric(1)), points[:1], criterion=partition.MEDIANS)
    state.assign()
    state.move()
    assert (state.centers.tolist(), state.cost) == ([[2, 2]], 200)
    medians = cluster_medians(points, np.int8([0, 0, 0, 0, 2]), np.full((3, 2), 7.0))
    assert medians.tolist() == [[1.5, 1.5], [7, 7], [100, 100]]


@pytest.mark.parametrize("kind", ["blobs", "grid", "wide"])
def test_the_cost_of_medians_never_rises(kind):
    points, labels, costs = awkward(kind, LARGE), None, []
    state = partition.Partition(Space(points, Metric(1)), points[:5], criterion=partition.MEDIANS)
    for _ in range(8):
        state.assign()
        check_assignment(state, labels)
        labels = state.labels
        costs.append(state.cost)
        state.move()
        costs.append(state.cost)
        assert_allclose(state.cost, np.abs(points - state.centers[labels]).sum(), rtol=1e-13)
    assert (np.diff(costs) <= 1e-9).all()


def test_kept_labels_come_back_whole_from_a_fraction_of_the_room():
    random, kept, copies = np.random.default_rng(0), [], []
    labels = np.zeros(LARGE, np.int8)
    for step in range(100):
        changed, labels = random.choice(LARGE, step % 20, replace=False), labels.copy()
        labels[changed] = (labels[changed] + 1) % 50
        kept.append(KeptLabels(labels, kept[-1] if kept else None, changed))
        assert kept[-1].array is labels
        copies.append(labels.tolist())
    assert [each.array.tolist() for each in reversed(kept)] == copies[::-1]
    assert not kept[50].array.flags.writeable
    assert sum(each.held.nbytes for each in kept) < 5 * LARGE


def test_exact_costs_stay_exact_among_many_points():
    stamps = np.tile([1700000000, 1700000001, 1700000005, 1700000006], LARGE)
    assert list(kviz.run(stamps, start={"indices": [0, 3]}))[-1].cost == LARGE
    places = np.tile([0.1, 0.7, 123.456], LARGE)
    last = list(kviz.run(places, start={"centers": [-0.3, 1.03, 50]}))[-1]
    assert (last.centers.ravel().tolist(), last.cost) == ([0.1, 0.7, 123.456], 0)


def history(points, **options):
    return [
        (frame.centers.tobytes(), frame.cost, frame.stop_reason, frame.sentence())
        for frame in kviz.run(points, **options)
    ]


class Forgetful:
    """Bounds that look at every point each time."""

    def __init__(self, space, centers):
        self.space = space

    def reassign(self, centers, *rest):
        return bounds.Bounds(self.space, centers).reassign(centers, *rest)


@pytest.mark.parametrize(
    ("options", "ending"),
    [
        ({"k": 5, "metric": "manhattan"}, "converged"),
        ({"k": 5, "metric": "minkowski", "p": 3}, "converged"),
        ({"algorithm": "isodata", "options": {"max_spread": 1, "min_separation": 20}}, "cycle"),
    ],
)
def test_runs_that_can_cycle_are_the_plain_ones_to_the_last_digit(options, ending, monkeypatch):
    fast = history(awkward("blobs", LARGE), **options)
    monkeypatch.setattr(partition, "FEWEST_TO_TRACK", np.inf)
    monkeypatch.setattr(partition, "Bounds", Forgetful)
    assert fast == history(awkward("blobs", LARGE), **options)
    assert fast[-1][2] == ending


def plain_swap_costs(matrix, medoids):
    rests = [matrix[:, np.delete(medoids, c)].min(axis=1) for c in range(len(medoids))]
    costs = [np.minimum(matrix, rest[:, None]).sum(axis=0) for rest in rests]
    return np.delete(np.transpose(costs), medoids, axis=0)


@pytest.mark.parametrize("metric", KERNEL_METRICS, ids=repr)
@pytest.mark.parametrize("kind", KINDS)
def test_updated_swap_tables_match_fresh_ones(kind, metric):
    points = awkward(kind, 150)
    space, matrix = Space(points, metric), distances(points, points, metric)
    pricer, medoids = SwapPricer(space), np.array([0, 3, 6, 1, 9])
    # Arbitrary swaps, so that the outlier and the islands gain and lose medoids.
    for step, incoming in enumerate([149, 2, 4, 7, 10, 5, 13, 149, 8, 12]):
        table = pricer.price(assign_to_medoids(space, medoids))
        assert_allclose(table.costs, plain_swap_costs(matrix, medoids), rtol=3e-14)
        medoids = np.where(np.arange(5) == step % 5, incoming, medoids)


@pytest.mark.parametrize("metric", KERNEL_METRICS, ids=repr)
def test_work_shared_between_threads_adds_up(metric):
    points, medoids = awkward("blobs", 1_100), np.array([5, 900])
    space, matrix = Space(points, metric), distances(points, points, metric)
    assert np.allclose(space.pairwise(), matrix, rtol=1e-14, atol=0)
    assert_allclose(swap_costs(space, medoids).costs, plain_swap_costs(matrix, medoids), rtol=1e-13)
    expected = np.minimum(matrix, matrix[:, medoids].min(axis=1, keepdims=True)).sum(axis=0)
    expected[medoids] = np.inf
    assert_allclose(costs_with_one_more(space, medoids), expected, rtol=1e-13)
    labels = (np.arange(len(points)) < 20).astype(np.int8) * 2
    expected = (matrix * (labels[:, None] == labels)).sum(axis=1)
    assert_allclose(member_totals(space, labels), expected, rtol=1e-13)


@pytest.mark.parametrize(
    "options",
    [
        {"k": 5},
        {"k": 45},
        {"k": 4, "algorithm": "kmeans++", "metric": "sqeuclidean"},
        {"k": 3, "metric": "manhattan", "start": "partition"},
        *({"k": 3, "metric": "minkowski", "p": p} for p in (1.7, 3)),
        {"algorithm": "isodata"},
        {"k": 3, "algorithm": "pam"},
        {"k": 3, "algorithm": "kmedoids", "metric": "minkowski", "p": 1.7},
    ],
    ids=str,
)
def test_uncompiled_loops_give_the_same_digits(options, monkeypatch):
    # Small data, made to take the ways of large data too.
    def histories():
        remembered.cache_clear()
        found = []
        for kind, fewest in [("wide", 1), ("grid", 1), ("islands", 1), ("wide", np.inf)]:
            monkeypatch.setattr(partition, "FEWEST_TO_TRACK", fewest)
            monkeypatch.setattr(capped, "FEWEST_TO_MEASURE", fewest)
            found.append(history(awkward(kind, 270), max_iterations=8, **options))
        return found

    assert all(loop.compiled for loop in warming.LOOPS)
    compiled = histories()
    for loop in warming.LOOPS:
        monkeypatch.setattr(loop, "compiled", loop.function)
    assert histories() == compiled


def test_frames_depend_on_neither_caches_nor_threads(monkeypatch, cores):
    runs = [
        {"points": awkward("wide", 1_100), "algorithm": "pam", "k": 4},
        {"points": awkward("blobs", 10_000), "k": 6},
        {"points": awkward("grid", 10_001), "k": 6},
    ]
    monkeypatch.setattr(blocks, "SHARED_CELLS", 1)
    cores(3)
    remembered.cache_clear()
    with ThreadPoolExecutor(4) as pool:
        crowded = list(pool.map(lambda run: history(**run), runs * 2))
    cores(1)
    remembered.cache_clear()
    assert crowded == [history(**run) for run in runs] * 2


def threads_that_share():
    """Each of two tasks waits for the other, so the caller cannot do both."""
    meeting = threading.Barrier(2, timeout=60)
    return set(blocks.shared(lambda _: meeting.wait(), [0, 1], blocks.SHARED_CELLS))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_work_is_still_shared_after_a_fork(cores):
    cores(2)
    assert threads_that_share() == {0, 1}
    if not (child := os.fork()):
        try:
            os._exit(len(threads_that_share()))
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 2


def test_a_caller_does_not_wait_for_helpers_who_are_busy(cores):
    cores(2)
    may_end, has_ended = threading.Event(), threading.Event()
    blocks._helpers()[0].put(lambda: (may_end.wait(60), has_ended.set()))
    results, was_busy = blocks.shared(abs, [-1, -2], blocks.SHARED_CELLS), not has_ended.is_set()
    may_end.set()
    assert (results, was_busy) == ([1, 2], True)


def test_work_goes_on_after_the_main_thread_has_ended():
    code = """
import threading
from kviz.kernels import blocks
blocks._cores = lambda: 2
def work():
    threading.main_thread().join()
    print(blocks.shared(abs, [-1, -2], blocks.SHARED_CELLS))
threading.Thread(target=work).start()
"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"[1, 2]"


def test_an_error_in_a_helping_thread_reaches_the_caller(cores):
    cores(2)
    caller, has_helped = threading.get_ident(), threading.Event()

    def work(_):
        if threading.get_ident() != caller:
            has_helped.set()
            raise IndexError
        assert has_helped.wait(60)

    with pytest.raises(IndexError):
        blocks.shared(work, [0, 1], blocks.SHARED_CELLS)


def test_a_paused_run_does_not_hold_the_matrix():
    points = awkward("blobs", 200)
    frames = kviz.run(points, algorithm="pam", k=3)
    assert list(islice(frames, 5))[-1].phase == "price"
    matrix = weakref.ref(Space(points, Metric()).pairwise())
    remembered.cache_clear()
    assert matrix() is None
    assert list(frames)[-1].stop_reason == "converged"
