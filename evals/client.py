"""A real MCP client on a real `symptomine serve` process."""

import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from mcp import Client, StdioServerParameters


@asynccontextmanager
async def connect(index: str | None) -> AsyncIterator[Client]:
    arguments = ["-m", "symptomine_server", "serve", *(["--index", index] if index else [])]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    async with Client(server) as client:
        yield client


async def call(client: Client, tool: str, **arguments: object) -> dict[str, Any]:
    """The structured result; empty if the tool refuses, which then scores as no answer."""
    result = await client.call_tool(tool, arguments)
    return {} if result.is_error else dict(result.structured_content)
