"""The plain form in which a table stands in a stored text, so that each row can be quoted.

A table is one paragraph: its caption, its header, a rule, a line for each row, and its footnotes.

    Table 1. Clinical features
    | Feature | n/N (%) |
    | --- | --- |
    | Pruritus | 32/40 (80) |
    N, patients assessed.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

Grid = list[list[str]]

_RULE = re.compile(r"\n\|(?: --- \|)+(?=\n|\Z)")
_LEFT_OUT = re.compile(r"^\[Left out: (.{1,200})\]$", re.MULTILINE)


class Line(NamedTuple):
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def cells(self) -> list[str]:
        return self.text[2:-2].split(" | ")

    def span_of(self, first: int, last: int) -> tuple[int, int]:
        """The offsets of the cells from `first` to `last`."""
        cells = self.cells
        start = self.start + 2 + sum(len(cell) + 3 for cell in cells[:first])
        return start, start + len(" | ".join(cells[first : last + 1]))


class StoredTable(NamedTuple):
    title: Line
    header: list[Line]
    rule: Line
    rows: list[Line]
    footnotes: list[Line]

    @property
    def label(self) -> str:
        return self.title.text.partition(". ")[0].rstrip(".")

    @property
    def caption(self) -> str:
        return self.title.text.partition(". ")[2]

    @property
    def end(self) -> int:
        return (self.footnotes or self.rows or [self.rule])[-1].end

    def headings(self) -> list[str]:
        """Each column's heading, with the headings that span it first."""
        columns = zip(*(line.cells for line in self.header), strict=True)
        return [", ".join(dict.fromkeys(filter(None, column))) for column in columns]

    def headings_over(self, start: int, end: int) -> list[str]:
        """The headings of the cells of one row that lie between two offsets."""
        row = next(row for row in self.rows if row.start <= start < row.end)
        first, last = (row.text.count("|", 1, offset - row.start) for offset in (start, end))
        return list(filter(None, self.headings()[first : last + 1]))


def title_of(label: str, caption: str) -> str:
    return f"{label.replace('.', '').strip(': ') or 'Table'}. {caption}".strip()


def written(title: str, header: Grid, rows: Grid, footnotes: Sequence[str]) -> str:
    """Write the plain form. The rows must be equally long, and no text may hold a line break."""
    lines = (
        f"| {' | '.join(cell.replace('|', '¦') for cell in cells)} |"
        for cells in (*header, ["---"] * len(header[0]), *rows)
    )
    return "\n".join([title, *lines, *(note.replace("|", "¦") for note in footnotes if note)])


def left_out(title: str, reason: str) -> str:
    """The paragraph that stands in for a table which is not stored."""
    return f"[Left out: {title.partition('. ')[0].rstrip('.')[:60]}, because {reason}]"


def tables_left_out(body: str) -> list[str]:
    """The label of each table that is not stored, with the reason."""
    return _LEFT_OUT.findall(body) if "[Left out: " in body else []


def is_table(paragraph: str) -> bool:
    return _RULE.search(paragraph) is not None


def tables_in(text: str, start: int = 0) -> Iterator[StoredTable]:
    """The tables of a text whose body begins at `start`."""
    while rule := _RULE.search(text, start):
        before, after = text.rfind("\n\n", start, rule.start()), text.find("\n\n", rule.end())
        first, start = before + 2 if before >= 0 else start, after if after >= 0 else len(text)
        lines = []
        for line in text[first:start].split("\n"):
            lines.append(Line(first, line))
            first += len(line) + 1
        if table := _table(lines, rule.start() + 1):
            yield table


def table_with_row(text: str, start: int, sentence: str) -> StoredTable | None:
    """The table of which the sentence at this offset is a row, if it is one."""
    if not sentence.startswith("| "):
        return None
    table = next(tables_in(text, text.rfind("\n\n", 0, start) + 2), None)
    return table if table and Line(start, sentence) in table.rows else None


def _table(lines: list[Line], rule_start: int) -> StoredTable | None:
    """A user's own text may look like a table in part. Only the whole form counts."""
    place = next(number for number, line in enumerate(lines) if line.start == rule_start)
    rule, width = lines[place], len(lines[place].cells)

    def is_row(line: Line) -> bool:
        return line.text[:2] == "| " and line.text[-2:] == " |" and len(line.cells) == width

    header, below = lines[1:place], lines[place + 1 :]
    if not header or not all(map(is_row, header)):
        return None
    rows = next((number for number, line in enumerate(below) if not is_row(line)), len(below))
    return StoredTable(lines[0], header, rule, below[:rows], below[rows:])
