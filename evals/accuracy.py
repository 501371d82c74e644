"""Score an index against the gold sets, through MCP. Prints a table and writes every item's row."""

import argparse
import json
from pathlib import Path
from typing import Any, get_args

import anyio
from mcp import Client

from evals import negation
from evals.client import call, connect
from evals.gold import (
    RANKING_SETS,
    Item,
    Listed,
    query_for,
    ranking_figures,
    read_set,
    textbook_counts,
)
from evals.statistics import Rows, counts, summarise, table
from symptomine.queries.find_symptoms import Method


async def _rankings(client: Client, gold: Path, name: str, method: str) -> Rows:
    rows, ubiquitous = [], read_set(gold, "ubiquitous")
    for item in read_set(gold, name):
        answer = await call(
            client,
            "find_symptoms",
            disease=query_for(item),
            limit=25,
            source="literature",
            method=method,
        )
        ranked = [Listed(symptom["id"], symptom["name"]) for symptom in answer.get("symptoms", [])]
        rows.append(ranking_figures(ranked, item, ubiquitous))
    return rows


async def _cardinal(client: Client, item: Item, method: str) -> dict[str, float]:
    """Ask with the default sources. Recall is the share of cardinal findings in the top ten."""
    answer = await call(client, "find_symptoms", disease=item["disease"], limit=10, method=method)
    lines = answer.get("symptoms", [])
    return counts(textbook_counts(lines, item)["cardinal"], len(lines), len(item["cardinal"]))


async def _supports(client: Client, item: Item) -> dict[str, float]:
    relations = (await call(client, "annotate_text", text=item["sentence"]))["relations"]
    said = any(
        all(
            r[role]["start"] < item[role][1] and item[role][0] < r[role]["end"]
            for role in ("disease", "symptom")
        )
        for r in relations
        if r["stance"] == "supports"
    )
    true = item["label"] == "supports"
    return counts(said and true, said, true)


async def _clinical(client: Client, text: str) -> list[Item]:
    mentions = (await call(client, "annotate_text", text=text))["mentions"]
    return [mention for mention in mentions if mention["kind"] in ("disease", "symptom", "lab")]


def _overlap(found: set[Any], wanted: set[Any]) -> dict[str, float]:
    return counts(len(found & wanted), len(found), len(wanted))


async def _phenotypes(client: Client, item: Item) -> dict[str, float]:
    mentions = await _clinical(client, item["text"])
    ids = {id for m in mentions for id in [m["id"], *m["xrefs"]] if id.startswith("HP:")}
    return _overlap(ids, set(item["hpo"]))


async def _disease_spans(client: Client, record: str) -> dict[str, float]:
    lines = record.strip("\n").split("\n")
    mentions = await _clinical(client, " ".join(line.split("|", 2)[2] for line in lines[:2]))
    wanted = {
        (int(fields[1]), int(fields[2])) for fields in (line.split("\t") for line in lines[2:])
    }
    return _overlap({(m["start"], m["end"]) for m in mentions}, wanted)


async def score(gold: Path, index: str | None, method: str) -> dict[str, Any]:
    abstracts = (gold / "ncbi_disease_dev.pubtator").read_text("utf-8").strip().split("\n\n")
    async with connect(index) as client:
        status = await call(client, "corpus_status")
        rows = {name: await _rankings(client, gold, name, method) for name in RANKING_SETS}
        rows["textbook"] = [await _cardinal(client, x, method) for x in read_set(gold, "textbook")]
        rows["sentences"] = [await _supports(client, x) for x in read_set(gold, "sentences_dev")]
        rows["phenotypes"] = [await _phenotypes(client, x) for x in read_set(gold, "phenotypes")]
        rows["disease spans"] = [await _disease_spans(client, record) for record in abstracts]
    rows["negation"] = [
        counts(said and true, said, true) for said, true in negation.judgements(gold)
    ]
    return {
        "method": method,
        "documents": status["documents"],
        "versions": status["versions"],
        "figures": {name: summarise(items) for name, items in rows.items()},
        "rows": rows,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="The folder of gold sets.")
    parser.add_argument("--index")
    parser.add_argument("--method", default="default", choices=get_args(Method))
    parser.add_argument("--out", type=Path, default=Path("accuracy.json"))
    arguments = parser.parse_args()
    run = anyio.run(score, arguments.gold, arguments.index, arguments.method)
    arguments.out.write_text(json.dumps(run), "utf-8")
    print(table(run["figures"]))


if __name__ == "__main__":
    main()
