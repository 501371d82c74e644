"""All the evidence on one finding, with what a person has decided about each piece of it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TypeVar

from symptomine.conditions.pooling import pool, studies_of
from symptomine.curation.phenotypes import phenotypes_of
from symptomine.extraction.claims import Association, QualifierRow
from symptomine.extraction.clarity import is_clear
from symptomine.library import Library
from symptomine.queries.citations import Cited, cite
from symptomine.ranking import verdicts
from symptomine.ranking.profile import DiseaseProfile
from symptomine.ranking.quotes import clarity_for
from symptomine.store.decisions import corrected
from symptomine.store.reviews import detail_of, waiting
from symptomine.store.rows import Citation
from symptomine.vocabulary.resolution import resolve_finding
from symptomine_server.review.call import Call, Json
from symptomine_server.review.names import disease_of, term_of
from symptomine_server.review.reviews import shown
from symptomine_server.review.worklist import profile_of

T = TypeVar("T")
# A section gives this many, with its total, unless the argument `all` names it.
_AT_FIRST = 20


def finding(call: Call) -> Json:
    library, vocabulary = call.library, call.library.vocabulary
    profile = profile_of(library, disease_of(call))
    concept = resolve_finding(vocabulary, call.name("finding"))
    id, whole = concept.finding_id, str(call.given.get("all", "")).split(",")
    cards = _Cards(library, profile, id)

    def section(name: str, items: Sequence[T], card: Callable[[T], Json]) -> Json:
        wanted = items if name in whole else items[:_AT_FIRST]
        return {name: {"total": len(items), "cards": list(map(card, wanted))}}

    rows = library.index.associations(profile.family, [id], packs=True)
    rows = sorted(filter(profile.scope.admits, rows), key=cards.order)
    stances = verdicts.by_stance([row for row in rows if not isinstance(row, Citation)])
    others = [*stances["hedged"], *stances["treatment_effect"], *stances["unrelated"]]
    cited = {r.document: r for r in rows if isinstance(r, Citation) and r.stance != "unrelated"}
    frequencies = cards.details(frequencies=True)
    studies = studies_of(profile, id)
    review = profile.decisions.on_pair(profile.disease.id, id)
    return {
        "disease": {"id": profile.disease.id, "name": profile.disease.name},
        "finding": {"id": id, "name": concept.finding_name, "plain_name": concept.plain_name},
        "subject": cards.pair,
        "review": review and shown(library, review),
        "can_be_judged": any(stances.values()),
        "proposals": [
            shown(library, each)
            for each in waiting(library.reviews)
            if (each.disease, each.symptom) == (profile.disease.id, id)
        ],
        "sections": section("supports", _by_paper(stances["supports"]), cards.quote)
        | section("negated", _by_paper(stances["negated"]), cards.quote)
        | section("others", _by_paper(others), cards.quote)
        | section("frequencies", frequencies, cards.detail)
        | section("conditions", cards.details(frequencies=False), cards.detail)
        | section("cited", list(cited.values()), cards.citation),
        "plot": [cards.point(detail) for detail in frequencies],
        "pooled": pool(studies)._asdict() if len(studies) > 1 else None,
        "unfetched": [document for document in cited if document.startswith("PMID:")],
        "rows": [
            {
                name: getattr(row, name)
                for name in ("references", "evidence", "frequency", "onset", "sex")
            }
            | {"term": term_of(vocabulary, row.hpo_id)}
            for row in phenotypes_of(profile, id)
            if row.reviews
        ],
    }


def _by_paper(rows: list[Association]) -> list[list[Association]]:
    papers = defaultdict(list)
    for row in rows:
        papers[row.document].append(row)
    return list(papers.values())


class _Cards:
    """A card's `subject` comes back with a decision on it, and names the very sentence."""

    def __init__(self, library: Library, profile: DiseaseProfile, finding: str) -> None:
        self._library, self._profile, self._finding = library, profile, finding
        self._decisions, self._disease = profile.decisions, profile.disease.id
        self.pair = {"disease": self._disease, "symptom": finding}

    def order(self, row: Association) -> tuple[float, str, str]:
        """No decision changes it."""
        return -clarity_for(row, self._disease), row.document, row.disease

    def details(self, frequencies: bool) -> list[QualifierRow]:
        """Each figure or condition of each sentence once, the largest studies first."""
        rows = self._library.index.details(self._profile.family, frequencies, self._finding)
        rows = [row for row in rows if self._profile.scope.admits(row.quote)]
        rows.sort(key=lambda row: (row.label, -(row.total or 0), *self.order(row.quote)))
        distinct: dict[object, QualifierRow] = {}
        for row in rows:
            distinct.setdefault((row.quote.document, row.quote.sentence, detail_of(row)), row)
        return list(distinct.values())

    def quote(self, rows: list[Association]) -> Json:
        """One paper. Its rows on several subtypes may have different sentences."""
        [row] = self._profile.clearest(rows, 1)
        review = self._decisions.on_quote(row, self._disease)
        further = {other.sentence: other for other in rows if other.sentence != row.sentence}
        return self._card(row) | {
            "review": review and shown(self._library, review),
            "further": [e.model_dump(mode="json") for e in cite(self._library, further.values())],
            "is_doubtful": row.stance == "supports" and not is_clear(row),
        }

    def detail(self, row: QualifierRow) -> Json:
        """A rejected paper or quote takes its figures and conditions with it."""
        card, kind = self._card(row.quote), "frequency" if row.type == "frequency" else "condition"
        gone = self._decisions.rejection_of(row.quote, self._disease)
        review = gone if gone and gone.document else self._decisions.on_detail(row)
        return card | {
            "subject": card["subject"] | {kind: detail_of(row)},
            "review": review and shown(self._library, review),
            "detail": {"kind": kind, "label": detail_of(row), "start": row.start, "end": row.end},
            "count": f"{row.n}/{row.total}" if row.n is not None and row.total else None,
            "is_of_some": kind == "frequency"
            and (bool(row.label) or row.quote.disease != self._disease),
        }

    def point(self, row: QualifierRow) -> Json:
        review = self._decisions.on_detail(row)
        figure, subtype = corrected(row, review), self._library.vocabulary.known(row.quote.disease)
        is_direct = self._profile.is_direct(row.quote)
        return {
            **{name: getattr(figure, name) for name in ("percent", "n", "total")},
            "document": row.quote.document,
            "year": row.quote.year,
            "group": row.label or (subtype.name if subtype and not is_direct else None),
            "is_rejected": not self._profile.admits(row.quote)
            or bool(review and not review.accepts),
        }

    def citation(self, row: Association) -> Json:
        return Cited.of(self._library, row, self._disease).model_dump(mode="json")

    def _card(self, row: Association) -> Json:
        [quote] = cite(self._library, [row])
        return {
            "quote": quote.model_dump(mode="json") | {"study": row.study},
            "subject": self.pair | {"document": row.document, "sentence": quote.sentence},
        }
