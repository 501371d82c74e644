"""The default ranking: a disease's findings in the order of their learned scores."""

from dataclasses import dataclass, field, replace
from math import log

import numpy as np

from symptomine.counting.records import DIRECT
from symptomine.extraction.manifest import LONE_SURE_AT
from symptomine.library import Library
from symptomine.ranking.features import by_the_vocabulary, features_of
from symptomine.ranking.near_duplicates import grouped, same_in_general
from symptomine.ranking.profile import DiseaseProfile
from symptomine.ranking.scorer import Scorer, shipped_scorer
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.roles import BEDSIDE, usual_role

# A list with this many findings that several documents support needs no filling.
_WELL_SUPPORTED, _SEVERAL = 5, 3
_PAGE, _AT_THE_BEDSIDE = 10, 3


@dataclass(slots=True)
class Candidate:
    finding: Concept
    # Its place in the features of its `Ranking`.
    place: int
    score: float
    # Those that support it or a narrower form.
    papers: int
    inherited_papers: int
    # It has no clear quote or citation, no curator has given it, and no person has accepted it.
    is_doubtful: bool
    # A stored sentence can be shown for it. Otherwise a pack or a curator backs it.
    is_quoted: bool = True
    # One case report is all that backs it.
    is_anecdote: bool = False
    # Near-duplicates that it stands for.
    folded: list[Concept] = field(default_factory=list)


class Ranking:
    def __init__(
        self, library: Library, profile: DiseaseProfile, scorer: Scorer | None = None
    ) -> None:
        self._vocabulary, self._scorer = library.vocabulary, scorer or shipped_scorer()
        counts = profile.counts
        listable = {
            place: finding
            for place, id in enumerate(counts.findings)
            if (finding := library.vocabulary.known(id))
            and finding.finding_id == id
            and not finding.is_vague
            and finding not in profile.kin
        }
        places, findings = np.fromiter(listable, np.int64), list(listable.values())
        self.features = features_of(library, profile, places)
        # Rounded, so that a tie is one on every processor.
        scores = (1 / (1 + np.exp(-self._scorer.log_odds(self.features)))).round(10)
        order = np.argsort(-scores, kind="stable")
        documents = counts.with_narrower_forms()
        is_lone_and_unsure = (documents == 1) & (counts.best_probabilities() < LONE_SURE_AT)
        is_lone_and_unsure &= counts.documents(papers_only=True) == 1
        has_a_clear_row = counts.rows(clear=True) > 0
        columns = (
            counts.with_narrower_forms(papers_only=True),
            counts.with_narrower_forms(DIRECT, papers_only=True),
            has_a_clear_row & ~is_lone_and_unsure & ~counts.usual_treatment_effects(),
            counts.rows(clear=True, stored=True),
            counts.rows(stored=True),
            (documents == 1) & (counts.documents(study="case_report") == 1),
        )
        accepted = profile.decisions.accepted(profile.disease.id)
        # The best first.
        self.candidates: list[Candidate] = []
        for place, score, papers, direct, clear, clear_quotes, quotes, is_one_case in zip(
            order.tolist(),
            scores[order].tolist(),
            *(column[places[order]].tolist() for column in columns),
            strict=True,
        ):
            id = findings[place].finding_id
            is_vouched_for = id in accepted or id in profile.curated
            is_doubtful = not (clear or is_vouched_for)
            is_quoted = bool(quotes if is_doubtful or id in accepted else clear_quotes)
            support = papers, papers - direct, is_doubtful, is_quoted
            is_anecdote = is_one_case and not is_vouched_for
            self.candidates.append(Candidate(findings[place], place, score, *support, is_anecdote))
        is_solid = (documents >= _SEVERAL) & has_a_clear_row
        self._is_full = is_solid[places].sum() + len(profile.curated) >= _WELL_SUPPORTED

    def is_left_out(self, candidate: Candidate) -> bool:
        """Whether it is listed only on request."""
        return candidate.is_doubtful or (candidate.is_anecdote and self._is_full)

    def listed(
        self, include_doubtful: bool = False, require_quote: bool = False
    ) -> list[Candidate]:
        """One line for each group of near-duplicates."""
        kept = (c for c in self.candidates if include_doubtful or not self.is_left_out(c))
        groups = grouped(self._vocabulary, (c for c in kept if c.is_quoted or not require_quote))
        for shown, *others in groups:
            shown.folded = [other.finding for other in others]
        return self._with_its_presentation([group[0] for group in groups])

    def _with_its_presentation(self, lines: list[Candidate]) -> list[Candidate]:
        """The first page has some symptoms or signs, if the disease's references give any.

        Papers on type 2 diabetes are about its complications, and would crowd out thirst. A line
        that is lifted takes the score of the first that it passes.
        """
        bedside, others = [], []
        for number, line in enumerate(lines):
            if usual_role(self._vocabulary, line.finding.finding_id) not in BEDSIDE:
                others.append(number)
            elif number < _PAGE or self.features["study.own_reference"][line.place]:
                bedside.append(number)
            if len(bedside) == _AT_THE_BEDSIDE:
                break
        if len(others) <= _PAGE - _AT_THE_BEDSIDE:
            return lines
        passed = others[_PAGE - _AT_THE_BEDSIDE]
        lifted = [number for number in bedside if number > passed]
        return [
            *lines[:passed],
            *(replace(lines[number], score=lines[passed].score) for number in lifted),
            *(line for number, line in enumerate(lines[passed:], passed) if number not in lifted),
        ]

    def contributions(self, candidate: Candidate) -> dict[str, float]:
        """Each group of features' term of the log-odds. A lift for its role counts as `kind`."""
        parts = self._scorer.parts(self.features, candidate.place)
        lift = log(candidate.score / (1 - candidate.score)) - sum(parts.values())
        return parts | {"kind": parts["kind"] + lift}


def warm_up(library: Library) -> None:
    """Work out what rankings need of the vocabulary, so that all answers after it are quick."""
    vocabulary = library.vocabulary
    vocabulary.preload()
    with library.index.snapshot():
        ids, totals = library.counts.numbering.ids, library.counts.totals(packs=True)
    for id in filter(vocabulary.known, ids):
        vocabulary.ancestors(id)
        vocabulary.descendants(id)
    for number in np.flatnonzero(totals.supported + totals.defined).tolist():
        if vocabulary.known(id := ids[number]):
            by_the_vocabulary(vocabulary, id)
            same_in_general(vocabulary, id)
