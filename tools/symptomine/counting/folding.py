"""Add the journal to the stored counts, or count everything anew."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

import numpy as np

from symptomine.batching import batches
from symptomine.counting.families import Concepts, Families
from symptomine.counting.measures import count
from symptomine.counting.records import ALL_YEARS, KEY_BITS, Address, Counts, Numbering
from symptomine.extraction.manifest import model_version
from symptomine.progress import Progress
from symptomine.store import journal
from symptomine.store.facts import Facts, Holding
from symptomine.store.protocol import CountsReader, Index, WriteTransaction
from symptomine.store.rows import EVERYTHING
from symptomine.vocabulary.lexicon import Vocabulary

# Raise it when a measure or the form of a record changes, and every index counts anew.
_VERSION = 2
_VERSION_KEY = "version"
# Readers count the journal for each answer, so a write that ends leaves no more than this.
# An abstract makes about 20 rows.
_ROWS_LEFT, _ENTRIES_LEFT = 5000, 12
# Each fold rewrites the broad diseases' records, so a long write folds only this often.
_ROWS_AT_ONCE = 4_000_000
# Looking up more concepts than this takes longer than loading them all.
_CONCEPTS_ONE_BY_ONE = 2000
_READ_AT_ONCE, _RECORDS_AT_ONCE = 5000, 5000

_Changes = Iterator[tuple[str, Counts]]


def is_counted(reader: CountsReader, vocabulary: Vocabulary) -> bool:
    """Whether the counts follow this vocabulary's hierarchy and today's rule for clear quotes."""
    return reader.counts([_VERSION_KEY]).get(_VERSION_KEY) == _version(vocabulary)


def _version(vocabulary: Vocabulary) -> bytes:
    return f"{_VERSION} {vocabulary.version} {model_version()}".encode()


def fold_if_due(index: Index, vocabulary: Vocabulary, is_last_batch: bool = True) -> None:
    sizes = journal.entry_sizes(index)
    is_long = sum(sizes) > _ROWS_LEFT or len(sizes) > _ENTRIES_LEFT
    if sum(sizes) >= _ROWS_AT_ONCE or (is_last_batch and is_long):
        fold(index, vocabulary)


def fold(index: Index, vocabulary: Vocabulary) -> None:
    with index.writing() as transaction:
        # If another process has changed the vocabulary, it counts everything anew.
        if is_counted(transaction, vocabulary) and (facts := journal.read(transaction)):
            _add(transaction, vocabulary, facts)
            journal.clear(transaction)


def recount(index: Index, vocabulary: Vocabulary, progress: Progress) -> None:
    """It is one transaction, so that no other write is missed or counted twice."""
    with index.writing() as transaction:
        transaction.clear_counts()
        transaction.put_counts({_VERSION_KEY: _version(vocabulary)})
        ids, done = chain(index.documents_naming(None, EVERYTHING), index.cited_ids()), 0
        parts: list[Facts] = []
        for some in batches(ids, _READ_AT_ONCE):
            if sum(part.rows for part in parts) >= _ROWS_AT_ONCE:
                _add(transaction, vocabulary, Facts.joined(parts))
                parts.clear()
            progress(f"Counting by disease: {done:,} documents")
            parts.append(Facts.of((1, facts) for facts in index.facts(some).values()))
            done += len(some)
        if parts:
            _add(transaction, vocabulary, Facts.joined(parts))


def _add(transaction: WriteTransaction, vocabulary: Vocabulary, facts: Facts) -> None:
    if len(facts.ids) > _CONCEPTS_ONE_BY_ONE:
        vocabulary.preload()
    numbering = Numbering(transaction)
    concepts = Concepts(facts, vocabulary, numbering)
    changes = _changes(facts, concepts, Families.every(vocabulary, concepts))
    for some in map(dict, batches(changes, _RECORDS_AT_ONCE)):
        for key, content in transaction.counts(some).items():
            some[key] = Counts.total([Counts.from_bytes(content), some[key]])
        transaction.put_counts(
            {key: counts.to_bytes() if len(counts.keys) else None for key, counts in some.items()}
        )
    transaction.put_counts({Numbering.KEY: numbering.to_bytes()})


def _changes(facts: Facts, concepts: Concepts, families: Families) -> _Changes:
    """What each record gains, by its key."""

    def by_family(counts: Counts, *place: *tuple[Holding, bool, int]) -> _Changes:
        owners, keys = np.divmod(counts.keys, 1 << KEY_BITS)
        starts = np.flatnonzero(np.diff(owners, prepend=-1)).tolist()
        for start, end in zip(starts, [*starts[1:], len(keys)], strict=False):
            disease, with_subtypes = families.families[owners[start]]
            address = Address(disease, with_subtypes, *place)
            yield str(address), Counts(keys[start:end], counts.values[start:end])

    of_all_years = defaultdict[tuple[Holding, bool], list[Counts]](list)
    for holding, is_preclinical, period, counts in count(facts, concepts, families):
        yield from by_family(counts, holding, is_preclinical, period)
        sums = of_all_years[holding, is_preclinical]
        sums[:] = [Counts.total([*sums, counts.in_years()])]
    for (holding, is_preclinical), [counts] in of_all_years.items():
        yield from by_family(counts, holding, is_preclinical, ALL_YEARS)
