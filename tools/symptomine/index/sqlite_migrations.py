"""Bring an embedded index from one format to the next. The caller holds the transaction."""

import json
import sqlite3

from symptomine.index.packing import document_of, pack
from symptomine.index.rows import checksum_of
from symptomine.index.sqlite_layout import SENTENCE_BITS
from symptomine.index.sqlite_writer import SqliteLedger
from symptomine.index.wording import searchable
from symptomine.literature.editions import aliases_of

# By the format that they start from. They restate their tables, since schema.sql moves on.
_STEPS = {
    1: """
        ALTER TABLE withdrawn RENAME TO marks;
        ALTER TABLE documents ADD COLUMN revised TEXT NOT NULL DEFAULT '';
        ALTER TABLE associations ADD COLUMN in_body INTEGER NOT NULL DEFAULT 0;
        CREATE TABLE details (
            disease TEXT, is_frequency INTEGER, key INTEGER, is_retracted INTEGER NOT NULL,
            rows TEXT NOT NULL, PRIMARY KEY (disease, is_frequency, key)
        ) WITHOUT ROWID;
        CREATE INDEX details_by_key ON details (key);
        CREATE TABLE reviews (id INTEGER PRIMARY KEY, review TEXT NOT NULL);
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
    2: """
        ALTER TABLE documents ADD COLUMN added REAL NOT NULL DEFAULT 0;
        ALTER TABLE documents ADD COLUMN checksum INTEGER NOT NULL DEFAULT 0;
        UPDATE documents SET checksum = checksum_of(digest);
        UPDATE texts SET record = packed(record, spans);
        ALTER TABLE texts DROP COLUMN spans;
        CREATE INDEX associations_by_finding ON associations (finding, stance, key)""",
}


def migrate(db: sqlite3.Connection, format: int) -> None:
    db.create_function("checksum_of", 1, checksum_of)
    db.create_function("packed", 2, _packed)
    # One at a time, because `executescript` would commit the transaction.
    for statement in _STEPS[format].split(";"):
        db.execute(statement)
    if format == 1:
        ledger = SqliteLedger(db)
        for key, record, spans in db.execute("SELECT * FROM texts"):
            document = document_of(json.loads(record))
            if searchable(document.text) != document.text:
                _split_characters(db, key, document.text, json.loads(spans))
            ledger.add_aliases(document.id, document.doi, aliases_of(document))
    db.execute(f"PRAGMA user_version = {format + 1}")


def _packed(record: str, spans: str) -> bytes:
    return pack(document_of(json.loads(record)), json.loads(spans))


def _split_characters(db: sqlite3.Connection, key: int, text: str, spans: list[list[int]]) -> None:
    """Format 1 indexed a run of Chinese characters as one word."""
    for number, (start, end) in enumerate(spans):
        passage, sentence = (key << SENTENCE_BITS) + number, text[start:end]
        query = "INSERT INTO passages (passages, rowid, text) VALUES (?, ?, ?)"
        db.execute(query, ("delete", passage, sentence))
        db.execute(
            "INSERT INTO passages (rowid, text) VALUES (?, ?)", (passage, searchable(sentence))
        )
