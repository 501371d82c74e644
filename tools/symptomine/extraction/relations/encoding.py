"""Relation candidates as the rows of numbers that the stance network takes.

A name of any length is one step, tagged with its kind, so the network learns the grammar around
names more than the names. A step is four rows of one embedding table, which are summed. Until it
is batched, a step is one integer with 16 bits for each of the four.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from symptomine.extraction.mentions.mention import Mention, Sentence
from symptomine.extraction.mentions.tokens import Tokens
from symptomine.extraction.relations.candidates import RelationCandidate
from symptomine.extraction.study import Study
from symptomine.vocabulary.concept import PHENOTYPE_PREFIXES, Concept
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.spelling import name_key

_ROLES = ("sign", "symptom", "lab", "phenotype", "disease", "rare", "vague", "drug", "anatomy")
SYMBOLS = (
    *("", "<unknown>", "<number>", "<pad>", "<title>", "<body>", "<target>", "<kin>"),
    *(f"<{study}>" for study in get_args(Study)),
    *(f"<sentence {place}>" for place in ("1", "2", "3", "middle", "last")),
    *(f"<{rank} topic {times}>" for rank in ("main", "minor") for times in range(1, 5)),
    *(f"<{number} rivals>" for number in range(3)),
    *(f"<{role}{assertion}>" for role in _ROLES for assertion in ("", " negated", " hedged")),
)
ID = {symbol: number for number, symbol in enumerate(SYMBOLS)}
_TAGS = {role: ID[f"<{role}>"] for role in _ROLES}
UNKNOWN, NUMBER = ID["<unknown>"], ID["<number>"]
# The columns of a step.
WORD, FIRST_WORD, TAG, MARK = range(4)
_BITS = 16
_AS_FIRST_WORD, _AS_TAG, _AS_MARK = (_BITS * column for column in (FIRST_WORD, TAG, MARK))
_STATISTICS = frozenset("% = < > ± + ≤ ≥ p ci n sd".split())
# Padding depends only on a candidate's own length, so its result does not depend on its batch.
_PAD_TO = 4


def plain_word(spelling: str) -> str:
    return "<number>" if spelling[:1].isdigit() or spelling in _STATISTICS else spelling


class _WordIds(dict[str, int]):
    def __missing__(self, spelling: str) -> int:
        return NUMBER if plain_word(spelling) == "<number>" else UNKNOWN


@dataclass(slots=True)
class _SentenceSteps:
    steps: list[int]
    place_of: dict[Mention, int]


class Encoded(NamedTuple):
    steps: list[int]
    # For each finding, its place among the steps and that of the nearest mention of the disease.
    pairs: list[tuple[int, int]]


class Batch(NamedTuple):
    members: list[int]
    steps: NDArray[np.int64]  # candidate, step, column
    pairs: NDArray[np.int64]  # rows of (candidate, finding's step, disease's step)


class Encoder:
    def __init__(self, words: Sequence[str], vocabulary: Vocabulary) -> None:
        if len(words) > 2**_BITS:
            raise ValueError(f"A stance network can have at most {2**_BITS} words.")
        self._id = _WordIds((word, number) for number, word in enumerate(words)).__getitem__
        self._vocabulary = vocabulary
        self._name_ids = cache(self._ids_of_name)

    def encode(self, candidates: Iterable[RelationCandidate]) -> Iterator[Encoded]:
        steps: dict[Sentence, _SentenceSteps] = {}
        for candidate in candidates:
            naming, own = candidate.named_in, candidate.sentence
            for sentence in (naming, own):
                if sentence not in steps:
                    steps[sentence] = self._steps(candidate.annotation.tokens, sentence)
            yield self._encode(candidate, steps[naming], steps[own])

    def _encode(
        self, candidate: RelationCandidate, naming: _SentenceSteps, own: _SentenceSteps
    ) -> Encoded:
        annotation = candidate.annotation
        opening = "<title>" if candidate.named_in is annotation.title else "<body>"
        steps = [ID[opening] | ID[f"<{annotation.study}>"] << _AS_TAG, *naming.steps]
        own_start = 1
        if topic := candidate.topic:
            rank = "main" if topic.is_main else "minor"
            steps.append(
                ID[f"<sentence {_place(candidate)}>"]
                | ID[f"<{rank} topic {min(topic.times_named, 4)}>"] << _AS_TAG
                | ID[f"<{min(topic.rivals, 2)} rivals>"] << _AS_MARK
            )
            own_start = len(steps)
            steps += own.steps
        targets = [naming.place_of[mention] + 1 for mention in candidate.diseases]
        for place in targets:
            steps[place] |= ID["<target>"] << _AS_MARK
        disease, pairs = candidate.diseases[0].concept, []
        for finding in candidate.findings:
            place = own.place_of[finding] + own_start
            if finding.concept.is_disease and self._vocabulary.are_kin(disease, finding.concept):
                steps[place] |= ID["<kin>"] << _AS_MARK
            nearest = (
                targets[0] if len(targets) == 1 else min(targets, key=lambda t: abs(t - place))
            )
            pairs.append((place, nearest))
        steps += [ID["<pad>"]] * (-len(steps) % _PAD_TO)
        return Encoded(steps, pairs)

    def _steps(self, tokens: Tokens, sentence: Sentence) -> _SentenceSteps:
        steps: list[int] = []
        place_of: dict[Mention, int] = {}
        position, mentions = sentence.first, sentence.mentions
        for i, mention in enumerate(mentions):
            if i and _abbreviates(tokens, mention, mentions[i - 1]):
                place_of[mention] = place_of[mentions[i - 1]]
                position = mention.stop + 1
                continue
            steps += self._plain(tokens.spellings[position : mention.first])
            first_word, last_word = self._ends(tokens, mention)
            place_of[mention] = len(steps)
            steps.append(last_word | first_word << _AS_FIRST_WORD | _tag(mention) << _AS_TAG)
            shares_its_tail = (
                i + 1 < len(mentions) and mention.first < mentions[i + 1].first < mention.stop
            )
            position = mention.first + 1 if shares_its_tail else max(position, mention.stop)
        steps += self._plain(tokens.spellings[position : sentence.stop])
        return _SentenceSteps(steps, place_of)

    def _plain(self, spellings: tuple[str, ...]) -> list[int]:
        """A run of numbers is one step."""
        ids = list(map(self._id, spellings))
        if ids.count(NUMBER) < 2:
            return ids
        return [id for i, id in enumerate(ids) if id != NUMBER or not i or ids[i - 1] != NUMBER]

    def _ends(self, tokens: Tokens, mention: Mention) -> tuple[int, int]:
        """A name's first and last word. An abbreviation or a reading takes its concept's."""
        words = tokens.spellings[mention.first : mention.stop]
        if len(words) == 1:
            if tokens.raw[mention.first][:2].isupper():
                return self._name_ids(mention.concept.name)
        elif not mention.concept.is_disease and NUMBER in map(self._id, words):
            return self._name_ids(mention.concept.name)
        return self._id(words[0]), self._id(words[-1])

    def _ids_of_name(self, name: str) -> tuple[int, int]:
        words = name_key(name).split() or [""]
        return self._id(words[0]), self._id(words[-1])


def _abbreviates(tokens: Tokens, mention: Mention, previous: Mention) -> bool:
    return (
        mention.concept.id == previous.concept.id
        and mention.first == previous.stop + 1
        and tokens.spelling(previous.stop) == "("
        and tokens.spelling(mention.stop) == ")"
    )


def _place(candidate: RelationCandidate) -> str:
    number = candidate.sentence.number
    if 1 <= number <= 3:
        return str(number)
    return "last" if number == len(candidate.annotation.sentences) - 1 else "middle"


def _role(concept: Concept) -> str:
    if concept.is_vague:
        return "vague"
    if concept.is_sign_or_symptom:
        return "sign"
    if concept.kind != "disease":
        return concept.kind
    if concept.finding_id.startswith(PHENOTYPE_PREFIXES):
        return "phenotype"
    return "rare" if concept.is_rare else "disease"


def _tag(mention: Mention) -> int:
    # The negated and the hedged tag follow the plain one in SYMBOLS.
    return _TAGS[_role(mention.concept)] + (1 if mention.negation else 2 if mention.hedge else 0)


def batches(encoded: Sequence[Encoded], size: int) -> Iterator[Batch]:
    """Candidates of one length go together, so that the network needs no masks."""
    by_length = defaultdict(list)
    for number, item in enumerate(encoded):
        by_length[len(item.steps)].append(number)
    for length, numbers in by_length.items():
        for start in range(0, len(numbers), size):
            members = numbers[start : start + size]
            items = [encoded[number] for number in members]
            packed = chain.from_iterable([item.steps for item in items])
            steps = np.fromiter(packed, "<i8", len(items) * length).view("<u2").astype(np.int64)
            pairs = [(row, *pair) for row, item in enumerate(items) for pair in item.pairs]
            yield Batch(members, steps.reshape(-1, length, 4), np.array(pairs, np.int64))
