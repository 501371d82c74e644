"""The two experiments of Lee and Koh: six ways to score candidates, and ways to choose terms."""

import argparse
import csv
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import get_args

from evals.gold import Item, Listed, matching, query_for, ranking_figures, read_set
from evals.statistics import Rows, summarise, table
from symptomine.conditions.clustering import representatives
from symptomine.conditions.expansion import Importance, Relatedness
from symptomine.conditions.published import Method
from symptomine.errors import SymptomineError
from symptomine.jobs import Job
from symptomine.library import Library
from symptomine.opening import open_library
from symptomine.ranking.profile import DiseaseProfile
from symptomine.settings import load_settings
from symptomine.store.rows import Scope
from symptomine.vocabulary.resolution import resolve_disease

DISEASES = (
    "lung cancer", "diabetes mellitus", "cirrhosis", "colorectal cancer", "Parkinson disease",
    "Pompe disease",
)  # fmt: skip
_LABELS = Path(__file__).with_name("term_labels.tsv")
_FEWEST_DOCUMENTS = 30


def _method(library: Library, query: str) -> Method:
    disease = resolve_disease(library.vocabulary, query)
    profile = DiseaseProfile(library, disease, Scope(), True)
    # HPO's annotations are the rare diseases' gold, so they are no seeds here.
    return Method(library, profile, "encyclopedia", Job())


def _without_seeds(method: Method, item: Item) -> Item:
    seeds = [Listed(seed.finding_id, seed.finding_name) for seed in method.seeds]
    struck = {n for seed in seeds for n in matching(seed, item["symptoms"])}
    return {"symptoms": [entry for n, entry in enumerate(item["symptoms"]) if n not in struck]}


def compare_scores(library: Library, items: list[Item]) -> None:
    rows: dict[str, Rows] = {}
    for item in items:
        try:
            method = _method(library, query_for(item))
        except SymptomineError:
            continue
        gold = _without_seeds(method, item)
        if (
            method.borrowed
            or not gold["symptoms"]
            or len(method.retrieval.documents) < _FEWEST_DOCUMENTS
        ):
            continue
        for pair in product(get_args(Importance), get_args(Relatedness)):
            ids = [id for id in method.scores(*pair) if id not in method.retrieval.seeds]
            ranked = [Listed(id, library.vocabulary.concept(id).finding_name) for id in ids[:10]]
            figures = ranking_figures(ranked, gold, [])
            rows.setdefault(" + ".join(pair), []).append({k: figures[k] for k in ("P@5", "P@10")})
    print(f"{len(rows['RW_C + CP'])} diseases")
    print(table({name: summarise(each) for name, each in rows.items()}))


def _choices(method: Method, with_transformer: bool) -> dict[str, list[str]]:
    vectors = method.term_vectors("skip_gram")
    chosen = {
        "embeddings alone": representatives(method.candidates, vectors, rounds=0),
        "with co-clustering": representatives(method.candidates, vectors, rounds=1),
    }
    chosen["frequency baseline"] = {
        type: list(method.candidates[type])[: len(terms)]
        for type, terms in chosen["with co-clustering"].items()
    }
    if with_transformer:
        chosen["sentence-transformers, with co-clustering"] = representatives(
            method.candidates, method.term_vectors("transformer"), rounds=1
        )
    return {
        name: [method.wordings[term] for terms in by_type.values() for term in terms]
        for name, by_type in chosen.items()
    }


def compare_terms(library: Library, with_transformer: bool) -> None:
    """A term is useful if it can say when, where or in what state a symptom occurs."""
    with _LABELS.open(encoding="utf-8", newline="") as file:
        labels = {row["term"]: row["useful"] == "1" for row in csv.DictReader(file, delimiter="\t")}
    choices = [_choices(_method(library, disease), with_transformer) for disease in DISEASES]
    if missing := {t for c in choices for terms in c.values() for t in terms} - labels.keys():
        raise SystemExit(f"These terms need a label: {'; '.join(sorted(missing))}")
    rows = {
        name: [{"useful": fmean(labels[term] for term in choice[name])} for choice in choices]
        for name in choices[0]
    }
    print(table({name: summarise(each) for name, each in rows.items()}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("experiment", choices=("scores", "terms"))
    parser.add_argument("--gold", type=Path, help="The folder of gold sets, for scores.")
    parser.add_argument("--transformer", action="store_true", help="Needs the neural extra.")
    parser.add_argument("--index")
    arguments = parser.parse_args()
    library = open_library(load_settings(arguments.index))
    if arguments.experiment == "terms":
        compare_terms(library, arguments.transformer)
    elif arguments.gold:
        compare_scores(library, read_set(arguments.gold, "common"))
    else:
        parser.error("scores needs --gold")


if __name__ == "__main__":
    main()
