"""The gold sets, and the figures for one ranked list against them."""

import gzip
import json
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

RANKING_SETS = ("purpura_original", "purpura_extended", "common", "rare")
Item = dict[str, Any]


class Listed(NamedTuple):
    id: str
    name: str


def read_set(gold: Path, name: str) -> list[Item]:
    plain, packed = gold / f"{name}.jsonl", gold / f"{name}.jsonl.gz"
    content = gzip.decompress(packed.read_bytes()) if packed.exists() else plain.read_bytes()
    return [json.loads(line) for line in content.splitlines()]


def query_for(item: Item) -> str:
    return str(item["disease" if item["disease"].startswith("MONDO") else "name"])


def gold_key(name: str) -> str:
    """The form in which the gold files hold names: sorted singular words, spelled the US way."""
    words = re.findall(r"[a-z0-9]+", name.lower().replace("'s", ""))
    words = [re.sub("[ao]e", "e", word) if word[5:] else word for word in words]
    return " ".join(sorted(re.sub(r"(?<=..[^siu])s$", "", word) for word in words))


def matching(symptom: Listed, entries: Sequence[Item]) -> list[int]:
    key = gold_key(symptom.name)
    return [
        n for n, entry in enumerate(entries) if symptom.id in entry["ids"] or key in entry["names"]
    ]


def _right(ranked: Sequence[Listed], entries: Sequence[Item]) -> list[bool]:
    """Each gold entry rewards one symptom only."""
    spent: set[int] = set()
    marks = []
    for symptom in ranked:
        fresh = [n for n in matching(symptom, entries) if n not in spent]
        spent.update(fresh[:1])
        marks.append(bool(fresh))
    return marks


def ranking_figures(
    ranked: Sequence[Listed], item: Item, ubiquitous: list[Item]
) -> dict[str, float]:
    entries, ranked = item["symptoms"], ranked[:25]
    marks = _right(ranked, entries)
    telling = [symptom for symptom in ranked if not matching(symptom, ubiquitous)]
    return {
        **{f"P@{k}": sum(marks[:k]) / k for k in (1, 3, 5, 10)},
        "R@10": sum(marks[:10]) / len(entries),
        "distinctive": sum(_right(telling[:3], entries)) / 3,
    }


def textbook_counts(lines: Sequence[Item], item: Item) -> Counter[str]:
    """What the top ten lines have of a textbook list. Each line may match one entry."""
    entries, spent = item["cardinal"] + item["also"], set[int]()
    counts = Counter(
        cardinal=0, known=0, role=0, wanted=len(item["cardinal"]), lines=len(lines[:10])
    )
    for line in lines[:10]:
        forms = [Listed(line["id"], line["name"])]
        forms += [Listed("", name) for name in line.get("also_as", [])]
        for n in [n for form in forms for n in matching(form, entries) if n not in spent][:1]:
            spent.add(n)
            has_its_role = line.get("role") == entries[n]["role"]
            counts.update(known=1, cardinal=n < len(item["cardinal"]), role=has_its_role)
    return counts
