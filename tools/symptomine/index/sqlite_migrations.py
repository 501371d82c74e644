"""Bring an embedded index from one format to the next. The caller holds the transaction."""

import sqlite3

from symptomine.index.sqlite_layout import unpack
from symptomine.index.sqlite_writer import SqliteLedger
from symptomine.literature.editions import aliases_of

# By the format that they start from. They restate their tables, since schema.sql moves on.
_STEPS = {
    1: """
        ALTER TABLE withdrawn RENAME TO marks;
        ALTER TABLE documents ADD COLUMN revised TEXT NOT NULL DEFAULT '';
        ALTER TABLE associations ADD COLUMN in_body INTEGER NOT NULL DEFAULT 0;
        CREATE TABLE aliases (
            alias TEXT, id TEXT, doi TEXT NOT NULL, PRIMARY KEY (alias, id)
        ) WITHOUT ROWID;
        CREATE TABLE attachments (name TEXT PRIMARY KEY, content BLOB NOT NULL);
        CREATE TABLE comentions (
            disease TEXT, finding TEXT, document TEXT NOT NULL, sentence INTEGER,
            disease_start INTEGER NOT NULL, disease_end INTEGER NOT NULL,
            finding_start INTEGER NOT NULL, finding_end INTEGER NOT NULL,
            supports INTEGER NOT NULL, classifier TEXT, related INTEGER, key INTEGER,
            PRIMARY KEY (disease, key, finding, sentence)
        ) WITHOUT ROWID;
        CREATE INDEX comentions_by_key ON comentions (key)""",
}


def migrate(db: sqlite3.Connection, format: int) -> None:
    # One at a time, because `executescript` would commit the transaction.
    for statement in _STEPS[format].split(";"):
        db.execute(statement)
    if format == 1:
        ledger = SqliteLedger(db)
        for (record,) in db.execute("SELECT record FROM texts"):
            document = unpack(record)
            ledger.add_aliases(document.id, document.doi, aliases_of(document))
    db.execute(f"PRAGMA user_version = {format + 1}")
