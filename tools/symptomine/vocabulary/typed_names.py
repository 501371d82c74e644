"""What people type for a disease or a finding, beyond the names that are matched in text."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from symptomine.vocabulary.spelling import name_key

# The part that a name plays in a question.
Role = Literal["disease", "symptom"]

_TABLES = Path(__file__).parent / "data" / "typed_names.toml"
_ORDINARY = _TABLES.with_name("ordinary_words.toml")
_NO_APOSTROPHE = re.compile(r"(?i)\b(can|won|don|doesn|couldn|haven)t\b")
_FRAME = re.compile(
    r"(?i)^(?:what (?:is|are) )?(?:the )?(?:(?:signs and symptoms|symptoms?|signs?) (?:of|for) )?"
    r"(?:(?:i|he|she) (?:have got|have|has|am|is|keeps?) |i['’]?m |i['’]?ve got |i |it |my )?"
    r"|(?: signs and)? symptoms$"
)
# Without these words, a disease or a finding is still the same one.
_INCIDENTAL: dict[Role, re.Pattern[str]] = {
    "disease": re.compile(r"(?i) (?:disease|condition|attacks?|episodes?|flare(?:[ -]?up)?s?)$"),
    "symptom": re.compile(
        r"(?i)\b(?:my|your|left|right|very|really|quite|a bit|a little|a lot(?: of)?|lots of"
        r"|always|all the time|all day|(?:bouts?|episodes?|attacks?) of|keeps?|having|getting"
        r"|feel(?:ing|s)?(?: of)?|sensation|severe(?:ly)?|mild(?:ly)?|slight(?:ly)?|extreme(?:ly)?"
        r"|constant(?:ly)?|persistent|occasional|intermittent|sudden|unexplained|terrible|awful"
        r"|intense|sharp|dull|stabbing|throbbing|worsening)\b(?!-)"
        r"|^bad (?=.*(?:pain|ache|cough|cramp|rash))"
    ),
}


class TypedName(NamedTuple):
    name: str
    id: str


@cache
def _ordinary_words() -> frozenset[str]:
    return frozenset(tomllib.loads(_ORDINARY.read_text("utf-8"))["words"].split())


@cache
def typed_names(role: Role) -> dict[str, TypedName]:
    """The names that have a meaning of their own in this role, by their keys."""
    table: dict[str, str] = tomllib.loads(_TABLES.read_text("utf-8"))[role]
    return {
        name_key(name): TypedName(name.strip(), id)
        for id, names in table.items()
        for name in names.split(";")
    }


def is_ordinary_word(query: str) -> bool:
    return not query.isupper() and query.lower() in _ordinary_words()


def rewordings(query: str, role: Role) -> Iterator[str]:
    """Ever plainer forms of a query. A denial such as "no fever" keeps its "no" in all of them.

    >>> list(rewordings("I have a really bad cough", "symptom"))[-1]
    'cough'
    """
    query = " ".join(_NO_APOSTROPHE.sub(r"\1't", query).rstrip("?.! ").split())
    yield query
    query = re.sub(r"(?i)^(?:an?|the) ", "", _FRAME.sub("", query))
    while query:
        yield query
        shorter = " ".join(_INCIDENTAL[role].sub("", query, count=1).split())
        query = shorter if shorter != query else ""
