"""The words of a PDF's pages, each with its place and size, as PDFium reads them."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from ctypes import c_double
from typing import Any, BinaryIO, NamedTuple

from symptomine.literature.document import MAX_TEXT

MAX_PAGES = 2000
# Elsevier and Springer write the key "doi", and Wiley the last one.
_METADATA = ("Title", "Subject", "Keywords", "doi", "WPS-ARTICLEDOI")
# PDFium marks a hyphen that ends a line with one of these two characters.
_WORD = re.compile("[^\\s\x02\ufffe]+[\x02\ufffe]?")
_PLAIN = str.maketrans(
    dict.fromkeys([*map(chr, range(32)), "\u200b", "\ufeff", "\uffff"], "")
    | {"\x02": "-", "\ufffe": "-", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)
_TRAILING_NUMBERS = re.compile(r"(?<=[^\d,–-])(,?)\d[\d,–-]{0,40}[.,;:)*]{0,2}$")
_SMALLEST_FONT = 3


class Span(NamedTuple):
    """A word, or several in a line. Lengths are in points, and `y` grows down the page."""

    text: str
    left: float
    right: float
    # The baseline.
    y: float
    size: float
    # A letter's box may reach over the space after it, so a gap is not the only sign of one.
    follows_space: bool = False


class Page(NamedTuple):
    words: list[Span]
    # Text that runs in another direction, such as a publisher's stamp along the edge.
    sideways: str


def read_pages(stream: BinaryIO) -> tuple[dict[str, str], list[Page]]:
    """Return the metadata and the pages. Raises ValueError for a file that cannot be read."""
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(stream) as pdf:
            if len(pdf) > MAX_PAGES:
                raise ValueError(f"the PDF has over {MAX_PAGES:,} pages")
            pages, length = [], 0
            for page in pdf:
                text = page.get_textpage()
                if (length := length + text.count_chars()) > 2 * MAX_TEXT:
                    raise ValueError(f"its text is over {MAX_TEXT:,} characters")
                pages.append(_upright(list(_Characters(text).words(page.get_bbox()))))
                page.close()
            return {key: _metadata(pdf, key) for key in _METADATA}, pages
    except pypdfium2.PdfiumError as error:
        raise ValueError(f"the PDF is damaged or needs a password: {error}") from error


def _metadata(pdf: Any, key: str) -> str:
    try:
        return " ".join(pdf.get_metadata_value(key).split())
    except UnicodeError:
        return ""


def _upright(words: list[tuple[int, Span]]) -> Page:
    """Take the direction of most words as upright, since a page may lie on its side."""
    turns = Counter(turn for turn, _ in words)
    usual = max(turns, key=turns.__getitem__, default=0)
    return Page(
        [word for turn, word in words if turn == usual],
        " ".join(word.text for turn, word in words if turn != usual),
    )


class _Characters:
    """A page's characters. Only a word's ends are measured, since each measure is a slow call."""

    def __init__(self, text: Any) -> None:
        from pypdfium2 import raw

        self._api, self._page = raw, text.raw
        codes = (raw.FPDFText_GetUnicode(self._page, n) for n in range(text.count_chars()))
        self._text = "".join(chr(code) if code <= 0x10FFFF else " " for code in codes)

    def words(self, bounds: tuple[float, float, float, float]) -> Iterator[tuple[int, Span]]:
        """Yield each visible word with its angle in degrees. Raised numbers are words apart."""
        for found in _WORD.finditer(self._text):
            start, end = found.span()
            x, y = self._origin(start)
            if not (bounds[0] - 1 <= x <= bounds[2] and bounds[1] - 1 <= y <= bounds[3]):
                continue
            numbers = _TRAILING_NUMBERS.search(found[0])
            cut = start + numbers.end(1) if numbers else end
            for first, last in ((start, cut), (cut, end)):
                if text := _plain(self._text[first:last]):
                    yield self._measured(text, first, last - 1)

    def _origin(self, index: int) -> tuple[float, float]:
        x, y = c_double(), c_double()
        self._api.FPDFText_GetCharOrigin(self._page, index, x, y)
        return x.value, y.value

    def _measured(self, text: str, first: int, last: int) -> tuple[int, Span]:
        api, matrix, box = self._api, self._api.FS_MATRIX(), self._api.FS_RECTF()
        api.FPDFText_GetMatrix(self._page, first, matrix)
        api.FPDFText_GetLooseCharBox(self._page, last, box)
        angle = math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(angle), math.sin(angle)
        x, y = self._origin(first)
        left = x * cos + y * sin
        right = max(box.left * cos, box.right * cos) + max(box.bottom * sin, box.top * sin)
        size = abs(api.FPDFText_GetFontSize(self._page, first)) * math.hypot(matrix.c, matrix.d)
        if not size >= _SMALLEST_FONT:
            # A bitmap font states no useful size.
            size = max(_SMALLEST_FONT, box.top - box.bottom)
        # A scan's lines are a few degrees askew, and must all count as one direction.
        turn = round(math.degrees(angle) / 30) * 30 % 360
        return turn, Span(
            text, left, max(left, right), x * sin - y * cos, size, self._text[first - 1] == " "
        )


def _plain(text: str) -> str:
    """Write ligatures as letters, and join the halves of characters that PDFium gives as two."""
    text = text.translate(_PLAIN)
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
