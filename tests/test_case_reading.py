"""A case, read from text or from a phenopacket."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symptomine.differential.case_text import read_case
from symptomine.differential.demographics import MAX_AGE, age_and_sex
from symptomine.differential.phenopacket import read_phenopacket
from symptomine.errors import SymptomineError


@pytest.mark.parametrize(
    ("text", "present", "past"),
    [
        ("A man with a history of asthma presents with fever.", ["Fever"], ["Asthma"]),
        ("She has a 3-day history of fever and cough.", ["Fever", "Cough"], []),
        ("A previously healthy boy has a cough.", ["Cough"], []),
        ("I had asthma as a child, and now I have a cough.", ["Cough"], ["Asthma"]),
        ("The cough began two years ago.", ["Cough"], []),
        ("He takes metoprolol for hypertension. He has a cough.", ["Cough"], ["Hypertension"]),
        ("History of present illness: cough.", ["Cough"], []),
        ("PMH:\n- asthma\n- gout\nExam: fever", ["Fever"], ["Asthma", "Gout"]),
    ],
)
def test_past_history_is_kept_apart(annotator, text, present, past):
    case = read_case(annotator, text)
    assert [[f.finding_name for f in kind] for kind in (case.present, case.past)] == [present, past]


def test_denied_suspected_and_relatives_findings_are_not_present(annotator):
    case = read_case(
        annotator,
        "Possible pneumonia. No rash or tick bite. Her father has gout. She keeps parrots.",
    )
    kinds = case.present, case.uncertain, case.absent[:1], case.others
    assert [[f.finding_name for f in kind] for kind in kinds] == [
        [], ["Pneumonia"], ["Skin rash"], ["Gout"],
    ]  # fmt: skip
    assert {"parrots", "tick", "gout"} & set(case.context.values()) == {"parrots"}


@pytest.mark.parametrize(
    ("text", "age", "sex"),
    [
        ("A 6-month-old girl and her 30-year-old mother", 0.5, "female"),
        ("34F with a cough", 34, "female"),
        ("I'm 52, male, and tired", 52, "male"),
        ("Age: 7\nSex: female", 7, "female"),
        ("My 3-year-old son has a rash", 3, "male"),
        ("A newborn is blue. He feeds poorly.", 0.01, "male"),
        ("I am 30 weeks pregnant", None, None),
        ("Fever of 102 F. My wife says she is worried.", None, None),
        ("102F since Monday", None, None),
        ("She is 5 years post transplant", None, "female"),
        ("I'm 2 hours into a migraine", None, None),
        ("I am 45 years and cough", 45, None),
    ],
)
def test_age_and_sex(text, age, sex):
    assert age_and_sex(text) == (age, sex)


@given(st.lists(st.sampled_from("I am aged 9 200 F - year old my son ( . \n".split(" "))))
def test_any_text_gives_a_possible_age(words):
    age, _ = age_and_sex(" ".join(words))
    assert age is None or 0 <= age <= MAX_AGE


def test_a_family_of_schema_2_gives_its_proband():
    def finding(symbol, status):
        variant = {"variation_descriptor": {"gene_context": {"symbol": symbol}}}
        return {"interpretation_status": status, "variant_interpretation": variant}

    found = [finding("FBN1", "CAUSATIVE"), finding("TTN", "REJECTED")]
    proband = {
        "subject": {"sex": "MALE", "time_at_last_encounter": {"age": {"iso8601duration": "P3Y6M"}}},
        "phenotypic_features": [
            {"type": {"id": "HP:1"}},
            {"type": {"id": "HP:2"}, "excluded": True},
        ],
        "interpretations": [{"diagnosis": {"genomic_interpretations": found}}],
    }
    assert read_phenopacket(json.dumps({"proband": proband}).encode()) == {
        "symptoms": ["HP:1"], "absent": ["HP:2"], "age": 3.5, "sex": "male", "genes": ["FBN1"],
    }  # fmt: skip


def test_schema_1_is_read():
    packet = {
        "subject": {"sex": "UNKNOWN_SEX", "ageAtCollection": {"age": "P14Y"}},
        "phenotypicFeatures": [{"type": {"id": "HP:1"}}, {"type": {"id": "HP:2"}, "negated": True}],
        "genes": [{"symbol": "DMD"}],
    }
    assert read_phenopacket(json.dumps(packet).encode()) == {
        "symptoms": ["HP:1"], "absent": ["HP:2"], "age": 14, "sex": None, "genes": ["DMD"],
    }  # fmt: skip


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"id: x", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"[]", "fields of a phenopacket"),
        (b'{"members": []}', "cohort"),
        (b'{"id": "x"}', "no observed phenotypic feature"),
    ],
    ids=range(5),
)
def test_another_file_gets_a_message(content, message):
    with pytest.raises(SymptomineError, match=message):
        read_phenopacket(content)


_KEYS = st.sampled_from("subject phenotypicFeatures type id genes sex ageAtCollection age".split())
_VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from(["HP:1", "P1Y", "P.Y"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_KEYS, inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=60)
@given(st.dictionaries(_KEYS, _VALUES, max_size=3))
def test_any_json_gives_findings_or_a_message(fields):
    packet = {"phenotypicFeatures": [{"type": {"id": "HP:1"}}]} | fields
    with suppress(SymptomineError):
        assert read_phenopacket(json.dumps(packet).encode())["symptoms"]
