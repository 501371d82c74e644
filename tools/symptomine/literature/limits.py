"""Limits on the size of files and records. Each is far above what real files need."""

import io
from collections.abc import Callable
from typing import Any, BinaryIO

from symptomine.unpacking import check_expansion

# A PubMed record with 5,000 authors has 3 MB, and a long article in JATS 10 MB.
MAX_RECORD_BYTES = 64_000_000
# A PDF or a workbook cannot be streamed, so its limit is on the whole file.
MAX_WHOLE_FILE = 500_000_000
MAX_NESTING = 100
# A table in a paper. A cell may span no more rows or columns than a table may have.
MAX_TABLE_ROWS, MAX_TABLE_COLUMNS = 2000, 200
# These count characters, with a spanning cell once for each place that it fills.
MAX_TABLE_TEXT, MAX_TEXT_OF_TABLES = 200_000, 600_000


class Metered(io.RawIOBase):
    """A stream that fails once too many bytes are read without a record being completed."""

    def __init__(self, stream: BinaryIO, packed_position: Callable[[], int] | None = None) -> None:
        self._stream, self._packed_position = stream, packed_position
        self.limit = MAX_RECORD_BYTES
        self._total = self._at_last_record = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = self._stream.read(len(buffer))
        buffer[: len(chunk)] = chunk
        self._total += len(chunk)
        if self._total - self._at_last_record > self.limit:
            raise ValueError(f"a record is over {self.limit // 10**6} MB")
        if self._packed_position:
            check_expansion(self._total, self._packed_position())
        return len(chunk)

    def record_ended(self) -> None:
        self._at_last_record = self._total
