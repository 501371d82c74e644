"""What every back end must do. SYMPTOMINE_TEST_CLUSTER may name any Elasticsearch or OpenSearch."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from cluster_proxy import Proxy
from conftest import PAPERS
from counted import counts_of
from test_editions import from_pubmed, notice

from symptomine.acquisition.ingest import ingest, reindex
from symptomine.acquisition.pack_building import PackBuilder
from symptomine.acquisition.packs import add_pack, remove_pack
from symptomine.acquisition.removal import remove_documents, stored_id
from symptomine.acquisition.rescoring import rescore
from symptomine.counting.folding import fold, recount
from symptomine.curation.reviewing import settle
from symptomine.literature.document import Deletion, Document
from symptomine.literature.files import read_records
from symptomine.opening import open_index, open_library
from symptomine.progress import silent
from symptomine.settings import Settings
from symptomine.store.analysis import analysis_of
from symptomine.store.cluster.connection import Connection
from symptomine.store.rows import Clause, Scope, Search
from symptomine.vocabulary.cache import load_vocabulary

ASTHMA, GOUT, WHEEZING, COUGH = "MONDO:0004979", "MONDO:0005393", "HP:0030828", "HP:0012735"
TEXTS = [
    "Asthma is characterized by wheezing and nocturnal cough.",
    "Patients with asthma had no fever. Gout causes joint pain.",
    "Mice with asthma had cough.",
    "Allergic asthma presents with cough. Cough occurred in 12 of 80 patients with asthma.",
]
QUESTIONS = [
    ("find_symptoms", {"disease": "asthma", "quotes": 5, "together": True}),
    ("find_symptoms", {"disease": "asthma", "from_year": 2002, "include_preclinical": True}),
    *(("find_symptoms", {"disease": "asthma", "method": m}) for m in ("arm_brc", "expansion")),
    ("explain_association", {"disease": "asthma", "symptom": "cough"}),
    ("find_diseases", {"symptoms": ["cough", "joint pain"], "absent": ["wheezing"]}),
    ("compare_with_curated", {"disease": "asthma", "since": "2020-01-01"}),
    ("find_conditions", {"disease": "asthma"}),
    ("search_evidence", {"disease": "asthma", "limit": 7, "offset": 3, "to_year": 2003}),
    ("search_evidence", {"symptom": "cough", "stance": "supports"}),
    ("search_evidence", {"disease": "asthma", "symptom": "fever"}),
    ("search_evidence", {"document": "PMID:3"}),
    ("lookup_concept", {"query": "asthma"}),
    ("mine_patterns", {"disease": "asthma"}),
    ("corpus_status", {}),
]


def paper(number, text=TEXTS[0], **fields):
    return Document(f"PMID:{number}", "A study", text, **fields)


def corpus():
    years = (None, 2001, 2002, 2003, 2004)
    made = [paper(n, TEXTS[n % 4], year=years[n % 5]) for n in range(1, 31)]
    return [
        *read_records([PAPERS]),
        *made,
        paper(31, retraction_link=True),
        paper(32, source="web"),
    ]


def state(index):
    return (
        sorted(index.associations([ASTHMA, GOUT]), key=lambda row: row[:3]),
        counts_of(index, load_vocabulary(Settings().cache), ASTHMA),
        sorted(index.search(Search((Clause(("asthma",)),), (), (), None, Scope(), 999, 0)).rows),
        sorted(index.comentions(None)),
        list(index.documents()),
        index.census(""),
    )


@pytest.fixture(params=["sqlite", "cluster", "elasticsearch's client"])
def settings(request, home, tmp_path):
    if request.param == "sqlite":
        yield Settings(index=tmp_path / "index")
        return
    url, name = request.getfixturevalue("cluster_url"), request.getfixturevalue("new_name")()
    direct = Settings(index=f"{url}/{name}", cluster_shards=2)
    if request.param == "cluster":
        yield direct
    elif not Connection(direct).is_opensearch:
        pytest.skip("the cluster is Elasticsearch itself")
    else:
        with Proxy(url, as_elasticsearch=True) as proxy:
            yield Settings(index=f"{proxy.url}/{name}", cluster_shards=2)
            assert "elasticsearch-py" in proxy.requests[-1].headers["user-agent"]


@pytest.fixture
def index(settings):
    return open_index(settings)


@pytest.fixture
def reference(tmp_path, without_definitions):
    return without_definitions(Settings(index=tmp_path / "reference"))


def test_every_tool_gives_the_same_answer(settings, reference, without_definitions, ask):
    library, papers = without_definitions(settings), corpus()
    ingest(reference.index, reference.vocabulary, papers)
    random.Random(1).shuffle(papers)
    for part in (papers[:20], papers[20:]):
        ingest(library.index, library.vocabulary, part)
    for tool, arguments in QUESTIONS:
        assert ask(tool, library, **arguments) == ask(tool, reference, **arguments), tool
    cough = ask("explain_association", library, disease="asthma", symptom="cough")
    assert cough["papers"]["supports"] >= 14
    assert cough["pooled_frequency"]["studies"] == 7
    # The back ends weigh words differently, so only the matches are the same.
    for asked in ({"query": '"joint pains"'}, {"query": "mice wheeze", "match": "any"}):
        ours, theirs = (
            ask("search_evidence", on, limit=100, **asked) for on in (library, reference)
        )
        assert ours["total"] == theirs["total"] > 0
        assert sorted(map(str, ours["evidence"])) == sorted(map(str, theirs["evidence"]))


def test_folded_counts_and_packs_give_the_same_answers(
    settings, reference, without_definitions, ask, tmp_path
):
    library, papers, pack = without_definitions(settings), corpus(), tmp_path / "half.pack"
    with PackBuilder(library.analysis.version) as builder, pack.open("wb") as file:
        builder.add_records(papers[10:], library.analysis, silent, print)
        builder.write(file)
    questions = [QUESTIONS[n] for n in (0, 1, 4, 5)]

    def answers(on):
        return [ask(tool, on, **arguments) for tool, arguments in questions]

    for each in (library, reference):
        add_pack(each.index, each.vocabulary, pack, silent)
        ingest(each.index, each.vocabulary, [*papers[:25], Deletion("PMID:29")])
    fold(library.index, library.vocabulary)
    assert answers(library) == answers(reference)
    assert answers(library)[0]["symptoms"][0]["cited"]
    for each in (library, reference):
        assert remove_pack(each.index, each.vocabulary, "half") == 16
    recount(library.index, library.vocabulary, silent)
    assert answers(library) == answers(reference)


def test_a_second_ingest_changes_nothing(index, vocabulary):
    papers = [paper(1), paper(2)]
    assert ingest(index, vocabulary, papers).outcomes["added"] == 2
    before = state(index), index.state()
    assert ingest(index, vocabulary, papers).outcomes == {"unchanged": 2}
    assert index.state() == before[1]
    assert ingest(index, vocabulary, [paper(1, "")]).outcomes == {"superseded": 1}
    assert state(index) == before[0]


def test_revisions_retractions_and_deletions_end_as_a_fresh_build(index, reference, vocabulary):
    history = [from_pubmed(n, edition) for n in (1, 2, 3) for edition in (1, 2, 3)]
    history += [notice(1), Deletion("PMID:2"), paper(7, doi="10.1/a")]
    history += [Document("DOI:10.1/a", "A study", doi="10.1/a")]
    ingest(reference.index, vocabulary, history)
    random.Random(2).shuffle(history)
    for start in range(0, len(history), 3):
        ingest(index, vocabulary, history[start : start + 3])
    assert state(index) == state(reference.index)
    assert stored_id(index, "10.1/a") == "PMID:7"
    assert index.marked(["PMID:1", "PMID:2"], "deleted") == {"PMID:2"}
    assert remove_documents(index, ["7"]).documents == 1
    assert index.document("PMID:7") is None


def test_a_reader_keeps_its_snapshot_while_another_writes(index, settings, vocabulary):
    ingest(index, vocabulary, [paper(1)])
    with index.snapshot():
        before = state(index), index.state()
        ingest(open_index(settings), vocabulary, [paper(2), Deletion("PMID:1")])
        assert (state(index), index.state()) == before
    assert {row.document for row in index.associations([ASTHMA])} == {"PMID:2"}
    assert index.state() != before[1]


def test_a_turn_that_fails_stores_nothing(index, vocabulary):
    ingest(index, vocabulary, [paper(1)])
    before = state(index)
    with pytest.raises(KeyError), index.writing() as transaction:
        transaction.remove("PMID:1")
        raise KeyError
    assert state(index) == before


def test_writers_at_once_end_as_one(index, settings, reference, vocabulary):
    papers = [paper(n, TEXTS[n % 4]) for n in range(1, 19)]

    def write(part):
        own = open_index(settings)
        for start in range(0, len(part), 4):
            ingest(own, vocabulary, part[start : start + 4])

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(write, [papers[:12], papers[6:], papers[::-2]]))
    ingest(reference.index, vocabulary, papers)
    assert state(index) == state(reference.index)


def test_settings_attachments_and_verdicts_are_kept(index, vocabulary):
    content = random.Random(3).randbytes(4_000_000)
    index.set_setting("a name", "一")
    index.set_attachment("terms", content)
    assert (index.setting("a name"), index.setting("other")) == ("一", None)
    assert index.attachment("terms") == content
    index.set_attachment("terms", None)
    assert index.attachment("terms") is None
    ingest(index, vocabulary, [paper(1), paper(2)])
    judged = rescore(index, "model", lambda pairs: [1.0] * len(pairs), None, silent)
    assert [(r.classifier, r.related) for r in index.comentions([ASTHMA])] == [
        ("model", 1)
    ] * judged
    assert judged


def test_a_replaced_paper_is_not_new(index, vocabulary):
    ingest(index, vocabulary, [paper(1)])
    with index.writing() as transaction:
        transaction.outdate(["PMID:1"])
    analysis, now = analysis_of(index, vocabulary), time.time()
    assert index.census(analysis.version).outdated == 1
    assert reindex(index, vocabulary, analysis).outcomes == {"updated": 1}
    ingest(index, vocabulary, [paper(2)])
    assert index.added_since(["PMID:1", "PMID:2"], now) == {"PMID:2"}


def test_a_confirmed_term_is_found_in_the_stored_text(settings, without_definitions, ask):
    library = without_definitions(settings)
    ingest(library.index, library.vocabulary, [paper(1, "Gout is characterized by velvet toe.")])
    id = ask("record_review", library, term="velvet toe", decision="accept")["review"]["id"]
    assert settle(library, [id], "confirmed", "a curator", silent)[1] == 1
    found = ask("find_symptoms", open_library(settings), disease="gout", include_doubtful=True)
    assert [symptom["name"] for symptom in found["symptoms"]] == ["Velvet toe"]


def test_a_confirmed_rejection_changes_the_answers(settings, without_definitions, ask):
    library = without_definitions(settings)
    ingest(library.index, library.vocabulary, [paper(1), paper(2)])

    def cited(symptom):
        found = ask("search_evidence", library, disease="asthma", symptom=symptom)["evidence"]
        return [quote["document"] for quote in found]

    coughs = {"symptom": "cough"}, {"symptom": "nocturnal cough"}
    for subject in ({"symptom": "wheezing", "document": "1"}, *coughs):
        made = ask("record_review", library, decision="reject", disease="asthma", **subject)
        settle(library, [made["review"]["id"]], "confirmed", "a curator", silent)
    [symptom] = ask("find_symptoms", library, disease="asthma")["symptoms"]
    assert (symptom["name"], symptom["papers"]) == ("Wheezing", 1)
    assert (cited("wheezing"), cited("cough")) == (["PMID:2"], [])


def test_a_review_follows_an_edited_note_and_leaves_with_it(
    settings, without_definitions, ask, tmp_path
):
    library, note = without_definitions(settings), tmp_path / "note.txt"

    def quotes(text):
        note.write_text(text)
        ingest(library.index, library.vocabulary, read_records([note]))
        return ask("search_evidence", library, disease="asthma", symptom="wheezing")["evidence"]

    [quote] = quotes(TEXTS[0])
    subject = {"disease": "asthma", "symptom": "wheezing", "document": quote["document"]}
    made = ask("record_review", library, decision="accept", **subject)
    settle(library, [made["review"]["id"]], "confirmed", "a curator", silent)
    [quote] = quotes(f"{TEXTS[0]} It is common.")
    assert quote["review"]["decision"] == "accept"
    remove_documents(library.index, [quote["document"]])
    assert [(review.status, review.text) for review in library.reviews] == [("dormant", "")]


def test_a_page_past_the_ten_thousandth_hit(index, vocabulary):
    papers = [paper(n, "It is gout. " * 2100) for n in range(1, 6)]
    ingest(index, vocabulary, papers)
    found = index.search(Search((), (GOUT,), (), None, Scope(), 3, 10_498))
    assert (found.total, found.rows) == (10_500, [("PMID:5", 2099), ("PMID:5", 2100)])
