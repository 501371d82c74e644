"""The library's messages for a reader of the page, who has its buttons and no tools or commands."""

import re
from collections.abc import Iterable

from symptomine.errors import SymptomineError
from symptomine.queries.catalogue import TOOLS
from symptomine_server.review.call import Json

_ARGUMENTS = {
    name for tool in TOOLS.values() for name in tool.arguments.model_fields if "_" in name
}
_FOR_PROGRAMS = re.compile(rf"`|\b[a-z_]+=\w|\b(?:{'|'.join([*TOOLS, *_ARGUMENTS])})\b")
_ASIDE = re.compile(r" \([^()]*\)")
_SENTENCE_END = re.compile(r"(?<=[.?]) ")
_SUGGESTIONS = re.compile(r" (?:Did you mean|Ask again with one of these ids): .*")


def _for_the_page(message: str) -> str:
    """Without the asides and the sentences that name a tool, an argument or a command."""
    message = _ASIDE.sub(lambda aside: "" if _FOR_PROGRAMS.search(aside[0]) else aside[0], message)
    return " ".join(s for s in _SENTENCE_END.split(message) if not _FOR_PROGRAMS.search(s))


def notes_for_the_page(notes: Iterable[str]) -> list[str]:
    return list(filter(None, map(_for_the_page, notes)))


def error_for_the_page(error: SymptomineError) -> Json:
    """What the message suggests in words becomes choices to click."""
    message = _SUGGESTIONS.sub("", str(error))
    choices = [suggestion._asdict() for suggestion in error.suggestions]
    return {"error": _for_the_page(message) or message, "choices": choices}
