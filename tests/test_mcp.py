import json
import os
import re
import sys

import pytest
from conftest import copy_of
from mcp import Client, MCPError, StdioServerParameters, types
from stand_ins import Services

from symptomine.queries.catalogue import TOOLS
from symptomine.settings import Settings
from symptomine_server.mcp.server import build_server

pytestmark = pytest.mark.anyio

CALLS = {
    "find_symptoms": {"disease": "asthma", "together": True},
    "explain_association": {"disease": "asthma", "symptom": "wheezing"},
    "find_diseases": {"symptoms": ["wheezing", "cough"], "absent": ["fever"]},
    "compare_diseases": {"first": "asthma", "second": "Pompe disease"},
    "find_conditions": {"disease": "asthma"},
    "search_evidence": {"query": "wheezing"},
    "annotate_text": {"text": "Asthma causes wheezing but no rash."},
    "lookup_concept": {"query": "PE"},
    "add_literature": {"query": "gout"},
    "mine_patterns": {"disease": "asthma"},
    "compare_with_curated": {"disease": "Pompe disease"},
    "record_review": {"term": "velvet toe", "decision": "reject"},
    "corpus_status": {},
}
WRITING = ("add_literature", "record_review")


@pytest.fixture(scope="module")
async def client(library):
    async with Client(build_server(Settings())) as client:
        yield client


@pytest.mark.parametrize("era", ["legacy", "2026-07-28"])
async def test_every_tool_answers_over_stdio_with_two_complete_halves(library, home, era):
    copy = copy_of(library, home / era)
    process = StdioServerParameters(
        command=sys.executable,
        args=["-m", "symptomine_server", "serve", "--index", str(copy)],
        env=os.environ | Services().environment(),
    )
    async with Client(process, mode=era) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == list(CALLS)
        for name, arguments in CALLS.items():
            # The client checks each result against the tool's output schema.
            result = await client.call_tool(name, arguments)
            assert not result.is_error
            assert json.loads(result.content[0].text) == result.structured_content
            # JSON like this takes about three characters to a token.
            assert len(result.content[0].text) < 3 * 4000


async def test_schemas_are_flat_and_annotations_are_honest(client):
    for tool in (await client.list_tools()).tools:
        assert not any(word in json.dumps(tool.input_schema) for word in ("$ref", "anyOf", "null"))
        assert "$ref" not in json.dumps(tool.output_schema)
        assert all("type" in field for field in tool.input_schema["properties"].values())
        hints = tool.annotations.read_only_hint, tool.annotations.open_world_hint
        assert hints == (tool.name not in WRITING, tool.name == "add_literature")
    assert set(CALLS) == set(TOOLS)


async def test_the_catalogue_is_small(client):
    tools = (await client.list_tools()).tools
    text = json.dumps(
        [[t.name, t.description, t.input_schema] for t in tools], separators=(",", ":")
    )
    # GPT-2's tokenizer takes 4.0 of these characters to a token; 3.5 leaves room for others.
    assert len(tools) <= 13
    assert len(text) / 3.5 < 4000


async def test_prompts_name_real_tools_and_keep_the_users_words(client):
    for prompt in (await client.list_prompts()).prompts:
        given = {argument.name: "{0} gout" for argument in prompt.arguments if argument.required}
        text = (await client.get_prompt(prompt.name, given)).messages[0].content.text
        assert "{0} gout" in text
        assert set() < set(re.findall(r"[a-z]+_\w+", text)) <= set(TOOLS)
        with pytest.raises(MCPError, match="needs 1 to"):
            await client.get_prompt(prompt.name, {})
    assert "quote `sentence` exactly" in client.instructions


@pytest.mark.parametrize(
    ("argument", "typed", "first"),
    [
        ("disease", "marfan s", ["Marfan syndrome"]),
        ("symptoms", "fever, wheez", ["fever, Wheezing"]),
        ("disease", "qqqq", []),
        ("disease", "", []),
    ],
)
async def test_names_are_completed(client, argument, typed, first):
    await client.call_tool("corpus_status")
    prompt = types.PromptReference(type="ref/prompt", name="differential")
    result = await client.complete(prompt, {"name": argument, "value": typed})
    assert result.completion.values[:1] == first


async def test_arguments_as_models_send_them(client):
    loose = {"disease": "asthma", "from_year": "", "to_year": None, "limit": "2"}
    assert (await client.call_tool("find_symptoms", loose)).structured_content == (
        await client.call_tool("find_symptoms", {"disease": "asthma", "limit": 2})
    ).structured_content
    assert not (await client.call_tool("search_evidence", {"query": 12345})).is_error


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"dissease": "asthma"}, "Unknown argument 'dissease'. Did you mean 'disease'?"),
        ({"disease": "asthma", "limt": ""}, "Unknown argument 'limt'"),
        ({"disease": "asthma", "limit": 0}, "Bad argument 'limit'"),
        ({"disease": "asthma", "from_year": 2020, "to_year": 2000}, "from_year is after to_year"),
        ({"disease": "asthmaa"}, "Did you mean: asthma"),
        ({}, "'disease' is required"),
    ],
)
async def test_a_bad_call_gets_a_message_to_act_on(client, arguments, message):
    result = await client.call_tool("find_symptoms", arguments)
    assert result.is_error
    assert message in result.content[0].text


@pytest.mark.parametrize("id", ["PMID:9900000003", "PMID%3A9900000003", "9900000003"])
async def test_a_document_is_a_resource(client, papers, id):
    [contents] = (await client.read_resource(f"symptomine://documents/{id}")).contents
    assert json.loads(contents.text)["text"] == papers["PMID:9900000003"]


async def test_a_missing_document_or_tool_is_a_protocol_error(client):
    with pytest.raises(MCPError, match="No document"):
        await client.read_resource("symptomine://documents/PMID:1")
    with pytest.raises(MCPError, match="Unknown tool"):
        await client.call_tool("find", {})


async def test_a_call_during_the_set_up_waits_with_progress(vocabulary, tmp_path):
    messages = []

    async def note(progress, total, message):
        messages.append(message)

    async with Client(build_server(Settings(index=tmp_path))) as client:
        await client.list_tools()
        result = await client.call_tool(
            "find_symptoms", {"disease": "asthma"}, progress_callback=note
        )
    assert "Wheezing" in [symptom["name"] for symptom in result.structured_content["symptoms"]]
    assert "definitions" in messages[-1]
