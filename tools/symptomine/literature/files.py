"""Files and folders of documents."""

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, cast

from symptomine.errors import SymptomineError
from symptomine.literature.document import MAX_TEXT, Broken, Document, Origin, Record, Source
from symptomine.literature.editions import is_own_id
from symptomine.literature.formats.detection import HEAD, is_random_access, read_stream, read_whole
from symptomine.literature.formats.fields import reason_for
from symptomine.literature.formats.pdf.reader import Omission
from symptomine.literature.limits import MAX_RECORD_BYTES, MAX_WHOLE_FILE, Metered
from symptomine.literature.table_text import tables_left_out

_GZIP = b"\x1f\x8b"
# Hidden files, Office's locks, and what comes with a download or a mirror of PubMed.
_NOT_DOCUMENTS = re.compile(
    r"(?i)\..*|~\$.*|__MACOSX|thumbs\.db|desktop\.ini|(?:readme|licen[cs]e)(?:\.\w+)?"
    r"|.*\.md5|pubmed\d\dn\d+_stats\.html"
)


def list_files(paths: Iterable[Path]) -> list[Path]:
    """Folders are walked in name order, which is the order of PubMed's updates."""
    files = []
    for path in paths:
        if path.is_dir():
            files += sorted(_walk(path))
        elif path.exists():
            files.append(path)
        else:
            raise SymptomineError(f"No such file or folder: {path}")
    return files


def _walk(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        # A browser saves a page's scripts and frames beside it.
        pages = (
            path.with_name(path.name.removesuffix("_files") + end) for end in (".html", ".htm")
        )
        if _NOT_DOCUMENTS.fullmatch(path.name):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink() and not (
            path.name.endswith("_files") and any(page.exists() for page in pages)
        ):  # fmt: skip
            yield from _walk(path)


def read_records(
    paths: Iterable[Path],
    source: Source | None = None,
    on_omission: Callable[[Omission], None] = lambda _: None,
) -> Iterator[Record]:
    """With a source, every document is taken to be of it."""
    for path in list_files(paths):
        for record in _with_origins(_readable(path, on_omission), path):
            yield (
                replace(record, source=source)
                if source and isinstance(record, Document)
                else record
            )


def _with_origins(records: Iterator[Record], path: Path) -> Iterator[Record]:
    file = str(path.resolve()).encode(errors="backslashreplace").decode()
    opening, own_ids = list(islice(records, 2)), set[str]()
    for record in chain(opening, records):
        if isinstance(record, Document) and not record.id.startswith("PMID:"):
            record = replace(record, origin=Origin(file, len(opening) == 1, record.id in own_ids))
            if is_own_id(record.id):
                own_ids.add(record.id)
        yield record


def _readable(path: Path, on_omission: Callable[[Omission], None]) -> Iterator[Record]:
    """Read a file's records. A fault that ends the file becomes a last, `Broken` record."""
    try:
        for record in _read_file(path):
            if isinstance(record, Omission):
                on_omission(record)
            elif isinstance(record, Document) and len(record.text) > MAX_TEXT:
                yield Broken(str(path), None, f"{record.id} is over {MAX_TEXT:,} characters")
            else:
                if isinstance(record, Document) and (tables := tables_left_out(record.body)):
                    on_omission(Omission(str(path), tables))
                yield record
    except (OSError, EOFError, zlib.error) as error:
        yield Broken(str(path), None, f"cannot be read to its end: {error}", ends_file=True)
    except ValueError as error:
        yield Broken(str(path), None, reason_for(error), ends_file=True)


def _read_file(path: Path) -> Iterator[Record | Omission]:
    with ExitStack() as stack:
        file = stack.enter_context(path.open("rb"))
        if file.peek(2).startswith(_GZIP):
            unpacked = cast(BinaryIO, stack.enter_context(gzip.GzipFile(fileobj=file)))
            meter = Metered(unpacked, file.tell if file.seekable() else None)
        else:
            meter = Metered(file)
        stream = io.BufferedReader(meter, HEAD)
        head = stream.peek(HEAD)
        is_whole = is_random_access(head)
        meter.limit = MAX_WHOLE_FILE if is_whole else MAX_RECORD_BYTES
        for record in (read_whole if is_whole else read_stream)(stream, head, str(path)):
            meter.record_ended()
            yield record
