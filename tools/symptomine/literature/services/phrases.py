"""The phrases by which papers name a concept. The services match a phrase only as spelled."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import combinations, islice, product

import simplemma

from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.corrections import read_lay_names
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.names import is_abbreviation
from symptomine.vocabulary.resolution import is_id
from symptomine.vocabulary.spelling import (
    FILLERS,
    forms_of,
    word_of,
    words_like,
)

MAX_PHRASES = 60
# How many words of one name are respelled at once.
_MAX_CHANGES = 2
# When phrases are ranked, each change to a name moves it down by this many places.
_CHANGE_COST = 4
# An acronym is searched for only if this share of its definitions in papers mean the concept, and
# it has at least this many characters.
_SAFE_SHARE, _SAFE_LENGTH = 0.8, 4

_NUMERALS = {str(n): roman for n, roman in enumerate("I II III IV V VI VII VIII IX X".split(), 1)}
_OTHER_NUMERAL = _NUMERALS | {roman.lower(): n for n, roman in _NUMERALS.items()}
_NUMBERED = frozenset("type class stage grade factor complex group".split())
_PREFIXES = "non|post|pre|anti|multi|intra|extra"
_REARRANGEMENTS = [
    (r"^(.+?) (?:of|in) (?:the )?(.+)$", r"\2 \1"),
    (r" of (?!the )", " of the "),
    (r" of the ", " of "),
    (rf"\b({_PREFIXES}|co|auto|peri|neuro|gastro|hyper|hypo) ", r"\1"),
    (rf"\b({_PREFIXES})(?=[a-z]{{5}})", r"\1 "),
]
_ADJECTIVE = re.compile(r"(?:al|ic|ar|ary|ous|ent|an|ed|ive|ine|ile)$")
# Each pattern matches the place where British spelling differs.
_BRITISH = [
    (r"(?<=[^ao])(?=emi[ac]s?$)|(?<=^h)(?=em[ao])|(?<=oh)(?=em[ao])|(?<!a)(?=esthe)", "a"),
    (r"(?<=^p)(?=ediatr)|(?<=^n)(?=ev[ui])|(?<=^f)(?=ecal)|(?<=gyn)(?=eco)|(?<=^ph)(?=eo)", "a"),
    (r"(?<![ao])(?=edema|esophag|estrogen)|(?<=rrh)(?=ea)|(?<=pn)(?=ea)|(?<=^c)(?=eliac)", "o"),
    (r"(tumo|behavio|colo|labo)(?=r(?:s|al)?$)", r"\1u"),
    (r"(?<=...i)z(?=ed$|ation|ing$)", "s"),
]
# The first that matches applies.
_PLURALS = [
    (r"sis$", "ses"),
    (r"(nev|naev|calcul|embol|thromb)us$", r"\1i"),
    (r"(?<=[^aeiou])y$", "ies"),
    (r"(?<=s[sh])$", "es"),
    (r"(?<=[a-z]{2}[^sx])(?<!ing)$", "s"),
]

Words = tuple[str, ...]


def phrases_of(vocabulary: Vocabulary, concept: Concept, typed: str = "") -> tuple[str, ...]:
    """What was typed, the concept's names and their other spellings, the likeliest first.

    For Crohn disease they include "Crohn's disease" and "regional enteritis", but not "CD".
    """
    # A label that is an acronym is used only if `_safe_acronyms` yields it.
    own = _typed(vocabulary, typed) + ([] if is_abbreviation(concept.name) else [concept.name])
    listed = [*_safe_acronyms(vocabulary, concept), *_synonyms(vocabulary, concept)]
    names = list(filter(None, dict.fromkeys(map(_words, own + listed))))
    eponyms = _eponyms(vocabulary, concept)
    ranked = sorted(
        (place + _CHANGE_COST * (rearranged + respelled), " ".join(words))
        for place, name in enumerate(names)
        for rearranged, arrangement in _arrangements(vocabulary, name)
        for respelled, words in _spellings(arrangement, eponyms)
    )
    phrases = tuple(islice(_without_redundant(phrase for _, phrase in ranked), MAX_PHRASES))
    return phrases or (" ".join(re.findall(r"\w+", concept.name)),)


def _typed(vocabulary: Vocabulary, typed: str) -> list[str]:
    """Keep the user's wording, unless it is an id or papers mostly use it in another sense."""
    name = " ".join(_words(typed))
    if ":" in typed or is_id(typed) or vocabulary.is_everyday(name):
        return []
    if senses := vocabulary.by_abbreviation(name):
        is_clear = len(name) >= _SAFE_LENGTH or (len(name) > 2 and senses[0][1] >= _SAFE_SHARE)
        return [typed] if is_clear and not _is_word(name) else []
    return [typed]


def _safe_acronyms(vocabulary: Vocabulary, concept: Concept) -> Iterator[str]:
    """Yield the acronyms that clearly mean the concept and are not English words.

    The services ignore case, so AIDS would find hearing aids.
    """
    for short, [(id, share), *_] in vocabulary.abbreviations.items():
        is_clear = id == concept.id and share >= _SAFE_SHARE and len(short) >= _SAFE_LENGTH
        if is_clear and not _is_word(short):
            yield short


def _is_word(text: str) -> bool:
    return simplemma.is_known(text.lower(), "en")


def _synonyms(vocabulary: Vocabulary, concept: Concept) -> list[str]:
    """List the concept's synonyms, the shortest first, since papers use those most.

    Lay names come last, since papers seldom use them.
    """
    lay = {name for id in concept.xrefs for name in read_lay_names().get(id, ())}
    names = (
        name
        for name in vocabulary.names_of(concept)
        if _means(vocabulary, name, concept) and not is_abbreviation(" ".join(_words(name)))
    )
    return sorted(names, key=lambda name: (name in lay, len(name.split())))


def _means(vocabulary: Vocabulary, name: str, concept: Concept) -> bool:
    """Whether the annotator maps these words, in any order, to this concept and no other."""
    forms = forms_of(name.replace(",", ""))
    for claim in vocabulary.phrases(forms.signature):
        if sorted(claim.spelling.split()) == sorted(forms.spelling.split()):
            return claim.concept == concept
    return False


def _eponyms(vocabulary: Vocabulary, concept: Concept) -> set[str]:
    """Collect the surnames in the concept's names.

    Capitals mark a surname only in Mondo's labels, since MeSH gives them to every word.
    """
    names = "\n".join(" ".join(_words(name)) for name in vocabulary.names_of(concept))
    label = _words(concept.name) if concept.id.startswith("MONDO:") else ()
    surnames = [
        *re.findall(r"(\w+)'s\b", names),
        *re.findall(r"\b([A-Z][a-z]+) (?i:disease|syndrome)", names),
        *(word for word in label if word.istitle()),
    ]
    return {word.lower() for word in surnames}


def _words(name: str) -> Words:
    """Split a name into words, without accents, punctuation or a final remark in brackets.

    A name that is not in the Latin script gives no words.
    """
    name = re.sub(r" \([^()]*\)\s*$", "", name).replace("’", "'")
    name = re.sub("[α-ω]", lambda letter: unicodedata.name(letter[0]).split()[-1].lower(), name)
    name = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    words = tuple(re.findall(r"[^\W_]+(?:'[^\W_]+)*", name))
    return words if all(character < "\u0250" for word in words for character in word) else ()


def _arrangements(vocabulary: Vocabulary, name: Words) -> Iterator[tuple[int, Words]]:
    """Yield the name and its rewordings, such as "cancer of the bladder", which cost one change."""
    yield 0, name
    text = " ".join(name)
    for pattern, replacement in _REARRANGEMENTS:
        if (changed := re.sub(pattern, replacement, text, count=1, flags=re.IGNORECASE)) != text:
            yield 1, tuple(changed.split())
    if any(site.kind == "anatomy" for site in vocabulary.by_name(" ".join(name[:-1]))):
        yield 1, (name[-1], "of", "the", *name[:-1])


def _spellings(name: Words, eponyms: set[str]) -> Iterator[tuple[int, Words]]:
    """Yield each spelling of the name, with the number of words that it respells."""
    options = [_respellings(name, place, eponyms) for place in range(len(name))]
    for count in range(_MAX_CHANGES + 1):
        for places in combinations(range(len(name)), count):
            choices = (options[n] if n in places else [word] for n, word in enumerate(name))
            yield from ((count, words) for words in product(*choices))


def _respellings(name: Words, place: int, eponyms: set[str]) -> list[str]:
    word, lower = name[place], name[place].lower()
    is_last = place == len(name) - 1
    if lower.endswith("'s"):
        # A final possessive stays, since "Parkinson" would find Wolff-Parkinson-White syndrome.
        return [] if is_last else [word[:-2]]
    if lower in _OTHER_NUMERAL:
        is_numeral = place and (is_last or name[place - 1].lower() in _NUMBERED)
        return [_OTHER_NUMERAL[lower]] if is_numeral else []
    if lower in FILLERS or is_abbreviation(word):
        return []
    is_head = is_last or name[place + 1].lower() in FILLERS
    alike = words_like(word_of(word))
    others = [lower, *(other for other in alike if not (is_head and _ADJECTIVE.search(other)))]
    others += list(map(_british, others))
    if is_head:
        others += [*map(_plural, others), word_of(word).spelling]
    elif lower in eponyms and name[place + 1].lower() not in eponyms:
        # Sources and papers write "Hodgkins" and "Grave's" too.
        stem = word.removesuffix("s")
        others += [f"{stem}'s", stem if stem.lower() in eponyms else lower]
    return [other for other in dict.fromkeys(others) if other.lower() != lower]


def _british(word: str) -> str:
    for pattern, letters in _BRITISH:
        word = re.sub(pattern, letters, word)
    return word


def _plural(word: str) -> str:
    for pattern, ending in _PLURALS:
        if re.search(pattern, word):
            return re.sub(pattern, ending, word)
    return word


def _without_redundant(phrases: Iterable[str]) -> Iterator[str]:
    """Drop each phrase that contains an earlier one, since it would find nothing more."""
    kept: list[str] = []
    for phrase in phrases:
        spaced = f" {phrase.lower()} "
        if not any(other in spaced for other in kept):
            kept.append(spaced)
            yield phrase
