"""The embedded index's file: connections to it, transactions, backups and erasure."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock

from symptomine.errors import SymptomineError
from symptomine.store.protocol import FORMAT_VERSION, OLDEST_FORMAT, check_format, new_state
from symptomine.store.sqlite.migration import create, migrate

NAME = "index.sqlite"
_CREATION_LOCK = "create.lock"
_WAIT_FOR_WRITER = 120  # seconds; folding the counts holds the lock for ten or twenty
_CACHE_KB = 60_000
# Checkpoints rewrite the same hot pages, so rarer ones make an ingest much cheaper.
_CHECKPOINT_PAGES = 50_000


class _Thread(threading.local):
    """Tools run in worker threads, and a connection belongs to one."""

    db: sqlite3.Connection | None = None
    # The file as it was when the connection was made.
    opened: os.stat_result
    is_held = False


class SqliteFile:
    def __init__(self, folder: Path) -> None:
        self._path, self._thread = folder.absolute() / NAME, _Thread()
        if folder.is_file():
            raise SymptomineError(
                f"{folder} is a file, and an index is a folder. To use a backup, copy it into an "
                f"empty folder as {NAME}."
            )
        folder.mkdir(parents=True, exist_ok=True)
        with closing(self._connect("rwc")) as db:
            if _format(db) < FORMAT_VERSION:
                _set_up(db, folder)
            check_format(_format(db))

    def _connect(self, mode: str) -> sqlite3.Connection:
        address = f"{self._path.as_uri()}?mode={mode}"
        return sqlite3.connect(address, _WAIT_FOR_WRITER, isolation_level=None, uri=True)

    @property
    def _db(self) -> sqlite3.Connection:
        thread = self._thread
        if thread.db is None:
            thread.opened, db = self._path.stat(), self._connect("rw")
            check_format(_format(db))
            db.executescript(
                f"""PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 0;
                    PRAGMA wal_autocheckpoint = {_CHECKPOINT_PAGES};"""
            )
            thread.db = db
        return thread.db

    @contextmanager
    def connected(self) -> Iterator[None]:
        """A connection that is made in this block ends with it.

        An idle server then holds nothing open. SQLite folds its log into the file when the last
        connection closes, so the file alone is the whole index, and it can be replaced.
        """
        thread = self._thread
        if thread.is_held or thread.db:
            yield
            return
        thread.is_held = True
        try:
            yield
        finally:
            db, thread.db, thread.is_held = thread.db, None, False
            if db:
                db.close()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        with self.connected():
            if self._db.in_transaction:
                yield
                return
            with self._db as db:
                db.execute("BEGIN")
                yield

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._db as db:
            db.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
            db.execute("BEGIN IMMEDIATE")
            changes = db.total_changes
            yield db
            if db.total_changes != changes:
                db.execute("REPLACE INTO settings VALUES ('state', ?)", (new_state(),))
        if not (self._path.exists() and os.path.samestat(self._thread.opened, self._path.stat())):
            raise SymptomineError(
                "The index was replaced or moved during this write, so the index that is there "
                "now does not have it. Run it again."
            )

    def erase_removed(self) -> None:
        # FTS5 only notes a deletion until its segments are merged.
        with self._writing() as db:
            db.execute("INSERT INTO passages (passages) VALUES ('optimize')")
        # Free pages, and the free space within pages, keep what was once there.
        db.execute("VACUUM")
        is_blocked, *_ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if is_blocked:
            raise SymptomineError("Another program is still reading the index as it was.")

    def back_up(self, target: Path) -> None:
        """Write one state of the index to a new file, whatever other processes are doing."""
        with self.snapshot(), closing(sqlite3.connect(target)) as copy:
            self._db.backup(copy)


def is_backup(path: Path) -> bool:
    """Whether a new backup may take this file's place: it is empty, or a database that is
    neither open nor the one that symptomine created in its folder."""
    real = path.resolve()
    is_created = real.name == NAME and real.with_name(_CREATION_LOCK).exists()
    if not path.is_file() or is_created or real.with_name(f"{real.name}-wal").exists():
        return False
    with path.open("rb") as file:
        return file.read(16) in (b"", b"SQLite format 3\0")


def _format(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _set_up(db: sqlite3.Connection, folder: Path) -> None:
    # Switching to WAL does not wait for other connections, so creators take turns.
    with FileLock(folder / _CREATION_LOCK), db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("BEGIN IMMEDIATE")
        if not (found := _format(db)):
            create(db)
        elif OLDEST_FORMAT <= found < FORMAT_VERSION:
            migrate(db, found)
