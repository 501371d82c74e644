"""Negation and hedging: cues, and the mentions in their scope."""

from collections.abc import Iterable
from itertools import compress, count, groupby
from operator import itemgetter
from typing import Literal, NamedTuple

from symptomine.extraction.assertions.cues import (
    HEDGES_LAST,
    HEDGES_NEXT,
    LOOK_ALIKES,
    NEGATES_LAST,
    NEGATES_NEXT,
)
from symptomine.extraction.mentions.mention import Mention, Sentence, Span
from symptomine.extraction.mentions.tokens import Tokens, word_set
from symptomine.vocabulary.spelling import TOKEN, word_of


class _Cue(NamedTuple):
    words: tuple[str, ...]
    # None for a phrase that only looks like a cue, such as "not only".
    effect: Literal["negation", "hedge"] | None
    looks_back: bool


_CONTRASTS = word_set(
    """but however although though whereas while yet except despite apart aside nevertheless which
    who whom whose because since until unless when where ; positive due secondary"""
)
# A new predicate ends a list: "no fever and was diagnosed with ...".
_PREDICATES = word_set(
    """is are was were has have had showed show developed presented revealed underwent did
    experienced exhibited occurred remained complained report reported received became can may
    will he she they we it there compared than versus vs"""
)
# The words after these describe the setting: "no fever in patients with lupus".
_SETTINGS = word_set("in among during after before following for from at with as by between")
# A preposition after one of these does not end the scope: "no evidence for".
_LINKING_NOUNS = word_set(
    """evidence sign symptom history episode complain complaint present associated association
    consistent compatible suspicious suffer such well problem patient case"""
)
_AUXILIARIES = word_set("is are was were has have had been be did do does could can also all both")
_PEOPLE = word_set("patient case child children subject participant infant women men")
_HAVING = word_set("had have has developed showed experienced exhibited presented reported")
_MAX_SCOPE = 40


def _cues(
    phrases: Iterable[str], effect: Literal["negation", "hedge"] | None, back: bool
) -> list[_Cue]:
    return [
        _Cue(tuple(word_of(token).spelling for token in TOKEN.findall(phrase)), effect, back)
        for phrase in phrases
    ]


_CUES: dict[tuple[str, ...], list[_Cue]] = {}
for _cue in (
    _cues(NEGATES_NEXT, "negation", False)
    + _cues(NEGATES_LAST, "negation", True)
    + _cues(HEDGES_NEXT, "hedge", False)
    + _cues(HEDGES_LAST, "hedge", True)
    + _cues(LOOK_ALIKES, None, False)
):
    _CUES.setdefault(_cue.words, []).append(_cue)
# For each first word, the lengths of its cues, longest first.
_LENGTHS = {
    first: sorted({len(words) for words in phrases}, reverse=True)
    for first, phrases in groupby(sorted(_CUES), itemgetter(0))
}
_COMMON_OPENERS = word_set("and or with is are was were those")
_TELLING = (frozenset(_LENGTHS) - _COMMON_OPENERS) | word_set("negative unlikely uncertain")


def mark_assertions(tokens: Tokens, sentence: Sentence) -> None:
    """Give each negated or hedged mention of the sentence its cue."""
    words = tokens.spellings
    own = words[sentence.first : sentence.stop]
    if _TELLING.isdisjoint(own):
        return
    # A cue inside a name is part of it: "migraine without aura", "absent speech".
    inside = {i for mention in sentence.mentions for i in range(mention.first, mention.stop)}
    stop = sentence.first
    for first in compress(count(sentence.first), map(_LENGTHS.__contains__, own)):
        if first < stop or first in inside:
            continue
        for length in _LENGTHS[words[first]]:
            phrase = words[first : first + length]
            if (cues := _CUES.get(phrase)) and not _is_symbol(tokens, first):
                stop = first + len(phrase)
                for cue in cues:
                    _apply(tokens, sentence, cue, range(first, stop), inside)
                break


def _is_symbol(tokens: Tokens, position: int) -> bool:
    """Nitric oxide is "NO", and "t" is a cue only in "didn't"."""
    if tokens.spellings[position] == "t":
        return not tokens.text.endswith(("n'", "n’"), 0, tokens.starts[position])
    return (
        tokens.raw[position] == "NO"
        and not "".join(tokens.raw[position + 1 : position + 3]).isupper()
    )


def _apply(tokens: Tokens, sentence: Sentence, cue: _Cue, at: range, inside: set[int]) -> None:
    if cue.effect is None:
        return
    span = Span(tokens.starts[at.start], tokens.ends[at.stop - 1])
    reach: list[Mention]
    if cue.looks_back:
        scope = _scope_before(tokens, sentence, cue, at, inside)
        reach = [mention for mention in sentence.mentions if mention.stop - 1 in scope]
    else:
        scope = _scope_after(tokens, sentence, at, inside)
        reach = [mention for mention in sentence.mentions if mention.first in scope]
    for mention in reach:
        setattr(mention, cue.effect, span)


def _scope_after(tokens: Tokens, sentence: Sentence, at: range, inside: set[int]) -> range:
    words, depth = tokens.spellings, 0
    if words[at.stop - 1] == "out" and tokens.spelling(at.start - 1) in _AUXILIARIES:
        return range(0)  # "was ruled out" looks back only
    if words[at.start : at.stop] == ("not",):
        return range(at.stop, at.stop + 1)  # A bare "not" negates one word: "not anemic".
    end = min(sentence.stop, at.stop + _MAX_SCOPE)
    if words[at.start] in ("no", "none") and not _PEOPLE.isdisjoint(words[at.stop : at.stop + 2]):
        # "No patient with gout had fever" negates the verb's object, not the disease.
        verb = next((i for i in range(at.stop, end) if words[i] in _PREDICATES), None)
        if verb and words[verb] in _HAVING:
            return _scope_after(tokens, sentence, range(verb, verb + 1), inside)
    for i in range(at.stop, end):
        word = words[i]
        depth += (word == "(") - (word == ")")
        if i in inside or depth > 0:
            continue
        if depth < 0 or word in _CONTRASTS:
            return range(at.stop, i)
        if words[i - 1] in ("patient", "case") and word == "with":
            return range(at.stop, i)
        opens_the_scope = i == at.stop or words[i - 1] in _LINKING_NOUNS
        if (word in _PREDICATES or word in _SETTINGS) and not opens_the_scope:
            return range(at.stop, i)
    return range(at.stop, end)


def _scope_before(
    tokens: Tokens, sentence: Sentence, cue: _Cue, at: range, inside: set[int]
) -> range:
    words, stop = tokens.spellings, at.start
    if cue.words == ("free",):
        return range(stop - 1, stop)  # seizure-free
    while stop > sentence.first and words[stop - 1] in _AUXILIARIES:
        stop -= 1
    if stop == at.start and len(cue.words) == 1 and cue.words != ("might",):
        return range(0)  # With no auxiliary, the cue looks forward: "absent reflexes".
    start = max(sentence.first, stop - _MAX_SCOPE)
    listing = False
    for i in range(stop - 1, start - 1, -1):
        word = words[i]
        if i in inside:
            continue
        if word in ("in", "with", "among") and words[i - 1] not in _LINKING_NOUNS - {"patient"}:
            stop = i  # This opens a setting, so the subject lies further back.
        elif word in ("and", "or", "nor") and words[i - 1] != ",":
            listing = True
        elif word in _CONTRASTS or word in _PREDICATES or word in (":", "that"):
            # In "had fever and rash was absent" only the last conjunct is the subject.
            last_and = max((j for j in range(i, stop) if words[j] == "and"), default=i)
            return range(last_and if word in _PREDICATES else i, stop)
        elif word == "," and not listing and tokens.spelling(i + 1) not in ("and", "or"):
            return range(i, stop)
        elif word == ",":
            listing = True
    return range(start, stop)
