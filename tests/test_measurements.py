"""A number gives its finding only when it is one patient's abnormal reading."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symptomine.extraction.measurements.quantities import names
from symptomine.extraction.measurements.values import number_of, unit_key
from symptomine.extraction.patients import patients_in
from symptomine.literature.document import Document


def readings(annotator, text, title=""):
    annotation = annotator.annotate(Document("x", title, text))
    mentions = [mention for sentence in annotation.sentences for mention in sentence.mentions]
    written = [(annotation.tokens.text[slice(*m.span(annotation.tokens))], m) for m in mentions]
    return [(words, m) for words, m in written if words[-1:] and any(map(str.isdigit, words))]


def findings(annotator, text, title=""):
    return [mention.concept.finding_name for _, mention in readings(annotator, text, title)]


@pytest.mark.parametrize(
    ("text", "finding"),
    [
        ("Platelets were 31,000/µL.", "Thrombocytopenia"),
        ("Her platelet count was 31 × 10⁹/L.", "Thrombocytopenia"),
        ("Her platelet count was 31x10(9)/l.", "Thrombocytopenia"),
        ("Her platelet count was 31 000 per cubic millimeter.", "Thrombocytopenia"),
        ("Platelets 31,000/mm3 (normal 150-400).", "Thrombocytopenia"),
        ("Platelets: 900", "Thrombocytosis"),
        ("Haemoglobin was 7,1 g/dl.", "Anemia"),
        ("Haemoglobin (Hb) fell from 130 to 71 g/L.", "Anemia"),
        ("A 50-year-old man had a hemoglobin of 11.8 g/dL.", "Anemia"),
        ("His temperature is 39.2°C (102.6°F).", "Fever"),
        ("Temp 103 F", "Fever"),
        ("Her blood pressure was 138/104 mm Hg.", "Hypertension"),
        ("BP 74/40, and she was pale.", "Hypotension"),
        ("A 40-year-old has a pulse of 140/min.", "Tachycardia"),
        ("Sodium was 134 mmol/L (normal 136-145).", "Hyponatremia"),
        ("Na+: 121 mEq/L", "Hyponatremia"),
        ("Her TSH was <0.01 mIU/L.", "Decreased thyroid-stimulating hormone level"),
        ("Her full-scale IQ was 52.", "Intellectual disability"),
        ("His height was 101 cm (-3.4 SD).", "Short stature"),
        ("Head circumference was 3 SD below the mean.", "Microcephaly"),
        ("Her head circumference was above the 97th percentile.", "Macrocephaly"),
        ("The CSF was clear, and serum glucose was 2.1 mmol/L.", "Hypoglycemia"),
    ],
)
def test_an_abnormal_reading_gives_its_finding(annotator, text, finding):
    assert findings(annotator, text) == [finding]


@pytest.mark.parametrize(
    "text",
    [
        "Her temperature was 36.9 °C and her platelets 240 x 10^9/L.",
        "A 2-month-old girl has a pulse of 140/min.",
        "The baby had a pulse of 140/min.",
        "A 30-year-old woman is in labour, and the fetal heart rate is 150/min.",
        "A 50-year-old woman had a hemoglobin of 11.8 g/dL.",
        "ALT was 75 U/L (ref <80).",
        "Glucose was 30.",
        "The mean hemoglobin was 8.1 g/dL.",
        "We enrolled patients with BMI > 30.",
        "A platelet count <100 x 10^9/L was defined as low.",
        "Her hemoglobin fell by 2 g/dL.",
        "She had a drop of hemoglobin of 3 g/dL.",
        "Her hemoglobin dropped 3 g/dL.",
        "On warfarin, her INR was 2.5.",
        "The target was an INR of 2.5.",
        "She took diclofenac and potassium 2 g daily.",
        "CSF showed a protein of 90 mg/dL and glucose of 20 mg/dL.",
        "A lumbar puncture was done. Glucose was 20 mg/dL.",
        "Urine\nSodium 110 mEq/L",
        "Plates were incubated at a temperature of 42 °C.",
        "She had thrombocytopenia (platelets 20,000/µL).",
        "She never had a temperature above 38.5 °C.",
        "The cells held EMA and CK-7.",
        "Neutrophils were 80%.",
        "His height was 3 SD.",
    ],
)
def test_a_normal_or_doubtful_number_gives_none(annotator, text):
    assert findings(annotator, text) == []


def test_a_reading_spans_name_to_unit_and_is_an_affirmed_finding_only(annotator):
    text = "There was no rash, cough, or oedema, and a haemoglobin of 6.1 g/dL (N: 12-16)."
    [(words, mention)] = readings(annotator, text)
    assert words == "haemoglobin of 6.1 g/dL"
    assert not mention.negation
    assert not mention.concept.is_disease


def test_a_study_of_a_group_has_no_readings(annotator):
    assert findings(annotator, "Hemoglobin was 8.1 g/dL.", "A survey of three clinics") == []
    assert findings(annotator, "Hemoglobin was 8.1 g/dL.", "Scurvy: a case report") == ["Anemia"]


def test_the_table_names_known_findings_and_readable_units(vocabulary):
    for quantity in {q for named in names().values() for name in named for q in name.quantities}:
        assert all(unit_key(unit) == unit for unit in quantity.units)
        assert all(vocabulary.known(x.finding) for x in (quantity.low, quantity.high) if x)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A sixty-two-year-old Irish man", [(62, "male")]),
        ("A 6-month-old girl and her 30-year-old mother", [(0.5, "female")]),
        ("45 yo F with cough", [(45, "female")]),
        ("A boy aged 7 years", [(7, "male")]),
        ("A 20-year-old student came. She coughed.", [(20, "female")]),
        ("An old scar, and a 3-fold rise in those aged 40", []),
    ],
)
def test_a_case_has_its_age_and_sex(text, expected):
    assert [(patient.years, patient.sex) for patient in patients_in(text)] == expected


@given(st.integers(0, 9_999_999), st.sampled_from([",", " ", ""]))
@settings(derandomize=True, max_examples=50)
def test_thousands_are_read_with_any_separator(number, separator):
    assert number_of(f"{number:,}".replace(",", separator)) == number


_PIECES = (
    "Hb|platelets|BP|height| was | |(|)|<|-|/|,|.|0|7|120|000|g/dL|SD|x10|normal |\n|-year-old"
)


@given(st.lists(st.sampled_from(_PIECES.split("|")), max_size=14))
@settings(derandomize=True, max_examples=300, deadline=None)
def test_mentions_stay_in_order_and_in_their_sentence(annotator, pieces):
    for sentence in annotator.annotate(Document("x", "", "Hb " + "".join(pieces))).sentences:
        assert all(sentence.first <= m.first < m.stop <= sentence.stop for m in sentence.mentions)
        assert sentence.mentions == sorted(sentence.mentions, key=lambda m: m.first)
