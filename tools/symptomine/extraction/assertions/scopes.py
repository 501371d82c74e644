"""Negation and hedging: cues, and the mentions in their scope."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import compress, count, groupby
from operator import itemgetter
from typing import Literal, NamedTuple

from symptomine.extraction.assertions.checklists import ANSWER_WORDS, answers_in
from symptomine.extraction.assertions.cues import (
    ABSENCES,
    CHANGES,
    HEDGES_LAST,
    HEDGES_NEXT,
    LOOK_ALIKES,
    NEGATES_LAST,
    NEGATES_NEXT,
)
from symptomine.extraction.assertions.experiencers import TRIGGERS, mark_experiencers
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
    who whom whose because since until unless when where ; positive due secondary +"""
)
# A new predicate ends a list: "no fever and was diagnosed with ...".
_PREDICATES = word_set(
    """is are was were has have had showed show developed presented revealed underwent did
    experienced exhibited occurred remained complained report reported received became can may
    will he she they we it there compared than versus vs include endorse admit lacked"""
)
# The words after these describe the setting: "no fever in patients with lupus".
_SETTINGS = word_set("in among during after before following for from at with as by between")
# A preposition after one of these does not end the scope: "no evidence for".
_LINKING_NOUNS = word_set(
    """evidence sign symptom history episode complain complaint present associated association
    consistent compatible suspicious suffer such well problem patient case"""
)
_AUXILIARIES = word_set("is are was were has have had been be did do does could can also all both")
_PEOPLE = word_set(
    "patient case child children subject participant infant women men individual boy girl one them"
)
_HAVING = word_set("had have has developed showed experienced exhibited presented reported")
_CHANGES, _ABSENCES = word_set(" ".join(CHANGES)), word_set(" ".join(ABSENCES))
_NEGATIVES = word_set("not t never rarely seldom hardly scarcely cannot")
_STATES = word_set("is are was were be been being become became remain remained")
_DEGREES = word_set("entirely completely totally always ever yet fully")
# After a comma or "and", these open a finding that is there: "no fever, mild cough".
_AFFIRMING = word_set("just only mild slight occasional some still now my")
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
_COMMON_OPENERS = word_set("and or with is are was were those w r")
_TELLING = (frozenset(_LENGTHS) - _COMMON_OPENERS) | word_set("negative unlikely uncertain o")
_ANY_SIGN = _TELLING | TRIGGERS | ANSWER_WORDS


def mark_assertions(tokens: Tokens, sentence: Sentence) -> None:
    """Give its cue to each mention of the sentence that is negated, hedged or someone else's."""
    signs = _ANY_SIGN.intersection(tokens.spellings[sentence.first : sentence.stop])
    if not signs:
        return
    answers = [] if ANSWER_WORDS.isdisjoint(signs) else answers_in(tokens, sentence)
    if not _TELLING.isdisjoint(signs):
        _apply_cues(tokens, sentence, {i for _, _, taken in answers for i in taken})
    if not TRIGGERS.isdisjoint(signs):
        mark_experiencers(tokens, sentence)
    for mention, cue, _ in answers:
        mention.negation = cue


def _apply_cues(tokens: Tokens, sentence: Sentence, answers: set[int]) -> None:
    words = tokens.spellings
    own = words[sentence.first : sentence.stop]
    # A cue inside a name is part of it: "migraine without aura", "absent speech".
    inside = {i for mention in sentence.mentions for i in range(mention.first, mention.stop)}
    stop = sentence.first
    for first in compress(count(sentence.first), map(_LENGTHS.__contains__, own)):
        if first < stop or first in inside or first in answers:
            continue
        for length in _LENGTHS[words[first]]:
            phrase = words[first : first + length]
            if (cues := _CUES.get(phrase)) and not _is_symbol(tokens, first):
                stop = first + len(phrase)
                for cue in cues:
                    _apply(tokens, sentence, cue, range(first, stop), inside)
                break


def _is_symbol(tokens: Tokens, position: int) -> bool:
    """Nitric oxide is "NO", and "t" is a cue only in "didn't", as "ve" is in "-ve"."""
    word, start = tokens.spellings[position], tokens.starts[position]
    if word == "ve":
        return not tokens.text.endswith(("-", "−", "–"), 0, start)
    if word == "t":
        # "Can't feel" tells of a loss, but "can't be ruled out" is a hedge.
        is_inability = tokens.spelling(position - 1) in ("can", "couldn", "won")
        is_inability &= tokens.spelling(position + 1) not in ("be", "rule", "exclude", "find")
        return is_inability or not tokens.text.endswith(("n'", "n’"), 0, start)
    return (
        tokens.raw[position] == "NO"
        and not "".join(tokens.raw[position + 1 : position + 3]).isupper()
    )


def _apply(tokens: Tokens, sentence: Sentence, cue: _Cue, at: range, inside: set[int]) -> None:
    if cue.effect is None or _is_cancelled(tokens, sentence, cue, at):
        return
    span = Span(tokens.starts[at.start], tokens.ends[at.stop - 1])
    reach: list[Mention]
    if cue.looks_back and not _announces_a_list(tokens, sentence, at):
        scope = _scope_before(tokens, sentence, cue, at, inside)
        reach = [mention for mention in sentence.mentions if mention.stop - 1 in scope]
    else:
        scope = _scope_after(tokens, sentence, at, inside)
        if cue.effect == "negation" and len(scope) > 2:
            scope = _up_to_a_statement(tokens, scope)
        if tokens.item_openers and _holds_a_lead_in(tokens, scope):
            scope = range(scope.start, sentence.stop)
        reach = [mention for mention in sentence.mentions if mention.first in scope]
    for mention in reach:
        following = tokens.spelling(mention.stop)
        if cue.effect == "hedge" or not (following in _CHANGES or _is_freed(tokens, mention, at)):
            setattr(mention, cue.effect, span)


def _is_freed(tokens: Tokens, mention: Mention, cue: range) -> bool:
    """Whether an earlier cue denies "free", and not the finding: "not seizure-free"."""
    return cue.start < mention.first and tokens.spelling(mention.stop) == "free"


def _announces_a_list(tokens: Tokens, sentence: Sentence, at: range) -> bool:
    """Whether the cue's subject comes after it: "The following were absent: ..."."""
    before = tokens.spellings[sentence.first : at.start]
    is_unnamed = not before or "following" in before or "these" in before
    return is_unnamed and tokens.spelling(at.stop) == ":"


def _holds_a_lead_in(tokens: Tokens, scope: range) -> bool:
    """Whether the scope runs on from a lead-in into its list."""
    openers = tokens.item_openers
    index = bisect_left(openers, scope.start)
    return index < len(openers) and openers[index] in scope


def _is_cancelled(tokens: Tokens, sentence: Sentence, cue: _Cue, at: range) -> bool:
    """Whether it is the second of two negations: "never without", "no patient lacked"."""
    if cue.words[0] not in _ABSENCES:
        return False
    words = tokens.spellings
    before = at.start - 1 - (cue.words == ("free",))
    is_predicate = cue.words[0] in ("lacked", "denied")
    while before >= sentence.first and (words[before] in _STATES or words[before] in _DEGREES):
        is_predicate |= words[before] in _STATES
        before -= 1
    if before >= sentence.first and words[before] in _NEGATIVES:
        return True
    for i in range(before, sentence.first - 1, -1) if is_predicate else ():
        if words[i] in ("none", "neither", "nobody") or (
            words[i] == "no" and _is_of_people(tokens, i)
        ):
            return True
        if words[i] in _CONTRASTS or words[i] in _PREDICATES or words[i] in (",", "and"):
            break
    return False


def _is_of_people(tokens: Tokens, position: int) -> bool:
    """Whether the "no" or "none" at the position counts people: "none of the 12 gout patients"."""
    for word in tokens.spellings[position + 1 : position + 7]:
        if word in _PEOPLE:
            return True
        if word in _SETTINGS or word in _PREDICATES or not word[:1].isalnum() or word == "and":
            break
    return False


def _scope_after(tokens: Tokens, sentence: Sentence, at: range, inside: set[int]) -> range:
    words, depth = tokens.spellings, 0
    is_passive = words[at.start] == "ruled" and tokens.spelling(at.start - 1) in _AUXILIARIES
    if is_passive and tokens.spelling(at.stop) != ":":
        return range(0)  # "was ruled out" looks back only
    if words[at.start : at.stop] in (("not",), ("t",)):
        return range(at.stop, at.stop + 1)  # A bare "not" negates one word: "not anemic".
    end = min(sentence.stop, at.stop + _MAX_SCOPE)
    if words[at.start] in ("no", "none") and _is_of_people(tokens, at.start):
        # "No patient with gout had fever" negates the verb's object, not the disease.
        verb = next((i for i in range(at.stop, end) if words[i] in _PREDICATES), None)
        if verb and words[verb] in _HAVING:
            return _scope_after(tokens, sentence, range(verb, verb + 1), inside)
        if verb and not _ABSENCES.isdisjoint(words[verb : verb + 3]):
            return range(0)
    for i in range(at.stop, end):
        word = words[i]
        depth += (word == "(") - (word == ")")
        if word == ";" and i in tokens.item_openers:
            return range(at.stop, i)
        if word == "." and tokens.item_openers and tokens.raw[i - 1][1:].islower():
            return range(at.stop, i)  # An item of a list may have two sentences.
        if i in inside or depth > 0 or (word == "following" and words[i - 1] == "the"):
            continue
        if depth < 0 or word in _CONTRASTS:
            return range(at.stop, i)
        if word in _CHANGES and tokens.spelling(i + 1) in ("of", "in", "from"):
            return range(at.stop, i)
        if words[i - 1] in ("patient", "case") and word == "with":
            return range(at.stop, i)
        opens_the_scope = i == at.stop or words[i - 1] in _LINKING_NOUNS
        if (word in _PREDICATES or word in _SETTINGS) and not opens_the_scope:
            return range(at.stop, i)
    return range(at.stop, end)


def _up_to_a_statement(tokens: Tokens, scope: range) -> range:
    """Cut the scope where what follows a comma or "and" is no further thing that is denied."""
    words = tokens.spellings
    for i in scope:
        if words[i - 1] in (",", "and"):
            is_article = words[i] in ("a", "an") and words[i - 1] == "and"
            is_affirmed = is_article or words[i] in _AFFIRMING or tokens.raw[i] == "I"
            if is_affirmed and "or" not in words[i : scope.stop]:
                return range(scope.start, i)
    return scope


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
