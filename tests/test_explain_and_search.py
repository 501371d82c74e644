import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symptomine.errors import SymptomineError


@pytest.fixture(scope="module")
def explain(ask):
    return lambda disease, symptom: ask(
        "explain_association", disease=disease, symptom=symptom, source="literature"
    )


@pytest.mark.parametrize(
    ("disease", "symptom", "verdict"),
    [
        ("asthma", "wheezing", "supported"),
        ("asthma", "chest tightness", "weak"),
        ("asthma", "rhinorrhea", "weak"),
        ("asthma", "fever", "disputed"),
        ("asthma", "rash", "no_evidence"),
        ("asthma", "alopecia", "no_evidence"),
        ("gout", "fever", "no_evidence"),
        ("migraine", "paresthesia", "no_evidence"),
    ],
)
def test_verdicts(explain, disease, symptom, verdict):
    assert explain(disease, symptom)["verdict"] == verdict


def test_single_patients_without_a_symptom_are_shown_but_prove_no_absence(explain):
    result = explain("gout", "fever")
    assert result["papers"]["negated"] == len(result["evidence"]) == 2
    assert "does not show that the symptom is absent" in result["reason"]


def test_the_explanation_agrees_with_the_list(explain, ask):
    result = explain("asthma", "wheezing")
    listed = ask("find_symptoms", disease="asthma", source="literature")["symptoms"]
    score = result["score"]
    assert (listed[score["rank"] - 1]["name"], listed[score["rank"] - 1]["score"]) == (
        "Wheezing",
        score["value"],
    )
    assert 1 / (1 + math.exp(-sum(score["parts"].values()))) == pytest.approx(
        score["value"], abs=0.01
    )
    assert result["papers_by_year"] == {"2001": 1, "2010": 1, "2013": 1, "2018": 1, "2020": 1}


def test_a_narrower_form_supports_its_symptom(explain):
    result = explain("asthma", "cough")
    assert result["papers"]["supports"] == 3
    assert any("1 paper on a narrower form" in note for note in result["notes"])


@pytest.mark.parametrize(
    ("arguments", "pmids"),
    [
        ({"query": '"chest tightness"'}, [4]),
        ({"query": "wheezed", "disease": "occupational asthma"}, [10]),
        ({"disease": "asthma", "symptom": "fever"}, [7, 8]),
        ({"disease": "asthma", "stance": "negated", "query": "observed"}, [8]),
        ({"symptom": "fever", "from_year": 2014}, [7, 8, 17]),
        ({"query": "diarrhea"}, []),
        ({"query": "diarrhea", "include_preclinical": True}, [5, 5]),
        ({"query": "alopecia", "include_preclinical": True}, []),
    ],
)
def test_search(ask, arguments, pmids):
    result = ask("search_evidence", source="literature", **arguments)
    assert sorted(int(quote["document"][-2:]) for quote in result["evidence"]) == pmids
    assert result["total"] == len(pmids)


def test_search_pages_and_counts_the_undated(ask):
    def search(**arguments):
        return ask(
            "search_evidence", query="asthma", source="literature", from_year=1990, **arguments
        )

    first = search(limit=4)
    assert first["evidence"] + search(offset=4)["evidence"] == search()["evidence"]
    assert "The year filter left out 1 result with no year." in first["notes"]


@given(st.text(max_size=30) | st.sampled_from(['"chest pain" AND (NEAR* -x:', "text:a", "\0 ^a"]))
def test_a_query_is_never_syntax(ask, query):
    assert ask("search_evidence", query=f"zzzz {query}")["total"] == 0


def test_a_search_needs_something_to_look_for(ask):
    with pytest.raises(SymptomineError, match="Give a query, a disease or a symptom"):
        ask("search_evidence", query=" ")


def found(ask, query, **arguments):
    answer = ask("search_evidence", query=query, source="literature", **arguments)
    return [evidence["document"][-2:] for evidence in answer["evidence"]]


def test_a_name_matches_its_synonyms_unless_it_is_quoted(ask):
    assert sorted(found(ask, "shortness of breath")) == ["01", "11"]
    assert found(ask, "breathlessness asthma") == ["01"]
    assert found(ask, '"shortness of breath"') == []
    assert found(ask, "diarrhoea", include_preclinical=True) == ["05", "05"]


def test_any_word_will_do_and_the_fullest_match_comes_first(ask):
    assert found(ask, "my nausea and photophobia in gout") == []
    assert found(ask, "my nausea and photophobia in gout", match="any")[0] == "12"
    assert (
        found(ask, "rhinorrhea wheezing", match="any", disease="asthma", symptom="wheezing")[0]
        == "10"
    )
