import pytest
from hypothesis import given
from hypothesis import strategies as st

from evals.negation import judgements
from symptomine.extraction.mentions.sentences import MAX_SENTENCE, split_sentences
from symptomine.extraction.mentions.tokens import Tokens
from symptomine.literature.document import Document


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("She had diarrhoea, oedema and headaches.", ["Diarrhea", "Edema", "Headache"]),
        ("Parkinson’s", ["Parkinson disease"]),
        ("Guillain-Barre", ["Guillain-Barre syndrome"]),
        ("Sjo\u0308gren's syndrome", ["Sjogren syndrome"]),
        ("There was shortness of the thumbs.", ["Short thumb"]),
        ("He was ataxic and febrile.", ["Ataxia", "Fever"]),
        ("respiratory compromise or arrest", ["Respiratory insufficiency", "Respiratory arrest"]),
        ("weakness and wasting of the limbs", ["Limb muscle weakness", "Skeletal muscle atrophy"]),
        ("abdominal and chest pain", ["Abdominal pain", "Chest pain"]),
        ("He had muscle weakness and pain.", ["Muscle weakness", "Pain"]),
        ("She had pain in the left shoulder.", ["Shoulder pain"]),
        ("Levels of creatine kinase in serum were high.",
         ["Elevated circulating creatine kinase concentration"]),
        ("cancer in lung transplant recipients", ["Neoplasm"]),
        ("She reported poor concentration.", ["Short attention span"]),
    ],
)  # fmt: skip
def test_names_in_their_many_forms(mentions_in, text, names):
    assert [mention.concept.finding_name for _, mention in mentions_in(text)] == names


@pytest.mark.parametrize(
    "text",
    [
        "Cultures were negative. The course was chronic. The child had a cold arm.",
        "Fine-needle aspiration, stroke volume, Glasgow Coma Scale, tumor necrosis factor",
        "The Fatigue Severity Scale and an anti-epileptic, asthma-like agent",
        "The outcome was poor, a problem of lack of funds and a deficiency of staff.",
        "The 95% CI and the OR were given for ICD-10 codes.",
        "We studied physical education (PE). PE was daily.",
    ],
)
def test_everyday_words_and_wrong_senses_are_left_alone(mentions_in, text):
    assert [words for words, _ in mentions_in(text)] == []


def test_a_defined_abbreviation_is_its_long_form(mentions_in):
    mentions = mentions_in("Late-onset Pompe disease (LOPD) is rare. LOPD causes fatigue.")
    assert [words for words, _ in mentions][1:] == ["LOPD", "LOPD", "fatigue"]
    assert len({mention.concept.id for _, mention in mentions[:3]}) == 1


def test_a_definition_beats_the_usual_sense_and_a_guess_is_marked(mentions_in):
    *_, (_, defined) = mentions_in("Atopic dermatitis (AD) is common. AD itches")[:3]
    assert (defined.concept.name, defined.assumed) == ("atopic eczema", False)
    [(_, guessed)] = mentions_in("Patients with AD were seen.")
    assert (guessed.concept.name, guessed.assumed) == ("Alzheimer disease", True)


@pytest.mark.parametrize(
    ("text", "negated"),
    [
        ("Patients with asthma had wheezing but no rash or fever.", ["rash", "fever"]),
        ("Steroids did not relieve the headache.", []),
        ("The child is negative for ataxia.", ["ataxia"]),
        ("RESULTS: No further seizures occurred.", ["seizures"]),
        ("There was no change in headache.", []),
        ("Migraine without aura causes nausea.", []),
        ("Children with or without fever had cough.", []),
        ("Fever was not observed in patients with lupus nephritis.", ["Fever"]),
        ("No fever was seen in patients with asthma.", ["fever"]),
        ("He had fever and rash was absent.", ["rash"]),
        ("She didn't have nausea and was seizure-free.", ["nausea", "seizure"]),
        ("Inhaled NO improved dyspnea.", []),
        ("Rule out pneumonia.", []),
    ],
)
def test_negation(mentions_in, text, negated):
    assert [words for words, mention in mentions_in(text) if mention.negation] == negated


def test_hedging(mentions_in):
    assert [w for w, m in mentions_in("He had cough; pneumonia was suspected.") if m.hedge] == [
        "pneumonia"
    ]


def test_negation_on_the_negex_kit(shared_data):
    pairs = list(judgements(shared_data / "gold"))
    assert 2 * pairs.count((True, True)) / sum(said + true for said, true in pairs) >= 0.90


@pytest.mark.parametrize(
    ("document", "study"),
    [
        (Document("x", "Colitis in mice", "They lost weight."), "preclinical"),
        (Document("x", "Uveitis in two cats", "Both recovered."), "preclinical"),
        (Document("x", "Colitis", "Weight fell.", mesh=("Animals",)), "preclinical"),
        (Document("x", "Growth", "A cell line was transfected in vitro."), "preclinical"),
        (Document("x", "Sepsis after a dog bite", "A 9-year-old boy had fever."), "case_report"),
        (Document("x", "Calves and pain", "Adults had pain in the calf."), "other"),
    ],
)
def test_study_types(annotator, document, study):
    assert annotator.annotate(document).study == study


@pytest.mark.parametrize(
    "sentences",
    [
        ["E. coli grew (Fig. 2), e.g. at 3.5 h vs. 4 h.", "mRNA rose."],
        ["See Smith et al. 2010 for no. 5.", "It held!", "Did it?"],
        ["A wrapped\nline goes on.", "RESULTS: None."],
        ["We asked about anxiety", "MATERIALS AND METHODS: Ten came."],
    ],
)
def test_sentence_splitting(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in split_sentences(text)] == sentences


PIECES = st.sampled_from(
    [*"fever no and or chest pain of the left ( ) AD (AD) . , - 😀 é 's A İ .;".split(), "\n"]
)
TEXTS = st.one_of(st.text(), st.lists(PIECES).map(" ".join), st.lists(PIECES).map("".join))


@given(TEXTS, st.integers(1, 200))
def test_sentences_hold_every_word_once_and_stay_bounded(piece, times):
    text = piece * times
    spans = split_sentences(text)
    assert "".join("".join(text[start:end].split()) for start, end in spans) == "".join(
        text.split()
    )
    assert all(0 < end - start <= MAX_SENTENCE for start, end in spans)


@given(TEXTS, TEXTS)
def test_every_mention_and_statement_lies_inside_its_sentence(library, title, abstract):
    [(annotation, statements)] = library.analyser.analyse([Document("x", title, abstract)])
    for sentence in annotation.sentences:
        for mention in sentence.mentions:
            start, end = mention.span(annotation.tokens)
            assert sentence.span.start <= start < end <= sentence.span.end
    assert all(
        statement.finding in statement.candidate.sentence.mentions for statement in statements
    )


def test_a_catalogues_inverted_name_is_not_read_across_a_list(annotator):
    found = annotator.mentions(Tokens("They had tremor, postural instability and rigidity."))
    assert [m.concept.finding_name for m in found] == ["Tremor", "Postural instability", "Rigidity"]
