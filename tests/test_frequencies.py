"""Whose share a figure is. The stance is given, so these test the rules and not the network."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symptomine.extraction.qualifiers.figures import read_share
from symptomine.extraction.qualifiers.frequencies import with_frequency
from symptomine.extraction.relations.candidates import candidates_of
from symptomine.extraction.relations.statement import Statement
from symptomine.literature.document import Document

TITLE = "Clinical features of measles"
COHORT = "We studied 40 patients with measles. "
LIST = "The commonest symptoms were fever (80%) and cough (40%)."


@pytest.fixture(scope="module")
def read(annotator):
    def read(abstract, title=TITLE):
        annotation = annotator.annotate(Document("", title, abstract))
        statements = [
            with_frequency(Statement(candidate, finding, "supports", 0.9, 0.9))
            for candidate in candidates_of(annotation, annotator.vocabulary)
            if candidate.diseases[0].concept.name == "measles"
            for finding in candidate.findings
        ]
        text, tokens = annotation.tokens.text, annotation.tokens
        return {
            text[slice(*s.finding.span(tokens))].lower(): s.frequency
            for s in statements
            if s.frequency
        }

    return read


@pytest.mark.parametrize(
    "sentence",
    [
        LIST,
        "Among patients with measles, fever was present in 80% and cough in 40%.",
        "The commonest symptoms were fever (n = 32, 80%) and cough (16/40).",
        "Symptoms were as follows: fever, 80%; cough, 40%.",
        "Overall, 80% had fever, 40% cough.",
        "Fever occurred in 32 patients and cough in sixteen.",
        "Thirty-two patients had fever, and 16 (40%) had an associated cough.",
        "Fever and cough were seen in 80% and 40%, respectively.",
    ],
)
def test_each_finding_of_a_list_gets_its_own_share(read, sentence):
    found = read(COHORT + sentence)
    assert {name: (f.percent, f.group) for name, f in found.items()} == {
        "fever": (80, ""),
        "cough": (40, ""),
    }


def test_all_means_the_stated_cohort(read):
    sentence = "All patients had fever and cough."
    assert {f[:3] for f in read(COHORT + sentence).values()} == {(100, 40, 40)}
    assert not read(sentence)
    assert not read(COHORT + "Almost all patients had fever.")


@pytest.mark.parametrize(
    ("title", "lead", "group"),
    [
        ("Measles in children", "", "children"),
        ("Severe measles in Peru", "", "severe measles"),
        (TITLE, "We enrolled 40 hospitalized adults with measles. ", "adults, hospitalized"),
        (TITLE, "We enrolled 40 pregnant women with measles. ", "pregnant women"),
        (TITLE, COHORT + "Their mean age was 4 years. ", "mean age was 4 years"),
        ("Measles in children and adults", "", ""),
        ("Measles in Italian patients, 1990-1999", "", ""),
        (TITLE, "We studied 40 patients with measles (22 men and 18 women). ", ""),
        (TITLE, "We studied 40 patients with measles, of whom 55% were female. ", ""),
    ],
)
def test_a_subgroup_is_named_in_the_papers_words(read, title, lead, group):
    assert read(lead + LIST, title)["fever"].group == group


def test_a_general_statement_is_not_of_the_studys_patients(read):
    found = read("Diarrhea occurs in 8% of patients with measles.", "Measles in soldiers")
    assert found["diarrhea"].group == ""


@pytest.mark.parametrize(
    ("title", "abstract"),
    [
        (TITLE, COHORT + "Fever was absent in 5%, cough in 15%."),
        (TITLE, COHORT + "Overall, 20% were free of fever."),
        (TITLE, "Cough was named as a sign of measles by 90% of nurses."),
        (TITLE, COHORT + "Fever was recorded in 30% of visits."),
        (TITLE, COHORT + "After treatment, cough was present in 10%."),
        (TITLE, COHORT + "Of those with a rash, 50% had fever."),
        (TITLE, COHORT + "In the sickest, fever was present in 90%."),
        (TITLE, COHORT + "Fever was seen in 6 (60%)."),
        (TITLE, COHORT + "The first symptom was cough (20%)."),
        (TITLE, COHORT + "Weight loss, 10%."),
        (TITLE, "We compared 40 patients with measles and 40 controls. " + LIST),
        (TITLE, "We studied 40 patients with measles who underwent tracheostomy. " + LIST),
        (TITLE, "We studied 40 patients with measles and pneumonia. " + LIST),
        ("Influenza in patients with measles", LIST),
        ("Diarrhea in measles: a cohort", COHORT + "All patients had diarrhea."),
        (TITLE, COHORT + "Fever occurred in 80%, and 40% of adults were admitted."),
        ("Measles after transplantation", LIST),
    ],
)
def test_a_share_of_anything_else_is_dropped(read, title, abstract):
    assert read(abstract, title) == {}


@given(st.text("0123456789 ,./%()=·nof", max_size=40))
def test_a_share_is_always_possible(phrase):
    if share := read_share(phrase):
        assert share.percent is None or 0 <= share.percent <= 100
        assert share.n is None or share.total is None or share.n <= share.total


@given(st.integers(1, 40))
def test_a_bare_count_is_out_of_the_cohort(read, n):
    assert read(f"{COHORT}Fever occurred in {n} patients.")["fever"][:3] == (2.5 * n, n, 40)


@pytest.mark.parametrize(
    ("disease", "group"), [("Barrett esophagus", "women"), ("Rett syndrome", "")]
)
def test_women_are_a_group_unless_only_they_have_the_disease(annotator, disease, group):
    text = f"Dysphagia occurred in 12 of 40 women with {disease}."
    candidates = candidates_of(annotator.annotate(Document("", "", text)), annotator.vocabulary)
    own = next(c for c in candidates if c.findings[0].concept.finding_name == "Dysphagia")
    said = with_frequency(Statement(own, own.findings[0], "supports", 0.9, 0.9))
    assert said.frequency.group == group
