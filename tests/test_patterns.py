import json

import pytest
from mcp import Client

from symptomine.acquisition.ingest import ingest
from symptomine.errors import SymptomineError
from symptomine.jobs import Job
from symptomine.literature.document import Document
from symptomine.opening import open_library
from symptomine.patterns.new_terms import nearest_to
from symptomine.patterns.sequences import sequences_of, text_of
from symptomine.patterns.units import units_at
from symptomine.queries.catalogue import TOOLS
from symptomine.settings import Settings
from symptomine_server.mcp.server import build_server

KNOWN = "fever nausea vomiting cough headache fatigue vertigo tremor pallor dyspnea chills ataxia"
TEXTS = [
    f"Gout is characterized by {name}. We read of the {name}, of the town, of the year, "
    "of the road, of the war, of the sea, of the law, of the land and so on."
    for name in KNOWN.split()
]
TEXTS += ["Gout is characterized by severe velvet toe, fever and Blorb disease."] * 2
TEXTS += ["Gout is characterized by head whirring.", "Nothing here has a name at all."]
TEXTS += ["Gout is characterized by zorbing.", "Gout is characterized by plush knee regionally."]
ASKED = {"source": "literature", "min_support": 5, "limit": 50}


@pytest.fixture
def own(empty_index):
    library = open_library(Settings(index=empty_index))
    papers = [Document(f"PMID:{n}", "A study", text) for n, text in enumerate(TEXTS, 1)]
    ingest(library.index, library.vocabulary, papers)
    return library


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("markedly severe velvet toe in men", ["velvet toe"]),
        ("velvet toe, fever, and plush knee. Then more", ["velvet toe", "plush knee"]),
        ("velvet toe and plush knee, said the doctor", ["velvet toe", "plush knee"]),
        ("upper and lower velvet toe", ["upper velvet toe", "lower velvet toe"]),
        ("zonular compromise or arrest", ["zonular compromise", "zonular arrest"]),
        ("fizzing of the hands.", ["fizzing of the hands"]),
        ("accumulation of glycogen", []),
        ("fever medication", []),
    ],
)
def test_the_units_in_a_slot(annotator, text, units):
    sequences = sequences_of([annotator.annotate(Document("", abstract=text))], "word", True)
    found = units_at(sequences, 0, int(sequences.runs[1][0]))
    assert [" ".join(map(text_of, unit)) for unit in found] == units


@pytest.mark.parametrize(
    ("options", "best"),
    [
        ({}, "DISEASE be characterize by SYMPTOM"),
        ({"level": "word", "keep": "all"}, "characterized by SYMPTOM"),
        ({"max_gap": 1, "max_length": 2, "keep": "all"}, "by SYMPTOM"),
    ],
)
def test_patterns_are_ordered_by_use_and_find_new_terms(ask, own, options, best):
    answer = ask("mine_patterns", own, **ASKED, **options)
    strengths = {" ".join(p["items"]).removesuffix(" ."): p["strength"] for p in answer["patterns"]}
    assert strengths[best] == "strong"
    assert all(p["evidence"] for p in answer["patterns"])
    assert answer["new_terms"][0]["term"] in ("velvet toe", "head whirring")


@pytest.mark.parametrize(
    ("term", "nearest"),
    [
        ("dysdiadokokinesia", "Dysdiadochokinesis"),
        ("systematized delusions", "Delusion"),
        ("olfactory deficit", None),
        ("apoptosis", "Abnormal apoptosis"),
        ("mental delay", None),
    ],
)
def test_the_nearest_concept_is_close_or_absent(vocabulary, term, nearest):
    found = nearest_to(term, vocabulary)
    assert (found and found.finding_name) == nearest


def test_a_pattern_whose_slot_holds_other_things_comes_later(ask, own):
    answer = ask("mine_patterns", own, keep="all", max_length=3, **ASKED)
    patterns = [(" ".join(p["items"]), p["strength"]) for p in answer["patterns"]]
    good, poor = ("characterize by SYMPTOM", "strong"), ("of the SYMPTOM", "moderate")
    assert patterns.index(good) < patterns.index(poor)
    terms = {term["term"]: (term["kind"], term["papers"]) for term in answer["new_terms"]}
    assert terms == {
        "velvet toe": ("symptom", 2),
        "head whirring": ("symptom", 1),
        "blorb disease": ("disease", 2),
    }


def test_a_sample_and_a_cut_are_owned_up_to(ask, own):
    assert "seeded sample of 9 of 18" in ask("mine_patterns", own, sample=9, **ASKED)["notes"][0]
    tool = TOOLS["mine_patterns"]
    assert tool.run(own, tool.parse(ASKED), Job(seconds=5)).partial
    job = Job()
    job.cancelled.set()
    with pytest.raises(SymptomineError, match="Cancelled"):
        tool.run(own, tool.parse(ASKED), job)


@pytest.mark.anyio
async def test_a_term_is_mined_proposed_confirmed_found_and_undone(own, command, empty_index):
    def review(*arguments):
        return json.loads(command("review", *arguments, "--index", empty_index, "--json").stdout)

    async with Client(build_server(Settings(index=empty_index))) as client:

        async def call(tool, **arguments):
            return (await client.call_tool(tool, arguments)).structured_content

        async def quotes():
            answer = await call("find_symptoms", disease="gout", source="literature", limit=50)
            return {s["name"]: s["evidence"][0]["sentence"] for s in answer["symptoms"]}

        term = (await call("mine_patterns", keep="all", **ASKED))["new_terms"][0]["term"]
        proposed = await call("record_review", term=term, decision="accept", note="Seen twice.")
        assert "Velvet toe" not in await quotes()
        assert [r["text"] for r in review()["reviews"]] == ["velvet toe"]
        done = review("confirm", proposed["review"]["id"], "--by", "A. Curator")
        assert (done["annotated"], done["reviews"][0]["history"][-1]["by"]) == (2, "A. Curator")
        assert (await quotes())["Velvet toe"] == TEXTS[12]
        again = await call("mine_patterns", keep="all", **ASKED)
        assert term not in [found["term"] for found in again["new_terms"]]
        with own.index.writing() as transaction:
            transaction.outdate([f"PMID:{n}" for n in range(1, 17)])
        assert "16 updated" in command("reindex", "--index", empty_index).stdout
        assert "Velvet toe" in await quotes()
        review("undo", 1)
        assert "Velvet toe" not in await quotes()
        assert (await call("corpus_status"))["outdated"] == 0
    assert [r["status"] for r in review("--all")["reviews"]] == ["undone"]


def test_a_person_decides_directly_on_synonyms_terms_and_patterns(ask, own, command, empty_index):
    def after(*arguments):
        assert command("review", *arguments, "--index", empty_index).returncode == 0
        return open_library(own.settings)

    library = after("accept", "--term", "head whirring", "--synonym-of", "headache")
    explained = ask("explain_association", library, disease="gout", symptom="head whirring")
    assert (explained["symptom"]["name"], explained["papers"]["supports"]) == ("Headache", 2)
    assert not after("reject", "--term", "head whirring").vocabulary.by_name("head whirring")
    assert after("confirm", 1).vocabulary.by_name("head whirring")
    library = after("reject", "--term", "Velvet toes")
    terms = ask("mine_patterns", library, keep="all", **ASKED)["new_terms"]
    assert [term["term"] for term in terms] == ["blorb disease"]
    after("reject", "--pattern", "characterized by SYMPTOM")
    library = after("accept", "--pattern", "of the SYMPTOM")
    answer = ask("mine_patterns", library, keep="all", max_length=3, **ASKED)
    strengths = {
        " ".join(p["items"]): p["strength"] for p in answer["patterns"] if p.get("reviewed")
    }
    assert (strengths["of the SYMPTOM"], strengths["characterize by SYMPTOM"]) == ("strong", "weak")
    assert "town" in [term["term"] for term in answer["new_terms"]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"term": "pyrexia"}, "already a name of Fever"),
        ({"pattern": "present with"}, "A pattern has SYMPTOM"),
        ({"term": "velvet toe", "synonym_of": "zzzz"}, "Unknown symptom"),
        ({"term": "velvet toe", "status": "confirmed"}, "Unknown argument"),
        ({}, "a term, or a pattern"),
    ],
)
def test_a_bad_proposal_is_refused(ask, own, arguments, message):
    with pytest.raises(SymptomineError, match=message):
        ask("record_review", own, decision="accept", **arguments)
