from hashlib import sha256

import pytest

from symptomine.extraction.analyser import Analyser
from symptomine.extraction.clarity import is_clear
from symptomine.extraction.manifest import GATE_WEIGHTS, STATED_FREQUENCY_AT, WEIGHTS
from symptomine.extraction.relations.stance import Network
from symptomine.literature.document import Document

SELECTED_BY_SYMPTOM = "Pulmonary embolism was found in 17.3% of patients admitted for syncope."


def stances(ask, text, disease):
    relations = ask("annotate_text", text=text, include_unrelated=True)["relations"]
    return {
        text[r["symptom"]["start"] : r["symptom"]["end"]]: r["stance"]
        for r in relations
        if text[r["disease"]["start"] : r["disease"]["end"]] == disease
    }


@pytest.mark.parametrize(
    ("text", "disease", "expected"),
    [
        ("Late-onset Pompe disease (LOPD) is rare. LOPD causes fatigue.", "LOPD",
         {"fatigue": "supports"}),
        ("Patients with asthma had wheezing but no rash or fever.", "asthma",
         {"wheezing": "supports", "rash": "negated", "fever": "negated"}),
        ("In patients with migraine, topiramate caused paresthesia.", "migraine",
         {"paresthesia": "treatment_effect"}),
        ("Hypertension is a risk factor for stroke.", "stroke", {"Hypertension": "unrelated"}),
        ("Hypertension is a risk factor for stroke.", "Hypertension", {"stroke": "unrelated"}),
        ("We asked whether gout might cause tinnitus.", "gout", {"tinnitus": "hedged"}),
        pytest.param(SELECTED_BY_SYMPTOM, "Pulmonary embolism", {"syncope": "unrelated"},
                     marks=pytest.mark.xfail(strict=True, reason="read as doubtful support")),
        ("Fever was not observed in patients with asthma.", "asthma", {"Fever": "negated"}),
        ("A 60-year-old man with gout had no fever.", "gout", {"fever": "negated"}),
        ("No patient with gout had fever.", "gout", {"fever": "negated"}),
        ("Gout may present with fever.", "Gout", {"fever": "supports"}),
        ("We excluded those with gout, headache or anemia.", "gout",
         {"headache": "unrelated", "anemia": "unrelated"}),
    ],
)  # fmt: skip
def test_stances(ask, text, disease, expected):
    assert stances(ask, text, disease) == expected


def test_a_group_selected_by_its_symptom_gives_no_clear_quote(vocabulary):
    [entry] = Analyser(vocabulary).extract([Document("PMID:1", "", SELECTED_BY_SYMPTOM)])
    assert entry.associations
    assert not any(map(is_clear, entry.associations))


def test_cues_and_mentions_have_exact_offsets_after_an_emoji(ask):
    text = "😀 Patients with asthma had no rash."
    result = ask("annotate_text", text=text)
    asthma, rash = result["mentions"]
    assert (asthma["id"], asthma["negated"]) == ("MONDO:0004979", False)
    assert (text[rash["start"] : rash["end"]], rash["negated"]) == ("rash", True)
    assert rash["cue"] == result["relations"][0]["cue"] == {"text": "no", "start": 27, "end": 29}


def test_a_sentence_on_animals_is_flagged(ask):
    result = ask(
        "annotate_text", text="Mice with colitis developed diarrhea.", include_unrelated=True
    )
    assert [relation["preclinical"] for relation in result["relations"]] == [True]


def test_a_judgement_does_not_depend_on_the_rest_of_the_batch(ask):
    sentence = "Gout is marked by joint pain. "
    alone = ask("annotate_text", text=sentence)["relations"]
    among = ask("annotate_text", text=sentence + "Asthma is marked by dry cough. " * 40)[
        "relations"
    ]
    assert alone == among[:1] != []


def test_the_gate_changes_only_the_probabilities_of_unrelated_pairs(
    vocabulary, papers, monkeypatch
):
    lists = "We excluded those with gout, headache or anemia. Asthma, acne and scurvy were coded."
    texts = [*papers.values(), f"Methods\n{lists}"]
    documents = [Document(str(n), *text.split("\n", 1)) for n, text in enumerate(texts)]
    analyser = Analyser(vocabulary)

    def rows():
        return [row for entry in analyser.extract(documents) for row in entry.associations]

    gated = rows()
    monkeypatch.setattr("symptomine.extraction.relations.stance.GATE_BELOW", 0)
    changed = [(row, full) for row, full in zip(gated, rows(), strict=True) if row != full]
    assert changed
    for row, full in changed:
        assert row[:4] == full[:4]
        assert row.stance == "unrelated"
        assert row.probability <= STATED_FREQUENCY_AT


def test_the_gate_was_distilled_from_the_shipped_network():
    teacher = Network(GATE_WEIGHTS).metadata["teacher"]
    assert teacher == sha256(WEIGHTS.read_bytes()).hexdigest(), "Run `python -m training.gate`."


def test_the_weights_stay_small():
    assert WEIGHTS.stat().st_size < 25_000_000


def test_a_flood_of_pairs_is_cut_and_says_so(ask):
    result = ask("annotate_text", text="asthma, fever, " * 3000, include_unrelated=True)
    assert len(result["relations"]) == len(result["mentions"]) == 6000
    assert "offset=6000 gives the next" in result["notes"][0]
