"""A paper as a cluster's records: one for itself, one for each sentence and one for each pair."""

from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Iterator

from symptomine.extraction.claims import AnalysedDocument, Association, Comention, QualifierRow
from symptomine.extraction.clarity import clarity
from symptomine.store.cjk_spacing import searchable
from symptomine.store.cluster.connection import Json
from symptomine.store.cluster.versions import all_of, any_of
from symptomine.store.compression import pack, packed, unpack, unpacked
from symptomine.store.packed_document import PackedDocument
from symptomine.store.rows import Filed, Scope, Stored, checksum_of, grouped_details

STORED = ("document", "record", "revised", "study", "standing")
FILED = (*STORED, "digest", "added", "rows")
_SEARCHED = ("disease", "finding", "stance", "standing", "probability", "confidence")


def owner_of(kind: str, key: object) -> str:
    return f"{kind} {key}"


def of_kind(kind: str, *conditions: Json) -> Json:
    return all_of({"term": {"kind": kind}}, *conditions)


def within(scope: Scope) -> Json:
    years = {"range": {"year": {"gte": scope.from_year or 0, "lte": scope.to_year or 9999}}}
    chosen = any_of("source", scope.sources), any_of("standing", scope.standings)
    return all_of(*chosen, *[years] * scope.has_years)


def records_of(filed: Filed) -> Iterator[tuple[str, Json]]:
    """Each with its name among the paper's records."""
    entry, retracted, document = filed.entry, filed.retracted, filed.entry.document
    common = {"document": document.id, "source": document.source, "year": document.year}
    whole = document.text
    texts = [searchable(whole[start:end]) for start, end in entry.sentences]
    concepts, comentions = defaultdict(list), defaultdict(list)
    for concept, number in entry.mentions:
        concepts[number].append(concept)
    for comention in entry.comentions:
        comentions[comention.disease].append(comention)
    rows = entry.preclinical, entry.mentions, entry.associations, entry.details, entry.comentions
    paper = {
        "kind": "paper",
        "digest": entry.digest,
        "analysis": entry.digest.partition(":")[0],
        "checksum": checksum_of(entry.digest),
        "revised": document.revised,
        "added": filed.added,
        "study": entry.study,
        "standing": entry.standing(retracted),
        "sentences": len(texts),
        "named": list({concept for concept, _ in entry.mentions}),
        "named_in_people": list({c for c, n in entry.mentions if n not in entry.preclinical}),
        "record": b64encode(pack(document, entry.sentences)).decode(),
        # All that the other records are made from, so that a change of one field needs no others.
        "rows": b64encode(packed(rows)).decode(),
    }
    yield "paper", common | paper
    for number, text in enumerate(texts):
        sentence = {"kind": "sentence", "sentence": number, "text": text}
        standing = entry.standing(retracted, number)
        yield str(number), common | sentence | {"concepts": concepts[number], "standing": standing}
    for row in entry.associations:
        row = row._replace(standing="retracted") if retracted else row
        pair = {
            "kind": "pair",
            # As `Search.without` names it: in this document, and in any.
            "pair": [f"{row.disease} {row.finding} {id}" for id in (document.id, "")],
            "text": texts[row.sentence],
            "row": row,
            **{name: getattr(row, name) for name in _SEARCHED},
            "clarity": clarity(row),
        }
        yield f"{row.disease} {row.finding}", common | pair
    for group, details in () if retracted else grouped_details(entry.details).items():
        record = dict(zip(("disease", "is_frequency", "finding"), group, strict=True))
        yield f"details {group}", record | {"kind": "details", "rows": details}
    for disease, found in comentions.items():
        record = {"kind": "comentions", "disease": disease, "document": document.id}
        yield f"{disease} comentions", record | {"rows": found}


def cited_records(pack: str, document: PackedDocument) -> Iterator[tuple[str, Json]]:
    """A pack's document is one record for itself and one for each claim."""
    digests = [digest for digest in (document.doi, document.title) if digest]
    about = {"document": document.id, "pack": pack, "digests": digests}
    yield "cited", about | {"kind": "cited", "key": document.id, "value": (pack, document)}
    for row in document.citations():
        fields = {name: getattr(row, name) for name in (*_SEARCHED, "document", "source", "year")}
        claim = {"kind": "citation", "row": row, "clarity": clarity(row)}
        yield f"{row.disease} {row.finding}", fields | claim


def stored_from(paper: Json) -> Stored:
    document, sentences = unpack(b64decode(paper["record"]), paper["revised"])
    return Stored(document, paper["study"], paper["standing"] == "retracted", sentences)


def filed_from(paper: Json) -> Filed:
    stored = stored_from(paper)
    preclinical, mentions, associations, details, comentions = unpacked(b64decode(paper["rows"]))
    entry = AnalysedDocument(
        stored.document,
        stored.study,
        paper["digest"],
        stored.sentences,
        set(preclinical),
        [(concept, number) for concept, number in mentions],
        [Association(*row) for row in associations],
        list(map(QualifierRow.from_json, details)),
        list(map(Comention._make, comentions)),
    )
    return Filed(entry, stored.retracted, paper["added"])
