"""What typesetting does to words: it splits them, and glues citation numbers to them.

The text is never changed. A `Repair` says which words to read in place of a stretch of it.
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from symptomine.extraction.mentions import word_parts

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"

# Each kind of damage has its sign, which `BulkTokeniser` looks for once in each distinct piece.
_LOOSE_HYPHEN, _GLUED, _RAISED, _ODD_BREAK = 1, 2, 4, 8
_SIGNS = {
    _LOOSE_HYPHEN: re.compile(r"-(?![^\W_])"),
    _GLUED: re.compile(r"(?:[a-z]{3}|[^\x00-\x7f][a-z]{1,2}|'s)[1-9]"),
    _RAISED: re.compile(f"[{SUPERSCRIPTS}]"),
    _ODD_BREAK: re.compile(rf"[‐‑](?![^\W_])|f[il]\b|[{INVISIBLE}ﬀ-ﬆ]"),
}

# Each pattern starts with one character class, which the regex engine searches for quickly.
_GAP = re.compile(
    rf"[-‐‑{INVISIBLE} ](?:(?<=[^\W_][-‐‑])\s{{1,40}}"
    rf"|(?<=[^\W_][{INVISIBLE}])[{INVISIBLE}]*+\s{{0,40}}"
    r"|(?<=[ﬀ-ﬆ] )|(?<=f[il] )|(?=[ﬀ-ﬆ]|ff?[il] ))(?=[^\W_])"
)
_HYPHEN_GAP = re.compile(r"-(?<=[^\W_]-)\s{1,40}(?=[^\W_])")
_LAST_LETTERS = re.compile(r"[^\W\d_]{1,40}\Z")
_LETTERS = re.compile(r"[^\W\d_]+(?:['’]s\b)?")
_GLUED_NUMBERS = re.compile(
    r"[1-9](?<=[a-z]\d)\d{0,2}+(?:[,–-]\d{1,3}+)*+(?!\w|[.-]\w|\s?(?:[%/°]|[mk]?g\b|m[lLm]\b))"
)
_RAISED_NUMBERS = re.compile(
    rf"[{SUPERSCRIPTS}](?<![-−\d⁻{SUPERSCRIPTS}].)[{SUPERSCRIPTS}]*+"
    rf"(?:[,˒⁻–-][{SUPERSCRIPTS}]++)*+(?![\w⁺⁻])"
)
_INVISIBLE_RUN = re.compile(f"[{INVISIBLE}]+")
_LONGEST_WORD = 40


class Repair(NamedTuple):
    """The tokens in `text[start:end]` give way to one that reads `word`, or to none."""

    start: int
    end: int
    word: str = ""


def damage_in(text: str) -> int:
    """The kinds of damage that the text has signs of, as bits."""
    return sum([kind for kind, sign in _SIGNS.items() if sign.search(text)])


def repairs_of(text: str, damage: int) -> list[Repair]:
    """The repairs of a text. Of two that overlap, the one that starts first should be made."""
    gaps = _GAP if damage & _ODD_BREAK else _HYPHEN_GAP
    repairs = list(_split_words(text, gaps)) if damage & (_LOOSE_HYPHEN | _ODD_BREAK) else []
    joined = {repair.end: repair.word for repair in repairs}
    for numbers in _GLUED_NUMBERS.finditer(text) if damage & _GLUED else ():
        start = numbers.start()
        word = joined.get(start) or _word_before(text, start)
        if word_parts.takes_citation(word):
            repairs += [Repair(start - len(word), start, word)] * (start not in joined)
            repairs.append(Repair(*numbers.span()))
    if damage & _RAISED:
        for numbers in _RAISED_NUMBERS.finditer(text):
            start = numbers.start()
            word = joined.get(start) or _word_before(text, start)
            if len(word) not in (1, 2):  # A power follows a symbol: "m²", "mm³".
                repairs += [Repair(start - len(word), start, word)] * (start not in joined)
                repairs.append(Repair(*numbers.span()))
    if damage & _ODD_BREAK:
        repairs += (Repair(*run.span()) for run in _INVISIBLE_RUN.finditer(text))
    return [repair for repair in repairs if repair.start < repair.end]


def _word_before(text: str, end: int) -> str:
    stem_end = end - 2 * text.endswith(("'s", "’s"), 0, end)
    found = _LAST_LETTERS.search(text, max(0, stem_end - _LONGEST_WORD), stem_end)
    return text[found.start() : end] if found else ""


def _split_words(text: str, gaps: re.Pattern[str]) -> Iterator[Repair]:
    """Each word that is in several parts, and each hyphen that ends a line inside a compound."""
    last = Repair(0, 0)
    for gap in gaps.finditer(text):
        goes_on = 0 < len(last.word) < _LONGEST_WORD and last.end == gap.start()
        left = last.word if goes_on else _word_before(text, gap.start())
        right = following[0] if (following := _LETTERS.match(text, gap.end())) else ""
        if left and right and _is_one_word(text, gap, _plain(left), _plain(right), goes_on):
            if not goes_on:
                yield last
            start = last.start if goes_on else gap.start() - len(left)
            last = Repair(start, gap.end() + len(right), _plain(left + right))
        elif gap[0][0] in "-‐‑" and _is_compound(gap[0], left, right):
            yield Repair(*gap.span())
    yield last


def _plain(letters: str) -> str:
    return letters if letters.isascii() else unicodedata.normalize("NFKC", letters)


def _is_compound(gap: str, left: str, right: str) -> bool:
    """Whether a hyphen joins two words, unlike those of "upper- and lower" and "fever- none"."""
    if right in word_parts.AFTER_SUSPENDED_HYPHEN or gap.count("\n") > 1:
        return False
    return "\n" in gap or right in word_parts.COMPOUND_ENDS or left in word_parts.COMPOUND_STARTS


def _is_one_word(text: str, gap: re.Match[str], left: str, right: str, goes_on: bool) -> bool:
    if gap[0] == " ":
        return right.islower() and _is_split_at_a_ligature(text, gap.start(), left, right)
    if not gap[0][-1].isspace():
        # Only a word with a single invisible break may be a compound that has lost its hyphen.
        is_single = not goes_on and not _INVISIBLE_RUN.match(text, gap.end() + len(right))
        return not (is_single and word_parts.are_two_words(left, right))
    if right in word_parts.AFTER_SUSPENDED_HYPHEN and not word_parts.is_syllable(left, right):
        return False
    if len(left) < 2 or not (right.islower() and left[1:].islower()):
        return (left + right).isupper() and len(left) > 3 and word_parts.is_word(left + right)
    if "\n" in gap[0] or gap[0][0] in INVISIBLE:
        return not word_parts.are_two_words(left, right)
    # Before a mere space, the hyphen may be a dash.
    return word_parts.is_prefix(left) or word_parts.is_word(left + right)


def _is_split_at_a_ligature(text: str, space: int, left: str, right: str) -> bool:
    if left.endswith(("fi", "fl")) or text[space - 1] in "ﬀﬅﬆ":
        if text[space - 1] in "ﬁﬂﬃﬄ" or left == "ff":
            return True  # No English word ends in these, while "stiff" ends in the other ligature.
        is_femtolitres = left == "fl" and text[max(0, space - 4) : space - 2].strip().isdigit()
        return not is_femtolitres and word_parts.is_word(left + right)
    # The ligature follows the space: "dif ﬁ culty", but "cystic ﬁ brosis".
    rest = _LETTERS.match(text, space + 1)
    if rest and right in ("ff", "fi", "fl", "ffi", "ffl") and text.startswith(" ", rest.end()):
        rest = _LETTERS.match(text, rest.end() + 1)
        right += _plain(rest[0]) if rest else ""
    if left.lower() in word_parts.SHORT_WORDS and word_parts.is_word(right):
        return False
    return right.startswith("ff") or word_parts.is_prefix(left) or word_parts.is_word(left + right)
