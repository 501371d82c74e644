"""The findings that `export --only` keeps."""

from collections.abc import Collection
from typing import Literal

from symptomine.curation.comparison import Comparison
from symptomine.curation.phenotypes import phenotypes_of
from symptomine.library import Library
from symptomine.ranking.profile import DiseaseProfile

Only = Literal["accepted", "new"]


def subset_of(library: Library, profile: DiseaseProfile, only: Collection[Only]) -> list[str]:
    """The ids of the findings that meet every condition. New ones come best attested first."""
    disease, decisions = profile.disease.id, profile.decisions
    accepted = {
        review.symptom
        for review in decisions.reviews
        if review.symptom
        and review.accepts
        # A subtype's quote is its parent's too, but a finding is accepted for one disease.
        and (review.disease == disease or (review.document and review.disease in profile.family))
        # A denial gives a row only with a count.
        and (review.stance in (None, "supports") or phenotypes_of(profile, review.symptom))
        and ((pair := decisions.on_pair(disease, review.symptom)) is None or pair.accepts)
    }
    if "new" not in only:
        return sorted(accepted)
    new = (d.finding.finding_id for d in Comparison(library, profile).groups()["new"])
    return [id for id in new if id in accepted or "accepted" not in only]
