"""The MCP server. It uses the SDK's low-level API, which lets us refuse a misspelt argument."""

import json
import logging
import time
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from typing import Any
from urllib.parse import unquote

import anyio
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from symptomine.errors import SymptomineError
from symptomine.progress import silent
from symptomine.queries.catalogue import TOOLS
from symptomine.queries.completion import complete
from symptomine.queries.stored_document import stored_document
from symptomine.queries.tool import Result
from symptomine.settings import Settings
from symptomine_server.mcp.prompts import INSTRUCTIONS, filled_prompt, listed_prompts
from symptomine_server.mcp.result_size import within_limit
from symptomine_server.reporting import reporting, start_clock
from symptomine_server.schemas import input_schema, output_schema
from symptomine_server.shutdown import Shutdown
from symptomine_server.startup import Startup
from symptomine_server.worker_pools import WorkerPools

_log = logging.getLogger("symptomine")
# A patient's case stays out of the log, even where queries are logged.
_CASE_TEXT = "find_diseases", "text"
_DOCUMENTS = "symptomine://documents/"

Context = ServerRequestContext[Any]


def listed_tools() -> list[types.Tool]:
    return [
        types.Tool(
            name=tool.name,
            title=tool.title,
            description=tool.description,
            input_schema=input_schema(tool.arguments),
            output_schema=output_schema(tool.result),
            annotations=types.ToolAnnotations(
                read_only_hint=not tool.writes,
                destructive_hint=False,
                idempotent_hint=not tool.writes,
                open_world_hint=tool.uses_network,
            ),
        )
        for tool in TOOLS.values()
    ]


def build_server(
    settings: Settings,
    writes: bool = True,
    log_queries: bool = False,
    startup: Startup | None = None,
    shutdown: Shutdown | None = None,
) -> Server[Any]:
    tools = [tool for tool in listed_tools() if writes or not TOOLS[tool.name].writes]
    opening, pools = startup or Startup(settings), WorkerPools()
    stopping = shutdown or Shutdown()

    async def list_tools(context: Context, _: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(
        context: Context, call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if (tool := TOOLS.get(call.name)) is None:
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool. Known: {', '.join(TOOLS)}.")
        start, outcome = time.perf_counter(), "cancelled"
        try:
            if tool.writes and not writes:
                raise SymptomineError(
                    f"{tool.name} writes, and this server was started without --allow-writes."
                )
            arguments = tool.parse(call.arguments or {})
            async with stopping.call(), reporting(context.session.report_progress) as job:
                library = await opening.library(job.progress)

                def work() -> Result:
                    start_clock(job)
                    done: Result = tool.run(library, arguments, job)
                    return done

                result = await pools.for_call(tool, arguments).run(work)
            answer = within_limit(result, arguments)
            outcome = "ok"
        except SymptomineError as error:
            outcome = "refused"
            return _failure(str(error))
        except Exception as error:
            # An error's text can quote the query, so it is logged only if queries are.
            outcome = f"failed with {repr(error) if log_queries else type(error).__name__}"
            return _failure(f"{tool.name} met a fault in symptomine ({type(error).__name__}).")
        finally:
            logged = {
                k: v for k, v in (call.arguments or {}).items() if (tool.name, k) != _CASE_TEXT
            }
            asked = f" {json.dumps(logged)[:2000]}" if log_queries else ""
            _log.info(
                "%s%s: %s, %.0f ms", tool.name, asked, outcome, 1000 * (time.perf_counter() - start)
            )
        # The text is the same JSON, so a client that shows either half shows everything.
        text = types.TextContent(text=_as_text(answer))
        return types.CallToolResult(content=[text], structured_content=answer)

    async def list_resources(context: Context, _: object) -> types.ListResourcesResult:
        return types.ListResourcesResult(resources=[])  # the template covers them all

    async def list_templates(context: Context, _: object) -> types.ListResourceTemplatesResult:
        template = types.ResourceTemplate(
            name="document",
            uri_template=_DOCUMENTS + "{id}",
            description="A stored document, whole, by the id that a quote cites.",
            mime_type="application/json",
        )
        return types.ListResourceTemplatesResult(resource_templates=[template])

    async def read_resource(
        context: Context, request: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        if not request.uri.startswith(_DOCUMENTS):
            raise MCPError(types.INVALID_PARAMS, f"Resources have the form {_DOCUMENTS}PMID:123.")
        id = unquote(request.uri.removeprefix(_DOCUMENTS))
        try:
            async with stopping.call():
                library = await opening.library(silent)
                document = await pools.quick.run(partial(stored_document, library, id))
        except SymptomineError as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from error
        contents = types.TextResourceContents(
            uri=request.uri, mime_type="application/json", text=_as_text(document.as_json())
        )
        return types.ReadResourceResult(contents=[contents])

    async def list_prompts(context: Context, _: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=listed_prompts())

    async def get_prompt(
        context: Context, asked: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        return filled_prompt(asked.name, asked.arguments or {})

    async def completion(
        context: Context, asked: types.CompleteRequestParams
    ) -> types.CompleteResult:
        name, typed, values = asked.argument.name, asked.argument.value, []
        if name in ("disease", "symptom", "symptoms", "absent") and not opening.is_busy:
            # In a list, the last name is the one being typed.
            done, comma, last = (
                ("", "", typed) if name in ("disease", "symptom") else typed.rpartition(",")
            )
            with suppress(SymptomineError):  # a tool call will say what is wrong
                vocabulary = (await opening.library(silent)).vocabulary
                names = await pools.quick.run(
                    partial(complete, vocabulary, last, name == "disease")
                )
                values = [f"{done}, {each}" if comma else each for each in names]
        return types.CompleteResult(completion=types.Completion(values=values))

    return Server(
        "symptomine",
        version=version("symptomine"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=list_resources,
        on_list_resource_templates=list_templates,
        on_read_resource=read_resource,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
        on_completion=completion,
    )


def _as_text(answer: dict[str, Any]) -> str:
    return json.dumps(answer, ensure_ascii=False, separators=(",", ":"))


def _failure(message: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=message)], is_error=True)


def log_to_stderr(log_queries: bool) -> None:
    logging.basicConfig(format="symptomine: %(message)s")  # stdout is the protocol's
    _log.setLevel(logging.INFO)
    if not log_queries:
        logging.getLogger("mcp").setLevel(logging.CRITICAL)  # it quotes a request that it refuses


def serve(settings: Settings, log_queries: bool) -> None:
    log_to_stderr(log_queries)

    async def run() -> None:
        shutdown = Shutdown()
        server = build_server(settings, log_queries=log_queries, shutdown=shutdown)
        async with shutdown.ending_the_process(), stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    anyio.run(run)
