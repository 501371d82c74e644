"""A simple baseline: HPO terms by the number of papers that name them in a disease's sentences."""

import argparse
from pathlib import Path

from evals.gold import RANKING_SETS, Listed, query_for, ranking_figures, read_set
from evals.statistics import summarise, table
from symptomine.library import Library
from symptomine.opening import open_library
from symptomine.ranking.profile import DiseaseProfile
from symptomine.ranking.quotes import papers_of
from symptomine.settings import load_settings
from symptomine.store.rows import Scope
from symptomine.vocabulary.resolution import resolve_disease


def by_cooccurrence(library: Library, query: str) -> list[Listed]:
    vocabulary = library.vocabulary
    profile = DiseaseProfile(
        library, resolve_disease(vocabulary, query), Scope(("literature",)), True
    )
    papers = {
        id: len(papers_of(row for row in rows if not row.is_carried))
        for id, rows in profile.rows.items()
        if id.startswith("HP:") and vocabulary.concept(id) not in profile.kin
    }
    ids = sorted(filter(papers.get, papers), key=lambda id: (-papers[id], id))
    return [Listed(id, vocabulary.concept(id).finding_name) for id in ids[:25]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="The folder of gold sets.")
    parser.add_argument("--index")
    arguments = parser.parse_args()
    library = open_library(load_settings(arguments.index))
    ubiquitous = read_set(arguments.gold, "ubiquitous")
    rows = {
        name: [
            ranking_figures(by_cooccurrence(library, query_for(item)), item, ubiquitous)
            for item in read_set(arguments.gold, name)
        ]
        for name in RANKING_SETS
    }
    print(table({name: summarise(each) for name, each in rows.items()}))


if __name__ == "__main__":
    main()
