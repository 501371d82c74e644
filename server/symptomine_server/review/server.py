"""The review page's server. It listens on this machine only, and needs the key in its address."""

import secrets
from collections.abc import Awaitable, Callable
from functools import partial
from importlib.resources import files
from typing import Any

from mcp.server.transport_security import RequestBodyLimitMiddleware
from pydantic import TypeAdapter, ValidationError
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from symptomine.errors import SymptomineError
from symptomine.jobs import Job
from symptomine.settings import Settings
from symptomine_server import listening
from symptomine_server.review.actions import ACTIONS
from symptomine_server.review.call import Call
from symptomine_server.review.wording import error_for_the_page
from symptomine_server.shutdown import Shutdown
from symptomine_server.startup import Startup
from symptomine_server.terminal import warn
from symptomine_server.worker_pools import WorkerPool, WorkerPools

_KINDS = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'; "
    "form-action 'none'; require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
_OBJECT = TypeAdapter(dict[str, Any])


class _Work:
    """A request under way. The page asks for its latest message, and may stop it."""

    def __init__(self) -> None:
        self.message = ""
        self.job = Job(partial(setattr, self, "message"))


class _Api:
    def __init__(self, settings: Settings, by: str, shutdown: Shutdown) -> None:
        self._startup, self._by, self._shutdown = Startup(settings), by, shutdown
        self._quick, self._slow = WorkerPools().quick, WorkerPool(running=2, waiting=2)
        # The page gives each request a ticket of its own.
        self._work: dict[str, _Work] = {}

    async def answer(self, request: Request) -> Response:
        name, ticket = request.path_params["name"], request.headers.get("x-ticket", "")
        if name in ("progress", "stop"):
            work = self._work.get(ticket) or _Work()
            if name == "stop":
                work.job.cancelled.set()
            return _json({"message": work.message})
        if name not in ACTIONS:
            return _json({"error": "There is no such action."}, 404)
        self._work[ticket] = work = _Work()
        try:
            async with self._shutdown.call():
                return _json(await self._act(name, await request.body(), work))
        except SymptomineError as error:
            return _json(error_for_the_page(error), 503 if self._shutdown.signal else 400)
        except ValidationError:
            return _json({"error": "The request is malformed."}, 400)
        finally:
            work.job.cancelled.set()
            self._work.pop(ticket, None)

    async def _act(self, name: str, body: bytes, work: _Work) -> object:
        action, given = ACTIONS[name], _OBJECT.validate_json(body)
        library = await self._startup.library(work.job.progress)
        work.message = ""
        pool = self._slow if action.is_slow else self._quick
        return await pool.run(partial(action.run, Call(library, given, self._by, work.job)))


def _json(content: object, status: int = 200) -> Response:
    return JSONResponse(content, status, _HEADERS)


def _sending(content: bytes, kind: str) -> Callable[[Request], Awaitable[Response]]:
    async def send(request: Request) -> Response:
        return Response(content, headers=_HEADERS, media_type=kind)

    return send


def serve_page(settings: Settings, port: int, by: str) -> None:
    shutdown = Shutdown()
    pages = [
        Route(f"/{file.name.removesuffix('index.html')}", _sending(file.read_bytes(), kind))
        for file in (files("symptomine_server.review") / "page").iterdir()
        if (kind := _KINDS.get(file.name.rpartition(".")[2]))
    ]
    api = Route("/api/{name}", _Api(settings, by, shutdown).answer, methods=["POST"])
    app = RequestBodyLimitMiddleware(Starlette(routes=[*pages, api]), listening.MAX_REQUEST)
    # Other users and programs on this machine can reach the port, but cannot guess the key.
    key = secrets.token_urlsafe(24)
    with listening.listen("127.0.0.1", port) as listener:
        warn(f"Reviewing as {by}. Ctrl-C stops. Open {listening.url_of(listener)}/#{key}")
        guarded = listening.Guard(app, listening.trusted(listener), key, [p.path for p in pages])
        listening.run(guarded, listener, shutdown)
