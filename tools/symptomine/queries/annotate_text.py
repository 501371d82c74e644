"""Mentions and relations in a text that the caller gives."""

from itertools import islice

from pydantic import BaseModel, Field

from symptomine.extraction.annotator import Annotation
from symptomine.extraction.language import is_foreign
from symptomine.extraction.mentions.mention import Mention, Span
from symptomine.extraction.qualifiers.groups import Group, groups_of
from symptomine.extraction.qualifiers.treatments import treatment_of
from symptomine.extraction.relations.cues import cue_of
from symptomine.extraction.relations.statement import Stance, Statement
from symptomine.library import Library
from symptomine.literature.document import Document
from symptomine.queries.citations import Named
from symptomine.queries.notes import paging
from symptomine.queries.tool import Arguments, Result, Tool

MAX_CHARACTERS = 50_000
# For one call, unless there are more mentions than this.
_MAX_RELATIONS = 2000
_FOREIGN = (
    "The text seems to be in a language other than English or Chinese, so most findings and "
    "negations are missed. Translate it into English first."
)


class AnnotateText(Arguments):
    text: str = Field(max_length=MAX_CHARACTERS)
    include_unrelated: bool = Field(
        default=False, description="Also list the pairs that merely co-occur."
    )
    offset: int = Field(default=0, ge=0, le=1_000_000, description="Only as a note says.")


class Cue(BaseModel):
    text: str
    start: int
    end: int


class FoundMention(Named):
    start: int
    end: int
    text: str
    xrefs: list[str]
    negated: bool
    hedged: bool = False
    cue: Cue | None = Field(default=None, description="What negates or hedges it.")
    experiencer: str | None = Field(
        default=None, description="The words that make it a relative's or a carer's."
    )
    nested: bool = Field(default=False, description="A broader finding inside a longer mention.")
    assumed: bool = Field(
        default=False, description="An abbreviation whose sense is a guess, or too broad."
    )


class Place(BaseModel):
    id: str
    start: int
    end: int


class Relation(BaseModel):
    disease: Place
    symptom: Place
    stance: Stance
    probability: float = Field(description="That the sentence supports the pair.")
    cue: Cue | None = None
    percent: float | None = Field(
        default=None, description="Of the disease's patients, those who have it."
    )
    percent_group: str | None = Field(default=None, description="If it is only of some patients.")
    presupposes: bool = False
    groups: list[Group] = []
    treatment: str | None = None
    preclinical: bool = Field(
        default=False, description="Said of animals or cells: not evidence by default."
    )


class Annotations(Result):
    paged = ("mentions", "relations")

    mentions: list[FoundMention]
    relations: list[Relation]
    notes: list[str]


def annotate_text(library: Library, arguments: AnnotateText) -> Annotations:
    [(annotation, statements)] = library.analyser.analyse([Document("", abstract=arguments.text)])
    mentions = [mention for sentence in annotation.sentences for mention in sentence.mentions]
    found = [_mention(annotation, mention) for mention in mentions]
    nested = library.analyser.annotator.nested_findings(annotation.tokens, mentions)
    others = [mention for mention in mentions if mention.experiencer]
    for inner in nested:
        inner.experiencer = next((m.experiencer for m in others if m.overlaps(inner)), None)
        found.append(_mention(annotation, inner).model_copy(update={"nested": True}))
    shown = [s for s in statements if s.stance != "unrelated" or arguments.include_unrelated]
    relations = (
        _relation(annotation, s, disease) for s in shown for disease in s.candidate.diseases
    )
    found.sort(key=lambda mention: (mention.start, -mention.end))
    # One offset serves both lists, so a page must not end before the mentions do.
    offset, end = arguments.offset, max(len(found), arguments.offset + _MAX_RELATIONS)
    page = list(islice(relations, offset, end))
    total = sum(len(statement.candidate.diseases) for statement in shown)
    notes = paging(len(page), offset, total, "relation") if total > end else []
    if is_foreign(arguments.text):
        notes.append(_FOREIGN)
    return Annotations(mentions=found[offset:], relations=page, notes=notes)


def _offsets(span: Span) -> dict[str, int]:
    """The analysed text begins with the line break that follows its empty title."""
    return {"start": span.start - 1, "end": span.end - 1}


def _cue(annotation: Annotation, span: Span | None) -> Cue | None:
    return Cue(text=annotation.tokens.text[slice(*span)], **_offsets(span)) if span else None


def _mention(annotation: Annotation, mention: Mention) -> FoundMention:
    concept, span = mention.concept, mention.span(annotation.tokens)
    named, whose = Named.of(concept), mention.experiencer
    return FoundMention(
        **named.model_dump(),
        **_offsets(span),
        text=annotation.tokens.text[slice(*span)],
        xrefs=[xref for xref in concept.xrefs if xref != named.id],
        negated=mention.negation is not None,
        hedged=mention.hedge is not None,
        cue=_cue(annotation, mention.negation or mention.hedge),
        experiencer=annotation.tokens.text[slice(*whose)] if whose else None,
        assumed=mention.assumed,
    )


def _relation(annotation: Annotation, statement: Statement, disease: Mention) -> Relation:
    tokens, finding, frequency = annotation.tokens, statement.finding, statement.frequency
    treatment = treatment_of(statement)
    return Relation(
        disease=Place(id=disease.concept.id, **_offsets(disease.span(tokens))),
        symptom=Place(id=finding.concept.finding_id, **_offsets(finding.span(tokens))),
        stance=statement.stance,
        probability=round(statement.probability, 2),
        cue=_cue(annotation, cue_of(statement)),
        percent=frequency.percent if frequency else None,
        percent_group=(frequency and frequency.group) or None,
        presupposes=statement.stance == "supports" and not statement.describes,
        groups=sorted(groups_of(statement)) if statement.stance != "unrelated" else [],
        treatment=tokens.text[slice(*treatment)] if treatment else None,
        preclinical=statement.candidate.sentence.preclinical,
    )


TOOL = Tool(
    annotate_text,
    AnnotateText,
    Annotations,
    "Annotate a text",
    "Use on a text that you already have. Finds its diseases, symptoms, lab findings, anatomy and "
    "drugs with ids, offsets and negation, and what each sentence says of each disease and "
    "symptom. Stores nothing.",
)
