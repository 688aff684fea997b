import re

import pytest

from kviz.teaching.marking import Quantity
from tests.clients import refused, succeeded


def marks(session, *answers):
    return [part["correct"] for part in succeeded(session.send("answer", answers=answers))["parts"]]


def test_an_assignment_is_marked_with_the_working_for_what_is_wrong(client):
    session = client.create(example="seven-point")
    assert [set(part) for part in session.get("question")["parts"]] == [{"label", "options"}] * 5
    marked = succeeded(session.send("answer", answers=["1", "1", "1", "2", "2"]))
    assert [part["correct"] for part in marked["parts"]] == [True, True, False, True, True]
    assert "√((3 − 5)² + (5 − 3)²) = √8 = 2.828" in marked["parts"][2]["working"]
    assert (marked["correct"], session.get()["frame"]["index"]) == (False, 0)


def test_means_and_convergence(client):
    session = client.create(example="seven-point")
    session.step(to=1)
    assert marks(session, "3", "8,0", "21/3", "4") == [True, True, True, False]
    assert (
        "not a number" in refused(session.send("answer", answers=["3", "x", "7", "3"]))["message"]
    )
    session.step(to=4)
    assert marks(session, "1", "1", "1", "2", "2", "yes") == [True] * 6
    assert marks(session, "1", "1", "1", "2", "2", "no")[-1] is False
    session.finish()
    assert refused(session.send("answer", answers=[]))["code"] == "no_question"


def test_a_swaps_cost_and_verdict(client):
    session = client.create(example="nine-point")
    session.step(to=1)
    assert (marks(session, "22", "no"), marks(session, "20", "yes")) == (
        [True, True],
        [False, False],
    )


def test_every_tied_answer_is_right(client):
    session = client.create(points=[0.1, 0.2, 0.3], start={"indices": [0, 2]})
    assert marks(session, "1", "1", "2") == marks(session, "1", "2", "2") == [True] * 3
    pair = client.create(points=[1, 2, 3, 4], algorithm="kmedoids", start={"indices": [0]})
    pair.step(to=1)
    assert [marks(pair, row, "no")[0] for row in "0123"] == [False, True, True, False]


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        (8 / 3, ["2.7", "2.67", "2.66", "2.667", "8/3", "２．６７"], ["3", "2.6", "2.65", "5/2"]),
        (2.25, ["2.25", "2.3", "2.2", "9/4"], ["2", "2.26", "2.24"]),
        (-2, ["-2", "−2.0"], ["2", "-2.04"]),
        (1600, ["1,600", "1,600.0"], ["1,6"]),
        (1.625, ["1,625"], ["1625"]),
        (0, ["0", "0.00"], ["0.04"]),
        (0.003, ["0.003"], ["0", "0.03"]),
    ],
)
def test_sensible_rounding(expected, right, wrong):
    quantity = Quantity("", expected, [])
    assert [answer for answer in right + wrong if quantity.is_right(answer)] == right


def test_a_sum_of_rounded_terms_is_right():
    terms = [2**0.5] * 6
    assert Quantity("", sum(terms), [], terms).is_right("8.46")
    assert not Quantity("", sum(terms), [], terms).is_right("8.41")


@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("algorithm", ["kmeans", "kmeans++", "kmedoids", "pam"])
def test_exercises_suit_paper_and_their_own_answers_are_right(client, algorithm, metric, k):
    sessions = [
        client.create(exercise={"seed": s}, algorithm=algorithm, metric=metric, k=k)
        for s in (1, 1, 2)
    ]
    first, again, other = (session.get()["points"] for session in sessions)
    assert first == again != other
    assert all(x in range(11) for point in first for x in point)
    frames = sessions[0].frames()
    draws = sum(frame["phase"] == "draw" for frame in frames)
    assert (2 <= frames[-1]["iteration"] - draws <= 4, draws > 0) == (True, algorithm == "kmeans++")
    assert not any(re.search(r"\btie\b", frame["sentence"]) for frame in frames)
    for frame in frames:
        session = sessions[0]
        session.step(to=frame["index"])
        if parts := session.get("question")["parts"]:
            reply = succeeded(session.send("answer", answers=["0"] * len(parts)))
            answers = [
                {text: value for value, text in part["options"]}[mark["expected"]]
                if part["options"]
                else mark["expected"]
                for part, mark in zip(parts, reply["parts"], strict=True)
            ]
            assert all(marks(session, *answers))


def worksheet(client, variants=1, **session):
    token = succeeded(client.create(**session).send("share"), 201)["token"]
    return client.http.get("/worksheet", query_string={"share": token, "variants": variants})


def test_the_problem_sheet_hides_what_the_key_shows(client):
    problem, key = re.findall(
        r"<article.*?</article>", worksheet(client, example="seven-point").text, re.S
    )
    for answer in ("3.162", "21 / 3 = 7", "(9, 2)", "J = 12"):
        assert (answer in problem, answer in key) == (False, True)
    assert "(5, 9), (5, 3)" in problem


@pytest.mark.parametrize("algorithm", ["kmeans", "kmeans++", "kmedoids", "pam", "isodata"])
def test_variants_differ_and_are_seeded(client, algorithm):
    first, again = (
        re.findall(
            r"<article.*?</article>",
            worksheet(client, 3, example="eight-point", algorithm=algorithm).text,
            re.S,
        )
        for _ in range(2)
    )
    assert (len(set(first)), first) == (6, again)


def test_a_large_run_does_not_print(client):
    reply = worksheet(client, example="iris")
    assert (reply.status_code, "up to 20 points" in reply.text) == (413, True)


def test_a_mean_of_zero_is_zero(client):
    session = client.create(points=[[0.1, 1], [0.2, 2], [-0.3, 3]], k=1)
    session.step(to=1)
    assert marks(session, "0", "2") == [True, True]
    assert session.texts(at=2)[1][2] == "0 / 3 = 0"


def test_a_worksheet_prints_the_draw_that_is_on_show(client):
    session = client.create(example="seven-point", algorithm="kmeans++")
    landed = re.search(r"r = [\d.]+\d", session.post("redraw", at=3)["sentence"])[0]
    token = succeeded(session.send("share"), 201)["token"]
    assert landed in client.http.get(f"/worksheet?share={token}").text
    assert (
        worksheet(client, points=[[1e-323, 0], [0, 5e-324]], algorithm="pam", k=2).status_code
        == 200
    )
