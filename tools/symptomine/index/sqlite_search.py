"""Sentence search in the embedded index."""

import sqlite3

from symptomine.index.rows import Association, Passage, Search
from symptomine.index.sqlite_layout import (
    ANY_OF,
    ASSOCIATION_COLUMNS,
    SENTENCE_BITS,
    SENTENCE_MASK,
    as_list,
    within,
)


def search(db: sqlite3.Connection, wanted: Search) -> tuple[int, list[Passage | Association]]:
    columns, source, values, order = (_pairs if wanted.wants_pairs else _sentences)(wanted)
    total = db.execute(f"SELECT count(*) FROM {source}", values).fetchone()[0]
    rows = db.execute(
        f"SELECT {columns} FROM {source} ORDER BY {order} LIMIT ? OFFSET ?",
        (*values, wanted.limit, wanted.offset),
    )
    return total, [Association(*row) if wanted.wants_pairs else Passage(*row) for row in rows]


def _as_text(phrases: tuple[str, ...]) -> str:
    """The one place where a user's words meet FTS5's syntax: each becomes a quoted string."""
    return " ".join('"' + phrase.replace('"', '""') + '"' for phrase in phrases)


def _pairs(wanted: Search) -> tuple[str, str, list[str], str]:
    conditions, values = [within(wanted.scope, "a")], []
    for column, allowed in (
        ("disease", wanted.diseases),
        ("finding", wanted.findings),
        ("stance", (wanted.stance,) if wanted.stance else ()),
    ):
        if allowed:
            conditions.append(f"a.{column} {ANY_OF}")
            values.append(as_list(allowed))
    if wanted.phrases:
        conditions.append(
            f"""(a.key << {SENTENCE_BITS}) + a.sentence IN
                (SELECT rowid FROM passages WHERE passages MATCH ?)"""
        )
        values.append(_as_text(wanted.phrases))
    sureness = "a.confidence" if wanted.stance else "a.probability"
    order = f"{sureness} DESC, a.document, a.disease, a.finding"
    return ASSOCIATION_COLUMNS, f"associations a WHERE {' AND '.join(conditions)}", values, order


def _sentences(wanted: Search) -> tuple[str, str, list[str], str]:
    concepts = wanted.diseases or wanted.findings
    naming = f"SELECT DISTINCT passage FROM mentions WHERE concept {ANY_OF}"
    conditions = [within(wanted.scope, "d")]
    if wanted.phrases:
        passage, source, order = "p.rowid", "passages p", "p.rank"
        conditions.append("passages MATCH ?")
        values = [_as_text(wanted.phrases)]
        if concepts:
            # The plus keeps SQLite from running the text query once for every mention.
            conditions.append(f"+p.rowid IN ({naming})")
            values.append(as_list(concepts))
    else:
        passage, source, order = "p.passage", f"({naming}) p", "d.year DESC"
        values = [as_list(concepts)]
    if "preclinical" not in wanted.scope.standings:
        conditions.append(f"+{passage} NOT IN preclinical_passages")
    source += f" CROSS JOIN documents d ON d.key = {passage} >> {SENTENCE_BITS}"
    return (
        f"d.id, {passage} & {SENTENCE_MASK}",
        f"{source} WHERE {' AND '.join(conditions)}",
        values,
        f"{order}, d.id, {passage}",
    )
