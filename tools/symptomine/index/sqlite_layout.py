"""How rows are laid out in SQLite, for the code that writes them and the code that reads them."""

import json
import sqlite3
from collections.abc import Collection

from symptomine.index.rows import Association, Scope, Stored
from symptomine.literature.document import CONTENT, Document
from symptomine.vocabulary.spelling import HAN

# A text of the greatest allowed length has fewer sentences than this many bits can count.
SENTENCE_BITS = 20
SENTENCE_MASK = (1 << SENTENCE_BITS) - 1
ASSOCIATION_COLUMNS = ", ".join(f"a.{name}" for name in Association._fields)
# One bound JSON array stands for a list of any length.
ANY_OF = "IN (SELECT value FROM json_each(?))"


def as_list(values: Collection[object]) -> str:
    return json.dumps(list(values))


def searchable(text: str) -> str:
    """Each Chinese character is a word, so a phrase finds them however a segmenter would cut."""
    return text if text.isascii() else HAN.sub(r" \g<0> ", text)


def within(scope: Scope, table: str) -> str:
    """The scope as a condition. It holds only our own literals and integers."""
    conditions = [
        f"{table}.{column} IN ({', '.join(map(repr, values))})"
        for column, values in (("source", scope.sources), ("standing", scope.standings))
    ]
    if scope.has_years:
        conditions.append(
            f"{table}.year BETWEEN {scope.from_year or 0:d} AND {scope.to_year or 9999:d}"
        )
    return " AND ".join(conditions)


def pack(document: Document) -> str:
    fields = {name: value for name in CONTENT if (value := getattr(document, name))}
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))


def unpack(record: str, revised: str = "") -> Document:
    fields = json.loads(record)
    fields |= {name: tuple(value) for name, value in fields.items() if isinstance(value, list)}
    return Document(**fields, revised=revised)


def read_stored(db: sqlite3.Connection, id: str) -> Stored | None:
    query = """SELECT record, spans, study, standing, revised
               FROM documents JOIN texts USING (key) WHERE id = ?"""
    row = db.execute(query, (id,)).fetchone()
    if row is None:
        return None
    spans = [(start, end) for start, end in json.loads(row[1])]
    return Stored(unpack(row[0], row[4]), row[2], row[3] == "retracted", spans)
