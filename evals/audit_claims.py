"""The claims that an audit draws from: all that the product says of some diseases."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from symptomine.library import Library
from symptomine.queries.catalogue import TOOLS
from symptomine.queries.citations import Evidence, cite
from symptomine.ranking.pair import PairEvidence
from symptomine.ranking.profile import DiseaseProfile
from symptomine.store.rows import Scope
from symptomine.vocabulary.concept import Concept

# A line with at most this many papers has few quotes to choose from.
_FEW_PAPERS = 3
_FIRST_NEW = 20
_PAPERS = Scope(("literature",))


class Claim(NamedTuple):
    kind: str
    disease: str
    finding: str
    # The figure, the group or the condition, if the claim has one.
    detail: str = ""
    quotes: tuple[Evidence, ...] = ()

    @property
    def key(self) -> tuple[str, ...]:
        places = " ".join(f"{quote.document}@{quote.start}" for quote in self.quotes)
        return self.kind.partition(",")[0], *self[1:4], places


def ask(library: Library, name: str, **arguments: object) -> Any:
    return TOOLS[name].run(library, TOOLS[name].parse(arguments))


def listed_claims(library: Library, disease: Concept) -> Iterator[Claim]:
    """Only the typical lines use more than the stored papers."""
    papers = {"disease": disease.id, "source": "literature"}
    for line in ask(library, "find_symptoms", disease=disease.id, quotes=0).symptoms:
        yield Claim("typical line", disease.name, line.name)
    for line in ask(library, "find_symptoms", **papers).symptoms:
        yield (quote := Claim("first quote", disease.name, line.name, "", (line.evidence[0],)))
        if line.papers <= _FEW_PAPERS:
            yield quote._replace(kind="first quote, few papers")
        if groups := line.evidence[0].groups:
            yield quote._replace(kind="group", detail=", ".join(groups))
    for row in ask(library, "find_conditions", **papers, limit=100).conditions:
        yield Claim("condition", disease.name, row.symptom.name, row.condition, (row.evidence[0],))


def new_claims(library: Library, disease: Concept) -> Iterator[Claim]:
    """The first findings that papers add to HPO's annotations, each with its clearest quotes."""
    asked = {"disease": disease.id, "source": "literature", "group": "new", "limit": _FIRST_NEW}
    profile = DiseaseProfile(library, disease, _PAPERS, True)
    for line in ask(library, "compare_with_curated", **asked).new:
        quotes = cite(library, profile.quotes(line.id, 2))
        yield Claim("new finding", disease.name, line.name, "", tuple(quotes))


def stated_claims(library: Library, disease: Concept) -> Iterator[Claim]:
    """Frequencies, negations and hedges of the disease itself."""
    for stated in library.index.details([disease.id], True):
        if _PAPERS.admits(stated.quote):
            figure = f"{stated.percent:g}% of {stated.label or 'all the patients'}"
            finding = library.vocabulary.concept(stated.quote.finding).finding_name
            yield Claim(
                "frequency", disease.name, finding, figure, (*cite(library, [stated.quote]),)
            )
    for row in library.index.associations([disease.id], None, ["negated", "hedged"]):
        if _PAPERS.admits(row):
            finding = library.vocabulary.concept(row.finding).finding_name
            yield Claim(row.stance, disease.name, finding, "", (*cite(library, [row]),))


def disputed(library: Library) -> Iterator[Claim]:
    """Every such verdict on a pair that two papers negate, with the papers that object."""
    negated = Counter(row[:2] for row in library.index.associations(None, None, ["negated"]))
    for (disease_id, id), papers in sorted(negated.items()):
        disease, finding = map(library.vocabulary.concept, (disease_id, id))
        if papers < 2:
            continue
        asked = {"disease": disease_id, "symptom": id, "source": "literature"}
        if ask(library, "explain_association", **asked).verdict == "disputed":
            pair = PairEvidence(library, DiseaseProfile(library, disease, _PAPERS, True), finding)
            quotes = cite(library, pair.objections)
            yield Claim("disputed", disease.name, finding.finding_name, "", tuple(quotes))
