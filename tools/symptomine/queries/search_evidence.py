"""Search the indexed sentences."""

import re
from dataclasses import replace
from typing import Self

from pydantic import Field, model_validator

from symptomine.errors import SymptomineError
from symptomine.index.rows import Search
from symptomine.library import Library
from symptomine.queries.citations import Evidence, cite
from symptomine.queries.notes import count, on_namesakes, paging
from symptomine.queries.tool import Filters, Name, Result, Tool
from symptomine.ranking.dossier import family_of
from symptomine.relations.statement import Stance
from symptomine.vocabulary.resolution import resolve_disease, resolve_finding

_PHRASE = re.compile(r'["“]([^"“”]*)["”]|([^\s"“”]+)')
_MAX_PHRASES = 40


class SearchEvidence(Filters):
    query: str | None = Field(
        None,
        max_length=1000,
        description='Words that must all occur; "quotes" keep a phrase whole.',
    )
    disease: Name | None = None
    symptom: Name | None = None
    stance: Stance | None = None
    limit: int = Field(10, ge=1, le=100)
    offset: int = Field(0, ge=0, le=1_000_000)

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if not (self.query or self.disease or self.symptom):
            raise ValueError("Give a query, a disease or a symptom")
        return self


class Matches(Result):
    total: int
    evidence: list[Evidence]
    notes: list[str]


def search_evidence(library: Library, arguments: SearchEvidence) -> Matches:
    vocabulary = library.vocabulary
    search = Search(
        _phrases(arguments.query),
        (),
        (),
        arguments.stance,
        arguments.scope,
        arguments.limit,
        arguments.offset,
    )
    notes = []
    if arguments.disease:
        disease = resolve_disease(vocabulary, arguments.disease)
        family, namesakes = family_of(
            library.index, vocabulary, disease, arguments.include_subtypes
        )
        search = replace(search, diseases=tuple(family))
        notes += on_namesakes(disease, namesakes)
    if arguments.symptom:
        id = resolve_finding(vocabulary, arguments.symptom).finding_id
        # As in explain_association, only support carries over from a narrower form.
        narrower = vocabulary.descendants(id) if arguments.stance == "supports" else frozenset()
        search = replace(search, findings=(id, *narrower))
        if not search.wants_pairs:
            search = replace(search, findings=vocabulary.standing_for(id))
    total, rows = library.index.search(search)
    notes += paging(len(rows), search.offset, total, "result")
    if search.scope.has_years:
        undated = replace(
            search, scope=replace(search.scope, from_year=None, to_year=None), limit=0
        )
        dated = replace(undated, scope=replace(undated.scope, from_year=1))
        if left_out := library.index.search(undated)[0] - library.index.search(dated)[0]:
            notes.append(f"The year filter left out {count(left_out, 'result')} with no year.")
    if not total:
        notes.append("Nothing matches. Every word must occur in one sentence; try fewer.")
    elif not search.wants_pairs:
        notes.append("These are matches, not support. Give a stance to get judged sentences.")
    return Matches(total=total, evidence=cite(library, rows), notes=notes)


def _phrases(query: str | None) -> tuple[str, ...]:
    if query is None:
        return ()
    # AND is what the search does anyway, and is not meant as a word.
    found = [quoted or word for quoted, word in _PHRASE.findall(query) if word != "AND"]
    phrases = tuple(
        {" ".join(words): None for text in found if (words := re.findall(r"[^\W_]+", text))}
    )
    if not phrases:
        raise SymptomineError("The query holds no word to search for.")
    if len(phrases) > _MAX_PHRASES:
        raise SymptomineError(
            f"The query has over {_MAX_PHRASES} words, and all must be in one sentence."
        )
    return phrases


TOOL = Tool(
    search_evidence,
    SearchEvidence,
    Matches,
    "Search sentences",
    "Use for more quotes than the other tools gave, or for free-text search of the indexed "
    "sentences. Combine words, a disease, a symptom and a stance; page with offset.",
)
