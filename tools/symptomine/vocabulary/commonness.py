"""How much is written about each concept, as a guide to which one a user means."""

import csv
from functools import cache, lru_cache
from pathlib import Path

from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.spelling import name_key

MENTION_COUNTS = Path(__file__).parent / "data" / "mention_counts.tsv"
# Papers favour rare diseases, so a page written for the public says more about what people ask.
_PAPERS_PER_PAGE = 3


@cache
def _counts() -> dict[str, int]:
    with MENTION_COUNTS.open(encoding="utf-8", newline="") as file:
        return {
            row["concept"]: int(row["papers"]) + _PAPERS_PER_PAGE * int(row["pages"])
            for row in csv.DictReader(file, delimiter="\t")
        }


def commonness(concept: Concept) -> int:
    """The weighted number of documents that name the concept; 0 for one that few name."""
    return _counts().get(concept.id, 0)


@lru_cache(1)
def common_labels(vocabulary: Vocabulary) -> dict[str, int]:
    """The commonness of the counted concepts, by the keys of their labels."""
    labels: dict[str, int] = {}
    for id, count in _counts().items():
        if concept := vocabulary.known(id):
            for key in map(name_key, {concept.name, concept.finding_name}):
                labels[key] = max(count, labels.get(key, 0))
    return labels
