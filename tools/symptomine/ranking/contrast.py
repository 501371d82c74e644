"""Which findings tell two diseases apart, and which they share."""

from math import sqrt
from typing import NamedTuple

from symptomine.library import Library
from symptomine.ranking.features import curated_share
from symptomine.ranking.learned import Candidate, Ranking
from symptomine.ranking.profile import DiseaseProfile
from symptomine.vocabulary.roles import is_general

# Only the first lines of a disease's list are typical enough of it to decide anything.
_TYPICAL_LINES = 30
# A difference needs several papers, a share this many times the other's, and this z-score.
_FEWEST_PAPERS, _RATIO, _SURE = 3, 2.5, 2.0
# With this many supporting papers, a disease's silence can be tested even if its answer is thin.
_ENOUGH_PAPERS = 30
# Curators' frequencies make a difference if they lie this far apart.
_CURATED_GAP = 0.45
# A list of this many annotations would have any frequent finding.
_FULL_PROFILE = 20


class Side:
    def __init__(self, library: Library, profile: DiseaseProfile) -> None:
        self.profile, self._vocabulary, counts = profile, library.vocabulary, profile.counts
        ranking = Ranking(library, profile)
        self.lines = ranking.listed()[:_TYPICAL_LINES]
        self.known = {c.finding.finding_id: c for c in ranking.candidates if not c.is_doubtful}
        self.total = counts.supporting(papers_only=True)
        papers = counts.with_narrower_forms(papers_only=True)
        self._papers = dict(zip(counts.findings, papers.tolist(), strict=True))
        referenced = counts.with_narrower_forms() > papers
        self._referenced = {id for id, flag in zip(self._papers, referenced, strict=True) if flag}

    def _forms(self, id: str) -> set[str]:
        return {id, *self._vocabulary.descendants(id)}

    def papers_on(self, id: str) -> int:
        """With no paper on the finding itself, those of its narrower forms are summed."""
        if id in self._papers:
            return int(self._papers[id])
        return sum(self._papers[form] for form in self._forms(id) & self._papers.keys())

    def is_referenced(self, id: str) -> bool:
        """Whether a definition or a reference page gives the disease this finding."""
        return not self._referenced.isdisjoint(self._forms(id))

    def share_by_curators(self, id: str) -> float | None:
        curated = self.profile.curated
        return max(
            (curated_share(curated[f]) for f in self._forms(id) & curated.keys()), default=None
        )

    def curators_omit(self, id: str) -> bool:
        """Whether a long list of annotations has nothing broader either."""
        curated = self.profile.curated
        is_long = len(curated) >= _FULL_PROFILE
        return is_long and curated.keys().isdisjoint(self._vocabulary.ancestors(id))


class Contrast(NamedTuple):
    favours_first: list[Candidate]
    favours_second: list[Candidate]
    shared: list[tuple[Candidate, Candidate]]
    # Findings of one disease, where too little is known of the other to tell.
    undecided: list[Candidate]


def contrast(first: Side, second: Side) -> Contrast:
    found = Contrast([], [], [], [])
    lines = [(c, first, second) for c in first.lines] + [(c, second, first) for c in second.lines]
    lines.sort(key=lambda line: -line[0].score)
    placed: set[str] = set()
    for candidate, own, other in lines:
        id = candidate.finding.finding_id
        if id in placed or is_general(candidate.finding) or candidate.finding in other.profile.kin:
            continue
        placed.add(id)
        if _favours(own, other, id):
            (found.favours_first if own is first else found.favours_second).append(candidate)
        elif _favours(other, own, id):
            placed.remove(id)
        elif id in other.known:
            found.shared.append((first.known[id], second.known[id]))
        else:
            found.undecided.append(candidate)
    return found


def _favours(own: Side, other: Side, id: str) -> bool:
    """Silence counts only where the other disease is described well enough to have shown it."""
    ours, theirs = own.share_by_curators(id), other.share_by_curators(id)
    if theirs is not None:
        return ours is not None and ours - theirs >= _CURATED_GAP
    here, there = own.papers_on(id), other.papers_on(id)
    if other.is_referenced(id) and there < 2:
        return False
    if ours and ours >= _CURATED_GAP and not there and other.curators_omit(id):
        return True
    if here < _FEWEST_PAPERS or (other.profile.is_thin and other.total < _ENOUGH_PAPERS):
        return False
    share, other_share = here / own.total, there / other.total
    both = min(1, (here + there) / (own.total + other.total))
    error = sqrt(both * (1 - both) * (1 / own.total + 1 / other.total))
    return share >= _RATIO * other_share and share - other_share >= _SURE * error
