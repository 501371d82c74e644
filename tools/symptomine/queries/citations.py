"""Concepts and quotes as results show them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, Self

from pydantic import BaseModel, Field

from symptomine.extraction.claims import Association, QualifierRow
from symptomine.extraction.qualifiers.groups import Group
from symptomine.extraction.relations.statement import Stance
from symptomine.library import Library
from symptomine.literature.document import url_of
from symptomine.literature.table_text import table_with_row
from symptomine.store.decisions import Decisions
from symptomine.store.reviews import Decision, Review
from symptomine.store.rows import Passage, Stored
from symptomine.vocabulary.concept import Concept, Kind

_LONGEST_HEADING = 250


class Named(BaseModel):
    id: str
    name: str
    kind: Kind | Literal["gene"]
    plain_name: str | None = None

    @classmethod
    def of(cls, concept: Concept) -> Self:
        """Name the concept as a disease or as a finding, whichever its kind suggests."""
        return cls.disease(concept) if concept.kind == "disease" else cls.finding(concept)

    @classmethod
    def disease(cls, concept: Concept) -> Self:
        return cls(id=concept.id, name=concept.name, kind="gene" if concept.gene else concept.kind)

    @classmethod
    def finding(cls, concept: Concept) -> Self:
        return cls(
            id=concept.finding_id,
            name=concept.finding_name,
            kind=concept.kind,
            plain_name=concept.plain_name,
        )


class Judgement(BaseModel):
    """A review that a person has confirmed."""

    id: int
    decision: Decision
    by: str
    date: str
    note: str | None = None

    @classmethod
    def of(cls, review: Review | None) -> Self | None:
        if review is None:
            return None
        last = review.history[-1]
        return cls(
            id=review.id, decision=review.decision, by=last.by, date=last.at[:10], note=review.note
        )


class Counted(BaseModel):
    """How many of the disease's patients have the finding."""

    percent: float
    n: int | None = None
    total: int | None = None
    group: str | None = Field(default=None, description="It counts only these. Never pooled.")

    @classmethod
    def of(cls, row: QualifierRow) -> Self:
        assert row.percent is not None
        return cls(percent=row.percent, n=row.n, total=row.total, group=row.label or None)

    @classmethod
    def in_a_table(cls, row: Association) -> Self | None:
        if not row.total:
            return None
        return cls(percent=round(100 * row.n / row.total, 1), n=row.n, total=row.total)


class Evidence(BaseModel):
    document: str
    url: str | None
    title: str
    year: int | None
    sentence: str = Field(description="A verbatim slice of the stored text.")
    start: int = Field(description="The sentence's offset in the stored text.")
    disease: str | None = Field(description="The disease that the text names, perhaps a subtype.")
    stance: Stance | None
    disease_id: str | None = None
    symptom_id: str | None = None
    symptom_text: str | None = Field(
        default=None, description="The finding, as the sentence words it."
    )
    symptom_start: int | None = Field(default=None, description="Its offset in the stored text.")
    probability: float | None = Field(
        default=None, description="That the sentence supports the pair."
    )
    cue: str | None = Field(
        default=None, description="Words in the sentence that signal the stance."
    )
    disease_named_in: str | None = Field(
        default=None,
        description="The title or sentence that names the disease, if this one does not.",
    )
    presupposes: bool = Field(
        default=False, description="It takes the pair for granted, and does not describe it."
    )
    groups: list[Group] = Field(default=[], description="All its patients are in these.")
    treatment: str | None = Field(default=None, description="What caused a treatment_effect.")
    table: str | None = Field(default=None, description="The table that the sentence is a row of.")
    caption: str | None = None
    column: str | None = Field(default=None, description="The headings of the cells that count.")
    frequency: Counted | None = None
    other_frequencies: list[Counted] = Field(default=[], description="Of parts of its patients.")
    preclinical: bool = False
    review: Judgement | None = None


class Cited(BaseModel):
    """A pack's document. Its sentence is not stored."""

    document: str
    url: str | None
    year: int | None
    disease: str | None = Field(default=None, description="The subtype that it is about, if any.")
    stance: Stance = "supports"
    groups: list[Group] = []
    frequency: Counted | None = None

    @classmethod
    def of(cls, library: Library, row: Association, asked: str) -> Self:
        subtype = library.vocabulary.known(row.disease) if row.disease != asked else None
        return cls(
            document=row.document,
            url=url_of(row.document),
            year=row.year,
            disease=subtype and subtype.name,
            stance=row.stance,
            groups=row.patient_groups,
            frequency=Counted.in_a_table(row),
        )


def cite(
    library: Library,
    rows: Iterable[Association | Passage],
    frequencies: Sequence[QualifierRow] | None = None,
) -> list[Evidence]:
    """Each quote shows those of `frequencies` that it states, as a person has left them.

    By default only tables' rows show theirs.
    """
    rows, decisions = list(rows), library.decisions
    stored = library.index.stored({row.document for row in rows})
    if frequencies is None:
        tabled = {row.document for row in rows if isinstance(row, Association) and row.in_table}
        stated = library.index.frequencies_in(tabled) if tabled else []
        frequencies = [row for row in stated if row.quote.in_table]
    figures = defaultdict(list)
    for frequency in decisions.as_reviewed(frequencies):
        figures[quote_key(frequency.quote)].append(Counted.of(frequency))
    cited = [_evidence(library, decisions, row, stored[row.document]) for row in rows]
    for row, evidence in zip(rows, cited, strict=True):
        if isinstance(row, Association) and quote_key(row) in figures:
            evidence.frequency, *evidence.other_frequencies = figures[quote_key(row)]
    return cited


def quote_key(row: Association) -> tuple[str, int, str, str]:
    """What tells one quote of a pair from another."""
    return row.document, row.sentence, row.disease, row.finding


def _shortened(text: str) -> str | None:
    return f"{text[:_LONGEST_HEADING]}…" if len(text) > _LONGEST_HEADING else text or None


def _evidence(
    library: Library, decisions: Decisions, row: Association | Passage, stored: Stored
) -> Evidence:
    document = stored.document
    evidence = Evidence(
        document=document.id,
        url=document.url,
        title=document.title,
        year=document.year,
        sentence=stored.sentence(row.sentence),
        start=stored.sentences[row.sentence][0],
        disease=None,
        stance=None,
        preclinical=stored.study == "preclinical",
    )
    if table := table_with_row(document.text, evidence.start, evidence.sentence):
        evidence.table, evidence.caption = table.label, _shortened(table.caption)
    if isinstance(row, Association):
        disease = library.vocabulary.known(row.disease)
        evidence.disease = disease.name if disease else row.disease
        evidence.disease_id, evidence.symptom_id = row.disease, row.finding
        evidence.stance, evidence.probability = row.stance, round(row.probability, 2)
        evidence.symptom_text = document.text[row.finding_start : row.finding_end]
        evidence.preclinical = row.standing == "preclinical"
        evidence.symptom_start = row.finding_start
        evidence.review = Judgement.of(decisions.on_quote(row, row.disease))
        evidence.presupposes = row.stance == "supports" and not row.describes
        evidence.groups = row.patient_groups
        evidence.treatment = document.text[row.treatment_start : row.treatment_end] or None
        if table and row.cue_start is not None and row.cue_end is not None:
            evidence.column = _shortened(
                " | ".join(table.headings_over(row.cue_start, row.cue_end))
            )
        elif row.cue_start is not None:
            evidence.cue = document.text[row.cue_start : row.cue_end]
        if row.is_carried:
            named_in = stored.sentence(row.named_in)
            is_shown = table and stored.sentences[row.named_in][0] >= table.title.start
            evidence.disease_named_in = None if is_shown else named_in
    return evidence
