"""Read access to the compiled vocabulary."""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symptomine.vocabulary.concept import OWN_PREFIX, Concept
from symptomine.vocabulary.curated import CuratedAnnotation, parse_block
from symptomine.vocabulary.names import Rank
from symptomine.vocabulary.refusals import Refusal
from symptomine.vocabulary.spelling import forms_of, name_key

_NO_FILLERS: frozenset[str] = frozenset()


class Phrase(NamedTuple):
    """A name as the matcher sees it."""

    spelling: str
    roots: str
    # The small words, such as "of", that some form of the name has.
    fillers: frozenset[str]
    concept: Concept | None
    # For a phrase with no concept, whether it also hides the names inside it: "stroke volume".
    is_decoy: bool


class _Preloaded(NamedTuple):
    # Each term's concept as JSON, which is parsed when it is first asked for.
    fields: dict[str, str]
    by_finding: dict[str, list[str]]
    parents: dict[str, list[str]]
    children: dict[str, list[str]]


class Vocabulary:
    """Concepts, names and the hierarchy. Rows are read on first use, so opening costs nothing."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        self._preloaded: _Preloaded | None = None
        self.concept = cache(self._concept)
        self.parents = cache(self._parents)
        self.ancestors = cache(self._ancestors)
        self.descendants = cache(self._descendants)
        self.concepts_for_finding = cache(self._concepts_for_finding)
        self.name_words = cache(self._name_words)
        self.synonymous = lru_cache(256)(self._synonymous)
        self.curated_findings = lru_cache(256)(self._curated_findings)
        self.curated = lru_cache(256)(self._curated)
        self.diseases_of_gene = cache(self._diseases_of_gene)
        self.phrases = cache(self._phrases)

    @cached_property
    def version(self) -> str:
        """The declared version, which manifest.py gave when the file was compiled."""
        return str(self._rows("SELECT declared FROM version")[0][0])

    def preload(self) -> None:
        """Read all concepts and the hierarchy at once, for a caller that will ask for most of them.

        `concept`, `known`, `concepts_for_finding`, `name_words`, `parents`, `children`,
        `ancestors` and `descendants` then give the same answers without a query.
        """
        if self._preloaded:
            return
        concepts = self._rows("SELECT id, finding, fields FROM concepts")
        fields = {id: text for id, _, text in concepts}
        merged = self._rows("SELECT id, concept FROM ids WHERE rank = 0 AND id != concept")
        fields |= {id: fields[concept] for id, concept in merged}
        edges = self._rows("SELECT child, parent FROM parents ORDER BY child, parent")
        self._preloaded = _Preloaded(
            fields,
            _grouped((finding, id) for id, finding, _ in concepts),
            _grouped(edges),
            _grouped((parent, child) for child, parent in edges),
        )

    def _rows(self, query: str, *values: object) -> list[Any]:
        if not hasattr(self._local, "db"):
            self._local.db = sqlite3.connect(
                f"{self.path.resolve().as_uri()}?immutable=1", uri=True
            )
        rows: list[Any] = self._local.db.execute(query, values).fetchall()
        return rows

    def _concept(self, id: str) -> Concept:
        """The concept that has this term as its own. Raises KeyError if none has."""
        query = """SELECT fields FROM ids i, concepts c
                   WHERE i.id = ? AND rank = 0 AND c.id = concept"""
        if self._preloaded:
            fields = json.loads(self._preloaded.fields[id])
        elif rows := self._rows(query, id):
            fields = json.loads(rows[0][0])
        else:
            raise KeyError(id)
        fields[5] = tuple(fields[5])
        return Concept(*fields)

    def known(self, id: str) -> Concept | None:
        """The concept or None, for an id that an earlier vocabulary may have stored."""
        try:
            return self.concept(id)
        except KeyError:
            return None

    def successor(self, id: str) -> Concept | None:
        """The one concept that took an obsolete id's place, or None for any other id."""
        rows = self._rows("SELECT concept FROM replaced WHERE id = ?", id)
        return self.concept(rows[0][0]) if rows else None

    def replacement(self, id: str) -> Concept | None:
        """The one concept that now stands for a term, be it current, merged or replaced."""
        return self.known(id) or self.successor(id)

    def refusal(self, id: str) -> Refusal | None:
        """Why no concept stands for an id, if one of the sources knows the id."""
        rows = self._rows("SELECT fields FROM refusals WHERE id = ?", id)
        return Refusal(*json.loads(rows[0][0])) if rows else None

    def by_id(self, id: str) -> list[Concept]:
        """The concepts with the best claim to any kind of id."""
        return self._best(self._rows("SELECT rank, concept FROM ids WHERE id = ?", id))

    def by_name(self, name: str) -> list[Concept]:
        """The concepts with the best claim to a name."""
        return self.by_key(name_key(name))

    def by_key(self, key: str) -> list[Concept]:
        return self._best(self._rows("SELECT rank, concept FROM names WHERE key = ?", key))

    def _best(self, claims: list[tuple[int, str]]) -> list[Concept]:
        best = min((rank for rank, _ in claims), default=0)
        return [self.concept(id) for rank, id in claims if rank == best]

    @cached_property
    def gene_symbols(self) -> dict[str, str]:
        """Each disease gene's symbol, with the id of the concept that it stands for."""
        return dict(self._rows("SELECT symbol, concept FROM genes"))

    def by_gene(self, symbol: str) -> Concept | None:
        """The one disease of a gene, or else the concept for all its disorders.

        The symbol may be in any letter case. The result has it in `gene`.
        """
        # Symbols are in capitals, but for those like C9orf72.
        symbol = symbol.upper().replace("ORF", "orf") if symbol not in self.gene_symbols else symbol
        id = self.gene_symbols.get(symbol)
        return replace(self.concept(id), gene=symbol) if id else None

    def _diseases_of_gene(self, symbol: str) -> tuple[Concept, ...]:
        """Every disease that the gene is linked to, those that other genes cause too included."""
        rows = self._rows("SELECT diseases FROM genes WHERE symbol = ?", symbol)
        return tuple(self.concept(id) for (ids,) in rows for id in ids.split())

    def by_abbreviation(self, short: str) -> list[tuple[Concept, float]]:
        """What an abbreviation can mean, in any letter case, with each sense's share of use."""
        query = """SELECT concept, max(share) FROM abbreviations WHERE short = ?
                   GROUP BY concept ORDER BY 2 DESC, 1"""
        return [(self.concept(id), share) for id, share in self._rows(query, short)]

    @cached_property
    def abbreviations(self) -> dict[str, list[tuple[str, float]]]:
        """Every abbreviation as it is written, with its senses, commonest first."""
        senses: dict[str, list[tuple[str, float]]] = {}
        for short, id, share in self._rows("SELECT * FROM abbreviations ORDER BY share DESC, 2"):
            senses.setdefault(short, []).append((id, share))
        return senses

    def _concepts_for_finding(self, finding_id: str) -> tuple[str, ...]:
        """The ids of the concepts that are this finding when they are not the disease."""
        if self._preloaded:
            return tuple(self._preloaded.by_finding.get(finding_id, ()))
        query = "SELECT id FROM concepts WHERE finding = ?"
        return tuple(id for (id,) in self._rows(query, finding_id))

    def _name_words(self, id: str) -> frozenset[str]:
        return frozenset(name_key(self.concept(id).finding_name).split())

    def names_of(self, concept: Concept) -> list[str]:
        query = "SELECT name FROM names WHERE concept = ? GROUP BY key ORDER BY min(rank), key"
        return [name for (name,) in self._rows(query, concept.id)]

    def exact_names(self, concept: Concept) -> list[str]:
        """The names that mean this concept and no other, the most usual first."""
        query = f"""SELECT name FROM names n WHERE concept = ? AND rank < {Rank.LOOSE:d}
                    AND rank = (SELECT min(rank) FROM names WHERE key = n.key)
                    GROUP BY key ORDER BY rank = {Rank.CORRECTION:d}, rank, length(key), key"""
        return [name for (name,) in self._rows(query, concept.id) if not self.is_everyday(name)]

    def is_everyday(self, name: str) -> bool:
        """Whether running text mostly means something else by this listed name."""
        forms = forms_of(name)
        return any(
            phrase.concept is None and phrase.spelling == forms.spelling
            for phrase in self.phrases(forms.signature)
        )

    def phenotype_names(self) -> list[tuple[str, str]]:
        """(name, concept id) for the phenotypes that have more names than their label."""
        query = f"""SELECT name, concept FROM names WHERE rank <= {Rank.LOOSE:d} AND concept IN (
                        SELECT concept FROM names JOIN concepts ON id = concept
                        WHERE finding LIKE 'HP:%' OR finding LIKE '{OWN_PREFIX}%'
                        GROUP BY concept HAVING count(DISTINCT key) > 1)
                    GROUP BY key HAVING rank = min(rank) ORDER BY key"""
        return self._rows(query)

    def _synonymous(self, concept: Concept) -> tuple[Concept, ...]:
        """The concepts with the best claim to each of this one's names, itself among them."""
        return tuple({c: None for name in self.names_of(concept) for c in self.by_name(name)})

    @cached_property
    def name_keys(self) -> list[str]:
        return [key for (key,) in self._rows("SELECT DISTINCT key FROM names")]

    def _parents(self, id: str) -> tuple[str, ...]:
        if self._preloaded:
            return tuple(self._preloaded.parents.get(id, ()))
        return tuple(row[0] for row in self._rows("SELECT parent FROM parents WHERE child = ?", id))

    def children(self, id: str) -> list[str]:
        if self._preloaded:
            return list(self._preloaded.children.get(id, ()))
        return [row[0] for row in self._rows("SELECT child FROM parents WHERE parent = ?", id)]

    def _ancestors(self, id: str) -> frozenset[str]:
        return _reachable(id, self.parents)

    def _descendants(self, id: str) -> frozenset[str]:
        if self._preloaded:
            return _reachable(id, self.children)
        query = """WITH RECURSIVE walk(id) AS (
                       SELECT ? UNION SELECT child FROM parents JOIN walk ON parent = id)
                   SELECT id FROM walk"""
        return frozenset(row[0] for row in self._rows(query, id)) - {id}

    def are_kin(self, one: Concept, other: Concept) -> bool:
        """Whether two concepts are the same, or one is a kind of the other."""
        return (
            one.id == other.id
            or one.id in self.ancestors(other.id)
            or other.id in self.ancestors(one.id)
        )

    @cached_property
    def signatures(self) -> NDArray[np.int64]:
        return np.frombuffer(self._rows("SELECT sorted FROM signatures")[0][0], np.int64)

    def _phrases(self, signature: int) -> tuple[Phrase, ...]:
        query = """SELECT spelling, roots, fillers, concept FROM phrases WHERE signature = ?
                   ORDER BY rank, spelling"""
        return tuple(
            Phrase(
                spelling,
                roots,
                frozenset(fillers.split()) if fillers else _NO_FILLERS,
                self.concept(id) if id else None,
                id == "",
            )
            for spelling, roots, fillers, id in self._rows(query, signature)
        )

    def definition(self, concept: Concept) -> str | None:
        rows = self._rows("SELECT text FROM definitions WHERE concept = ?", concept.id)
        return rows[0][0] if rows else None

    def definitions(self) -> Iterator[tuple[Concept, str]]:
        for id, text in self._rows("SELECT concept, text FROM definitions ORDER BY concept"):
            yield self.concept(id), text

    def chinese_names(self) -> dict[str, str]:
        """Each Chinese name, with the id of the concept that has the best claim to it."""
        query = """SELECT name, concept FROM names JOIN concepts ON id = concept
                   WHERE name GLOB '*[㐀-鿿]*' ORDER BY rank DESC, finding DESC"""
        return {name.casefold(): id for name, id in self._rows(query)}

    def curated_blocks(self) -> list[tuple[str, str]]:
        """Every annotated OMIM, ORPHA or DECIPHER id with its block, for `parse_block`."""
        return self._rows("SELECT source, block FROM curated ORDER BY source")

    def _curated_findings(self, disease: Concept) -> Mapping[str, Sequence[CuratedAnnotation]]:
        """HPO's annotations of the disease itself, by finding, less those that deny the finding."""
        query = """SELECT source, block FROM curated
                   WHERE source IN (SELECT value FROM json_each(?)) ORDER BY source"""
        found: dict[str, list[CuratedAnnotation]] = {}
        for source, block in self._rows(query, json.dumps(disease.xrefs)):
            for annotation in parse_block(source, block):
                if not annotation.is_absent:
                    found.setdefault(annotation.finding, []).append(annotation)
        return found

    def _curated(self, disease: Concept) -> set[str]:
        """The findings that HPO's annotations give the disease."""
        return set(self.curated_findings(disease))

    def is_curated(self, disease: Concept, finding: Concept) -> bool:
        """Whether HPO's annotations give the disease this finding or a narrower one."""
        curated, id = self.curated(disease), finding.finding_id
        return id in curated or not curated.isdisjoint(self.descendants(id))


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups


def _reachable(start: str, neighbours: Callable[[str], Iterable[str]]) -> frozenset[str]:
    """Every other id that can be reached from `start`, even if the hierarchy has a cycle."""
    seen, queue = {start}, [start]
    for id in queue:
        for other in neighbours(id):
            if other not in seen:
                seen.add(other)
                queue.append(other)
    seen.remove(start)
    return frozenset(seen)
