"""Find the vocabulary's names in a text, in any order of words that keeps their sense."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter, itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symptomine.extraction.mentions.disambiguation import Disambiguator
from symptomine.extraction.mentions.mention import Mention
from symptomine.extraction.mentions.senses import ACRONYMS
from symptomine.extraction.mentions.sites import SITES
from symptomine.extraction.mentions.tokens import Tokens, word_set
from symptomine.vocabulary.lexicon import Phrase, Vocabulary
from symptomine.vocabulary.spelling import COPULAS, PREPOSITIONS

_MAX_TOKENS = 10
# The windows of this many abstracts fit the processor's cache.
_AT_ONCE = 16
# A Bloom filter of 512 kB, which stays in the processor's cache, turns away nearly every window.
# A signature's low bits choose one word of the filter, and the next ones a pattern of bits in it.
_WORD_BITS, _PATTERN_BITS = 16, 11

# No name runs on from a title or a heading, as "Pancreatic cancer / The pancreas" would.
_NEW_SENTENCE = re.compile(r"\n\s*[A-Z]")

_LEVELS = word_set("level")
_NOT_A_SITE = word_set("cancer tumor hospital child infant adult anxiety osteoporosis absence")
_TYPED = word_set("type stage grade deficiency")
# Words that can follow a complete noun phrase. Before any other, the last word of a reordered
# name belongs to something else: "cancer in lung transplant recipients".
_AFTER_PHRASE = word_set(
    """and or but with without in of on at to for from by as is are was were has have had that
    which who when while during after before since due may can could will would should than
    associated caused causing leading resulting occur occurred occurring remain remained show
    showed present presenting presented secondary following be been include including the a an
    because compared using developed appeared also bilaterally"""
)


# The first position, the stop and the signature of a run of tokens.
_Window = tuple[int, int, int]


class Matches(NamedTuple):
    # The longest matches that do not overlap, in order, each in the sense that it has here.
    mentions: list[Mention]
    # The positions that they take, with those of decoys such as "stroke volume".
    taken: set[int]


class Matcher:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._disambiguator = Disambiguator(vocabulary)
        signatures = vocabulary.signatures
        bits = np.random.default_rng(0).integers(64, size=(5, 2**_PATTERN_BITS))
        self._patterns = np.bitwise_or.reduce(1 << bits)
        self._filter = np.zeros(2**_WORD_BITS, np.int64)
        np.bitwise_or.at(self._filter, *self._filter_bits(signatures))
        self.known = frozenset(signatures.tolist())

    def _filter_bits(self, signatures: NDArray[np.int64]) -> tuple[NDArray[np.int64], ...]:
        """Each signature's word in the filter, and the bits that it sets there."""
        patterns = self._patterns.take((signatures >> _WORD_BITS) & (2**_PATTERN_BITS - 1))
        return signatures & (2**_WORD_BITS - 1), patterns

    def match(self, texts: Sequence[Tokens]) -> list[Matches]:
        groups = (texts[i : i + _AT_ONCE] for i in range(0, len(texts), _AT_ONCE))
        windows = [of_text for group in groups for of_text in self._windows(group)]
        return list(map(self._longest, texts, windows))

    def _longest(self, tokens: Tokens, windows: list[_Window]) -> Matches:
        found = []
        for first, stop, signature in windows:
            phrase = self.phrase_at(tokens, range(first, stop), signature)
            if phrase and (phrase.concept or phrase.is_decoy):
                if _NEW_SENTENCE.search(tokens.text, tokens.ends[first], tokens.ends[stop - 1]):
                    continue
                # Of two overlapping names of one length, the later holds the head of the phrase.
                found.append((phrase.spelling.count(" "), stop, -first, phrase))
        found.sort(reverse=True)
        taken: set[int] = set()
        mentions = []
        for _, stop, negated_first, phrase in found:
            positions = range(-negated_first, stop)
            if taken.isdisjoint(positions):
                taken.update(positions)
                if phrase.concept:
                    mentions.append(Mention(phrase.concept, positions.start, stop))
        mentions.sort(key=attrgetter("first"))
        return Matches(self._disambiguator.resolve(tokens, mentions), taken)

    def inside(self, tokens: Tokens, mentions: list[Mention]) -> Iterator[tuple[Mention, Mention]]:
        """Each shorter name that one of the mentions holds, with that mention."""
        owner = {i: mention for mention in mentions for i in range(mention.first, mention.stop)}
        for first, stop, signature in sorted(self._windows([tokens])[0]):
            outer = owner.get(first)
            if outer and stop <= outer.stop and stop - first < outer.stop - outer.first:
                phrase = self.phrase_at(tokens, range(first, stop), signature)
                if phrase and phrase.concept:
                    yield (
                        Mention(phrase.concept, first, stop, False, outer.negation, outer.hedge),
                        outer,
                    )

    def _windows(self, texts: Sequence[Tokens]) -> list[list[_Window]]:
        """Each text's runs of tokens that have a name's signature and no filler at either end."""
        # The gap after each text is longer than any name, so that no window spans two.
        gap = np.zeros(_MAX_TOKENS, np.int64)
        parts = [part for tokens in texts for part in (np.asarray(tokens.codes, np.int64), gap)]
        codes = np.concatenate(parts)
        offsets = np.cumsum([0, *(len(tokens) + _MAX_TOKENS for tokens in texts)])
        places = codes.nonzero()[0]
        count = len(places)
        sums = np.zeros(count + 1 + _MAX_TOKENS, np.int64)
        # A long text overflows the running sum, but differences wrap back to the right value.
        codes.take(places).cumsum(out=sums[1 : count + 1])
        # In row n of this view, each word has the running sum from n + 1 words later.
        later: NDArray[np.int64] = np.ndarray((_MAX_TOKENS, count), np.int64, sums, 8, (8, 8))
        signatures = (later - sums[:count]).ravel()
        words, patterns = self._filter_bits(signatures)
        hits = (self._filter.take(words) & patterns == patterns).nonzero()[0]
        # A hit's column is its first word, and its row the number of words after that one.
        more, word = hits // count, hits % count
        first, last = places.take(word), places.take(word + more, mode="clip")
        kept = ((word + more < count) & (last - first < _MAX_TOKENS)).nonzero()[0]
        kept = kept[first[kept].argsort(kind="stable")]
        first, stop = first[kept], last[kept] + 1
        bounds = first.searchsorted(offsets)
        shift = offsets[:-1].repeat(np.diff(bounds))
        windows = list(
            zip(
                (first - shift).tolist(),
                (stop - shift).tolist(),
                signatures[hits[kept]].tolist(),
                strict=True,
            )
        )
        return [
            [window for window in windows[low:high] if window[2] in self.known]
            for low, high in pairwise(bounds.tolist())
        ]

    def phrase_at(self, tokens: Tokens, positions: Sequence[int], signature: int) -> Phrase | None:
        """The name that these tokens spell, given that their signature is a known one."""
        phrases = self._vocabulary.phrases(signature)
        spellings = tokens.spellings
        if len(positions) == 1:
            is_acronym = tokens.raw[positions[0]] in ACRONYMS
            return None if is_acronym else _single_word(spellings[positions[0]], phrases)
        spelling = " ".join(itemgetter(*positions)(spellings))
        if spelling == phrases[0].spelling and "," not in spelling:
            return phrases[0]  # Most names are written exactly as they are listed.
        content = [i for i in positions if tokens.codes[i]]
        fillers = {spellings[i] for i in positions if not tokens.codes[i]}
        spelling = " ".join([spellings[i] for i in content])
        roots = " ".join([tokens.root(i) for i in content])
        in_order = next((p for p in phrases if p.spelling == spelling), None) or next(
            (p for p in phrases if p.roots == roots), None
        )
        # A catalogue's "Tremor, postural" is not in "tremor, postural instability".
        following = tokens.spelling(positions[-1] + 1)
        if " , " in spelling and following.isalpha() and following not in _AFTER_PHRASE:
            return None
        is_as_listed = in_order and in_order.spelling == spelling
        if not is_as_listed and _is_cut_short(spellings[positions[-1]], following):
            return None
        if in_order and fillers <= in_order.fillers | _LEVELS:
            return in_order
        phrase = in_order or phrases[0]
        return phrase if _may_reorder(tokens, positions, fillers, phrase) else None


def _is_cut_short(last: str, following: str) -> bool:
    """Whether a match ends in a site's adjective that describes the next word.

    "Abnormal gastric emptying" has the roots of "abnormal stomach", but is not about its shape.
    """
    is_adjective = last in SITES and last.endswith(("al", "ar", "ic", "ary", "ous", "ine", "ony"))
    is_noun = last in ("intestine", "spine", "ovary", "ear")
    return is_adjective and not is_noun and following.isalpha() and following not in _AFTER_PHRASE


def _single_word(spelling: str, phrases: tuple[Phrase, ...]) -> Phrase | None:
    """The name that one word spells. Some adjectives stand for their noun: "ataxic", not "weak"."""
    for phrase in phrases:
        if phrase.spelling == spelling:
            return phrase
    is_adjective = spelling.endswith(("ic", "ive", "ous", "ful", "ile", "ing"))
    if is_adjective or spelling in ("obese", "deaf", "jaundiced", "nauseated"):
        return phrases[0]
    return None


def _may_reorder(
    tokens: Tokens, positions: Sequence[int], fillers: set[str], phrase: Phrase
) -> bool:
    if phrase.concept is None or not phrase.concept.is_clinical:
        return False
    words = [tokens.spellings[i] for i in positions]
    if not all(word[0].isalnum() for word in words) or {"and", "or", "with"} & {
        words[0], words[-1]
    }:  # fmt: skip
        return False
    # A number that opens the words belongs to what stands before: "IL-12 in schizophrenia".
    if words[0].isdigit() and fillers & PREPOSITIONS:
        return False
    # These are settings and not sites: "pain in cancer" need not be cancer pain.
    if "in" in fillers - phrase.fillers and words[-1] in _NOT_A_SITE:
        return False
    following = tokens.spelling(positions[-1] + 1)
    # "Migraine is a common disorder" does not name common migraine.
    if fillers & COPULAS and phrase.concept.kind == "disease":
        return False
    if fillers & (PREPOSITIONS | COPULAS):
        if tokens.is_hyphenated(positions[-1] + 1):
            return False
        return not following[:1].isalnum() or following in _AFTER_PHRASE or following in _LEVELS
    if fillers - _LEVELS:
        return False
    # Without a linking word, the head noun must stay last or be followed by a type or a stage.
    same_head = phrase.roots.rpartition(" ")[2] == tokens.root(positions[-1])
    is_lab = phrase.concept.kind == "lab"
    return (
        same_head or is_lab or not _TYPED.isdisjoint(words) or bool(phrase.fillers & PREPOSITIONS)
    )
