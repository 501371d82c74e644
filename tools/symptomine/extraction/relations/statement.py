"""What one sentence says of one disease and one finding."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

from symptomine.extraction.mentions.mention import Mention, Span
from symptomine.extraction.relations.candidates import RelationCandidate

# In order of precedence: a paper takes the first stance that any of its sentences has.
Stance = Literal["supports", "negated", "hedged", "treatment_effect", "unrelated"]


class StatedFrequency(NamedTuple):
    """The share of the disease's patients who have the finding."""

    percent: float
    n: int | None
    total: int | None
    phrase: Span
    # The paper's words for the part of the patients that it counted, or "" if it counted all.
    group: str = ""


class Statement(NamedTuple):
    candidate: RelationCandidate
    finding: Mention
    stance: Stance
    # The probability that the sentence supports the pair, whatever stance was chosen.
    probability: float
    # The probability that the chosen stance is the right one.
    confidence: float
    # Whether, as support, it describes the disease and does not only presuppose the pair.
    describes: bool = True
    frequency: StatedFrequency | None = None

    @property
    def disease(self) -> Mention:
        """The mention of the disease that is nearest to the finding."""
        diseases = self.candidate.diseases
        if len(diseases) == 1:
            return diseases[0]
        return min(diseases, key=lambda m: abs(m.first - self.finding.first))


class StanceModel(Protocol):
    def judge(self, candidates: Sequence[RelationCandidate]) -> list[Statement]:
        """One statement for each finding of each candidate, in order.

        A document's candidates come together. A statement must not depend on other documents.
        """
