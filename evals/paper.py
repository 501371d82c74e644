"""Table 1 of Purpura, Bonin and Bettencourt-Silva on an index, beside the default ranking."""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import anyio
from mcp import Client

from evals.client import call, connect
from evals.gold import RANKING_SETS, Item, Listed, query_for, ranking_figures, read_set
from symptomine.ranking.related_share import blend

_PUBLISHED = {
    "ARM": (0.56, 0.33, 0.25, 0.75, 0.29),
    "BRC": (0.09, 0.10, 0.12, 0.83, 0.21),
    "ARM and BRC": (0.57, 0.33, 0.25, 1.00, 0.31),
}
_ALPHAS = (0, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 0.5)
_RETURNED = 10  # the paper's limit, at which it measures recall and F1


async def _symptoms(client: Client, item: Item, method: str, most: int) -> list[Item]:
    found: list[Item] = []
    while True:
        answer = await call(
            client,
            "find_symptoms",
            disease=query_for(item),
            source="literature",
            method=method,
            limit=min(most, 100),
            offset=len(found),
        )
        found += answer.get("symptoms", [])
        if len(found) >= min(most, answer.get("total", 0)):
            return found


def figures_of(symptoms: Sequence[Item], item: Item) -> list[float]:
    """P@1, P@3, P@5, recall and F1."""
    ranked = [Listed(symptom["id"], symptom["name"]) for symptom in symptoms[:_RETURNED]]
    row = ranking_figures(ranked, item, [])
    right = row["P@10"] * _RETURNED
    f1 = 2 * right / (len(ranked) + len(item["symptoms"]))
    return [row["P@1"], row["P@3"], row["P@5"], row["R@10"], f1]


def blended(symptoms: Sequence[Item], alpha: float) -> list[Item]:
    def score(symptom: Item) -> float:
        share = symptom["brc"]["related"] / max(1, symptom["brc"]["examined"])
        return blend(alpha, share, symptom["rule"]["confidence"])

    return sorted(symptoms, key=lambda s: (-score(s), -s["rule"]["support"], s["id"]))


def _means(rows: Sequence[Sequence[float]]) -> list[float]:
    return [fmean(column) for column in zip(*rows, strict=True)]


def best_alpha(cases: Sequence[tuple[list[Item], Item]]) -> float:
    """By P@1, as in the paper. The other figures break its many ties, and then the least alpha."""
    return max(
        _ALPHAS, key=lambda a: _means([figures_of(blended(s, a), item) for s, item in cases])
    )


def cross_validate(cases: Sequence[tuple[list[Item], Item]]) -> tuple[list[float], list[float]]:
    """Each of two seeded folds is scored with the alpha that is best on the other."""
    shuffled = random.Random(0).sample(list(cases), len(cases))
    folds = shuffled[::2], shuffled[1::2]
    alphas = [best_alpha(fold) for fold in reversed(folds)]
    rows = [
        figures_of(blended(symptoms, alpha), item)
        for fold, alpha in zip(folds, alphas, strict=True)
        for symptoms, item in fold
    ]
    return _means(rows), alphas


async def _run(items: list[Item], index: str | None, with_published: bool) -> None:
    rows: dict[str, Sequence[float]] = {}
    if with_published:
        rows |= {f"Published: {name}": figures for name, figures in _PUBLISHED.items()}
    async with connect(index) as client:
        print("BRC:", (await call(client, "corpus_status"))["versions"]["brc"])
        for method in ("default", "arm", "brc", "arm_brc"):
            rows[method] = _means(
                [figures_of(await _symptoms(client, x, method, _RETURNED), x) for x in items]
            )
        cases = [(await _symptoms(client, item, "brc", 10_000), item) for item in items]
    figures, alphas = cross_validate(cases)
    rows[f"arm_brc, cross-validated (alpha {alphas[0]}, {alphas[1]})"] = figures
    print("| Method | P@1 | P@3 | P@5 | Recall | F1 |\n|---|---|---|---|---|---|")
    for name, row in rows.items():
        print(f"| {name} | {' | '.join(f'{figure:.2f}' for figure in row)} |")
    print(f"\nThe best alpha on all {len(items)} diseases is {best_alpha(cases)}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="The folder of gold sets.")
    parser.add_argument("--set", default=RANKING_SETS[0], help="A file there, without .jsonl.")
    parser.add_argument("--index")
    arguments = parser.parse_args()
    items = read_set(arguments.gold, arguments.set)
    anyio.run(_run, items, arguments.index, arguments.set == RANKING_SETS[0])


if __name__ == "__main__":
    main()
