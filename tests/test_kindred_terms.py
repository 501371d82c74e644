"""A finding is kindred to the curated terms that a curator would take as covering it."""

import pytest

from symptomine.curation.kindred_terms import KindredTerms


@pytest.mark.parametrize(
    ("finding", "curated", "is_kindred"),
    [
        ("hip pain", "arthralgia", True),
        ("hip pain", "knee pain", False),
        ("reduced hematocrit", "hemolytic anemia", True),
        ("anemia", "reduced hematocrit", False),
        ("abnormal facial shape", "short philtrum", True),
        ("abnormal facial shape", "carious teeth", False),
        ("severe global developmental delay", "intellectual disability", True),
        ("abdominal pain", "arthralgia", False),
    ],
)
def test_a_term_covers_only_its_own_findings(vocabulary, finding, curated, is_kindred):
    id, term = (vocabulary.by_name(name)[0].finding_id for name in (finding, curated))
    assert KindredTerms(vocabulary, {term}).of(id) == ({term} if is_kindred else set())
