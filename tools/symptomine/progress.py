"""How long jobs tell their caller where they are."""

from collections.abc import Callable

Progress = Callable[[str], None]


def silent(message: str) -> None:
    """Drop a progress message."""
