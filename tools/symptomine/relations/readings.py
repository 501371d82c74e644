"""The pairs of disease and finding that a document puts up for judgement."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from symptomine.annotation.annotator import Annotation
from symptomine.annotation.mention import Mention, Sentence
from symptomine.vocabulary.lexicon import Vocabulary

# Each topic costs a reading of every sentence that has a finding.
_MAX_TOPICS = 3
# A sentence that names more diseases is a catalogue. Only the first of them are read.
MAX_DISEASES = 8


@dataclass(slots=True, eq=False)
class Reading:
    """One sentence, read for what it says of one disease."""

    annotation: Annotation
    sentence: Sentence
    # Where the disease is named: this sentence, or for a topic the title or an earlier one.
    named_in: Sentence
    diseases: list[Mention]
    findings: list[Mention]

    @property
    def is_carried(self) -> bool:
        return self.named_in is not self.sentence


def readings_of(annotation: Annotation, vocabulary: Vocabulary) -> Iterator[Reading]:
    topics = _topics(annotation, vocabulary)
    for sentence in annotation.sentences:
        clinical = [mention for mention in sentence.mentions if mention.concept.is_clinical]
        if not clinical:
            continue
        named: dict[str, list[Mention]] = {}
        for mention in clinical:
            if mention.concept.is_disease:
                named.setdefault(mention.concept.id, []).append(mention)
        for id, diseases in list(named.items())[:MAX_DISEASES]:
            findings = [
                mention
                for mention in clinical
                if mention.concept.id != id
                and id not in vocabulary.ancestors(mention.concept.id)
                and not any(mention.overlaps(disease) for disease in diseases)
            ]
            if findings:
                yield Reading(annotation, sentence, sentence, diseases, findings)
        for named_in, diseases in topics:
            topic = diseases[0].concept
            if topic.id in named or sentence is annotation.title:
                continue
            findings = [
                mention
                for mention in clinical
                if _is_phenotype(mention)
                and mention.concept.id != topic.id
                and (
                    mention.concept.kind != "disease"
                    or not vocabulary.are_kin(topic, mention.concept)
                )
            ]
            if findings:
                yield Reading(annotation, sentence, named_in, diseases, findings)


def _is_phenotype(mention: Mention) -> bool:
    concept = mention.concept
    return not concept.is_vague and (concept.kind != "disease" or concept.finding_id[:3] == "HP:")


def _topics(annotation: Annotation, vocabulary: Vocabulary) -> list[tuple[Sentence, list[Mention]]]:
    """The diseases that a document is about, each with the sentence that first names it."""
    if annotation.study == "preclinical":
        return []
    counts: Counter[str] = Counter()
    first: dict[str, Sentence] = {}
    for sentence in annotation.sentences:
        for mention in sentence.mentions:
            concept = mention.concept
            if concept.is_disease and not (concept.is_vague or mention.negation or mention.assumed):
                counts[concept.id] += 1
                first.setdefault(concept.id, sentence)
    ids = [id for id, _ in counts.most_common() if first[id] is annotation.title]
    if annotation.title and annotation.study != "definition":
        # A title may name a sign or a complication, and leave the diagnosis to the abstract.
        is_case = annotation.study == "case_report"
        ids += [
            id
            for id, count in counts.most_common()
            if id not in ids
            and (count > 1 or (is_case and not ids))
            and (not ids or is_case or vocabulary.concept(id).is_rare)
        ][:1]
    specific = [id for id in ids if not any(id in vocabulary.ancestors(other) for other in ids)]
    return [
        (first[id], [mention for mention in first[id].mentions if mention.concept.id == id])
        for id in specific[:_MAX_TOPICS]
    ]
