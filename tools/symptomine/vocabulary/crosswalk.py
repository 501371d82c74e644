"""The shipped table of MeSH descriptors and of cross-references from HPO and Mondo.

`python -m training.crosswalk` compiles it; docs/vocabulary.md names its sources.
"""

import gzip
import json
from dataclasses import dataclass
from pathlib import Path

from symptomine.vocabulary.concept import Term

PATH = Path(__file__).parent / "data" / "crosswalk.json.gz"


@dataclass(frozen=True)
class Crosswalk:
    mesh: list[Term]
    xrefs: dict[str, list[str]]
    supplementary: dict[str, list[str]]


def read_crosswalk() -> Crosswalk:
    table = json.loads(gzip.decompress(PATH.read_bytes()))
    mesh = [
        Term(id, name, synonyms, entry_terms, trees=trees)
        for id, name, synonyms, entry_terms, trees in table["mesh"]
    ]
    return Crosswalk(mesh, table["xrefs"], table["supplementary"])
