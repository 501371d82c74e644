"""A name gets the concept that its site, its neighbours and its document call for, or none."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symptomine.extraction.mentions.disambiguation import Disambiguator, read_rules
from symptomine.extraction.mentions.sites import SITES
from symptomine.extraction.mentions.tokens import Tokens
from symptomine.literature.document import Document
from symptomine.vocabulary.corrections import read_corrections


@pytest.fixture(scope="module")
def found(mentions_in):
    """Each clinical mention of a text, by its words."""
    return lambda text: dict(mentions_in(text))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("There was edema of the gallbladder wall.", "edema"),
        ("Scans showed peritumoral edema.", "edema"),
        ("We saw edema of the stria vascularis.", "edema"),
        ("Intraplaque hemorrhage was common.", "hemorrhage"),
        ("The drug caused depression of synaptic activity.", "depression"),
        ("A weakness of our study is its size.", "weakness"),
        ("Nerves showed sympathetic hyperactivity.", "hyperactivity"),
        ("The defibrillator gave two shocks.", "shocks"),
        ("The tumor had aggressive behavior.", "aggressive behavior"),
        ("Swabs grew C. acnes and S. pneumoniae.", "acnes"),
        ("Swabs grew Klebsiella pneumoniae.", "pneumoniae"),
        ("Sputum grew M. tuberculosis.", "tuberculosis"),
        ("The angiogram had a goose-neck deformity.", "deformity"),
        ("They joined the Nordic Migraine Prevention Trial.", "Migraine"),
        ("We used the Oslo Scale for Anxiety.", "Anxiety"),
        ("Aspirin reduced platelet aggregation.", "platelet"),
        ("She had abnormal gastric emptying.", "abnormal gastric"),
        ("ULTRASOUND AIDS DIAGNOSIS IN ALL CASES.", "AIDS"),
        ("ULTRASOUND AIDS DIAGNOSIS IN ALL CASES.", "ALL"),
        ("The left PICA was clipped.", "PICA"),
        ("He had elevated intraocular pressure (IOP). IOP was then normal.", "IOP"),
    ],
)
def test_another_sense_gives_no_mention(found, text, words):
    assert [mention for mention in found(text) if words in mention] == []


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("She had edema of the left forearm.", "edema"),
        ("She had chest wall edema.", "edema"),
        ("She had edema of cardiac origin.", "edema"),
        ("The edema of heart failure is dependent.", "edema"),
        ("The depression of older adults is often missed.", "depression"),
        ("He felt nervous.", "anxiety"),
        ("He had cardiac cirrhosis.", "cirrhosis"),
        ("Fever and Apgar Score were noted.", "fever"),
        ("She had Mycobacterium tuberculosis infection.", "tuberculosis"),
        ("FEVER IN PATIENTS WITH AIDS.", "acquired immunodeficiency syndrome"),
        ("He had aggressive behavior and autism, and a tumor.", "aggressive behavior"),
        ("Her varices lay along the saphenous vein.", "varicose veins"),
        # These take the concept for the name and its site, or the one that the document settles.
        ("He had edema of the left cerebral hemisphere.", "cerebral edema"),
        ("She had spasm of the basilar artery.", "vasospasm"),
        ("He had bleeding of the jejunum.", "gastrointestinal hemorrhage"),
        ("He had portal hypertension. Later, varices appeared.", "esophageal and gastric varices"),
        ("Her fingers had swan-neck deformities.", "swan neck-like deformities of the fingers"),
        ("She had a lobular carcinoma of the prostate.", "prostate carcinoma"),
        ("She had renal, unusual and hepatic cysts.", "renal cyst"),
        ("There was blood in the stool.", "hematochezia"),
    ],
)
def test_the_right_sense_is_found(found, vocabulary, text, name):
    wanted = {concept.finding_id for concept in vocabulary.by_name(name)}
    assert wanted & {mention.concept.finding_id for mention in found(text).values()}


def test_a_bare_finding_recalls_the_site_that_the_document_gave_it(found):
    mentions = found("She had macular edema. Laser reduced the Edema, but not the pitting EDEMA.")
    assert mentions["Edema"].concept == mentions["macular edema"].concept
    assert mentions[list(mentions)[-1]].concept != mentions["macular edema"].concept


def test_a_tumour_keeps_its_site_through_the_document(found):
    mentions = found("We saw a fibroadenoma of the prostate. The fibroadenoma was small.")
    assert [m.concept.name for m in mentions.values() if "breast" in m.concept.name] == []


def test_capitals_in_a_title_make_no_proper_name(annotator):
    annotation = annotator.annotate(Document("x", title="A Large Migraine Cohort Study"))
    assert [m.concept.finding_name for m in annotation.title.mentions] == ["Migraine"]


@pytest.mark.parametrize(
    ("text", "short", "assumed"),
    [
        ("Distal branch aneurysms (DBAs) are rare. DBAs grow.", "DBAs", True),
        ("Severe recurrent headache (SRH) is rare. SRH lasts.", "SRH", False),
        ("Metastatic breast cancer (MBC) is common. MBC spreads.", "MBC", False),
        ("Fronto temporal type dementia (FTD) is rare. FTD runs in families.", "FTD", False),
    ],
)
def test_an_abbreviation_that_lost_its_modifier_is_only_assumed(found, text, short, assumed):
    assert found(text)[short].assumed == assumed


def test_the_rules_name_only_known_sites_and_concepts(vocabulary):
    rules, concept_named = read_rules(), Disambiguator(vocabulary).concept_named
    places = {place for site in SITES.values() for place in (site.kind, site.region)}
    assert {place for rule in rules for place in rule.at | rule.recalls} <= places
    assert [rule.means for rule in rules if rule.means and not concept_named(rule.means)] == []


def test_each_moved_name_reaches_its_concept(vocabulary):
    entries = [entry for listed in read_corrections().foreign_names.values() for entry in listed]
    moves = [entry.split(" -> ") for entry in entries if " -> " in entry]
    assert moves
    assert [a for a, b in moves if not {*vocabulary.by_name(a)} & {*vocabulary.by_name(b)}] == []


WORDS = "edema bleeding of in the liver wall gastric soft fibroadenoma varices Study P . acnes -"


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=9))
def test_names_stay_in_order_and_apart(annotator, words):
    tokens = Tokens(" ".join(words))
    names = annotator.names(tokens)
    assert all(0 <= name.first < name.stop <= len(tokens) for name in names)
    assert all(one.stop <= other.first for one, other in pairwise(names))
