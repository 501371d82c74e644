"""Names as patients say them and as people type them."""

import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symptomine.errors import SymptomineError
from symptomine.literature.document import Document
from symptomine.queries.completion import complete
from symptomine.vocabulary import typed_names
from symptomine.vocabulary.complaints import complaint_names
from symptomine.vocabulary.resolution import resolve_disease, resolve_finding, similar
from symptomine.vocabulary.spelling import name_key
from symptomine.vocabulary.typed_names import rewordings

DATA = Path(typed_names.__file__).parent / "data"


def findings_in(annotator, text):
    sentences = annotator.annotate(Document("", abstract=text)).sentences
    return [m.concept.finding_name for sentence in sentences for m in sentence.mentions]


@pytest.mark.parametrize("table", ["lay_names", "typed_names", "complaints"])
def test_each_id_is_the_concept_that_its_comment_names(vocabulary, table):
    text = (DATA / f"{table}.toml").read_text("utf-8")
    rows = re.findall(r'^"(\S+)" = ".*" # (.*)$', text, re.MULTILINE)
    assert len(rows) == text.count('" = "') > 0
    for id, label in rows:
        concept = vocabulary.concept(id)
        assert label in (concept.name, concept.finding_name)


def test_no_lay_name_is_shared_with_another_concept(vocabulary):
    lay = tomllib.loads((DATA / "lay_names.toml").read_text("utf-8"))
    names = [name for names in lay.values() for name in names.split(";")]
    names += [
        n for _, n in complaint_names(tomllib.loads((DATA / "complaints.toml").read_text("utf-8")))
    ]
    assert [name for name in names if len(vocabulary.by_name(name)) > 1] == []


@pytest.mark.parametrize(
    ("text", "findings"),
    [
        ("My hair is falling out and I keep throwing up.", ["Alopecia", "Vomiting"]),
        ("It hurts to swallow, and her ankles are swollen.", ["Odynophagia", "Ankle swelling"]),
        ("I get pain in my left wrist, and my knee hurts.", ["Wrist pain", "Knee pain"]),
        ("We stored the sugar in a cold room for the runs.", []),
    ],
)
def test_lay_wordings_are_found_in_text_unless_they_are_everyday_words(annotator, text, findings):
    assert findings_in(annotator, text) == findings


@pytest.mark.parametrize(
    ("query", "label"),
    [
        ("sugar", "diabetes mellitus"),
        ("a cold", "common cold"),
        ("ms", "multiple sclerosis"),
        ("Crohns", "Crohn disease"),
        ("What are the symptoms of the flu?", "influenza"),
        ("lupus flare", "systemic lupus erythematosus"),
        ("Alport", "Alport syndrome"),
        ("Friedreich's", "Friedreich ataxia"),
        ("nephrotic", "nephrotic syndrome"),
    ],
)
def test_a_disease_is_taken_by_its_informal_name(vocabulary, query, label):
    assert resolve_disease(vocabulary, query).name == label


@pytest.mark.parametrize(
    ("query", "label"),
    [
        ("cant sleep", "Insomnia"),
        ("I have a really bad cough", "Cough"),
        ("sharp pain in my right hip", "Hip pain"),
        ("bad breath", "Halitosis"),
        ("temperature", "Fever"),
    ],
)
def test_a_finding_is_taken_in_a_patients_words(vocabulary, query, label):
    assert resolve_finding(vocabulary, query).finding_name == label


@pytest.mark.parametrize(
    ("word", "disease", "finding"),
    [
        ("anxiety", "anxiety disorder", "Anxiety"),
        ("eczema", "atopic eczema", "Eczematoid dermatitis"),
        ("anorexia", "anorexia nervosa", "Anorexia"),
    ],
)
def test_a_word_means_what_its_role_asks_for(vocabulary, word, disease, finding):
    assert resolve_disease(vocabulary, word).name == disease
    assert resolve_finding(vocabulary, word).finding_name == finding


@pytest.mark.parametrize(
    "query", ["Fanconi", "Smith", "child", "my bed", "chronic", "hepatitis F", "type 4 diabetes"]
)
def test_a_name_that_fits_no_one_disease_is_refused(vocabulary, query):
    with pytest.raises(SymptomineError):
        resolve_disease(vocabulary, query)


@pytest.mark.parametrize("query", ["no fever", "I have no cough", "not very itchy", "mild"])
def test_a_denial_or_a_bare_modifier_is_no_finding(vocabulary, query):
    with pytest.raises(SymptomineError):
        resolve_finding(vocabulary, query)


@settings(max_examples=200, derandomize=True)
@given(
    st.lists(st.sampled_from("I have a very bad no not my left pain symptoms of flare ?".split())),
    st.sampled_from(["disease", "symptom"]),
)
def test_rewording_only_drops_words_and_never_a_denial(words, role):
    query = " ".join(words)
    denials = [word for word in words if word in ("no", "not")]
    for wording in rewordings(query, role):
        assert set(wording.split()) <= set(words)
        assert [word for word in wording.split() if word in ("no", "not")] == denials


def test_no_typed_name_has_two_meanings_in_one_role():
    for table in tomllib.loads((DATA / "typed_names.toml").read_text("utf-8")).values():
        keys = [name_key(name) for names in table.values() for name in names.split(";")]
        assert len(keys) == len(set(keys))


@pytest.mark.parametrize(
    ("query", "first"), [("flue", "influenza"), ("pneumo", "pneumonia"), ("cancr", "cancer")]
)
def test_the_common_concept_is_suggested_first(vocabulary, query, first):
    assert similar(vocabulary, query, 5)[0].name == first


@pytest.mark.parametrize(("start", "first"), [("flu", "flu"), ("dia", "diabetes mellitus")])
def test_the_common_concept_is_completed_first(vocabulary, start, first):
    assert complete(vocabulary, start, diseases=True)[0] == first
