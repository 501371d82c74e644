"""Seeded samples of condition triples and of frequencies, scored by their stored labels.

Items with no label yet are written to a sheet, to be read and labelled.
"""

import argparse
import csv
import random
import time
from collections.abc import Sequence
from pathlib import Path

import anyio
from mcp import Client

from evals.client import call, connect
from evals.gold import Item, query_for, read_set
from evals.statistics import summarise, table

DISEASES = (
    "lung cancer", "diabetes mellitus", "cirrhosis", "colorectal cancer", "Parkinson disease",
    "Pompe disease",
)  # fmt: skip
_LABELS = Path(__file__).with_name("condition_labels.tsv")
_SIZES = {"triples": 150, "triples of other diseases": 60, "frequencies": 100}

# (disease, symptom, the condition or the figure, document), and the quote.
Claims = dict[tuple[str, ...], Item]


async def _triples(client: Client, diseases: Sequence[str]) -> Claims:
    claims: Claims = {}
    for disease in diseases:
        offset, total = 0, 1
        while offset < total:
            start = time.perf_counter()
            page = await call(client, "find_conditions", disease=disease, limit=100, offset=offset)
            if not offset and disease in DISEASES:
                print(f"{disease}: {page['total']} triples, {time.perf_counter() - start:.2f} s")
            offset, total = offset + 100, page.get("total", 0)
            for row in page.get("conditions", []):
                quote = row["evidence"][0]
                key = page["disease"]["name"], row["symptom"]["name"], row["condition"]
                claims[*key, quote["document"]] = quote
    return claims


async def _frequencies(client: Client, diseases: list[str]) -> Claims:
    claims: Claims = {}
    for disease in diseases:
        listed = await call(client, "find_symptoms", disease=disease, limit=100)
        for symptom in (s for s in listed.get("symptoms", []) if "pooled_frequency" in s):
            pair = await call(
                client, "explain_association", disease=disease, symptom=symptom["id"], quotes=20
            )
            for study in pair.get("frequencies", []):
                key = pair["disease"]["name"], symptom["name"], f"{study['percent']}%"
                claims[*key, study["document"]] = study["evidence"][0]
    return claims


async def _claims(gold: Path, index: str | None) -> dict[str, Claims]:
    common, rare = ([query_for(item) for item in read_set(gold, n)] for n in ("common", "rare"))
    async with connect(index) as client:
        await call(client, "corpus_status")
        return {
            "triples": await _triples(client, DISEASES),
            "triples of other diseases": await _triples(client, rare),
            "frequencies": await _frequencies(client, [*DISEASES, *common, *rare]),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="The folder of gold sets, for their diseases.")
    parser.add_argument("--index")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sheet", type=Path, default=Path("unlabelled.tsv"))
    arguments = parser.parse_args()
    with _LABELS.open(encoding="utf-8", newline="") as file:
        labels = {tuple(row[:4]): row[4] == "1" for row in csv.reader(file, delimiter="\t")}
    figures, unlabelled = {}, []
    for name, claims in anyio.run(_claims, arguments.gold, arguments.index).items():
        keys = random.Random(arguments.seed).sample(sorted(claims), min(len(claims), _SIZES[name]))
        for key in (key for key in keys if key not in labels):
            texts = claims[key]["sentence"], claims[key].get("disease_named_in", "")
            unlabelled.append("\t".join([*key, *(" ".join(text.split()) for text in texts)]))
        rows = [{"right": int(labels.get(key, 0)), "said": 1.0, "wanted": 1.0} for key in keys]
        figures[f"{len(keys)} of {len(claims)} {name}"] = {"right": summarise(rows)["P"]}
    if unlabelled:
        arguments.sheet.write_text("\n".join(unlabelled) + "\n", "utf-8")
        raise SystemExit(f"{len(unlabelled)} items need a label: see {arguments.sheet}.")
    print(table(figures))


if __name__ == "__main__":
    main()
