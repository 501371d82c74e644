"""Read a GA4GH phenopacket, of schema 1 or 2 in JSON, as the arguments of `find_diseases`."""

import json
import re
from collections.abc import Iterator
from typing import Any

from symptomine.decoding import decoded
from symptomine.errors import SymptomineError

MAX_BYTES = 20_000_000
_DURATION = re.compile(r"P(?:([\d.]+)Y)?(?:([\d.]+)M)?(?:([\d.]+)W)?(?:([\d.]+)D)?(?:T.*)?")
_PER_YEAR = 1, 12, 52.18, 365.25
_DISMISSED = ("REJECTED", "BENIGN", "LIKELY_BENIGN")


def read_phenopacket(content: bytes) -> dict[str, Any]:
    """Of a family, the proband is read. A diagnosis in the file is ignored."""
    if len(content) > MAX_BYTES:
        raise SymptomineError(f"A phenopacket may have at most {MAX_BYTES:,} bytes.")
    try:
        packet = json.loads(decoded(content), object_hook=_with_plain_keys)
    except (ValueError, RecursionError) as error:
        raise SymptomineError(f"The phenopacket is not JSON: {error}.") from error
    try:
        packet = packet.get("phenopacket", packet)
        if "members" in packet:
            raise SymptomineError("The file holds a cohort. Give one patient's phenopacket.")
        found = _arguments(packet.get("proband", packet))
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise SymptomineError("The file does not have the fields of a phenopacket.") from error
    if not found["symptoms"]:
        raise SymptomineError("The phenopacket has no observed phenotypic feature.")
    return found


def _with_plain_keys(fields: dict[str, Any]) -> dict[str, Any]:
    """Protobuf's JSON allows both `phenotypicFeatures` and `phenotypic_features`, and nulls."""
    return {k.replace("_", "").lower(): value for k, value in fields.items() if value is not None}


def _arguments(packet: dict[str, Any]) -> dict[str, Any]:
    present: list[str] = []
    absent: list[str] = []
    for feature in packet.get("phenotypicfeatures", []):
        is_absent = feature.get("excluded") or feature.get("negated")
        (absent if is_absent else present).append(feature["type"]["id"])
    subject = packet.get("subject", {})
    seen = subject.get("timeatlastencounter", {}).get("age", {})
    age = seen.get("iso8601duration") or subject.get("ageatcollection", {}).get("age")
    return {
        "symptoms": list(dict.fromkeys(present)),
        "absent": list(dict.fromkeys(absent)),
        "age": _years(age) if age else None,
        "sex": {"FEMALE": "female", "MALE": "male"}.get(subject.get("sex")),
        "genes": list(dict.fromkeys(filter(None, _genes(packet)))),
    }


def _years(duration: str) -> float:
    if not (parts := _DURATION.fullmatch(duration)):
        raise SymptomineError("The phenopacket's age is not an ISO 8601 duration, such as P3Y6M.")
    return sum(float(n or 0) / per for n, per in zip(parts.groups(), _PER_YEAR, strict=True))


def _genes(packet: dict[str, Any]) -> Iterator[str | None]:
    yield from (gene.get("symbol") for gene in packet.get("genes", []))
    for interpretation in packet.get("interpretations", []):
        for found in interpretation.get("diagnosis", {}).get("genomicinterpretations", []):
            variant = found.get("variantinterpretation", {})
            verdicts = (
                found.get("interpretationstatus"),
                variant.get("acmgpathogenicityclassification"),
            )
            if not any(verdict in _DISMISSED for verdict in verdicts):
                gene = found.get("gene") or variant.get("variationdescriptor", {}).get(
                    "genecontext"
                )
                yield gene and gene.get("symbol")
