"""Names for complaints about a part of the body, made from wordings and sites."""

from collections.abc import Iterator, Mapping
from typing import TypedDict

_OWNERS = ("my _", "your _", "my left _", "my right _")


class Complaint(TypedDict):
    """A table of data/complaints.toml. Its texts are lists with semicolons between the items."""

    wordings: str
    sites: dict[str, str]


def complaint_names(complaints: Mapping[str, Complaint]) -> Iterator[tuple[str, str]]:
    """Each term's id with each of its names, such as "knee hurts" and "pain in my left knee"."""
    for complaint in complaints.values():
        wordings = dict.fromkeys(
            wording.strip().replace(_OWNERS[0], owner)
            for wording in complaint["wordings"].split(";")
            for owner in _OWNERS
        )
        for id, sites in complaint["sites"].items():
            for site in sites.split(";"):
                yield from ((id, wording.replace("_", site.strip())) for wording in wordings)
