from dataclasses import replace

import pytest

from symptomine.errors import SymptomineError
from symptomine.settings import Settings

pytest.importorskip("sentence_transformers", reason="needs the neural extra")


def test_a_plain_question_finds_a_sentence_that_shares_no_word_with_it(ask, program):
    done = program("download")
    assert done.returncode == 0, done.stderr
    question = {"query": "bright lamps hurt my eyes", "source": "literature"}
    assert ask("search_evidence", match="any", **question)["total"] == 0
    answer = ask("search_evidence", match="meaning", **question)
    assert "photophobia" in answer["evidence"][0]["sentence"]
    assert ask("search_evidence", match="meaning", from_year=2100, **question)["total"] == 0


def test_a_search_never_downloads(ask, library):
    other = replace(library, settings=Settings(embedding_model="example/not-fetched"))
    with pytest.raises(SymptomineError, match=r"not-fetched is not on this machine.*download"):
        ask("search_evidence", other, query="short of breath", match="meaning")


def test_conditional_terms_can_be_clustered_with_sentence_embeddings(ask):
    answer = ask("find_conditions", disease="asthma", method="clustering_transformer", limit=100)
    assert ("Wheezing", "characterized") in {
        (found["symptom"]["name"], found["condition"]) for found in answer["conditions"]
    }
