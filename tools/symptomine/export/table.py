"""Diseases and their findings in long form: one row for each pair."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from symptomine.errors import SymptomineError
from symptomine.export.disease_lists import MAX_DISEASES
from symptomine.extraction.claims import Association
from symptomine.library import Library
from symptomine.queries.citations import Cited, Evidence
from symptomine.queries.corpus_status import CorpusStatus, corpus_status
from symptomine.queries.listed_symptom import Symptom
from symptomine.ranking.learned import Candidate, Ranking
from symptomine.ranking.profile import DiseaseProfile
from symptomine.ranking.quotes import MAX_QUOTES
from symptomine.store.rows import Scope
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.resolution import candidates, obsolete_note, resolve_disease

COLUMNS = (
    "query", "status", "disease_id", "disease", "disease_papers", "rank", "symptom_id", "symptom",
    "kind", "score", "papers", "inherited_papers", "share_of_papers", "curated",
    "frequency_percent", "frequency_n", "frequency_total", "frequency_studies", "review",
    "reviewed_by", "reviewed_on", "documents", "document", "url", "year", "quote_disease", "quote",
    "disease_named_in", "note", "corpus", "model", "vocabulary", "symptomine",
    "role", "curated_in", "curated_frequency",
)  # fmt: skip
QUOTED = ("quote", "disease_named_in")
_STAMPED = ("corpus", "model", "vocabulary", "symptomine")

Row = dict[str, object]


class Listed(NamedTuple):
    """A line of the user's list."""

    query: str
    disease: Concept | None
    problem: Literal["unknown", "ambiguous", "duplicate"] | None = None
    message: str = ""

    @property
    def is_obsolete(self) -> bool:
        """Whether the query is an obsolete id, and `disease` its successor."""
        return bool(self.message) and not self.problem


class Selection(NamedTuple):
    scope: Scope
    include_subtypes: bool
    # This is the most findings to list for each disease, or None for all.
    limit: int | None
    require_quote: bool = False


def resolve(library: Library, names: Sequence[str]) -> list[Listed]:
    if not names or len(names) > MAX_DISEASES:
        raise SymptomineError(f"The list must name from 1 to {MAX_DISEASES:,} diseases.")
    listed, seen = [], dict[str, str]()
    for name in dict.fromkeys(names):
        try:
            disease = resolve_disease(library.vocabulary, name[:300])
        except SymptomineError as error:
            senses = sum(
                concept.is_disease for concept in candidates(library.vocabulary, name[:300])
            )
            listed.append(Listed(name, None, "ambiguous" if senses > 1 else "unknown", str(error)))
            continue
        if (first := seen.setdefault(disease.id, name)) == name:
            listed.append(
                Listed(name, disease, None, obsolete_note(library.vocabulary, name) or "")
            )
        else:
            listed.append(Listed(name, disease, "duplicate", f"'{name}' is the same as '{first}'."))
    return listed


def stamp_of(library: Library) -> dict[str, str]:
    versions = corpus_status(library, CorpusStatus()).versions
    return {name: versions[name] for name in _STAMPED}


def _ranked(
    ranking: Ranking, require_quote: bool, wanted: set[str] | None
) -> list[tuple[int | None, Candidate]]:
    """Each finding with its place in `find_symptoms`, which a folded one shares with its line."""
    lines = list(enumerate(ranking.listed(require_quote=require_quote), 1))
    if wanted is None:
        return [*lines]
    ranks = {f.finding_id: rank for rank, line in lines for f in (line.finding, *line.folded)}
    kept = [
        (ranks.get(candidate.finding.finding_id), candidate)
        for candidate in ranking.candidates
        if candidate.finding.finding_id in wanted and (candidate.is_quoted or not require_quote)
    ]
    return sorted(kept, key=lambda pair: pair[0] or len(lines) + 1)


def rows_of(
    library: Library,
    item: Listed,
    selection: Selection,
    cited: set[str],
    wanted: set[str] | None = None,
) -> Iterator[Row]:
    """Yield a disease's rows, and add the documents that they quote to `cited`.

    A name with no findings still gets one row, which says why. With `wanted`, only the findings
    with those ids get rows, even where they are near-duplicates.
    """
    about: Row = {"query": item.query, "status": item.problem, "note": item.message or None}
    if item.disease:
        about |= {"disease_id": item.disease.id, "disease": item.disease.name}
    if item.problem or not item.disease:
        yield about
        return
    profile = DiseaseProfile(library, item.disease, selection.scope, selection.include_subtypes)
    found = _ranked(Ranking(library, profile), selection.require_quote, wanted)[: selection.limit]
    about |= {"disease_papers": profile.papers, "status": "thin" if profile.is_thin else "ok"}
    if not found and wanted is None:
        note = f"{item.message} No clear quote here. That is not absence.".lstrip()
        yield about | {"status": "no_findings", "note": note}
    for rank, candidate in found:
        finding, quotes = candidate.finding.finding_id, []
        if candidate.is_quoted:
            quotes = profile.sure_quotes(finding, MAX_QUOTES) or profile.quotes(finding, 1)
        citations = filter(profile.is_sure, profile.citations(finding, MAX_QUOTES))
        sources = [*quotes, *citations][:MAX_QUOTES]
        symptom = Symptom.quoting(library, profile, candidate, quotes[:1])
        cited.update(documents := [row.document for row in sources])
        ranked = {
            "rank": rank,
            "share_of_papers": round(symptom.papers / max(1, profile.papers), 4),
            "documents": ";".join(documents),
        }
        if quotes:
            first = _quoted(symptom.evidence[0])
        else:
            first = _only_cited(library, item, sources[0]) if sources else _only_curated(item)
        yield about | _cells(symptom) | first | ranked


def _cells(symptom: Symptom) -> Row:
    pooled, curated = symptom.pooled_frequency, [s.frequency or "" for s in symptom.curated_in]
    review = symptom.review or next((quote.review for quote in symptom.evidence), None)
    return {
        "symptom_id": symptom.id,
        "symptom": symptom.name,
        **symptom.model_dump(
            include={"kind", "role", "score", "papers", "inherited_papers", "curated"}
        ),
        **{
            f"frequency_{n}": getattr(pooled, n, None) for n in ("percent", "n", "total", "studies")
        },
        "curated_in": ";".join(source.id for source in symptom.curated_in) or None,
        "curated_frequency": ";".join(curated) if any(curated) else None,
        "review": review and ("accepted" if symptom.review else "quote accepted"),
        "reviewed_by": review and review.by,
        "reviewed_on": review and review.date,
    }


def _quoted(quote: Evidence) -> Row:
    cells = quote.model_dump(include={"document", "url", "year", "disease_named_in"})
    return cells | {"quote_disease": quote.disease, "quote": quote.sentence}


def _only_cited(library: Library, item: Listed, row: Association) -> Row:
    citation = Cited.of(library, row, asked="")
    note = f"{item.message} Cited by a pack: the sentence is not stored.".lstrip()
    cells = citation.model_dump(include={"document", "url", "year"})
    return cells | {"quote_disease": citation.disease, "note": note}


def _only_curated(item: Listed) -> Row:
    return {"note": f"{item.message} From HPO's curators: no sentence here gives it.".lstrip()}
