"""Word vectors learned from the corpus, which start the stance network's embedding table."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from gensim.models import Word2Vec
from numpy.typing import NDArray

from symptomine.batching import batches
from symptomine.extraction.mentions.bulk_tokeniser import BulkTokeniser
from symptomine.extraction.relations.encoding import plain_word
from symptomine.literature.document import Document

_DIMENSIONS = 128
_WORDS = 30_000


def learn_embeddings(documents: Iterable[Document]) -> tuple[list[str], NDArray[np.float32]]:
    """The commonest words first. The columns are principal components, the strongest first."""
    tokeniser = BulkTokeniser()
    with TemporaryDirectory() as folder:
        path = Path(folder) / "text"
        with path.open("w", encoding="utf-8") as file:
            for texts in batches((document.text for document in documents), 1000):
                for tokens in tokeniser.tokenise(texts):
                    file.write(" ".join(map(plain_word, tokens.spellings)) + "\n")
        # A narrow window groups words by their part in a sentence more than by topic.
        vectors = Word2Vec(
            corpus_file=str(path), vector_size=_DIMENSIONS, window=3, sg=1, sample=1e-4,
            min_count=5, epochs=4, workers=2, seed=0,
        ).wv  # fmt: skip
    words = [word for word in vectors.index_to_key if word != "<number>"][:_WORDS]
    table = vectors[words] - vectors[words].mean(axis=0)
    table /= np.linalg.norm(table, axis=1, keepdims=True)
    _, _, components = np.linalg.svd(table, full_matrices=False)
    return words, table @ components.T


def table_of(vectors: NDArray[np.float32], width: int, symbols: int) -> NDArray[np.float32]:
    """The first `width` components, scaled for a network, under empty rows for its symbols."""
    kept = vectors[:, :width] / np.linalg.norm(vectors[:, :width], axis=1, keepdims=True)
    return np.vstack([np.zeros((symbols, width)), kept * np.sqrt(width) / 2]).astype(np.float32)
