"""Rebuild the gate: a small network that learns to foretell the stance network's outputs."""

import argparse
import random
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from symptomine.extraction import manifest
from symptomine.extraction.annotator import Annotator
from symptomine.extraction.relations.candidates import candidates_of
from symptomine.extraction.relations.encoding import Batch, Encoded, Encoder, batches
from symptomine.extraction.relations.stance import LABELS, MANNERS, RELATED_LABELS, Network, passing
from symptomine.literature.document import Document
from training import corpus
from training.export import export
from training.labels import split_of
from training.network import log_shares

# At these sizes the gate takes about a tenth of the network's time.
_WIDTH, _HIDDEN, _HEAD = 16, 24, 64
_MAX_DISTANCE, _LEAD = 40, 6
_EPOCHS, _BATCH, _RATE = 4, 128, 1e-2
_DOCUMENTS, _AT_ONCE = 65_000, 400

# A batch, with the stance network's probabilities for its pairs.
Lesson = tuple[Batch, NDArray[np.float32]]


class Gate(nn.Module):
    """Each step is read with its two neighbours, and the results are summed around each pair."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.table = table
        self.narrow: nn.Module = nn.Linear(table.shape[1], _WIDTH, bias=False)
        self.window = nn.Linear(3 * _WIDTH, _HIDDEN)
        self.distance = nn.Embedding(2 * _MAX_DISTANCE + 1, 8)
        self.head = nn.Sequential(
            nn.Linear(7 * _HIDDEN + 2 * _WIDTH + 8, _HEAD),
            nn.ReLU(),
            nn.Linear(_HEAD, len(LABELS) + len(MANNERS)),
        )

    def freeze(self) -> None:
        """Fold the narrowing into the table."""
        self.table, self.narrow = self.narrow(self.table).detach(), nn.Identity()

    def forward(self, steps: Tensor, pairs: Tensor) -> Tensor:
        steps = steps.transpose(0, 1)
        word, first_word, tag, mark = (
            nn.functional.embedding(steps[:, :, c], self.table) for c in range(4)
        )
        inputs = self.narrow(word + 0.5 * first_word + tag + mark)
        edge = torch.zeros_like(inputs[:1])
        neighbours = [torch.cat([edge, inputs[:-1]]), inputs, torch.cat([inputs[1:], edge])]
        states = self.window(torch.cat(neighbours, 2)).relu()
        sums = 0.2 * states.cumsum(0)
        candidate, finding, disease = pairs.unbind(1)

        def at(values: Tensor, step: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, step * values.shape[1] + candidate)

        to_finding, to_disease = at(sums, finding), at(sums, disease)
        features = [
            *(at(values, step) for values in (inputs, states) for step in (finding, disease)),
            (to_finding - to_disease).relu(),
            (to_disease - to_finding).relu(),
            to_finding - at(sums, (finding - _LEAD).clamp(min=0)),
            sums[-1][candidate] - to_finding,
            states.amax(0)[candidate],
            self.distance((finding - disease).clamp(-_MAX_DISTANCE, _MAX_DISTANCE) + _MAX_DISTANCE),
        ]
        logits: Tensor = self.head(torch.cat(features, 1))
        return logits


def _embedding_table() -> Tensor:
    """The stance network's, which is the largest constant in its graph."""
    constants = (a.t for node in onnx.load(manifest.WEIGHTS).graph.node for a in node.attribute)
    return torch.tensor(onnx.numpy_helper.to_array(max(constants, key=lambda t: t.ByteSize())))


def _lessons(documents: Sequence[Document], annotator: Annotator, network: Network) -> list[Lesson]:
    encoder = Encoder(network.metadata["words"].split("\n"), annotator.vocabulary)
    encoded: list[Encoded] = []
    for start in range(0, len(documents), _AT_ONCE):
        for annotation in annotator.annotate_all(documents[start : start + _AT_ONCE]):
            encoded += encoder.encode(candidates_of(annotation, annotator.vocabulary))
    return [(b, network.run(steps=b.steps, pairs=b.pairs)) for b in batches(encoded, _BATCH)]


def _fit(gate: Gate, lessons: list[Lesson]) -> None:
    optimiser = torch.optim.AdamW(gate.parameters(), _RATE, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, _RATE, total_steps=_EPOCHS * len(lessons), pct_start=0.1
    )
    for _ in range(_EPOCHS):
        random.shuffle(lessons)
        for batch, wanted in lessons:
            logits = gate(torch.from_numpy(batch.steps), torch.from_numpy(batch.pairs))
            loss = -(torch.from_numpy(wanted) * log_shares(logits)).sum() / _BATCH
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(gate.parameters(), 2.0)
            optimiser.step()
            schedule.step()


def _report(gate: Network, lessons: list[Lesson], threshold: float) -> None:
    """Print how much work the gate saves, and how many pairs of each stance it turns away."""
    spared, lost = [], []
    for batch, _ in lessons:
        stopped = ~passing(batch, gate.run(steps=batch.steps, pairs=batch.pairs), threshold)
        spared.append(stopped)
        lost.append(stopped[batch.pairs[:, 0]])
    is_lost, wanted = np.concatenate(lost), np.concatenate([wanted for _, wanted in lessons])
    print(f"below {threshold}: {np.concatenate(spared).mean():.0%} of candidates spared", end="")
    for column in range(RELATED_LABELS):
        own = is_lost[wanted[:, column] >= 0.5]
        print(f"; {own.sum()} of {len(own)} {LABELS[column]} lost", end="")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder with corpus/ and encyclopedia/.")
    parser.add_argument("--out", type=Path, default=manifest.GATE_WEIGHTS)
    arguments = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    torch.set_flush_denormal(True)

    annotator, network = corpus.annotator(), Network(manifest.WEIGHTS)
    documents = list(corpus.texts(arguments.data, annotator.vocabulary))
    random.shuffle(documents)
    train, calibration, test = (
        _lessons([d for d in documents if split_of(d.id) == split][:_DOCUMENTS], annotator, network)
        for split in ("train", "calibration", "test")
    )
    gate = Gate(_embedding_table())
    _fit(gate, train)
    export(gate, 1, {"teacher": sha256(manifest.WEIGHTS.read_bytes()).hexdigest()}, arguments.out)

    exported = Network(arguments.out)
    print("calibration split")
    for threshold in (0.1, 0.15, 0.2, 0.25, 0.3):
        _report(exported, calibration, threshold)
    print("test split")
    _report(exported, test, manifest.GATE_BELOW)


if __name__ == "__main__":
    main()
