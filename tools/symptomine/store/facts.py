"""What is counted of each document, as columns of integers."""

import io
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple, Self, get_args

import numpy as np
from numpy.typing import NDArray

from symptomine.extraction.claims import AnalysedDocument, Association, Standing
from symptomine.extraction.clarity import is_clear
from symptomine.extraction.relations.statement import Stance
from symptomine.extraction.study import Study
from symptomine.literature.document import Source
from symptomine.store.compression import compressed, decompressed

Integers = NDArray[np.int64]


class Holding(NamedTuple):
    """The stored documents of one source, or the packs' documents of one source."""

    source: Source
    is_pack: bool


HOLDINGS = [Holding(*each) for each in product(get_args(Source), (False, True))]
STUDIES: tuple[Study, ...] = get_args(Study)
STANCES: tuple[Stance, ...] = get_args(Stance)
STANDINGS: tuple[Standing, ...] = get_args(Standing)


class DocumentFacts(NamedTuple):
    holding: Holding
    year: int | None
    study: Study
    standing: Standing
    sentences: int
    claims: Sequence[Association]
    # Each is a concept, the number of its sentence, and that sentence's standing.
    mentions: Sequence[tuple[str, int, Standing]] = ()
    # The finding of each unrelated pair that is not among the claims.
    unrelated: Sequence[str] = ()

    @classmethod
    def of(cls, entry: AnalysedDocument, retracted: bool) -> Self:
        claims, usual = entry.associations, entry.standing(retracted)
        return cls(
            Holding(entry.document.source, False),
            entry.document.year,
            entry.study,
            usual,
            len(entry.sentences),
            [row._replace(standing="retracted") for row in claims] if retracted else claims,
            [
                (concept, n, entry.standing(retracted, n) if entry.preclinical else usual)
                for concept, n in entry.mentions
            ],
        )


# The columns of each table. A document is its row in `documents`, and a concept its place in `ids`.
SIGN, HOLDING, YEAR, STUDY, STANDING, SENTENCES = range(6)
_WIDTHS = {"documents": 6, "support": 8, "others": 5, "mentions": 4}
_STANCE = {stance: number for number, stance in enumerate(STANCES)}
# Stands for the disease of an unrelated pair in a pack, which keeps only the finding.
_UNKNOWN = "?"
_STANDING = {standing: number for number, standing in enumerate(STANDINGS)}


@dataclass(frozen=True)
class Facts:
    ids: list[str]
    # The sign is 1 for a document that is added, and -1 for one that is taken away.
    documents: Integers
    # Document, disease, finding, probability in thousandths, is clear, is carried, whether it
    # describes the disease before its late stage, and standing.
    support: Integers
    # Document, disease, finding, stance and standing, for the pairs with any other stance.
    others: Integers
    # Document, concept, sentence, standing.
    mentions: Integers

    @classmethod
    def of(cls, documents: Iterable[tuple[int, DocumentFacts]]) -> Self:
        """Each document comes with its sign."""
        places = _Places()
        tables = {name: array("i") for name in _WIDTHS}
        add_document, add_support, add_other, add_mention = (t.extend for t in tables.values())
        for n, (sign, facts) in enumerate(documents):
            holding, study = HOLDINGS.index(facts.holding), STUDIES.index(facts.study)
            standing = _STANDING[facts.standing]
            add_document((sign, holding, facts.year or 0, study, standing, facts.sentences))
            for row in facts.claims:
                pair = n, places[row.disease], places[row.finding]
                if row.stance == "supports":
                    sureness = round(1000 * row.probability), is_clear(row), row.is_carried
                    describes = row.describes and row.stage != "late"
                    add_support((*pair, *sureness, describes, _STANDING[row.standing]))
                else:
                    add_other((*pair, _STANCE[row.stance], _STANDING[row.standing]))
            for finding in facts.unrelated:
                add_other((n, places[_UNKNOWN], places[finding], _STANCE["unrelated"], standing))
            for concept, sentence, kind in facts.mentions:
                add_mention((n, places[concept], sentence, _STANDING[kind]))
        columns = (np.array(tables[n], np.int64).reshape(-1, w) for n, w in _WIDTHS.items())
        return cls(list(places), *columns)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        places, first, tables = _Places(), 0, []
        for part in parts:
            place = np.array([places[id] for id in part.ids], np.int64)
            copies = part.support.copy(), part.others.copy(), part.mentions.copy()
            for table, concepts in zip(copies, ([1, 2], [1, 2], [1]), strict=True):
                table[:, 0] += first
                table[:, concepts] = place[table[:, concepts]]
            tables.append((part.documents, *copies))
            first += len(part.documents)
        return cls(list(places), *map(np.concatenate, zip(*tables, strict=True)))

    @property
    def rows(self) -> int:
        return sum(len(getattr(self, name)) for name in _WIDTHS)

    def of_documents(self, rows: Integers) -> Self:
        """Only the documents in these rows, which must be in order. The ids stay as they are."""
        new_row = np.full(len(self.documents), -1)
        new_row[rows] = np.arange(len(rows))
        tables = []
        for table in (self.support, self.others, self.mentions):
            tables.append(kept := table[new_row[table[:, 0]] >= 0])
            kept[:, 0] = new_row[kept[:, 0]]
        return type(self)(self.ids, self.documents[rows], *tables)

    def to_bytes(self) -> bytes:
        tables = {name: getattr(self, name).astype("<i4") for name in _WIDTHS}
        np.savez(buffer := io.BytesIO(), ids=np.array("\n".join(self.ids).encode()), **tables)
        return compressed(buffer.getvalue())

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        with np.load(io.BytesIO(decompressed(content))) as saved:
            ids = saved["ids"].item().decode().splitlines()
            return cls(ids, *(saved[name].astype(np.int64) for name in _WIDTHS))


class _Places(dict[str, int]):
    def __missing__(self, id: str) -> int:
        self[id] = len(self)
        return self[id]
