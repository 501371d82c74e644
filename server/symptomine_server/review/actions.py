"""Everything that the page can ask for, by name."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from symptomine.library import storage_errors
from symptomine.queries import add_literature
from symptomine.queries.catalogue import TOOLS
from symptomine.queries.tool import Tool
from symptomine_server.reporting import SECONDS
from symptomine_server.review import downloads, evidence, names, passages, reviews, worklist
from symptomine_server.review.call import Call, Json
from symptomine_server.review.wording import notes_for_the_page


class Action(NamedTuple):
    run: Callable[[Call], object]
    # Slow actions have threads of their own, so that a click never waits behind them.
    is_slow: bool = False


def _reading(function: Callable[[Call], object], call: Call) -> object:
    with storage_errors(), call.library.index.snapshot():
        return function(call)


def _writing(function: Callable[[Call], object], call: Call) -> object:
    with storage_errors(), call.library.index.connected():
        return function(call)


def _asking(tool: Tool[Any, Any], call: Call) -> Json:
    # A fetch goes on until it is done or stopped. Other tools give what they have in time.
    job = (
        call.job
        if tool.uses_network
        else replace(call.job, seconds=call.job.seconds_spent + SECONDS)
    )
    result: Json = tool.run(call.library, tool.parse(call.given), job).as_json()
    return result | {"notes": notes_for_the_page(result.get("notes", []))}


_READING: dict[str, Callable[[Call], object]] = {
    "disease": names.disease,
    "complete": names.completions,
    "terms": names.hpo_terms,
    "worklist": worklist.worklist,
    "finding": evidence.finding,
    "passage": passages.passage,
    "desk": reviews.desk,
    "reviews": reviews.every_review,
    "review": reviews.one_review,
    "file": downloads.annotation_file,
}
ACTIONS = {
    **{
        name: Action(partial(_asking, tool), is_slow=name == "mine_patterns")
        for name, tool in TOOLS.items()
        if not tool.writes
    },
    **{name: Action(partial(_reading, function)) for name, function in _READING.items()},
    "decide": Action(partial(_writing, reviews.deciding)),
    "settle": Action(partial(_writing, reviews.settling)),
    "fetch": Action(partial(_asking, add_literature.TOOL), is_slow=True),
}
