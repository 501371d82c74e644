"""A text as parallel lists of tokens, which is several times faster than an object for each."""

from itertools import accumulate

from symptomine.vocabulary.spelling import TOKEN, word_of


class Tokens:
    __slots__ = ("codes", "ends", "raw", "roots", "spellings", "starts", "text")

    def __init__(self, text: str) -> None:
        pieces = TOKEN.split(text)
        edges = list(accumulate(map(len, pieces)))
        self.text = text
        self.raw: list[str] = pieces[1::2]
        self.starts: list[int] = edges[0:-1:2]
        self.ends: list[int] = edges[1::2]
        self.spellings: tuple[str, ...]
        self.roots: tuple[str, ...]
        self.codes: tuple[int, ...]
        columns = tuple(zip(*map(word_of, self.raw), strict=True))
        self.spellings, self.roots, self.codes = columns or ((), (), ())

    def __len__(self) -> int:
        return len(self.raw)

    def spelling(self, position: int) -> str:
        """Empty beyond either end."""
        return self.spellings[position] if 0 <= position < len(self.raw) else ""

    def is_hyphenated(self, position: int) -> bool:
        """Whether a hyphen joins this token to the one before it."""
        return (
            0 < position < len(self.raw)
            and self.starts[position] - self.ends[position - 1] == 1
            and self.text[self.ends[position - 1]] in "-‐‑–"
        )


def word_set(words: str) -> frozenset[str]:
    """A word list in the spelling that tokens have."""
    return frozenset(word_of(word).spelling for word in words.split())
