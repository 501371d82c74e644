"""The pairs of disease and finding in a document that the stance model must judge."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from symptomine.extraction.annotator import Annotation
from symptomine.extraction.mentions.mention import Mention, Sentence
from symptomine.extraction.mentions.tokens import Tokens, word_set
from symptomine.vocabulary.concept import PHENOTYPE_PREFIXES, Concept
from symptomine.vocabulary.lexicon import Vocabulary

# The limit is for speed: each topic adds a candidate for every sentence that has a finding.
_MAX_TOPICS = 3
# A sentence that names more diseases is only a list of them, so the rest are skipped.
MAX_DISEASES = 8
_GENERAL_VERBS = word_set("is cause can may lead present produce result often usually typically")


class Topic(NamedTuple):
    """A disease that a document is about."""

    named_in: Sentence
    mentions: list[Mention]
    times_named: int
    is_main: bool
    rivals: int


@dataclass(slots=True, eq=False)
class RelationCandidate:
    """One sentence and one disease, with the findings that the sentence may give the disease."""

    annotation: Annotation
    sentence: Sentence
    diseases: list[Mention]
    findings: list[Mention]
    # Set when the sentence does not name the disease, which is carried over from another.
    topic: Topic | None = None

    @property
    def named_in(self) -> Sentence:
        return self.topic.named_in if self.topic else self.sentence

    @property
    def is_carried(self) -> bool:
        return self.topic is not None

    def can_cite(self, finding: Mention) -> bool:
        """Whether a pair may be stored: it has no guessed abbreviation and no vague finding."""
        return not (self.diseases[0].assumed or finding.assumed or finding.concept.is_vague)


def candidates_of(annotation: Annotation, vocabulary: Vocabulary) -> Iterator[RelationCandidate]:
    topics = _topics(annotation, vocabulary)
    subject = annotation.document.id if annotation.study == "definition" else None
    for sentence in annotation.sentences:
        clinical = [mention for mention in sentence.mentions if mention.concept.is_clinical]
        if not clinical:
            continue
        named: dict[str, list[Mention]] = {}
        for mention in clinical:
            # A definition describes only its own disease: "An asthma that ..." defines a subtype.
            if mention.concept.is_disease and subject in (None, mention.concept.id):
                named.setdefault(mention.concept.id, []).append(mention)
        for id, diseases in list(named.items())[:MAX_DISEASES]:
            findings = [
                mention
                for mention in clinical
                if mention.concept.id != id
                and not mention.concept.gene
                and id not in vocabulary.ancestors(mention.concept.id)
                and not any(mention.overlaps(disease) for disease in diseases)
            ]
            if findings:
                yield RelationCandidate(annotation, sentence, diseases, findings)
        opens_with = _opening_disease(annotation.tokens, sentence, clinical[0]) if topics else None
        for topic in () if sentence.is_context else topics:
            disease = topic.mentions[0].concept
            if disease.id in named or sentence is annotation.title:
                continue
            # In "Fabry disease causes pain", the pain is not the paper's own disease's.
            has_a_rival = opens_with and not vocabulary.are_kin(disease, opens_with)
            findings = [
                mention
                for mention in (clinical[:1] if has_a_rival else clinical)
                if _is_phenotype(mention)
                and mention.concept.id != disease.id
                and (
                    mention.concept.kind != "disease"
                    or not vocabulary.are_kin(disease, mention.concept)
                )
            ]
            if findings:
                yield RelationCandidate(annotation, sentence, topic.mentions, findings, topic)


def _opening_disease(tokens: Tokens, sentence: Sentence, first: Mention) -> Concept | None:
    """The disease that a sentence is a general statement about, if it starts with one."""
    opens = first.first == sentence.first or tokens.spelling(first.first - 1) == ":"
    is_general = opens and tokens.spelling(first.stop) in _GENERAL_VERBS
    return first.concept if is_general and first.concept.kind == "disease" else None


def _is_phenotype(mention: Mention) -> bool:
    concept = mention.concept
    return not (concept.is_vague or concept.gene) and (
        concept.kind != "disease" or concept.finding_id.startswith(PHENOTYPE_PREFIXES)
    )


def _topics(annotation: Annotation, vocabulary: Vocabulary) -> list[Topic]:
    if annotation.study == "preclinical":
        return []
    counts: Counter[str] = Counter()
    first: dict[str, Sentence] = {}
    # The abstract says what a paper is about. Its body names many diseases in passing.
    end = annotation.document.front_length
    for sentence in (s for s in annotation.sentences if s.span.end <= end and not s.is_context):
        for mention in sentence.mentions:
            concept = mention.concept
            if concept.is_disease and not (concept.is_vague or mention.negation or mention.assumed):
                counts[concept.id] += 1
                first.setdefault(concept.id, sentence)
    ranked = [id for id, _ in counts.most_common()]
    ids = [id for id in ranked if first[id] is annotation.title]
    if annotation.title and annotation.study != "definition":
        # A title may name a sign or a complication, and leave the diagnosis to the abstract.
        is_case = annotation.study == "case_report"
        ids += [
            id
            for id in ranked
            if id not in ids
            and (counts[id] > 1 or (is_case and not ids))
            and (not ids or is_case or vocabulary.concept(id).is_rare)
        ][:1]
    specific = [id for id in ids if not any(id in vocabulary.ancestors(other) for other in ids)]
    return [
        Topic(
            first[id],
            [mention for mention in first[id].mentions if mention.concept.id == id],
            counts[id],
            is_main=id == max(specific, key=counts.__getitem__),
            rivals=len(specific) - 1,
        )
        for id in specific[:_MAX_TOPICS]
    ]
