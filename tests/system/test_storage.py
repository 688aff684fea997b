"""The data folder: damage, pruning, the budget and the disk's own cache."""

import os
import sqlite3
from contextlib import closing
from functools import partial

import pytest

from kviz.sessions import stored_data, write_log
from kviz.sessions.database import FILE_NAME, SETTINGS
from kviz.web import cli
from tests.clients import Client, Handle, refused

CUT_BACK = "PRAGMA journal_size_limit"


def cloud(seed):
    return {"shape": "uniform", "size": 40_000, "seed": seed}


def folder_bytes(folder):
    return sum(path.stat().st_size for path in folder.iterdir())


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    (path := tmp_path / FILE_NAME).write_bytes(content := b"lecture notes " * 999)
    with pytest.raises(SystemExit, match=r"is damaged.*backup") as stopped:
        cli.main(["--port", "0", "--data-dir", str(tmp_path)])
    assert str(path) in str(stopped.value)
    assert path.read_bytes() == content


def test_damage_met_while_serving_is_named_and_its_path_is_only_logged(tmp_path, caplog):
    client, path = Client(tmp_path), tmp_path / FILE_NAME
    session = client.create(example="outlier")
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        query = "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size() WHERE name = ?"
        page, size = connection.execute(query, ["sessions"]).fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    client.restart()
    error = refused(session.fetch(""), 409)
    assert error["code"] == "damaged_database"
    assert (str(tmp_path) in error["message"], str(path) in caplog.text) == (False, True)


def test_pruning_while_serving_shrinks_the_folder(tmp_path):
    client = Client(tmp_path)
    sessions = [client.create(generator=cloud(seed)) for seed in range(4)]
    tokens = [session.send("share").json["token"] for session in sessions[:2]]
    before = folder_bytes(tmp_path)
    cli.main(["prune", "--data-dir", str(tmp_path), "--older-than", "0"])
    assert folder_bytes(tmp_path) < 2.2 * 16 * 40_000 < before
    assert len(client.create(share=tokens[0]).get()["points"]) == 40_000


def test_at_the_budget_undo_redo_and_steps_go_on(tmp_path):
    session = Client(tmp_path).create(example="seven-point")
    session.post("points", add=[[9, 9]])
    session.client = Client(tmp_path, disk_budget_mb=0)
    assert refused(session.send("points", add=[[8, 8]]), 409)["code"] == "disk_budget"
    for route, size in (("undo", 5), ("redo", 6), ("step", 6)):
        session.post(route, request_id=route)
        assert len(session.get()["points"]) == size


def test_new_work_is_flushed_through_the_drives_own_cache(tmp_path, monkeypatch):
    client = Client(tmp_path)
    database, flushes = client.app.extensions["kviz"].sessions.store.database, []
    assert database.read("PRAGMA fullfsync") == database.read("PRAGMA checkpoint_fullfsync") == (1,)
    log = tmp_path / f"{FILE_NAME}-wal"

    def fsync(file):
        assert os.path.samestat(os.fstat(file.fileno()), log.stat())
        assert not database._write_lock.locked()
        flushes.append(log.read_bytes())

    monkeypatch.setattr(os, "fsync", fsync)
    monkeypatch.setattr("sys.platform", "linux")

    def is_flushed(work):
        flushes.clear()
        work()
        return flushes[-1:] == [log.read_bytes()]

    assert is_flushed(lambda: client.create(example="outlier"))
    assert not is_flushed(lambda: client.create(example="outlier"))
    session = client.create(example="outlier")
    assert is_flushed(lambda: session.post("points", add=[[1, 1]]))
    assert is_flushed(lambda: session.send("share"))
    assert not is_flushed(session.step)
    for _ in range(2):
        assert is_flushed(lambda: session.post("points", add=[[2, 2]], request_id="repeated"))


def test_a_failed_flush_does_not_claim_that_nothing_changed(tmp_path, monkeypatch):
    def fsync(file):
        raise OSError(5, "Input/output error")

    session = Client(tmp_path).create(example="seven-point")
    monkeypatch.setattr(os, "fsync", fsync)
    monkeypatch.setattr("sys.platform", "linux")
    error = refused(session.send("points", add=[[9, 9]]), 409)
    assert (error["code"], "The change was made" in error["message"]) == ("unflushed", True)
    assert session.get()["points"][-1] == [9, 9]


@pytest.fixture
def in_pieces(tmp_path, monkeypatch):
    """A client that stores a cloud in seven pieces, and its database."""
    monkeypatch.setattr(stored_data, "PIECE_BYTES", 100_000)
    client = Client(tmp_path)
    return client, client.app.extensions["kviz"].sessions.store.database


def between_writes(database, monkeypatch, work):
    """Do `work` after each transaction, as another user might."""
    monkeypatch.setattr(database, "_shorten_log", work)


def pieces(database):
    return database.read("SELECT count(*) FROM dataset_pieces")[0]


def test_large_data_is_stored_with_pauses_for_other_writers(in_pieces, monkeypatch):
    (client, database), seen = in_pieces, []
    read_back = client.app.extensions["kviz"].sessions.store.data.packed

    def look():
        assert not database._write_lock.locked()
        seen.append(pieces(database))

    between_writes(database, monkeypatch, look)
    session = client.create(generator=cloud(0))
    assert seen[:7] == [1, 2, 3, 4, 5, 6, 6]
    (dataset_id,) = database.read("SELECT id FROM datasets")
    assert read_back(dataset_id).id == dataset_id
    points = session.get()["points"]
    client.restart()
    assert session.get()["points"] == points


def test_pieces_that_are_pruned_meanwhile_are_written_again(in_pieces, monkeypatch):
    client, database = in_pieces
    prune = partial(database.read, stored_data.DELETE_LOOSE_PIECES)
    between_writes(database, monkeypatch, prune)
    session = client.create(generator=cloud(0))
    points = session.get()["points"]
    client.restart()
    assert (session.get()["points"], pieces(database)) == (points, 6)


def test_a_refusal_halfway_leaves_no_piece(in_pieces, monkeypatch):
    client, database = in_pieces
    store = client.app.extensions["kviz"].sessions.store

    def fill_up():
        store._budget_mb *= pieces(database) < 3

    between_writes(database, monkeypatch, fill_up)
    reply = client.http.post("/api/sessions", json={"generator": cloud(0)})
    assert (refused(reply, 409)["code"], pieces(database)) == ("disk_budget", 0)


def test_data_stored_whole_is_read_and_not_stored_again(in_pieces, monkeypatch):
    client, database = in_pieces
    with monkeypatch.context() as earlier:
        earlier.setattr(stored_data, "PIECE_BYTES", 2**30)
        points = client.create(generator=cloud(0)).get()["points"]
    client.restart()
    assert (client.create(generator=cloud(0)).get()["points"], pieces(database)) == (points, 0)


def test_pruning_takes_the_pieces_too(in_pieces, tmp_path, capsys):
    client, database = in_pieces
    client.create(generator=cloud(0))
    cli.main(["prune", "--data-dir", str(tmp_path), "--older-than", "0"])
    assert (pieces(database), capsys.readouterr().out) == (0, "Deleted sessions: 1\n")


def test_the_log_stays_short_through_steps_and_large_data(tmp_path, monkeypatch):
    monkeypatch.setattr(write_log, "MOST_BYTES", most := 2**18)
    monkeypatch.setattr("kviz.sessions.database.SETTINGS", f"{SETTINGS}{CUT_BACK} = {most};")
    client, log = Client(tmp_path), tmp_path / f"{FILE_NAME}-wal"
    large, session = client.create(generator=cloud(0)), client.create(example="seven-point")
    for number in range(400):
        session.post("step", to=number % 3)
        assert log.stat().st_size < 2.2 * most
    client.restart()
    assert len(large.get()["points"]) == 40_000


def test_a_step_sees_what_another_process_did_since_the_last(tmp_path):
    here = Client(tmp_path).create(generator=cloud(0) | {"size": 50}, k=5)
    there = Handle(Client(tmp_path), here.id)
    indices = [each.step(by="phase")["index"] for each in (here, here, there, here)]
    assert indices == [1, 2, 3, 4]
    there.post("points", add=[[1, 1]])
    assert len(here.step(by="phase")["labels"]) == 51
    there.post("display", regions=True)
    here.step(to=0)
    assert there.get(view="page")["display"]["regions"]
    cli.main(["prune", "--data-dir", str(tmp_path), "--older-than", "0"])
    assert refused(here.send("step"), 404)["code"] == "no_session"
