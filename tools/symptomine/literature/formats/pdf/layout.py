"""A page's runs as blocks of lines, in reading order.

The page is cut along its gutters, the strips of white between columns. Where a title or a caption
crosses them, it is first cut into bands. This is the XY-cut of Nagy and Seth, with columns first.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, pairwise
from statistics import median

from symptomine.literature.formats.pdf.lines import BULLET, lines_of, rows_of
from symptomine.literature.formats.pdf.words import Span

# Distances are in ems.
_NARROWEST_GUTTER, _CLEAR_GUTTER = 0.7, 2.5
_ASCENT, _DESCENT = 0.7, 0.15
_NARROWEST_PROSE = 10
_WIDEST_LEADING, _WIDEST_BLANK = 3, 6
_MAX_DEPTH, _MAX_COLUMNS = 8, 100
_LETTER = re.compile(r"[^\W\d_]")

Interval = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Block:
    """Evenly spaced lines of one size, or the rows of a table."""

    lines: Sequence[Span]
    page: int
    is_table: bool = False

    @cached_property
    def size(self) -> float:
        return median(line.size for line in self.lines)

    @cached_property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


def same_size(one: float, other: float, tolerance: float = 0.05) -> bool:
    return abs(one - other) <= tolerance * max(one, other)


def is_long(line: Span) -> bool:
    return line.right - line.left >= _NARROWEST_PROSE * line.size


def is_prose(line: Span) -> bool:
    """Whether the line is as long, and has as many letters, as a line of running text."""
    return is_long(line) and len(_LETTER.findall(line.text)) >= 0.6 * len(line.text)


def blocks_of(runs: list[Span], page: int) -> list[Block]:
    blocks = []
    for part, is_table in _parts(runs, 0) if runs else ():
        lines = lines_of(part)
        groups = [lines] if is_table else _evenly_spaced(lines)
        blocks += [Block(group, page, is_table) for group in groups]
    return blocks


def _parts(runs: list[Span], depth: int) -> Iterator[tuple[list[Span], bool]]:
    """Yield each single column or table in reading order, and whether it is a table."""
    if depth > _MAX_DEPTH:
        yield runs, False
        return
    em = median(run.size for run in runs)
    single: list[Span] = []
    for section in _sections(runs, em):
        columns = _columns(section, em)
        if not columns[1:]:
            single += section
            continue
        if single:
            yield single, False
            single = []
        for is_text, group in groupby(columns, _is_running_text):
            neighbours = list(group)
            if not is_text and _is_grid(neighbours):
                yield from _table_and_rest(list(chain(*neighbours)))
            else:
                yield from (part for each in neighbours for part in _parts(each, depth + 1))
    if single:
        yield single, False


def _sections(runs: list[Span], em: float) -> list[list[Span]]:
    """Cut the runs into bands, and join the neighbouring bands that share a gutter."""
    sections: list[list[list[Span]]] = []
    covered: list[Interval] = []
    for band in _bands(runs):
        own = _covered(((run.left, run.right) for run in band), em)
        both = _covered([*covered, *own], em)
        above = sections[-1] if sections else []
        is_near = above and (own[1:] or band[0].y - above[-1][-1].y < _WIDEST_BLANK * em)
        if is_near and len(both) <= _MAX_COLUMNS and _keeps_a_gutter(covered, both):
            above.append(band)
            covered = both
            continue
        opening = [band]
        # The first lines of a title may be short enough to pass for the end of a column.
        while not own[1:] and above[1:] and _is_line_above(above[-1], opening[-1]):
            opening.append(above.pop())
        # The right column may start higher than the left one, as it does beside a picture.
        while own[1:] and sections and _tops_a_later_column(sections[-1], own, em):
            opening += reversed(sections.pop())
        sections.append(opening[::-1])
        covered = own
    return [list(chain(*section)) for section in sections]


def _tops_a_later_column(bands: list[list[Span]], columns: list[Interval], em: float) -> bool:
    spans = [(run.left, run.right) for run in chain(*bands)]
    return min(spans)[0] > columns[0][1] and len(_covered(columns + spans, em)) >= len(columns)


def _is_line_above(above: list[Span], below: list[Span]) -> bool:
    one, other = above[0], below[0]
    return not above[1:] and same_size(one.size, other.size) and other.y - one.y < 1.5 * one.size


def _bands(runs: list[Span]) -> Iterator[list[Span]]:
    """Group the runs that no horizontal strip of white separates."""
    first, *rest = sorted(runs, key=lambda run: run.y - _ASCENT * run.size)
    band, bottom = [first], first.y + _DESCENT * first.size
    for run in rest:
        # In double spacing, one column's lines may fall between the other's.
        is_beside = not band[1:] and (run.left > band[0].right or run.right < band[0].left)
        if run.y - _ASCENT * run.size > bottom + 0.4 * run.size * is_beside:
            yield band
            band = []
        band.append(run)
        bottom = max(bottom, run.y + _DESCENT * run.size)
    yield band


def _covered(intervals: Iterable[Interval], em: float) -> list[Interval]:
    """Merge the intervals that no gutter separates."""
    merged: list[Interval] = []
    for left, right in sorted(intervals):
        if merged and left - merged[-1][1] < _NARROWEST_GUTTER * em:
            merged[-1] = merged[-1][0], max(right, merged[-1][1])
        else:
            merged.append((left, right))
    return merged


def _keeps_a_gutter(before: list[Interval], after: list[Interval]) -> bool:
    return bool(before[1:]) and any(
        before[0][0] < right and left < before[-1][1] for (_, right), (left, _) in pairwise(after)
    )


def _columns(runs: list[Span], em: float) -> list[list[Span]]:
    covered = _covered(((run.left, run.right) for run in runs), em)
    cuts = [
        left
        for (_, right), (left, _) in pairwise(covered[:_MAX_COLUMNS])
        if _is_gutter(runs, left, is_wide=left - right >= _CLEAR_GUTTER * em)
    ] or _crossed_gutter(runs)
    columns: list[list[Span]] = [[] for _ in range(len(cuts) + 1)]
    for run in runs:
        columns[bisect_right(cuts, run.left)].append(run)
    return columns


def _is_gutter(runs: list[Span], cut: float, is_wide: bool) -> bool:
    """A justified line has wide spaces too, but they do not go on for several lines."""
    sides = [run for run in runs if run.left < cut], [run for run in runs if run.left >= cut]
    rows = min(len(rows_of(side)) for side in sides)
    prose = sum(map(is_prose, runs))
    return rows > 2 or prose > 3 or (rows == 2 and is_wide) or not _are_of_one_size(sides)


def _crossed_gutter(runs: list[Span]) -> list[float]:
    """Find where lines of prose start beside others, when a watermark hides the gutter."""
    prose = sorted(filter(is_prose, runs), key=lambda run: run.y)
    pairs = (sorted(pair, key=lambda run: run.left) for pair in pairwise(prose))
    starts = Counter(
        round(right.left)
        for left, right in pairs
        if left.right < right.left and abs(left.y - right.y) < left.size
    )
    return [start - 1 for start, count in starts.most_common(1) if count > 2]


def _are_of_one_size(columns: Iterable[list[Span]]) -> bool:
    sizes = [median(run.size for run in column) for column in columns]
    return same_size(min(sizes), max(sizes), 0.25)


def _is_running_text(column: list[Span]) -> bool:
    """Whether the column holds a list, or full lines of prose that run on into the next."""
    rows = rows_of(column)
    if sum(bool(BULLET.match(row[0].text) and row[0].text[1:]) for row in rows) > 1:
        return True
    left, right = min(run.left for run in column), max(run.right for run in column)
    full = [is_prose(row[0]) and row[0].right - left > 0.8 * (right - left) for row in rows]
    wrapped = sum(
        is_full and not below[0].text[0].isupper()
        for is_full, below in zip(full, rows[1:], strict=False)
    )
    return wrapped >= min(3, len(rows) / 4)


def _is_grid(columns: list[list[Span]]) -> bool:
    """Whether several rows have a cell in two of these columns."""
    places = {run: number for number, column in enumerate(columns) for run in column}
    shared = sum(places[row[0]] != places[row[-1]] for row in rows_of(places))
    return shared > 1 and _are_of_one_size(columns)


def _table_and_rest(runs: list[Span]) -> Iterator[tuple[list[Span], bool]]:
    """Short lines under a table fit into its first column, but stand apart from its rows."""
    rows = rows_of(runs)
    last = max(number for number, row in enumerate(rows) if row[1:])
    for end in range(last + 1, len(rows)):
        if rows[end][0].y - rows[end - 1][0].y > 2 * rows[end][0].size:
            yield list(chain(*rows[:end])), True
            yield list(chain(*rows[end:])), False
            return
    yield runs, True


def _evenly_spaced(lines: list[Span]) -> list[list[Span]]:
    leadings = [(below.y - above.y) / below.size for above, below in pairwise(lines)]
    usual = sorted(leadings)[len(leadings) // 3] if leadings else 0
    groups = [[lines[0]]]
    for (above, below), leading in zip(pairwise(lines), leadings, strict=True):
        # The sizes that OCR gives vary from line to line.
        is_alike = same_size(above.size, below.size, 0.2 if below.text[0].islower() else 0.05)
        if is_alike and leading <= min(1.35 * max(usual, 1.15), _WIDEST_LEADING):
            groups[-1].append(below)
        else:
            groups.append([below])
    return groups
