"""A finding's frequency in each study, and in all of them together."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from symptomine.extraction.claims import QualifierRow
from symptomine.ranking.profile import DiseaseProfile


class Pool(NamedTuple):
    percent: float
    low: float
    high: float
    studies: int
    # These are set when the figure pools the patients, and is not the studies' median.
    n: int | None = None
    total: int | None = None


def studies_of(profile: DiseaseProfile, finding: str) -> list[QualifierRow]:
    """One frequency from each paper that counts the disease's patients as a whole."""
    return [study for study in studies_with_groups(profile, finding) if not study.label]


def studies_with_groups(profile: DiseaseProfile, finding: str) -> list[QualifierRow]:
    """One frequency from each paper for each group that it names, the whole disease's first.

    It is the one with the most patients, or else the paper's first.
    """
    best: dict[tuple[str, str], QualifierRow] = {}
    details = profile.frequencies(finding)
    for detail in sorted(
        details, key=lambda d: (bool(d.label), -(d.total or 0), d.quote.sentence, d.quote[:3])
    ):
        if detail.quote.source != "reference":  # a definition is not a study
            best.setdefault((detail.quote.document, detail.label), detail)
    return list(best.values())


def pool(studies: Sequence[QualifierRow]) -> Pool:
    """Pool the patients if most studies give counts, and otherwise take the median percentage.

    This keeps one small counted study from outweighing the rest.
    """
    percents = [study.percent for study in studies if study.percent is not None]
    counted = [(study.n, study.total) for study in studies if study.n is not None and study.total]
    spread = min(percents), max(percents), len(percents)
    if 2 * len(counted) <= len(studies):
        return Pool(round(median(percents), 1), *spread)
    n, total = map(sum, zip(*counted, strict=True))
    return Pool(round(100 * n / total, 1), *spread, n, total)
