"""Summary tables, whose columns count groups of patients."""

import re
from collections import Counter
from collections.abc import Iterator

from symptomine.extraction.tables import wording
from symptomine.extraction.tables.cells import ROUGH_PERCENT, Count, read_count, share
from symptomine.extraction.tables.rows import Row
from symptomine.extraction.tables.sheet import Sheet

_SIZE = re.compile(
    r"(?i)\b(?:n|no\.?|total) ?[=:,] ?(\d[\d,]{0,8})\b|\((\d{1,6})\)$"
    r"|(?<![\w.-])(\d[\d,]{0,8}) (?:[\w'’-]+ ){0,4}?(?:patients|cases|children|subjects|individuals"
    r"|adults|infants|women|men|participants)\b"
)
_ONLY_PERCENT = re.compile(
    r"(?i)\(?(?:%|per ?cent(?:age)?)\)?(?: \(%\))?|(?:frequency|proportion) \(%\)"
)
_YES_NO = re.compile(r"(?i)\b(?:yes/no|y/n|present/absent)|\+/-")
# A cohort's size is guessed from at most so many rows, and only up to this size.
_MOST_VOTERS, _LARGEST_GUESS = 40, 2000


class CountColumn:
    """A column of counts, with any column beside it that gives their percentages or totals."""

    def __init__(self, sheet: Sheet, place: int, percents: int | None, totals: int | None) -> None:
        self._sheet, self.place = sheet, place
        self._percents, self._totals = percents, totals
        self.heading = sheet.headings[place]
        self.span = min(place, totals or place), max(place, percents or place, totals or place)
        self.size = size_in(self.heading) or self._size_in_a_row()
        # For each total, how many rows' percentages it would explain.
        self._votes = Counter[int]()
        self._is_cut = False

    def _size_in_a_row(self) -> int | None:
        rows = (row for row in self._sheet.rows if wording.COHORT_SIZE.match(row.label))
        counts = (read_count(row.cells[self.place]) for row in rows)
        return next((c.n for c in counts if c and c.percent in (None, 100) and not c.total), None)

    def find_size(self, of_table: int | None) -> None:
        """Take the table's number of patients, or else the one that the percentages imply."""
        counts = filter(None, map(self._stated, self._sheet.rows))
        pairs = [c for c in counts if c.n and c.percent and not c.total][:_MOST_VOTERS]
        if self.size or not pairs:
            self.size = self.size or of_table
        elif of_table and sum(c.fits(of_table, True) for c in pairs) > len(pairs) / 2:
            self.size = of_table
        else:
            self._votes.update(total for c in pairs for total in _totals(c, _LARGEST_GUESS))
            size = self._likeliest(list(self._votes))
            self.size = size if size and self._votes[size] > max(1, len(pairs) / 2) else None
        if size := self.size:
            misfits = [c for c in pairs if not c.fits(size)]
            # If all of them are a little too low, the authors cut their percentages off.
            self._is_cut = all(
                c.fits(size, True) and (c.percent or 0) < 100 * (c.n or 0) / size for c in misfits
            )
            self._votes = Counter(total for c in misfits for total in _totals(c, size))

    def _likeliest(self, totals: list[int]) -> int | None:
        """The one total that fits the most rows."""
        most = max((self._votes[total] for total in totals), default=0)
        best = [total for total in totals if self._votes[total] == most]
        return best[0] if len(best) == 1 else None

    @property
    def has_counts(self) -> bool:
        stated = filter(None, map(self._stated, self._sheet.findings))
        return bool(self.size) or any(count.n is not None for count in stated)

    def _stated(self, row: Row) -> Count | None:
        cell = row.cells[self.place]
        if not (count := read_count(cell)):
            return None
        if count.n is not None and count.total is not None and _YES_NO.search(row.label):
            return Count(count.n, count.n + count.total)
        if self._totals and (total := read_count(row.cells[self._totals])):
            count = count._replace(total=total.n)
        if self._percents and (beside := read_count(row.cells[self._percents].strip("()"))):
            return count._replace(percent=beside.n if beside.percent is None else beside.percent)
        if cell.isdigit() and self._is_in_percent(row):
            return Count(percent=float(cell)) if int(cell) <= 100 else None
        return count

    def _is_in_percent(self, row: Row) -> bool:
        words = _SIZE.sub("", f"{self.heading} {row.label}")
        return "%" in words and not wording.COUNTED.search(words)

    def count(self, row: Row) -> Count | None:
        """The row's share of the patients who were assessed, unless its figures disagree."""
        if not (count := self._stated(row)):
            rough = ROUGH_PERCENT.fullmatch(row.cells[self.place])
            return Count() if rough else None
        says_percent = wording.PERCENT.search(f"{self.heading}{row.label}{row.cells[self.place]}")
        total = count.total or size_in(row.label) or self.size
        if count.n is not None and total and count.fits(total, self._is_cut or bool(count.total)):
            return share(count.n, total)
        if count.total or count.percent is None or not (says_percent or self._percents):
            return None
        if count.n is None:
            # A percentage of a small cohort tells the count.
            n = round(count.percent * (total or 0) / 100)
            is_exact = total and total <= 100 and count._replace(n=n).fits(total)
            return share(n, total) if total and is_exact else count
        # Fewer patients were assessed for this finding, and the percentage may tell how many.
        fewer = _totals(count, total or 0)
        exact = [each for each in fewer if share(count.n, each).percent == count.percent]
        if assessed := self._likeliest(fewer) or self._likeliest(exact):
            return share(count.n, assessed)
        return count if fewer or not total else None


def _totals(count: Count, most: int) -> list[int]:
    """The totals up to `most` that fit a count and its percentage."""
    if not (count.n and count.percent):
        return []
    least = max(count.n, int(100 * count.n / (count.percent + 1)))
    last = min(most, least + _LARGEST_GUESS, int(100 * count.n / max(count.percent - 1, 0.01)) + 1)
    return [total for total in range(least, last + 1) if count.fits(total)]


def size_in(text: str) -> int | None:
    """The number of patients that a heading or a caption gives, if it gives just one."""
    sizes = {"".join(groups).replace(",", "") for groups in _SIZE.findall(text)}
    return int(sizes.pop()) if len(sizes) == 1 else None


def count_columns(sheet: Sheet) -> Iterator[CountColumn]:
    def last_heading(place: int) -> str:
        return sheet.headings[place].rpartition(", ")[2] if place in sheet.columns else "?"

    def has_counts(place: int) -> bool:
        cells = [row.cells[place] for row in sheet.findings if row.cells[place]]
        if wording.COUNTED.search(sheet.headings[place]) and any(map(read_count, cells)):
            return True
        rough = sum(bool(ROUGH_PERCENT.fullmatch(cell)) for cell in cells)
        return sheet.counts(place) + rough > len(cells) / 4

    taken: set[int | None] = set()
    for place in sheet.columns:
        if place in taken or wording.STATISTIC.search(sheet.headings[place]):
            continue
        if wording.ASSESSED.search(last_heading(place)) and len(sheet.columns) > 1:
            continue
        if has_counts(place):
            beside = [p for p in (place - 1, place + 1) if p not in taken]
            totals = next((p for p in beside if wording.ASSESSED.search(last_heading(p))), None)
            after = place + 1 + (totals == place + 1)
            is_spanned = after in sheet.columns and sheet.headings[after] == sheet.headings[place]
            has_percents = is_spanned or _ONLY_PERCENT.fullmatch(last_heading(after))
            percents = after if has_percents and last_heading(place) != "%" else None
            taken |= {percents, totals}
            yield CountColumn(sheet, place, percents, totals)
