"""One request from the page."""

from typing import Any, NamedTuple

from pydantic import TypeAdapter

from symptomine.jobs import Job
from symptomine.library import Library
from symptomine.queries.tool import Name

Json = dict[str, Any]
_NAME, _NUMBER = TypeAdapter[str](Name), TypeAdapter(int)


class Call(NamedTuple):
    library: Library
    given: Json
    # The person who is reviewing.
    by: str
    job: Job

    def name(self, argument: str) -> str:
        return _NAME.validate_python(self.given.get(argument))

    def number(self, argument: str) -> int:
        return _NUMBER.validate_python(self.given.get(argument))
