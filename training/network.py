"""The stance network, and how it is fitted."""

import random
from collections.abc import Callable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from symptomine.extraction.relations.encoding import (
    FIRST_WORD,
    ID,
    SYMBOLS,
    TAG,
    UNKNOWN,
    Batch,
    Encoded,
    batches,
)
from symptomine.extraction.relations.stance import LABELS, MANNERS
from training.labels import Targets

_MAX_DISTANCE = 40
_COMMON_WORDS = 4000


class StanceNetwork(nn.Module):
    """A bidirectional LSTM reads the sentence once for a disease; a head judges each finding."""

    def __init__(self, vectors: NDArray[np.float32], hidden: int, dropout: float) -> None:
        super().__init__()
        width, state = vectors.shape[1], 2 * hidden
        self.vectors = torch.from_numpy(vectors)
        # Words move together through this map, so that a word never seen in a label keeps its
        # place among its neighbours. `freeze` folds it into the table.
        self.adapt = nn.Sequential(nn.Linear(width, 256), nn.GELU(), nn.Linear(256, width))
        self.symbols = nn.Parameter(torch.randn(len(SYMBOLS), width) * 0.4)
        # The commonest words have labels enough to move by themselves too.
        self.own = nn.Parameter(torch.zeros(_COMMON_WORDS + 1, width))
        self.table: Tensor | None = None
        self.lstm = nn.LSTM(width, hidden, bidirectional=True)
        self.distance = nn.Embedding(2 * _MAX_DISTANCE + 1, 16)
        self.dropout = nn.Dropout(dropout)
        self.head = nn.Sequential(
            nn.Linear(4 * state + 2 * width + 16, 3 * hidden // 2),
            nn.ReLU(),
            nn.Linear(3 * hidden // 2, len(LABELS) + len(MANNERS)),
        )

    def _rows(self, ids: Tensor) -> Tensor:
        vectors = self.vectors[ids]
        symbols = self.symbols[ids.clamp(max=len(SYMBOLS) - 1)]
        rows = torch.where((ids < len(SYMBOLS))[:, None], symbols, vectors + self.adapt(vectors))
        own = 0.7 * self.own[ids.clamp(max=_COMMON_WORDS)] * (ids < _COMMON_WORDS)[:, None]
        return (rows + own) * (ids > 0)[:, None]

    def freeze(self) -> None:
        self.eval()
        self.table = self._rows(torch.arange(len(self.vectors))).detach()

    def read(self, steps: Tensor) -> tuple[Tensor, Tensor]:
        """The LSTM's inputs and its states, by step and then by candidate."""
        steps = steps.transpose(0, 1)
        table = self.table
        if table is None:
            ids, steps = steps.unique(return_inverse=True)
            table = self._rows(ids)
        word, first_word, tag, mark = (
            nn.functional.embedding(steps[:, :, c], table) for c in range(4)
        )
        inputs = word + 0.5 * first_word + tag + mark
        return inputs, self.lstm(nn.functional.dropout(inputs, 0.1, self.training))[0]

    def forward(self, steps: Tensor, pairs: Tensor) -> Tensor:
        inputs, states = self.read(steps)
        candidate, finding, disease = pairs.unbind(1)
        count = states.shape[1]
        at_finding, at_disease = finding * count + candidate, disease * count + candidate
        flat_states, flat_inputs = states.flatten(0, 1), inputs.flatten(0, 1)
        of_finding, of_disease = flat_states[at_finding], flat_states[at_disease]
        features = [
            of_finding,
            of_disease,
            of_finding * of_disease,
            states.amax(0)[candidate],
            flat_inputs[at_finding],
            flat_inputs[at_disease],
            self.distance((finding - disease).clamp(-_MAX_DISTANCE, _MAX_DISTANCE) + _MAX_DISTANCE),
        ]
        logits: Tensor = self.head(self.dropout(torch.cat(features, 1)))
        return logits


def log_shares(logits: Tensor) -> Tensor:
    """The logarithms of the two distributions that `Targets` describes."""
    parts = logits.float().split([len(LABELS), len(MANNERS)], 1)
    return torch.cat([part.log_softmax(1) for part in parts], 1)


def half_precision() -> torch.autocast:
    """Training takes a third less time in bfloat16, on a processor that has it."""
    return torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported())


def descend(
    model: nn.Module,
    encoded: Sequence[Encoded],
    loss_of: Callable[[Batch], Tensor],
    epochs: int,
    batch_size: int,
    rate: float = 4e-3,
) -> None:
    """The batches that `loss_of` gets have places in `encoded` as their members."""
    optimiser = torch.optim.AdamW(model.parameters(), rate, weight_decay=0.05, fused=True)
    order = list(range(len(encoded)))
    steps_per_epoch = sum(1 for _ in batches(encoded, batch_size))
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, total_steps=epochs * steps_per_epoch, pct_start=0.1
    )
    model.train()
    for _ in range(epochs):
        random.shuffle(order)
        epoch_batches = list(batches([encoded[i] for i in order], batch_size))
        random.shuffle(epoch_batches)
        for batch in epoch_batches:
            with half_precision():
                loss = loss_of(batch._replace(members=[order[i] for i in batch.members]))
            optimiser.zero_grad()
            (loss / batch_size).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 2.0)
            optimiser.step()
            schedule.step()


def fit(
    network: StanceNetwork,
    encoded: Sequence[Encoded],
    targets: Sequence[Targets],
    epochs: int,
    batch_size: int = 64,
    rate: float = 4e-3,
) -> None:
    def loss_of(batch: Batch) -> Tensor:
        wanted = torch.from_numpy(np.concatenate([targets[i] for i in batch.members]))
        logits = network(_blur(torch.from_numpy(batch.steps)), torch.from_numpy(batch.pairs))
        return -(wanted * log_shares(logits)).sum()

    descend(network, encoded, loss_of, epochs, batch_size, rate)


def _blur(steps: Tensor) -> Tensor:
    """Hide some words, names above all, so that the sentence decides and not the pair's fame."""
    is_name = steps[:, :, FIRST_WORD] > 0
    hidden = torch.rand(is_name.shape) < torch.where(is_name, 0.15, 0.04)
    hidden &= steps[:, :, 0] >= len(SYMBOLS)
    steps[:, :, 0][hidden] = UNKNOWN
    steps[:, :, FIRST_WORD][hidden & is_name] = UNKNOWN
    # A text given to annotate_text has no publication type.
    untyped = (torch.rand(len(steps)) < 0.2) & (steps[:, 0, TAG] != ID["<definition>"])
    steps[untyped, 0, TAG] = ID["<other>"]
    return steps


@torch.no_grad()
def logits_of(network: StanceNetwork, encoded: Sequence[Encoded]) -> list[NDArray[np.float32]]:
    network.eval()
    results: dict[int, NDArray[np.float32]] = {}
    for batch in batches(encoded, 256):
        with half_precision():
            output = network(torch.from_numpy(batch.steps), torch.from_numpy(batch.pairs))
        logits = output.float().numpy()
        ends = np.cumsum([len(encoded[i].pairs) for i in batch.members])
        results.update(zip(batch.members, np.split(logits, ends[:-1]), strict=True))
    return [results[i] for i in range(len(encoded))]
