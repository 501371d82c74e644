"""How often the differential has the true disease, by its sources and beside a baseline.

The weights are fitted anew for each choice of sources. A published patient is ranked with weights
that no patient of the same disease has helped to set. Then the real tool is timed through MCP.
"""

import argparse
import json
import random
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import anyio
import numpy as np

from evals.client import call, connect
from evals.gold import Item, read_set
from evals.phenomizer import Phenomizer
from symptomine.differential.links import DEFAULT_SCOPE
from symptomine.differential.model import Model, score
from symptomine.differential.profile_cache import profiles_of
from symptomine.differential.ranking import ranked
from symptomine.library import Library
from symptomine.opening import open_library
from symptomine.settings import load_settings
from symptomine.store.rows import Scope
from training.differential import FOLDS, Trainer, fold_of
from training.differential_cases import Solved, gold_cases

_SOURCES = {
    "curated alone": Scope(sources=(), curated=True),
    "mined alone": replace(DEFAULT_SCOPE, curated=False),
    "both": DEFAULT_SCOPE,
}
_TIMED_CALLS, _FINDINGS = 60, 20


def _figures(cases: Sequence[Solved], lists: Iterable[list[str]]) -> str:
    hits = [
        [not set(solved.diseases).isdisjoint(listed[:k]) for k in (1, 3, 10)]
        for solved, listed in zip(cases, lists, strict=True)
    ]
    shares = np.average(hits, axis=0, weights=[solved.weight for solved in cases])
    return " / ".join(f"{share:.2f}" for share in shares)


def _compare(library: Library, gold: Path) -> None:
    vocabulary, patients = library.vocabulary, gold_cases(library, gold, "patients")
    texts = {name: gold_cases(library, gold, name) for name in ("vignettes", "exam_cases")}

    def listed(scope: Scope, model: Model, solved: Solved) -> list[str]:
        profiles = profiles_of(library, scope)
        scores = score(profiles, vocabulary, solved.case, model)
        found = ranked(profiles, vocabulary, solved.case, scores, exact=not scope.curated)
        return [suggestion.disease.id for suggestion in found[:10]]

    # The built-in pack leaves out these papers, but an index with papers of its own may have some.
    if known := sum(solved.is_in_profiles for solved in patients):
        print(f"A profile cites the paper of {known} patients, so their figures are too high.")
    print("The true disease in the top 1 / 3 / 10")
    for label, scope in _SOURCES.items():
        trainer = Trainer(library, scope, patients)
        models = [trainer.model(without_fold=fold) for fold in range(FOLDS)]
        lists = [listed(scope, models[fold_of(solved)], solved) for solved in patients]
        print(f"{label}, patients: {_figures(patients, lists)}")
        model = trainer.model()
        for name, cases in texts.items():
            found = [listed(scope, model, solved) for solved in cases]
            # The even cases were read while the model was designed.
            unread = _figures(cases[1::2], found[1::2])
            print(f"{label}, {name}: {_figures(cases, found)}; the odd ones {unread}", flush=True)
    baseline = Phenomizer()
    tops = (baseline.top_ten([f.finding_id for f in solved.case.present]) for solved in patients)
    as_concepts = ([c.id for id in top for c in vocabulary.by_id(id)] for top in tops)
    print(f"Phenomizer-style baseline, patients: {_figures(patients, as_concepts)}")


async def _time(index: str | None, patients: list[Item]) -> None:
    lots, seconds, sizes = random.Random(0), [], []
    async with connect(index) as client:
        await call(client, "corpus_status")
        for _ in range(_TIMED_CALLS):
            pooled = [id for patient in lots.sample(patients, 20) for id in patient["present"]]
            start = time.perf_counter()
            found = await call(client, "find_diseases", symptoms=pooled[:_FINDINGS])
            seconds.append(time.perf_counter() - start)
            sizes.append(len(json.dumps(found, separators=(",", ":"), ensure_ascii=False)))
    first, (median, p95) = 1000 * seconds[0], 1000 * np.percentile(seconds, [50, 95])
    print(f"{_FINDINGS} findings: first call {first:.0f} ms, median {median:.0f}, p95 {p95:.0f}")
    print(f"The longest answer has {max(sizes):,} characters.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--index")
    parser.add_argument("--only-speed", action="store_true")
    options = parser.parse_args()
    opened = open_library(load_settings(options.index))
    if not options.only_speed:
        _compare(opened, options.gold)
    anyio.run(_time, options.index, read_set(options.gold, "patients"))
