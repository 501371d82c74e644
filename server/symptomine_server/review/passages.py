"""The abstract, paragraph or table that a quote stands in."""

from symptomine.errors import SymptomineError
from symptomine.literature.table_text import tables_in
from symptomine_server.review.call import Call, Json


def passage(call: Call) -> Json:
    stored, offset = call.library.index.document(call.name("document")), call.number("offset")
    if stored is None:
        raise SymptomineError("That paper is no longer in the index.")
    document, text = stored.document, stored.document.text
    start = len(document.title) + 1
    end = start + len(document.abstract)
    if offset > end:
        start, end = text.rfind("\n\n", 0, offset) + 2, f"{text}\n\n".find("\n\n", offset)
    return {
        "title": document.title,
        "journal": document.journal,
        "start": start,
        "text": text[start:end],
        "table": _table(text[start:end], offset - start),
    }


def _table(paragraph: str, offset: int) -> Json | None:
    if not (table := next(tables_in(paragraph), None)):
        return None
    return {
        "title": table.title.text,
        "headings": table.headings(),
        "rows": [row.cells for row in table.rows],
        "quoted": next((n for n, row in enumerate(table.rows) if row.start == offset), None),
        "footnotes": [note.text for note in table.footnotes],
    }
