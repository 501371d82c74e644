"""From a name or an id to concepts."""

from pydantic import Field

from symptomine.library import Library
from symptomine.queries.citations import Named
from symptomine.queries.notes import paging
from symptomine.queries.tool import Arguments, Name, Result, Tool
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.resolution import candidates, meanings, similar, why_refused

_SYNONYMS = 8


class LookupConcept(Arguments):
    query: Name = Field(description="A name, part of one, an abbreviation or an id.")
    limit: int = Field(default=5, ge=1, le=50)
    offset: int = Field(default=0, ge=0, le=1_000_000)


class Described(Named):
    exact: bool = Field(description="False for a concept whose name is only similar.")
    xrefs: list[str]
    synonyms: list[str] = Field(description=f"Up to {_SYNONYMS}.")
    parents: list[Named]
    subtypes: int
    papers: int = Field(description="Stored papers that name this disease or finding itself.")
    definition: str | None = None


class Concepts(Result):
    paged = ("concepts",)

    concepts: list[Described]
    notes: list[str]


def lookup_concept(library: Library, arguments: LookupConcept) -> Concepts:
    exact = (
        candidates(library.vocabulary, arguments.query)
        or meanings(library.vocabulary, arguments.query, "disease")
        or meanings(library.vocabulary, arguments.query, "symptom")
    )
    found = exact or similar(library.vocabulary, arguments.query, 50)
    notes = []
    if reason := why_refused(library.vocabulary, arguments.query):
        notes.append(reason)
    elif not exact:
        notes.append("No concept has this name or id." + " These are similar." * bool(found))
    shown = found[arguments.offset :][: arguments.limit]
    notes += paging(len(shown), arguments.offset, len(found), "concept")
    return Concepts(concepts=[_describe(library, c, bool(exact)) for c in shown], notes=notes)


def _describe(library: Library, concept: Concept, exact: bool) -> Described:
    vocabulary, named = library.vocabulary, Named.of(concept)
    role = Named.finding if named.id != concept.id else Named.disease
    # The sources' own names come before the many wordings that are only there to be matched.
    names = dict.fromkeys([*vocabulary.exact_names(concept), *vocabulary.names_of(concept)])
    synonyms = [name for name in names if name.lower() != named.name.lower()]
    return Described(
        **named.model_dump(),
        exact=exact,
        xrefs=[xref for xref in concept.xrefs if xref != named.id],
        synonyms=synonyms[:_SYNONYMS],
        parents=[
            (Named.finding if id.startswith("HP:") else role)(vocabulary.concept(id))
            for id in vocabulary.parents(named.id)
        ],
        subtypes=len(vocabulary.descendants(named.id)),
        papers=library.index.papers_naming(concept.id),
        definition=vocabulary.definition(concept),
    )


TOOL = Tool(
    lookup_concept,
    LookupConcept,
    Concepts,
    "Look up a concept",
    "Use when a name is unknown or ambiguous, or to convert between MONDO, HP, MESH, OMIM, ORPHA "
    "and UMLS ids. Gives ids, synonyms and parents. The other tools take names directly.",
)
