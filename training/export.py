"""Calibrate a stance network and write it as one ONNX file."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from training.labels import Targets
from training.network import log_shares


def fit_temperature(logits: NDArray[np.float32], targets: Targets) -> float:
    """The divisor of the logits that makes held-out labels likeliest."""
    scores, wanted = torch.from_numpy(logits), torch.from_numpy(targets)
    return float(
        min(
            np.linspace(0.5, 2.5, 101),
            key=lambda divisor: -float((wanted * log_shares(scores / divisor)).sum()),
        )
    )


class _Calibrated(nn.Module):
    def __init__(self, network: nn.Module, temperature: float) -> None:
        super().__init__()
        self.network, self.temperature = network, temperature

    def forward(self, steps: Tensor, pairs: Tensor) -> Tensor:
        return log_shares(self.network(steps, pairs) / self.temperature).exp()


def export(network: nn.Module, temperature: float, metadata: dict[str, str], path: Path) -> None:
    network.freeze()
    steps, pairs = torch.ones(1, 8, 4, dtype=torch.int64), torch.zeros(2, 3, dtype=torch.int64)
    axes = {"steps": ("candidates", "length"), "pairs": ("pairs",)}
    model = _Calibrated(network, temperature)
    write_onnx(model, {"steps": steps, "pairs": pairs}, axes, metadata, path)


def write_onnx(
    model: nn.Module,
    inputs: Mapping[str, Tensor],
    axes: Mapping[str, Sequence[str]],
    metadata: dict[str, str],
    path: Path,
) -> None:
    """`inputs` are examples, and `axes` names the first dimensions of each, which may vary."""
    file = io.BytesIO()
    varying = {**axes, "probabilities": ["pairs"]}
    torch.onnx.export(
        model.eval(),
        tuple(inputs.values()),
        file,
        input_names=list(inputs),
        output_names=["probabilities"],
        dynamic_axes={name: dict(enumerate(names)) for name, names in varying.items()},
        opset_version=17,
        dynamo=False,
    )
    graph = onnx.load_from_string(file.getvalue())
    onnx.helper.strip_doc_string(graph)  # They hold the paths of this machine.
    onnx.helper.set_model_props(graph, metadata)
    onnx.save(graph, path)
