"""Read the value of an enumerated argument as people type it."""

import re
from collections.abc import Iterator
from typing import Literal, get_args, get_origin

# Only words that mean the same are here. "Infants" or "girls" would be answered for a wider group.
_SYNONYMS = {
    "children": "child kid kids childhood pediatric paediatric pediatrics paediatrics",
    "adults": "adult adulthood",
    "older_adults": "older_adult older older_people elderly geriatric senior seniors",
    "female": "f females woman women",
    "male": "m males man men",
    "pregnant": "pregnancy pregnant_woman pregnant_women",
    "symptom": "symptoms",
    "sign": "signs",
    "test": "tests",
    "complication": "complications",
}


def choices_of(annotation: object) -> Iterator[str]:
    """The values that a `Literal` allows, also where it is optional."""
    for part in get_args(annotation):
        if get_origin(annotation) is Literal:
            yield part
        else:
            yield from choices_of(part)


def as_choice(annotation: object, typed: str) -> str:
    """The choice that is meant: "female" for "Women". Any other value is left as it is."""
    for choice in choices_of(annotation):
        word = re.sub(r"[\s-]+", "_", typed.strip().lower())
        if word == choice.lower() or word in _SYNONYMS.get(choice, "").split():
            return choice
    return typed
