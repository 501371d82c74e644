"""RIS and PubMed format (.nbib), which are both lines of "TAG - value".

rispy reads a file whole, and drops a record that is cut short without a word.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from symptomine.literature.document import Broken, Document, Record
from symptomine.literature.editions import revision
from symptomine.literature.formats.fields import document_from, joined, reason_for, recognised
from symptomine.literature.identifiers import as_doi, as_pmid
from symptomine.literature.markup import without_markup

# A RIS record opens with its TY tag, or with any other tag if an ER line follows.
RIS_START = re.compile(
    r"(?ms)\A.{0,2000}?^\ufeff?(?:(?i:TY)\s{1,2}[-–]\s|(?>[A-Z][A-Z0-9]  - )(?=.*^ER  -))"
)
NBIB_START = re.compile(r"(?m)^\ufeff?PMID[-–]\s*\d")
_RIS_TAG = re.compile(r"([A-Z][A-Z0-9])\s{1,2}[-–](?:\s|$)|([A-Za-z][A-Za-z0-9])  -(?: |$)")
_JOINED = re.compile(r"(?<=^ER  -) ?(?=\ufeff?[A-Z][A-Z0-9]  - )")
_NBIB_TAG = re.compile(r"(?=.{4}[-–])([A-Z]{2,4})\s*[-–](?:\s|$|(?=\d))")
_CITED_PMID = re.compile(r"(?i)\b(?:PMID|PUBMED):? *(\d+)")
_OVID_MEDLINE_LINK = re.compile(r"ovidweb\.cgi\S*&D=(?:med|prem|pmnm|mes)\w*&\S*?AN=(\d{1,8})\b")
# Ovid joins an abstract's parts with commas, which would make one sentence of two.
_OVID_PART = re.compile(r"(?<=[.?]), (?=[A-Z][A-Za-z ,/&]{2,50}: )")
# EndNote keeps PubMed's publication types among its notes, and Ovid the links among its comments.
_RETRACTION_NOTE = re.compile(
    r"Retracted Publication|Retraction of Publication|Retraction (?:in|of):"
)

Tags = dict[str, list[str]]


def read_ris(lines: Iterable[str], file: str) -> Iterator[Record]:
    return _read(lines, file, _RIS_TAG, "TY", _ris)


def read_nbib(lines: Iterable[str], file: str) -> Iterator[Record]:
    return _read(lines, file, _NBIB_TAG, "PMID", _nbib)


def _read(
    lines: Iterable[str],
    file: str,
    tag: re.Pattern[str],
    once: str,
    make: Callable[[Tags], Document],
) -> Iterator[Record]:
    for number, tags in _records(lines, tag, once):
        try:
            yield make(tags)
        except ValueError as error:
            yield Broken(file, number, reason_for(error))


def _records(lines: Iterable[str], tag: re.Pattern[str], once: str) -> Iterator[tuple[int, Tags]]:
    """Yield each record's line and tags. It ends at ER, or where the tag `once` is repeated."""
    start, values, names = 0, list[tuple[str, list[str]]](), set[str]()

    def record() -> tuple[int, Tags]:
        tags = defaultdict(list)
        for name, pieces in values:
            tags[name].append(" ".join(filter(None, pieces)))
        return start, tags

    # When two files are joined, the first one's last line may run into the second's first.
    parts = ((n, part) for n, line in enumerate(lines, 1) for part in _JOINED.split(line))
    for number, line in parts:
        line = line.lstrip("\ufeff").rstrip()
        if found := tag.match(line):
            name = found[found.lastindex or 1].upper()
            if "ER" in names or (name == once and once in names):
                yield record()
                values, names = [], set()
            if not values:
                if name == "ER":
                    continue
                start = number
            names.add(name)
            values.append((name, [line[found.end() :].strip()]))
        elif values:
            values[-1][1].append(line.strip())
    if values:
        yield record()


def _first(tags: Tags, *names: str) -> str:
    return next((value for name in names for value in tags[name] if value), "")


def _ris(tags: Tags) -> Document:
    if not tags["ER"]:
        raise ValueError("the record has no ER line, so it may be cut short")
    return ris_document(tags)


def ris_document(tags: Tags) -> Document:
    """Build a document from RIS tags, which other exports map to. Absent tags are empty lists."""
    links = [link for name in ("UR", "L2") for link in tags[name]]
    dois = (as_doi(value) for value in (*tags["DO"], *tags["DI"], *links, *tags["M3"]))
    pmcid = re.search(r"\bPMC\d+", " ".join(tags["C2"]))
    fields = {
        "title": without_markup(_first(tags, "TI", "T1", "CT")),
        "abstract": _OVID_PART.sub("\n", without_markup(joined(tags["AB"] + tags["N2"]))),
        "body": joined(tags["TX"]),
        "pmid": _pmid_in(tags, links),
        "doi": next(filter(None, dois), ""),
        "pmcid": pmcid[0] if pmcid else "",
        "date": _first(tags, "PY", "Y1", "DA"),
        "journal": _first(tags, "JF", "T2", "JO", "JA"),
        "publication_types": [kind for value in tags["M3"] for kind in value.split(";")],
        # Reference managers keep PubMed's headings as keywords.
        "mesh": [word for word in tags["KW"] if word in ("Animals", "Humans")],
    }
    document = document_from(recognised(fields.items()))
    return replace(document, retraction_link=any(map(_RETRACTION_NOTE.search, tags["N1"])))


def _pmid_in(tags: Tags, links: list[str]) -> str:
    """Find the PMID. RIS has no tag for one, and each database puts it in a different tag."""
    databases = " ".join(tags["DB"] + tags["DP"]).lower()
    places = ["C2"] * ("scopus" in databases) + ["C5"] * ("embase" in databases)
    if re.search("pubmed(?! central)|medline|nlm", databases) and not places:
        places = ["AN"] + ["ID"] * ("ovid" in databases)
    candidates = [value for name in ("PM", *places) for value in tags[name]]
    candidates += [link for link in links if "ncbi.nlm.nih.gov" in link]
    candidates += _CITED_PMID.findall(" ".join(tags["PM"] + tags["AN"] + tags["U1"]))
    candidates += _OVID_MEDLINE_LINK.findall(" ".join(links))
    return next(filter(None, map(as_pmid, candidates)), "")


def _nbib(tags: Tags) -> Document:
    # The SO line ends an article's record, so a record without one may have been cut short.
    if not (tags["SO"] or tags["BTI"]) and tags["OWN"]:
        raise ValueError("the record has no SO line, so it may be cut short")
    dois = (as_doi(value.removesuffix("[doi]")) for value in tags["AID"] + tags["LID"])
    document = document_from(
        {
            "pmid": _first(tags, "PMID"),
            "title": _first(tags, "TI", "TT", "BTI"),
            "abstract": _first(tags, "AB", *["OAB"] * (_first(tags, "OABL") == "eng")),
            "doi": next(filter(None, dois), ""),
            "pmcid": _first(tags, "PMC"),
            # A book's chapter is rewritten in place, so it is as recent as its last revision.
            "date": _first(tags, "DRDT", "CTDT", "DP"),
            "journal": _first(tags, "JT", "BTI"),
            "publication_types": tags["PT"],
            "mesh": tags["MH"],
        }
    )
    return replace(
        document,
        revised=revision(_first(tags, "LR", "DRDT", "DCOM", "DA"), "nbib"),
        retraction_link=bool(tags["RIN"] or tags["ROF"]),
        retracts=_linked(tags["ROF"]),
        other_versions=_linked(tags["UIN"] + tags["UOF"]),
    )


def _linked(citations: list[str]) -> tuple[str, ...]:
    return tuple(f"PMID:{n}" for n in re.findall(r"PMID: *(\d+)", " ".join(citations)))
