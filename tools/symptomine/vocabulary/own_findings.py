"""The findings that HPO lacks, which have ids of ours and a place in HPO's hierarchy."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from symptomine.vocabulary.concept import OWN_PREFIX, Term


class OwnFinding(NamedTuple):
    """A row of data/findings.toml, which explains the fields."""

    name: str
    kind: Literal["symptom", "sign", "test", "lab"]
    parent: str
    synonyms: list[str]


def own_terms(findings: Mapping[str, OwnFinding], newer: Iterable[Term]) -> Iterator[Term]:
    """The findings as terms. One that a newer HPO has taken up gives way to HPO's term."""
    adopted = {t.name.lower(): t.id for t in newer if t.id.startswith("HP:") and not t.is_obsolete}
    for id, finding in findings.items():
        successor = adopted.get(finding.name.lower(), "")
        yield Term(
            id,
            finding.name,
            parents=[finding.parent],
            is_obsolete=bool(successor),
            replaced_by=successor,
        )


def broader_term(term: Term, terms: Mapping[str, Term]) -> str | None:
    """The HPO term that a text names too when it names this finding of ours.

    Biliary colic is abdominal pain. A parent such as "Abnormal heart sound" only files a finding.
    """
    while term.id.startswith(OWN_PREFIX):
        if not term.parents or term.parents[0] not in terms:
            return None
        term = terms[term.parents[0]]
    is_class = term.name.startswith(("Abnormal", "Atypical")) or term.name.endswith(" symptom")
    return None if is_class else term.id
