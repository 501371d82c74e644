"""A finding's frequency in each study, and in all of them together."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple

from symptomine.index.rows import Detail
from symptomine.ranking.dossier import Dossier


class Pool(NamedTuple):
    percent: float
    low: float
    high: float
    studies: int
    # Set when the figure is n of total, and not the studies' median.
    n: int | None = None
    total: int | None = None


def studies_of(dossier: Dossier, details: Iterable[Detail]) -> dict[str, list[Detail]]:
    """By finding, one for each paper: its largest count, or else its first figure."""
    best: dict[str, dict[str, Detail]] = defaultdict(dict)
    for detail in sorted(details, key=lambda d: (-(d.total or 0), d.quote.sentence, d.quote)):
        row = detail.quote
        # A minor subtype's frequency is not its parent's, and a definition is not a study.
        if row.disease in dossier.major and row.source != "reference" and dossier.scope.admits(row):
            best[row.finding].setdefault(row.document, detail)
    return {finding: list(by_document.values()) for finding, by_document in best.items()}


def pool(studies: Sequence[Detail]) -> Pool:
    """By patients where most studies give counts. One small count must not outvote the rest."""
    percents = [study.percent for study in studies if study.percent is not None]
    counted = [(study.n, study.total) for study in studies if study.n and study.total]
    spread = min(percents), max(percents), len(percents)
    if 2 * len(counted) <= len(studies):
        return Pool(round(median(percents), 1), *spread)
    n, total = map(sum, zip(*counted, strict=True))
    return Pool(round(100 * n / total, 1), *spread, n, total)
