"""A document's sentences, each with its mentions."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

from symptomine.extraction.assertions.scopes import mark_assertions
from symptomine.extraction.measurements.context import may_report_readings
from symptomine.extraction.measurements.findings import Measurements
from symptomine.extraction.mentions import coordination
from symptomine.extraction.mentions.abbreviations import find_abbreviations
from symptomine.extraction.mentions.bulk_tokeniser import BulkTokeniser
from symptomine.extraction.mentions.chinese import ChineseAnnotator, is_chinese
from symptomine.extraction.mentions.genes import GeneFinder
from symptomine.extraction.mentions.matcher import Matcher
from symptomine.extraction.mentions.mention import Mention, Sentence, Span
from symptomine.extraction.mentions.senses import has_clinical_sense
from symptomine.extraction.mentions.sentences import MAX_SENTENCE, split_sentences
from symptomine.extraction.mentions.tokens import Tokens
from symptomine.extraction.study import Study, names_animals, speaks_of_animals, study_of
from symptomine.literature.document import Document
from symptomine.literature.sections import section_opened_by
from symptomine.literature.table_text import StoredTable, tables_in
from symptomine.vocabulary.lexicon import Vocabulary

_NEOPLASM = "HP:0002664"  # Every tumour's name holds this term, which then adds nothing.


@dataclass(slots=True)
class Annotation:
    document: Document
    tokens: Tokens
    sentences: list[Sentence]
    study: Study
    is_chinese: bool = False
    # Each line of a table below its caption is a sentence with no mentions, since it is no prose.
    tables: Sequence[StoredTable] = ()

    @property
    def title(self) -> Sentence | None:
        has_title = self.sentences and self.sentences[0].span.end <= len(self.document.title)
        return self.sentences[0] if has_title else None


class Annotator:
    def __init__(
        self, vocabulary: Vocabulary, linker: Callable[[Tokens], list[Mention]] | None = None
    ) -> None:
        """If a linker is given, it finds the mentions instead of the matcher of names."""
        self.vocabulary = vocabulary
        self._linker = linker
        self._matcher = Matcher(vocabulary)
        self._genes = GeneFinder(vocabulary)
        self._tokeniser = BulkTokeniser()

    @cached_property
    def _chinese(self) -> ChineseAnnotator:
        return ChineseAnnotator(self.vocabulary)

    def annotate(self, document: Document) -> Annotation:
        return self.annotate_all([document])[0]

    def annotate_all(self, documents: Sequence[Document]) -> list[Annotation]:
        """Each stage takes all the documents in turn, which keeps its tables in the cache."""
        texts = [document.text for document in documents]
        in_chinese = list(map(is_chinese, texts))
        english = self._tokeniser.tokenise(
            [t for t, c in zip(texts, in_chinese, strict=True) if not c]
        )
        mentions = list(map(self._linker, english)) if self._linker else self._mentions(english)
        found = zip(english, mentions, strict=True)
        return [
            self._in_chinese(document) if chinese else self._in_english(document, *next(found))
            for document, chinese in zip(documents, in_chinese, strict=True)
        ]

    def _in_chinese(self, document: Document) -> Annotation:
        tokens, sentences = self._chinese.annotate(document.text, len(document.title))
        return Annotation(document, tokens, sentences, "other", is_chinese=True)

    def _in_english(
        self, document: Document, tokens: Tokens, mentions: list[Mention]
    ) -> Annotation:
        title_tokens = bisect_left(tokens.starts, len(document.title))
        study = study_of(document, tokens, title_tokens)
        if study == "definition":
            # A definition's title names the concept defined, whatever else its words match.
            subject = Mention(self.vocabulary.concept(document.id), 0, title_tokens)
            mentions = [subject, *(m for m in mentions if m.first >= title_tokens)]
        sentences, is_context = [], False
        body_start = len(tokens.text) - len(document.body)
        has_animals = study not in ("definition", "preclinical") and names_animals(tokens.spellings)
        has_readings = may_report_readings(tokens, study, bool(document.title))
        measurements = Measurements(self.vocabulary, tokens) if has_readings else None
        # A definition is about its own disease, whatever genes it names.
        genes = self._genes.find(tokens, mentions) if study != "definition" else []
        waiting = iter(mentions)
        mention = next(waiting, None)
        tables = list(tables_in(tokens.text, body_start)) if document.body else []
        spans, lines = _sentence_spans(tokens.text, document.title, tables)
        for number, (start, end) in enumerate(spans):
            first, stop = bisect_left(tokens.starts, start), bisect_left(tokens.starts, end)
            sentence = Sentence(number, Span(start, end), first, stop)
            sentences.append(sentence)
            if start in lines:
                sentence.preclinical = study == "preclinical"
                continue
            if start >= body_start and (section := section_opened_by(tokens.text[start:end])):
                is_context = section != "findings"
            sentence.is_context = is_context
            while mention and mention.first < stop:
                is_inside = first <= mention.first and mention.stop <= stop
                if is_inside and tokens.ends[mention.stop - 1] <= end:
                    sentence.mentions.append(mention)
                mention = next(waiting, None)
            if genes:
                self._genes.add_to(sentence, tokens, genes)
            sentence.preclinical = study == "preclinical" or (
                has_animals and speaks_of_animals(tokens.spellings[first:stop])
            )
            measured = measurements.add_to(sentence) if measurements else ()
            if sentence.mentions:
                mark_assertions(tokens, sentence)
            for reading in measured:
                # A cue elsewhere in the sentence cannot deny a number.
                reading.negation = reading.hedge = None
        return Annotation(document, tokens, sentences, study, tables=tables)

    def names(self, tokens: Tokens) -> list[Mention]:
        """The names that are spelled out in full."""
        return _in_clinical_sense(tokens, self._matcher.match([tokens])[0].mentions)

    def mentions(self, tokens: Tokens) -> list[Mention]:
        return self._mentions([tokens])[0]

    def _mentions(self, texts: list[Tokens]) -> list[list[Mention]]:
        found = []
        for tokens, (matched, taken) in zip(texts, self._matcher.match(texts), strict=True):
            names = _in_clinical_sense(tokens, matched)
            shorts = find_abbreviations(self.vocabulary, tokens, names, taken)
            mentions = coordination.expand(self._matcher, tokens, names)
            mentions += _in_clinical_sense(tokens, shorts)
            found.append(sorted(mentions, key=attrgetter("first")))
        return found

    def nested_findings(self, tokens: Tokens, mentions: list[Mention]) -> list[Mention]:
        """The HPO terms inside the name of a narrower term, or of a syndrome named for them."""
        spans = {(mention.first, mention.stop) for mention in mentions}
        return [
            inner
            for inner, outer in self._matcher.inside(tokens, mentions)
            if inner.concept.finding_id.startswith("HP:")
            and inner.concept.finding_id != _NEOPLASM
            and (inner.first, inner.stop) not in spans
            and (
                inner.concept.finding_id in self.vocabulary.ancestors(outer.concept.finding_id)
                or (outer.concept.is_rare and not outer.concept.finding_id.startswith("HP:"))
            )
        ]


def _in_clinical_sense(tokens: Tokens, mentions: list[Mention]) -> list[Mention]:
    return [mention for mention in mentions if has_clinical_sense(tokens, mention)]


def _sentence_spans(
    text: str, title: str, tables: Sequence[StoredTable]
) -> tuple[list[tuple[int, int]], set[int]]:
    """The spans of a document's sentences, and the starts of those that are lines of a table.

    The title is one sentence, even if it holds full stops.
    """
    spans = split_sentences(text, 0, len(title))
    if spans and len(title) <= MAX_SENTENCE:
        spans = [(spans[0][0], spans[-1][1])]
    done, lines = len(title), []
    for table in tables:
        spans += split_sentences(text, done, table.title.end)
        for line in (*table.header, *table.rows, *table.footnotes):
            is_short = len(line.text) <= MAX_SENTENCE
            pieces = (
                [(line.start, line.end)]
                if is_short
                else split_sentences(text, line.start, line.end)
            )
            spans += pieces
            lines += pieces
        done = table.end
    return spans + split_sentences(text, done), {start for start, _ in lines}
