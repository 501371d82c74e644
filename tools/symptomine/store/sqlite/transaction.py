"""Changes to the embedded index. The caller holds the transaction."""

import json
import sqlite3
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from pydantic_core import from_json, to_json

from symptomine.extraction.claims import AnalysedDocument, Association, Comention
from symptomine.extraction.clarity import clarity
from symptomine.literature.document import Document
from symptomine.store import journal
from symptomine.store.cjk_spacing import searchable
from symptomine.store.compression import pack
from symptomine.store.facts import DocumentFacts
from symptomine.store.packed_document import PackedDocument, restored
from symptomine.store.reviews import Review
from symptomine.store.rows import Held, Mark, checksum_of, grouped_details
from symptomine.store.sqlite.layout import (
    ANY_OF,
    SENTENCE_BITS,
    as_list,
    passages_of,
    read_counts,
    read_facts,
    read_stored,
)

_INSERTS = {
    "texts": "INSERT INTO texts VALUES (?, ?)",
    "passages": "INSERT INTO passages (rowid, text) VALUES (?, ?)",
    "mentions": "INSERT INTO mentions VALUES (?, ?, ?, ?, ?)",
    "preclinical": "INSERT INTO preclinical_passages VALUES (?)",
    **{
        table: f"""INSERT INTO {table} ({", ".join(Association._fields)}, key, clarity)
                   VALUES ({"?, " * len(Association._fields)}?, ?)"""
        for table in ("associations", "citations")
    },
    "comentions": f"INSERT INTO comentions VALUES ({'?, ' * len(Comention._fields)}?)",
    "details": "INSERT INTO details VALUES (?, ?, ?, ?, ?, ?)",
    "cited": "INSERT INTO cited VALUES (?, ?, ?, ?, ?, ?)",
}
_IN_BODY, _IN_TABLE = map(Association._fields.index, ("in_body", "in_table"))


class SqliteTransaction:
    def __init__(self, db: sqlite3.Connection, expected: Collection[str] = ()) -> None:
        self._db = db
        # The facts that this transaction adds and takes away, each with its sign.
        self._changes: list[tuple[int, DocumentFacts]] = []
        # One table at a time is faster than one document at a time.
        self._waiting: dict[str, list[tuple[object, ...]]] = defaultdict(list)
        # A replaced document keeps the time when it first came.
        self._added: dict[str, float] = defaultdict(time.time)
        # Ids with no document and no mark, of which nothing need be asked.
        self._new = set(expected)
        for table in ("documents", "marks") if expected else ():
            query = f"SELECT id FROM {table} WHERE id {ANY_OF}"
            self._new -= {id for (id,) in db.execute(query, (as_list(expected),))}

    def finish(self) -> None:
        self._flush()
        journal.append(self, self._changes)

    def _flush(self) -> None:
        for table, rows in self._waiting.items():
            self._db.executemany(_INSERTS[table], rows)
        self._waiting.clear()

    def held(self, id: str) -> Held | None:
        if id in self._new:
            return None
        query = "SELECT digest, revised FROM documents WHERE id = ?"
        row = self._db.execute(query, (id,)).fetchone()
        return Held(*row) if row else None

    def read(self, id: str) -> Document | None:
        if self.held(id) is None:
            return None
        self._flush()
        return read_stored(self._db, [id])[id].document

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
        if id in self._new:
            return set()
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

    def drop_aliases(self, id: str, aliases: Iterable[str]) -> None:
        query = "DELETE FROM aliases WHERE alias = ? AND id = ?"
        self._db.executemany(query, [(alias, id) for alias in aliases])

    def unmark(self, id: str) -> None:
        self._db.execute("DELETE FROM marks WHERE id = ?", (id,))

    def _key(self, id: str) -> int | None:
        row = self._db.execute("SELECT key FROM documents WHERE id = ?", (id,)).fetchone()
        return row[0] if row else None

    def insert(self, entry: AnalysedDocument, retracted: bool) -> None:
        document, waiting = entry.document, self._waiting
        year, source, text = document.year, document.source, document.text
        self._new.discard(document.id)
        key = self._db.execute(
            "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(document.id, entry.digest, year, source, entry.study, entry.standing(retracted)),
                *(len(entry.sentences), document.revised, self._added[document.id]),
                checksum_of(entry.digest),
            ),
        ).lastrowid
        assert key is not None
        base = key << SENTENCE_BITS
        waiting["texts"].append((key, pack(document, entry.sentences)))
        waiting["passages"] += _sentences(base, text, entry.sentences)
        self._changes.append((1, facts := DocumentFacts.of(entry, retracted)))
        waiting["mentions"] += [
            (concept, base + n, year, source, standing) for concept, n, standing in facts.mentions
        ]
        if entry.study != "preclinical":
            waiting["preclinical"] += [(base + n,) for n in entry.preclinical]
        waiting["associations"] += _columns(facts.claims, key)
        waiting["comentions"] += [(*row, key) for row in entry.comentions]
        waiting["details"] += [
            (*group, key, retracted, json.dumps(found))
            for group, found in grouped_details(entry.details).items()
        ]

    def remove(self, id: str) -> bool:
        db = self._db
        row = db.execute("SELECT key, added FROM documents WHERE id = ?", (id,)).fetchone()
        if row is None:
            return False
        self._flush()
        (key, self._added[id]), stored = row, read_stored(db, [id])[id]
        # A contentless FTS5 table forgets a row only when given its text again.
        db.executemany(
            "INSERT INTO passages (passages, rowid, text) VALUES ('delete', ?, ?)",
            _sentences(key << SENTENCE_BITS, stored.document.text, stored.sentences),
        )
        self._changes.append((-1, read_facts(db, [id])[id]))
        for table in ("mentions", "preclinical_passages"):
            db.execute(f"DELETE FROM {table} WHERE passage BETWEEN ? AND ?", passages_of(key))
        for table in ("associations", "comentions", "details", "texts", "documents"):
            db.execute(f"DELETE FROM {table} WHERE key = ?", (key,))
        return True

    def mark(self, id: str, reason: Mark) -> None:
        self._new.discard(id)
        is_new = self._db.execute(
            "INSERT OR IGNORE INTO marks VALUES (?, ?)", (id, reason)
        ).rowcount
        if not is_new or reason != "retracted" or (key := self._key(id)) is None:
            return
        self._flush()
        self._changes.append((-1, read_facts(self._db, [id])[id]))
        mark = "SET standing = 'retracted' WHERE"
        self._db.execute(f"UPDATE mentions {mark} passage BETWEEN ? AND ?", passages_of(key))
        self._db.execute("UPDATE details SET is_retracted = 1 WHERE key = ?", (key,))
        for table in ("associations", "documents"):
            self._db.execute(f"UPDATE {table} {mark} key = ?", (key,))
        self._changes.append((1, read_facts(self._db, [id])[id]))

    def cite(self, pack: str, documents: Sequence[PackedDocument]) -> None:
        [last] = self._db.execute("SELECT coalesce(max(key), 0) FROM cited").fetchone()
        for key, document in enumerate(documents, last + 1):
            digests = document.doi or None, document.title or None
            self._changes.append((1, facts := document.facts()))
            self._waiting["cited"].append((key, document.id, pack, *digests, to_json(document)))
            self._waiting["citations"] += _columns(facts.claims, key)
        self._flush()

    def uncite(self, ids: Collection[str], digests: Collection[int] = ()) -> None:
        query = f"""DELETE FROM cited WHERE id {ANY_OF} OR doi {ANY_OF} OR title {ANY_OF}
                    RETURNING key, record"""
        gone = dict(self._db.execute(query, (as_list(ids), as_list(digests), as_list(digests))))
        self._db.execute(f"DELETE FROM citations WHERE key {ANY_OF}", (as_list(gone),))
        self._changes += [(-1, restored(from_json(record)).facts()) for record in gone.values()]

    def counts(self, keys: Collection[str]) -> dict[str, bytes]:
        return read_counts(self._db, keys)

    def put_counts(self, records: Mapping[str, bytes | None]) -> None:
        gone = [key for key, content in records.items() if content is None]
        self._db.execute(f"DELETE FROM counts WHERE key {ANY_OF}", (as_list(gone),))
        self._db.executemany(
            "INSERT INTO counts VALUES (?, ?) ON CONFLICT DO UPDATE SET content = excluded.content",
            (record for record in records.items() if record[1] is not None),
        )

    def clear_counts(self) -> None:
        self._db.execute("DELETE FROM counts")


def _columns(rows: Iterable[Association], key: int) -> list[tuple[object, ...]]:
    # sqlite3 binds a bool, which is no plain int, by a much slower path.
    return [
        (
            *row[:_IN_BODY], int(row.in_body), int(row.describes), *row[_IN_BODY + 2 : _IN_TABLE],
            int(row.in_table), *row[_IN_TABLE + 1 :],
            key, None if row.stance == "unrelated" else clarity(row),
        )
        for row in rows
    ]  # fmt: skip


def _sentences(base: int, text: str, spans: list[tuple[int, int]]) -> list[tuple[int, str]]:
    return [(n, searchable(text[start:end])) for n, (start, end) in enumerate(spans, base)]
