"""Indexes that commit 8f01560 wrote, in format 3, open whole.

Each holds 18 made-up papers, the terms of data/vocabularies/kb.jsonl and three reviews, and was
written with the built-in definitions left out. answers.json is what that commit then answered.
"""

import gzip
import json
from pathlib import Path

import pytest

from symptomine.opening import open_library
from symptomine.settings import Settings
from symptomine.store.cluster.connection import Action, Connection

RELEASED = Path(__file__).parent / "data" / "format-3"


def embedded(request, tmp_path):
    (tmp_path / "index.sqlite").write_bytes(
        gzip.decompress((RELEASED / "index.sqlite.gz").read_bytes())
    )
    return Settings(index=tmp_path)


def cluster(request, tmp_path):
    url, name = request.getfixturevalue("cluster_url"), request.getfixturevalue("new_name")()
    saved = json.loads(gzip.decompress((RELEASED / "cluster.json.gz").read_bytes()))
    connection = Connection(settings := Settings(index=f"{url}/{name}"))
    connection.request("PUT", "/{}", saved["definition"])
    connection.request("PUT", "/{}/_doc/head", saved["records"].pop("head"))
    connection.bulk(Action(*record) for record in saved["records"].items())
    connection.refresh()
    return settings


def assert_holds(now, before):
    """Answers have gained fields since, and lines are scored anew, with their narrower forms."""
    if isinstance(before, dict):
        for name in before.keys() - {"score", "papers" if "also_as" in before else ""}:
            assert_holds(now[name], before[name])
    elif isinstance(before, list):
        for pair in zip(sorted(now, key=name_of), sorted(before, key=name_of), strict=True):
            assert_holds(*pair)
    else:
        assert now == before


def name_of(item):
    return item.get("id") or item.get("document", "") if isinstance(item, dict) else item


@pytest.mark.parametrize("restore", [embedded, cluster])
def test_a_released_index_gives_its_answers_and_keeps_its_reviews(
    request, tmp_path, restore, ask, monkeypatch
):
    monkeypatch.setattr("symptomine.opening.definitions", lambda _: ())
    library = open_library(restore(request, tmp_path))
    for tool, arguments, field, before in json.loads((RELEASED / "answers.json").read_text()):
        now = ask(tool, library, **arguments)[field]
        if tool == "find_symptoms":
            # What only a minor subtype has was hidden then.
            [added] = (line for line in now if line["papers"] == line.get("inherited_papers"))
            assert added["name"] == "Rhinorrhea"
            now.remove(added)
        assert_holds(now, before)
    assert [review.status for review in library.reviews] == ["confirmed", "confirmed", "proposed"]
    assert [item.name for item in library.imports] == ["kb.jsonl"]
    assert ask("corpus_status", library)["documents"] == 18
