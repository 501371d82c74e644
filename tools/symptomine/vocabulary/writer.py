"""The compiled file's tables, written on a second thread while the compiler works on."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path

_SCHEMA = """
CREATE TABLE version (declared TEXT);
CREATE TABLE concepts (id TEXT PRIMARY KEY, finding TEXT, fields TEXT) WITHOUT ROWID;
CREATE TABLE ids (id TEXT, rank INT, concept TEXT, PRIMARY KEY (id, rank, concept)) WITHOUT ROWID;
CREATE TABLE replaced (id TEXT PRIMARY KEY, concept TEXT) WITHOUT ROWID;
CREATE TABLE refusals (id TEXT PRIMARY KEY, fields TEXT) WITHOUT ROWID;
CREATE TABLE parents (child TEXT, parent TEXT, PRIMARY KEY (child, parent)) WITHOUT ROWID;
CREATE TABLE names (key TEXT, rank INT, concept TEXT, name TEXT,
                    PRIMARY KEY (key, rank, concept)) WITHOUT ROWID;
CREATE TABLE phrases (signature INT, spelling TEXT, rank INT, concept TEXT, roots TEXT,
                      fillers TEXT, PRIMARY KEY (signature, spelling)) WITHOUT ROWID;
CREATE TABLE signatures (sorted BLOB);
CREATE TABLE abbreviations (short TEXT COLLATE NOCASE, concept TEXT, share REAL);
CREATE TABLE genes (symbol TEXT PRIMARY KEY, concept TEXT, diseases TEXT) WITHOUT ROWID;
CREATE TABLE definitions (concept TEXT PRIMARY KEY, text TEXT);
CREATE TABLE curated (source TEXT PRIMARY KEY, block TEXT);
"""
# An index is made after its table is filled, which is quicker than keeping it up to date.
_INDEXES = {
    "concepts": "by_finding ON concepts (finding)",
    "parents": "children ON parents (parent)",
    "names": "names_of ON names (concept)",
    "abbreviations": "by_short ON abbreviations (short)",
}
_SETTINGS = "PRAGMA journal_mode = OFF; PRAGMA cache_size = -16000;"

Rows = Iterable[tuple[object, ...]]


@contextmanager
def table_writer(path: Path) -> Iterator[Callable[[str, Rows], None]]:
    """A function that fills one table. Of two rows with the same key, the first is kept."""
    writes: list[Future[None]] = []
    with closing(sqlite3.connect(path, check_same_thread=False)) as db, db:
        db.executescript(_SETTINGS + _SCHEMA)
        with ThreadPoolExecutor(1) as thread:

            def write(table: str, rows: Rows) -> None:
                writes.append(thread.submit(_fill, db, table, list(chain.from_iterable(rows))))

            yield write
        for finished in writes:
            finished.result()


def _fill(db: sqlite3.Connection, table: str, values: list[object]) -> None:
    """Each statement takes many rows, since the thread waits for Python's lock after each one."""
    width = len(db.execute(f"SELECT * FROM {table}").description)
    row = f"({','.join('?' * width)})"
    step = min(db.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER), 32_000) // width * width
    for start in range(0, len(values), step):
        part = values[start : start + step]
        marks = ",".join([row] * (len(part) // width))
        db.execute(f"INSERT OR IGNORE INTO {table} VALUES {marks}", part)
    if table in _INDEXES:
        db.execute(f"CREATE INDEX {_INDEXES[table]}")
