"""has_symptom(disease, condition, symptom), from the qualifiers attached at ingest."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from symptomine.extraction.claims import QualifierRow
from symptomine.extraction.clarity import is_clear
from symptomine.ranking.profile import DiseaseProfile
from symptomine.ranking.quotes import clarity_for, papers_of
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.spelling import name_key


class Triple(NamedTuple):
    finding: Concept
    # The clearest first, and one for each document.
    details: list[QualifierRow]
    papers: int


def triples_of(
    vocabulary: Vocabulary, profile: DiseaseProfile, details: Iterable[QualifierRow]
) -> list[Triple]:
    """Those with a clear quote, the best attested first."""
    grouped: dict[tuple[str, str], dict[str, QualifierRow]] = defaultdict(dict)
    own_words = set(name_key(profile.disease.name).split())
    # Hemochromatosis type 2 is also called juvenile hemochromatosis.
    onsets = {
        f"{name.split()[0].lower()} onset" for name in vocabulary.exact_names(profile.disease)
    }
    for detail in sorted(
        details, key=lambda d: (-clarity_for(d.quote, profile.disease.id), d.quote[:3], d[1:3])
    ):
        row = detail.quote
        # "Late-onset" says nothing new of late-onset Pompe disease.
        is_new = not set(name_key(detail.label).split()) - {"form"} <= own_words
        if is_new and detail.label not in onsets and profile.typical([row.disease]):
            grouped[row.finding, detail.label].setdefault(row.document, detail)
    triples = []
    for (id, _), by_document in grouped.items():
        found, finding = list(by_document.values()), vocabulary.known(id)
        if finding and is_clear(found[0].quote) and finding not in profile.kin:
            triples.append(Triple(finding, found, len(papers_of(d.quote for d in found))))
    return sorted(
        triples,
        key=lambda t: (
            # A complication's course is worth less here than a symptom's.
            -len(t.details) * (0.5 if t.finding.kind == "disease" else 1),
            -t.details[0].quote.probability,
            t.finding.finding_id,
            t.details[0].label,
        ),
    )
