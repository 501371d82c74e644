"""Write the model-labelled pairs that share a sentence as a file for `symptomine train --pairs`."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from symptomine.extraction.mentions.mention import Span
from symptomine.extraction.relations.brc.pairs import Labelled, Pair, write_labelled
from training import corpus
from training.labels import SUPPORTING, Example, model_labelled


def _pairs(example: Example) -> Iterator[Labelled]:
    candidate = example.candidate
    tokens, (start, end) = candidate.annotation.tokens, candidate.sentence.span
    for finding, label in zip(candidate.findings, example.labels, strict=True):
        if label and not candidate.is_carried:
            disease = min(
                candidate.diseases, key=lambda mention: abs(mention.first - finding.first)
            )
            spans = (Span(*(n - start for n in m.span(tokens))) for m in (disease, finding))
            yield Labelled(Pair(tokens.text[start:end], *spans), label in SUPPORTING)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    documents = corpus.documents(arguments.corpus)
    examples = model_labelled(corpus.annotator(), documents, ("train", "calibration"))
    write_labelled(arguments.out, (pair for example in examples for pair in _pairs(example)))


if __name__ == "__main__":
    main()
