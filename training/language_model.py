"""Teach a network the grammar of abstracts, before it sees any label."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from symptomine.extraction.relations.encoding import TAG, UNKNOWN, WORD, Batch, Encoded
from training.network import StanceNetwork, descend

# Rarer words are all one class, and only some steps are scored, since the output is the main cost.
_CLASSES, _SCORED = 2000, 0.35


def pretrain(network: StanceNetwork, encoded: Sequence[Encoded]) -> None:
    """Each direction of the LSTM learns to foretell its next word, or the kind of its next name."""
    hidden = network.lstm.hidden_size
    outputs = nn.ModuleList(nn.Linear(hidden, _CLASSES) for _ in range(2))

    def loss_of(batch: Batch) -> Tensor:
        steps = torch.from_numpy(batch.steps)
        _, states = network.read(steps)
        words, tags = steps[:, :, WORD].T, steps[:, :, TAG].T
        wanted = torch.where(tags > 0, tags, words.where(words < _CLASSES, UNKNOWN))
        is_scored = torch.rand(wanted[1:].shape) < _SCORED
        directions = (states[:-1, :, :hidden], wanted[1:]), (states[1:, :, hidden:], wanted[:-1])
        losses = [
            nn.functional.cross_entropy(output(seen[is_scored]), then[is_scored], reduction="sum")
            for output, (seen, then) in zip(outputs, directions, strict=True)
        ]
        return torch.stack(losses).sum()

    descend(nn.ModuleList([network, outputs]), encoded, loss_of, epochs=1, batch_size=96)
