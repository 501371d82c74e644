"""A document's table figures as claims and frequencies, beside those of its prose."""

from collections.abc import Iterable
from dataclasses import replace

from symptomine.extraction.annotator import Annotation
from symptomine.extraction.claims import AnalysedDocument, Association, QualifierRow
from symptomine.extraction.clarity import clarity
from symptomine.extraction.manifest import TABLE_PROBABILITY
from symptomine.extraction.qualifiers.figures import FEWEST_PATIENTS
from symptomine.extraction.tables.figure import Figure
from symptomine.extraction.tables.reader import PlacedFigure

# A finding that only a few patients lack disputes nothing, so its absence is a doubtful one.
_CONFIDENCE_FROM_FEW = 0.4


def with_table_claims(
    analysed: AnalysedDocument, annotation: Annotation, figures: Iterable[PlacedFigure]
) -> AnalysedDocument:
    """A pair keeps one claim, whose count is that of the most patients of this paper's own."""
    claims = {row[:2]: row for row in analysed.associations}
    details, mentions = list(analysed.details), list(analysed.mentions)
    counts: dict[tuple[str, str], tuple[int, int]] = {}
    for placed in figures:
        figure, row = placed.figure, _claim(annotation, placed)
        pair, (n, total, percent) = row[:2], figure.stated
        old = claims.get(pair, row)
        if old.stance == row.stance:
            # The prose may tell more about the same patients.
            row = row._replace(groups=old.groups, stage=old.stage)
        claims[pair] = max(row, old, key=_preference)
        mentions += [(c.id, row.sentence) for c in (figure.disease, figure.row.finding.concept)]
        group = _group(figure)
        if percent is not None:
            span = figure.row.line.span_of(*figure.columns)
            details.append(QualifierRow(row, "frequency", *span, group, None, percent, n, total))
        if n is not None and total and not group and total > counts.get(pair, (0, 0))[1]:
            counts[pair] = n, total
    for pair, (n, total) in counts.items():
        claims[pair] = claims[pair]._replace(n=n, total=total)
    return replace(
        analysed,
        associations=list(claims.values()),
        details=details,
        mentions=list(dict.fromkeys(mentions)),
    )


def _group(figure: Figure) -> str:
    """The count of "severe anemia" is not the frequency of anemia, so it is set apart too."""
    row = "" if figure.row.finding.fit == "exact" else f'the row "{figure.row.label}"'
    return "; ".join(filter(None, (row, figure.group)))


def _preference(row: Association) -> tuple[bool, bool, bool, float]:
    return row.standing == "human", row.stance == "supports", row.stance == "negated", clarity(row)


def _claim(annotation: Annotation, placed: PlacedFigure) -> Association:
    (disease, row, count, columns, _), sentence, named_in = placed
    document, is_absent = annotation.document, count.percent == 0 and not count.n
    is_doubtful = is_absent and (count.total or 0) < FEWEST_PATIENTS
    start, end = row.line.span_of(row.label_column, row.label_column)
    cue_start, cue_end = row.line.span_of(*columns)
    return Association(
        disease=disease.id,
        finding=row.finding.concept.finding_id,
        document=document.id,
        stance="negated" if is_absent else "supports",
        probability=round(1 - TABLE_PROBABILITY, 3) if is_absent else TABLE_PROBABILITY,
        confidence=_CONFIDENCE_FROM_FEW if is_doubtful else TABLE_PROBABILITY,
        year=document.year,
        source=document.source,
        study=annotation.study,
        standing="human",
        sentence=sentence.number,
        sentence_length=len(row.line.text),
        finding_start=start,
        finding_end=end,
        named_in=named_in,
        cue_start=cue_start,
        cue_end=cue_end,
        in_body=True,
        in_table=True,
    )
