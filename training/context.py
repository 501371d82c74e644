"""Refit the context model, which corrects the stance network by the rest of the document."""

import argparse
import gc
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from symptomine.batching import batches
from symptomine.extraction import manifest
from symptomine.extraction.annotator import Annotator
from symptomine.extraction.relations.candidates import RelationCandidate, candidates_of
from symptomine.extraction.relations.context import UsualPairs
from symptomine.extraction.relations.stance import SentenceModel, in_context, pairs_of
from symptomine.literature.document import Document
from training import corpus
from training.export import write_onnx
from training.labels import Split, labels_for, read_labels, split_of, targets_of
from training.network import log_shares

_HIDDEN, _MEMBERS, _STEPS, _BATCH = 24, 5, 300, 2048
# A pair in fewer documents than this would mostly be known from the one that is being judged.
_USUAL_FROM, _SURE = 3, 0.8


class Lessons(NamedTuple):
    shares: Tensor
    features: Tensor
    targets: Tensor


class ContextModel(nn.Module):
    """The mean of a few small networks, each of which adds to the stance network's logits."""

    def __init__(self, lessons: Lessons) -> None:
        super().__init__()
        inputs = self._inputs(lessons.shares, lessons.features)
        self.mean, self.spread = inputs.mean(0), inputs.std(0) + 0.05
        self.members = nn.ModuleList(
            nn.Sequential(
                nn.Linear(inputs.shape[1], _HIDDEN),
                nn.GELU(),
                nn.Dropout(0.3),
                nn.Linear(_HIDDEN, lessons.shares.shape[1]),
            )
            for _ in range(_MEMBERS)
        )

    @staticmethod
    def _inputs(shares: Tensor, features: Tensor) -> Tensor:
        return torch.cat([(shares + 1e-3).log(), features], 1)

    def logits(self, shares: Tensor, features: Tensor) -> list[Tensor]:
        inputs = (self._inputs(shares, features) - self.mean) / self.spread
        return [(shares + 1e-6).log() + member(inputs) for member in self.members]

    def forward(self, shares: Tensor, features: Tensor) -> Tensor:
        return log_shares(torch.stack(self.logits(shares, features)).mean(0)).exp()


def _candidates(
    documents: Iterable[Document], annotator: Annotator
) -> Iterator[list[RelationCandidate]]:
    for some in batches(documents, 500):
        annotations = annotator.annotate_all(some)
        yield [c for each in annotations for c in candidates_of(each, annotator.vocabulary)]


def usual_pairs(documents: Iterable[Document], annotator: Annotator) -> UsualPairs:
    """Counted from the sentences that name both, where there is no doubt whose finding it is."""
    model, papers = SentenceModel(annotator.vocabulary), Counter[tuple[str, str]]()
    for every in _candidates(documents, annotator):
        own = [c for c in every if not c.is_carried or c.annotation.document.source == "reference"]
        sure = {
            (c.annotation.document.id, c.diseases[0].concept.id, finding.concept.finding_id)
            for (c, finding), supports in zip(pairs_of(own), model.shares(own)[:, 0], strict=True)
            if supports >= _SURE and c.can_cite(finding)
        }
        papers.update(row[1:] for row in sure)
    return {pair: count for pair, count in sorted(papers.items()) if count >= _USUAL_FROM}


def lessons_in(
    documents: Iterable[Document], annotator: Annotator, usual: UsualPairs
) -> dict[Split, Lessons]:
    """The network has seen none of these labels, so it errs on them as it will in use."""
    labels = read_labels(["in_context"], ("train", "calibration", "test"))
    model, found = SentenceModel(annotator.vocabulary), dict[Split, list[tuple[object, ...]]]()
    for candidates in _candidates((d for d in documents if d.id in labels), annotator):
        pairs, shares = pairs_of(candidates), model.shares(candidates)
        own = [x for c in candidates for x in labels_for(c, labels[c.annotation.document.id])]
        targets = targets_of(own)
        for row, features in in_context(pairs, shares, annotator.vocabulary, usual):
            if own[row]:
                is_test = split_of(pairs[row][0].annotation.document.id) == "test"
                found.setdefault("test" if is_test else "train", []).append(
                    (shares[row], features, targets[row])
                )
    return {
        split: Lessons(*(torch.tensor(np.array(c, np.float32)) for c in zip(*rows, strict=True)))
        for split, rows in found.items()
    }


def fit(lessons: Lessons) -> ContextModel:
    torch.manual_seed(0)
    model = ContextModel(lessons)
    optimiser = torch.optim.AdamW(model.parameters(), 1e-2, weight_decay=0.5)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, _STEPS)
    for _ in range(_STEPS):
        rows = torch.randint(len(lessons.targets), (_BATCH,))
        shares, features, targets = (part[rows] for part in lessons)
        losses = [-(targets * log_shares(x)).sum(1).mean() for x in model.logits(shares, features)]
        optimiser.zero_grad()
        torch.stack(losses).sum().backward()
        optimiser.step()
        schedule.step()
    model.eval()
    return model


@torch.no_grad()
def report(model: ContextModel, lessons: Lessons) -> None:
    """Print how many of the surest pairs do not support, before and after the correction."""
    supports = lessons.targets[:, 0]
    for name, shares in (("network", lessons.shares), ("in context", model(*lessons[:2]))):
        ordered = supports[shares[:, 0].argsort(descending=True)]
        wrong = (f"{1 - ordered[: len(ordered) * n // 10].mean():.1%}" for n in (3, 5, 6))
        print(f"{name}: of the surest 30%, 50% and 60% of {len(ordered):,} pairs, wrong:", *wrong)


def write(model: ContextModel, lessons: Lessons, usual: UsualPairs, path: Path) -> None:
    table = "\n".join(f"{disease} {finding} {n}" for (disease, finding), n in usual.items())
    inputs = {"shares": lessons.shares[:2], "features": lessons.features[:2]}
    write_onnx(model, inputs, dict.fromkeys(inputs, ("pairs",)), {"usual_pairs": table}, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder with corpus/ and encyclopedia/.")
    parser.add_argument("--out", type=Path, default=manifest.CONTEXT_WEIGHTS)
    arguments = parser.parse_args()
    gc.set_threshold(100_000)
    annotator = corpus.annotator()
    documents = list(corpus.texts(arguments.data, annotator.vocabulary))
    usual = usual_pairs(documents, annotator)
    lessons = lessons_in(documents, annotator, usual)
    model = fit(lessons["train"])
    report(model, lessons["test"])
    write(model, lessons["train"], usual, arguments.out)


if __name__ == "__main__":
    main()
