"""Words get the concept that a physician would give them, in text and as arguments."""

from types import SimpleNamespace

import pytest

from symptomine.counting.families import subtypes_of
from symptomine.errors import SymptomineError
from symptomine.literature.document import Document
from symptomine.ranking.near_duplicates import grouped
from symptomine.vocabulary.alike_findings import read_alike
from symptomine.vocabulary.resolution import resolve_disease, resolve_finding


@pytest.fixture(scope="module")
def findings(annotator):
    def findings(text):
        sentences = annotator.annotate(Document("x", abstract=text)).sentences
        return {m.concept.finding_name for sentence in sentences for m in sentence.mentions}

    return findings


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (
            "After a pneumothorax, CT found bullae.",
            "Pulmonary bulla",
            "Abnormal blistering of the skin",
        ),
        ("He had a cerebrovascular hemorrhage.", "Intracranial hemorrhage", "Abnormal bleeding"),
        ("Bleeding from the varices recurred.", "Gastrointestinal hemorrhage", "Abnormal bleeding"),
        ("She complained of fatigue and weakness.", "Asthenia", "Muscle weakness"),
        ("Her myopathy gave fatigue and weakness.", "Muscle weakness", "Asthenia"),
        ("His epilepsy brought drop attacks.", "Atonic seizure", "Syncope"),
        ("Her pyelonephritis left scars.", "Renal scarring", "Scarring"),
        ("The fetus had hydrops.", "Hydrops fetalis", "Edema"),
        ("His uveitis began with redness.", "Red eye", "Erythema"),
        ("The baby had exomphalos.", "Omphalocele", "Umbilical hernia"),
        ("She had a sudden cardiac arrest.", "Cardiac arrest", "Aborted sudden cardiac death"),
        (
            "Echo found dilation of the left ventricle.",
            "Left ventricular dilatation",
            "Ventriculomegaly",
        ),
        ("He woke with paralysis of the left leg.", "Paralysis", "Paraplegia"),
        ("He had odd ears, and giant cell tumors.", "Giant cell tumor", "Neoplasm of the ear"),
        (
            "She had muscle atrophy and abnormal posture.",
            "Skeletal muscle atrophy",
            "Abnormality of the musculature",
        ),
        ("Two sisters had cardiomyopathy and cataracts.", "Cataract", "Sengers syndrome"),
    ],
)
def test_the_surroundings_decide_between_two_findings(findings, text, right, wrong):
    assert findings(text) & {right, wrong} == {right}


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("The aneurysm was clipped a day after the hemorrhage.", "Abnormal bleeding"),
        ("There was edema of the stomach wall.", "Abdominal distention"),
        ("He had hypopigmentation of the eyes.", "Red eye"),
        ("The cornea had Haab's striae.", "Striae distensae"),
        ("The putamen had increased iron.", "Increased circulating iron concentration"),
        ("The radius healed with malrotation.", "Intestinal malrotation"),
    ],
)
def test_a_word_at_another_site_is_not_the_finding(findings, text, wrong):
    assert wrong not in findings(text)


def test_findings_that_are_alike_share_a_line(vocabulary):
    names = ["Conjunctivitis", "Fever", "Conjunctival hyperemia"]
    ranked = [SimpleNamespace(finding=resolve_finding(vocabulary, n), papers=9) for n in names]
    assert grouped(vocabulary, ranked) == [[ranked[0], ranked[2]], [ranked[1]]]
    assert [id for id in read_alike() if vocabulary.concept(id).finding_id != id] == []


def test_two_names_for_one_finding_count_as_one(vocabulary):
    one, other = (resolve_finding(vocabulary, name) for name in ("taste disorders", "HP:0000223"))
    assert one.finding_id == other.finding_id


@pytest.mark.parametrize(
    ("parent", "syndrome", "form"),
    [
        ("restrictive cardiomyopathy", "Pompe disease", "endomyocardial fibrosis"),
        ("cardiomyopathy", "AL amyloidosis", "dilated cardiomyopathy"),
        ("primary ovarian failure", "Turner syndrome", "premature menopause"),
        ("inflammatory bowel disease", "Clostridium difficile colitis", "Crohn ileitis"),
        ("osteonecrosis", "Gaucher disease type I", "avascular necrosis"),
    ],
)
def test_a_disease_is_no_subtype_of_its_manifestation(vocabulary, parent, syndrome, form):
    parent, syndrome, form = (resolve_disease(vocabulary, n).id for n in (parent, syndrome, form))
    assert subtypes_of(vocabulary, parent) & {syndrome, form} == {form}


@pytest.mark.parametrize("word", ["cat", "Cat", "pad", "dress", "son"])
def test_an_everyday_word_only_suggests_its_abbreviation(vocabulary, word):
    with pytest.raises(SymptomineError, match="Did you mean") as refusal:
        resolve_disease(vocabulary, word)
    assert resolve_disease(vocabulary, word.upper()).id in str(refusal.value)


@pytest.mark.parametrize("short", ["copd", "ms", "als", "aids", "pots"])
def test_other_abbreviations_work_in_lower_case(vocabulary, short):
    assert resolve_disease(vocabulary, short) == resolve_disease(vocabulary, short.upper())
