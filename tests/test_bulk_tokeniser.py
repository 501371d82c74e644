from dataclasses import fields

from hypothesis import given
from hypothesis import strategies as st

from symptomine.extraction.mentions import bulk_tokeniser
from symptomine.extraction.mentions.bulk_tokeniser import BulkTokeniser
from symptomine.extraction.mentions.tokens import Tokens
from symptomine.literature.document import Document

AWKWARD = [*" -\n\t.,'’s()/%+_‐\u0301\u00ad\u00a0\0\ud800😀é٣", "a", "A", "1", "25", "Crohn", "'s"]
DAMAGED = [*"¹ﬁ\u200b•:", "-\n", "\n- ", " - ", "fi ", "brosis", "ataxia", "hypo", "2,3"]
TEXTS = st.lists(st.sampled_from(AWKWARD + DAMAGED) | st.characters(), max_size=30).map("".join)
SHARED = BulkTokeniser()


def values(tokens):
    return [list(getattr(tokens, field.name)) for field in fields(Tokens)]


@given(st.lists(TEXTS, max_size=8))
def test_tokens_are_those_of_the_pattern_whatever_came_before(texts):
    assert list(map(values, SHARED.tokenise(texts))) == [values(Tokens(text)) for text in texts]


def test_long_texts_and_a_full_table_change_nothing(monkeypatch):
    monkeypatch.setattr(bulk_tokeniser, "_MOST_TOKENS", 2000)
    texts = [" ".join(f"w{n % 3000}." for n in range(size)) for size in (5, 20_000, 0, 3000, 9)]
    found = BulkTokeniser().tokenise(texts)
    assert list(map(values, found)) == [values(Tokens(text)) for text in texts]


def test_a_name_does_not_span_two_documents(annotator):
    documents = [Document("a", abstract="A lump in the breast"), Document("b", "cancer pain")]
    found = [
        [(m.concept.id, m.first, m.stop) for s in annotation.sentences for m in s.mentions]
        for annotation in [*annotator.annotate_all(documents), *map(annotator.annotate, documents)]
    ]
    assert found[:2] == found[2:]
    assert all(found)


def test_a_text_without_words_has_no_mentions(annotator):
    for text in ("", " ", "of the"):
        sentences = annotator.annotate(Document("a", abstract=text)).sentences
        assert [sentence.mentions for sentence in sentences] == [[]] * bool(text.strip())
