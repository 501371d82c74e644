"""Findings that are ticked off as on a form: "seizures (-)", "Ataxia: absent", "(+) cough"."""

import re
from bisect import bisect_left

from symptomine.extraction.mentions.mention import Mention, Sentence, Span
from symptomine.extraction.mentions.tokens import Tokens, word_set

_NO = (
    r"no|none|nil|never|absent|denied|denies|neg(?:ative)?|[-−–]ve"
    r"|(?:not|none) (?:present|seen|observed|noted|reported|found|detected|elicited)"
)
_YES = r"yes|present|pos(?:itive)?|\+ve"
_SPACE = r"[^\S\n]*"
# A word is an answer only if it stands alone, unlike that of "Fever: no response to aspirin".
_ALONE = rf"(?={_SPACE}(?:[,;|)\n]|\.(?!\d)|\Z)| (?:and|but|[-•]) | (?-i:[A-Z])[a-z ]{{2,30}}:)"
_ANSWERS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_SPACE}[(\[] ?(?:(?P<no>[-−–—‐]|{_NO})|\+{{1,4}}|{_YES})\.? ?[)\]]",
        rf"{_SPACE}(?:[:=?|–—]|--?(?= )|(?<= )-){_SPACE}(?:(?P<no>{_NO}|[-−–])|{_YES}|\+){_ALONE}",
        rf"{_SPACE}(?:(?P<no>[-−–]ve\b)|\+ve\b)(?! for)",
        rf"[^\S\n]+(?:(?P<no>absent|denied|nil|neg|negative)|present){_ALONE}",
    )
]
_ANSWER_OPENERS = word_set("( [ : = ? | - − – — + ve absent denied nil neg negative present")
_BRACKETS = word_set("( [")
# A sentence with an answer has one of these. That of a question is in the next sentence.
ANSWER_WORDS = word_set(
    """- − – — ‐ + no none nil never absent denied denies neg negative not ve
    yes present pos positive ?"""
)
_SIGNS = word_set("- − – +")
_BEFORE_A_SIGN = word_set(", ; : . and but") | {""}


def answers_in(tokens: Tokens, sentence: Sentence) -> list[tuple[Mention, Span | None, range]]:
    """Each mention that has an answer, with its cue if that says no, and the answer's tokens."""
    words, found = tokens.spellings, []
    signed_stop = -1
    for mention in sentence.mentions:
        first, stop = mention.first, mention.stop
        if words[first - 1] == ")" and _follows_a_sign(tokens, sentence, first, signed_stop):
            cue = Span(tokens.starts[first - 3], tokens.ends[first - 1])
            found.append((mention, None if words[first - 2] == "+" else cue, range(0)))
            signed_stop = stop
        elif stop < sentence.stop and words[stop] in _ANSWER_OPENERS:
            if words[stop] in _BRACKETS and tokens.spelling(stop + 1) not in ANSWER_WORDS:
                continue
            end = tokens.ends[stop - 1]
            if answer := next(filter(None, (p.match(tokens.text, end) for p in _ANSWERS)), None):
                said = Span(*answer.span("no")) if answer["no"] else None
                taken = range(stop, bisect_left(tokens.starts, answer.end()))
                found += [(each, said, taken) for each in _asked_with(tokens, sentence, mention)]
    return found


def _follows_a_sign(tokens: Tokens, sentence: Sentence, first: int, signed_stop: int) -> bool:
    """Whether "(-)" or "(+)" stands before the position, and answers for nothing earlier."""
    bracket = first - 3
    if bracket < sentence.first or tokens.spellings[bracket] != "(":
        return False
    return tokens.spellings[bracket + 1] in _SIGNS and (
        bracket in (sentence.first, signed_stop) or tokens.spelling(bracket - 1) in _BEFORE_A_SIGN
    )


def _asked_with(tokens: Tokens, sentence: Sentence, last: Mention) -> list[Mention]:
    """The mentions that share one answer: "nausea/vomiting: none"."""
    asked, first = [last], last.first
    for mention in reversed(sentence.mentions):
        is_joined = mention.stop == first - 1 and tokens.spellings[mention.stop] in ("/", "or")
        if mention is not last and (is_joined or mention.stop == last.stop):
            asked.append(mention)
            first = min(first, mention.first)
    return asked
