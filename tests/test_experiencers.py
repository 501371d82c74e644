"""Findings that are a relative's or a carer's, and not the patient's."""

import pytest

from symptomine.literature.document import Document


def others_in(annotator, text):
    annotation = annotator.annotate(Document("x", abstract=text))
    mentions = [m for sentence in annotation.sentences for m in sentence.mentions]
    assert mentions
    tokens = annotation.tokens
    return {
        tokens.text[slice(*m.span(tokens))]: tokens.text[slice(*m.experiencer)]
        for m in mentions
        if m.experiencer
    }


@pytest.mark.parametrize(
    ("text", "cue", "theirs"),
    [
        ("He had a family history of ataxia and tremor.", "family history", "ataxia tremor"),
        ("A man with a family history of asthma presented with cough.", "family history", "asthma"),
        ("Age, family history of gout, obesity and asthma were risks.", "family history", "gout"),
        ("Family history:\n- asthma\n- gout\n\nHe has a cough.", "Family history", "asthma gout"),
        ("Asthma runs in her family.", "runs in her family", "Asthma"),
        ("He has ataxia, and his mother had gout and died of sepsis.", "mother", "gout sepsis"),
        ("The father of a girl with asthma had a tremor.", "father", "tremor"),
        ("Her late maternal aunt had lupus with a rash, but she has fever.", "aunt", "lupus rash"),
        ("A girl whose father has gout presented with fever.", "father", "gout"),
        ("She has a sister with epilepsy and complains of nausea.", "sister", "epilepsy"),
        ("In babies born to mothers with lupus, anemia is common.", "mothers", "lupus"),
        ("There was deafness in his uncle.", "uncle", "deafness"),
        ("Spouses of people with dementia often suffer from insomnia.", "Spouses", "insomnia"),
        ("Carers of stroke survivors are at risk of headache.", "Carers", "headache"),
        ("Mothers of boys with autism reported fatigue.", "Mothers", "fatigue"),
        ("Anxiety and insomnia in parents of girls with asthma", "parents", "Anxiety insomnia"),
        ("Dementia raises caregiver anxiety.", "caregiver", "anxiety"),
    ],
)  # fmt: skip
def test_someone_elses_findings_have_their_cue(annotator, text, cue, theirs):
    assert others_in(annotator, text) == dict.fromkeys(theirs.split(), cue)


@pytest.mark.parametrize(
    "text",
    [
        "Two sisters with Pompe disease had scoliosis.",
        "Her two affected brothers had ataxia.",
        "We report a mother and daughter with ataxia.",
        "The boy and his mother had tremor.",
        "Her mother noticed a rash.",
        "His father had noticed a tremor.",
        "He was brought in by his mother with fever.",
        "Parents of children with epilepsy reported seizures.",
        "Parents of boys with autism reported anxiety in their sons.",
        "They had a personal or family history of asthma.",
        "We met ten mothers of boys diagnosed with asthma.",
        "My son has a fever.",
        "Mothers with preeclampsia had headache.",
    ],
)
def test_relatives_who_are_patients_or_witnesses_take_no_finding(annotator, text):
    assert others_in(annotator, text) == {}


def test_annotate_text_names_the_experiencer(ask):
    found = ask("annotate_text", text="He has a cough. His mother had gout.")["mentions"]
    assert {m["text"]: m.get("experiencer") for m in found} == {"cough": None, "gout": "mother"}
