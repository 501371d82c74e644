"""A finding goes to the disease whose it is, and a claim says how and of whom it is made."""

from random import Random

import pytest

from symptomine.extraction.analyser import Analyser
from symptomine.extraction.clarity import is_clear
from symptomine.literature.document import Document
from training.frames import FRAMES, filled


@pytest.fixture(scope="module")
def claims(vocabulary):
    analyser = Analyser(vocabulary)

    def claims(abstract, title="", disease=None):
        """By the finding's words, for one disease or else for the only one."""
        document = Document("PMID:1", title, abstract)
        [entry] = analyser.extract([document])
        rows = [
            row
            for row in entry.associations
            if not disease or row.disease == vocabulary.by_name(disease)[0].id
        ]
        return {document.text[row.finding_start : row.finding_end]: row for row in rows}

    return claims


def supported(rows):
    return {words for words, row in rows.items() if row.stance == "supports"}


@pytest.mark.parametrize(
    ("text", "disease", "expected"),
    [
        ("The mother of a girl with Turner syndrome had tinnitus.", "Turner syndrome", set()),
        ("Carers of people with dementia often report back pain.", "dementia", set()),
        ("Both brothers with Alport syndrome had hematuria.", "Alport syndrome", {"hematuria"}),
        ("A woman with psoriasis presented with jaundice and was found to have hepatitis A.",
         "psoriasis", set()),
        ("Among patients with measles, fever was present in 90%.", "measles", {"fever"}),
        ("No child with rickets was without bone pain.", "rickets", {"bone pain"}),
        ("The symptoms of mumps are:\n- Fever\n- Headache", "mumps", {"Fever", "Headache"}),
    ],
)  # fmt: skip
def test_a_sentence_gives_a_disease_only_its_own_findings(claims, text, disease, expected):
    assert supported(claims(text, disease=disease)) == expected


def test_an_entry_criterion_is_no_negation(claims):
    assert (
        claims("We recruited 40 adults with asthma without cough.")["cough"].stance == "unrelated"
    )


def test_a_second_illness_keeps_its_findings(claims):
    case = "A 12-year-old boy presented with polyuria and polydipsia. Insulin was started."
    title = "Type 1 diabetes in a boy with Noonan syndrome"
    assert not any(map(is_clear, claims(case, title, "Noonan syndrome").values()))
    assert supported(claims(case, title, "type 1 diabetes")) == {"polyuria", "polydipsia"}


def test_a_statement_on_another_disease_is_not_carried_to_the_titles(claims):
    text = "Gaucher disease causes splenomegaly. Most patients had tremor."
    assert supported(claims(text, "Wilson disease in adults", "Wilson disease")) == {"tremor"}


def test_describing_is_told_from_presupposing(claims):
    assert claims("Cirrhosis often causes ascites.")["ascites"].describes
    row = claims("Effect of tolvaptan on ascites in patients with cirrhosis.")["ascites"]
    assert (row.stance, row.describes) == ("supports", False)


def test_the_describing_sentence_is_the_papers_quote(claims):
    text = "We studied the treatment of ascites in cirrhosis. Cirrhosis often causes ascites."
    assert claims(text)["ascites"].sentence == 1


def test_a_treatment_effect_names_its_drug(claims):
    text = "In patients with migraine, topiramate caused paresthesia."
    row = claims(text)["paresthesia"]
    assert f"\n{text}"[row.treatment_start : row.treatment_end] == "topiramate"


@pytest.mark.parametrize(
    ("title", "text", "stage"),
    [
        ("", "Constipation is an early symptom of Parkinson disease.", "early"),
        ("", "Advanced Parkinson disease causes constipation.", "late"),
        ("Symptoms after COVID-19", "Patients with COVID-19 often had constipation.", "late"),
        ("", "Parkinson disease causes constipation.", ""),
    ],
)
def test_a_claim_has_its_stage(claims, title, text, stage):
    assert [row.stage for row in claims(text, title).values()] == [stage]


class Names:
    diseases, drugs = ["gout", "mumps"], ["aspirin"]
    findings = dict.fromkeys(diseases, ("fever", "dry cough"))


def test_every_frame_fills_with_its_labels_on_its_names():
    frames = [line for line in FRAMES.read_text("utf-8").splitlines() if line and line[0] != "#"]
    for frame in frames:
        document, labels = filled(frame, Names, Random(0))
        assert "{" not in document.text, frame
        for label in labels:
            assert document.text[slice(*label.finding)].lower() in (
                "fever",
                "dry cough",
                *Names.diseases,
            )
