"""Changes to the embedded index. The caller holds the transaction."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from symptomine.index.reviews import Review
from symptomine.index.rows import Association, Comention, Entry, Held, Mark, Standing, Totals
from symptomine.index.sqlite_layout import (
    ANY_OF,
    ASSOCIATION_COLUMNS,
    SENTENCE_BITS,
    SENTENCE_MASK,
    as_list,
    pack,
    read_stored,
    searchable,
)
from symptomine.literature.document import Document

_INSERT_ASSOCIATION = f"""INSERT INTO associations ({", ".join(Association._fields)}, key)
    VALUES ({"?, " * len(Association._fields)}?)"""
_INSERT_COMENTION = f"INSERT INTO comentions VALUES ({'?, ' * len(Comention._fields)}?)"
_ADD_TOTALS = f"""INSERT INTO totals VALUES ({"?, " * len(Totals._fields)}?) ON CONFLICT (finding)
    DO UPDATE SET {", ".join(f"{name} = {name} + excluded.{name}" for name in Totals._fields)}"""


class SqliteLedger:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._counted: dict[tuple[str, int], list[Totals]] = defaultdict(list)

    def finish(self) -> None:
        self._db.executemany(_ADD_TOTALS, self._changed_totals())

    def held(self, id: str) -> Held | None:
        query = "SELECT digest, revised FROM documents WHERE id = ?"
        row = self._db.execute(query, (id,)).fetchone()
        return Held(*row) if row else None

    def read(self, id: str) -> Document | None:
        stored = read_stored(self._db, id)
        return stored.document if stored else None

    def redate(self, id: str, revised: str) -> None:
        self._db.execute("UPDATE documents SET revised = ? WHERE id = ?", (revised, id))

    def outdate(self, ids: Collection[str]) -> None:
        self._db.execute(f"UPDATE documents SET digest = '' WHERE id {ANY_OF}", (as_list(ids),))

    def reviews(self) -> list[Review]:
        rows = self._db.execute("SELECT review FROM reviews ORDER BY id")
        return [Review.model_validate_json(review) for (review,) in rows]

    def put_review(self, review: Review) -> None:
        self._db.execute(
            "REPLACE INTO reviews VALUES (?, ?)", (review.id, review.model_dump_json())
        )

    def marks(self, id: str) -> set[Mark]:
        return {row[0] for row in self._db.execute("SELECT reason FROM marks WHERE id = ?", (id,))}

    def owners(self, alias: str) -> list[tuple[str, str]]:
        return self._db.execute("SELECT id, doi FROM aliases WHERE alias = ?", (alias,)).fetchall()

    def add_aliases(self, id: str, doi: str, aliases: Iterable[str]) -> None:
        rows = [(alias, id, doi) for alias in aliases]
        self._db.executemany(
            """INSERT INTO aliases VALUES (?, ?, ?)
               ON CONFLICT DO UPDATE SET doi = excluded.doi WHERE excluded.doi NOT IN ('', doi)""",
            rows,
        )

    def _key(self, id: str) -> int | None:
        row = self._db.execute("SELECT key FROM documents WHERE id = ?", (id,)).fetchone()
        return row[0] if row else None

    def insert(self, entry: Entry, retracted: bool) -> None:
        db, document = self._db, entry.document
        year, source, text = document.year, document.source, document.text
        animal: Standing = "retracted" if retracted else "preclinical"
        human: Standing = "retracted" if retracted else "human"
        standing = animal if entry.study == "preclinical" else human
        facts = document.id, entry.digest, year, source, entry.study
        key = db.execute(
            "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*facts, standing, len(entry.sentences), document.revised),
        ).lastrowid
        assert key is not None
        base = key << SENTENCE_BITS
        spans = json.dumps(entry.sentences, separators=(",", ":"))
        db.execute("INSERT INTO texts VALUES (?, ?, ?)", (key, pack(document), spans))
        db.executemany(
            "INSERT INTO passages (rowid, text) VALUES (?, ?)",
            [
                (base + n, searchable(text[start:end]))
                for n, (start, end) in enumerate(entry.sentences)
            ],
        )
        db.executemany(
            "INSERT INTO mentions VALUES (?, ?, ?, ?, ?)",
            [
                (concept, base + n, year, source, animal if n in entry.preclinical else human)
                for concept, n in entry.mentions
            ],
        )
        if entry.preclinical and entry.study != "preclinical":
            passages = [(base + n,) for n in entry.preclinical]
            db.executemany("INSERT INTO preclinical_passages VALUES (?)", passages)
        rows = entry.associations
        if retracted:
            rows = [row._replace(standing="retracted") for row in rows]
        db.executemany(_INSERT_ASSOCIATION, [(*row, key) for row in rows])
        db.executemany(_INSERT_COMENTION, [(*row, key) for row in entry.comentions])
        details = defaultdict(list)
        for detail in entry.details:
            details[detail.quote.disease, detail.type == "frequency"].append(detail)
        db.executemany(
            "INSERT INTO details VALUES (?, ?, ?, ?, ?)",
            [(*group, key, retracted, json.dumps(found)) for group, found in details.items()],
        )
        self._count(rows, +1)

    def remove(self, id: str) -> bool:
        db, key, stored = self._db, self._key(id), read_stored(self._db, id)
        if key is None or stored is None:
            return False
        base, text = key << SENTENCE_BITS, stored.document.text
        # A contentless FTS5 table forgets a row only when given its text again.
        db.executemany(
            "INSERT INTO passages (passages, rowid, text) VALUES ('delete', ?, ?)",
            [
                (base + n, searchable(text[start:end]))
                for n, (start, end) in enumerate(stored.sentences)
            ],
        )
        self._count(self._rows(key), -1)
        for table in ("mentions", "preclinical_passages"):
            db.execute(f"DELETE FROM {table} WHERE passage BETWEEN ? AND ?", _passages(key))
        for table in ("associations", "comentions", "details", "texts", "documents"):
            db.execute(f"DELETE FROM {table} WHERE key = ?", (key,))
        return True

    def mark(self, id: str, reason: Mark) -> None:
        is_new = self._db.execute(
            "INSERT OR IGNORE INTO marks VALUES (?, ?)", (id, reason)
        ).rowcount
        if not is_new or reason != "retracted" or (key := self._key(id)) is None:
            return
        self._count(self._rows(key), -1)
        mark = "SET standing = 'retracted' WHERE"
        self._db.execute(f"UPDATE mentions {mark} passage BETWEEN ? AND ?", _passages(key))
        self._db.execute("UPDATE details SET is_retracted = 1 WHERE key = ?", (key,))
        for table in ("associations", "documents"):
            self._db.execute(f"UPDATE {table} {mark} key = ?", (key,))

    def _rows(self, key: int) -> list[Association]:
        query = f"SELECT {ASSOCIATION_COLUMNS} FROM associations a WHERE key = ?"
        return list(map(Association._make, self._db.execute(query, (key,))))

    def _count(self, rows: Iterable[Association], sign: int) -> None:
        for row in rows:
            self._counted[row.finding, sign].append(Totals.of(row))

    def _changed_totals(self) -> Iterator[tuple[object, ...]]:
        for (finding, sign), rows in self._counted.items():
            yield finding, *(sign * sum(column) for column in zip(*rows, strict=True))


def _passages(key: int) -> tuple[int, int]:
    return key << SENTENCE_BITS, (key << SENTENCE_BITS) + SENTENCE_MASK
