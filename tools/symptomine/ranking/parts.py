"""The parts of the default score: what the papers, and the rest of the index, say of a finding."""

from math import log, log1p, sqrt

from symptomine.index.rows import Association, Totals
from symptomine.ranking.dossier import Dossier
from symptomine.ranking.quotes import papers_of
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary

_NEOPLASM = "HP:0002664"
# Priors, as in the whole corpus: the share of pairs that are supported, worth this many pairs.
_BASE_RATE, _PRIOR_PAIRS = 0.25, 4


def parts_of(
    vocabulary: Vocabulary,
    dossier: Dossier,
    finding: Concept,
    rows: list[Association],
    totals: Totals,
) -> dict[str, float]:
    """Names start with their group, as `explain_association` reports them."""
    supporting = [row for row in rows if row.stance == "supports"]
    papers, paired = papers_of(supporting), papers_of(rows)
    direct = [row for row in supporting if dossier.is_direct(row)]
    above = vocabulary.ancestors(finding.finding_id)
    studies = {
        study: len({row.document for row in supporting if row.study == study})
        for study in ("case_report", "review", "trial")
    }
    return {
        "papers.all": log1p(len(papers)),
        "papers.direct": log1p(len(papers_of(direct))),
        "papers.same_sentence": log1p(len(papers_of(r for r in supporting if not r.is_carried))),
        "papers.share": sqrt(len(papers) / (dossier.papers + 5)),
        "papers.mentioning": log1p(len(paired)),
        "papers.repeated": log1p(sum(row.supporting > 1 for row in supporting)),
        "stance.best": max(row.probability for row in supporting),
        "stance.sure": log1p(sum(row.probability**6 for row in supporting)),
        "stance.agreement": (len(papers) + _BASE_RATE) / (len(paired) + 1),
        "specificity.own_share": log((len(papers) + 0.5) / (totals.supported + 1)),
        "specificity.depth": log1p(len(above)),
        "specificity.breadth": log1p(len(vocabulary.descendants(finding.finding_id))),
        "kind.sign_or_symptom": finding.is_sign_or_symptom,
        "kind.lab": finding.kind == "lab",
        "kind.disease": finding.is_disease,
        "kind.neoplasm": _NEOPLASM in above,
        "kind.in_hpo": finding.finding_id.startswith("HP:"),
        "kind.usually_a_symptom": (totals.supported + _BASE_RATE * _PRIOR_PAIRS)
        / (totals.paired + _PRIOR_PAIRS),
        "kind.in_definitions": log1p(totals.defined),
        **{f"study.{study}": log1p(count) for study, count in studies.items()},
    }
