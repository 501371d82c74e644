"""Find the vocabulary's names in a text, in any order of words that keeps their sense."""

from collections.abc import Iterator, Sequence

import numpy as np

from symptomine.annotation.mention import Mention
from symptomine.annotation.tokens import Tokens, word_set
from symptomine.vocabulary.lexicon import Phrase, Vocabulary
from symptomine.vocabulary.spelling import COPULAS, PREPOSITIONS

_MAX_TOKENS = 10
_WIDTHS = np.arange(1, _MAX_TOKENS + 1)
_FILTER_MASK = (1 << 23) - 1

_LEVELS = word_set("level")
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


class Matcher:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._signatures = vocabulary.signatures
        # A table of the signatures' low bits turns away nearly every window before the search.
        self._filter = np.zeros(_FILTER_MASK + 1, np.bool_)
        self._filter[self._signatures & _FILTER_MASK] = True
        self.known = frozenset(self._signatures.tolist())

    def match(self, tokens: Tokens) -> tuple[list[Mention], list[range]]:
        """The longest matches that do not overlap, and the stretches that decoys cover."""
        found = []
        for first, stop, signature in self._windows(tokens):
            phrase = self.phrase_at(tokens, range(first, stop), signature)
            if phrase and (phrase.concept or phrase.is_decoy):
                # Of two overlapping names of one length, the later holds the head of the phrase.
                found.append((phrase.spelling.count(" "), stop, -first, phrase))
        found.sort(key=lambda match: match[:3], reverse=True)
        taken: set[int] = set()
        mentions, decoys = [], []
        for _, stop, negated_first, phrase in found:
            positions = range(-negated_first, stop)
            if taken.isdisjoint(positions):
                taken.update(positions)
                if phrase.concept:
                    mentions.append(Mention(phrase.concept, positions.start, stop))
                else:
                    decoys.append(positions)
        mentions.sort(key=lambda mention: mention.first)
        return mentions, decoys

    def inside(self, tokens: Tokens, mentions: list[Mention]) -> Iterator[tuple[Mention, Mention]]:
        """Each shorter name that one of the mentions holds, with that mention."""
        owner = {i: mention for mention in mentions for i in range(mention.first, mention.stop)}
        for first, stop, signature in self._windows(tokens):
            outer = owner.get(first)
            if outer and stop <= outer.stop and stop - first < outer.stop - outer.first:
                phrase = self.phrase_at(tokens, range(first, stop), signature)
                if phrase and phrase.concept:
                    yield (
                        Mention(phrase.concept, first, stop, False, outer.negation, outer.hedge),
                        outer,
                    )

    def _windows(self, tokens: Tokens) -> Iterator[tuple[int, int, int]]:
        """Each run of tokens whose signature is a name's, with no filler at either end."""
        codes = np.array(tokens.codes + (0,) * _MAX_TOKENS, np.int64)
        firsts = np.flatnonzero(codes)
        sums = np.zeros(len(codes) + 1, np.int64)
        # A long text overflows the running sum, but differences wrap back to the right value.
        np.cumsum(codes, out=sums[1:])
        signatures = sums[firsts[:, None] + _WIDTHS] - sums[firsts, None]
        rows, widths = np.nonzero(self._filter[signatures & _FILTER_MASK])
        firsts, stops = firsts[rows], firsts[rows] + widths + 1
        ended = codes[stops - 1] != 0
        for window in zip(
            firsts[ended].tolist(),
            stops[ended].tolist(),
            signatures[rows, widths][ended].tolist(),
            strict=True,
        ):
            if window[2] in self.known:
                yield window

    def phrase_at(self, tokens: Tokens, positions: Sequence[int], signature: int) -> Phrase | None:
        """The name that these tokens spell, given that their signature is a known one."""
        phrases = self._vocabulary.phrases(signature)
        spellings = tokens.spellings
        if len(positions) == 1:
            return _single_word(spellings[positions[0]], phrases)
        content = [i for i in positions if tokens.codes[i]]
        fillers = {spellings[i] for i in positions if not tokens.codes[i]}
        spelling = " ".join([spellings[i] for i in content])
        roots = " ".join([tokens.roots[i] for i in content])
        in_order = next((p for p in phrases if p.spelling == spelling), None) or next(
            (p for p in phrases if p.roots == roots), None
        )
        # A catalogue's "Tremor, postural" is not in "tremor, postural instability".
        following = tokens.spelling(positions[-1] + 1)
        if " , " in spelling and following.isalpha() and following not in _AFTER_PHRASE:
            return None
        if in_order and fillers <= in_order.fillers | _LEVELS:
            return in_order
        phrase = in_order or phrases[0]
        return phrase if _may_reorder(tokens, positions, fillers, phrase) else None


def _single_word(spelling: str, phrases: tuple[Phrase, ...]) -> Phrase | None:
    """An adjective stands for its noun ("ataxic"), but no noun for another form ("weak")."""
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
    following = tokens.spelling(positions[-1] + 1)
    if fillers & (PREPOSITIONS | COPULAS):
        if tokens.is_hyphenated(positions[-1] + 1):
            return False
        return not following[:1].isalnum() or following in _AFTER_PHRASE or following in _LEVELS
    if fillers - _LEVELS:
        return False
    # Without a linking word the head must stay last, or be followed by its type.
    same_head = phrase.roots.rpartition(" ")[2] == tokens.roots[positions[-1]]
    is_lab = phrase.concept.kind == "lab"
    return (
        same_head or is_lab or not _TYPED.isdisjoint(words) or bool(phrase.fillers & PREPOSITIONS)
    )
