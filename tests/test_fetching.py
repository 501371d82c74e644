import gzip
import json
import logging
import os
import socket
import threading
import time
from types import SimpleNamespace

import anyio
import pytest
from mcp import Client
from stand_ins import Services

from symptomine import jobs
from symptomine.acquisition import fetching, full_texts
from symptomine.errors import SymptomineError
from symptomine.literature.services import connection, europepmc, medlineplus
from symptomine.opening import open_library
from symptomine.settings import Settings
from symptomine_server import reporting, startup
from symptomine_server.mcp.server import build_server

KEY = "0123secretkey"
PLAIN = {"title": "A registry", "abstract": "We counted people with gout.", "year": 2001}
DESCRIBING = {
    "pmid": 99,
    "title": "Gout in the clinic",
    "abstract": "Gout is characterized by joint swelling.",
    "year": 2020,
    "pmcid": "PMC7",
}
PAPERS = [*({"pmid": n, **PLAIN, "year": 2000 + n} for n in range(1, 8)), DESCRIBING]
FULL_TEXT = """<article><front><article-meta/></front><body><p>Fever is a symptom of gout.</p>
    </body><back><ref-list><ref>Alopecia is a symptom of gout.</ref></ref-list></back></article>"""
OVER_THE_RATE = json.dumps({"error": "API rate limit exceeded", "api-key": KEY})
BAD_KEY = json.dumps({"error": "API key invalid", "api-key": KEY})
UNAVAILABLE = "Details: Search is temporarily unavailable."


@pytest.fixture
def services(monkeypatch):
    monkeypatch.setattr(connection, "FIRST_BACKOFF", 0.01)
    monkeypatch.setattr(europepmc, "_PER_SECOND", 1000)
    monkeypatch.setattr(medlineplus, "_PER_SECOND", 1000)
    with Services(PAPERS) as server:
        yield server
        server.shutdown()


@pytest.fixture
def settings(services, tmp_path, without_definitions):
    settings = Settings(index=tmp_path / "own", ncbi_api_key=KEY, **services.settings())
    without_definitions(settings)
    return settings


@pytest.fixture
def add(ask, settings):
    library = open_library(settings)

    def add(**arguments):
        return ask("add_literature", library, **arguments)

    add.stored = lambda: {int(document.id[5:]) for document in library.index.documents()}
    add.symptoms = lambda: [
        symptom["name"]
        for symptom in ask("find_symptoms", library, disease="gout", source="literature")[
            "symptoms"
        ]
    ]
    return add


@pytest.mark.parametrize("service", ["pubmed", "europepmc"])
def test_the_describing_paper_comes_first_and_the_next_call_goes_on(add, services, service):
    first = add(query="gout", max_papers=1, service=service)
    assert (first["added"], first["available"], first["remaining"]) == (1, 8, 7)
    assert add.symptoms() == ["Joint swelling"]
    second = add(query="MONDO:0005393", service=service)
    assert (second["added"], second["already_stored"], second["remaining"]) == (7, 1, 0)
    assert len(services.fetched()) == (8 if service == "pubmed" else 0)


@pytest.mark.parametrize("service", ["pubmed", "europepmc"])
def test_years_lists_and_searches_past_one_page(add, services, service):
    services.cap = 3
    assert add(query="gout", from_year=2002, to_year=2003, service=service)["added"] == 2
    listed = add(pmids=["12345.0", 1, "PMID:2"], max_papers=1, service=service)
    assert (listed["added"], listed["already_stored"]) == (1, 1)
    assert "no record of 1: PMID:12345" in listed["notes"][0]
    rest = add(query="registry OR clinic", service=service)
    assert (rest["added"], rest["remaining"]) == (5, 0)
    assert services.over_the_rate == 0


def test_a_day_with_more_matches_than_the_cap_is_owned_up_to(add, services):
    services.papers, services.cap = [{"pmid": 12 * n, **PLAIN} for n in range(1, 5)], 3
    done = add(query="gout", from_year=2001, to_year=2001)
    assert (done["added"], done["remaining"]) == (3, 1)
    assert "1 cannot be reached" in done["notes"][0]


def papers_saying(*texts):
    return [{"pmid": n, "title": "A report", "abstract": text} for n, text in enumerate(texts, 1)]


@pytest.mark.parametrize("service", ["pubmed", "europepmc"])
@pytest.mark.parametrize(
    ("query", "wanted", "unwanted"),
    [
        ("Meniere disease", ["Ménière's disease", "Meniere’s syndrome"], "MD of the ear"),
        ("CADASIL", ["CADASIL"], "cerebral arteriopathy"),
        ("MONDO:0001187", ["bladder cancers", "a cancer of the bladder"], "BC or BCa"),
        ("AIDS", ["acquired immunodeficiency syndrome"], "hearing aids"),
        ("hemophilia A", ["haemophilia A"], "a hemophilia B carrier"),
    ],
)
def test_a_search_finds_what_papers_write(add, services, service, query, wanted, unwanted):
    services.papers = papers_saying(unwanted, *wanted)
    assert add(query=query, service=service)["added"] == len(wanted)
    assert 1 not in add.stored()


@pytest.mark.parametrize("service", ["pubmed", "europepmc"])
def test_a_paper_with_only_the_mesh_heading_comes_last(add, services, service):
    services.papers = papers_saying("Blood sugar.", "Type II diabetes.")
    services.papers[0]["mesh"] = ["Diabetes Mellitus, Type 2"]
    first = add(query="type 2 diabetes", max_papers=1, service=service)
    assert (first["available"], add.stored()) == (2, {2})


@pytest.mark.parametrize("service", ["pubmed", "europepmc"])
def test_papers_on_the_opposite_disease_do_not_come_first(add, services, service):
    services.papers = papers_saying("Its clinical features.", "Its clinical features.")
    services.papers[0]["title"] = "Non-Hodgkin's lymphoma"
    services.papers[1]["title"] = "Hodgkin's lymphoma"
    add(query="Hodgkin lymphoma", max_papers=1, service=service)
    assert add.stored() == {2}


def test_a_long_name_needs_no_phrase_index_and_a_missing_phrase_is_reported(add, services):
    name = "chronic inflammatory demyelinating polyradiculoneuropathy"
    services.papers = papers_saying(name, name)
    services.papers[1]["publication_types"] = ["Preprint"]
    assert "[tiab:~0]" in add(query=f'"{name}"[tiab]')["notes"][1]
    assert (add(query=name)["notes"], add.stored()) == ([], {1})
    reply = """<eSearchResult><Count>0</Count><WarningList>
        <QuotedPhraseNotFound>"gouts"[tiab]</QuotedPhraseNotFound></WarningList></eSearchResult>"""
    services.faults = [("esearch", 200, reply, {})]
    assert '"gouts"[tiab]' in add(query="gout")["notes"][1]


def test_a_query_too_long_for_a_url_is_posted(add):
    query = " OR ".join(['TITLE:"x"'] * 300) + " OR TITLE:clinic"
    assert add(query=query, from_year=2000, service="europepmc")["added"] == 1
    assert add(pmids=list(range(1, 400)), service="europepmc")["added"] == 7


@pytest.mark.parametrize("service", ["pubmed", "europepmc"])
@pytest.mark.parametrize("asked", [{"query": "gout"}, {"pmids": [1, 99]}, {"pmids": [1, 2, 3, 99]}])
def test_fetching_again_finds_a_retraction(add, services, monkeypatch, service, asked):
    add(service=service, **asked)
    monkeypatch.setattr(fetching, "_BATCH", 3)
    services.papers[-1] = DESCRIBING | {"publication_types": ["Retracted Publication"]}
    services.requests.clear()
    again = add(service=service, **asked)
    assert (again["added"], again["updated"], add.symptoms()) == (0, 1, [])
    assert "1 paper (PMID:99)" in again["notes"][0]
    assert "2" not in services.fetched()
    assert not add(service=service, **asked)["updated"]


def test_a_link_to_its_notice_is_enough_on_europe_pmc(add, services):
    add(query="gout", service="europepmc")
    services.papers[-1] = DESCRIBING | {"links": [{"type": "Retraction in"}]}
    assert (add(query="gout", service="europepmc")["updated"], add.symptoms()) == (1, [])


@pytest.fixture
def asked_texts(services):
    """Gives papers 1 to 3 a PMCID too, and the last paper a full text."""
    services.papers[:3] = [p | {"pmcid": f"PMC{p['pmid']}"} for p in services.papers[:3]]
    services.files["/epmc/PMC7/fullTextXML"] = FULL_TEXT
    return lambda: [path.split("/")[2] for path, _ in services.requests if "fullText" in path]


def test_full_text_joins_a_stored_paper_and_closed_ones_cost_no_request(add, services, asked_texts):
    services.papers[:3] = [paper | {"closed": True} for paper in services.papers[:3]]
    add(query="gout")
    done = add(query="gout", full_text=True)
    assert (done["full_texts"], done["notes"], asked_texts()) == (1, [], ["PMC7"])
    assert sorted(add.symptoms()) == ["Fever", "Joint swelling"]
    assert add(query="gout", full_text=True)["already_stored"] == 8


def test_a_full_text_that_keeps_failing_waits_for_the_others(add, services, asked_texts):
    first = add(pmids=[1, 2, 3], full_text=True)
    assert (first["added"], first.get("stopped_early")) == (3, None)
    assert "full text of 3 papers" in first["notes"][0]
    services.requests.clear()
    services.files["/epmc/PMC2/fullTextXML"] = FULL_TEXT
    second = add(pmids=[1, 2, 3, 99], full_text=True, max_papers=1)
    assert (second["full_texts"], asked_texts()) == (2, ["PMC7", "PMC1", "PMC2", "PMC3"])


@pytest.mark.parametrize("part", ["/epmc", "fullTextXML"])
@pytest.mark.parametrize("status", [403, 500, 503])
def test_an_outage_marks_no_paper_as_closed(add, services, asked_texts, monkeypatch, part, status):
    monkeypatch.setattr(full_texts, "_OUTAGE_SECONDS", 0)
    services.faults = [(part, status, "", {})] * 50
    down = add(query="gout", full_text=True)
    assert (down["added"], down["stopped_early"], set(asked_texts())) == (8, True, {"PMC1"})
    services.faults = []
    services.files |= {f"/epmc/PMC{n}/fullTextXML": FULL_TEXT for n in (1, 2, 3)}
    assert add(query="gout", full_text=True)["full_texts"] == 4


def ncbi_error(reason):
    return f"<eSearchResult><ERROR>{reason}</ERROR></eSearchResult>"


def test_ncbis_own_faults_are_retried(add, services):
    services.faults = [
        ("esearch", 200, ncbi_error(f"{UNAVAILABLE} Details: Cannot connect to SOLR"), {}),
        ("esearch", 200, ncbi_error("Database is not supported: pubmed"), {}),
        ("esearch", 400, ncbi_error("Status: Timeout"), {}),
        ("efetch", 400, ncbi_error("<h1>Bad Gateway</h1> An invalid response came."), {}),
        ("efetch", 400, "", {}),
    ]
    assert (add(query="gout")["added"], services.faults) == (8, [])


@pytest.mark.parametrize(
    ("path", "status", "body", "message"),
    [
        ("esearch", 200, ncbi_error(f"{UNAVAILABLE} Details: Empty Term"), "Empty Term"),
        ("esearch", 400, ncbi_error(f"Bad syntax near {KEY}"), r"Bad syntax near \[key\]"),
        ("esearch", 400, BAD_KEY, "check NCBI_API_KEY"),
        ("efetch", 400, BAD_KEY, "check NCBI_API_KEY"),
    ],
)
def test_a_wrong_query_or_key_is_not_retried(add, services, path, status, body, message):
    services.faults = [(path, status, body, {})]
    with pytest.raises(SymptomineError, match=message) as refused:
        add(query="gout")
    assert KEY not in str(refused.value)


def test_passing_faults_are_retried_and_the_key_is_never_shown(add, services, caplog):
    caplog.set_level(logging.DEBUG)
    services.faults = [
        ("esearch", 429, OVER_THE_RATE, {"Retry-After": "0"}),
        ("esearch", 200, "<html>Busy", {}),
        ("efetch", 502, "", {}),
        ("efetch", 200, "<PubmedArticleSet>", {"Content-Length": 999}),
        ("efetch", 200, "<PubmedArticleSet><PubmedArticle>", {}),
    ]
    assert add(query="gout")["added"] == 8
    services.faults = [("esearch", 429, OVER_THE_RATE, {})] * 6
    with pytest.raises(SymptomineError, match="PubMed answered 429") as refused:
        add(query="gout")
    services.faults = [
        ("esearch", 200, f"<eSearchResult><ERROR>Bad {KEY}</ERROR></eSearchResult>", {})
    ]
    with pytest.raises(SymptomineError, match=r"reported: Bad \[key\]"):
        add(query="gout")
    assert KEY not in caplog.text + str(refused.value)
    sent = {(path[:7], form.get("api_key")) for path, form in services.requests}
    assert sent == {("/eutils", KEY), ("/mplus/", None)}
    assert {form["tool"] for _, form in services.requests if form} == {"symptomine"}


def test_europe_pmcs_errors_are_errors(add, services):
    services.faults = [("search", 200, '{"errCode": 404, "errMsg": "Invalid page size"}', {})]
    with pytest.raises(SymptomineError, match="Invalid page size"):
        add(query="gout", service="europepmc")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"query": "PE"}, "ambiguous"),
        ({"query": "MONDO:9999999"}, "Unknown disease"),
        ({"pmids": ["3.1E+07"]}, "not a PMID"),
        ({"query": "gout", "pmids": [1]}, "not both"),
        ({}, "Give a query or pmids"),
    ],
)
def test_a_bad_request_asks_nothing_of_the_service(add, services, arguments, message):
    with pytest.raises(SymptomineError, match=message):
        add(**arguments)
    assert services.requests == []


def test_with_no_network_the_message_names_ingest(command, empty_index):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        urls = {"SYMPTOMINE_EUTILS_URL": url, "SYMPTOMINE_MEDLINEPLUS_URL": url}
        done = command("fetch", "gout", "--index", empty_index, **urls)
    assert (done.returncode, "`symptomine ingest PATH`" in done.stderr) == (1, True)


@pytest.mark.anyio
async def test_a_slow_service_gives_a_partial_result_with_progress(services, settings, monkeypatch):
    monkeypatch.setattr(fetching, "_BATCH", 3)
    messages = []

    async def note(progress, total, message):
        messages.append(message)
        if "Fetched 3" in message:
            services.delay = 60

    services.delay = 0.3
    monkeypatch.setattr(reporting, "SECONDS", 4)
    async with Client(build_server(settings)) as client:
        result = await client.call_tool("add_literature", {"query": "gout"}, progress_callback=note)
    done = result.structured_content
    assert (done["stopped_early"], done["added"] + done["remaining"]) == (True, 8)
    assert "the same call again" in done["notes"][1]


@pytest.mark.anyio
async def test_the_set_up_takes_none_of_a_calls_time(settings, monkeypatch):
    clock, opened = time.monotonic, open_library(settings)

    def slow_set_up(settings, progress, may_spawn):
        progress("Setting up")
        called.wait()
        monkeypatch.setattr(jobs, "time", SimpleNamespace(monotonic=lambda: clock() + 39))
        return opened

    async def note(*_):
        called.set()

    called = threading.Event()
    monkeypatch.setattr(startup, "open_library", slow_set_up)
    async with Client(build_server(settings)) as client:
        result = await client.call_tool("add_literature", {"query": "gout"}, progress_callback=note)
    assert result.structured_content["added"] == 8


@pytest.mark.anyio
async def test_a_cancelled_call_stops_asking(services, settings, monkeypatch):
    monkeypatch.setattr(fetching, "_BATCH", 1)
    services.delay = 0.2
    async with Client(build_server(settings)) as client:
        async with anyio.create_task_group() as calls:
            calls.start_soon(client.call_tool, "add_literature", {"query": "gout"})
            while not services.fetched():
                await anyio.sleep(0.02)
            calls.cancel_scope.cancel()
        await anyio.sleep(1.5)
        assert len(services.fetched()) <= 2
        assert not (await client.call_tool("corpus_status")).is_error


def test_the_commands(command, services, empty_index, tmp_path):
    def run(*arguments):
        return command(*arguments, "--index", empty_index, **services.environment())

    (tmp_path / "export.csv").write_text("PMID,Title\n1,A registry\n")
    assert "fetch --missing-abstracts" in run("ingest", tmp_path / "export.csv").stderr
    assert run("fetch", "--missing-abstracts").stdout.startswith("0 added, 1 updated")
    (tmp_path / "ids.txt").write_text("PMID\r\n2\r\n3.0\r\n", "utf-16")
    assert run("fetch", "--pmids", tmp_path / "ids.txt", "4").stdout.startswith("3 added")
    assert "Joint swelling" in run("find", "GOUT", "--fetch", "--source", "literature").stdout
    assert any('("GOUT"[tiab] OR' in form.get("term", "") for _, form in services.requests)
    services.papers[-1] = DESCRIBING | {"publication_types": ["Retracted Publication"]}
    assert run("fetch", "--refresh").stdout.startswith("0 added, 1 updated, 7 unchanged")
    assert "Left out as retracted" in run("find", "gout").stdout
    assert run("remove", "99", "PMID:1").stdout == "2 removed\n"
    assert "Nothing was removed" in run("remove", "2", "99").stderr
    assert services.over_the_rate == 0


@pytest.mark.anyio
async def test_an_empty_index_answers_for_marfan_syndrome_after_one_call(
    shared_data, services, empty_index
):
    for part in sorted((shared_data / "corpus").iterdir()):
        with gzip.open(part) as lines:
            kept = (line for n, line in enumerate(lines) if b"arfan" in line or n % 100 == 0)
            services.papers += map(json.loads, kept)
    recorded = {path.stem: path.read_bytes() for path in (shared_data / "formats/eutils").glob("*")}
    services.faults = [
        ("esearch", 429, recorded["rate_limit_429_1"], {}),
        ("efetch", 429, recorded["rate_limit_429_2"], {}),
    ]
    error = (shared_data / "formats/eutils/esearch_error.xml").read_bytes()
    async with Client(build_server(Settings(index=empty_index, **services.settings()))) as client:
        added = await client.call_tool("add_literature", {"query": "Marfan syndrome"})
        answer = await client.call_tool(
            "find_symptoms", {"disease": "Marfan syndrome", "source": "literature"}
        )
        services.faults = [("esearch", 200, error, {})]
        refused = await client.call_tool("add_literature", {"query": "gout"})
    assert added.structured_content["added"] == added.structured_content["available"] > 10
    assert "Ectopia lentis" in [s["name"] for s in answer.structured_content["symptoms"]]
    assert (refused.is_error, "Empty Term" in refused.content[0].text) == (True, True)


@pytest.mark.skipif(not os.environ.get("SYMPTOMINE_TEST_LIVE"), reason="set SYMPTOMINE_TEST_LIVE=1")
@pytest.mark.parametrize("service", ["pubmed", "europepmc"])
def test_the_live_services(ask, empty_index, service):
    library = open_library(Settings(index=empty_index))
    done = ask("add_literature", library, query="Marfan syndrome", max_papers=50, service=service)
    assert (done["added"], done["available"] > 5000) == (50, True)
    assert len(done["reference_pages"]) == 2
    assert ask("find_symptoms", library, disease="Marfan syndrome", source="literature")["total"]
    text = ask("add_literature", library, pmids=["23021468"], full_text=True, service=service)
    assert text["full_texts"] == 1
