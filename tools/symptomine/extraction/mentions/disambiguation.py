"""Give a name the concept that its site, its neighbours and its document call for, or none."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from symptomine.extraction.mentions.mention import Mention
from symptomine.extraction.mentions.sites import (
    SITES,
    StatedSite,
    phrase_after,
    regions_named,
    stated_site,
)
from symptomine.extraction.mentions.tokens import Tokens, word_set
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.spelling import forms_of, name_key

_TABLE = Path(__file__).parent / "data" / "word_senses.toml"
_WORD_LISTS = ("after", "before", "of", "sentence", "text")
_CONDITIONS = ("at", "recalls", *_WORD_LISTS)
_ORGANS = frozenset(word for word, site in SITES.items() if site.kind == "organ")
_TUMOUR_ENDS = ("oma", "tumor", "cancer", "neoplasm")
# No sentence is searched further than this many tokens from the name.
_REACH = 40


@dataclass(frozen=True, slots=True)
class SenseRule:
    """A row of data/word_senses.toml, which explains the fields."""

    names: tuple[str, ...]
    at: frozenset[str]
    recalls: frozenset[str]
    after: frozenset[str]
    before: frozenset[str]
    of: frozenset[str]
    sentence: frozenset[str]
    text: frozenset[str]
    unless: frozenset[str]
    is_unconditional: bool
    means: str
    keep: bool

    def covers(self, stated: StatedSite) -> bool:
        return stated.site.kind in self.at or stated.site.region in self.at

    def fits_words(self, tokens: Tokens, name: Mention) -> bool:
        """Whether a condition other than the site holds."""
        spellings = tokens.spellings
        return (
            self.is_unconditional
            or tokens.spelling(name.first - 1) in self.after
            or tokens.spelling(name.stop) in self.before
            or bool(
                self.of
                and tokens.spelling(name.stop) == "of"
                and any(spellings[i] in self.of for i in phrase_after(tokens, name.stop))
            )
            or bool(self.sentence and not self.sentence.isdisjoint(_sentence(tokens, name)))
            or bool(self.text and not self.text.isdisjoint(spellings))
        )


def read_rules() -> list[SenseRule]:
    return [
        SenseRule(
            names=tuple(map(name_key, row["names"].split(";"))),
            at=frozenset(row.get("at", "").split()),
            recalls=frozenset(row.get("recalls", "").split()),
            **{key: word_set(row.get(key, "")) for key in (*_WORD_LISTS, "unless")},
            is_unconditional=row.keys().isdisjoint(_CONDITIONS),
            means=row.get("means", ""),
            keep=row.get("keep", False),
        )
        for row in tomllib.loads(_TABLE.read_text("utf-8"))["rule"]
    ]


class Disambiguator:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._rules: dict[tuple[str, ...], list[SenseRule]] = defaultdict(list)
        for rule in read_rules():
            for name in rule.names:
                self._rules[tuple(name.split())].append(rule)
        self._last_words = frozenset(words[-1] for words in self._rules)
        self.concept_named = cache(self._concept_named)

    def resolve(self, tokens: Tokens, mentions: list[Mention]) -> list[Mention]:
        """The mentions in their right senses. One that takes in its site replaces the site's."""
        words, last_words, end = tokens.spellings, self._last_words, len(tokens)
        changed: dict[Mention, Mention | None] = {}
        for mention in mentions:
            stop = mention.stop
            if words[stop - 1] in last_words and (
                rules := self._rules.get(words[mention.first : stop])
            ):
                sense = self._by_rules(tokens, mention, mentions, rules)
                if sense is not mention:
                    changed[mention] = sense
                    continue
            may_have_site = words[mention.first - 1] in _ORGANS or (
                stop < end and words[stop] == "of"
            )
            if may_have_site and _regions_of(mention.concept.name):
                sense = self._at_another_organ(tokens, mention, mentions)
                if sense is not mention:
                    changed |= _repeats(tokens, mention, sense, mentions) | {mention: sense}
        if not changed:
            return mentions
        new = [sense for sense in changed.values() if sense]
        kept = [m for m in mentions if m not in changed and not any(map(m.overlaps, new))]
        return sorted(kept + new, key=lambda mention: mention.first)

    def _by_rules(
        self, tokens: Tokens, name: Mention, mentions: list[Mention], rules: list[SenseRule]
    ) -> Mention | None:
        stated = stated_site(tokens, name, mentions)
        for rule in rules:
            if rule.recalls and not stated and (earlier := _recalled(tokens, name, mentions, rule)):
                return Mention(earlier.concept, name.first, name.stop)
            site = stated if stated and rule.covers(stated) else None
            if not (site or rule.fits_words(tokens, name)):
                continue
            if rule.unless and not rule.unless.isdisjoint(tokens.spellings):
                continue
            if site and (sited := self._with_site(rule.names, site)):
                return sited
            if rule.keep:
                return name
            concept = self.concept_named(rule.means) if rule.means else None
            first, stop = (site.first, site.stop) if site else (name.first, name.stop)
            return Mention(concept, first, stop) if concept else None
        return name

    def _at_another_organ(
        self, tokens: Tokens, name: Mention, mentions: list[Mention]
    ) -> Mention | None:
        """Correct a short name that implies its label's organ, if the text gives another.

        "Invasive ductal carcinoma" is listed under the breast, but not "of the pancreas".
        """
        words = tokens.spellings[name.first : name.stop]
        if not name.concept.is_clinical or regions_named(words):
            return name
        implied = _regions_of(name.concept.name)
        stated = stated_site(tokens, name, mentions)
        if not stated or stated.site.kind != "organ" or stated.site.region in implied:
            return name
        if words[-1].endswith(_TUMOUR_ENDS):
            tails = [" ".join(words[i:]) for i in range(len(words))]
            return self._with_site(tails, stated)
        # Before any other name an organ may be the cause, as in "cardiac cirrhosis".
        if stated.first < name.first:
            return name
        return self._with_site([" ".join(words)], stated)

    def _with_site(self, names: Iterable[str], stated: StatedSite) -> Mention | None:
        """The first concept that the vocabulary has for one of the names at this site."""
        for general in names:
            for word in sorted(stated.site.words):
                if concept := self.concept_named(f"{word} {general}"):
                    return Mention(concept, stated.first, stated.stop)
        return None

    def _concept_named(self, name: str) -> Concept | None:
        """The disease or finding that has these words as a name, in any order."""
        phrases = self._vocabulary.phrases(forms_of(name).signature)
        concept = phrases[0].concept if phrases else None
        return concept if concept and concept.is_clinical else None


@cache
def _regions_of(label: str) -> set[str]:
    return regions_named(name_key(label).split())


def _recalled(
    tokens: Tokens, name: Mention, mentions: list[Mention], rule: SenseRule
) -> Mention | None:
    """The last longer name that ends in the same word, if its site is in a region of the rule."""
    for other in reversed(mentions[: mentions.index(name)]):
        *modifiers, last = tokens.spellings[other.first : other.stop]
        if modifiers and last in rule.names:
            regions = regions_named(modifiers) | _regions_of(other.concept.finding_name)
            return other if regions & rule.recalls else None
    return None


def _repeats(
    tokens: Tokens, name: Mention, sense: Mention | None, mentions: list[Mention]
) -> dict[Mention, Mention | None]:
    """The same sense for a tumour's other mentions, since a paper gives its site only once."""
    words = tokens.spellings[name.first : name.stop]
    return {
        other: sense and Mention(sense.concept, other.first, other.stop)
        for other in mentions
        if words[-1].endswith(_TUMOUR_ENDS)
        and tokens.spellings[other.first : other.stop] == words
        and stated_site(tokens, other, mentions) is None
    }


def _sentence(tokens: Tokens, name: Mention) -> tuple[str, ...]:
    """The words between the full stops on either side of a name."""
    before = tokens.spellings[max(0, name.first - _REACH) : name.first][::-1]
    after = tokens.spellings[name.stop : name.stop + _REACH]
    return _up_to_a_stop(before) + _up_to_a_stop(after)


def _up_to_a_stop(words: tuple[str, ...]) -> tuple[str, ...]:
    return words[: words.index(".")] if "." in words else words
