"""Document ids as people and programs write them."""

import re

_PMID = re.compile(
    r"(?:pmid[:\s]*|(?:https?://)?pubmed\.ncbi\.nlm\.nih\.gov/)?0*([1-9][0-9]{0,9})(?:\.0+|/)?",
    re.IGNORECASE,
)
_DOI = re.compile(r"(?:doi[:\s]*|(?:https?://)?(?:dx\.)?doi\.org/)?(10\.\d+/\S+)", re.IGNORECASE)


def as_pmid(value: object) -> str | None:
    found = _PMID.fullmatch(str(value).strip())
    return f"PMID:{found[1]}" if found else None


def as_doi(value: str) -> str:
    """The bare DOI in lower case, since DOIs ignore case; empty if this is none."""
    found = _DOI.fullmatch(value.strip())
    return found[1].lower() if found else ""


def document_id(value: str) -> str:
    """The stored form of a PMID or DOI. Any other id is kept as it is."""
    doi = as_doi(value)
    return as_pmid(value) or (f"DOI:{doi}" if doi else value.strip())
