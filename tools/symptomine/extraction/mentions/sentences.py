"""Sentence splitting, by a pattern and a list of abbreviations."""

import re
from bisect import bisect_left
from itertools import pairwise

from symptomine.extraction.mentions.lists import LINKING_WORDS, MARKER, find_lists, may_have_lists
from symptomine.extraction.mentions.typesetting import INVISIBLE, SUPERSCRIPTS

# Longer runs are tables or unpunctuated text. Cutting them keeps quotes readable, and the number
# of pairs in a sentence bounded.
MAX_SENTENCE = 1200

_NUMBERS = r"\d{1,3}(?:(?:, ?|[–-])\d{1,3}){0,20}"
_CITATION = (
    rf"{_NUMBERS}|(?:,?[\[(]{_NUMBERS}[\])]){{1,20}}|[{SUPERSCRIPTS}][{SUPERSCRIPTS},˒⁻–-]{{0,40}}"
)
# The pattern starts with one character class, which the regex engine searches for quickly.
_BOUNDARY = re.compile(
    rf"""[.!?\n](?:(?<=\n)\s*|(["'”’)\]{INVISIBLE}]*|;)"""
    rf"(?:(?= )|(?!(?<=\d\.)\d)({_CITATION})|)"
    r"""(?:\s+(?=\S)|(?=[A-Z][a-z]+ [a-z]|[A-Z]{4}[A-Z ]{0,40}:)))"""
)
# A section label opens a sentence even where the stop before it is missing.
_UNANNOUNCED_LABEL = re.compile(r" (?<=[a-z0-9)] )(?=[A-Z]{6}[A-Z ]{0,40}: )")
_LABEL_END, _LONGEST_LABEL = re.compile(": (?<=[A-Z ]{6}: )"), 48
_ABBREVIATED = re.compile(
    r"(?:(?<![\w'’])(?:vs|[Ff]igs?|al|[Dd]r|Prof|Mrs?|Ms|St|approx|cf|ca|viz|[Ee]q|[Rr]efs?|subsp"
    r"|var|incl|resp|[Vv]ol|Jr|Inc|Ltd|Co|Corp)|(?<![^\W_])(?:[a-zA-Z]\.)+[a-zA-Z])$"
)
_NUMBERED = re.compile(r"\b(?:[Nn]os?|pp?)$")
# Lower case opens a sentence only in a name such as "mRNA", "p53" or "β-amyloid".
_OPENING = re.compile(r"""["'“‘(\[]*(?:[^\Wa-z]|[a-z]{1,3}[A-Z0-9])|[^\w,;:)\]=<>.]""")
_CAPITAL = re.compile(r"[A-Z]")
_MARKER = re.compile(MARKER)
_ITEM_NUMBER = re.compile(r"\n[ \t]*(?:\d\d?|[a-z])\Z")
# These are not cited sentences: "c.35 G>A", "no.5 Main Street".
_NOT_CITED = re.compile(r"(?:\b[a-z]|\b[Nn]os?|\bpp|\s)\Z")
_WRAP = re.compile(r"\n(?<=[^\n]{40}\n)[a-z]")


def split_sentences(text: str, start: int = 0, end: int | None = None) -> list[tuple[int, int]]:
    """The spans of the sentences in `text[start:end]`, without surrounding space."""
    end = len(text) if end is None else end
    cuts = [start]
    cuts += [m.end() for m in _BOUNDARY.finditer(text, start, end) if _ends_sentence(text, m)]
    for colon in _LABEL_END.finditer(text, start, end):
        earliest = max(start, colon.start() - _LONGEST_LABEL)
        cuts += [m.end() for m in _UNANNOUNCED_LABEL.finditer(text, earliest, colon.end())]
    cuts.sort()
    if may_have_lists(text, start, end):
        _join_lists(cuts, text, start, end)
    spans: list[tuple[int, int]] = []
    for left, right in pairwise([*cuts, end]):
        while right - left > MAX_SENTENCE:
            limit = left + MAX_SENTENCE
            cut = text.rfind("; ", left, limit) + 1 or text.rfind(" ", left + 1, limit) + 1 or limit
            _add_trimmed(spans, text, left, cut)
            left = cut
        _add_trimmed(spans, text, left, right)
    return spans


def _join_lists(cuts: list[int], text: str, start: int, end: int) -> None:
    """Make each list one sentence with its lead-in. A long one is cut between its items."""
    for lead_in_end, items in find_lists(text, start, end):
        first = bisect_left(cuts, lead_in_end)
        opening, kept = cuts[first - 1], []
        for item in items:
            if item.end - opening > MAX_SENTENCE:
                kept.append(opening := item.marker)
        cuts[first : bisect_left(cuts, items[-1].end)] = [*kept, items[-1].end]


def _ends_line_and_sentence(text: str, boundary: re.Match[str]) -> bool:
    """A blank line ends a sentence. A single break may be a wrapped line."""
    end, after = boundary.span()
    if end == boundary.pos or boundary[0].count("\n") > 1 or _MARKER.match(text, after):
        return True
    if not _CAPITAL.match(text, after):
        return False
    line = text[max(0, end - 200) : end].rpartition("\n")[2].rstrip()
    if line.endswith((",", "-", "\u00ad")) or line.rpartition(" ")[2] in LINKING_WORDS:
        return False
    # A full line in a paragraph whose other lines are wrapped is wrapped too.
    is_full = len(line) >= 40 and line[-1].isalpha()
    return not (is_full and _WRAP.search(text, max(0, end - len(line) - 42), after + 100))


def _ends_sentence(text: str, boundary: re.Match[str]) -> bool:
    after = boundary.end()
    if boundary[1] is None:
        return _ends_line_and_sentence(text, boundary)
    if not _OPENING.match(text, after):
        return boundary[0].count("\n") > 1
    stop = boundary.start()
    if boundary[2] and (not text[after].isupper() or _NOT_CITED.search(text, stop - 4, stop)):
        return "\n" in boundary[0]
    if text[stop] != "." or boundary[1] not in ("", ";"):
        return True
    # Most sentences end in a word that is longer than any abbreviation.
    if stop >= 7 and text[stop - 7 : stop].isalpha():
        return True
    window = stop - 8 if stop > 8 else 0
    if "\n" in text[window:stop] and _ITEM_NUMBER.search(text, window, stop):
        return False
    if not text[stop - 1].isalpha():
        return True
    if text[after : after + 1].isdigit() and _NUMBERED.search(text, window, stop):
        return False
    return _ABBREVIATED.search(text, window, stop) is None


def _add_trimmed(spans: list[tuple[int, int]], text: str, start: int, end: int) -> None:
    piece = text[start:end]
    if trimmed := piece.strip():
        start += len(piece) - len(piece.lstrip())
        spans.append((start, start + len(trimmed)))
