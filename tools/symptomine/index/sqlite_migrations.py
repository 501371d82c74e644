"""Bring an embedded index from one format to the next. The caller holds the transaction."""

import sqlite3

# By the format that they start from. They restate their tables, since schema.sql moves on.
_STEPS = {
    1: """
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
    db.execute(f"PRAGMA user_version = {format + 1}")
