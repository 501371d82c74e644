"""A claim has a patient group only if all of its patients belong to it."""

import pytest

from symptomine.extraction.qualifiers.groups import groups_of
from symptomine.extraction.qualifiers.treatments import treatment_of
from symptomine.extraction.relations.candidates import RelationCandidate
from symptomine.extraction.relations.statement import Statement
from symptomine.literature.document import Document

CASE = "Sarcoidosis: a case report"
STUDY = "Sarcoidosis in three clinics"


def about_fever(annotator, title, abstract, stance="supports", mesh=()):
    annotation = annotator.annotate(Document("x", title, abstract, mesh=mesh))
    *_, (sentence, fever) = (
        (sentence, mention)
        for sentence in annotation.sentences
        for mention in sentence.mentions
        if mention.concept.finding_name == "Fever"
    )
    return Statement(RelationCandidate(annotation, sentence, [], [fever]), fever, stance, 1, 1)


@pytest.mark.parametrize(
    ("title", "abstract", "groups"),
    [
        (CASE, "A 70-year-old man was admitted. He had fever.", "adults older_adults male"),
        (CASE, "A 4-year-old girl came to us. Fever was noted.", "children female"),
        (CASE, "A 30-year-old pregnant woman had fever.", "adults female pregnant"),
        (CASE, "Sarcoidosis can cause fever. We saw a 4-year-old girl.", ""),
        (CASE, "We saw a 40-year-old man and a 50-year-old woman. Both had fever.", "adults"),
        (CASE, "We saw three patients. One was a 9-year-old boy. All had fever.", ""),
        (STUDY, "Fever is common in children with sarcoidosis.", "children"),
        (STUDY, "Fever was seen in children and adults.", ""),
        (STUDY, "Fever was seen in men and women.", "adults"),
        (STUDY, "Sarcoidosis mostly affects women and causes fever.", ""),
        (STUDY, "Adults had cough, whereas children had fever.", "children"),
        (STUDY, "Boys had cough, whereas the rest had fever.", ""),
        (STUDY, "Of 40 patients (25 women), half had fever.", "adults"),
        (STUDY, "We enrolled 90 patients aged 2 to 15 years. Half had fever.", "children"),
        (STUDY, "We enrolled 90 patients aged 12 to 50 years. Half had fever.", ""),
        ("Sarcoidosis in the elderly", "Half had fever.", "adults older_adults"),
        (STUDY, "Stiff-man syndrome can cause fever.", ""),
        (STUDY, "Ten patients (41 ± 6 years old) had fever.", ""),
        (STUDY, "Fever is brief in comparison with adults.", ""),
        ("Childhood-onset sarcoidosis", "Half had fever.", ""),
        ("Survivors of childhood cancer", "Half had fever.", ""),
        ("Mothers of children with asthma", "Half had fever.", ""),
    ],
)
def test_groups_come_from_the_text(annotator, title, abstract, groups):
    assert groups_of(about_fever(annotator, title, abstract)) == set(groups.split())


@pytest.mark.parametrize(
    ("mesh", "groups"),
    [
        (("Female", "Aged"), {"female", "adults", "older_adults"}),
        (("Female", "Male", "Middle Aged", "Aged"), {"adults"}),
        (("Male", "Child", "Adult"), {"male"}),
    ],
)
def test_check_tags_count_only_when_one_sided(annotator, mesh, groups):
    assert groups_of(about_fever(annotator, STUDY, "Half had fever.", mesh=mesh)) == groups


@pytest.mark.parametrize(
    ("title", "abstract", "treatment"),
    [
        (STUDY, "Zorvatinib-induced fever was treated with ibuprofen.", "Zorvatinib"),
        (STUDY, "Fever after splenectomy was common.", "splenectomy"),
        (STUDY, "Velumab plus cisplatin caused fever.", "Velumab plus cisplatin"),
        ("Velumab versus placebo in gout", "The main adverse event was fever.", "Velumab"),
        ("Velumab or zorvatinib in gout", "The main adverse event was fever.", None),
        ("Velumab for fever", "The main adverse event was fever.", None),
        (STUDY, "He developed fever, which resolved with ibuprofen.", None),
        (STUDY, "Velumab caused rash, whereas fever marked the other arm.", None),
        (STUDY, "Placebo caused fever.", None),
    ],
)
def test_a_treatment_effect_names_its_cause(annotator, title, abstract, treatment):
    span = treatment_of(about_fever(annotator, title, abstract, "treatment_effect"))
    assert (span and f"{title}\n{abstract}"[slice(*span)]) == treatment
