"""Whether two indexes of the same documents, such as a folder and a cluster, answer alike."""

import argparse
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from evals.gold import RANKING_SETS, query_for, read_set
from evals.latency import BROAD, FILTERS
from symptomine.api import Symptomine, SymptomineError
from symptomine.queries.tool import Result


def _questions(gold: Path) -> Iterator[tuple[str, dict[str, object]]]:
    yield "corpus_status", {}
    names = [query_for(item) for name in RANKING_SETS for item in read_set(gold, name)]
    for number, disease in enumerate(dict.fromkeys([*BROAD, *names])):
        yield "find_symptoms", {"disease": disease, "limit": 25, "quotes": 2}
        yield "find_symptoms", {"disease": disease, **FILTERS[number % len(FILTERS)]}
        if number % 10 == 9:
            yield "explain_association", {"disease": disease, "symptom": "fever"}
            yield "find_conditions", {"disease": disease}
            yield "search_evidence", {"disease": disease, "stance": "supports"}
            yield "compare_with_curated", {"disease": disease}
    yield "find_diseases", {"symptoms": ["syncope", "chest pain", "dyspnea"]}


def compare(gold: Path, *locations: str) -> bool:
    indexes = [Symptomine(location) for location in locations]
    asked, different, seconds = Counter[str](), Counter[str](), defaultdict(list)
    for tool, arguments in _questions(gold):
        answers: list[Result | str] = []
        for location, index in zip(locations, indexes, strict=True):
            start = time.perf_counter()
            try:
                answers.append(getattr(index, tool)(**arguments))
            except SymptomineError as error:
                answers.append(str(error))
            seconds[location].append(time.perf_counter() - start)
        asked[tool] += 1
        if answers[0] != answers[1]:
            different[tool] += 1
            print("different:", tool, arguments)
    print(f"asked: {dict(asked)}\ndifferent: {different.total()}")
    for number, times in enumerate(seconds.values(), 1):
        median = 1000 * statistics.median(times)
        print(f"index {number}: median {median:.0f} ms, slowest {max(times):.1f} s")
    return not different


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("indexes", nargs=2)
    options = parser.parse_args()
    raise SystemExit(not compare(options.gold, *options.indexes))
