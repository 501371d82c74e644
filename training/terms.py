"""Mine a corpus for new terms, and print those that mined_terms.tsv has not labelled.

That table is model-labelled. A term's `concept` is empty unless the vocabulary ships the term.
"""

import argparse
import csv
import sys
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from symptomine.batching import batches
from symptomine.extraction.annotator import Annotator
from symptomine.jobs import Job
from symptomine.literature.document import Document
from symptomine.patterns.bootstrapping import numbered, run_round
from symptomine.patterns.mining import Constraints
from symptomine.patterns.new_terms import new_terms_in
from symptomine.patterns.sequences import sequences_of
from symptomine.patterns.words import SYMPTOM
from symptomine.vocabulary.spelling import name_key
from training import corpus

_LABELS = Path(__file__).with_name("mined_terms.tsv")


def read_labels() -> dict[str, str]:
    """Each labelled term, with the id of the finding that it names, if any."""
    with _LABELS.open(encoding="utf-8", newline="") as file:
        return {row["term"]: row["concept"] for row in csv.DictReader(file, delimiter="\t")}


def unlabelled(annotator: Annotator, documents: Iterable[Document]) -> list[str]:
    annotations = chain.from_iterable(map(annotator.annotate_all, batches(documents, 200)))
    sequences = sequences_of(annotations, "lemma", with_animals=False)
    wanted = Constraints(including=numbered([SYMPTOM], sequences), keep="closed")
    slots = run_round(sequences, wanted, {}, Job()).strong_slots(Job())
    labelled = set(map(name_key, read_labels()))
    terms = new_terms_in(sequences, slots, annotator.vocabulary, labelled, 2, Job())
    return [term.text for term in terms if term.kind == "symptom"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--top", type=int, default=2000)
    arguments = parser.parse_args()
    terms = unlabelled(corpus.annotator(), corpus.documents(arguments.corpus))
    rows = ((term, arguments.corpus.name, "") for term in terms[: arguments.top])
    csv.writer(sys.stdout, delimiter="\t", lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    main()
