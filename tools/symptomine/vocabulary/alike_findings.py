"""Findings that a physician takes for one, though the hierarchy keeps them apart."""

import tomllib
from functools import cache
from pathlib import Path

_TABLE = Path(__file__).parent / "data" / "alike_findings.toml"


@cache
def read_alike() -> dict[str, list[str]]:
    """Each listed finding's group, which includes the finding itself."""
    groups: list[list[str]] = tomllib.loads(_TABLE.read_text("utf-8"))["groups"]
    return {id: group for group in groups for id in group}
