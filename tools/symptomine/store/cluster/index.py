"""The `Index` protocol on a cluster."""

from base64 import b64decode, b64encode
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import islice

from symptomine.batching import batches
from symptomine.extraction.claims import Association, Comention, QualifierRow
from symptomine.extraction.relations.statement import Stance
from symptomine.literature.document import Document
from symptomine.settings import Settings
from symptomine.store.cluster import counting
from symptomine.store.cluster.connection import Connection, Json
from symptomine.store.cluster.leases import holding_lease
from symptomine.store.cluster.mappings import prepare, update_mapping
from symptomine.store.cluster.reader import Reader
from symptomine.store.cluster.records import FILED, STORED, filed_from, of_kind, stored_from, within
from symptomine.store.cluster.search import search as search_in
from symptomine.store.cluster.transaction import ClusterTransaction
from symptomine.store.cluster.versions import PAGE, any_of
from symptomine.store.facts import DocumentFacts
from symptomine.store.packed_document import PackedDocument, restored
from symptomine.store.protocol import FORMAT_VERSION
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

# An attachment is stored in parts, since a request has a limit and UMLS is larger.
_PART = 3_000_000
_DOCUMENTS_AT_ONCE = 500
# The records of stored claims, and of the packs'.
_KINDS = {"pair": Association, "citation": Citation}


class ClusterIndex:
    def __init__(self, settings: Settings) -> None:
        self._connection = Connection(settings)
        self._reader = Reader(self._connection)
        if (format := prepare(self._connection, settings.cluster_shards)) < FORMAT_VERSION:
            self._migrate(format)

    def _migrate(self, format: int) -> None:
        """Each paper's records are made again. If that is cut short, the next opening redoes it."""
        update_mapping(self._connection, format)
        papers = self._reader.records(of_kind("paper"), "document", order=["document"])
        for ids in batches((paper["document"] for paper in papers), _DOCUMENTS_AT_ONCE):
            with self.writing() as transaction:
                transaction.rewrite(ids)
        update_mapping(self._connection, FORMAT_VERSION)

    def connected(self) -> AbstractContextManager[None]:
        return nullcontext()  # each request names the index anew

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        with self._reader.view():
            yield

    @contextmanager
    def writing(
        self, ids: Collection[str] = (), aliases: Iterable[str] = ()
    ) -> Iterator[ClusterTransaction]:
        with holding_lease(self._connection) as lease:
            transaction = ClusterTransaction(self._reader)
            with self._reader.view(fresh=True):
                transaction.expect(ids, set(aliases))
                yield transaction
            transaction.commit(lease)

    def erase_removed(self) -> None:
        """The cluster drops deleted records from its disks only as it merges their segments."""

    def state(self) -> str:
        with self._reader.view() as view:
            return view.head.state

    def held(self, ids: Collection[str]) -> dict[str, Held]:
        papers = self._reader.owned("paper", ids, "document", *Held._fields)
        return {paper["document"]: Held(paper["digest"], paper["revised"]) for paper in papers}

    def added_since(self, ids: Collection[str], seconds: float) -> set[str]:
        papers = self._reader.owned("paper", ids, "document", "added")
        return {paper["document"] for paper in papers if paper["added"] > seconds}

    def marked(self, ids: Collection[str] | None, reason: Mark) -> set[str]:
        reader = self._reader
        found = reader.every_value("marks") if ids is None else reader.values("marks", ids)
        return {id for id, marks in found.items() if reason in marks}

    def counts(self, keys: Collection[str]) -> dict[str, bytes]:
        return ClusterTransaction(self._reader).counts(keys)

    def cited(self, ids: Collection[str]) -> dict[str, PackedDocument]:
        found = self._reader.values("cited", ids)
        return {id: restored(values) for id, (_, values) in found.items()}

    def cited_ids(self, pack: str | None = None) -> Iterator[str]:
        query = of_kind("cited", *_among(pack=[pack] if pack else None))
        return (record["document"] for record in self._reader.records(query, "document"))

    def facts(self, ids: Collection[str]) -> dict[str, DocumentFacts]:
        with self.snapshot():
            return ClusterTransaction(self._reader).facts(ids)

    def owners(self, alias: str) -> list[str]:
        return [id for id, _ in ClusterTransaction(self._reader).owners(alias)]

    def reviews(self) -> list[Review]:
        return ClusterTransaction(self._reader).reviews()

    def setting(self, name: str) -> str | None:
        return self._reader.values("setting", [name]).get(name)

    def set_setting(self, name: str, value: str) -> None:
        with self.writing() as transaction:
            transaction.put("setting", name, value)

    def attachment(self, name: str) -> bytes | None:
        with self.snapshot():
            transaction = ClusterTransaction(self._reader)
            if (parts := transaction.get("attachment", name)) is None:
                return None
            return b"".join(b64decode(transaction.get("part", f"{name} {n}")) for n in range(parts))

    def set_attachment(self, name: str, content: bytes | None) -> None:
        with self.writing() as transaction:
            for number in range(transaction.get("attachment", name) or 0):
                transaction.put("part", f"{name} {number}", None)
            starts = range(0, len(content or b""), _PART)
            for number, start in enumerate(starts):
                part = (content or b"")[start : start + _PART]
                transaction.put("part", f"{name} {number}", b64encode(part).decode())
            transaction.put("attachment", name, None if content is None else len(starts))

    def document(self, id: str) -> Stored | None:
        return self.stored([id]).get(id)

    def stored(self, ids: Collection[str]) -> dict[str, Stored]:
        return {p["document"]: stored_from(p) for p in self._reader.owned("paper", ids, *STORED)}

    def documents(self) -> Iterator[Document]:
        papers = self._reader.records(
            of_kind("paper"), *STORED, order=["document"], size=_DOCUMENTS_AT_ONCE
        )
        return (stored_from(paper).document for paper in papers)

    def comentions(self, diseases: Collection[str] | None) -> Iterator[Comention]:
        query = of_kind("comentions", *_among(disease=diseases))
        records = self._reader.records(query, "rows", order=["disease", "document"])
        return (Comention(*row) for record in records for row in record["rows"])

    def rescore(self, comentions: Sequence[Comention], digests: Mapping[str, str]) -> None:
        judged: dict[str, dict[object, Comention]] = defaultdict(dict)
        for row in comentions:
            judged[row.document][row[:-3]] = row
        with self.writing() as transaction:
            transaction.load("paper", judged)
            for id, rows in judged.items():
                if (filed := transaction.filed(id)) and filed.entry.digest == digests[id]:
                    transaction.amend(
                        id, comentions=[rows.get(r[:-3], r) for r in filed.entry.comentions]
                    )

    def associations(
        self,
        diseases: Collection[str] | None,
        findings: Collection[str] | None = None,
        stances: Collection[Stance] | None = None,
        packs: bool = False,
    ) -> list[Association]:
        return self._rows(packs, _among(disease=diseases, finding=findings, stance=stances))

    def claims(self, documents: Collection[str]) -> list[Association]:
        return self._rows(True, _among(document=documents))

    def _rows(self, packs: bool, conditions: list[Json]) -> list[Association]:
        with self.snapshot():
            return [
                _KINDS[kind](*record["row"])
                for kind in list(_KINDS)[: 1 + packs]
                for record in self._reader.records(of_kind(kind, *conditions), "row")
            ]

    def clearest(
        self, diseases: Collection[str], finding: str, stance: Stance, scope: Scope, limit: int
    ) -> list[Association]:
        chosen = _among(disease=diseases, finding=[finding], stance=[stance])
        order, rows = [{"clarity": "desc"}, "document", "disease"], []
        for kind, part in zip(_KINDS, (scope, scope.cited), strict=True):
            if part.sources and diseases:
                query, size = of_kind(kind, within(part), *chosen), min(limit, PAGE)
                records = self._reader.records(query, "row", order=order, size=size)
                rows += [_KINDS[kind](*record["row"]) for record in islice(records, limit)]
        return rows

    def support_counts(self, diseases: Collection[str], scope: Scope) -> dict[str, int]:
        counts = Counter[str]()
        for kind, part in zip(_KINDS, (scope, scope.cited), strict=True):
            counts.update(counting.support(self._reader, kind, diseases, part))
        return counts

    def details(
        self, diseases: Collection[str], frequencies: bool, finding: str | None = None
    ) -> list[QualifierRow]:
        findings = [finding] if finding else None
        chosen = _among(disease=diseases, is_frequency=[frequencies], finding=findings)
        with self.snapshot():
            records = self._reader.records(of_kind("details", *chosen), "rows")
            return [QualifierRow.from_json(row) for record in records for row in record["rows"]]

    def frequencies_in(self, documents: Collection[str]) -> list[QualifierRow]:
        papers = map(filed_from, self._reader.owned("paper", documents, *FILED))
        return [row for paper in papers for row in paper.entry.details if row.type == "frequency"]

    def documents_naming(self, concepts: Collection[str] | None, scope: Scope) -> Iterator[str]:
        papers = self._reader.records(counting.papers_naming(concepts, scope), "document")
        return (paper["document"] for paper in papers)

    def papers_naming(self, concept: str) -> int:
        return self._reader.aggregate(counting.papers_naming([concept], Scope(("literature",))))[0]

    def cooccurrences(
        self, concepts: Collection[str], scope: Scope
    ) -> list[tuple[Passage, list[str]]]:
        query = of_kind("sentence", within(scope), any_of("concepts", concepts))
        with self.snapshot():
            records = self._reader.records(query, "document", "sentence", "concepts")
            return [(Passage(r["document"], r["sentence"]), r["concepts"]) for r in records]

    def search(self, search: Search) -> Found:
        with self._reader.view() as view:
            return search_in(view, search)

    def census(self, version: str) -> Census:
        with self.snapshot():
            return counting.census(self._reader, version)


def _among(**fields: Collection[object] | None) -> list[Json]:
    return [any_of(field, values) for field, values in fields.items() if values is not None]
