"""Count facts for each family. Stored counts and their corrections both come from here."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from symptomine.counting.families import Concepts, Families, Lists
from symptomine.counting.records import (
    BREADTH_SHIFT,
    CONCEPT_BITS,
    DESCRIBED,
    DIRECT,
    KEY_BITS,
    MOST_DESCRIBED,
    RETRACTED,
    STUDY_SHIFT,
    TYPICAL,
    YEARS_PER_RECORD,
    Counts,
    Measure,
    key_of,
)
from symptomine.store import facts as columns
from symptomine.store.facts import HOLDINGS, STANDINGS, STUDIES, Facts, Holding, Integers

_HUMAN, _PRECLINICAL, _RETRACTED = map(STANDINGS.index, ("human", "preclinical", "retracted"))
# Documents are counted this many at a time, which bounds the memory and lets a row fit in a key.
_DOCUMENT_BITS = 13
_ROW_BITS, _DETAIL_BITS = 24, 3
# Two columns of `Facts.support`.
_IS_CLEAR, _DESCRIBES = 4, 6
_MOST_BREADTH = 4


class Counted(NamedTuple):
    holding: Holding
    is_preclinical: bool
    period: int
    # Each key has its family's place above its own bits.
    counts: Counts


def count(facts: Facts, concepts: Concepts, families: Families) -> Iterator[Counted]:
    documents = facts.documents
    periods = documents[:, columns.YEAR] // YEARS_PER_RECORD
    groups = periods * len(HOLDINGS) + documents[:, columns.HOLDING]
    is_mixed = documents[:, columns.STANDING] == _PRECLINICAL
    for table in (facts.support, facts.others, facts.mentions):
        is_mixed[table[table[:, -1] == _PRECLINICAL, 0]] = True

    def counts_of(is_chosen: Integers, most: int) -> Counts:
        parts = []
        for sign in (1, -1):
            rows = np.flatnonzero(is_chosen & (documents[:, columns.SIGN] == sign))
            for start in range(0, len(rows), 1 << _DOCUMENT_BITS):
                some = facts.of_documents(rows[start : start + (1 << _DOCUMENT_BITS)])
                counts = _Counter(some, concepts, families, most).counts()
                parts.append(counts if sign > 0 else counts.negated())
        return Counts.total(parts)

    for group in np.unique(groups).tolist():
        period, holding = divmod(group, len(HOLDINGS))
        yield Counted(HOLDINGS[holding], False, period, counts_of(groups == group, _HUMAN))
        if (mixed := is_mixed & (groups == group)).any():
            added = [counts_of(mixed, _PRECLINICAL), counts_of(mixed, _HUMAN).negated()]
            yield Counted(HOLDINGS[holding], True, period, Counts.total(added))


class _Rows(NamedTuple):
    """Rows of a table of facts, once for each family that their disease is in."""

    family: Integers
    document: Integers
    # The finding's place among the concepts.
    place: Integers
    flags: Integers
    columns: Integers


class _Counter:
    """Counts documents of one holding and period. Standings up to `most` count as evidence."""

    def __init__(self, facts: Facts, concepts: Concepts, families: Families, most: int) -> None:
        self._facts, self._concepts, self._families, self._most = facts, concepts, families, most
        self._years = facts.documents[:, columns.YEAR]
        self._holding = HOLDINGS[facts.documents[0, columns.HOLDING]]
        self._mentions = facts.mentions[facts.mentions[:, -1] <= most]

    def counts(self) -> Counts:
        keys = [*self._supporting(), *self._findings()]
        if self._holding.source != "reference":
            keys += self._naming()
        if not self._holding.is_pack:
            keys += self._sentences()
        occurrences = Counts(*np.unique(np.concatenate(keys), return_counts=True))
        return Counts.total([self._corpus(), occurrences])

    def _key(
        self,
        measure: Measure,
        family: Integers | int,
        document: Integers,
        concept: Integers | int = 0,
        detail: Integers | int = 0,
    ) -> Integers:
        return family << KEY_BITS | key_of(measure, concept, detail, self._years[document])

    def _supporting(self) -> Iterator[Integers]:
        document, disease, *_, standing = self._facts.support.T
        row, family = self._families.of_concept.expand(disease)
        kind = np.where(standing <= self._most, _HUMAN, standing)[row]
        family, document, kind = _split(_distinct(_join(family, document[row], kind)))
        yield self._key(Measure.SUPPORTING, family, document, 0, kind)

    def _findings(self) -> Iterator[Integers]:
        support = self._facts.support
        rows = self._for_families(support[support[:, -1] <= self._most])
        family, document, finding = rows.family, rows.document, self._concepts.numbers[rows.place]
        member, per_mille, is_clear = rows.columns[:, [1, 3, _IS_CLEAR]].T
        yield self._key(Measure.SURENESS, family, document, finding, 2 * per_mille + is_clear)
        yield self._key(Measure.MEMBERS, family, document, finding, self._concepts.numbers[member])

        pairs, flags = _with_any_flags(_join(family, document, finding), rows.flags)
        family, document, finding = _split(pairs)
        study = self._facts.documents[document, columns.STUDY]
        _, sizes = _runs(pairs >> CONCEPT_BITS)
        breadth = np.minimum(np.log2(sizes).astype(np.int64), _MOST_BREADTH).repeat(sizes)
        detail = flags | study << STUDY_SHIFT | breadth << BREADTH_SHIFT
        yield self._key(Measure.DOCUMENTS, family, document, finding, detail)
        yield self._describing(rows)

        implied, flags = self._implied(rows)
        yield self._key(Measure.IMPLIED, *_split(implied), flags)
        retracted, _ = self._implied(self._for_families(support[support[:, -1] == _RETRACTED]))
        yield self._key(Measure.IMPLIED, *_split(retracted), RETRACTED)
        yield self._stances(implied)

    def _describing(self, rows: _Rows) -> Integers:
        is_counted = (rows.flags & DESCRIBED > 0) & (rows.flags & TYPICAL > 0)
        is_counted &= (rows.columns[:, _IS_CLEAR] > 0) & self._concepts.is_bedside[rows.place]
        findings = _distinct(_join(rows.family, rows.document, rows.place)[is_counted])
        documents, sizes = _runs(findings >> CONCEPT_BITS)
        family, document, _ = _split(documents << CONCEPT_BITS)
        return self._key(Measure.DESCRIBING, family, document, 0, np.minimum(sizes, MOST_DESCRIBED))

    def _for_families(self, table: Integers) -> _Rows:
        families = self._families
        row, family = families.of_concept.expand(table[:, 1])
        document, disease, place = (rows := table[row])[:, :3].T
        is_direct = families.heads[family] == disease
        is_typical = families.has_rare_forms[family] | ~self._concepts.is_rare[disease]
        flags = DIRECT * is_direct | TYPICAL * is_typical | DESCRIBED * rows[:, _DESCRIBES]
        return _Rows(family, document, place, flags, rows)

    def _implied(self, rows: _Rows) -> tuple[Integers, Integers]:
        row, finding = self._concepts.implied.expand(rows.place)
        return _with_any_flags(
            _join(rows.family[row], rows.document[row], finding), rows.flags[row]
        )

    def _stances(self, supported: Integers) -> Integers:
        others = self._facts.others[self._facts.others[:, -1] <= self._most]
        row, family = self._families.of_concept.expand(others[:, 1])
        pairs = _join(family, others[row, 0], self._concepts.numbers[others[row, 2]])
        pairs, stance = np.divmod(
            np.sort(pairs << _DETAIL_BITS | others[row, 3]), 1 << _DETAIL_BITS
        )
        is_first = (np.diff(pairs, prepend=-1) != 0) & ~_is_among(pairs, supported)
        return self._key(Measure.STANCES, *_split(pairs[is_first]), stance[is_first])

    def _naming(self) -> Iterator[Integers]:
        _, document, place = _split(_distinct(_join(0, *self._mentions[:, :2].T)))
        row, family = self._families.of_concept.expand(place)
        yield self._key(Measure.NAMING, family, document[row], self._concepts.numbers[place[row]])
        family, document, _ = _split(_distinct(_join(family, document[row], 0)))
        yield self._key(Measure.NAMING, family, document)

    def _sentences(self) -> Iterator[Integers]:
        document, place, number, _ = self._mentions.T
        found, sentence = np.unique(document << _ROW_BITS | number, return_inverse=True)
        document_of, findings = found >> _ROW_BITS, self._concepts.findings[place]
        row, family = self._families.of_concept.expand(place)
        naming = _distinct(family << _ROW_BITS | sentence[row])
        members = np.sort(family << _ROW_BITS | row)
        family, named = naming >> _ROW_BITS, naming % (1 << _ROW_BITS)
        yield self._key(Measure.SENTENCES, family, document_of[named])

        # Each sentence counts for the corpus too, and there no mention is a member.
        sizes = np.bincount(sentence, minlength=len(found))
        family, named = family[sizes[named] > 1], named[sizes[named] > 1]
        family = np.append(family, np.zeros(len(found), np.int64))
        named = np.append(named, np.arange(len(found)))
        in_sentence = Lists(sizes.cumsum() - sizes, sizes, np.argsort(sentence, kind="stable"))
        pair, row = in_sentence.expand(named)
        is_other = ~_is_among(family[pair] << _ROW_BITS | row, members)
        # Two concepts in a sentence can be one finding.
        shared = _distinct(pair[is_other] << CONCEPT_BITS | findings[row[is_other]])
        pair, finding = shared >> CONCEPT_BITS, shared % (1 << CONCEPT_BITS)
        yield self._key(Measure.SENTENCES, family[pair], document_of[named[pair]], finding)

    def _corpus(self) -> Counts:
        facts, numbers = self._facts, self._concepts.numbers
        counted = np.flatnonzero(facts.documents[:, columns.STANDING] <= self._most)
        keys = [self._key(Measure.SENTENCES, 0, counted)]
        values = [facts.documents[counted, columns.SENTENCES]]
        support = facts.support[facts.support[:, -1] == _HUMAN]
        document, _, place, _, _, is_carried, *_ = support.T
        is_trial = facts.documents[document, columns.STUDY] == STUDIES.index("trial")
        one = np.ones_like(document)
        # By their place in `Totals`.
        fields = {
            "literature": dict(enumerate([one, one, is_carried, one * is_trial])),
            "reference": {4: one},
            "web": {},
        }[self._holding.source]
        for field, value in fields.items():
            keys.append(self._key(Measure.TOTALS, 0, document, numbers[place], field))
            values.append(value)
        if self._holding.source == "literature":
            document, _, place, _, _ = facts.others[facts.others[:, -1] == _HUMAN].T
            keys.append(self._key(Measure.TOTALS, 0, document, numbers[place]))
            values.append(np.ones_like(document))
        return Counts.summing(np.concatenate(keys), np.concatenate(values))


def _join(family: Integers | int, document: Integers, last: Integers | int) -> Integers:
    """Three columns as one, which can be sorted quickly."""
    return (family << _DOCUMENT_BITS | document) << CONCEPT_BITS | last


def _split(joined: Integers) -> tuple[Integers, Integers, Integers]:
    first = joined >> CONCEPT_BITS
    return first >> _DOCUMENT_BITS, first % (1 << _DOCUMENT_BITS), joined % (1 << CONCEPT_BITS)


def _distinct(values: Integers) -> Integers:
    """In order. `np.unique` hashes since NumPy 2.3, which is many times slower at this size."""
    values = np.sort(values)
    return np.asarray(values[np.diff(values, prepend=-1) != 0])


def _runs(ordered: Integers) -> tuple[Integers, Integers]:
    """The distinct values, and how often each comes."""
    starts = np.flatnonzero(np.diff(ordered, prepend=-1))
    return ordered[starts], np.diff(starts, append=len(ordered))


def _with_any_flags(joined: Integers, flags: Integers) -> tuple[Integers, Integers]:
    """The distinct values in order, each with the flags that any of its rows has."""
    joined, flags = np.divmod(np.sort(joined << _DETAIL_BITS | flags), 1 << _DETAIL_BITS)
    starts = np.flatnonzero(np.diff(joined, prepend=-1))
    return joined[starts], np.bitwise_or.reduceat(flags, starts)


def _is_among(values: Integers, ordered: Integers) -> Integers:
    return np.asarray(np.append(ordered, -1)[ordered.searchsorted(values)] == values)
