"""The same tokens as `Tokens(text)` gives, for many texts at once and several times faster.

The texts are cut into pieces, at places that no token can span. `TOKEN` splits each distinct piece
once. After that the piece is recognised by a 64-bit hash, with no Python code run for it.
"""

import threading
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symptomine.extraction.mentions.lists import has_lines_or_bullets
from symptomine.extraction.mentions.tokens import Tokens, has_capital
from symptomine.extraction.mentions.typesetting import damage_in
from symptomine.vocabulary.spelling import TOKEN, word_of

# Texts go through in blocks of this many characters, whose arrays fit the processor's cache.
_BLOCK = 2**15
# The table starts afresh at this many tokens, which take about 70 MB.
_MOST_TOKENS = 300_000
_SLOT_BITS = 19
_HASH_BASE = 0x9E3779B97F4A7C15

# A piece starts at a space, a hyphen or a mark, and ends after a mark. A point starts one only
# before a space, since "1.5" and "1,000" are single tokens.
_STARTS, _ENDS, _POINT = 1, 2, 4
_KINDS = np.zeros(129, np.uint8)
_KINDS[list(b" -\n")] = _STARTS
_KINDS[list(b'()[]{};:/%=<>+?!"')] = _STARTS | _ENDS
_KINDS[list(b".,")] = _POINT


class BulkTokeniser:
    def __init__(self) -> None:
        self._table = _PieceTable()
        self._lock = threading.Lock()

    def tokenise(self, texts: Sequence[str]) -> list[Tokens]:
        with self._lock:
            try:
                return [tokens for block in _blocks(texts) for tokens in self._tokenise(block)]
            except BaseException:
                self._table = _PieceTable()  # an interruption may have left it half updated
                raise

    def _tokenise(self, texts: list[str]) -> Iterator[Tokens]:
        if self._table.tokens.size > _MOST_TOKENS:
            self._table = _PieceTable()
        table, joined = self._table, " ".join(["", *texts, ""])
        edges, hashes = _pieces(joined)
        found = table.find(joined, edges, hashes)
        first, count, signs = table.pieces.rows.take(found, 0).T
        # Each piece stands for `count` rows of the table of tokens, from its `first`.
        rows = (first - count.cumsum() + count).repeat(count) + np.arange(count.sum())
        starts, ends, codes, capitals = table.tokens.rows.take(rows, 0).T.copy()
        raw, spellings = table.strings.rows.take(rows, 0).T
        piece_starts = edges[:-1].repeat(count)
        text_starts = list(accumulate((len(text) + 1 for text in texts), initial=1))
        bounds = (starts + piece_starts).searchsorted(text_starts)
        shift = piece_starts - np.repeat(text_starts[:-1], np.diff(bounds))
        starts += shift
        ends += shift
        # Each text has a piece that starts at the space before it.
        first_pieces = edges.searchsorted(np.array(text_starts[:-1]) - 1)
        damage = np.bitwise_or.reduceat(signs, first_pieces).tolist()
        for number, (low, high) in enumerate(pairwise(bounds.tolist())):
            tokens = Tokens.__new__(Tokens)
            tokens.text, tokens.raw = texts[number], raw[low:high].tolist()
            tokens.spellings = tuple(spellings[low:high].tolist())
            tokens.starts, tokens.ends = starts[low:high].data, ends[low:high].data
            tokens.codes = codes[low:high].data
            tokens.capitalised = capitals[low:high].nonzero()[0].tolist()
            tokens.item_openers = ()
            # The dash of a list is a loose hyphen, and so counts as damage.
            if damage[number] or has_lines_or_bullets(tokens.text, 0, len(tokens.text)):
                tokens.repair(damage[number])
            yield tokens


def _blocks(texts: Sequence[str]) -> Iterator[list[str]]:
    block: list[str] = []
    size = 0
    for text in texts:
        if block and size + len(text) >= _BLOCK:
            yield block
            block, size = [], 0
        block.append(text)
        size += len(text) + 1
    if block:
        yield block


def _pieces(text: str) -> tuple[NDArray[np.int64], NDArray[np.uint64]]:
    """The edges and the hashes of the pieces of a text that starts and ends with a space."""
    characters = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4").astype(np.int64)
    kinds = _KINDS.take(characters, mode="clip")
    cuts = kinds & _STARTS != 0
    cuts[1:] |= kinds[:-1] & _ENDS != 0
    cuts[:-1] |= (kinds[:-1] == _POINT) & (characters[1:] == ord(" "))
    edges = cuts.nonzero()[0]
    # A polynomial hash: the difference of two running sums, divided by the power at its start.
    size = 2 ** len(text).bit_length()
    powers, inverses = _usual_powers() if size <= 2 * _BLOCK else _powers(size)
    sums = np.zeros(len(text) + 1, np.uint64)
    ((characters + 1).view(np.uint64) * powers[: len(text)]).cumsum(out=sums[1:])
    return edges, np.diff(sums.take(edges)) * inverses.take(edges[:-1])


def _powers(size: int) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """The powers of the base from the first on, and those of its inverse from the zeroth."""
    powers = np.full(size, _HASH_BASE, np.uint64).cumprod()
    inverses = np.full(size, pow(_HASH_BASE, -1, 2**64), np.uint64).cumprod()
    return powers, inverses * np.uint64(_HASH_BASE)


@cache
def _usual_powers() -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    return _powers(2 * _BLOCK)


class _GrowingArray:
    def __init__(self, width: int, dtype: type) -> None:
        self.rows: NDArray[Any] = np.zeros((1024, width), dtype)
        self.size = 0

    def extend(self, rows: Sequence[tuple[object, ...]]) -> None:
        start, self.size = self.size, self.size + len(rows)
        while self.size > len(self.rows):
            self.rows = np.concatenate([self.rows, self.rows])
        if rows:
            self.rows[start : self.size] = rows


class _PieceTable:
    def __init__(self) -> None:
        # For each piece, its first token's row, its number of tokens, and its signs of damage.
        self.pieces = _GrowingArray(3, np.int64)
        # For each token, its start and end in its piece, its code, and whether it has a capital.
        self.tokens = _GrowingArray(4, np.int64)
        # For each token, how it is written and spelled.
        self.strings = _GrowingArray(2, object)
        self._by_hash: dict[int, int] = {}
        # A cache of that dictionary, which numpy can read. Each hash has one slot to go in.
        self._slots = np.zeros((2**_SLOT_BITS, 2), np.uint64)

    def find(
        self, text: str, edges: NDArray[np.int64], hashes: NDArray[np.uint64]
    ) -> NDArray[np.int64]:
        """The row of each piece, which is added if it is new."""
        slots = (hashes >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        cached, rows = self._slots.take(slots, 0).T
        missed = (cached != hashes).nonzero()[0]
        found, new = [], []
        for hash, start, end in zip(
            hashes[missed].tolist(), edges[missed].tolist(), edges[missed + 1].tolist(), strict=True
        ):
            if hash not in self._by_hash:
                self._by_hash[hash] = len(self._by_hash)
                new.append(text[start:end])
            found.append(self._by_hash[hash])
        self._add(new)
        rows[missed] = found
        self._slots[slots[missed]] = np.column_stack([hashes[missed], rows[missed]])
        return np.asarray(rows, np.int64)

    def _add(self, new: list[str]) -> None:
        pieces, strings = [], []
        tokens: list[tuple[int, int, int, bool]] = []
        for piece in new:
            found = list(TOKEN.finditer(piece))
            pieces.append((self.tokens.size + len(tokens), len(found), damage_in(piece)))
            for token in found:
                raw = token[0]
                word = word_of(raw)
                tokens.append((token.start(), token.end(), word.code, has_capital(raw)))
                strings.append((raw, word.spelling))
        self.pieces.extend(pieces)
        self.tokens.extend(tokens)
        self.strings.extend(strings)
