"""The one kind of error that is meant for users."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

from pydantic import ValidationError


class Suggestion(NamedTuple):
    id: str
    name: str


class SymptomineError(Exception):
    """Something the user can put right. The message names the cause and the remedy.

    For a name that is unknown or ambiguous, `suggestions` has the concepts that the message offers.
    """

    def __init__(self, message: str, suggestions: Iterable[Suggestion] = ()) -> None:
        super().__init__(message)
        self.suggestions = list(suggestions)


def describe_invalid(error: ValidationError, known: Iterable[str], noun: str) -> str:
    """A validation error in plain words, without echoing the values."""
    names = list(known)
    problems: list[str] = []
    for problem in error.errors():
        name = str(problem["loc"][0]) if problem["loc"] else ""
        message = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            close = get_close_matches(name, names, n=1)
            hint = (
                f"Did you mean '{close[0]}'?" if close else f"Known: {', '.join(names) or 'none'}."
            )
            problems.insert(0, f"Unknown {noun} '{name[:60]}'. {hint}")
        elif problem["type"] == "missing":
            problems.append(f"The {noun} '{name}' is required.")
        else:
            problems.append(f"Bad {noun} '{name}': {message}." if name else f"{message}.")
    return " ".join(problems[:5])


def first_line(error: Exception) -> str:
    """As much of a library's error as belongs in a message of ours."""
    return str(error).strip().partition("\n")[0][:300]
