"""An open index with its vocabulary: what every query works on."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from filelock import FileLock

from symptomine.errors import SymptomineError
from symptomine.index.entries import Analyser, analysis_version
from symptomine.index.ingest import ingest
from symptomine.index.protocol import Index
from symptomine.index.sqlite import SqliteIndex
from symptomine.literature.document import Document
from symptomine.progress import Progress, silent
from symptomine.settings import Settings
from symptomine.vocabulary.cache import load_vocabulary
from symptomine.vocabulary.lexicon import Vocabulary


@dataclass
class Library:
    index: Index
    vocabulary: Vocabulary

    @cached_property
    def analyser(self) -> Analyser:
        return Analyser(self.vocabulary)


@contextmanager
def storage_errors() -> Iterator[None]:
    """Turn a full disk, a read-only folder or a damaged file into a message."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        reason = (error.strerror if isinstance(error, OSError) else None) or str(error)
        raise SymptomineError(
            f"The index or the cache cannot be used: {reason}. Check the folders that --index, "
            "SYMPTOMINE_INDEX and SYMPTOMINE_CACHE name, and the free space on their disk."
        ) from error


def open_library(settings: Settings, progress: Progress = silent) -> Library:
    """Open the index, setting up whatever is missing. Any number of processes may do so at once."""
    with storage_errors():
        library = Library(SqliteIndex(settings.index), load_vocabulary(settings.cache, progress))
        if not _has_definitions(library):
            progress("Indexing the built-in disease definitions")
            with FileLock(settings.index / "definitions.lock"):
                if not _has_definitions(library):
                    _add_definitions(library, progress)
    return library


def definitions(vocabulary: Vocabulary) -> Iterator[Document]:
    """Mondo's definitions, each under its disease's name."""
    for concept, text in vocabulary.definitions():
        yield Document(concept.id, concept.name, text, "reference")


def _has_definitions(library: Library) -> bool:
    return library.index.setting("definitions") == analysis_version()


def _add_definitions(library: Library, progress: Progress) -> None:
    # In this process: the caller may be a script with no guard against being imported by a worker.
    ingest(
        library.index,
        library.vocabulary,
        definitions(library.vocabulary),
        lambda done: progress(f"Indexing the built-in disease definitions: {done}"),
        workers=1,
    )
    library.index.set_setting("definitions", analysis_version())
