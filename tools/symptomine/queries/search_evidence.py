"""Search the indexed sentences."""

from dataclasses import replace
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from symptomine.extraction.relations.statement import Stance
from symptomine.library import Library
from symptomine.queries.citations import Evidence, cite
from symptomine.queries.document_claims import claims_of
from symptomine.queries.notes import count, on_namesakes, on_unused_packs, paging
from symptomine.queries.tool import Filters, Name, Result, Tool
from symptomine.ranking.family import family_of
from symptomine.search.clauses import clauses_of, telling
from symptomine.search.meaning import by_meaning
from symptomine.store.rows import Search
from symptomine.vocabulary.resolution import resolve_disease, resolve_finding

_PARTIAL = (
    "So many match that the search stopped early: total is a lower bound, and the documents "
    "indexed last come first. Narrow it, or set exhaustive."
)
_NOT_SUPPORT = "These are matches, not support. Give a stance to get judged sentences."


class SearchEvidence(Filters):
    query: str | None = Field(
        default=None,
        max_length=1000,
        description='Words, matched with their synonyms; "quotes" keep a phrase exact.',
    )
    match: Literal["all", "any", "meaning"] = Field(
        default="all", description="All of the words, any of them, or meaning for a plain question."
    )
    disease: Name | None = None
    symptom: Name | None = None
    stance: Stance | None = None
    document: Annotated[str, Field(max_length=2000)] | None = Field(
        default=None, description="A stored paper's id: all its claims."
    )
    limit: int = Field(default=10, ge=1, le=100)
    offset: int = Field(default=0, ge=0, le=1_000_000)
    exhaustive: bool = Field(default=False, description="Never give a partial result. Can be slow.")

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if not (self.query or self.disease or self.symptom or self.document):
            raise ValueError("Give a query, a disease or a symptom, or a document")
        if self.query and self.document:
            raise ValueError(
                "A document's claims can be narrowed by disease, symptom or stance, not by a query"
            )
        if self.match == "meaning" and not self.query:
            raise ValueError("Search by meaning needs a query")
        return self

    @property
    def is_heavy(self) -> bool:
        return self.exhaustive or self.match == "meaning"


class Matches(Result):
    paged = ("evidence",)

    total: int
    partial: bool = Field(default=False, description="Very many match: total is a lower bound.")
    evidence: list[Evidence]
    notes: list[str]


def search_evidence(library: Library, arguments: SearchEvidence) -> Matches:
    vocabulary = library.vocabulary
    search = Search(
        clauses_of(arguments.query, library.annotator) if arguments.query else (),
        (),
        (),
        arguments.stance,
        arguments.scope,
        arguments.limit,
        arguments.offset,
        exhaustive=arguments.exhaustive,
    )
    notes, asked, disease = [], None, None
    if arguments.disease:
        disease = resolve_disease(vocabulary, arguments.disease)
        family, namesakes = family_of(library, disease, arguments.include_subtypes)
        search, asked = replace(search, diseases=tuple(family)), disease.id
        notes += on_namesakes(disease, namesakes)
    if not arguments.document:
        notes += on_unused_packs(library, arguments.scope_with_packs, disease, "Search")
    if arguments.symptom:
        id = resolve_finding(vocabulary, arguments.symptom).finding_id
        # As in explain_association, only support carries over from a narrower form.
        narrower = vocabulary.descendants(id) if arguments.stance == "supports" else frozenset()
        search = replace(search, findings=(id, *narrower))
        if not (search.wants_pairs or arguments.document):
            search = replace(search, findings=vocabulary.concepts_for_finding(id))
    if arguments.document:
        return _of_document(library, arguments.document, search, notes)
    if search.wants_pairs:
        rejected = [
            pair
            for pair in sorted(library.decisions.rejected(asked, search.diseases))
            if pair[0] in (search.diseases or pair) and pair[1] in (search.findings or pair)
        ]
        search = replace(search, without=tuple(rejected))
        notes += ["Pairs and quotes that a person has rejected are left out."] * bool(rejected)
    if arguments.query and arguments.match == "meaning":
        return _by_meaning(library, arguments.query, search, notes)
    if arguments.match == "any":
        search = replace(search, clauses=telling(search.clauses), loosely=True)
    total, rows, undated, is_partial = library.index.search(search)
    notes += [
        f"'{' '.join(clause.phrases)}' also matches: {', '.join(clause.synonyms[:3])}"
        f"{' and more' if clause.synonyms[3:] else ''}."
        for clause in search.clauses[:5]
        if clause.synonyms
    ]
    notes += paging(len(rows), search.offset, total, "result", is_partial)
    if undated:
        left_out = count(undated, "result", is_partial)
        notes.append(f"The year filter left out {left_out} with no year.")
    if is_partial:
        notes.append(_PARTIAL)
    if not total:
        needs_all = len(search.clauses) > 1 and not search.loosely
        notes.append("Nothing matches." + " No sentence has every word; try match=any." * needs_all)
    elif not search.wants_pairs:
        notes.append(_NOT_SUPPORT)
    return Matches(total=total, partial=is_partial, evidence=cite(library, rows), notes=notes)


def _of_document(library: Library, id: str, search: Search, notes: list[str]) -> Matches:
    rows, frequencies, about = claims_of(library, id, search)
    page = rows[search.offset :][: search.limit]
    notes += about + paging(len(page), search.offset, len(rows), "claim")
    return Matches(total=len(rows), evidence=cite(library, page, frequencies), notes=notes)


def _by_meaning(library: Library, query: str, search: Search, notes: list[str]) -> Matches:
    rows, findings, is_partial = by_meaning(library, query, search)
    page = rows[search.offset :][: search.limit]
    notes += paging(len(page), search.offset, len(rows), "candidate")
    if findings:
        notes.append(f"Also searched for: {', '.join(c.finding_name for c in findings)}.")
    if is_partial:
        notes.append(_PARTIAL)
    if search.scope.has_years:
        notes.append("The year filter leaves out documents with no year.")
    notes.append(
        "The nearest candidates come first, however far off." if rows else "Nothing matches."
    )
    if rows and not search.wants_pairs:
        notes.append(_NOT_SUPPORT)
    return Matches(total=len(rows), partial=is_partial, evidence=cite(library, page), notes=notes)


TOOL = Tool(
    search_evidence,
    SearchEvidence,
    Matches,
    "Search sentences",
    "Use for more quotes than the other tools gave, or for free-text search of the indexed "
    "sentences. Combine words, a disease, a symptom and a stance; page with offset. With document, "
    "gives what one paper claims.",
)
