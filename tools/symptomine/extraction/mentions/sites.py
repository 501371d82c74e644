"""The place in the body that a text gives a name: "bronchial edema", "edema of the legs"."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from symptomine.extraction.mentions.mention import Mention
from symptomine.extraction.mentions.tokens import Tokens, word_set

_TABLE = Path(__file__).parent / "data" / "sites.toml"
_PREFIXES = "intra peri sub supra infra retro inter para endo epi extra trans".split()
_DETERMINERS = word_set("the a an both his her their its your")
_LINKS = word_set("of in within")
_MAX_PHRASE = 4
# These end a noun phrase.
_FUNCTION_WORDS = word_set(
    """and or but with without in of on at to for from by as is are was were has have had that
    which who when while during after before since due may can could will would should than the
    associated caused causing leading resulting following including occurred developed"""
)
# After a site's word, these make it a cause or a group of people: "edema of renal origin".
_NOT_A_PLACE = word_set(
    """origin etiology cause disease disorder failure patient transplant transplantation recipient
    surgery injury type insufficiency dysfunction"""
)


class Site(NamedTuple):
    # One of the table's headings, such as "surface" or "organ".
    kind: str
    region: str
    # The words that can stand for it in a name. A place beside the site ("perirenal") has none.
    words: frozenset[str]


class StatedSite(NamedTuple):
    site: Site
    # The token positions of the name together with its site.
    first: int
    stop: int


def _read_sites() -> dict[str, Site]:
    listed = {
        word: Site(kind, region, words)
        for kind, regions in tomllib.loads(_TABLE.read_text("utf-8")).items()
        for region, sites in regions.items()
        for words in map(word_set, sites.split(";"))
        for word in words
    }
    prefixed = {
        prefix + word: site if prefix == "intra" else site._replace(words=frozenset())
        for word, site in listed.items()
        for prefix in _PREFIXES
        # Short words make everyday ones with a prefix, such as "interface".
        if len(word) > 4 and word.endswith(("al", "ar", "ic", "ous", "ary", "plaque"))
    }
    return prefixed | listed


SITES = _read_sites()
# For an anatomical term of the vocabulary that the table lacks.
_INNER_PART = Site("tissue", "tissue", frozenset())


def stated_site(tokens: Tokens, name: Mention, mentions: list[Mention]) -> StatedSite | None:
    """The site that stands before a name, or else in a phrase with "of" or "in the" after it."""
    site = _site_before(tokens, name)
    if site is None and tokens.spelling(name.stop) in _LINKS:
        return _site_after(tokens, name, mentions)
    return site


def regions_named(words: Iterable[str]) -> set[str]:
    """The regions that the words name, not counting the parts that many organs have."""
    sites = filter(None, map(SITES.get, words))
    return {site.region for site in sites if site.words and site.kind != "tissue"}


def phrase_after(tokens: Tokens, stop: int) -> range:
    """The positions of the words in "of the left main bronchus" that follow the article."""
    link = tokens.spelling(stop)
    has_article = tokens.spelling(stop + 1) in _DETERMINERS
    if link != "of" and not (link in _LINKS and has_article):
        return range(0)
    first = end = stop + 1 + has_article
    while end < first + _MAX_PHRASE:
        word = tokens.spelling(end)
        if not word.isalpha() or word in _FUNCTION_WORDS:
            break
        end += 1
    return range(first, end)


def _site_before(tokens: Tokens, name: Mention) -> StatedSite | None:
    site = SITES.get(tokens.spelling(name.first - 1))
    if site is None:
        return None
    if site.kind == "tissue":
        earlier = tokens.spelling(name.first - 2)
        if owner := SITES.get("skin" if earlier == "soft" else earlier):
            return StatedSite(owner, name.first - 2, name.stop)
    return StatedSite(site, name.first - 1, name.stop)


def _site_after(tokens: Tokens, name: Mention, mentions: list[Mention]) -> StatedSite | None:
    phrase = phrase_after(tokens, name.stop)
    if not phrase or not _NOT_A_PLACE.isdisjoint(tokens.spellings[phrase.start : phrase.stop]):
        return None
    inside = [other for other in mentions if other.first in phrase]
    if any(other.concept.is_disease for other in inside):
        return None
    found = None
    for position in phrase:
        word = tokens.spellings[position]
        if site := SITES.get("skin" if word == "soft" else word):
            # The last site is the head of the phrase, unless it is a part of an earlier one.
            found = StatedSite(
                found.site if found and site.kind == "tissue" else site, name.first, position + 1
            )
    if found or tokens.spellings[name.stop] != "of":
        return found
    part = next((other for other in inside if other.concept.kind == "anatomy"), None)
    return StatedSite(_INNER_PART, name.first, part.stop) if part else None
