"""Labelled pairs, joined to the candidates that today's annotator makes of their documents."""

import csv
import json
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symptomine.batching import batches
from symptomine.extraction.annotator import Annotation, Annotator
from symptomine.extraction.mentions.mention import Span
from symptomine.extraction.relations.candidates import RelationCandidate, candidates_of
from symptomine.extraction.relations.stance import LABELS, MANNERS
from symptomine.literature.document import Document

MODEL_LABELS = Path(__file__).with_name("model_labels.tsv")
# A pair labelled with a manner supports. One labelled "supports" has no known manner.
SUPPORTING = ("supports", *MANNERS)

Split = Literal["train", "calibration", "test"]
# For each pair, a distribution over `LABELS` and then one over `MANNERS`. Either is all zeros if
# it is not labelled.
Targets = NDArray[np.float32]


class Label(NamedTuple):
    disease: Span
    finding: Span
    label: str


@dataclass
class Example:
    candidate: RelationCandidate
    # For each finding, one of `LABELS` or `MANNERS`, or "" if it has no label.
    labels: list[str]
    split: Split


def targets_of(labels: Iterable[str]) -> Targets:
    rows = [
        [name == label or (name == "supports" and label in MANNERS) for name in LABELS + MANNERS]
        for label in labels
    ]
    return np.array(rows, np.float32)


def split_of(document: str) -> Split:
    """By document, so that no abstract is on both sides."""
    bucket = zlib.crc32(document.encode()) % 100
    return "test" if bucket < 10 else "calibration" if bucket < 15 else "train"


def read_labels(chosen: Collection[str], splits: Collection[Split]) -> dict[str, list[Label]]:
    """By document. Pairs chosen for being hard count only in the training split."""
    labels = defaultdict(list)
    with MODEL_LABELS.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            split = split_of(row["document"])
            is_fair = row["chosen"] != "targeted" or split == "train"
            if row["chosen"] in chosen and split in splits and is_fair:
                disease, finding = (
                    Span(int(row[f"{role}_start"]), int(row[f"{role}_end"]))
                    for role in ("disease", "finding")
                )
                labels[row["document"]].append(Label(disease, finding, row["label"]))
    return labels


def model_labelled(
    annotator: Annotator, documents: Iterable[Document], splits: Collection[Split]
) -> Iterator[Example]:
    """The network's examples. The labels chosen for the context model are not among them."""
    labels = read_labels(("sampled", "targeted"), splits)
    for some in batches((document for document in documents if document.id in labels), 500):
        for annotation in annotator.annotate_all(some):
            id = annotation.document.id
            yield from examples_of(annotator, annotation, labels[id], split_of(id))


def lone_sentences(annotator: Annotator, path: Path) -> Iterator[Example]:
    """Training examples from a file of {sentence, disease, symptom, label}."""
    for item in map(json.loads, path.read_text("utf-8").splitlines()):
        if split_of(f"PMID:{item['pmid']}") == "train":
            disease, finding = (Span(*(n + 1 for n in item[key])) for key in ("disease", "symptom"))
            annotation = annotator.annotate(Document("", abstract=item["sentence"]))
            label = Label(disease, finding, item["label"])
            yield from examples_of(annotator, annotation, [label], "train")


def examples_of(
    annotator: Annotator, annotation: Annotation, labels: list[Label], split: Split
) -> Iterator[Example]:
    for candidate in candidates_of(annotation, annotator.vocabulary):
        if any(found := labels_for(candidate, labels)):
            yield Example(candidate, found, split)


def labels_for(candidate: RelationCandidate, labels: list[Label]) -> list[str]:
    tokens = candidate.annotation.tokens
    spans = [mention.span(tokens) for mention in candidate.diseases]
    own = [label for label in labels if any(_overlap(label.disease, span) for span in spans)]
    return [
        next((x.label for x in own if _overlap(x.finding, finding.span(tokens))), "")
        for finding in candidate.findings
    ]


def _overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end
