"""What the rest of a document says of a pair: whose case it is, and what else explains the finding.

The stance network reads one sentence. These features let a second, small model correct it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import log1p
from typing import NamedTuple

from symptomine.extraction.annotator import Annotation
from symptomine.extraction.mentions.mention import Mention
from symptomine.extraction.mentions.tokens import word_set
from symptomine.extraction.relations.candidates import RelationCandidate
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary

# Each kind of word in a title is one feature.
_TITLE_WORDS = [
    word_set(words)
    for words in (
        "induced adverse toxicity safety tolerability side overdose",
        "after following post postoperative complication complicating complicated",
        "therapy treatment treated surgery surgical transplantation management anesthesia",
        "coexisting coexistence concomitant concurrent comorbid comorbidity coinfection combined",
        "mimicking masquerading misdiagnosed mimic simulating versus differential",
        "presenting presentation manifestation symptom feature phenotype characteristic",
        "caregiver carer parent mother relative spouse sibling offspring",
    )
]
_STUDIES = ("case_report", "review", "trial", "definition")
_MOST_RIVALS = 4

# For a disease and a finding, how many documents of the training corpus support the pair.
UsualPairs = Mapping[tuple[str, str], int]


class Opinion(NamedTuple):
    """The network's, on one pair."""

    candidate: RelationCandidate
    finding: Mention
    supports: float
    treatment_effect: float


class DocumentContext:
    def __init__(
        self,
        annotation: Annotation,
        opinions: Sequence[Opinion],
        vocabulary: Vocabulary,
        usual: UsualPairs,
    ) -> None:
        """`opinions` need only have the pairs that may be related."""
        self._annotation, self._vocabulary, self._usual = annotation, vocabulary, usual
        self._of_mention: dict[Mention, list[tuple[Concept, float]]] = defaultdict(list)
        self._of_pair: dict[tuple[str, str], list[float]] = defaultdict(list)
        self._of_disease: dict[str, float] = defaultdict(float)
        self._effects: dict[str, float] = defaultdict(float)
        for candidate, finding, supports, effect in opinions:
            disease, id = candidate.diseases[0].concept, finding.concept.id
            self._of_mention[finding].append((disease, supports))
            self._of_pair[disease.id, id].append(supports)
            self._of_disease[disease.id] += supports
            self._effects[id] = max(self._effects[id], effect)
        self._named = Counter(_diseases_in(annotation))
        title = annotation.sentences[0]
        self._titled = {mention.concept for mention in title.mentions}
        words = annotation.tokens.spellings[: title.stop]
        self._of_document = [
            *(annotation.study == study for study in _STUDIES),
            annotation.document.source == "reference",
            *(not kind.isdisjoint(words) for kind in _TITLE_WORDS),
            any(concept.kind == "drug" for concept in self._titled),
            max(self._effects.values(), default=0),
            log1p(len(self._named)),
        ]
        self._rivals: dict[str, list[Concept]] = {}

    def features(self, opinion: Opinion) -> list[float]:
        candidate, finding = opinion.candidate, opinion.finding.concept
        disease = candidate.diseases[0].concept
        rivals = [rival for rival in self._rivals_of(disease) if rival.id != finding.id]
        said = sorted(self._of_pair[disease.id, finding.id])
        said.remove(opinion.supports)
        for_others = (p for other, p in self._of_mention[opinion.finding] if other in rivals)
        return [
            *self._of_document,
            candidate.is_carried,
            candidate.named_in.number == 0,
            candidate.sentence.number / len(self._annotation.sentences),
            any(mention.concept.kind == "drug" for mention in candidate.sentence.mentions),
            disease in self._titled,
            disease.is_rare,
            log1p(self._named[disease]),
            log1p(self._of_disease[disease.id]),
            finding in self._titled,
            finding.kind == "disease",
            finding.is_sign_or_symptom,
            self._effects[finding.id],
            said[-1] if said else 0,
            max(self._of_pair.get((finding.id, disease.id), [0])),
            max(for_others, default=0),
            *self._against(disease, finding, rivals),
        ]

    def _against(self, disease: Concept, finding: Concept, rivals: list[Concept]) -> list[float]:
        """How the other diseases of the document stand to this one, and to the finding."""
        if not rivals:
            return [0] * 9
        first = rivals[0]
        # A complication's findings are also the disease's, but those of a second illness are not.
        apart = [rival for rival in rivals if self._best(disease, rival) < 0.5]
        return [
            1,
            first in self._titled,
            log1p(self._named[first]),
            log1p(self._of_disease.get(first.id, 0)),
            self._best(disease, first),
            max(self._best(rival, disease) for rival in rivals),
            any(rival in self._titled for rival in apart),
            max((self._fame(rival, finding) for rival in apart), default=0),
            # What is known of the disease counts only against another explanation, so that a new
            # finding in a paper on one disease is not doubted for being new.
            self._fame(disease, finding) * bool(apart),
        ]

    def _rivals_of(self, disease: Concept) -> list[Concept]:
        if disease.id not in self._rivals:
            others = [c for c in self._named if not self._vocabulary.are_kin(disease, c)]
            others.sort(key=lambda other: (other not in self._titled, -self._named[other]))
            self._rivals[disease.id] = others[:_MOST_RIVALS]
        return self._rivals[disease.id]

    def _best(self, disease: Concept, finding: Concept) -> float:
        return max(self._of_pair.get((disease.id, finding.id), [0]))

    def _fame(self, disease: Concept, finding: Concept) -> float:
        ids = (disease.id, *self._vocabulary.parents(disease.id))
        return log1p(max([self._usual.get((id, finding.finding_id), 0) for id in ids]))


def _diseases_in(annotation: Annotation) -> Iterator[Concept]:
    """Once for each mention in the title and the abstract."""
    end = annotation.document.front_length
    return (
        mention.concept
        for sentence in annotation.sentences
        if sentence.span.end <= end
        for mention in sentence.mentions
        if mention.concept.kind == "disease"
        and not (mention.concept.is_vague or mention.negation or mention.assumed)
    )
