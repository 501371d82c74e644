"""Create an embedded index, or migrate an older one. The caller holds the transaction."""

import json
import sqlite3
from pathlib import Path

from symptomine.extraction.claims import Association, QualifierRow
from symptomine.extraction.clarity import clarity
from symptomine.store.protocol import FORMAT_VERSION
from symptomine.store.rows import grouped_details


def create(db: sqlite3.Connection) -> None:
    _run(db, "schema.sql")
    _run(db, "schema_4.sql")
    _run(db, "schema_5.sql")
    db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def migrate(db: sqlite3.Connection, format: int) -> None:
    """The counts are made when the library opens."""
    if format < 4:
        _to_format_4(db)
    _run(db, "schema_5.sql")
    db.create_function("clarity_of", -1, lambda *row: clarity(Association(*row)))
    columns = ", ".join(Association._fields)
    for table in ("associations", "citations"):
        db.execute(
            f"UPDATE {table} SET clarity = clarity_of({columns}) WHERE stance != 'unrelated'"
        )
    db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _to_format_4(db: sqlite3.Connection) -> None:
    db.execute("ALTER TABLE associations ADD COLUMN clarity REAL")
    db.execute("DROP TABLE totals")
    db.execute("DROP INDEX details_by_key")
    db.execute("ALTER TABLE details RENAME TO old_details")
    _run(db, "schema_4.sql")
    old = db.execute("SELECT key, is_retracted, rows FROM old_details")
    db.executemany(
        "INSERT INTO details VALUES (?, ?, ?, ?, ?, ?)",
        (
            (*group, key, is_retracted, json.dumps(found))
            for key, is_retracted, rows in old
            for group, found in grouped_details(
                map(QualifierRow.from_json, json.loads(rows))
            ).items()
        ),
    )
    db.execute("DROP TABLE old_details")


def _run(db: sqlite3.Connection, script: str) -> None:
    """One statement at a time, because `executescript` would commit the transaction."""
    for statement in Path(__file__).with_name(script).read_text("utf-8").split(";\n"):
        db.execute(statement)
