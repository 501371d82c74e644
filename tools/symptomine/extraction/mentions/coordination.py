"""Names whose words stand apart: across "and" or "or", or around a side of the body."""

from collections.abc import Iterator

from symptomine.extraction.mentions.matcher import Matcher
from symptomine.extraction.mentions.mention import Mention
from symptomine.extraction.mentions.sites import SITES
from symptomine.extraction.mentions.tokens import Tokens, word_set
from symptomine.vocabulary.spelling import PREPOSITIONS

_CONJUNCTIONS = word_set("and or")
_SIDES = word_set("left right")
_DETERMINERS = word_set("the his her their")
_OPENING_ADJECTIVES = word_set("abnormal anomalous ischemic")
_ADJECTIVE_ENDS = ("al", "ar", "ic", "ary", "ous")
# One side alone cannot have a finding whose name starts so: "paralysis of the right leg".
_BOTH_SIDES = ("Paraplegia", "Paraparesis", "Bilateral")
_NOT_IN_A_NAME = word_set("and or with , ( ) ; .")


def expand(matcher: Matcher, tokens: Tokens, mentions: list[Mention]) -> list[Mention]:
    """Add the names that share words with a mention: "breast" in "breast and ovarian cancer".

    The span of such a name includes the shared words.
    """
    added: list[tuple[Mention, range]] = []
    for mention in mentions:
        is_long = mention.stop - mention.first > 1
        before = is_long and tokens.spelling(mention.first - 1) in _CONJUNCTIONS
        after = tokens.spelling(mention.stop) in _CONJUNCTIONS
        if (before or after) and mention.concept.is_clinical:
            if before:
                added += _sharing_the_tail(matcher, tokens, mention)
            if after and is_long:
                added += _sharing_the_head(matcher, tokens, mention)
            if after:
                added += _sharing_a_site(matcher, tokens, mention)
    if not _SIDES.isdisjoint(tokens.spellings):
        added += _around_a_side(matcher, tokens, mentions)
    if not added:
        return mentions
    owner = {i: mention for mention in mentions for i in range(mention.first, mention.stop)}
    replaced = set()
    kept: list[Mention] = []
    for new, conjunct in added:
        old = {owner[i] for i in conjunct if i in owner}
        is_repeat = any((new.first, new.stop) == (other.first, other.stop) for other in kept[-3:])
        if not is_repeat and all(_gives_way(tokens, mention, new, conjunct) for mention in old):
            replaced |= old
            kept.append(new)
    kept += [mention for mention in mentions if mention not in replaced]
    return sorted(kept, key=lambda mention: (mention.first, mention.stop))


def _gives_way(tokens: Tokens, old: Mention, new: Mention, conjunct: range) -> bool:
    """Whether a word that is a name by itself is better read with the shared words.

    "Weakness" is, before "and wasting of the limbs". "Pain" is not, after "muscle weakness and".
    """
    if old.first < conjunct.start or old.stop > conjunct.stop:
        return False
    if len(conjunct) == new.stop - new.first or not old.concept.is_clinical or old.concept.is_vague:
        return True
    shares_tail = conjunct.start == new.first
    return shares_tail and "of" in tokens.spellings[conjunct.stop : new.stop]


def _sharing_the_tail(
    matcher: Matcher, tokens: Tokens, mention: Mention
) -> Iterator[tuple[Mention, range]]:
    """The earlier conjuncts of "breast, colon and ovarian cancer"."""
    stop = mention.first - 1
    if tokens.spelling(stop - 1) == "," and _is_plural_site(tokens, stop - 2):
        return  # The site ends an item of its own: "low-set ears, and giant cell tumors".
    stop -= tokens.spelling(stop - 1) in (",", "/")
    stop -= tokens.spelling(stop - 1) == "and"  # and/or
    while True:
        found = next(
            (
                (new, range(stop - width, stop))
                for split in range(mention.first + 1, min(mention.first + 3, mention.stop))
                for width in (2, 1)
                if (
                    new := _join(
                        matcher, tokens, range(stop - width, stop), range(split, mention.stop)
                    )
                )
                and new.concept is not mention.concept
            ),
            None,
        )
        if found:
            yield found
            stop = found[1].start - 1
        elif tokens.spelling(stop - 1).endswith(_ADJECTIVE_ENDS):
            # One adjective that makes no name does not end the list: "renal, otic and facial".
            stop -= 2
        else:
            return
        if tokens.spelling(stop) != ",":
            return


def _is_plural_site(tokens: Tokens, position: int) -> bool:
    word = tokens.spelling(position)
    site = SITES.get(word)
    return site is not None and site.kind != "tissue" and tokens.raw[position].lower() == f"{word}s"


def _sharing_the_head(
    matcher: Matcher, tokens: Tokens, mention: Mention
) -> Iterator[tuple[Mention, range]]:
    """The later conjunct of "respiratory compromise or arrest"."""
    first = mention.stop + 1
    for width in (2, 1):
        conjunct = range(first, first + width)
        # An adjective there opens a phrase of its own: "muscle atrophy and abnormal gait".
        if conjunct.stop > len(tokens) or tokens.spellings[conjunct[-1]] in _OPENING_ADJECTIVES:
            continue
        new = _join(matcher, tokens, range(mention.first, mention.stop - 1), conjunct)
        if new and new.concept is not mention.concept:
            yield new, conjunct
            return


def _sharing_a_site(
    matcher: Matcher, tokens: Tokens, mention: Mention
) -> Iterator[tuple[Mention, range]]:
    """The first conjunct of "weakness and numbness of the limbs", whatever the second is."""
    link, conjunct = mention.stop + 2, range(mention.first, mention.stop)
    if tokens.spelling(link) == "of":
        for stop in range(min(link + 4, len(tokens)), link + 1, -1):
            if new := _join(matcher, tokens, conjunct, range(link, stop)):
                yield new, conjunct
                return


def _around_a_side(
    matcher: Matcher, tokens: Tokens, mentions: list[Mention]
) -> Iterator[tuple[Mention, range]]:
    """The names that a side interrupts: "pain in the left shoulder" is shoulder pain.

    A name that has the side in it stays, as "dilation of the left ventricle" does.
    """
    for side, word in enumerate(tokens.spellings):
        if word not in _SIDES:
            continue
        link = side - 1 - (tokens.spelling(side - 1) in _DETERMINERS)
        if tokens.spelling(link) not in PREPOSITIONS:
            continue
        if any(name.first < link and side < name.stop - 1 for name in mentions):
            continue
        for stop in range(min(side + 3, len(tokens)), side + 1, -1):
            if new := _join(matcher, tokens, range(link - 1, side), range(side + 1, stop)):
                if not new.concept.finding_name.startswith(_BOTH_SIDES):
                    yield new, range(new.first, new.stop)
                break


def _join(matcher: Matcher, tokens: Tokens, left: range, right: range) -> Mention | None:
    positions = [*left, *right]
    if left.start < 0 or not tokens.codes[left.start] or not tokens.codes[right[-1]]:
        return None
    signature = sum(map(tokens.codes.__getitem__, positions))
    if signature not in matcher.known or any(
        tokens.spellings[i] in _NOT_IN_A_NAME for i in positions
    ):
        return None
    phrase = matcher.phrase_at(tokens, positions, signature)
    if phrase and phrase.concept and phrase.concept.is_clinical:
        return Mention(phrase.concept, left.start, right.stop)
    return None
