import json
import os
import re
import sysconfig
import tomllib
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from symptomine.api import Symptomine
from symptomine.queries.catalogue import TOOLS
from symptomine.settings import Settings
from symptomine_server.mcp.reference import reference

ROOT = Path(__file__).parent.parent


def test_the_tool_reference_is_current():
    assert (ROOT / "docs" / "tools.md").read_text("utf-8") == reference()


def test_links_between_pages_lead_somewhere():
    links = [
        page.parent / target
        for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"))
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8"))
    ]
    assert links
    assert [link for link in links if not link.exists()] == []


def test_the_example_settings_name_every_setting():
    example = tomllib.loads((ROOT / "config" / "settings.toml").read_text("utf-8"))
    assert example.keys() == Settings.model_fields.keys()


@pytest.mark.anyio
@pytest.mark.parametrize("path", sorted(ROOT.glob("config/*.json")), ids=lambda path: path.name)
async def test_each_client_set_up_starts_a_server(library, path):
    [servers] = json.loads(path.read_text("utf-8")).values()
    entry = servers["symptomine"]
    search_path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    process = StdioServerParameters(
        command=entry["command"], args=entry["args"], env=os.environ | {"PATH": search_path}
    )
    async with Client(process) as client:
        assert (await client.call_tool("corpus_status")).structured_content["documents"] == 17


@pytest.mark.anyio
@pytest.mark.parametrize("client", ["claude-desktop", "vscode", "codex"])
async def test_a_printed_set_up_needs_no_path_and_no_shell(program, client):
    printed = program("setup", client).stdout
    [servers] = (tomllib.loads if client == "codex" else json.loads)(printed).values()
    entry = servers["symptomine"]
    process = StdioServerParameters(
        command=entry["command"],
        args=entry["args"],
        env=entry["env"] | {"PATH": ""},
        cwd=ROOT.anchor,
    )
    async with Client(process) as session:
        assert (await session.call_tool("corpus_status")).structured_content["documents"] == 17


def test_the_registry_entry_matches_the_package():
    entry = json.loads((ROOT / "server.json").read_text("utf-8"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    [package] = entry["packages"]
    assert (package["identifier"], package["version"]) == (project["name"], project["version"])
    assert (entry["version"], len(entry["description"]) <= 100) == (project["version"], True)
    assert f"mcp-name: {entry['name']} " in (ROOT / "README.md").read_text("utf-8")
    names = {variable["name"].lower() for variable in package["environmentVariables"]}
    assert {name.removeprefix("symptomine_") for name in names} <= Settings.model_fields.keys()


def test_the_python_page_runs_and_the_api_has_every_tool(library, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "python.md").read_text("utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
    printed = capsys.readouterr().out
    assert all(words in printed for words in ("Wheezing", "PMID:", "supported", "Did you mean"))
    assert "Wheezing" in (tmp_path / "symptoms.csv").read_text("utf-8-sig")
    assert [getattr(Symptomine, name).__name__ for name in TOOLS] == list(TOOLS)
