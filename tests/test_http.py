"""The server over Streamable HTTP, as a real process."""

import json
import threading
import time

import anyio
import httpx
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from evals.client import listening
from symptomine.errors import SymptomineError
from symptomine_server.worker_pools import WorkerPool

pytestmark = pytest.mark.anyio
TOKEN = "a-made-up-token"
HELLO = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    },
}


def post(url, content=None, **headers):
    usual = {"accept": "application/json, text/event-stream", "content-type": "application/json"}
    content = content or json.dumps(HELLO)
    return httpx.post(url, content=content, headers=usual | headers, trust_env=False).status_code


def health(url):
    return httpx.get(url.replace("/mcp", "/health"), trust_env=False)


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("http") / "log"


@pytest.fixture(scope="module")
def url(library, log):
    with listening(log, "serve", "--http") as server:
        yield server.url


@pytest.mark.parametrize("era", ["legacy", "2026-07-28"])
async def test_it_reads_on_loopback_and_does_not_write_or_log_queries(url, log, ask, era):
    assert url.startswith("http://127.0.0.1:")
    async with Client(url, mode=era) as client:
        listed = (await client.list_tools()).tools
        assert all(tool.annotations.read_only_hint for tool in listed)
        result = await client.call_tool("find_symptoms", {"disease": "asthma"})
        assert result.structured_content == ask("find_symptoms", disease="asthma")
        assert (await client.call_tool("find_symptoms", {"disease": "asthmaa"})).is_error
        refused = await client.call_tool("record_review", {"term": "asthm", "decision": "reject"})
        assert "--allow-writes" in refused.content[0].text
    post(url, '{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": "asthma"}')
    assert health(url).json() == {"status": "ok"}
    assert "find_symptoms: ok" in log.read_text()
    assert "asthm" not in log.read_text()


def test_other_sites_and_large_requests_are_refused(url):
    assert post(url, origin=url.removesuffix("/mcp")) == 200
    assert post(url, host="evil.example") == 421
    for origin in ("http://evil.example", "null", "http://127.0.0.1:1"):
        assert post(url, origin=origin) == 403
    assert post(url, " " * 2_000_001) == 413
    assert post(url, "[" * 100_000) == 400


@pytest.mark.parametrize("options", [("--host", "0.0.0.0"), ("--allow-host", "team.example")])
def test_a_server_that_others_can_reach_needs_a_token(program, options):
    done = program("serve", "--http", "--port", 0, *options)
    assert (done.returncode, "SYMPTOMINE_TOKEN" in done.stderr) == (1, True)


def test_a_port_in_use_gives_a_message(program, url):
    assert "Cannot listen" in program("serve", "--http", "--port", httpx.URL(url).port).stderr


async def test_a_shared_server_checks_the_token_and_the_host_and_stops_cleanly(
    empty_index, tmp_path
):
    options = "--host", "0.0.0.0", "--allow-host", "team.example", "--allow-writes", "--log-queries"
    arguments = "serve", "--http", "--index", empty_index, *options
    with listening(tmp_path / "log", *arguments, SYMPTOMINE_TOKEN=TOKEN) as server:
        url, right = server.url.replace("0.0.0.0", "127.0.0.1"), f"Bearer {TOKEN}"
        assert [post(url), post(url, authorization=right[:-1])] == [401, 401]
        assert post(url, authorization=right, host="team.example") == 200
        assert post(url, authorization=right, host="evil.example") == 421
        assert post(url, authorization=right, origin="https://evil.example") == 403
        async with (
            httpx2.AsyncClient(
                headers={"authorization": right}, timeout=None, trust_env=False
            ) as http,
            Client(streamable_http_client(url, http_client=http)) as client,
        ):
            made = await client.call_tool(
                "record_review", {"term": "velvet toe", "decision": "reject"}
            )
            assert made.structured_content["review"]["status"] == "proposed"
        assert health(url).status_code == 200
    log = (tmp_path / "log").read_text()
    assert (server.process.returncode, log.splitlines()[-1]) == (0, "symptomine: Stopped")
    assert ("velvet toe" in log, TOKEN in log) == (True, False)


def test_an_index_that_cannot_be_read_is_unhealthy(library, tmp_path):
    (tmp_path / "index.sqlite").write_text("not a database")
    with listening(tmp_path / "log", "serve", "--http", "--index", tmp_path) as server:
        while (reply := health(server.url)).json() == {"status": "starting"}:
            time.sleep(0.05)
    assert (reply.status_code, reply.json()) == (503, {"status": "the index cannot be read"})


async def test_a_full_lane_refuses_at_once_and_recovers():
    pool, go = WorkerPool(1, 1), threading.Event()
    async with anyio.create_task_group() as tasks:
        for _ in range(2):
            tasks.start_soon(pool.run, go.wait)
        await anyio.wait_all_tasks_blocked()
        with pytest.raises(SymptomineError, match="too many"):
            await pool.run(int)
        go.set()
    assert await pool.run(int) == 0
