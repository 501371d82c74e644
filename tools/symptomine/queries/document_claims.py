"""All that one stored document claims."""

from symptomine.extraction.claims import Association, QualifierRow
from symptomine.library import Library
from symptomine.literature.table_text import tables_in, tables_left_out
from symptomine.queries.citations import quote_key
from symptomine.queries.stored_document import find_stored
from symptomine.store.rows import Search, Stored

_MOST_NAMED = 10


def claims_of(
    library: Library, id: str, search: Search
) -> tuple[list[Association], list[QualifierRow], list[str]]:
    """The claims in the order of the text, the frequencies that they state, and notes.

    A pair has its clearest quote, and also every sentence or row that gives it a frequency.
    """
    stored = find_stored(library, id)
    if stored.retracted:
        return [], [], ["The paper is retracted, so none of its claims is evidence."]
    id, index = stored.document.id, library.index
    claims = [row for row in index.claims([id]) if row.stance != "unrelated" or search.stance]
    frequencies = index.frequencies_in([id])
    quotes = {quote_key(row): row for row in (*(f.quote for f in frequencies), *claims)}
    asked = [
        row
        for row in sorted(quotes.values(), key=lambda row: (row.finding_start, row.disease))
        if row.disease in (search.diseases or [row.disease])
        and row.finding in (search.findings or [row.finding])
        and search.stance in (None, row.stance)
    ]
    rejected = library.decisions.rejected(None, {row.disease for row in asked})
    kept = [
        row
        for row in asked
        if (row.disease, row.finding, row.document) not in rejected
        and (row.disease, row.finding, "") not in rejected
    ]
    rows = [row for row in kept if row.standing in search.scope.standings]
    notes = ["Pairs and quotes that a person has rejected are left out."] * (kept != asked)
    notes += ["Claims on animals or cells need include_preclinical."] * (rows != kept)
    if not rows:
        notes.append("No claim was found. That does not show that the paper makes none.")
    return rows, frequencies, notes + _on_tables(stored, list(quotes.values()))


def _on_tables(stored: Stored, claims: list[Association]) -> list[str]:
    document = stored.document
    if not document.body:
        return ["Only the title and abstract are stored."] * (document.source == "literature")
    quoted = [row.finding_start for row in claims if row.in_table]
    silent = [
        table.label
        for table in tables_in(document.text, len(document.text) - len(document.body))
        if not any(table.title.start < start < table.end for start in quoted)
    ]
    notes = [f"Left out: {note}." for note in tables_left_out(document.body)[:_MOST_NAMED]]
    if silent:
        more = " and more" * (len(silent) > _MOST_NAMED)
        notes.append(f"No claim was read from: {', '.join(silent[:_MOST_NAMED])}{more}.")
    return notes
