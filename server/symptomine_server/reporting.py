"""A job for one MCP call: its progress goes to the client, and a cancelled call stops it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from symptomine.jobs import Job

# Clients wait 60 s at most. This leaves time to store the last batch within the promised 45.
SECONDS = 38.0
_POLL_SECONDS = 0.05


@asynccontextmanager
async def reporting(report: Callable[[float, None, str], Awaitable[None]]) -> AsyncIterator[Job]:
    latest = ""

    def note(message: str) -> None:
        nonlocal latest
        latest = message

    async def relay() -> None:
        steps, reported = 0, ""
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if latest != reported:
                steps, reported = steps + 1, latest
                await report(steps, None, reported)

    # A plain task, since a task group would wrap the tool's own errors in a group.
    job, task = Job(note, SECONDS), asyncio.create_task(relay())
    try:
        yield job
    finally:
        job.cancelled.set()
        task.cancel()
