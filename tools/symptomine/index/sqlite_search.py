"""Sentence search in the embedded index."""

import sqlite3

from symptomine.index.rows import Association, Passage, Search
from symptomine.index.sqlite_layout import (
    ANY_OF,
    ASSOCIATION_COLUMNS,
    SENTENCE_BITS,
    SENTENCE_MASK,
    as_list,
    searchable,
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


def _as_query(wanted: Search) -> str:
    """The one place where a user's words meet FTS5's syntax: each becomes a quoted string."""

    def quoted(phrases: tuple[str, ...]) -> list[str]:
        return ['"' + searchable(phrase).replace('"', '""') + '"' for phrase in phrases]

    def joined(parts: list[str], strictly: bool) -> str:
        return f"({(' AND ' if strictly and not wanted.loosely else ' OR ').join(parts)})"

    clauses = [
        joined([joined(quoted(clause.phrases), True), *quoted(clause.synonyms)], False)
        for clause in wanted.clauses
    ]
    return joined(clauses, True)


def _pairs(wanted: Search) -> tuple[str, str, list[str], str]:
    conditions, values = [within(wanted.scope, "a")], []
    source, order = "associations a", f"a.{'confidence' if wanted.stance else 'probability'} DESC"
    if wanted.clauses:
        source = f"""passages p CROSS JOIN associations a INDEXED BY associations_by_key
            ON a.key = p.rowid >> {SENTENCE_BITS} AND a.sentence = p.rowid & {SENTENCE_MASK}"""
        conditions.append("passages MATCH ?")
        values.append(_as_query(wanted))
        order = f"p.rank, {order}"
    for column, allowed in (
        ("disease", wanted.diseases),
        ("finding", wanted.findings),
        ("stance", (wanted.stance,) if wanted.stance else ()),
    ):
        if allowed:
            # The plus has each match's few rows filtered, not looked up for every subtype.
            conditions.append(f"{'+' * bool(wanted.clauses)}a.{column} {ANY_OF}")
            values.append(as_list(allowed))
    source += f" WHERE {' AND '.join(conditions)}"
    return ASSOCIATION_COLUMNS, source, values, f"{order}, a.document, a.disease, a.finding"


def _sentences(wanted: Search) -> tuple[str, str, list[str], str]:
    concepts = wanted.diseases or wanted.findings
    naming = f"SELECT DISTINCT passage FROM mentions WHERE concept {ANY_OF}"
    conditions = [within(wanted.scope, "d")]
    if wanted.clauses:
        passage, source, order = "p.rowid", "passages p", "p.rank"
        conditions.append("passages MATCH ?")
        values = [_as_query(wanted)]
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
