"""Retrain the stance network: a teacher learns from the labels, and a student from it."""

import argparse
import gc
import json
import random
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import expit, logit
from torch import nn

from symptomine.batching import batches
from symptomine.extraction.annotator import Annotator
from symptomine.extraction.manifest import WEIGHTS
from symptomine.extraction.relations import encoding
from symptomine.extraction.relations.candidates import candidates_of
from symptomine.extraction.relations.encoding import SYMBOLS, UNKNOWN, Encoded, Encoder
from symptomine.extraction.relations.stance import LABELS, MANNERS, RELATED_LABELS, Network
from symptomine.literature.document import Document
from training import corpus, network
from training.embeddings import learn_embeddings, table_of
from training.export import export, fit_temperature
from training.frames import framed
from training.labels import Example, Targets, lone_sentences, model_labelled, split_of, targets_of
from training.language_model import pretrain
from training.network import StanceNetwork

# The shipped network is a teacher too, so that what it has learned is not lost.
_PREVIOUS_WEIGHT = 0.35
# The widths of the word vectors and of the LSTM. The student's are set by ingest time.
TEACHER, STUDENT = (128, 160), (64, 64)
_POOL_SHARE = 0.6
_PLAIN_CASES_KEPT = 0.1

Vectors = NDArray[np.float32]
Lessons = tuple[list[Encoded], list[Targets]]


def new_network(vectors: Vectors, size: tuple[int, int], dropout: float) -> StanceNetwork:
    return StanceNetwork(table_of(vectors, size[0], len(SYMBOLS)), size[1], dropout)


def _kept(model: nn.Module, path: Path, fit: Callable[[], None]) -> None:
    """Fit a model unless the work folder has it, so that an interrupted run resumes."""
    print(path.stem, flush=True)
    if path.exists():
        model.load_state_dict(torch.load(path))
    else:
        fit()
        torch.save(model.state_dict(), path)


def embeddings(documents: Iterable[Document], path: Path) -> tuple[list[str], Vectors]:
    if not path.exists():
        words, table = learn_embeddings(documents)
        np.savez(path, words=words, table=table)
    saved = np.load(path)
    return [*SYMBOLS, *saved["words"].tolist()], saved["table"]


def examples_in(data: Path, documents: Iterable[Document], annotator: Annotator) -> list[Example]:
    examples = list(model_labelled(annotator, documents, ("train", "calibration")))
    examples += list(framed(annotator, examples))
    return [*examples, *lone_sentences(annotator, data / "gold" / "sentences_train.jsonl")]


def lessons_of(examples: Iterable[Example], encoder: Encoder, split: str) -> Lessons:
    own = [example for example in examples if example.split == split]
    return list(encoder.encode(x.candidate for x in own)), [targets_of(x.labels) for x in own]


def pool_of(
    data: Path, documents: Iterable[Document], annotator: Annotator, encoder: Encoder
) -> list[Encoded]:
    """Unlabelled candidates, from documents that no measurement uses."""
    development = (data / "gold" / "sentences_dev.jsonl").read_text("utf-8").splitlines()
    barred = {f"PMID:{json.loads(line)['pmid']}" for line in development}
    sampler = random.Random(0)
    usable = (d for d in documents if d.id not in barred and split_of(d.id) == "train")
    pool: list[Encoded] = []
    for some in batches((d for d in usable if sampler.random() < _POOL_SHARE), 500):
        for annotation in annotator.annotate_all(some):
            pool += encoder.encode(candidates_of(annotation, annotator.vocabulary))
    return pool


def opinions_of(previous: Network, words: list[str], pool: list[Encoded]) -> list[Targets]:
    """An earlier network's, on the labels alone. Its table may have other words."""
    known = {word: row for row, word in enumerate(previous.metadata["words"].split("\n"))}
    rows = np.array([known.get(word, UNKNOWN) for word in words])
    found: dict[int, Targets] = {}
    for batch in encoding.batches(pool, 256):
        shares = previous.run(steps=rows[batch.steps], pairs=batch.pairs)[:, : len(LABELS)]
        ends = np.cumsum([len(pool[i].pairs) for i in batch.members])[:-1]
        padded = np.pad(shares, [(0, 0), (0, len(MANNERS))])
        found.update(zip(batch.members, np.split(padded, ends), strict=True))
    return [found[i] for i in range(len(pool))]


def _telling(pool: list[Encoded], opinions: Iterable[Targets]) -> Lessons:
    """Most candidates are plainly unrelated, and a few of those teach as much as all."""
    kept = [
        (item, opinion)
        for item, opinion in zip(pool, opinions, strict=True)
        if opinion[:, :RELATED_LABELS].sum(1).max() > 0.08 or random.random() < _PLAIN_CASES_KEPT
    ]
    return [item for item, _ in kept], [opinion for _, opinion in kept]


def _fit_teacher(model: StanceNetwork, earlier: Lessons, labelled: Lessons) -> None:
    network.fit(model, *earlier, epochs=1, batch_size=128)
    network.fit(model, *labelled, epochs=4, rate=3e-3)


def jointly(logits: Vectors, previous: list[Targets]) -> list[Targets]:
    """For each candidate of the pool, from the teacher's logits for all its pairs.

    The earlier network has a say only in whether a sentence supports the pair.
    """
    shares = network.log_shares(torch.from_numpy(logits)).exp().numpy()
    own, earlier = (logit(p[:, :1].clip(1e-5, 1 - 1e-5)) for p in (shares, np.vstack(previous)))
    supports = expit(own + _PREVIOUS_WEIGHT * (earlier - own))
    others, manners = shares[:, 1 : len(LABELS)], shares[:, len(LABELS) :]
    others *= (1 - supports) / others.sum(1, keepdims=True)
    # The manner matters only as far as the sentence supports the pair.
    joint = np.hstack([supports, others, manners * supports]).astype(np.float32)
    return list(np.split(joint, np.cumsum(list(map(len, previous)))[:-1]))


def student(
    vectors: Vectors, labelled: Lessons, pool: list[Encoded], opinions: list[Targets]
) -> StanceNetwork:
    encoded, targets = _telling(pool, opinions)
    print(f"student: {len(encoded):,} candidates of the pool", flush=True)
    model = new_network(vectors, STUDENT, 0.05)
    network.fit(model, encoded + labelled[0], targets + labelled[1], epochs=5, batch_size=128)
    return model


def write(model: StanceNetwork, calibration: Lessons, words: list[str], path: Path) -> None:
    logits = np.concatenate(network.logits_of(model, calibration[0]))
    temperature = fit_temperature(logits, np.concatenate(calibration[1]))
    export(model, temperature, {"words": "\n".join(words)}, path)
    print(f"temperature {temperature:.2f}; wrote {path}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder with corpus/, encyclopedia/ and gold/.")
    parser.add_argument("--work", type=Path, default=Path("build/stance"), help="For checkpoints.")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    data, work = arguments.data, arguments.work
    work.mkdir(parents=True, exist_ok=True)
    random.seed(0)
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    gc.disable()  # Millions of small objects live to the end, so collecting only costs time.

    annotator = corpus.annotator()
    documents = list(corpus.texts(data, annotator.vocabulary))
    words, vectors = embeddings(documents, work / "embeddings.npz")
    encoder = Encoder(words, annotator.vocabulary)
    examples = examples_in(data, documents, annotator)
    labelled = lessons_of(examples, encoder, "train")
    pool = pool_of(data, documents, annotator, encoder)

    previous = opinions_of(Network(WEIGHTS), words, pool)

    teacher = new_network(vectors, TEACHER, 0.3)
    _kept(teacher, work / "pretrained.pt", partial(pretrain, teacher, pool))
    fit = partial(_fit_teacher, teacher, _telling(pool, previous), labelled)
    _kept(teacher, work / "teacher.pt", fit)
    opinions = jointly(np.concatenate(network.logits_of(teacher, pool)), previous)
    model = student(vectors, labelled, pool, opinions)
    write(model, lessons_of(examples, encoder, "calibration"), words, arguments.out)


if __name__ == "__main__":
    main()
