"""The tools as typed Python calls. docs/python.md has examples."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from symptomine.errors import SymptomineError
from symptomine.jobs import Job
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
from symptomine.queries.tool import Arguments, Result, Tool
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
        if self._library.is_stale:
            self._library = open_library(self._library.settings, self._progress)
        return tool.run(self._library, arguments, Job(self._progress))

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
