"""One disease of a differential, with as much of its reasons as its share of the answer holds."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from symptomine.differential.reasons import Reason
from symptomine.library import Library
from symptomine.queries.citations import Cited, Evidence, Named, cite
from symptomine.store.rows import Citation

_REFERENCES = 2


class _ForSymptom(BaseModel):
    symptom: str = Field(description="As asked.")
    found_as: str | None = Field(default=None, description="The source's narrower or broader form.")
    near: bool = Field(default=False, description="The source has only a broader form.")
    absent: bool = Field(
        default=False, description="It was given as absent, so this counts against."
    )


class _Mined(_ForSymptom):
    papers: int = Field(description="That support it for this disease.")


class SymptomEvidence(_Mined, Evidence):
    pass


class SymptomCitation(_Mined, Cited):
    pass


class SymptomAnnotation(_ForSymptom):
    source: str = Field(description="The OMIM, ORPHA or DECIPHER entry in HPO's annotations.")
    frequency: str = Field(default="", description="As curators wrote it.")
    references: list[str] = []


class Disease(Named):
    score: float = Field(description="A log: one more is e times as likely, by the model.")
    matched: list[str] = Field(description="Each has a source in one of the last four fields.")
    not_matched: list[str] = Field(description="No source here clearly gives it these.")
    near: list[str] = Field(default=[], description="Of those, the ones with a broader form.")
    against: list[str] = Field(
        default=[], description="Given as absent, but reported in this disease."
    )
    omitted: int = Field(default=0, description="Findings left off those lists for lack of room.")
    unusual: list[str] = Field(default=[], description="'age' or 'sex', if they count against it.")
    genes: list[str] = Field(default=[], description="Those given that HPO links to it.")
    in_history: bool = Field(default=False, description="The text names it, as past or another's.")
    words: list[str] = Field(default=[], description="Of the text, in its name or definition.")
    other_forms: list[str] = Field(default=[], description="Numbered forms that also fit, as ids.")
    evidence: list[SymptomEvidence]
    cited: list[SymptomCitation] = Field(default=[], description="Documents, with no sentence.")
    curated_in: list[SymptomAnnotation] = Field(default=[])
    also_in: dict[str, list[str]] = Field(
        default={}, description="The sources of the other reasons, each with its findings."
    )


Entry = SymptomEvidence | SymptomCitation | SymptomAnnotation


def size_of(part: BaseModel) -> int:
    """The length in characters of the JSON that a client gets."""
    return len(part.model_dump_json(exclude_defaults=True))


def with_reasons(
    library: Library, bare: Disease, reasons: list[Reason], present: Sequence[str], room: int | None
) -> Disease:
    """With no limit on room, each reason has its quote or citation, and its curated source.

    Otherwise the weightiest reasons are named first, then the findings that it does not explain.
    What room is left gives the weightiest an entry of their own, and then their quotes.
    """
    entries = [_entries(library, reason, room is None) for reason in reasons]
    matched = {reason.finding.finding_name for reason in reasons if reason.side == "matched"}
    unmatched = [name for name in present if name not in matched]
    if room is None:
        return _assembled(bare, reasons, dict(enumerate(entries)), unmatched, len(unmatched))
    order = sorted(range(len(reasons)), key=lambda n: -reasons[n].weight)
    shown: dict[int, list[Entry]] = {n: entries[n][:1] for n in order[:1]}
    named = 0

    def fits(shown: dict[int, list[Entry]], named: int) -> bool:
        return size_of(_assembled(bare, reasons, shown, unmatched, named)) <= room

    for n in order[1:]:
        if not fits(shown | {n: []}, named):
            break
        shown[n] = []
    while named < len(unmatched) and fits(shown, named + 1):
        named += 1
    for n in list(shown):
        if fits(more := shown | {n: entries[n][:1]}, named):
            shown = more
    for n in list(shown):
        quote = _quote(library, reasons[n]) if shown[n] else None
        if quote and fits(more := shown | {n: list[Entry]([quote])}, named):
            shown = more
    return _assembled(bare, reasons, shown, unmatched, named)


def _assembled(
    bare: Disease,
    reasons: list[Reason],
    shown: dict[int, list[Entry]],
    unmatched: list[str],
    named: int,
) -> Disease:
    """`shown` has the entries of each listed reason, and `named` of the unmatched are listed."""
    sides: dict[str, list[str]] = {"matched": [], "near": [], "against": []}
    also_in: dict[str, list[str]] = {}
    for n in sorted(shown):
        reason, name = reasons[n], reasons[n].finding.finding_name
        sides[reason.side].append(name)
        if not shown[n]:
            also_in.setdefault(_source(reason), []).append(name)
    listed = [name for n, name in enumerate(unmatched) if n < named or name in sides["near"]]
    hidden = sum(n not in shown and reason.side != "near" for n, reason in enumerate(reasons))
    entries = [entry for n in sorted(shown) for entry in shown[n]]
    return bare.model_copy(
        update={
            **sides,
            "not_matched": listed,
            "omitted": hidden + len(unmatched) - len(listed),
            "evidence": [entry for entry in entries if isinstance(entry, SymptomEvidence)],
            "cited": [entry for entry in entries if isinstance(entry, SymptomCitation)],
            "curated_in": [entry for entry in entries if isinstance(entry, SymptomAnnotation)],
            "also_in": also_in,
        }
    )


def _source(reason: Reason) -> str:
    if reason.annotation:
        return reason.annotation.source
    assert reason.row
    return reason.row.document


def _about(library: Library, reason: Reason, form: str) -> dict[str, object]:
    other = library.vocabulary.known(form) if form != reason.finding.finding_id else None
    return {
        "symptom": reason.finding.finding_name,
        "found_as": other and other.finding_name,
        "near": reason.side == "near",
        "absent": reason.side == "against",
    }


def _entries(library: Library, reason: Reason, with_quote: bool) -> list[Entry]:
    """A reason's sources. The curated one, which is the shortest, comes first."""
    entries: list[Entry] = []
    if annotation := reason.annotation:
        others = [each for each in annotation.references if each != annotation.source]
        curated = {
            "source": annotation.source,
            "frequency": annotation.frequency,
            "references": others if with_quote else others[:_REFERENCES],
        }
        about = _about(library, reason, annotation.finding)
        entries.append(SymptomAnnotation.model_validate(about | curated))
    if with_quote and (quote := _quote(library, reason)):
        entries.append(quote)
    elif row := reason.row:
        cited = dict(Cited.of(library, row, row.disease)) | _about(library, reason, row.finding)
        entries.append(SymptomCitation(**cited, papers=reason.papers))
    return entries


def _quote(library: Library, reason: Reason) -> SymptomEvidence | None:
    if not (row := reason.row) or isinstance(row, Citation):
        return None
    # The entry says which disease it is, and ten of them are long enough.
    brief = {"disease_id": None, "cue": None, "symptom_start": None, "symptom_id": None}
    quoted = dict(cite(library, [row])[0]) | brief | _about(library, reason, row.finding)
    return SymptomEvidence(**quoted, papers=reason.papers)
