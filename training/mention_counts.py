"""Count the documents that name each disease and finding, to put the common ones first."""

import argparse
from collections import Counter
from pathlib import Path

from symptomine.batching import batches
from symptomine.extraction.annotator import Annotator
from symptomine.vocabulary.commonness import MENTION_COUNTS
from training import corpus

# A concept with fewer documents is no likelier to be meant than one with none.
_MIN_DOCUMENTS = 3
_BATCH = 200


def documents_naming(annotator: Annotator, folder: Path) -> Counter[str]:
    counts: Counter[str] = Counter()
    for batch in batches(corpus.documents(folder), _BATCH):
        for annotation in annotator.annotate_all(batch):
            mentions = (m for sentence in annotation.sentences for m in sentence.mentions)
            counts.update({m.concept.id for m in mentions if m.concept.is_clinical})
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="papers")
    parser.add_argument("encyclopedia", type=Path, help="pages written for the public")
    arguments, annotator = parser.parse_args(), corpus.annotator()
    papers = documents_naming(annotator, arguments.corpus)
    pages = documents_naming(annotator, arguments.encyclopedia)
    common = sorted(id for id, count in (papers + pages).items() if count >= _MIN_DOCUMENTS)
    lines = ["concept\tpapers\tpages", *(f"{id}\t{papers[id]}\t{pages[id]}" for id in common)]
    MENTION_COUNTS.write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
