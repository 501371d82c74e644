"""A source's names as running text would have them."""

import re
from enum import IntEnum

_ABBREVIATION = re.compile(
    r"(?=(?:.*[A-Z0-9]){2})(?=.*[A-Z])(?!.*[a-z]{4})(?:\w{2,10}|[\w/+-]{2,5})"
)
_REMARK = re.compile(r"\s*\((?:disease|disorder|finding|morphologic abnormality|[A-Z]{2,})\)")


class Rank(IntEnum):
    """Where two concepts share a name, the lower rank has it."""

    CORRECTION = 0
    LABEL = 1
    MESH_LABEL = 2
    SYNONYM = 3
    # The copy of Mondo that we read does not say which synonyms are exact.
    MONDO_SYNONYM = 4
    LOOSE = 5
    ENTRY_TERM = 6
    IMPORTED = 7


# With its rank and its concept's id.
Name = tuple[str, Rank, str]


def is_abbreviation(name: str) -> bool:
    return _ABBREVIATION.fullmatch(name) is not None


def without_remarks(name: str) -> str:
    return _REMARK.sub("", name).strip(" ,")


def natural_order(name: str) -> str:
    """Turn a catalogue's "Pain, Chest" into "Chest Pain", without its remarks."""
    parts = without_remarks(name).split(", ")
    if len(parts) > 3 or any(" and " in f" {part}" for part in parts[1:]):
        return " ".join(parts)
    trailing = [part for part in parts[1:] if re.match(r"(?i)type |with |due |\d", part)]
    return " ".join([*(part for part in reversed(parts) if part not in trailing), *trailing])
