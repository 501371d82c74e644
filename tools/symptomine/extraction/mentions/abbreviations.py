"""Abbreviations: those that a text defines, and the well-known ones that it does not."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from symptomine.extraction.mentions.mention import Mention
from symptomine.extraction.mentions.sites import SITES
from symptomine.extraction.mentions.tokens import Tokens, has_capital, word_set
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary

_BRACKETED = re.compile(r"[(\[]\s*((?=[\w/+-]*[A-Z])\w[\w/+-]{1,9}(?: [0-9IVX]{1,3})?)\s*[)\];,]")
_PART = re.compile(r"[^\W_]+|[/+]")
# An undefined abbreviation is taken in a sense that has this share of its definitions in the
# literature. Short of `_SURE`, or with two letters, it is marked as assumed.
_LIKELY, _SURE = 0.5, 0.9
# A long form may have these words after a name and still stand for that name.
_HARMLESS_ENDS = word_set("disease disorder syndrome type infection 1 2 3 4 A b c")

# Before a name in a long form, these show that the whole is about something else.
_LINKS = word_set("of in for to with and without")
# These leave a name's concept as it is.
_HARMLESS_STARTS = word_set(
    """acute chronic subacute mild moderate severe major minor recurrent persistent early late onset
    advanced primary idiopathic clinically significant symptomatic post postoperative new
    refractory resistant excessive related associated induced"""
)
_MEASURES = word_set(
    """high higher low lower elevated increased raised decreased reduced impaired abnormal poor loss
    elevation increase decrease decline fall positive prolonged"""
)
# Abbreviations that are also ordinary words, as any word may be in a text in capitals.
_ORDINARY = frozenset(
    """AIDS AID ALL AN AS AT BE HE WE IS ON TO GO OH WAS HAD HAS CAN GET LET SET SIT END ADD HIT DIE
    ATE FED GAVE SAT SHE MEN KID TEN ODD MID PART LOTS LOAD HAND ARM ARMS FACE LID BED PAD PAN POT
    POTS CAP MAP NET PIN AIR SEA CAT PIG ERA ARC ARCH ARTS COLD PALE RICH PLAN SCAN BIND POLE PARK
    DISH CAGE IRIS TRAPS SETTLE IMPROVE SAD""".split()
)
_PATIENTS = word_set(
    "patient case child children adult infant people person individual subject women men survivor"
)
_HAVING = _PATIENTS | word_set(
    "diagnosed diagnosis symptom sign feature manifestation complication history treatment"
)
_SHORT_WORDS = frozenset("THE OF AND IN WITH FOR TO IS ARE WAS WERE HAD HAS NOT BY ON".split())


class _Definition(NamedTuple):
    concept: Concept
    # Whether the long form says much more than the concept: "systemic artery aneurysm (SAA)".
    is_narrower: bool


Senses = dict[tuple[str, ...], Concept | None]


def definitions(tokens: Tokens, mentions: list[Mention]) -> Senses:
    """Each defined abbreviation's tokens, with its concept, or None if it means none of ours."""
    return {
        short: meant.concept if meant and not meant.is_narrower else None
        for short, meant in _definitions(tokens, mentions).items()
    }


def _definitions(
    tokens: Tokens, mentions: list[Mention]
) -> dict[tuple[str, ...], _Definition | None]:
    senses: dict[tuple[str, ...], _Definition | None] = {}
    by_stop = {mention.stop: mention for mention in mentions}
    for short, long_form in _defined(tokens):
        stop = long_form.stop
        while stop not in by_stop and stop > long_form.start + 1:
            if tokens.spellings[stop - 1] not in _HARMLESS_ENDS:
                break
            stop -= 1
        mention = by_stop.get(stop)
        senses.setdefault(short, _meaning(tokens, long_form.start, mention) if mention else None)
    return senses


def _meaning(tokens: Tokens, start: int, name: Mention) -> _Definition | None:
    """What a long form means that begins at `start` and ends in a name."""
    concept = name.concept
    if start >= name.first:
        # In "elevated intraocular pressure (IOP)", the letters stand for the pressure alone.
        is_quantity = not _MEASURES.isdisjoint(tokens.spellings[name.first : start])
        return None if is_quantity else _Definition(concept, False)
    added = set(tokens.spellings[start : name.first])
    # "Quality of life in epilepsy (QOLIE)" ends in a name but is not about it.
    if not _LINKS.isdisjoint(added):
        return None
    # A subtype of a disease is still that disease, but one word is too general to stand for it.
    is_general = name.stop - name.first == 1 or "," in added
    moves_it = concept.kind != "disease" and not added.isdisjoint(SITES)
    is_narrower = (is_general or moves_it) and not added <= _HARMLESS_STARTS
    return _Definition(concept, is_narrower and concept.is_clinical)


def _defined(tokens: Tokens) -> Iterator[tuple[tuple[str, ...], range]]:
    """Each bracketed abbreviation, with the positions of its long form.

    By Schwartz and Hearst's rule, the letters appear in order and the first starts a word.
    """
    for found in _BRACKETED.finditer(tokens.text):
        position = bisect_left(tokens.starts, found.start())
        short = _bare(found[1])
        letters = list(filter(str.isalpha, short.lower()))
        earliest = max(0, position - min(len(short) + 5, 2 * len(short) + 1))
        first = _long_form_start(tokens, letters, earliest, position)
        if first is None:
            first = _initials_in_any_order(tokens, letters, position)
        if first is not None:
            yield tuple(_PART.findall(short)), range(first, position)


def _long_form_start(tokens: Tokens, letters: list[str], earliest: int, stop: int) -> int | None:
    for first in range(stop - 1, earliest - 1, -1):
        if tokens.raw[first] in ".;:()[]":
            return None
        if tokens.raw[first][0].lower() == letters[0] and tokens.codes[first]:
            rest = iter(tokens.text[tokens.starts[first] + 1 : tokens.ends[stop - 1]].lower())
            if all(letter in rest for letter in letters[1:]):
                return first
    return None


def _initials_in_any_order(tokens: Tokens, letters: list[str], stop: int) -> int | None:
    """Find a long form whose initials are in another order: "myotonic dystrophy (DM)"."""
    first = stop - len(letters)
    initials = sorted(word[0].lower() for word in tokens.raw[max(first, 0) : stop])
    return first if initials == sorted(letters) else None


@lru_cache(100_000)
def _bare(short: str) -> str:
    """The abbreviation without a plural or a possessive ending."""
    return re.sub(r"(?<=.[A-Z])s$|['’]s$", "", short)


def find_abbreviations(
    vocabulary: Vocabulary, tokens: Tokens, mentions: list[Mention], taken: set[int]
) -> list[Mention]:
    """Mentions for the abbreviations among the tokens that are not `taken`."""
    defined = _definitions(tokens, mentions)
    named = {mention.concept.id: mention for mention in mentions}
    known = vocabulary.abbreviations
    openers: dict[str, list[tuple[str, ...]]] = {}
    for parts in sorted(defined, key=len, reverse=True):
        openers.setdefault(parts[0], []).append(parts)
    raw, found, stop = tokens.raw, [], 0
    # An abbreviation has a capital, though not always in its first token, as in "5-FU".
    all_capitalised = all(map(has_capital, openers))
    for first in tokens.capitalised if all_capitalised else range(len(raw)):
        word = raw[first]
        if word[-1] == "s" and word not in openers and not word.islower():
            word = _bare(word)
        if (word not in openers and word not in known) or first < stop or first in taken:
            continue
        use = None
        for parts in openers.get(word, ()):
            if len(parts) == 1 or tuple(raw[first + 1 : first + len(parts)]) == parts[1:]:
                use = parts
                break
        if use:
            stop = first + len(use)
            if meant := defined[use]:
                exact = _listed_subtype(vocabulary, word, meant) if len(use) == 1 else None
                assumed = meant.is_narrower and exact is None
                found.append(Mention(exact or meant.concept, first, stop, assumed))
        elif word in known and not _is_part_of_a_code(tokens, first):
            id, share = next((s for s in known[word] if s[0] in named), known[word][0])
            if word in _ORDINARY and id not in named and _is_an_ordinary_word(tokens, first):
                continue
            # Sources list gene symbols among a disease's abbreviations, so one that no paper
            # defines that way must at least be spelled out of the disease's name.
            if share >= _LIKELY or (id in named and (share or _spells(word, tokens, named[id]))):
                assumed = id not in named and (share < _SURE or len(word) < 3)
                found.append(Mention(vocabulary.concept(id), first, first + 1, assumed))
            elif share and _stands_for_a_disease(tokens, first):
                senses = (vocabulary.concept(id) for id, share in known[word] if share)
                if disease := next((sense for sense in senses if sense.is_disease), None):
                    found.append(Mention(disease, first, first + 1, assumed=True))
    return found


def _stands_for_a_disease(tokens: Tokens, position: int) -> bool:
    """Whether the wording rules out other senses: "CF patients", "children with CP"."""
    before, after = tokens.spelling(position - 1), tokens.spelling(position + 1)
    is_had = before in ("with", "of") and tokens.spelling(position - 2) in _HAVING
    return not tokens.is_hyphenated(position) and (after in _PATIENTS or is_had)


def _listed_subtype(vocabulary: Vocabulary, short: str, meant: _Definition) -> Concept | None:
    """The usual sense of "FTD", where its long form was known only as far as "dementia"."""
    if not meant.is_narrower or short not in vocabulary.abbreviations:
        return None
    id, share = vocabulary.abbreviations[short][0]
    usual = vocabulary.concept(id)
    above = vocabulary.ancestors(usual.id) | vocabulary.ancestors(usual.finding_id)
    is_subtype = meant.concept.id in above or meant.concept.finding_id in above
    return usual if is_subtype and share >= _LIKELY else None


def _spells(short: str, tokens: Tokens, name: Mention) -> bool:
    words = tokens.raw[name.first : name.stop]
    initials = {word[0].lower() for word in words}
    return len(words) > 1 and sum(letter not in initials for letter in short.lower()) < 2


def _is_part_of_a_code(tokens: Tokens, position: int) -> bool:
    """Whether a token is part of a hyphenated code, such as "ICD-10", "SF-36" or "HAM-D"."""
    after = tokens.is_hyphenated(position + 1) and not tokens.raw[position + 1].islower()
    return after or (tokens.is_hyphenated(position) and tokens.raw[position - 1].isupper())


def _is_an_ordinary_word(tokens: Tokens, position: int) -> bool:
    """Whether a word has its capitals only from the text around it: "HEARING AIDS"."""
    before = tokens.raw[position - 1] if position else ""
    after = tokens.raw[position + 1] if position + 1 < len(tokens) else ""
    if tokens.raw[position] == "AIDS" and (before in ("WITH", "OF") or "hiv" in tokens.spellings):
        return False
    return any(
        word in _SHORT_WORDS or (len(word) > 4 and word.isalpha() and word.isupper())
        for word in (before, after)
    )
