"""What one cell says: a mark for one patient, or a count of many."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from symptomine.extraction.mentions.typesetting import SUPERSCRIPTS
from symptomine.extraction.tables import wording

Mark = Literal["present", "absent", "not_assessed", "blank", "other"]

_FOOTNOTE_MARKS = re.compile(rf"\^[^\s)]+|[{SUPERSCRIPTS}][{SUPERSCRIPTS},⁻]*|[*†‡§¶]+|(?<=\S)#\d*")
# The rest of a longer cell is not read, which keeps the time of every pattern bounded.
_LONGEST_CELL = 1200
_DASHES = str.maketrans("−–—‐‑‒", "------")
_WHOLE, _DECIMAL = r"\d{1,3}(?:,\d{3})+|\d{1,7}", r"\d{1,3}(?:[.,]\d{1,3})?"
_RATIO = rf"(?P<n>{_WHOLE}) ?(?:/|(?:out )?of) ?(?P<total>{_WHOLE})"
_COUNTS = [
    re.compile(form)
    for form in (
        rf"{_RATIO}(?:[,;]? ?[(\[]?(?P<percent>(?<=[ (\[]){_DECIMAL}) ?%?[)\]]?)?",
        rf"{_RATIO} \(\d+\) (?P<percent>{_DECIMAL}) ?%",
        rf"{_RATIO} (?P<words>[A-Za-z].*)",
        rf"(?P<percent>{_DECIMAL}) ?%? ?[(\[]{_RATIO}[)\]]",
        rf"(?P<percent>{_DECIMAL}) ?%(?: ?[(\[](?:n ?= ?)?(?P<n>{_WHOLE})[)\]])?",
        rf"(?P<n>{_WHOLE})(?:,? ?[(\[] ?(?P<percent>{_DECIMAL}) ?%? ?[)\]])?",
        rf"(?P<percent>{_DECIMAL})(?: ?[(\[](?P<n>{_WHOLE})[)\]])?",
    )
]
ROUGH_PERCENT = re.compile(rf"(?:[~≈<>≤≥] ?|{_DECIMAL} ?%? ?- ?){_DECIMAL} ?%")


class Count(NamedTuple):
    """As much of a share as is stated."""

    n: int | None = None
    total: int | None = None
    percent: float | None = None

    def fits(self, total: int, may_be_cut: bool = False) -> bool:
        """Whether n of this total gives the percentage, which is rounded or else may be cut off."""
        if self.n is None or not self.n <= total > 0:
            return False
        if self.percent is None:
            return True
        step = 1 if self.percent % 1 == 0 else 0.1
        return abs(100 * self.n / total - self.percent) <= step * (1 if may_be_cut else 0.501)


def share(n: int, total: int) -> Count:
    return Count(n, total, round(100 * n / total, 1))


def plain(cell: str) -> str:
    """The cell without its footnote marks, and with one kind of dash."""
    text = _FOOTNOTE_MARKS.sub(" ", cell[:_LONGEST_CELL])
    return " ".join(text.translate(_DASHES).replace("·", ".").split())


def read_count(cell: str) -> Count | None:
    """Read a cell that is a count, a ratio or a percentage.

    >>> read_count("32/40 (80%)")
    Count(n=32, total=40, percent=80.0)
    """
    found = next(filter(None, (form.fullmatch(cell) for form in _COUNTS)), None)
    if not found or wording.DOUBT.search((parts := found.groupdict()).get("words") or ""):
        return None
    n, total = (int(x.replace(",", "")) if (x := parts.get(k)) else None for k in ("n", "total"))
    percent = float(x.replace(",", ".")) if (x := parts.get("percent")) else None
    return None if (percent or 0) > 100 else Count(n, total, percent)


class Legend:
    """What the marks mean in one table, going by its footnotes and by the marks that it uses."""

    def __init__(self, cells: Iterable[str], footnotes: str) -> None:
        used = {cell.lower() for cell in cells}

        def means_unknown(mark: str) -> bool:
            pattern = wording.MEANS_UNKNOWN.format(mark=mark)
            return re.search(pattern, footnotes.translate(_DASHES), re.IGNORECASE) is not None

        # Beside "yes" and "no", a dash only fills an empty cell.
        is_filler = "+" not in used and not used.isdisjoint(("no", "n", "absent"))
        self._dash: Mark = "not_assessed" if is_filler or means_unknown("-") else "absent"
        self._own: dict[str, Mark] = {"": "blank"}
        self._own["n"] = "not_assessed" if means_unknown("N") else "absent"
        numbers = {cell for cell in used if cell.isdigit()}
        if numbers == {"0", "1"}:
            self._own |= {"1": "present", "0": "absent"}
        elif numbers == {"0"} and "+" in used:
            self._own["0"] = "not_assessed" if "-" in used else "absent"
        self.marks_absence = any(self.mark(cell) == "absent" for cell in used)

    def mark(self, cell: str) -> Mark:
        if own := self._own.get(cell.lower().partition(" (")[0]):
            return own
        if wording.DASH.match(cell):
            return self._dash
        if wording.ABSENT.match(cell):
            return "absent"
        if wording.NOT_ASSESSED.match(cell):
            return "not_assessed"
        return "present" if wording.PRESENT.match(cell) and "?" not in cell else "other"
