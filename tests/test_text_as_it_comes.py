"""Citation numbers, split words and lists, as PDFs and web pages have them."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symptomine.extraction.mentions.sentences import MAX_SENTENCE, split_sentences
from symptomine.extraction.mentions.tokens import Tokens


def sentences_of(text):
    return [text[start:end] for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    "citation", ["7", "7,8", "7, 8", "12–14", "[3-5]", "[3][4]", "(12)", "¹²", "¹˒²", "³⁻⁵"]
)
@pytest.mark.parametrize("first", ["Mumps hurts.", "It is rare (5%).", "She had ALS."])
def test_a_citation_number_stays_with_the_sentence_that_it_ends(first, citation):
    assert sentences_of(f"{first}{citation} Croup barks.") == [first + citation, "Croup barks."]


@pytest.mark.parametrize(
    "text",
    [
        "We gave 0.5 Units of it.",
        "It was c.35 G>A in both.",
        "See Fig.2 Panel B and no.5 There.",
        "It spreads to the\nAchilles tendon in Charcot-\nMarie-Tooth disease.",
        "The boy whom we saw last spring had a severe\nGuillain-Barre syndrome, which was slow to"
        " improve\nafter treatment.",
    ],
)
def test_other_numbers_and_wrapped_lines_end_no_sentence(text):
    assert sentences_of(text) == [text]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("myopia2 and kyphosis3,4.", "myopia and kyphosis ."),
        ("ataxia12-14, pain5 and Crohn's6", "ataxia , pain and Crohn's"),
        ("ataxia¹² or ALS³⁻⁵.⁶", "ataxia or ALS ."),
        ("lympho-\nedema and hypo-\r\ntonia", "lymphoedema and hypotonia"),
        ("dys- \n phagia, vom- iting, head-\nache", "dysphagia , vomiting , headache"),
        ("trem-\nor and SPLENO-\nMEGALY", "tremor and SPLENOMEGALY"),
        ("nys\xadtag\xadmus and ata\u200bxia\u2060.", "nystagmus and ataxia ."),
        ("sco\xad\nliosis12", "scoliosis"),
        ("low-\nset, X-\nlinked, tonic-\nclonic", "low set , X linked , tonic clonic"),
        ("upper- and lower-limb, hypo-\nor hyper", "upper - and lower limb , hypo - or hyper"),
        ("cystic ﬁ brosis, insuﬃ ciency", "cystic fibrosis , insufficiency"),
        ("dif ﬁ culty in ﬂ exion, re ﬂ ux", "difficulty in flexion , reflux"),
        ("stiﬀ neck, stiﬀ ness, in ﬂ ammation", "stiﬀ neck , stiffness , inflammation"),
        ("defi ciency, 90 fl at first", "deficiency , 90 fl at first"),
        ("chest\xa0pain\u2009now", "chest pain now"),
    ],
)
def test_words_are_read_as_they_were_before_typesetting(text, read):
    assert " ".join(Tokens(text).raw) == read


def test_numbers_that_belong_to_a_name_stay():
    words = "type2 CD4 IL6 SCA3 COVID19 covid19 p53 0.5 Foxp3 mecp2 connexin26 beta2 m² mm³ 10⁹"
    assert Tokens(words).raw == words.split()


def test_a_repaired_name_keeps_its_place_in_the_text(mentions_in):
    found = dict(mentions_in("She had leuko-\npenia,¹ low-\nset ears and myopia3,4."))
    assert list(found) == ["leuko-\npenia", "low-\nset ears", "myopia"]


@pytest.mark.parametrize("markers", ["- - -", "* * *", "• • •", "1. 2. 3.", "a) b) c)", "  "])
@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n"])
def test_a_list_is_one_sentence_with_its_lead_in(mentions_in, markers, gap):
    items = zip(markers.split(" "), ["No fever", "Chest", "Pain"], strict=True)
    listed = "Its signs are:\n\n" + gap.join(f"{marker} {item}".strip() for marker, item in items)
    text = f"It is rare. {listed}{gap}Asthma causes wheezing."
    assert sentences_of(text) == ["It is rare.", listed, "Asthma causes wheezing."]
    assert " ".join(Tokens(listed).raw) == "Its signs are : No fever ; Chest ; Pain"
    found = dict(mentions_in(listed))
    assert {words: bool(m.negation) for words, m in found.items()} == {"fever": True, "Pain": False}


@pytest.mark.parametrize(
    "sentences",
    [
        ["Signs include - A rash - Sore eyes - Weak legs", " Treatments include rest."],
        ["Signs include\n- a rash that\n  spreads\n- sore eyes.", "\nRest helps."],
        ["Look for:\nA rash\nSore eyes", "\n\nOther problems", "\nRest helps."],
        ["Look for:\n\nA rash\n\nSore eyes", "\n\nTreatment", "\n\nRest helps."],
        ["We saw this:", "\nThe boy had severe chest\npain at night."],
        ["Signs are:\nA lump.\nA dimple. It may itch.\nSore skin.", "\nGout is common."],
        ["Results:", "\n\n- Ten came", "\n- Two left"],
        ["Types are:\n- Type 1.", " It itches.", "\n- Type 2.", " It hurts."],
    ],
)
def test_where_a_list_ends(sentences):
    assert sentences_of("".join(sentences)) == [sentence.strip() for sentence in sentences]


def test_a_long_list_is_cut_between_items():
    sentences = sentences_of("Signs are:" + "\n- a sore and swollen knee" * 80)
    assert len(sentences) == 2
    assert all(s.endswith("knee") and len(s) <= MAX_SENTENCE for s in sentences)


@pytest.mark.parametrize(
    "lead_in", ["He denied:", "She had none of the following:", "The following were absent:"]
)
def test_a_negation_in_the_lead_in_reaches_every_item(mentions_in, lead_in):
    found = dict(mentions_in(f"{lead_in}\n- fever\n- cough at night\n- nausea\n\nHe had gout."))
    negated = [words for words, m in found.items() if m.negation]
    assert negated == ["fever", "cough at night", "nausea"]


PIECES = [*"\n\n -:.•¹ﬁ\xad\u200b2,", "- ", "\n- ", "1. ", "ataxia", "Pain", "fi", "are", "hypo"]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_tokens_and_sentences_stay_in_order_and_apart(text):
    tokens, sentences = Tokens(text), split_sentences(text)
    for spans in (list(zip(tokens.starts, tokens.ends, strict=True)), sentences):
        assert all(0 <= start < end <= len(text) for start, end in spans)
        assert all(left[1] <= right[0] for left, right in pairwise(spans))
    assert "".join("".join(sentences_of(text)).split()) == "".join(text.split())
