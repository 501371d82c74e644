"""`remove` leaves no word behind, and `backup` misses nothing."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from symptomine.errors import SymptomineError
from symptomine.store.sqlite import file as sqlite_file
from symptomine.store.sqlite.index import SqliteIndex

PAIR = "--disease", "gout", "--symptom", "fever"


def on_disk():
    return b"".join(path.read_bytes() for path in Path("index").iterdir()).lower()


@pytest.fixture
def note(run):
    """A note that was edited and reviewed, among other documents. Returns its id."""
    others = [{"id": f"n{n}", "text": f"Asthma causes cough in case {n}."} for n in range(50)]
    Path("others.json").write_text(json.dumps(others))
    for name in ("Qyzzlewick", "Xanthorpq"):
        Path("zebulonq.txt").write_text(f"Gout is characterized by fever, as in Mrs {name}.")
        run("ingest", "zebulonq.txt", "others.json")
    [quote] = json.loads(run("search", *PAIR, "--json").stdout)["evidence"]
    run("review", "accept", *PAIR, "--document", quote["document"])
    assert b"xanthorpq" in on_disk()
    return quote["document"]


def test_a_removed_note_leaves_no_word_in_any_file_while_another_program_has_it_open(run, note):
    other = SqliteIndex(Path("index"))
    other.state()
    assert run("remove", note).returncode == 0
    assert [word for word in (b"zzlewick", b"nthorpq", b"ebulonq") if word in on_disk()] == []
    assert other.census("").documents == 50
    assert json.loads(run("search", "cough", "--json").stdout)["total"] == 50
    run("ingest", "zebulonq.txt")
    [review] = json.loads(run("review", "--all", "--json").stdout)["reviews"]
    assert (review["status"], "Xanthorpq" in review["text"]) == ("confirmed", True)


def test_an_erasure_that_is_held_up_says_so_and_is_finished_by_the_next(run, note, monkeypatch):
    monkeypatch.setattr(sqlite_file, "_WAIT_FOR_WRITER", 0.05)
    with (reader := SqliteIndex(Path("index"))).snapshot():
        reader.state()
        done = run("remove", note)
    assert (done.returncode, "still on the disk" in done.stderr) == (1, True)
    assert run("remove", note).returncode == 0
    assert b"nthorpq" not in on_disk()


def test_a_backup_during_a_write_is_the_last_whole_state(run, note):
    with SqliteIndex(Path("index")).writing() as transaction:
        transaction.remove(note)
        assert [run("backup", "monday.sqlite").returncode for _ in range(2)] == [0, 0]
    Path("restored").mkdir()
    shutil.copy("monday.sqlite", "restored/index.sqlite")
    [symptom] = json.loads(run("find", "gout", "--json", index="restored").stdout)["symptoms"]
    assert symptom["evidence"][0]["review"]["decision"] == "accept"
    with pytest.raises(SymptomineError, match="copy it into an empty folder"):
        SqliteIndex(Path("monday.sqlite"))


@pytest.mark.parametrize("target", ["index/index.sqlite", "others.json", "index", "no/folder"])
def test_a_backup_replaces_nothing_but_a_backup(run, note, target):
    def state():
        # The bytes on disk change whenever a connection closes and folds the WAL into the file.
        path = Path("index/index.sqlite")
        with closing(sqlite3.connect(path)) as connection:
            pages = connection.serialize()
        return path.stat().st_ino, pages, Path("others.json").read_bytes()

    before = state()
    done = run("backup", target)
    assert (done.returncode, target in done.stderr) == (1, True)
    assert state() == before
