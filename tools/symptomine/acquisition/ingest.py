"""Analyse records, and write them to an index in their order."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import chain

from symptomine.acquisition.reconciling import Reconciler, aliases_asked_of
from symptomine.acquisition.workers import (
    Change,
    analyse,
    analysed_batches,
    analyser_for,
    without_text,
)
from symptomine.counting.folding import fold_if_due
from symptomine.extraction.analysis import Analysis
from symptomine.extraction.claims import AnalysedDocument
from symptomine.extraction.language import is_foreign
from symptomine.literature.document import Broken, Document, Record
from symptomine.progress import Progress, silent
from symptomine.store.analysis import analysis_of, choose_analysis
from symptomine.store.packed_document import digests_of_copies
from symptomine.store.protocol import Index
from symptomine.store.rows import Outcome
from symptomine.vocabulary.lexicon import Vocabulary

_PROBLEMS_KEPT = 100


@dataclass
class IngestReport:
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    # Of those added.
    without_abstract: int = 0
    # Of those added or updated.
    in_other_languages: int = 0
    broken: int = 0
    # The first of the broken records.
    problems: list[Broken] = field(default_factory=list)

    def note(self, record: Broken, on_broken: Callable[[Broken], None] | None) -> None:
        self.broken += 1
        if len(self.problems) < _PROBLEMS_KEPT:
            self.problems.append(record)
        if on_broken:
            on_broken(record)

    def count(self, change: Change, outcome: Outcome) -> None:
        self.outcomes[outcome] += 1
        if outcome == "added" and isinstance(change, Document) and change.source == "literature":
            self.without_abstract += not (change.abstract or change.body)
        if outcome in ("added", "updated", "kept_apart") and isinstance(change, Document):
            self.in_other_languages += is_foreign(change.body or change.abstract or change.title)


def ingest(
    index: Index,
    vocabulary: Vocabulary,
    records: Iterable[Record],
    progress: Progress = silent,
    on_broken: Callable[[Broken], None] | None = None,
    workers: int | None = None,
    analysis: Analysis | None = None,
    report: IngestReport | None = None,
    only_if_stored: bool = False,
    replaces: bool = False,
    analysed: list[AnalysedDocument] | None = None,
) -> IngestReport:
    """Each batch is one transaction, so an interrupted ingest goes on where it stopped.

    Counts go into `report`, if one is given. `analysed` spares the analysis of those documents.
    """
    report = report or IngestReport()
    analysis = analysis or analysis_of(index, vocabulary)
    changes = readable(records, report, on_broken)

    def wanted(batch: list[Change]) -> list[Document]:
        return [] if analysed else _likely_to_be_stored(index, analysis, batch)

    with closing(analysed_batches(changes, wanted, without_text, analysis, workers)) as batches:
        for batch, entries in batches:
            outcomes = _write(index, analysis, batch, analysed or entries, only_if_stored, replaces)
            for change, outcome in zip(batch, outcomes, strict=True):
                if isinstance(change, Document) and outcome == "refused":
                    report.note(_refusal(change), on_broken)
                else:
                    report.count(change, outcome)
            progress(f"{report.outcomes.total():,} documents")
            fold_if_due(index, vocabulary, is_last_batch=False)
    fold_if_due(index, vocabulary)
    return report


def readable(
    records: Iterable[Record], report: IngestReport, on_broken: Callable[[Broken], None] | None
) -> Iterator[Change]:
    for record in records:
        if isinstance(record, Broken):
            report.note(record, on_broken)
        else:
            yield record


def _write(
    index: Index,
    analysis: Analysis,
    changes: list[Change],
    entries: list[AnalysedDocument],
    only_if_stored: bool,
    replaces: bool,
) -> list[Outcome]:
    by_digest = {entry.digest: entry for entry in entries}

    def entry_for(document: Document, digest: str) -> AnalysedDocument:
        entry = by_digest.get(digest) or analyse(analysis, [document])[0]
        return replace(entry, document=document)

    documents = [change for change in changes if isinstance(change, Document)]
    ids = {change.id for change in changes} | {id for d in documents for id in d.retracts}
    with index.writing(ids, chain.from_iterable(map(aliases_asked_of, documents))) as transaction:
        # A paper that is stored, retracted or deleted takes the place of a pack's facts.
        transaction.uncite(ids, digests_of_copies(documents))
        reconciler = Reconciler(transaction, analysis, entry_for, replaces)
        return [reconciler.apply(change, only_if_stored) for change in changes]


def reindex(
    index: Index, vocabulary: Vocabulary, analysis: Analysis, progress: Progress = silent
) -> IngestReport:
    """Make this the index's analysis, and apply it to the stored documents that lack it."""
    if analysis.scispacy:
        progress(f"Loading {analysis.scispacy}")
        analyser_for(analysis)  # one that cannot be loaded must leave the index as it is
    choose_analysis(index, analysis)
    by_names = replace(analysis, scispacy=None)
    definitions = (d for d in index.documents() if d.is_built_in and vocabulary.known(d.id))
    ingest(index, vocabulary, definitions, workers=1, analysis=by_names, only_if_stored=True)
    papers = (document for document in index.documents() if not document.is_built_in)
    return ingest(index, vocabulary, papers, progress, only_if_stored=True)


def _refusal(document: Document) -> Broken:
    reason = (
        f"the id {document.id} already belongs to another text, which is kept. Give this one an id "
        "of its own, or add --replace to store it in the other's place"
    )
    return Broken(document.origin.file if document.origin else document.id, None, reason)


def _likely_to_be_stored(index: Index, analysis: Analysis, batch: list[Change]) -> list[Document]:
    """Only a guess, to have the workers analyse them. The writer decides."""
    held = index.held([change.id for change in batch])
    return [
        change
        for change in batch
        if isinstance(change, Document)
        and (
            (old := held.get(change.id)) is None
            or (old.revised <= change.revised and old.digest != analysis.digest(change))
        )
    ]
