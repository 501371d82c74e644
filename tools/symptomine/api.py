"""The tools as typed Python calls. docs/python.md has examples."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar, get_args

from symptomine.errors import SymptomineError
from symptomine.export.exporting import Exported, export, format_of, output_file
from symptomine.export.subsets import Only
from symptomine.export.table import Selection, resolve
from symptomine.jobs import Job
from symptomine.library import Library, storage_errors
from symptomine.opening import open_library
from symptomine.progress import Progress, silent
from symptomine.queries import (
    add_literature,
    annotate_text,
    compare_diseases,
    compare_with_curated,
    corpus_status,
    explain_association,
    find_conditions,
    find_diseases,
    find_symptoms,
    lookup_concept,
    mine_patterns,
    record_review,
    search_evidence,
)
from symptomine.queries.stored_document import StoredDocument, stored_document
from symptomine.queries.tool import Arguments, Filters, Result, Tool, parsed
from symptomine.settings import load_settings

__all__ = ["Symptomine", "SymptomineError"]

P = ParamSpec("P")
A = TypeVar("A", bound=Arguments)
R = TypeVar("R", bound=Result)


def _method(
    tool: Tool[A, R], signature: Callable[P, A]
) -> Callable[Concatenate["Symptomine", P], R]:
    """`signature` is the tool's own model of its arguments, named again for type checkers."""

    def call(self: "Symptomine", /, *positional: P.args, **given: P.kwargs) -> R:
        if positional:
            raise TypeError(f"{tool.name} takes its arguments by name")
        return self._run(tool, given)

    call.__name__, call.__doc__ = tool.name, tool.description
    return call


class Symptomine:
    """An open index. Threads may share it. What a caller can put right raises SymptomineError."""

    def __init__(self, index: str | Path | None = None, progress: Progress = silent) -> None:
        """`index` is a folder or a cluster's URL. The default is that of the command."""
        self._progress = progress
        self._library = open_library(load_settings(index), progress)

    def _run(self, tool: Tool[A, R], given: dict[str, Any]) -> R:
        arguments = tool.parse(given)
        return tool.run(self._current(), arguments, Job(self._progress))

    def _current(self) -> Library:
        if self._library.is_stale:
            self._library = open_library(self._library.settings, self._progress)
        return self._library

    def export(
        self,
        diseases: Sequence[str],
        output: str | Path,
        *,
        limit: int | None = None,
        require_quote: bool = False,
        quotes: bool = True,
        only: Collection[Only] = (),
        **filters: object,
    ) -> Exported:
        """Write many diseases' findings to a .csv, .xlsx, .jsonl or .hpoa file.

        `filters` are those of `find_symptoms`, such as `source` and `from_year`. Names that were
        unknown or ambiguous are in the result.
        """
        if not set(only) <= set(get_args(Only)) or (limit is not None and limit < 1):
            raise SymptomineError("`only` lists 'accepted' or 'new', and `limit` is at least 1.")
        chosen, format, library = parsed(Filters, filters), format_of(Path(output)), self._current()
        listed = resolve(library, [diseases] if isinstance(diseases, str) else diseases)
        selection = Selection(
            chosen.scope_with_packs, chosen.include_subtypes, limit, require_quote
        )
        with storage_errors(), output_file(Path(output), format) as file:
            return export(
                library, listed, selection, format, file, None, quotes, self._progress, only
            )

    def document(self, id: str) -> StoredDocument:
        """A cited document, whole."""
        return stored_document(self._library, id)

    find_symptoms = _method(find_symptoms.TOOL, find_symptoms.FindSymptoms)
    explain_association = _method(explain_association.TOOL, explain_association.ExplainAssociation)
    find_diseases = _method(find_diseases.TOOL, find_diseases.FindDiseases)
    compare_diseases = _method(compare_diseases.TOOL, compare_diseases.CompareDiseases)
    find_conditions = _method(find_conditions.TOOL, find_conditions.FindConditions)
    search_evidence = _method(search_evidence.TOOL, search_evidence.SearchEvidence)
    annotate_text = _method(annotate_text.TOOL, annotate_text.AnnotateText)
    lookup_concept = _method(lookup_concept.TOOL, lookup_concept.LookupConcept)
    add_literature = _method(add_literature.TOOL, add_literature.AddLiterature)
    mine_patterns = _method(mine_patterns.TOOL, mine_patterns.MinePatterns)
    compare_with_curated = _method(
        compare_with_curated.TOOL, compare_with_curated.CompareWithCurated
    )
    record_review = _method(record_review.TOOL, record_review.RecordReview)
    corpus_status = _method(corpus_status.TOOL, corpus_status.CorpusStatus)
