import json
import os
import re
import sysconfig
import tomllib
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from symptomine.settings import Settings
from symptomine_server.reference import reference

ROOT = Path(__file__).parent.parent


def test_the_tool_reference_is_current():
    assert (ROOT / "docs" / "tools.md").read_text("utf-8") == reference()


def test_links_between_pages_lead_somewhere():
    links = [
        page.parent / target
        for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))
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
