"""The embedded index: one SQLite file in WAL mode, so one process writes while others read."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from pydantic_core import from_json

from symptomine.extraction.claims import Association, Comention, QualifierRow
from symptomine.extraction.relations.statement import Stance
from symptomine.literature.document import Document
from symptomine.store.compression import unpack
from symptomine.store.facts import DocumentFacts
from symptomine.store.packed_document import PackedDocument
from symptomine.store.reviews import Review
from symptomine.store.rows import (
    Census,
    Citation,
    Found,
    Held,
    Mark,
    Passage,
    Scope,
    Search,
    Stored,
)
from symptomine.store.sqlite import search as sqlite_search
from symptomine.store.sqlite.contents import Contents
from symptomine.store.sqlite.file import SqliteFile
from symptomine.store.sqlite.layout import (
    ANY_OF,
    ASSOCIATION_COLUMNS,
    SENTENCE_BITS,
    SENTENCE_MASK,
    as_list,
    read_cited,
    read_claims,
    read_counts,
    read_facts,
    read_stored,
    within,
)
from symptomine.store.sqlite.transaction import SqliteTransaction

_PAGE = 500
# The rows in the index by clarity. A query has to repeat this to use it.
_QUOTABLE = "stance != 'unrelated'"
_MANY_ROWS = 3000
_TABLES = {"associations": Association, "citations": Citation}


class SqliteIndex(SqliteFile):
    @contextmanager
    def contents(self) -> Iterator[Contents]:
        with self.snapshot():
            yield Contents(self._db, self.state())

    def state(self) -> str:
        return self.setting("state") or ""

    @contextmanager
    def writing(
        self, ids: Collection[str] = (), aliases: Iterable[str] = ()
    ) -> Iterator[SqliteTransaction]:
        with self._writing() as db:
            transaction = SqliteTransaction(db, ids)
            yield transaction
            transaction.finish()

    def held(self, ids: Collection[str]) -> dict[str, Held]:
        query = f"SELECT id, digest, revised FROM documents WHERE id {ANY_OF}"
        return {id: Held(*facts) for id, *facts in self._db.execute(query, (as_list(ids),))}

    def added_since(self, ids: Collection[str], seconds: float) -> set[str]:
        query = f"SELECT id FROM documents WHERE id {ANY_OF} AND added > ?"
        return {id for (id,) in self._db.execute(query, (as_list(ids), seconds))}

    def marked(self, ids: Collection[str] | None, reason: Mark) -> set[str]:
        among = [] if ids is None else [as_list(ids)]
        query = "SELECT id FROM marks WHERE reason = ?" + f" AND id {ANY_OF}" * len(among)
        return {id for (id,) in self._db.execute(query, (reason, *among))}

    def counts(self, keys: Collection[str]) -> dict[str, bytes]:
        return read_counts(self._db, keys)

    def cited(self, ids: Collection[str]) -> dict[str, PackedDocument]:
        return read_cited(self._db, ids)

    def cited_ids(self, pack: str | None = None) -> Iterator[str]:
        query = "SELECT id FROM cited WHERE pack = coalesce(?, pack)"
        return (id for (id,) in self._db.execute(query, (pack,)))

    def facts(self, ids: Collection[str]) -> dict[str, DocumentFacts]:
        cited = {id: document.facts() for id, document in self.cited(ids).items()}
        return cited | read_facts(self._db, ids)

    def owners(self, alias: str) -> list[str]:
        return [id for id, _ in SqliteTransaction(self._db).owners(alias)]

    def reviews(self) -> list[Review]:
        return SqliteTransaction(self._db).reviews()

    def setting(self, name: str) -> str | None:
        row = self._db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None

    def set_setting(self, name: str, value: str) -> None:
        with self._writing() as db:
            db.execute("REPLACE INTO settings VALUES (?, ?)", (name, value))

    def attachment(self, name: str) -> bytes | None:
        query = "SELECT content FROM attachments WHERE name = ?"
        row = self._db.execute(query, (name,)).fetchone()
        return row[0] if row else None

    def set_attachment(self, name: str, content: bytes | None) -> None:
        if content is None:
            self._db.execute("DELETE FROM attachments WHERE name = ?", (name,))
        else:
            self._db.execute("REPLACE INTO attachments VALUES (?, ?)", (name, content))

    def documents(self) -> Iterator[Document]:
        query = f"""SELECT id, record, revised FROM documents JOIN texts USING (key)
                    WHERE id > ? ORDER BY id LIMIT {_PAGE}"""
        last = ""
        while rows := self._db.execute(query, (last,)).fetchall():
            last = rows[-1][0]
            yield from (unpack(record, revised)[0] for _, record, revised in rows)

    def comentions(self, diseases: Collection[str] | None) -> Iterator[Comention]:
        if diseases is None:
            diseases = [id for (id,) in self._db.execute("SELECT DISTINCT disease FROM comentions")]
        query = f"SELECT {', '.join(Comention._fields)} FROM comentions WHERE disease = ?"
        for disease in sorted(diseases):
            yield from map(Comention._make, self._db.execute(query, (disease,)).fetchall())

    def rescore(self, comentions: Sequence[Comention], digests: Mapping[str, str]) -> None:
        same = " AND ".join(f"{name} = :{name}" for name in Comention._fields[:-3])
        query = f"""UPDATE comentions SET classifier = :classifier, related = :related WHERE {same}
            AND key = (SELECT key FROM documents WHERE id = :document AND digest = :digest)"""
        with self._writing() as db:
            db.executemany(
                query, [row._asdict() | {"digest": digests[row.document]} for row in comentions]
            )

    def document(self, id: str) -> Stored | None:
        return self.stored([id]).get(id)

    def stored(self, ids: Collection[str]) -> dict[str, Stored]:
        return read_stored(self._db, ids)

    def associations(
        self,
        diseases: Collection[str] | None,
        findings: Collection[str] | None = None,
        stances: Collection[Stance] | None = None,
        packs: bool = False,
    ) -> list[Association]:
        given = {"disease": diseases, "finding": findings, "stance": stances}
        lists = {column: as_list(ids) for column, ids in given.items() if ids is not None}
        rows: list[Association] = []
        for table, kind in list(_TABLES.items())[: 1 + packs]:
            by_finding = findings is not None and (diseases is None or self._has_many(table, lists))
            # The plus has a column filter the rows found, and not choose the index.
            leading = ("finding", "stance") if by_finding else ("disease",)
            where = " AND ".join(f"{'+' * (name not in leading)}{name} {ANY_OF}" for name in lists)
            query = f"SELECT {ASSOCIATION_COLUMNS} FROM {table} t WHERE {where}"
            rows += map(kind._make, self._db.execute(query, [*lists.values()]))
        return rows

    def _has_many(self, table: str, lists: Mapping[str, str]) -> bool:
        """Whether the diseases have so many rows that the findings' index is the shorter way."""
        query = f"SELECT 1 FROM {table} WHERE disease {ANY_OF} LIMIT 1 OFFSET {_MANY_ROWS}"
        return self._db.execute(query, (lists["disease"],)).fetchone() is not None

    def claims(self, documents: Collection[str]) -> list[Association]:
        cited = (row for document in self.cited(documents).values() for row in document.citations())
        return [*read_claims(self._db, documents), *cited]

    def clearest(
        self, diseases: Collection[str], finding: str, stance: Stance, scope: Scope, limit: int
    ) -> list[Association]:
        rows: list[Association] = []
        for (table, kind), part in zip(_TABLES.items(), (scope, scope.cited), strict=True):
            query = f"""SELECT {ASSOCIATION_COLUMNS} FROM {table} t INDEXED BY {table}_by_clarity
                        WHERE disease {ANY_OF} AND finding = ? AND stance = ? AND {_QUOTABLE}
                              AND {within(part, "t")}
                        ORDER BY clarity DESC, document LIMIT ?"""
            if part.sources and diseases:
                rows += map(
                    kind._make, self._db.execute(query, (as_list(diseases), finding, stance, limit))
                )
        return rows

    def support_counts(self, diseases: Collection[str], scope: Scope) -> dict[str, int]:
        counts = Counter[str]()
        for table, part in zip(_TABLES, (scope, scope.cited), strict=True):
            query = f"""SELECT disease, count(*) FROM {table} t INDEXED BY {table}_by_clarity
                        WHERE disease {ANY_OF} AND stance = 'supports' AND {_QUOTABLE}
                              AND {within(part, "t")}
                        GROUP BY disease"""
            if part.sources:
                counts.update(dict(self._db.execute(query, (as_list(diseases),))))
        return counts

    def details(
        self, diseases: Collection[str], frequencies: bool, finding: str | None = None
    ) -> list[QualifierRow]:
        query = f"""SELECT rows FROM details
                    WHERE disease {ANY_OF} AND is_frequency = ? AND NOT is_retracted"""
        values = [as_list(diseases), frequencies, *[finding] * bool(finding)]
        return [
            QualifierRow.from_json(each)
            for (rows,) in self._db.execute(query + " AND finding = ?" * bool(finding), values)
            for each in from_json(rows)
        ]

    def frequencies_in(self, documents: Collection[str]) -> list[QualifierRow]:
        query = f"""SELECT rows FROM documents d CROSS JOIN details t ON t.key = d.key
                    WHERE d.id {ANY_OF} AND is_frequency"""
        found = self._db.execute(query, (as_list(documents),))
        return [QualifierRow.from_json(each) for (rows,) in found for each in from_json(rows)]

    def documents_naming(self, concepts: Collection[str] | None, scope: Scope) -> Iterator[str]:
        if concepts is None:
            query = f"SELECT id FROM documents d WHERE {within(scope, 'd')}"
            return (id for (id,) in self._db.execute(query))
        query = f"""SELECT id FROM documents WHERE key IN (
                        SELECT passage >> {SENTENCE_BITS} FROM mentions m
                        WHERE concept {ANY_OF} AND {within(scope, "m")})"""
        return (id for (id,) in self._db.execute(query, (as_list(concepts),)))

    def papers_naming(self, concept: str) -> int:
        query = f"""SELECT count(DISTINCT passage >> {SENTENCE_BITS}) FROM mentions m
                    WHERE concept = ? AND {within(Scope(("literature",)), "m")}"""
        return int(self._db.execute(query, (concept,)).fetchone()[0])

    def cooccurrences(
        self, concepts: Collection[str], scope: Scope
    ) -> list[tuple[Passage, list[str]]]:
        query = f"""
            SELECT d.id, passage & {SENTENCE_MASK}, group_concat(concept, ' ')
            FROM mentions JOIN documents d ON d.key = passage >> {SENTENCE_BITS}
            WHERE passage IN (
                SELECT passage FROM mentions m WHERE concept {ANY_OF} AND {within(scope, "m")})
            GROUP BY passage"""
        rows = self._db.execute(query, (as_list(concepts),))
        return [(Passage(id, number), named.split()) for id, number, named in rows]

    def search(self, search: Search) -> Found:
        with self.snapshot():
            return sqlite_search.search(self._db, search)

    def census(self, version: str) -> Census:
        query = """
            SELECT count(*), (SELECT count(*) FROM documents WHERE source = 'reference'),
                   coalesce(sum(sentences), 0),
                   count(*) FILTER (WHERE standing = 'retracted'),
                   count(*) FILTER (WHERE standing = 'preclinical'),
                   count(*) - count(year), min(year), max(year),
                   count(*) FILTER (WHERE instr(digest, ?) != 1), coalesce(sum(checksum), 0)
            FROM documents WHERE source != 'reference'"""
        return Census(*self._db.execute(query, (f"{version}:",)).fetchone())
