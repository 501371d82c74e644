"""One export, from one state of the index."""

import codecs
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, Literal, TypeVar, get_args

from symptomine.errors import SymptomineError
from symptomine.export import hpoa, table, writers
from symptomine.export.output_files import replacing
from symptomine.export.subsets import Only, subset_of
from symptomine.export.table import Listed, Row, Selection
from symptomine.library import Library
from symptomine.literature.document import Document
from symptomine.progress import Progress, silent
from symptomine.ranking.profile import DiseaseProfile

Format = Literal["csv", "xlsx", "jsonl", "hpoa"]
T = TypeVar("T")
_WRITERS = {"csv": writers.write_csv, "xlsx": writers.write_xlsx, "jsonl": writers.write_jsonl}


def format_of(output: Path) -> Format:
    formats: dict[str, Format] = {f".{name}": name for name in get_args(Format)}
    if format := formats.get(output.suffix.lower()):
        return format
    raise SymptomineError(f"End the output's name in {', '.join(formats)}, or give the format.")


@contextmanager
def output_file(output: Path, format: Format) -> Iterator[BinaryIO]:
    with replacing(output) as file:
        if format == "csv":
            file.write(codecs.BOM_UTF8)  # Without it, Excel takes the file for a Windows code page.
        yield file


@dataclass
class Exported:
    versions: dict[str, str]
    diseases: int
    rows: int = 0
    cited: int = 0
    # Each name with its message.
    unknown: dict[str, str] = field(default_factory=dict)
    ambiguous: dict[str, str] = field(default_factory=dict)
    duplicate: dict[str, str] = field(default_factory=dict)
    obsolete: dict[str, str] = field(default_factory=dict)
    no_findings: list[str] = field(default_factory=list)
    # Findings that phenotype.hpoa has no term or no reference for.
    left_out: int = 0


def export(
    library: Library,
    listed: Sequence[Listed],
    selection: Selection,
    format: Format,
    file: BinaryIO,
    ris: BinaryIO | None = None,
    quotes: bool = True,
    progress: Progress = silent,
    only: Collection[Only] = (),
) -> Exported:
    with library.index.snapshot():
        cited = set[str]()
        done = Exported(table.stamp_of(library), sum(not item.problem for item in listed))

        def each() -> Iterator[Listed]:
            for number, item in enumerate(listed):
                progress(f"Exporting: {number:,} of {len(listed):,} diseases")
                before = done.rows
                yield item
                if item.is_obsolete:
                    done.obsolete[item.query] = item.message
                if item.problem:
                    getattr(done, item.problem)[item.query] = item.message
                elif done.rows == before:
                    done.no_findings.append(item.query)

        def counted(row: T, is_finding: bool = True) -> T:
            done.rows += is_finding
            return row

        if format == "hpoa":
            annotations = hpoa.HpoaRows(library, listed, selection, only)
            lines = (counted(row) for item in each() for row in annotations.rows_of(item, cited))
            writers.write_hpoa(file, annotations.header | done.versions, lines)
            done.left_out = annotations.left_out
        else:
            rows = (row for item in each() for row in _rows(library, item, selection, only, cited))
            columns = [name for name in table.COLUMNS if quotes or name not in table.QUOTED]
            stamped = (counted(row | done.versions, "rank" in row) for row in rows)
            _WRITERS[format](file, columns, stamped)
        done.cited = len(cited)
        if ris:
            writers.write_ris(ris, _documents(library, sorted(cited)))
    return done


def _rows(
    library: Library, item: Listed, selection: Selection, only: Collection[Only], cited: set[str]
) -> Iterator[Row]:
    if not only or item.problem or not item.disease:
        return table.rows_of(library, item, selection, cited)
    profile = DiseaseProfile(
        library, item.disease, selection.scope.stored, selection.include_subtypes
    )
    return table.rows_of(library, item, selection, cited, set(subset_of(library, profile, only)))


def _documents(library: Library, ids: list[str]) -> Iterator[Document]:
    for start in range(0, len(ids), 500):
        some = ids[start : start + 500]
        found = {id: stored.document for id, stored in library.index.stored(some).items()}
        # A pack has no titles. A reference manager can look them up by the PMID.
        cited = library.index.cited(some).values()
        found |= {d.id: Document(d.id, source=d.source, year=d.year) for d in cited}
        yield from (found[id] for id in some)
