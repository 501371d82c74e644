"""Precision at 5 of each kind of search, for plainly worded questions.

A result is relevant if its sentence speaks of the question's complaint, in any words. Results
with no label yet are written to a shuffled sheet, which does not say what found them.
"""

import argparse
import csv
import random
import time
from pathlib import Path
from statistics import median

import anyio

from evals.client import call, connect
from evals.gold import Item
from evals.statistics import Rows, differences, summarise, table

_QUESTIONS = Path(__file__).with_name("questions.txt")
_LABELS = Path(__file__).with_name("search_labels.tsv")
_MATCHES = ("all", "any", "meaning")
_TOP = 5


async def _search(questions: list[str], index: str | None) -> dict[str, list[list[Item]]]:
    found: dict[str, list[list[Item]]] = {match: [] for match in _MATCHES}
    async with connect(index) as client:
        for match in _MATCHES:
            seconds = []
            for question in questions:
                start = time.perf_counter()
                answer = await call(
                    client, "search_evidence", query=question, match=match, limit=_TOP
                )
                seconds.append(time.perf_counter() - start)
                if not answer:
                    raise SystemExit(f"match={match} was refused. Try it with `symptomine search`.")
                found[match].append(answer["evidence"])
            print(f"{match}: first call {seconds[0]:.2f} s, median {median(seconds):.2f} s")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--index")
    parser.add_argument("--sheet", type=Path, default=Path("unlabelled.tsv"))
    arguments = parser.parse_args()
    questions = _QUESTIONS.read_text("utf-8").splitlines()
    with _LABELS.open(encoding="utf-8", newline="") as file:
        labels = {
            (int(row["question"]), row["document"], int(row["start"])): row["relevant"] == "1"
            for row in csv.DictReader(file, delimiter="\t")
        }
    unlabelled, rows = dict[tuple[int, str, int], Item](), dict[str, Rows]()
    for match, answers in anyio.run(_search, questions, arguments.index).items():
        for number, quotes in enumerate(answers, 1):
            keys = {(number, quote["document"], quote["start"]): quote for quote in quotes}
            unlabelled |= {key: quote for key, quote in keys.items() if key not in labels}
            right = sum(labels.get(key, False) for key in keys)
            rows.setdefault(match, []).append({"P@5": right / _TOP, "answered": right > 0})
    if unlabelled:
        order = sorted(unlabelled, key=lambda key: (key[0], random.Random(str(key)).random()))
        lines = [
            "\t".join([*map(str, k), " ".join(unlabelled[k]["sentence"].split())]) for k in order
        ]
        arguments.sheet.write_text("\n".join(lines) + "\n", "utf-8")
        raise SystemExit(f"{len(lines)} results need a label: see {arguments.sheet}.")
    print(table({match: summarise(items) for match, items in rows.items()}))
    print(table({"meaning minus any": differences(rows["any"], rows["meaning"])}, "+"))


if __name__ == "__main__":
    main()
