"""The engine beside its peers: `python -m tests.benchmarks.engine [section ...] [--seed N]`."""

import argparse
import inspect
import os
import subprocess
import sys
import tempfile
from collections import deque
from functools import partial
from itertools import islice

import kmedoids
import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

import kviz
from kviz.analysis.sweep import SEEDED_TRIES
from kviz.kernels.scratch import remembered
from kviz.kernels.warming import warm_up
from tests.benchmarks.timing import medians, ms, report, rested_seconds, seconds

MINKOWSKI = {"metric": "minkowski", "p": 3}
SHAPES = "separated", "overlapping", "uniform"
# The kernels were tuned on the listed sizes with seeds up to 41, so the default is another.
DEFAULT_SEED = 2027
DRAWN_SIZES = 2


def cloud(shape, size, columns, groups, seed):
    random = np.random.default_rng([seed, size, columns])
    if shape == "uniform":
        return random.random((size, columns))
    reach = 20 if shape == "separated" else 4 / columns**0.5
    points = random.normal(size=(size, columns))
    points += random.uniform(-reach, reach, (groups, columns))[random.integers(groups, size=size)]
    return points


def last_frame(points, **options):
    remembered.cache_clear()
    return deque(kviz.run(points, **options), maxlen=1)[0]


def race(*works, repeats=3):
    """The median time of each, and what each gave."""
    results = {}

    def keeping(position):
        results[position] = works[position]()

    turns = (partial(keeping, position) for position in range(len(works)))
    times = medians(*turns, repeats=repeats, timer=rested_seconds)
    return times, [results[position] for position in range(len(works))]


def faster(ours, theirs):
    return f"{theirs / ours:.1f}×"


def cases(sizes, seed):
    for size, columns, k in sizes:
        for shape in SHAPES:
            yield [shape, f"{size:,} × {columns}", k], cloud(shape, size, columns, k, seed), k


def with_drawn(sizes, seed):
    """The listed sizes, and a few drawn from the same ranges."""
    bounds = np.min(sizes, axis=0), np.max(sizes, axis=0) + 1
    return sizes + np.random.default_rng(seed).integers(*bounds, (DRAWN_SIZES, 3)).tolist()


def shared_start(points, k):
    """The first k consecutive rows from which no cluster empties: scikit-learn would refill it."""
    for first in range(0, len(points), k):
        rows = range(first, first + k)
        frames = islice(kviz.run(points, start={"indices": rows}), 1, None, 2)
        if all(np.bincount(frame.labels, minlength=k).all() for frame in frames):
            return rows
    raise AssertionError("every start leaves a cluster empty")


def kmeans(seed):
    sizes = [(50_000, 2, 5), (200_000, 2, 8), (100_000, 8, 10), (50_000, 20, 4), (200_000, 20, 10)]
    return beside_lloyd(with_drawn(sizes, seed), seed)


def edges(seed):
    sizes = [(300, 2, 3), (3_000, 2, 5), (10_000, 10, 5), (5_000, 50, 20), (100_000, 3, 30)]
    return beside_lloyd([*sizes, (50_000, 50, 30)], seed)


def beside_lloyd(sizes, seed):
    for heading, points, k in cases(sizes, seed):
        rows = shared_start(points, k)
        peer = KMeans(k, init=points[rows], n_init=1, tol=0, max_iter=1000)
        ours = partial(last_frame, points, start={"indices": rows})
        times, (last, _) = race(ours, partial(peer.fit, points))
        assert last.iteration == peer.n_iter_, heading
        if last.stop_reason == "converged":  # at the limit, scikit-learn assigns once more
            assert np.array_equal(last.labels, peer.labels_), heading
            assert np.isclose(last.cost, peer.inertia_, rtol=1e-9), heading
        yield [*heading, last.iteration, *map(ms, times), faster(*times)]


def peer_pam(method, points, k):
    # The transpose of a symmetric matrix is its Fortran-ordered form, at no cost.
    return method(cdist(points, points).T, np.arange(k), max_iter=1000)


def pam(seed):
    sizes = [(2_000, 2, 3), (3_000, 5, 8), (5_000, 10, 15)]
    for heading, points, k in cases(with_drawn(sizes, seed), seed):
        times, (last, peer, _) = race(
            partial(last_frame, points, algorithm="pam", start={"indices": range(k)}),
            partial(peer_pam, kmedoids.fastpam1, points, k),
            partial(peer_pam, kmedoids.fasterpam, points, k),
        )
        assert sorted(last.medoids) == sorted(peer.medoids), heading
        assert np.isclose(last.cost, peer.loss, rtol=1e-9), heading
        ratios = (faster(times[0], theirs) for theirs in times[1:])
        yield [*heading, last.iteration - 1, *map(ms, times), *ratios]


def first_assignment(points, k, p):
    frames = kviz.run(points, start={"indices": range(k)}, metric="minkowski", p=p)
    return next(islice(frames, 1, None)).labels


def peer_assignment(points, k, p):
    return cdist(points, points[:k], "minkowski", p=p).argmin(axis=1)


def minkowski(seed):
    points, k = cloud("uniform", 200_000, 50, 1, seed), 50
    for p in (3, 1.7):
        works = (partial(work, points, k, p) for work in (first_assignment, peer_assignment))
        times, labels = race(*works, repeats=1)
        assert np.array_equal(*labels), p
        yield [p, *map(ms, times), faster(*times)]


def restarts(seed):
    for heading, points, k in cases([(300, 2, 3), (300, 2, 6), (300, 8, 5)], seed):
        peers = [KMeans(k, init=i, n_init=100, random_state=0) for i in ("random", "k-means++")]
        (ours, plain, default), (result, *_) = race(
            partial(kviz.restarts, points, k=k, count=100),
            *(partial(peer.fit, points) for peer in peers),
            repeats=5,
        )
        # The starts differ, so the best of them agree only roughly.
        assert np.isclose(result.best_cost, min(p.inertia_ for p in peers), rtol=0.02), heading
        both = plain + default
        yield [*heading, ms(ours), ms(both), faster(ours, both), ms(default), faster(ours, default)]


def peer_sweep(points):
    costs = []
    for k in range(1, 11):
        model = KMeans(k, n_init=SEEDED_TRIES + 1 if k > 1 else 1, random_state=0).fit(points)
        if k > 1:
            silhouette_score(points, model.labels_)
        costs.append(model.inertia_)
    return costs


def sweep(seed):
    for heading, points, _ in cases([(300, 2, 5), (300, 8, 5), (3_000, 2, 5)], seed):
        times, (result, costs) = race(partial(kviz.sweep, points), partial(peer_sweep, points))
        assert np.allclose([row.cost for row in result.rows], costs, rtol=0.25), heading
        yield [*heading[:2], *map(ms, times), faster(*times)]


def in_fresh_process(code, **environment):
    return subprocess.check_output([sys.executable, "-c", code], env=os.environ | environment)


def with_empty_cache(code):
    with tempfile.TemporaryDirectory() as cache:
        return in_fresh_process(code, NUMBA_CACHE_DIR=cache)


def memory(seed):
    medoids = {"algorithm": "pam", "k": 10}
    runs = [
        ("PAM, k = 10", "overlapping", 5_000, 10, medoids),
        ("PAM, k = 50", "overlapping", 5_000, 10, medoids | {"k": 50}),
        ("PAM, k = 10, Minkowski", "overlapping", 5_000, 10, medoids | MINKOWSKI),
        ("K-means, k = 10", "uniform", 200_000, 2, {"k": 10}),
        ("K-means, k = 10", "overlapping", 200_000, 20, {"k": 10}),
        ("K-means, k = 10", "uniform", 200_000, 20, {"k": 10}),
        ("K-means, k = 30", "uniform", 200_000, 20, {"k": 30}),
    ]
    for name, shape, size, columns, options in runs:
        # Not ru_maxrss, which a child inherits from its parent.
        count, kilobytes = in_fresh_process(
            f"import kviz, numpy as np\n{inspect.getsource(cloud)}"
            f"history = list(kviz.run(cloud{shape, size, columns, 10, seed}, **{options}))\n"
            "print(len(history), open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
        ).split()
        peak = f"{int(kilobytes) * 1024 / 1e6:.0f} MB"
        yield [name, shape, f"{size:,} × {columns}", f"{int(count):,}", peak]


def per_frame(points, phases, options):
    """Run until the phases are over, and count their frames."""
    remembered.cache_clear()
    count = 0
    for frame in kviz.run(points, k=5, **options):
        if frame.index and phases and frame.phase not in phases:
            break
        count += frame.index > 0
        if frame.phase == "build" and count == 5:
            break
    return count


def growth(seed):
    runs = [
        ("K-means", 300, (), {}),
        ("K-means", 20_000, (), {}),
        ("K-means, Manhattan", 20_000, (), {"metric": "manhattan"}),
        ("K-means, Minkowski", 20_000, (), MINKOWSKI),
        ("K-means++ seeding", 20_000, ("weigh", "draw"), {"algorithm": "kmeans++"}),
        ("Farthest-first start", 20_000, ("draw", "farthest"), {"start": "farthest"}),
        ("K-medians", 20_000, (), {"algorithm": "kmedians"}),
        ("Bisecting K-means", 20_000, (), {"algorithm": "bisecting"}),
        ("CLARA", 20_000, (), {"algorithm": "clara"}),
        ("ISODATA", 20_000, (), {"algorithm": "isodata", "max_iterations": 30}),
        ("BUILD", 500, ("build",), {"algorithm": "pam"}),
        ("Alternating k-medoids", 500, (), {"algorithm": "kmedoids"}),
        ("PAM", 500, (), {"algorithm": "pam", "start": "random"}),
        ("PAM, Minkowski", 500, (), {"algorithm": "pam", "start": "random"} | MINKOWSKI),
    ]
    for name, size, phases, options in runs:
        clouds = [cloud("overlapping", count, 2, 5, seed) for count in (size, 10 * size)]
        times, counts = race(*(partial(per_frame, points, phases, options) for points in clouds))
        small, large = (time / count for time, count in zip(times, counts, strict=True))
        job = "100×" if size == 500 else "10×"
        steps = [f"{duration * 1000:.2f} ms" for duration in (small, large)]
        yield [name, f"{size:,}", *steps, faster(small, large), job]


def start_up(seed):
    warming = "from kviz.kernels.warming import warm_up; warm_up()"
    programs = [
        ("`import numpy`", "import numpy"),
        ("`import sklearn.cluster`", "import sklearn.cluster"),
        ("`import kviz`", "import kviz"),
        ("The seven-point example", "import kviz; list(kviz.run(example='seven-point'))"),
        ("100 restarts on Iris", "import kviz; kviz.restarts(example='iris')"),
        ("`warm_up()`", warming),
    ]
    for name, code in programs:
        [cached] = medians(partial(in_fresh_process, code), repeats=3)
        yield [name, ms(cached), ms(seconds(partial(with_empty_cache, code)))]


CASE = "Data", "Size", "k"
SECTIONS = {
    kmeans: ("K-means", [*CASE, "Iterations", "kviz", "scikit-learn", "Faster by"]),
    edges: (
        "K-means on small, wide or many-centered data",
        [*CASE, "Iterations", "kviz", "scikit-learn", "Faster by"],
    ),
    pam: ("PAM", [*CASE, "Swaps", "kviz", "fastpam1", "fasterpam", "× fastpam1", "× fasterpam"]),
    minkowski: (
        "Minkowski's first assignment, 200,000 × 50, k = 50",
        ["p", "kviz", "SciPy's `cdist`", "Faster by"],
    ),
    restarts: (
        "100 random and 100 K-means++ restarts",
        [*CASE, "kviz", "scikit-learn, both", "Faster by", "Its default alone", "Faster by"],
    ),
    sweep: ("Sweep to k = 10", ["Data", "Size", "kviz", "scikit-learn", "Faster by"]),
    memory: ("Peak memory, every frame kept", ["Run", "Data", "Size", "Frames", "Process"]),
    growth: (
        "Time per frame, k = 5",
        ["Method", "Points", "At that size", "At ten times", "Growth", "The job grows"],
    ),
    start_up: ("Start-up", ["A fresh process", "Time", "With nothing compiled yet"]),
}


def main(arguments=()):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=", ".join(s.__name__ for s in SECTIONS))
    parser.add_argument("--seed", type=int, default=DEFAULT_SEED)
    asked = parser.parse_args(arguments)
    warm_up()
    for section, (title, header) in SECTIONS.items():
        is_wanted = not asked.sections or section.__name__ in asked.sections
        if is_wanted and (section is not memory or sys.platform == "linux"):
            report(title, header, section(asked.seed))


if __name__ == "__main__":
    main(sys.argv[1:])
