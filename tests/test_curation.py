"""Reviews of pairs and quotes, and the comparison with HPO's annotations."""

import pytest

from symptomine.acquisition.ingest import ingest, reindex
from symptomine.curation import kindred_terms
from symptomine.curation.reviewing import settle
from symptomine.errors import SymptomineError
from symptomine.literature.document import Deletion, Document
from symptomine.progress import silent
from symptomine.settings import Settings

POMPE = "Pompe disease"
TEXTS = [
    "Pompe disease is characterized by muscle weakness, hypotonia and headache.",
    "Pompe disease is characterized by generalized hypotonia and rash.",
    "Late-onset Pompe disease is characterized by muscle weakness and headache.",
    "We observed that Pompe disease does not cause fever.",
    "We found that Pompe disease does not cause fever.",
]
# Made up: term, qualifier, frequency and date.
CURATED = [
    ("HP:0001324", "", "3/4", "2020-01-01"),
    ("HP:0001252", "", "", "2020-01-01"),
    ("HP:0001945", "", "", "2020-01-01"),
    ("HP:0000988", "", "0/9", "2020-01-01"),
    ("HP:0000158", "", "", "2024-06-01"),
    ("HP:9999999", "", "", "2020-01-01"),
]


def paper(number, text):
    return Document(f"PMID:{number}", "A study", text, year=2000 + number)


@pytest.fixture
def own(tmp_path, without_definitions):
    rows = (
        f"OMIM:232300\tPompe\t{qualifier}\t{term}\tPMID:1\tPCS\t\t{frequency}\t\t\tP\tHPO:a[{date}]"
        for term, qualifier, frequency, date in CURATED
    )
    (hpoa := tmp_path / "phenotype.hpoa").write_text(
        "\ufeff#version: 2026-01-01\r\n" + "\r\n".join(rows), "utf-8"
    )
    library = without_definitions(Settings(index=tmp_path, hpoa=hpoa))
    ingest(library.index, library.vocabulary, [paper(n, text) for n, text in enumerate(TEXTS, 1)])
    return library


@pytest.fixture
def judge(own, ask):
    def judge(decision, symptom, disease=POMPE, confirm=True, **more):
        made = ask(
            "record_review", own, decision=decision, disease=disease, symptom=symptom, **more
        )
        if confirm:
            settle(own, [made["review"]["id"]], "confirmed", "Ann", silent)
        return made["review"]["id"]

    return judge


@pytest.fixture
def listed(own, ask):
    def listed(disease=POMPE):
        found = ask("find_symptoms", own, disease=disease, source="literature")["symptoms"]
        return {symptom["name"]: symptom for symptom in found}

    return listed


def test_findings_are_sorted_against_the_annotations(own, ask):
    result = ask("compare_with_curated", own, disease=POMPE)
    groups = ("new", "more_specific", "contradicted", "confirmed")
    assert {group: sorted(row["name"] for row in result[group]) for group in groups} == {
        "new": ["Headache"],
        "more_specific": ["Generalized hypotonia"],
        "contradicted": ["Fever", "Skin rash"],
        "confirmed": ["Hypotonia", "Muscle weakness"],
    }
    assert result["more_specific"][0]["curated_as"][0]["name"] == "Hypotonia"
    fever, rash = result["contradicted"]
    assert [quote["stance"] for quote in fever["evidence"]] == ["negated", "negated"]
    assert rash["curated_as"][0]["absent"]
    assert (result["not_found"], result["annotations"]) == (["Macroglossia"], "2026-01-01")
    assert "1 curated term that this index's HPO lacks" in " ".join(result["notes"])


def test_one_negation_contradicts_nothing(own, ask, judge):
    judge("reject", "fever", document="PMID:4")
    result = ask("compare_with_curated", own, disease=POMPE)
    assert [row["name"] for row in result["contradicted"]] == ["Skin rash"]


def test_the_installed_annotations_are_the_default(ask):
    result = ask("compare_with_curated", disease=POMPE, limit=50)
    assert result["curated_ids"] == ["OMIM:232300", "ORPHA:365"]
    assert "Dyspnea" in [row["name"] for row in result["confirmed"]]
    # Mondo also links this disease to Marfan syndrome's id.
    assert "ORPHA:558" not in ask("compare_with_curated", disease="MONDO:0012427")["curated_ids"]
    assert "ORPHA:558" in ask("compare_with_curated", disease="Marfan syndrome")["curated_ids"]


@pytest.mark.parametrize(
    "content", [None, b"a,b\n", b"\xff\xfe", b"caf\x81", b"\t" * 11 + b"\nOMIM:232300\tcut"]
)
def test_a_bad_annotation_file_gets_a_message(own, ask, content):
    own.settings.hpoa.write_bytes(content) if content else own.settings.hpoa.unlink()
    with pytest.raises(SymptomineError, match="hpoa setting"):
        ask("compare_with_curated", own, disease=POMPE)


def test_what_has_changed_since_the_last_review(own, ask, judge):
    def changed(**more):
        rows = ask("compare_with_curated", own, disease=POMPE, limit=20, **more).get("changed", [])
        return {
            row["name"]: (row["reason"], [q["document"] for q in row["evidence"]]) for row in rows
        }

    judge("reject", "rash")
    judge("accept", "headache")
    with own.index.writing() as transaction:
        transaction.outdate(["PMID:1", "PMID:2"])
    assert reindex(own.index, own.vocabulary, own.analysis).outcomes["updated"] == 2
    assert changed() == {}
    later = paper(9, "Pompe disease is characterized by rash and dysphagia.")
    ingest(own.index, own.vocabulary, [later, Deletion("PMID:3")])
    assert changed() == {
        "Dysphagia": ("New papers in support: 1.", ["PMID:9"]),
        "Skin rash": ("New papers in support: 1.", ["PMID:9"]),
        "Headache": ("It had 2 papers in support when judged; now 1.", ["PMID:1"]),
    }
    assert changed(since="2024-01-01")["Macroglossia"] == ("HPO annotated it on 2024-06-01.", [])


def test_a_rejection_counts_once_confirmed_is_visible_and_can_be_undone(own, ask, judge, listed):
    before = listed()
    id = judge("reject", "headache", confirm=False, note="Incidental")
    assert listed() == before
    settle(own, [id], "confirmed", "Ann", silent)
    assert ("Headache" in listed(), len(listed())) == (False, len(before) - 1)
    notes = ask("find_symptoms", own, disease=POMPE)["notes"]
    assert f"Headache in glycogen storage disease II (review {id}, by Ann)" in " ".join(notes)
    why = ask("explain_association", own, disease=POMPE, symptom="headache")
    assert (why["verdict"], why["review"]["note"], len(why["evidence"])) == (
        "rejected",
        "assistant wrote: Incidental",
        2,
    )
    assert "Headache" not in str(ask("find_symptoms", own, disease=POMPE, method="arm")["symptoms"])
    # The subtype keeps it.
    [disease] = ask("find_diseases", own, symptoms=["headache"], source="literature")["diseases"]
    assert "late-onset" in disease["name"]
    settle(own, [id], "undone", "Ann", silent)
    assert listed() == before


def test_a_rejected_quote_is_gone_for_the_subtype_that_it_names_too(judge, listed):
    judge("reject", "muscle weakness", document="3")
    weakness = listed()["Muscle weakness"]
    assert (weakness["papers"], weakness["evidence"][0]["document"]) == (1, "PMID:1")
    assert list(listed("late-onset Pompe disease")) == ["Headache"]


def test_an_accepted_quote_comes_first_and_the_later_review_stands(judge, listed):
    judge("reject", "muscle weakness", document="PMID:3")
    judge("accept", "muscle weakness", document="PMID:3")
    [quote] = listed()["Muscle weakness"]["evidence"]
    assert (quote["document"], quote["review"]["by"]) == ("PMID:3", "Ann")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"disease": POMPE}, "both the disease and the symptom"),
        ({"disease": POMPE, "symptom": "rash", "term": "velvet toe"}, "one of these"),
        ({"disease": POMPE, "symptom": "cough"}, "No sentence"),
        ({"disease": POMPE, "symptom": "rash", "document": "PMID:1"}, "No quote"),
        ({"disease": "gout", "document": "PMID:1"}, "No quote"),
    ],
)
def test_only_what_the_index_holds_can_be_judged(own, ask, given, message):
    with pytest.raises(SymptomineError, match=message):
        ask("record_review", own, decision="reject", **given)


@pytest.mark.parametrize(
    ("curated", "finding", "group"),
    [
        ("OMIM:232300 HP:0000347", "retrognathia", "related"),  # micrognathia, from the table
        ("OMIM:232300 HP:0000407", "conductive hearing impairment", "related"),  # its sibling
        ("ORPHA:420429 HP:0002321", "vertigo", "related"),  # the late-onset form has it
        ("OMIM:232300 HP:0002901", "hypercalcemia", "new"),  # hypocalcemia is its opposite
        ("OMIM:232300 HP:0000822", "ocular hypertension", "new"),  # another organ's hypertension
    ],
)
def test_what_hpo_has_in_other_words_is_not_new(own, ask, curated, finding, group):
    disease, term = curated.split()
    with own.settings.hpoa.open("a") as file:
        file.write(f"\n{disease}\tPompe\t\t{term}\tPMID:1\tPCS\t\t\t\t\tP\tHPO:a[2020-01-01]")
    ingest(own.index, own.vocabulary, [paper(9, f"Pompe disease is characterized by {finding}.")])
    rows = ask("compare_with_curated", own, disease=POMPE, group=group)[group]
    assert finding in [row["name"].lower() for row in rows]


def test_the_table_of_kindred_terms_names_only_hpo_terms(vocabulary):
    names = {name for line in kindred_terms.table().lines for side in line for name in side}
    known = {n for n in names if any(c.finding_id[:3] == "HP:" for c in vocabulary.by_name(n))}
    assert names - known == set()


def test_new_findings_come_best_attested_first(own, ask):
    texts = ["Pompe disease is characterized by vertigo."] * 3
    case = "A 30-year-old man presented with tinnitus caused by Pompe disease."
    texts.append(f"We report a case. {case}")
    ingest(own.index, own.vocabulary, [paper(n, text) for n, text in enumerate(texts, 10)])
    new = ask("compare_with_curated", own, disease=POMPE)["new"]
    assert [row["name"] for row in new] == ["Vertigo", "Headache", "Tinnitus"]


def test_among_many_papers_one_patient_or_one_everyday_complaint_is_anecdotal(own, ask, judge):
    def names(group):
        rows = ask("compare_with_curated", own, disease=POMPE, group=group).get(group, [])
        return {row["name"] for row in rows}

    texts = [*[TEXTS[0]] * 5, "Pompe disease is characterized by diarrhea and cataract."]
    ingest(own.index, own.vocabulary, [paper(n, text) for n, text in enumerate(texts, 10)])
    case = "A 30-year-old man presented with tinnitus caused by Pompe disease."
    ingest(own.index, own.vocabulary, [Document("PMID:20", "Pompe disease: a case report", case)])
    assert (names("new"), names("anecdotal")) == (
        {"Headache", "Cataract"},
        {"Diarrhea", "Tinnitus"},
    )
    judge("accept", "tinnitus")
    assert names("anecdotal") == {"Diarrhea"}


def test_a_decision_on_one_finding_does_not_hide_a_change_to_another(own, ask, judge):
    judge("accept", "headache")
    ingest(own.index, own.vocabulary, [paper(9, "Pompe disease is characterized by headache.")])
    judge("accept", "hypotonia")
    changed = ask("compare_with_curated", own, disease=POMPE)["changed"]
    assert [row["name"] for row in changed] == ["Headache"]


def test_a_rejected_paper_counts_for_no_finding_of_the_disease_or_its_subtypes(
    own, ask, judge, listed
):
    judge("accept", "headache", document="3")
    id = judge("reject", None, document="3")
    assert {name: listed()[name]["papers"] for name in ("Headache", "Muscle weakness")} == {
        "Headache": 1,
        "Muscle weakness": 1,
    }
    assert listed("late-onset Pompe disease").keys().isdisjoint({"Headache", "Muscle weakness"})
    found = ask("search_evidence", own, disease=POMPE, stance="supports", limit=50)["evidence"]
    assert {quote["document"] for quote in found} == {"PMID:1", "PMID:2"}
    ingest(own.index, own.vocabulary, [paper(3, "Pompe disease is characterized by vertigo.")])
    assert "Vertigo" not in listed()
    settle(own, [id], "undone", "Ann", silent)
    assert "Vertigo" in listed()
