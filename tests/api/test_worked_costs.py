"""The cost as a sum, a center tried elsewhere, the walk through the swaps, and the clusters."""

import numpy as np
import pytest
from sklearn.metrics import silhouette_samples

from kviz.i18n.numbers import format_number
from tests.clients import refused

# The nine-point example's first table, row by row.
SWAP_COSTS = [26, 26, 18, 34, 18, 34, 32, 26, 18, 32, 31, 28, 32, 22, 28, 22]


def written(total):
    first, *rest = total["terms"]
    return " ".join(
        [first["text"], *(f"{t['sign']} {t['text']}" for t in rest), "=", total["total"]]
    )


def at_first_table(client):
    session = client.create(example="nine-point")
    session.step(to=3)
    return session


def test_the_cost_is_a_term_for_each_spoke(client):
    session = client.create(example="seven-point")
    assert "Press Step" in refused(session.fetch("cost"))["message"]
    session.step(to=1)
    worked = session.get("cost")
    assert written(worked["sum"]) == "10 + 2 + 8 + 9 + 29 = 58"
    for term in worked["sum"]["terms"]:
        point, center = np.array(term["link"]["path"])
        assert str(round(((point - center) ** 2).sum())) == term["text"]


def test_many_points_are_summed_by_cluster(client):
    session = client.create(example="iris")
    cost = session.finish()["cost"]
    total = session.get("cost")["sum"]
    assert (len(total["terms"]), total["total"]) == (3, format_number(cost))


def test_a_center_costs_more_anywhere_but_at_its_mean(client):
    session = client.create(example="seven-point")
    frame = session.finish()
    (x, y), size = frame["centers"][0], frame["labels"].count(0)
    unmoved = session.get("what-if", cluster=0, x=x, y=y)
    assert (unmoved["cost"], unmoved["heading"]) == ("12", "Only a trial: let go and it returns")
    assert session.get("what-if", cluster=0, x=x + 3, y=y - 4)["cost"] == str(12 + size * 25)
    assert session.get()["frame"] == frame
    refused(session.fetch("what-if", cluster=2, x=0, y=0))
    refused(at_first_table(client).fetch("what-if", cluster=0, x=0, y=0))


def test_a_walk_shows_no_swap_before_its_turn(client):
    session = at_first_table(client)
    for tried, cost in enumerate(SWAP_COSTS, 1):
        walk = session.get("walk", tried=tried)
        # So small a table lies on its side, with a column for each incoming point.
        _, *columns = zip(*walk["table"]["rows"], strict=True)
        cells = [cell for column in columns for cell in column]
        assert [cell["text"] for cell in cells] == [
            str(each) if place < tried else "" for place, each in enumerate(SWAP_COSTS)
        ]
        assert not any(cell.get("heat") for cell in cells[tried:])
        ringed = [place for place, cell in enumerate(cells) if cell.get("is_best")]
        assert ringed == [np.argmin(SWAP_COSTS[:tried])]
        assert f"costs {cost}." in walk["explanation"]["sentence"]
    assert written(session.get("walk", tried=14)["explanation"]["sum"]) == (
        "20 + 1 + 1 + 1 − 1 − 1 + 1 = 22"
    )
    refused(session.fetch("walk", tried=17))


@pytest.mark.parametrize("algorithm", ["kmeans", "pam"])
def test_clusters_are_told_in_the_units_of_the_data(client, algorithm):
    session = client.create(example="iris", algorithm=algorithm, standardize=True)
    frame = session.finish()
    labels, clusters = np.array(frame["labels"]), session.get("clusters")["clusters"]
    points = np.array(session.get()["points"])
    assert sum(cluster["cost"] for cluster in clusters) == pytest.approx(frame["cost"])
    for position, cluster in enumerate(clusters):
        members = points[labels == position]
        center = members.mean(axis=0) if algorithm == "kmeans" else points[cluster["medoid"]]
        assert (cluster["size"], cluster["center"]) == (len(members), pytest.approx(center))


def test_a_silhouette_comes_with_its_a_and_b(client):
    session = client.create(example="seven-point")
    labels = session.finish()["labels"]
    found = session.get("silhouette")
    a, b = np.array(found["a"]), np.array(found["b"])
    expected = silhouette_samples(session.get()["points"], labels)
    assert (b - a) / np.maximum(a, b) == pytest.approx(expected)
    assert [round(found[name][2], 3) for name in ("a", "b", "values")] == [3.162, 6.724, 0.53]


@pytest.mark.parametrize(
    ("first", "rival", "shown"),
    [
        ("kmedians", {"algorithm": "kmeans"}, [("E", "9", "Manhattan"), ("J", "12", "Euclidean")]),
        ("kmeans", {"metric": "manhattan"}, [("J", "12", "Euclidean"), ("J", "20", "Manhattan")]),
        (
            "kmedians",
            {"algorithm": "kmeans", "metric": "manhattan"},
            [("E", "9", ""), ("E", "10", "")],
        ),
    ],
)
def test_costs_in_unlike_metrics_are_not_passed_off_as_one(client, first, rival, shown):
    session = client.create(example="seven-point", algorithm=first, rival=rival)
    session.finish()
    runs = session.get("scene")["runs"]
    assert [(run["cost_name"], run["cost"], run["measure"]) for run in runs] == shown
    assert session.get("cost", run=1)["sum"]["total"] == runs[1]["cost"]


def test_a_comparison_headlines_one_measure(client):
    session = client.create(example="seven-point", rival={"algorithm": "pam"})
    session.finish()
    runs = session.get("scene")["runs"]
    assert [(run["cost_name"], run["cost"]) for run in runs] == [
        ("J", run["scores"]["J"]) for run in runs
    ]
    assert session.get("cost", run=1)["sum"]["total"] == runs[1]["cost"]


def test_seeding_counts_seeds_rather_than_iterations(client):
    session = client.create(example="iris", algorithm="kmeans++", k=5)
    headings = [session.get("scene", at=at)["runs"][0]["heading"] for at in range(1, 12)]
    seeds = [heading.split(" · ")[0] for heading in headings if heading.startswith("Seed")]
    assert list(dict.fromkeys(seeds)) == [f"Seed {number} of 5" for number in range(1, 6)]


def test_an_edit_shows_how_far_it_pulled_a_center(client):
    session = client.create(points=[[1, 1], [2, 2], [1, 2], [2, 1]], k=1)
    session.finish()
    session.post("points", add=[[100, 100]])
    session.finish()
    (pull,) = session.get("scene")["runs"][0]["pulls"]
    assert (pull["origin"], pull["text"]) == ([1.5, 1.5], format_number(19.7 * 2**0.5))


def test_a_large_cost_has_few_digits_and_a_small_fall_is_still_told(client):
    points = [[0, 0], [0, 20_000], [3, 10_000]]
    session = client.create(points=points, start={"centers": [[0, 10_000]]})
    run = session.get("scene", at=2)["runs"][0]
    assert [run["cost"], *(point["text"] for point in run["curve"])] == ["2×10⁸"] * 3
    assert "J falls by only 3, and is still about 2×10⁸." in run["sentence"]
    assert session.get("cost", at=2)["sum"]["total"] == "200000006"


def test_a_distance_table_names_its_kind_of_center(client):
    tables = (client.create(example=name).get("table", at=1) for name in ("outlier", "nine-point"))
    assert [table["caption"].split()[3] for table in tables] == ["center", "medoid"]


@pytest.mark.parametrize("size", [300, 1_999, 3_000, 20_000, 100_000])
def test_an_outlier_moves_only_its_own_center(client, size):
    generator = {"shape": "blobs", "size": size, "groups": 5}
    session = client.create(generator=generator, algorithm="kmeans++", seed=1)
    before = session.finish()
    session.post("points", add=[[-5, 105]])
    after = session.finish()
    assert after["labels"][:-1] == before["labels"]
    pulls = session.get("scene")["runs"][0]["pulls"]
    assert [pull["position"] for pull in pulls if pull["text"] != "0"] == after["labels"][-1:]


@pytest.mark.parametrize(
    ("size", "settings"),
    [(2_000, {}), (20_000, {"metric": "manhattan"})],
)
def test_erasing_a_point_moves_only_its_own_center(client, size, settings):
    generator = {"shape": "blobs", "size": size, "groups": 5}
    session = client.create(generator=generator, **{"algorithm": "kmeans++", "seed": 1} | settings)
    before = session.finish()
    session.post("points", remove=[0])
    assert session.finish()["labels"] == before["labels"][1:]
    pulls = session.get("scene")["runs"][0]["pulls"]
    assert [pull["position"] for pull in pulls if pull["text"] != "0"] == before["labels"][:1]
