"""Files and folders of documents. The content decides the format, not the name."""

import gzip
import io
import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO, cast

from symptomine.errors import SymptomineError
from symptomine.literature.document import MAX_TEXT, Broken, Document, Record
from symptomine.literature.jsonl import read_jsonl
from symptomine.literature.pubmed_xml import read_pubmed_xml

_GZIP = b"\x1f\x8b"


def list_files(paths: Iterable[Path]) -> list[Path]:
    """Folders are walked in name order, the order of PubMed's updates, without hidden files."""
    files = []
    for path in paths:
        if path.is_dir():
            files += sorted(
                file
                for file in path.rglob("*")
                if file.is_file()
                and not any(p.startswith(".") for p in file.relative_to(path).parts)
            )
        elif path.exists():
            files.append(path)
        else:
            raise SymptomineError(f"No such file or folder: {path}")
    return files


def read_records(paths: Iterable[Path]) -> Iterator[Record]:
    for path in list_files(paths):
        try:
            for record in _read_file(path):
                if isinstance(record, Document) and len(record.text) > MAX_TEXT:
                    yield Broken(str(path), None, f"{record.id} is over {MAX_TEXT:,} characters")
                else:
                    yield record
        except (OSError, EOFError, zlib.error, UnicodeError) as error:
            yield Broken(str(path), None, f"cannot be read to its end: {error}")


def _read_file(path: Path) -> Iterator[Record]:
    with ExitStack() as stack:
        file = stack.enter_context(path.open("rb"))
        packed = file.peek(2).startswith(_GZIP)
        stream = stack.enter_context(gzip.GzipFile(fileobj=file)) if packed else file
        head = stream.peek(4096)
        encoding = json.detect_encoding(head)
        opening = head.decode(encoding, "ignore").lstrip()
        if not head:
            yield Broken(str(path), None, "the file is empty")
        elif opening.startswith("<"):
            yield from read_pubmed_xml(cast(BinaryIO, stream), str(path))
        elif any(line.startswith("{") for line in opening.splitlines()[:20]) or not opening:
            # Undecodable bytes spoil only their own line, which is then reported.
            text = io.TextIOWrapper(cast(BinaryIO, stream), encoding, "surrogateescape")
            yield from read_jsonl(text, str(path))
        else:
            yield Broken(str(path), None, "neither JSON Lines (one object a line) nor PubMed XML")
