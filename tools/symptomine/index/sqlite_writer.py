"""Changes to the embedded index. The caller holds the transaction."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from symptomine.index.rows import Association, Comention, Entry, Outcome, Standing, Totals
from symptomine.index.sqlite_layout import (
    ASSOCIATION_COLUMNS,
    SENTENCE_BITS,
    SENTENCE_MASK,
    pack,
    read_stored,
)
from symptomine.literature.document import Deletion

_INSERT_ASSOCIATION = f"INSERT INTO associations VALUES ({'?, ' * len(Association._fields)}?)"
_INSERT_COMENTION = f"INSERT INTO comentions VALUES ({'?, ' * len(Comention._fields)}?)"
_ADD_TOTALS = f"""INSERT INTO totals VALUES ({"?, " * len(Totals._fields)}?) ON CONFLICT (finding)
    DO UPDATE SET {", ".join(f"{name} = {name} + excluded.{name}" for name in Totals._fields)}"""


def write(db: sqlite3.Connection, changes: Sequence[Entry | Deletion]) -> list[Outcome]:
    writer = _Writer(db)
    outcomes = [writer.put(c) if isinstance(c, Entry) else writer.delete(c.id) for c in changes]
    db.executemany(_ADD_TOTALS, writer.changed_totals())
    return outcomes


class _Writer:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._counted: dict[tuple[str, int], list[Totals]] = defaultdict(list)

    def put(self, entry: Entry) -> Outcome:
        document = entry.document
        for id in (*document.retracts, *([document.id] if document.is_retracted else [])):
            self._retract(id)
        query = "SELECT reason FROM withdrawn WHERE id = ?"
        withdrawn = {reason for (reason,) in self._db.execute(query, (document.id,))}
        if "deleted" in withdrawn:
            return "skipped"
        query = "SELECT key, digest FROM documents WHERE id = ?"
        if old := self._db.execute(query, (document.id,)).fetchone():
            if old[1] == entry.digest:
                return "unchanged"
            stored = None if document.abstract else read_stored(self._db, document.id)
            if stored and stored.document.abstract:
                return "skipped"
            self._remove(old[0], document.id)
        self._insert(entry, "retracted" in withdrawn)
        return "updated" if old else "added"

    def delete(self, id: str) -> Outcome:
        self._db.execute("INSERT OR IGNORE INTO withdrawn VALUES (?, 'deleted')", (id,))
        if (key := self._key(id)) is None:
            return "unchanged"
        self._remove(key, id)
        return "removed"

    def _key(self, id: str) -> int | None:
        row = self._db.execute("SELECT key FROM documents WHERE id = ?", (id,)).fetchone()
        return row[0] if row else None

    def _insert(self, entry: Entry, retracted: bool) -> None:
        db, document = self._db, entry.document
        year, source, text = document.year, document.source, document.text
        animal: Standing = "retracted" if retracted else "preclinical"
        human: Standing = "retracted" if retracted else "human"
        standing = animal if entry.study == "preclinical" else human
        key = db.execute(
            "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            (document.id, entry.digest, year, source, entry.study, standing, len(entry.sentences)),
        ).lastrowid
        assert key is not None
        base = key << SENTENCE_BITS
        spans = json.dumps(entry.sentences, separators=(",", ":"))
        db.execute("INSERT INTO texts VALUES (?, ?, ?)", (key, pack(document), spans))
        db.executemany(
            "INSERT INTO passages (rowid, text) VALUES (?, ?)",
            [(base + n, text[start:end]) for n, (start, end) in enumerate(entry.sentences)],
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
        self._count(rows, +1)

    def _remove(self, key: int, id: str) -> None:
        db, stored = self._db, read_stored(self._db, id)
        assert stored is not None
        base, text = key << SENTENCE_BITS, stored.document.text
        # A contentless FTS5 table forgets a row only when given its text again.
        db.executemany(
            "INSERT INTO passages (passages, rowid, text) VALUES ('delete', ?, ?)",
            [(base + n, text[start:end]) for n, (start, end) in enumerate(stored.sentences)],
        )
        self._count(self._rows(key), -1)
        for table in ("mentions", "preclinical_passages"):
            db.execute(f"DELETE FROM {table} WHERE passage BETWEEN ? AND ?", _passages(key))
        for table in ("associations", "comentions", "texts", "documents"):
            db.execute(f"DELETE FROM {table} WHERE key = ?", (key,))

    def _retract(self, id: str) -> None:
        self._db.execute("INSERT OR IGNORE INTO withdrawn VALUES (?, 'retracted')", (id,))
        if (key := self._key(id)) is None:
            return
        self._count(self._rows(key), -1)
        mark = "SET standing = 'retracted' WHERE"
        self._db.execute(f"UPDATE mentions {mark} passage BETWEEN ? AND ?", _passages(key))
        for table in ("associations", "documents"):
            self._db.execute(f"UPDATE {table} {mark} key = ?", (key,))

    def _rows(self, key: int) -> list[Association]:
        query = f"SELECT {ASSOCIATION_COLUMNS} FROM associations a WHERE key = ?"
        return list(map(Association._make, self._db.execute(query, (key,))))

    def _count(self, rows: Iterable[Association], sign: int) -> None:
        for row in rows:
            self._counted[row.finding, sign].append(Totals.of(row))

    def changed_totals(self) -> Iterator[tuple[object, ...]]:
        for (finding, sign), rows in self._counted.items():
            yield finding, *(sign * sum(column) for column in zip(*rows, strict=True))


def _passages(key: int) -> tuple[int, int]:
    return key << SENTENCE_BITS, (key << SENTENCE_BITS) + SENTENCE_MASK
