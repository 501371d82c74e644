import gzip
import json
import logging
import os
import socket

import anyio
import pytest
from mcp import Client
from stand_ins import Services

from symptomine.acquisition import fetching
from symptomine.errors import SymptomineError
from symptomine.library import open_library
from symptomine.literature.services import connection
from symptomine.settings import Settings
from symptomine_server import reporting
from symptomine_server.mcp_server import build_server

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


@pytest.fixture
def services(monkeypatch):
    monkeypatch.setattr(connection, "FIRST_BACKOFF", 0.01)
    with Services(PAPERS) as server:
        yield server
        server.shutdown()


@pytest.fixture
def settings(services, empty_index):
    return Settings(index=empty_index, ncbi_api_key=KEY, **services.settings())


@pytest.fixture
def add(ask, settings):
    library = open_library(settings)

    def add(**arguments):
        return ask("add_literature", library, **arguments)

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


def test_full_text_joins_a_stored_paper_and_a_closed_one_is_asked_for_once(add, services):
    services.papers[0] = services.papers[0] | {"pmcid": "PMC8"}
    services.files["/epmc/PMC7/fullTextXML"] = FULL_TEXT
    services.faults = [("PMC8", 403, "", {})]
    add(query="gout")
    assert add(query="gout", full_text=True)["full_texts"] == 1
    assert sorted(add.symptoms()) == ["Fever", "Joint swelling"]
    add(query="gout", full_text=True)
    assert sum("fullTextXML" in path for path, _ in services.requests) == 2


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
    assert {(form["api_key"], form["tool"]) for _, form in services.requests} == {
        (KEY, "symptomine")
    }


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
        done = command("fetch", "gout", "--index", empty_index, SYMPTOMINE_EUTILS_URL=url)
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
    (tmp_path / "ids.txt").write_text("PMID\r\n2\r\n3.0\r\n", "utf-8-sig")
    assert run("fetch", "--pmids", tmp_path / "ids.txt", "4").stdout.startswith("3 added")
    assert "Joint swelling" in run("find", "gout", "--fetch", "--source", "literature").stdout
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
            services.papers += map(json.loads, lines)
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
    assert ask("find_symptoms", library, disease="Marfan syndrome", source="literature")["total"]
    text = ask("add_literature", library, pmids=["23021468"], full_text=True, service=service)
    assert text["full_texts"] == 1
