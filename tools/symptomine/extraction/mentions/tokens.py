"""A text as parallel sequences of tokens, which is several times faster than an object each."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symptomine.extraction.mentions.lists import ItemList, find_lists, may_have_lists
from symptomine.extraction.mentions.typesetting import Repair, damage_in, repairs_of
from symptomine.vocabulary.spelling import TOKEN, word_of


@dataclass(slots=True, init=False, eq=False)
class Tokens:
    text: str
    starts: Sequence[int]
    ends: Sequence[int]
    # Each token as it is written, or as it is repaired, with its spelling and its code: see `Word`.
    raw: list[str]
    spellings: tuple[str, ...]
    codes: Sequence[int]
    # The positions of the tokens that have a capital letter anywhere.
    capitalised: Sequence[int]
    # The positions of the tokens that open a list's items. Whatever the bullets are, these read
    # as in running text: ":" before the first item and ";" before each of the others.
    item_openers: Sequence[int]

    def __init__(self, text: str, spans: Sequence[tuple[int, int]] | None = None) -> None:
        """`spans` gives the words of a language that another program segments."""
        is_english = spans is None
        if spans is None:
            spans = [token.span() for token in TOKEN.finditer(text)]
        self.text = text
        self.starts, self.ends = [span[0] for span in spans], [span[1] for span in spans]
        self.raw = [text[start:end] for start, end in spans]
        words = list(map(word_of, self.raw))
        self.spellings = tuple([word.spelling for word in words])
        self.codes = [word.code for word in words]
        self.capitalised = [i for i, token in enumerate(self.raw) if has_capital(token)]
        self.item_openers = ()
        if is_english:
            self.repair(damage_in(text))

    def repair(self, damage: int) -> None:
        """Join split words, drop citation numbers, and put a token before each item of a list."""
        text, openers = self.text, []
        if may_have_lists(text, 0, len(text)):
            openers = [r for found in find_lists(text, 0, len(text)) for r in _openers(text, found)]
        if repairs := openers + (repairs_of(text, damage) if damage else []):
            self._replace(sorted(repairs, key=lambda repair: (repair.start, -repair.end)))
            self.item_openers = [bisect_left(self.starts, r.start) for r in openers if r.word]

    def _replace(self, repairs: list[Repair]) -> None:
        old = list(zip(self.starts, self.ends, self.raw, self.spellings, self.codes, strict=True))
        new, kept, done = [], 0, 0
        for start, end, raw in repairs:
            first = bisect_left(self.starts, start)
            new += old[kept:first]
            kept = max(kept, first)
            # A repair may not start inside another, nor inside a token that stays.
            if start >= done and not (new and new[-1][1] > start):
                kept, done = bisect_left(self.starts, end), end
                if raw:
                    word = word_of(raw)
                    new.append((start, end, raw, word.spelling, word.code))
        new += old[kept:]
        starts, ends, raws, self.spellings, codes = zip(*new, strict=True) if new else [()] * 5
        self.starts, self.ends, self.raw, self.codes = starts, ends, list(raws), codes
        self.capitalised = [i for i, token in enumerate(raws) if token != token.lower()]

    def __len__(self) -> int:
        return len(self.raw)

    def spelling(self, position: int) -> str:
        """The spelling at a position, which is empty beyond either end of the text."""
        return self.spellings[position] if 0 <= position < len(self.raw) else ""

    def root(self, position: int) -> str:
        return word_of(self.raw[position]).root

    def is_hyphenated(self, position: int) -> bool:
        """Whether a hyphen joins this token to the one before it."""
        return (
            0 < position < len(self.raw)
            and self.starts[position] > self.ends[position - 1]
            and self.text[self.ends[position - 1]] in "-‐‑–"
        )


def _openers(text: str, found: ItemList) -> Iterator[Repair]:
    for number, (marker, start, _) in enumerate(found.items):
        if number == 0 and text[found.lead_in_end - 1] == ":":
            yield Repair(found.lead_in_end - 1, found.lead_in_end, ":")
            yield Repair(marker, start)
        else:
            # An item without a bullet is opened by the line break before it.
            yield Repair(min(marker, start - 1), start, ";" if number else ":")


def has_capital(token: str) -> bool:
    return token != token.lower()


def word_set(words: str) -> frozenset[str]:
    """A word list in the spelling that tokens have."""
    return frozenset(word_of(word).spelling for word in words.split())
