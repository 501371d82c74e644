"""The default stance model: a recurrent network behind a cheap gate, and then the context model."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symptomine.extraction.manifest import (
    CONTEXT_FROM,
    CONTEXT_WEIGHTS,
    DESCRIBES_AT,
    GATE_BELOW,
    GATE_WEIGHTS,
    HEDGED_AT,
    NEGATED_AT,
    STATED_FREQUENCY_AT,
    SUPPORTS_AT,
    TREATMENT_EFFECT_AT,
    WEIGHTS,
)
from symptomine.extraction.mentions.mention import Mention
from symptomine.extraction.relations.candidates import RelationCandidate
from symptomine.extraction.relations.context import DocumentContext, Opinion, UsualPairs
from symptomine.extraction.relations.encoding import Batch, Encoder, batches
from symptomine.extraction.relations.statement import Stance, Statement
from symptomine.vocabulary.lexicon import Vocabulary

LABELS = (
    "supports", "negated", "hedged", "treatment_effect", "reversed", "unrelated", "wrong_entity",
)  # fmt: skip
# How a supporting sentence gives the pair. A network's output has these after the labels.
MANNERS = ("describes", "presupposes")
# The labels after this many all mean "unrelated".
RELATED_LABELS = 4
_BATCH = 256

# A row for each pair: its probability of each of `LABELS`, and then of each of `MANNERS`.
Shares = NDArray[np.float32]
Pair = tuple[RelationCandidate, Mention]


class Network:
    """An ONNX file that gives `Shares`."""

    def __init__(self, weights: Path) -> None:
        # Imported here so that commands which only look things up start sooner.
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # ingest runs one process on each core
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def run(self, **inputs: NDArray[Any]) -> Shares:
        shares: Shares = self._session.run(None, inputs)[0]
        return shares


class SentenceModel:
    """Reads each pair's sentence, and the one that names a carried disease."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._gate, self._network = Network(GATE_WEIGHTS), Network(WEIGHTS)
        self._encoder = Encoder(self._network.metadata["words"].split("\n"), vocabulary)

    def shares(self, candidates: Sequence[RelationCandidate]) -> Shares:
        """In the order of `pairs_of`."""
        starts = np.cumsum([0, *(len(candidate.findings) for candidate in candidates)])
        shares = np.empty((starts[-1], len(LABELS) + len(MANNERS)), np.float32)
        for batch in batches(list(self._encoder.encode(candidates)), _BATCH):
            owners = batch.pairs[:, 0]
            within = np.arange(len(owners)) - owners.searchsorted(owners)
            shares[starts[batch.members][owners] + within] = self._of_batch(batch)
        return shares

    def _of_batch(self, batch: Batch) -> Shares:
        """The network's for the candidates that pass the gate, and the gate's for the others."""
        shares = self._gate.run(steps=batch.steps, pairs=batch.pairs)
        passed = passing(batch, shares, GATE_BELOW)
        if passed.any():
            kept = passed[batch.pairs[:, 0]]
            pairs = batch.pairs[kept]
            pairs[:, 0] = (passed.cumsum() - 1)[pairs[:, 0]]
            shares[kept] = self._network.run(steps=batch.steps[passed], pairs=pairs)
        return shares


class NetworkModel:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._sentences = vocabulary, SentenceModel(vocabulary)
        self._context = Network(CONTEXT_WEIGHTS)
        rows = map(str.split, self._context.metadata["usual_pairs"].splitlines())
        self._usual = {(disease, finding): int(papers) for disease, finding, papers in rows}

    def judge(self, candidates: Sequence[RelationCandidate]) -> list[Statement]:
        pairs, shares = pairs_of(candidates), self._sentences.shares(candidates)
        if features := dict(in_context(pairs, shares, self._vocabulary, self._usual)):
            rows, table = list(features), np.array(list(features.values()), np.float32)
            shares[rows] = self._context.run(shares=shares[rows], features=table)
        needed = shares[:, [*range(RELATED_LABELS), len(LABELS)]].tolist()
        return [_decide(*pair, *own) for pair, own in zip(pairs, needed, strict=True)]


def pairs_of(candidates: Sequence[RelationCandidate]) -> list[Pair]:
    return [(candidate, finding) for candidate in candidates for finding in candidate.findings]


def passing(batch: Batch, by_gate: Shares, threshold: float) -> NDArray[np.bool_]:
    """Whether each candidate goes on to the network.

    A stated frequency makes support of a low probability, and that must never be the gate's.
    """
    may_relate = by_gate[:, :RELATED_LABELS].sum(1) >= threshold
    may_count = by_gate[:, 0].astype(float) >= STATED_FREQUENCY_AT
    passed = np.zeros(len(batch.members), np.bool_)
    passed[batch.pairs[may_relate | may_count, 0]] = True
    return passed


def in_context(
    pairs: Sequence[Pair], shares: Shares, vocabulary: Vocabulary, usual: UsualPairs
) -> Iterator[tuple[int, list[float]]]:
    """The row and the features of each pair that may be related, in a document with a title."""
    rows = np.flatnonzero(shares[:, :RELATED_LABELS].sum(1) >= CONTEXT_FROM)
    needed = shares[rows][:, [0, LABELS.index("treatment_effect")]].tolist()
    opinions = (
        (row, opinion)
        for row, own in zip(rows.tolist(), needed, strict=True)
        # A guessed abbreviation or a vague finding is never stored, so it must sway nothing.
        if (opinion := Opinion(*pairs[row], *own)).candidate.can_cite(opinion.finding)
    )
    for _, group in groupby(opinions, lambda each: id(each[1].candidate.annotation)):
        places, own = zip(*group, strict=True)
        if (annotation := own[0].candidate.annotation).title:
            context = DocumentContext(annotation, own, vocabulary, usual)
            yield from zip(places, map(context.features, own), strict=True)


def _decide(
    candidate: RelationCandidate,
    finding: Mention,
    supports: float,
    negated: float,
    hedged: float,
    treatment: float,
    describes: float,
) -> Statement:
    if finding.experiencer and all(
        d.experiencer != finding.experiencer for d in candidate.diseases
    ):
        return Statement(candidate, finding, "unrelated", 0, 1)
    stance: Stance = "unrelated"
    confidence = 1 - supports - negated - hedged - treatment
    if supports >= SUPPORTS_AT:
        stance, confidence = "supports", supports
    elif negated >= NEGATED_AT:
        stance, confidence = "negated", negated
    elif hedged >= HEDGED_AT:
        stance, confidence = "hedged", hedged
    elif treatment >= TREATMENT_EFFECT_AT:
        stance, confidence = "treatment_effect", treatment
    presupposes = stance == "supports" and describes < DESCRIBES_AT
    return Statement(candidate, finding, stance, supports, confidence, not presupposes)
