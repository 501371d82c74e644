"""Each stance's precision and recall, and calibration, on the held-out model-labelled pairs."""

import argparse
from pathlib import Path
from typing import get_args

import numpy as np

from evals.statistics import Interval, counts, summarise, table
from symptomine.extraction.annotator import Annotator
from symptomine.extraction.relations.candidates import candidates_of
from symptomine.extraction.relations.stance import MANNERS, NetworkModel
from symptomine.extraction.relations.statement import Stance, Statement
from training import corpus
from training.labels import SUPPORTING, labels_for, read_labels

_BINS = (0, 0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 1)


def _judged(folder: Path, annotator: Annotator, chosen: str) -> list[tuple[Statement, str]]:
    """Whole documents are analysed, since a pair's stance depends on the others."""
    labels = read_labels([chosen], ["test"])
    documents = [document for document in corpus.documents(folder) if document.id in labels]
    annotations, vocabulary = annotator.annotate_all(documents), annotator.vocabulary
    candidates = [c for annotation in annotations for c in candidates_of(annotation, vocabulary)]
    own = [x for c in candidates for x in labels_for(c, labels[c.annotation.document.id])]
    judged = zip(NetworkModel(vocabulary).judge(candidates), own, strict=True)
    return [(statement, label) for statement, label in judged if label]


def _figures(marks: list[tuple[bool, bool]]) -> dict[str, Interval]:
    return summarise([counts(said and true, said, true) for said, true in marks])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    folder, annotator = parser.parse_args().corpus, corpus.annotator()
    for chosen in ("sampled", "in_context"):
        judged = _judged(folder, annotator, chosen)
        plain = [(s, "supports" if label in SUPPORTING else label) for s, label in judged]
        marks = {
            stance: [(s.stance == stance, label == stance) for s, label in plain]
            for stance in get_args(Stance)[:-1]
        }
        manners = [(s, label) for s, label in judged if label in MANNERS and s.stance == "supports"]
        if manners:
            marks["presupposes"] = [(not s.describes, x == "presupposes") for s, x in manners]
        figures = {f"{n} ({sum(t for _, t in own)})": _figures(own) for n, own in marks.items()}
        print(f"{len(judged)} pairs, {chosen}\n{table(figures)}\n")

        said = np.array([statement.probability for statement, _ in plain])
        true = np.array([label == "supports" for _, label in plain])
        places = np.digitize(said, _BINS[1:-1])
        for own in (places == place for place in np.unique(places)):
            print(
                f"{own.sum():5} pairs near {said[own].mean():.2f}: {true[own].mean():.2f} support"
            )


if __name__ == "__main__":
    main()
