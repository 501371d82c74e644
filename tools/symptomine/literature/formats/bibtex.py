"""BibTeX and BibLaTeX, one entry at a time. bibtexparser splits it, and pylatexenc reads TeX."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from symptomine.literature.document import Broken, Document, Record
from symptomine.literature.formats.fields import reason_for
from symptomine.literature.formats.tagged import Tags, ris_document
from symptomine.literature.limits import MAX_NESTING

# Scopus and JabRef write a few lines of their own above the first entry.
BIBTEX_START = re.compile(
    r"(?im)^[ \t\ufeff]*@(?:\w+\s*[{(][^\n=]{0,200},\s*[\w-]+\s*=|string\s*[{(]\s*\w+\s*=)"
)
_BLOCK_START = re.compile(r"[ \t\ufeff]*@\w+\s*[{(]")
# The fields that map to each RIS tag. Google Scholar and Zotero leave a PMID in a link or a note.
_NAMES = {
    "TI": "title", "AB": "abstract", "PM": "pmid pubmed_id pubmed-id pubmedid", "C2": "pmcid pmc",
    "DO": "doi", "UR": "url", "PY": "year", "DA": "date", "JF": "journal journaltitle",
    "T2": "booktitle", "M3": "type document_type", "U1": "note annote extra",
    "KW": "keywords", "N1": "note",
}  # fmt: skip
_STRAY_FIELD = re.compile(r"(?im)^[ \t,]*(?:title|abstract)\s*=")
_SIGN = re.compile(r'\\.|[{}"#=]')
_PROSE = ("TI", "AB", "JF", "T2")
# Exports leave these bare, though in TeX "%" would hide the rest of an abstract.
_BARE_SIGN = re.compile(r"(?<!\\)(?:[%&#]|\$(?=\d[\d,.]*(?:\s|$)))")
_MACROS = {"textless": "<", "textgreater": ">", "le": "≤", "ge": "≥", "textquotesingle": "'"}

# Its faults are reported as broken records.
logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)


def read_bibtex(lines: Iterable[str], file: str) -> Iterator[Record]:
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import Entry, ImplicitComment, ParsingFailedBlock, String

    strings: dict[str, str] = {}
    for line, text in _pieces(lines):
        for block in parse_string(text, parse_stack=[]).blocks:
            # An entry that repeats a field, as Scopus's do, comes inside a failed block.
            read = block.ignore_error_block if isinstance(block, ParsingFailedBlock) else block
            try:
                if read is None:
                    raise ValueError("the entry is cut short, or a brace or a comma is missing")
                if isinstance(read, ImplicitComment) and _STRAY_FIELD.search(read.comment):
                    raise ValueError('fields stand outside any entry; an "@" or a brace is missing')
                if isinstance(read, String):
                    strings[read.key.lower()] = _value(read.value, strings)
                elif isinstance(read, Entry):
                    yield _document({f.key.lower(): _value(f.value, strings) for f in read.fields})
            except ValueError as error:
                yield Broken(file, line + (block.start_line or 0), reason_for(error))


def _pieces(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Cut the file at each line that opens a block, so that it streams."""
    start, piece = 1, list[str]()
    for number, line in enumerate(lines, 1):
        if _BLOCK_START.match(line):
            yield start, "".join(piece)
            start, piece = number, []
        piece.append(line.lstrip("\ufeff"))
    yield start, "".join(piece)


def _value(written: str, strings: dict[str, str]) -> str:
    """Join the parts between "#" signs. Each is in braces or quotation marks, or is a bare word."""
    parts, start, depth, is_quoted = [], 0, 0, False
    for sign in _SIGN.finditer(f"{written}#"):
        depth += (sign[0] == "{") - (sign[0] == "}")
        is_quoted ^= sign[0] == '"' and not depth
        if depth > MAX_NESTING:
            raise ValueError(f"its braces are nested over {MAX_NESTING} deep")
        if sign[0] == "=" and not (depth or is_quoted):
            raise ValueError("a comma is missing between two of the entry's fields")
        if sign[0] == "#" and not (depth or is_quoted):
            parts.append(written[start : sign.start()].strip())
            start = sign.end()
    # A stray quotation mark leaves the last part open.
    parts += [written[start:].strip()] * (start <= len(written))
    texts = (p[1:-1] if p.startswith(("{", '"')) else strings.get(p.lower(), p) for p in parts)
    return " ".join("".join(texts).split())


def _document(fields: dict[str, str]) -> Document:
    tags: Tags = defaultdict(list)
    for tag, names in _NAMES.items():
        values = (fields[name] for name in names.split() if name in fields)
        tags[tag] = [_without_tex(v) if tag in _PROSE else re.sub(r"[{}\\]", "", v) for v in values]
    if fields.get("eprinttype", "").lower() in ("pubmed", "pmid"):
        tags["PM"].append(fields.get("eprint", ""))
    tags["KW"] = [word.strip() for words in tags["KW"] for word in re.split("[,;]", words)]
    return ris_document(tags)


def _without_tex(text: str) -> str:
    if "\\" not in text and "$" not in text:
        return re.sub("[{}]", "", text)
    # Before a number, a tilde means "about" and not a space.
    text = re.sub(r"(?<=[ (])~(?=\d)", "∼", _BARE_SIGN.sub(r"\\\g<0>", text))
    try:
        return " ".join(_tex_reader().latex_to_text(text).split())
    except (LookupError, AttributeError, TypeError, RecursionError):
        # pylatexenc fails on some macros that lack an argument, and the words are still good.
        return re.sub(r"\\[A-Za-z]*|[{}]", "", text)


@cache
def _tex_reader() -> Any:
    from pylatexenc import latex2text

    context = latex2text.get_default_latex_context_db()
    macros = [latex2text.MacroTextSpec(name, text) for name, text in _MACROS.items()]
    context.add_context_category("signs", macros=macros, prepend=True)
    return latex2text.LatexNodes2Text(context)
