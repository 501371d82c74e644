"""Rebuild the differential's table of Orphanet's prevalence classes and ages of onset."""

import argparse
import gzip
import json
from pathlib import Path
from statistics import median_low
from typing import Any

from symptomine.differential.traits import ORPHANET_TABLE

# The middle of each of Orphanet's classes, in cases for a million people.
_PER_MILLION = {
    "<1 / 1 000 000": 0.3,
    "1-9 / 1 000 000": 3,
    "1-9 / 100 000": 30,
    "1-5 / 10 000": 250,
    "6-9 / 10 000": 750,
    ">1 / 1000": 2000,
}
_YEARS = {
    "Antenatal": (0, 0),
    "Neonatal": (0, 0.1),
    "Infancy": (0.1, 2),
    "Childhood": (2, 12),
    "Adolescent": (12, 19),
    "Adult": (19, 65),
    "Elderly": (65, 100),
    "All ages": (0, 100),
}


def _row(disease: dict[str, Any]) -> tuple[str, str, str]:
    """A median keeps one country's founder population from making a disease common."""
    stated = [_PER_MILLION[p["range"]] for p in disease["prevalence"] if p["range"] in _PER_MILLION]
    years = [year for onset in disease["onset"] for year in _YEARS.get(onset, ())]
    return (
        disease["id"],
        f"{median_low(stated):g}" if stated else "",
        f"{min(years):g}-{max(years):g}" if years else "",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("facts", type=Path, help="orphanet_facts.jsonl.gz")
    lines = gzip.decompress(parser.parse_args().facts.read_bytes()).splitlines()
    rows = [row for line in lines if any((row := _row(json.loads(line)))[1:])]
    table = [("id", "per_million", "onset"), *rows]
    ORPHANET_TABLE.write_text("".join("\t".join(row) + "\n" for row in table), "utf-8")
