"""What the index holds."""

from dataclasses import asdict
from importlib.metadata import version

from pydantic import Field

from symptomine.index.entries import analysis_version
from symptomine.index.protocol import FORMAT_VERSION
from symptomine.library import Library
from symptomine.queries.notes import count
from symptomine.queries.tool import Arguments, Result, Tool
from symptomine.relations.stance import model_version
from symptomine.vocabulary.cache import CREDIT, SOURCES, vocabulary_version


class CorpusStatus(Arguments):
    pass


class Status(Result):
    documents: int = Field(description="Without the built-in definitions.")
    definitions: int
    sentences: int
    retracted: int
    preclinical: int
    without_year: int
    first_year: int | None
    last_year: int | None
    outdated: int = Field(description="Analysed by another vocabulary or model than today's.")
    versions: dict[str, str]
    notes: list[str]


def corpus_status(library: Library, arguments: CorpusStatus) -> Status:
    census = library.index.census(analysis_version())
    notes = []
    if not census.documents:
        notes.append(
            "Only the built-in definitions are indexed. Add papers with `symptomine ingest PATH`."
        )
    if census.outdated:
        notes.append(f"Ingest the files again to re-analyse {count(census.outdated, 'document')}.")
    return Status(
        **asdict(census),
        versions={
            "symptomine": version("symptomine"),
            "index_format": str(FORMAT_VERSION),
            "vocabulary": vocabulary_version(),
            "model": model_version(),
            **SOURCES,
        },
        notes=[*notes, CREDIT],
    )


TOOL = Tool(
    corpus_status,
    CorpusStatus,
    Status,
    "Describe the index",
    "Use to see how much literature the answers rest on, and the vocabulary and model versions.",
)
