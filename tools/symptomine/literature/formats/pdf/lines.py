"""Words as runs and lines, without the line numbers, running heads and page numbers."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from symptomine.literature.formats.pdf.words import Span

# Distances are in ems, that is, in multiples of the font's size.
_WIDEST_SPACE, _NARROWEST_SPACE = 0.9, 0.12
_WIDEST_INDENT = 4
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# Symbol fonts put their bullets in Unicode's private area.
BULLET = re.compile("[•◦▪■●○‣►▶·\uf0a7\uf0b7]")
_MARKER = re.compile(rf"{BULLET.pattern}|\[\d{{1,3}}\]|\(?\d{{1,3}}[.)]|\d(?:\.\d){{1,3}}\.")
_FEWEST_LINE_NUMBERS = 4
_EDGE_ROWS = 4


def runs_of(words: Sequence[Span]) -> list[Span]:
    """Join the words that follow each other in a line. A gap wider than a space ends a run."""
    numbers = _line_numbers(words)
    runs: list[list[Span]] = []
    for word in (word for word in words if word not in numbers):
        last = runs[-1][-1] if runs else None
        if last and not runs[-1][1:] and _is_drop_capital(last, word):
            runs[-1] = [word._replace(text=last.text + word.text, left=last.left)]
        elif last and _follows(last, word, is_first=not runs[-1][1:]):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [_joined(run) for run in runs]


def _follows(last: Span, word: Span, is_first: bool = False) -> bool:
    em = max(last.size, word.size)
    widest = _WIDEST_INDENT if is_first and _MARKER.fullmatch(last.text) else _WIDEST_SPACE
    # A superscript is over half the size of its text, and a watermark many times that.
    is_in_line = abs(word.y - last.y) < 0.6 * em and min(last.size, word.size) > 0.4 * em
    return is_in_line and -em < word.left - last.right < widest * em


def _is_drop_capital(letter: Span, word: Span) -> bool:
    is_large = len(letter.text) == 1 and letter.text.isupper() and letter.size > 1.8 * word.size
    return is_large and abs(word.left - letter.right) < word.size and word.y < letter.y


def _joined(spans: Sequence[Span]) -> Span:
    main, parts = max(spans, key=lambda span: len(span.text) * span.size**3), []
    for last, span in zip([None, *spans], spans, strict=False):
        is_raised = span.size < 0.9 * main.size and main.y - span.y > 0.2 * main.size
        is_apart = last and span.left - last.right > _NARROWEST_SPACE * main.size
        if is_apart or (last and span.follows_space and not is_raised):
            parts.append(" ")
        parts.append(span.text.translate(_RAISED) if is_raised else span.text)
    right = max(span.right for span in spans)
    return Span("".join(parts), spans[0].left, right, main.y, main.size, True)


def rows_of(runs: Iterable[Span]) -> list[list[Span]]:
    """Group the runs that share a baseline, from the top down and from left to right."""
    rows: list[list[Span]] = []
    for run in sorted(runs, key=lambda run: run.y):
        if rows and run.y - rows[-1][0].y < 0.5 * min(run.size, 1.5 * rows[-1][0].size):
            rows[-1].append(run)
        else:
            rows.append([run])
    return [sorted(row, key=lambda run: run.left) for row in rows]


def lines_of(runs: Iterable[Span]) -> list[Span]:
    return [_joined(row) for row in rows_of(runs)]


def _line_numbers(words: Sequence[Span]) -> set[Span]:
    """Find numbers that stand one under another, apart from the text, and count by 1 or by 5."""
    numbers = [
        word
        for last, word in zip([None, *words], words, strict=False)
        if word.text.isdecimal() and len(word.text) < 6 and not (last and _follows(last, word))
    ]
    columns: list[list[Span]] = []
    for number in sorted(numbers, key=lambda number: number.left):
        if columns and number.left < columns[-1][0].right + number.size / 2:
            columns[-1].append(number)
        else:
            columns.append([number])
    found = set()
    for column in (column for column in columns if len(column) >= _FEWEST_LINE_NUMBERS):
        values = [int(number.text) for number in sorted(column, key=lambda number: number.y)]
        steps = Counter(after - before for before, after in pairwise(values))
        if max(steps[1], steps[5]) >= 0.7 * steps.total():
            found.update(column)
    return found


def split_running_heads(pages: Sequence[list[Span]]) -> tuple[list[list[Span]], list[str]]:
    """Return the pages without the text that recurs at their tops and feet, and that text's lines.

    Left in, it would split each sentence that crosses a page.
    """
    edges = [rows[:_EDGE_ROWS] + rows[_EDGE_ROWS:][-_EDGE_ROWS:] for rows in map(rows_of, pages)]
    counts = Counter(
        shape for rows in edges for shape in {_shape(run) for row in rows for run in row}
    )
    # Left and right pages often have different heads, and the first page has none.
    fewest = max(2, len(pages) // 4)
    kept, heads = [], []
    for page, rows in zip(pages, edges, strict=True):
        running = {run for row in rows for run in row if counts[_shape(run)] >= fewest}
        running |= {run for row in rows[:1] + rows[-1:] for run in row if run.text.isdecimal()}
        kept.append([run for run in page if run not in running])
        heads += [line.text for line in lines_of(running)]
    return kept, heads


def _shape(run: Span) -> tuple[str, int, int]:
    """Two runs have one shape if they differ only in their numbers. A title is set larger."""
    return re.sub(r"\d+", "0", run.text), round(run.size), round(run.y / 20)
