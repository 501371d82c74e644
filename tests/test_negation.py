"""Negation as notes, forms and lay writers have it."""

import pytest

from symptomine.literature.document import Document


def marked(annotator, text, effect):
    annotation = annotator.annotate(Document("x", abstract=text))
    mentions = [m for sentence in annotation.sentences for m in sentence.mentions]
    assert mentions
    spans = [m.span(annotation.tokens) for m in mentions if getattr(m, effect)]
    return [annotation.tokens.text[start:end] for start, end in spans]


@pytest.mark.parametrize(
    "answer",
    [
        " (-)",
        "(−)",
        " (neg)",
        " [absent]",
        ": none",
        ": Absent",
        " - no",
        ": denied",
        " -ve",
        "-ve",
    ],
)
def test_an_answer_after_a_finding_denies_that_finding_only(annotator, answer):
    assert marked(annotator, f"Tremor, fever{answer}, cough.", "negation") == ["fever"]


@pytest.mark.parametrize(
    ("text", "negated"),
    [
        ("No rash, fever (+), cough: yes, tremor: present.", ["rash"]),
        ("ROS: (+) fever (-) cough, (-) rash", ["cough", "rash"]),
        ("fever (+) cough (-) rash (+)", ["cough"]),
        ("Nausea/vomiting: none\nHeadache: no better", ["Nausea", "vomiting"]),
        ("Fever? No. Cough? Yes.", ["Fever"]),
        ("Cough w/o fever; neg for rash; -ve for ataxia.", ["fever", "rash", "ataxia"]),
        ("Fever was absent in 3 of 40 patients.", ["Fever"]),
        ("None of the 12 asthma patients had fever.", ["fever"]),
        ("I don't have a fever and I keep coughing.", ["fever"]),
        ("I haven't had any nausea, just a headache.", ["nausea"]),
        ("He doesnt have a rash and isn't coughing.", ["rash", "coughing"]),
        ("She had no fever and a bad cough.", ["fever"]),
        ("No fever, mild cough.", ["fever"]),
        ("Denies fever, endorses cough.", ["fever"]),
    ],
)
def test_the_reach_of_a_negation(annotator, text, negated):
    found = marked(annotator, text, "negation")
    assert "/".join(found) == "/".join(negated)


@pytest.mark.parametrize(
    "text",
    [
        "No child with asthma was without cough.",
        "None of the gout patients were free of pain.",
        "None of them lacked tremor.",
        "She was never without a headache.",
        "He is not entirely free of pain, and not seizure-free.",
        "No patient became seizure-free.",
        "Fever is not uncommon, and tremor was never absent.",
        "It causes not just cough but fever.",
        "There was no lasting improvement of her cough, and no pain relief.",
        "I have no energy, headaches and a cough.",
        "I don't feel well, fever and chills.",
        "I can't feel my toes and cough a lot.",
    ],
)
def test_what_only_looks_like_a_negation(annotator, text):
    assert marked(annotator, text, "negation") == []


@pytest.mark.parametrize(
    "text",
    ["Gout can't be ruled out.", "Gout has not been ruled out.", "We cannot exclude Gout."],
)
def test_what_is_not_ruled_out_is_hedged(annotator, text):
    assert (marked(annotator, text, "hedge"), marked(annotator, text, "negation")) == (["Gout"], [])
