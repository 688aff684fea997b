"""Every table, cell and formula beside brute force."""

import csv
import io
from base64 import b64decode

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import cdist, pdist
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score

from tests import oracles
from tests.clients import refused

POINTS = np.random.default_rng(4).integers(-9, 10, (11, 2)).tolist()
every_metric = pytest.mark.parametrize("metric", oracles.METRICS)


def rows_of(session, **query):
    text = session.fetch("table", format="csv", **query).text
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"))))[1:]


def numbers(session, columns, **query):
    return np.array([row[columns] for row in rows_of(session, **query)], float)


def evaluated(formula):
    """What a student would get from the formula on screen."""
    for sign, python in (
        ("−", "-"),
        ("²", "**2"),
        ("^", "**"),
        ("√", "sqrt"),
        ("|-", "abs(-"),
        (" |", " abs("),
    ):
        formula = f" {formula}".replace(sign, python)
    return eval(formula.replace("(|", "(abs(").replace("|", ")"), {"sqrt": np.sqrt})


@every_metric
@pytest.mark.parametrize("algorithm", ["kmeans", "pam"])
def test_the_distance_table_and_its_formulas(client, algorithm, metric):
    session = client.create(
        points=POINTS, algorithm=algorithm, start={"indices": [0, 1, 2]}, **metric
    )
    labels = session.step(to=1)["labels"]
    expected = np.array(oracles.matrix_of(POINTS, **metric), float)[:, :3]
    assert numbers(session, slice(1, 4)) == approx(expected)
    marked = [[bool(c.get("is_best")) for c in row[1:4]] for row in session.get("table")["rows"]]
    assert marked == np.eye(3, dtype=bool)[labels].tolist()
    for line in range(len(POINTS)):
        explained = session.get("explain", line=line, column=2)
        formula = explained["sentence"].split(": ")[1].split(" = ")[0]
        assert evaluated(formula) == approx(expected[line, 1])
        corner = [[POINTS[1][0], POINTS[line][1]]] if metric["metric"] == "manhattan" else []
        assert explained["links"][0]["path"] == [POINTS[line], *corner, POINTS[1]]


def test_the_mean_is_a_sum_over_a_count(client):
    session = client.create(example="seven-point")
    session.step(to=2)
    assert session.texts()[2] == ["2", "3", "21 / 3 = 7", "9 / 3 = 3"]
    assert "(3 + 8 + 10) / 3 = 7" in session.get("explain", line=1, column=2)["sentence"]
    assert refused(session.fetch("explain", line=9, column=2))["code"] == "no_such_cell"


@every_metric
def test_totals_and_gains(client, metric):
    matrix = np.array(oracles.matrix_of(POINTS, **metric), float)
    session = client.create(points=POINTS, algorithm="kmedoids", k=2, start="build", **metric)
    (first,) = session.step(to=1)["medoids"]
    assert numbers(session, 2) == approx(matrix.sum(axis=1))
    gains = np.maximum(matrix[first] - matrix, 0).sum(axis=1)
    assert numbers(session, 1, at=2) == approx(np.delete(gains, first))
    assert session.get("explain", at=2, line=0, column=1)["sentence"].count("=") == 1
    labels = np.array(session.step(to=3)["labels"])
    totals = (matrix * (labels[:, None] == labels)).sum(axis=1)
    assert numbers(session, 2, at=4) == approx(totals[np.argsort(labels, kind="stable")])


@every_metric
def test_every_swap_and_its_four_cases(client, metric):
    matrix, medoids = oracles.matrix_of(POINTS, **metric), [5, 0, 8]
    session = client.create(points=POINTS, algorithm="pam", start={"indices": medoids}, **metric)
    expected, seen = oracles.swaps(matrix, medoids), set()
    assert numbers(session, slice(1, 4), at=2).ravel() == approx([cost for *_, cost in expected])
    listed = session.get("swaps")["swaps"]
    assert [(s["out"], s["in"], approx(s["cost"])) for s in listed] == expected
    before = [medoids[label] for label in oracles.medoid_labels(matrix, medoids)]
    for swap in listed:
        out, incoming = swap["out"], swap["in"]
        swapped = [incoming if m == out else m for m in medoids]
        after = [swapped[label] for label in oracles.medoid_labels(matrix, swapped)]
        rows = rows_of(session, name="swap", **{"out": out, "in": incoming})
        for row, old, new, cells in zip(matrix, before, after, rows, strict=True):
            assert list(map(float, cells[1:4])) == approx([row[old], row[new], row[new] - row[old]])
            case = (2 if new == incoming else 1) if old == out else (4 if new == incoming else 3)
            assert cells[4].endswith(f"({case})")
            seen.add(case)
        assert sum(float(cells[3]) for cells in rows) == approx(swap["delta"])
    assert seen == {1, 2, 3, 4}


def test_first_improvement_shows_only_the_swaps_tried(client):
    session = client.create(example="nine-point", options={"swap": "first"})
    assert session.texts(at=3)[1:] == [["(3, 4)", "26", "18"], ["(7, 4)", "26", ""]]


def test_a_large_swap_table_is_windowed_and_sorted(client):
    session = client.create(
        generator={"shape": "uniform", "size": 600}, algorithm="pam", start="random"
    )
    session.step(to=2)
    window = session.get("table")
    assert (window["size"], window["count"] < 50) == (597, True)
    assert any(cell.get("is_best") for row in window["rows"] for cell in row)
    best = min(session.get("swaps", limit=2000)["swaps"], key=lambda swap: swap["cost"])
    assert session.texts(sort=-1)[1][0] == str(best["in"])
    column = numbers(session, 2, sort=2, descending=True)
    assert (len(column), column.tolist()) == (597, sorted(column, reverse=True))


def test_the_weights_table(client):
    session = client.create(example="seven-point", algorithm="kmeans++", start={"indices": [0]})
    weights = np.array([0, 4, 10, 61, 113])
    assert (
        approx(np.array([weights, weights / 188, weights.cumsum()]))
        == numbers(session, slice(1, 4), at=1).T
    )


@every_metric
def test_regions_are_the_nearest_centers(client, metric):
    session = client.create(points=POINTS, start={"indices": [0, 1, 2]}, **metric)
    runs = session.get("regions", left=-10, right=10, top=10, bottom=-10, width=20, height=10)
    places = [(x - 9.5, 9 - 2 * y) for y in range(10) for x in range(20)]
    expected = [
        min(range(3), key=lambda c: oracles.power_sum(p, POINTS[c], **metric)) for p in places
    ]
    assert np.repeat(runs["labels"], runs["lengths"]).tolist() == expected


def places_of(session):
    canvas = session.get("canvas")
    return np.frombuffer(b64decode(canvas["places"])).reshape(-1, 2), canvas


def test_many_columns_are_shown_as_components_or_a_pair(client):
    iris, session = load_iris(), client.create(example="iris")
    assert session.get()["points"] == iris.data.tolist()
    places, canvas = places_of(session)
    assert np.abs(places) == approx(np.abs(PCA(2).fit_transform(iris.data)))
    assert (canvas["is_editable"], canvas["is_true"], "92%" in canvas["titles"][0]) == (
        False,
        False,
        True,
    )
    session.post("display", axes=[3, 0])
    assert places_of(session)[0].tolist() == iris.data[:, [3, 0]].tolist()

    labels = session.finish()["labels"]
    assert (
        f"{adjusted_rand_score(iris.target, labels):.3f}".rstrip("0")
        in session.get("table", name="classes")["caption"]
    )
    assert numbers(session, slice(1, 4), name="classes").sum(axis=1).tolist() == [50, 50, 50]


@pytest.mark.parametrize("size", [2, 9, 600])
def test_a_matrix_of_plane_distances_is_laid_out_exactly(client, size):
    points = np.random.default_rng(size).normal(size=(size, 2))
    places, canvas = places_of(client.create(matrix=cdist(points, points).tolist(), k=1))
    np.testing.assert_allclose(pdist(places), pdist(points), atol=1e-8)
    assert "approximate" in canvas["caveat"]


def test_names_stay_text_in_every_export(client):
    names = ["=1+1", "<b>x</b>", "a|b_c", "50% & $5", "-2,\n3"]
    session = client.create(points=[-1.25, 2, 3, 4, 5], names=names, columns=["@col"], k=1)
    session.finish()
    exported = session.fetch("table", name="clusters", format="csv").text
    assert exported.startswith("\ufeffPoint,'@col,Cluster\r\n'=1+1,-1.25,1\r\n")
    assert [row[0] for row in rows_of(session, name="clusters")] == [
        "'=1+1",
        *names[1:4],
        "'-2,\n3",
    ]
    markdown = session.fetch("table", name="clusters", format="markdown").text.splitlines()
    assert markdown[3:5] == [r"| \<b\>x\</b\> | 2 | 1 |", r"| a\|b\_c | 3 | 1 |"]
    assert r"50\% \& \$5 & 4 & 1 \\" in session.fetch("table", name="clusters", format="latex").text
