"""The stored counts, against counting the rows one by one."""

from collections import Counter
from dataclasses import replace
from math import log2
from random import Random

import pytest

from symptomine.acquisition.ingest import ingest
from symptomine.acquisition.workers import analysed_meanwhile
from symptomine.counting.folding import fold, recount
from symptomine.counting.records import DESCRIBED, DIRECT
from symptomine.curation.reviewing import decide
from symptomine.errors import SymptomineError
from symptomine.extraction.clarity import is_clear
from symptomine.literature.document import Deletion, Document
from symptomine.progress import silent
from symptomine.queries import record_review
from symptomine.ranking.pair import PairEvidence
from symptomine.ranking.profile import DiseaseProfile
from symptomine.ranking.quotes import papers_of
from symptomine.ranking.verdicts import by_stance
from symptomine.settings import Settings
from symptomine.store import journal
from symptomine.store.rows import Scope
from symptomine.vocabulary.resolution import resolve_disease, resolve_finding

DISEASES = "anemia", "iron deficiency anemia", "Fanconi anemia", "gout"
FINDINGS = "cough", "chronic cough", "fever", "fatigue"
FORMS = (
    "{0} is characterized by {1}.",
    "Patients with {0} often had {1}.",
    "Mice with {0} had {1}.",
    "We found that {0} does not cause {1}.",
    "We measured {1} and {0}.",
)


def made_up(random, number):
    sentences = (
        random.choice(FORMS).format(random.choice(DISEASES), random.choice(FINDINGS)).capitalize()
        for _ in range(random.randint(1, 4))
    )
    return Document(
        f"PMID:{number}",
        "A study",
        " ".join(sentences),
        random.choice(["literature"] * 3 + ["reference", "web"]),
        random.choice([None, 1999, 2000, 2007, 2008]),
        publication_types=random.choice([(), ("Review",)]),
        retraction_link=random.random() < 0.05,
    )


def check(library, disease, scope, subtypes):
    profile, index = DiseaseProfile(library, disease, scope, subtypes), library.index
    counts, vocabulary = profile.counts, library.vocabulary
    rows = list(filter(profile.admits, index.associations(profile.family, None, ["supports"])))
    assert counts.findings == sorted({row.finding for row in rows})
    assert counts.supporting() == len({row.document for row in rows})
    papers = replace(scope, sources=tuple(s for s in scope.sources if s != "reference"))
    assert profile.papers == len(set(index.documents_naming(profile.family, papers)))
    sentences = index.cooccurrences(profile.family, scope)
    assert counts.sentences() == len(sentences)
    telling = [r for r in rows if r.describes and is_clear(r) and profile.typical([r.disease])]
    described = Counter(
        id for id, _ in {(r.document, r.finding) for r in telling if r.source != "reference"}
    )
    assert counts.describing_papers() == sum(findings >= 2 for findings in described.values())
    for place, finding in enumerate(counts.findings):
        own = [row for row in rows if row.finding == finding]
        ids = {row.document for row in own}
        below = {row.document for row in rows if finding in vocabulary.ancestors(row.finding)}
        assert counts.documents()[place] == len(ids)
        assert counts.with_narrower_forms()[place] == len(below | ids)
        described = {r.document for r in own if r.describes and r.stage != "late"}
        assert counts.documents(DESCRIBED)[place] == len(described)
        breadths = [len({row.finding for row in rows if row.document == id}) for id in ids]
        independent = sum(0.5 ** (int(log2(breadth)) / 2) for breadth in breadths)
        assert counts.independent_documents(0)[place] == pytest.approx(independent, rel=0.01)
        direct = {r.document for r in own if profile.is_direct(r) and r.source != "reference"}
        assert counts.documents(DIRECT, papers_only=True)[place] == len(direct)
        reviews = {row.document for row in own if row.study == "review"}
        assert counts.documents(study="review")[place] == len(reviews)
        assert counts.rows(clear=True)[place] == sum(map(is_clear, own))
        assert counts.best_probabilities()[place] == max(row.probability for row in own)
        mean = sum(row.probability for row in own) / len(own)
        assert counts.mean_probabilities()[place] == pytest.approx(mean)
        shared = [r for r in own if r.source != "reference" and profile.typical([r.disease])]
        is_shared = min(len({r.disease for r in shared}), len({r.document for r in shared})) >= 3
        is_major = any(row.disease in profile.major for row in own)
        assert profile.with_own_support()[place] == (is_major or is_shared)
        assert profile.quotes(finding, 3) == profile.clearest(own, 3)
        names = set(vocabulary.concepts_for_finding(finding)) - profile.family
        assert counts.sentences(finding) == sum(not names.isdisjoint(ids) for _, ids in sentences)
    for name in ("cough", "fever"):
        check_pair(library, profile, resolve_finding(vocabulary, name))
    return len(rows)


def check_pair(library, profile, finding):
    pair, id = PairEvidence(library, profile, finding), finding.finding_id
    rows = [
        row
        for row in profile.rows_on({id, *library.vocabulary.descendants(id)})
        if (row.finding == id or row.stance == "supports")
        and profile.decisions.rejection_of(row, profile.disease.id) in (None, pair.review)
    ]
    stances = by_stance(rows)
    assert pair.papers == {stance: len(papers_of(each)) for stance, each in stances.items()}
    support = [row for row in stances["supports"] if row.source != "reference"]
    assert pair.papers_by_year == Counter({row.document: row.year for row in support}.values())
    assert pair.inherited_papers == len(
        papers_of(support) - papers_of(filter(profile.is_direct, support))
    )
    shown = pair.best(profile.scope, 2)
    assert [r for r in shown if r.stance == "negated"] == profile.clearest(stances["negated"], 1)
    assert sum(r.stance == "supports" for r in shown) == min(2, pair.supporting_documents)


@pytest.mark.parametrize("seed", range(8))
def test_any_history_and_filter_give_the_counts_of_the_rows(without_definitions, tmp_path, seed):
    random, library = Random(seed), without_definitions(Settings(index=tmp_path))
    index, vocabulary, checked = library.index, library.vocabulary, 0
    for _ in range(8):
        changes = [made_up(random, random.randint(1, 60)) for _ in range(random.randint(1, 25))]
        ingest(index, vocabulary, [*changes, Deletion(f"PMID:{random.randint(1, 60)}")])
        random.choice([fold, fold, lambda *on: recount(*on, silent), lambda *_: None])(
            index, vocabulary
        )
        asked = {"disease": random.choice(DISEASES), "symptom": random.choice(FINDINGS)}
        asked |= {"decision": "reject", "document": random.choice([None, *[changes[0].id] * 3])}
        try:
            review = record_review.review_from(library, record_review.TOOL.parse(asked), "Ann")
            decide(library, review, "Ann", silent)
        except SymptomineError as error:
            assert "in this index speaks of" in str(error)
        for _ in range(3):
            scope = Scope(
                random.choice([("literature",), ("literature", "reference", "web")]),
                random.choice([None, None, 2000]),
                random.choice([None, None, 2007]),
                random.choice([("human",), ("human", "preclinical")]),
            )
            disease = resolve_disease(vocabulary, random.choice(DISEASES[:1] + DISEASES))
            checked += check(library, disease, scope, random.random() < 0.7)
    assert checked > 20


def test_a_write_changes_only_the_records_that_it_touches(without_definitions, tmp_path):
    library = without_definitions(Settings(index=tmp_path))
    index, vocabulary = library.index, library.vocabulary

    def records_after(*texts):
        ingest(index, vocabulary, [Document(text[:4], "A study", text) for text in texts])
        fold(index, vocabulary)
        return dict(index._db.execute("SELECT * FROM counts"))

    before = records_after("Gout causes fever.", "Asthma causes cough.")
    after = records_after("In asthma there is wheezing.")
    changed = {key.split()[0] for key in before if before[key] != after[key]}
    assert ("MONDO:0004979" in changed, "MONDO:0005393" in changed) == (True, False)


def test_a_long_journal_is_folded_when_its_write_ends(without_definitions, tmp_path):
    library = without_definitions(Settings(index=tmp_path))
    papers = [Document(f"PMID:{n}", "A study", "Gout causes fever.") for n in range(1, 1400)]
    ingest(library.index, library.vocabulary, papers[:5])
    assert len(journal.entry_sizes(library.index)) == 1
    ingest(library.index, library.vocabulary, papers)
    assert journal.entry_sizes(library.index) == []


def test_documents_analysed_on_another_core_count_the_same(without_definitions, tmp_path):
    here, apart = (without_definitions(Settings(index=tmp_path / name)) for name in "ab")
    papers, done = [Document("PMID:1", "A study", "Gout causes fever.")], []
    analysed = analysed_meanwhile(apart.analysis, papers, lambda: done.append("other work"))
    ingest(apart.index, apart.vocabulary, papers, analysed=analysed)
    ingest(here.index, here.vocabulary, papers)
    assert done == ["other work"]
    assert apart.index.facts(["PMID:1"]) == here.index.facts(["PMID:1"]) != {}
