import re
from importlib.resources import files

import pytest

from symptomine.literature.document import Document
from symptomine.queries.citations import Named
from symptomine.vocabulary.concept import Term
from symptomine.vocabulary.corrections import read_corrections
from symptomine.vocabulary.own_findings import OwnFinding, own_terms
from symptomine.vocabulary.resolution import resolve_finding
from symptomine.vocabulary.spelling import name_key
from training.terms import read_labels


def findings_in(annotator, text):
    sentences = annotator.annotate(Document("", abstract=text)).sentences
    return [m.concept.finding_name for s in sentences for m in s.mentions if m.concept.is_clinical]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("She had pain in the right lower quadrant.", ["Right lower quadrant pain"]),
        ("There was rebound tenderness.", ["Rebound tenderness"]),
        ("He reported morning stiffness.", ["Generalized morning stiffness"]),
        ("Tophi were seen.", ["Urate tophus"]),
        ("A visual aura came first.", ["Visual aura"]),
        ("The aura lasted an hour.", ["Aura"]),
        ("Regurgitation followed each meal.", ["Regurgitation"]),
        ("The valve showed regurgitation after a meal.", []),
        ("Regurgitation was graded.", []),
        ("Echocardiography showed two vegetations.", ["Cardiac valve vegetations"]),
        ("Ticks wait in low vegetation.", []),
    ],
)
def test_findings_as_clinicians_word_them(annotator, text, names):
    assert findings_in(annotator, text) == names


def test_every_own_finding_answers_to_its_id_and_names_and_has_a_place_in_hpo(vocabulary):
    for id, finding in read_corrections().findings.items():
        for query in (id, finding.name, *finding.synonyms):
            assert [c.id for c in vocabulary.by_id(query) or vocabulary.by_name(query)] == [id]
        assert any(above.startswith("HP:") for above in vocabulary.ancestors(id))


def test_an_own_finding_carries_its_parent_only_if_it_is_a_kind_of_it(vocabulary):
    assert "HP:0002027" in resolve_finding(vocabulary, "biliary colic").xrefs
    sign = resolve_finding(vocabulary, "Kernig's sign")
    assert sign.xrefs == (sign.id,)


def test_a_newer_hpo_term_of_the_same_name_takes_over():
    findings = {"SMN:1": OwnFinding("Aura", "symptom", "HP:1", [])}
    assert not next(own_terms(findings, [Term("HP:2", "Ataxia")])).is_obsolete
    assert next(own_terms(findings, [Term("HP:3", "aura")])).replaced_by == "HP:3"


@pytest.mark.parametrize("table", ["synonyms", "findings", "plain_names"])
def test_each_id_in_a_table_has_the_label_that_its_comment_gives(vocabulary, table):
    text = files("symptomine.vocabulary").joinpath(f"data/{table}.toml").read_text("utf-8")
    rows = re.findall(r'(?m)"((?:HP|SMN):\d+)"(?!.*parent =).* # (.+)$', text)
    assert len(rows) > 100
    wrong = [
        (id, label)
        for id, label in rows
        if name_key(label) != name_key(vocabulary.concept(id).finding_name)
    ]
    assert wrong == []


@pytest.mark.parametrize(
    ("name", "plain"),
    [
        ("pollakisuria", "Frequent urination"),
        ("hepatomegaly", "Enlarged liver"),
        ("anemia", "Low red blood cell count"),
        ("low back pain", None),
        ("fever", None),
    ],
)
def test_an_obscure_label_has_a_plain_one_beside_it(vocabulary, name, plain):
    named = Named.finding(resolve_finding(vocabulary, name))
    assert named.model_dump(exclude_defaults=True).get("plain_name") == plain


def test_every_mined_term_that_held_names_its_finding(vocabulary):
    held = {term: id for term, id in read_labels().items() if id}
    assert len(held) > 400
    named = {term: {c.finding_id for c in vocabulary.by_name(term)} for term in held}
    assert [term for term, id in held.items() if id not in named[term]] == []
