"""The corpus and the vocabulary, as the training commands use them."""

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from symptomine.extraction.annotator import Annotator
from symptomine.literature.document import Document
from symptomine.literature.files import read_records
from symptomine.opening import definitions
from symptomine.settings import Settings
from symptomine.vocabulary.cache import load_vocabulary
from symptomine.vocabulary.lexicon import Vocabulary

# Genetics Home Reference moved into MedlinePlus, and kept its pages' names.
_GENETICS = re.compile(r"https://ghr\.nlm\.nih\.gov/condition/([\w-]+)")
_STILL_GOOD = ("https://medlineplus.gov/", "https://www.cancer.gov/")
# These are older copies of the health topics.
_REPLACED = "https://www.nlm.nih.gov/medlineplus/"
# The other institutes have moved or closed their pages since, so the archived copies are cited.
_ARCHIVE = "https://web.archive.org/web/2016/"


def annotator() -> Annotator:
    return Annotator(load_vocabulary(Settings().cache, print))


def documents(corpus: Path) -> Iterator[Document]:
    return (record for record in read_records([corpus]) if isinstance(record, Document))


def pages(folder: Path) -> Iterator[Document]:
    """One for each address. MedQuAD has a page as several answers."""
    parts = defaultdict(list)
    for file in sorted(folder.glob("*.jsonl.gz")):
        with gzip.open(file) as lines:
            for record in map(json.loads, lines):
                url = _GENETICS.sub(
                    r"https://medlineplus.gov/genetics/condition/\1/", record["url"]
                )
                if not url.startswith(_REPLACED):
                    parts[url if url.startswith(_STILL_GOOD) else _ARCHIVE + url].append(record)
    for url, records in parts.items():
        text = "\n".join(record["text"] for record in records)
        yield Document(url, records[0]["title"], text, "reference")


def texts(data: Path, vocabulary: Vocabulary) -> Iterator[Document]:
    """All that the models learn from: the abstracts, the reference pages and the definitions."""
    yield from documents(data / "corpus")
    yield from pages(data / "encyclopedia")
    yield from definitions(vocabulary)
