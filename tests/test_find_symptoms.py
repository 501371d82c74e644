import math
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symptomine.acquisition.ingest import ingest
from symptomine.literature.document import Document
from symptomine.ranking.association_rules import MAX_TOGETHER, frequent_itemsets
from symptomine.settings import Settings


@pytest.fixture(scope="module")
def find(ask):
    def find(disease, **arguments):
        result = ask("find_symptoms", disease=disease, **{"source": "literature"} | arguments)
        return {symptom["name"]: symptom for symptom in result["symptoms"]}, " ".join(
            result["notes"]
        )

    return find


def test_only_supported_findings_of_people_are_listed(find):
    symptoms, notes = find("asthma", include_subtypes=False)
    assert set(symptoms) == {"Wheezing", "Cough", "Dyspnea", "Chest tightness"}
    assert symptoms["Wheezing"]["papers"] == 4
    assert symptoms["Cough"]["also_as"] == ["Chronic cough"]
    assert "Left out as retracted: 1 supporting paper." in notes
    assert "Left out as animal or cell work: 1 supporting paper" in notes
    assert "Thin answer" in notes


def test_animal_studies_come_only_on_request(find):
    assert "Diarrhea" not in find("asthma", include_doubtful=True)[0]
    symptoms, _ = find("asthma", include_preclinical=True, include_doubtful=True)
    assert symptoms["Diarrhea"]["evidence"][0]["preclinical"]


@pytest.mark.parametrize("method", ["default", "arm"])
def test_quotes_are_verbatim_and_from_different_papers(find, papers, method):
    symptoms, _ = find("asthma", quotes=5, method=method)
    assert len(symptoms["Cough"]["evidence"]) > 1
    for symptom in symptoms.values():
        documents = [quote["document"] for quote in symptom["evidence"]]
        assert len(set(documents)) == len(documents) > 0
        for quote in symptom["evidence"]:
            assert papers[quote["document"]].startswith(quote["sentence"], quote["start"])
            assert quote["symptom_text"] in quote["sentence"]
            assert quote["url"] == f"https://pubmed.ncbi.nlm.nih.gov/{quote['document'][5:]}/"


def test_a_case_report_gives_its_title_disease_the_symptoms_of_later_sentences(find):
    [quote] = find("Pompe disease")[0]["Dyspnea"]["evidence"]
    assert quote["sentence"] == "He presented with progressive muscle weakness and dyspnea."
    assert quote["disease_named_in"] == "Pompe disease in an adult: a case report"


def test_a_definition_is_cited_but_is_not_a_paper(find):
    wheezing = find("asthma", source="reference", include_subtypes=False)[0]["Wheezing"]
    assert (wheezing["papers"], wheezing["evidence"][0]["document"]) == (0, "MONDO:0004979")


def test_a_year_filter_says_what_it_left_out(find):
    symptoms, notes = find("asthma", from_year=2010, to_year=2015, include_subtypes=False)
    assert {name: symptom["papers"] for name, symptom in symptoms.items()} == {
        "Wheezing": 1,
        "Cough": 1,
    }
    assert "left out 1 supporting paper with no year" in notes


def test_a_minor_subtype_adds_papers_and_its_own_symptoms_say_so(find):
    symptoms, _ = find("asthma")
    assert (symptoms["Wheezing"]["papers"], symptoms["Wheezing"]["inherited_papers"]) == (5, 1)
    inherited = symptoms["Rhinorrhea"]
    assert (inherited["papers"], inherited["inherited_papers"]) == (1, 1)
    assert inherited["evidence"][0]["disease"] == "occupational asthma"
    assert inherited["score"] < symptoms["Cough"]["score"]
    assert "Rhinorrhea" not in find("asthma", include_subtypes=False)[0]
    assert "inherited_papers" not in find("occupational asthma")[0]["Rhinorrhea"]


def test_a_rare_subtype_does_not_lend_its_symptoms_to_a_common_disease(find):
    assert list(find("hypertension")[0]) == ["Headache"]
    assert "Thrombocytopenia" in find("HELLP syndrome")[0]


def test_a_symptom_that_is_also_the_diseases_class_is_kept(find):
    assert set(find("migraine")[0]) == {"Headache", "Nausea", "Photophobia"}


def test_a_namesake_fills_in_and_says_so(find):
    symptoms, notes = find("Meckel syndrome, type 1")
    assert symptoms["Polydactyly"]["evidence"][0]["disease"] == "Meckel syndrome"
    assert "papers on the broader Meckel syndrome" in notes
    assert find("Meckel syndrome, type 1", include_subtypes=False)[0] == {}


def test_curated_lists_only_comment(find):
    assert find("Meckel syndrome")[0]["Polydactyly"]["curated"]
    assert not find("asthma")[0]["Wheezing"]["curated"]


def test_a_cut_list_says_how_to_get_the_rest(find):
    first, notes = find("asthma", limit=3)
    assert "Showing 3 of 5 symptoms; offset=3" in notes
    assert [*first, *find("asthma", offset=3)[0]] == list(find("asthma")[0])


def test_rule_measures(find, library):
    symptoms, _ = find("asthma", method="arm", include_subtypes=False)
    # Nine sentences on people name asthma. Two of them name fever, as do four in all.
    sentences = library.index.census("").sentences - 3 - 2  # less the mice and the retracted
    lift = (2 / 9) / (4 / sentences)
    assert symptoms["Fever"]["rule"] == pytest.approx(
        {"support": 2, "confidence": 2 / 9, "lift": lift, "pmi": math.log2(lift)}, abs=0.01
    )
    assert symptoms["Fever"]["evidence"][0]["stance"] == "negated"
    assert "Chest tightness" not in symptoms  # not in MeSH C23.888


def test_symptoms_that_come_together(ask):
    [itemset] = ask("find_symptoms", disease="asthma", source="literature", together=True)[
        "together"
    ]
    assert {symptom["name"] for symptom in itemset["symptoms"]} == {"Wheezing", "Cough"}
    assert itemset["papers"] == 2


@given(
    st.dictionaries(st.sampled_from("abcdef"), st.sets(st.integers(0, 7))),
    st.integers(1, 3),
    st.integers(1, 12),
)
def test_itemsets_match_brute_force(occurrences, min_support, limit):
    every = [
        (items, set.intersection(*(occurrences[item] for item in items)))
        for size in range(2, MAX_TOGETHER + 1)
        for items in combinations(sorted(occurrences), size)
    ]
    every.sort(key=lambda pair: (-len(pair[1]), len(pair[0]), pair[0]))
    expected = [pair for pair in every if len(pair[1]) >= min_support][:limit]
    assert frequent_itemsets(occurrences, min_support, limit) == expected


def test_a_symptom_needs_a_clear_quote_unless_the_doubtful_are_asked_for(
    without_definitions, tmp_path, ask
):
    library = without_definitions(Settings(index=tmp_path))
    texts = (
        f"{finding} occurred in patients with gout." for finding in ("Nausea", "Vomiting", "Cough")
    )
    ingest(library.index, library.vocabulary, [Document("PMID:1", "A study", " ".join(texts))])
    answer = ask("find_symptoms", library, disease="gout")
    assert answer["symptoms"] == []
    assert "Left out for want of a clear quote: 3 findings" in " ".join(answer["notes"])
    doubtful = ask("find_symptoms", library, disease="gout", include_doubtful=True)["symptoms"]
    assert [symptom["doubtful"] for symptom in doubtful] == [True] * 3
