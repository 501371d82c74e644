"""Over MCP a long result comes in parts, which together are what other callers get at once."""

import json
import re

import pytest
from mcp import Client

from symptomine.acquisition.ingest import ingest
from symptomine.literature.document import Document
from symptomine.queries import annotate_text
from symptomine.queries.catalogue import TOOLS
from symptomine.settings import Settings
from symptomine_server.mcp import result_size
from symptomine_server.mcp.server import build_server

pytestmark = pytest.mark.anyio
SYMPTOMS = """fever cough headache nausea vomiting diarrhea fatigue tremor ataxia seizures syncope
    jaundice pruritus tinnitus vertigo dyspnea myalgia insomnia wheezing constipation""".split()
DISEASES = "asthma", "gout", "malaria", "Pompe disease", "Fabry disease", "sarcoidosis"
TEXT = "Asthma causes wheezing and cough but no rash. "


@pytest.fixture(scope="module")
def full(without_definitions, tmp_path_factory):
    """Each of these papers gives its disease every symptom, and one has a very long title."""
    library = without_definitions(Settings(index=tmp_path_factory.mktemp("full")))
    documents = [Document("long", "Psoriasis " + "and more " * 7000, "Psoriasis is stubborn.")]
    for n, disease in enumerate([*DISEASES, *["asthma"] * 19]):
        text = " ".join(f"Patients with {disease} present with severe {s}." for s in SYMPTOMS)
        text += f" Of 50 patients with {disease}, {n + 1} had cough."
        documents.append(Document(f"PMID:{n + 1}", f"Study {n} of {disease}", text, year=2010))
    ingest(library.index, library.vocabulary, documents)
    return library


@pytest.fixture(scope="module")
async def client(full):
    async with Client(build_server(full.settings)) as client:
        yield client


async def pages(client, tool, arguments, most):
    """Follow the notes to the end, as an assistant would."""
    found = []
    while True:
        result = await client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        assert len(result.content[0].text) < most
        found.append(json.loads(result.content[0].text))
        assert found[-1] == result.structured_content
        offsets = set(re.findall(r"offset=(\d+)", " ".join(found[-1]["notes"])))
        if not offsets:
            return found
        [offset] = offsets
        arguments = arguments | {"offset": int(offset)}


@pytest.mark.parametrize(
    ("tool", "arguments", "most"),
    [
        ("annotate_text", {"text": TEXT * 300}, None),
        ("find_symptoms", {"disease": "asthma", "limit": 100, "quotes": 5}, 20_000),
        ("find_diseases", {"symptoms": SYMPTOMS, "source": "literature", "full": True}, 20_000),
        ("find_conditions", {"disease": "asthma", "limit": 100, "quotes": 5}, 20_000),
        ("search_evidence", {"query": "cough", "limit": 100}, 5000),
        ("explain_association", {"disease": "asthma", "symptom": "cough", "quotes": 20}, 6000),
        ("compare_with_curated", {"disease": "Pompe disease", "limit": 200}, 6000),
        ("mine_patterns", {"limit": 100, "keep": "all"}, 1500),
        ("lookup_concept", {"query": "muscular dystrofy", "limit": 50}, 3000),
    ],
)
async def test_the_parts_have_each_item_once(client, full, ask, monkeypatch, tool, arguments, most):
    if most:
        monkeypatch.setattr(result_size, "MAX_CHARACTERS", most)
    whole, parts = (
        ask(tool, full, **arguments),
        await pages(client, tool, arguments, most or 50_000),
    )
    assert len(parts) > 1
    for name in whole.keys() - {"notes"}:
        if name in TOOLS[tool].result.paged:
            assert [item for part in parts for item in part.get(name, [])] == whole[name]
        else:
            assert all(part[name] == whole[name] for part in parts)


async def test_a_very_long_title_is_cut_and_its_quote_is_not(client, full, ask):
    [whole] = ask("search_evidence", full, query="stubborn")["evidence"]
    [part] = await pages(client, "search_evidence", {"query": "stubborn"}, 50_000)
    assert len(whole["title"]) > 50_000
    assert part["evidence"] == [whole | {"title": whole["title"][:500] + "…"}]
    assert "Titles are cut" in part["notes"][-1]


async def test_one_item_that_cannot_fit_is_refused_with_advice(client, monkeypatch):
    monkeypatch.setattr(result_size, "MAX_CHARACTERS", 3000)
    result = await client.call_tool(
        "find_diseases", {"symptoms": SYMPTOMS, "source": "literature", "full": True}
    )
    assert (result.is_error, "Give fewer names" in result.content[0].text) == (True, True)


def test_relations_past_the_most_for_one_call_come_with_the_next(ask, monkeypatch):
    text = "Asthma, gout and malaria cause fever, cough and nausea."
    whole = ask("annotate_text", text=text, include_unrelated=True)
    monkeypatch.setattr(annotate_text, "_MAX_RELATIONS", 4)
    first = ask("annotate_text", text=text, include_unrelated=True)
    rest = ask("annotate_text", text=text, include_unrelated=True, offset=6)
    assert first["notes"] == ["Showing 6 of 15 relations; offset=6 gives the next."]
    assert (first["mentions"], rest["mentions"]) == (whole["mentions"], [])
    assert first["relations"] + rest["relations"] == whole["relations"][:10]
