"""The links between diseases and findings, each with how often the disease has the finding."""

from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from symptomine.batching import batches
from symptomine.extraction.claims import GROUPS, Association
from symptomine.library import Library
from symptomine.store.decisions import Decisions
from symptomine.store.rows import Scope
from symptomine.vocabulary.curated import CuratedAnnotation, parse_block
from symptomine.vocabulary.lexicon import Vocabulary

DEFAULT_SCOPE = Scope(packs=Scope().sources, curated=True)
# What is assumed where a source gives no frequency.
_UNSTATED = 0.5
# A hedged or doubtful sentence counts as this much of a clear one.
_DOUBTFUL = 0.5
# A disease's papers are weighed as if its commonest finding had this many more.
_MORE_PAPERS = 2
# The rows of this many diseases are in memory at once.
_BATCH = 2000


class Origin(IntEnum):
    """The kinds of source, which the model trusts to different degrees."""

    OMIM = 0
    ORPHANET = 1
    DEFINITION = 2
    PAGE = 3
    PAPERS = 4


class Link(NamedTuple):
    finding: str
    origin: int
    # From 0 to 1. For mined links it is a stand-in, made from counts of documents.
    frequency: float
    # Whether it can be given as a reason: a curator or a clear sentence says so.
    is_citable: bool


class Mined(NamedTuple):
    links: list[Link]
    # How many of the disease's documents are about each of `GROUPS`.
    groups: list[int]


def frequency_of(annotation: CuratedAnnotation) -> float:
    """One patient of one is weak evidence that all have it, so counts are drawn to the middle."""
    if annotation.share is None:
        return _UNSTATED
    if annotation.patients is None:
        return annotation.share
    return (annotation.share * annotation.patients + _UNSTATED) / (annotation.patients + 1)


@lru_cache(1)
def annotated_diseases(vocabulary: Vocabulary) -> dict[str, list[tuple[str, str]]]:
    """The blocks of HPO's annotations, each with its source, by the concept that they describe."""
    blocks = defaultdict(list)
    for source, block in vocabulary.curated_blocks():
        for concept in vocabulary.by_id(source):
            blocks[concept.id].append((source, block))
    return dict(blocks)


def curated_links(library: Library) -> Iterator[tuple[str, list[Link]]]:
    """A pair that a person has rejected is left out, whatever its curators say."""
    decisions = library.decisions
    for disease, blocks in annotated_diseases(library.vocabulary).items():
        highest: dict[tuple[str, int], float] = {}
        for source, block in blocks:
            origin = Origin.OMIM if source.startswith("OMIM:") else Origin.ORPHANET
            for annotation in parse_block(source, block):
                if counts(annotation, disease, decisions):
                    key = annotation.finding, origin
                    highest[key] = max(highest.get(key, 0), frequency_of(annotation))
        yield disease, [Link(*key, frequency, True) for key, frequency in highest.items()]


def counts(annotation: CuratedAnnotation, disease: str, decisions: Decisions) -> bool:
    """Whether the annotation gives the disease its finding, and no person has rejected the pair."""
    review = decisions.on_pair(disease, annotation.finding)
    return not annotation.is_absent and (review is None or review.accepts)


def supporting_rows(
    library: Library, scope: Scope, diseases: list[str], findings: set[str] | None = None
) -> dict[str, list[Association]]:
    decisions, rows = library.decisions, defaultdict(list)
    if scope.sources or scope.packs:
        for row in library.index.associations(diseases, findings, ["supports"], bool(scope.packs)):
            if scope.admits(row) and not decisions.rejection_of(row, row.disease):
                rows[row.disease].append(row)
    return rows


def mined_links(library: Library, scope: Scope) -> Iterator[tuple[str, Mined]]:
    decisions = library.decisions
    for batch in batches(library.counts.numbering.ids, _BATCH):
        for disease, rows in supporting_rows(library, scope, batch).items():
            yield disease, _mined(rows, decisions)


def _mined(rows: list[Association], decisions: Decisions) -> Mined:
    documents, citable = defaultdict[tuple[str, int], float](float), set()
    about = defaultdict[str, int](int)
    for row in rows:
        key, is_sure = (row.finding, _origin_of(row)), decisions.is_sure(row, row.disease)
        documents[key] += 1 if is_sure else _DOUBTFUL
        if is_sure:
            citable.add(key)
        if row.groups:
            about[row.document] |= row.groups
    most = max((n for (_, origin), n in documents.items() if origin == Origin.PAPERS), default=0)
    links = [
        Link(
            *key, n / ((most + _MORE_PAPERS) if key[1] == Origin.PAPERS else n + 1), key in citable
        )
        for key, n in documents.items()
    ]
    return Mined(links, [sum(bits >> n & 1 for bits in about.values()) for n in range(len(GROUPS))])


def _origin_of(row: Association) -> Origin:
    if row.study == "definition":
        return Origin.DEFINITION
    return Origin.PAPERS if row.source == "literature" else Origin.PAGE
