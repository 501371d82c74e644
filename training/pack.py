"""Build the built-in pack from the corpus and from the reference pages that can still be opened."""

import argparse
from itertools import chain
from pathlib import Path

from evals.gold import read_set
from symptomine.acquisition.pack_building import PackBuilder
from symptomine.extraction.analysis import Analysis
from symptomine.literature.files import read_records
from symptomine.progress import silent
from symptomine.settings import Settings
from symptomine.store.installed_packs import BUILT_IN_PATH
from symptomine.vocabulary.cache import load_vocabulary
from training.corpus import pages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder with corpus/, encyclopedia/ and gold/.")
    data = parser.parse_args().data
    vocabulary = load_vocabulary(Settings().cache)
    analysis = Analysis(vocabulary.path, vocabulary.version)
    # The differential is measured on these patients, so their own papers must reach no profile.
    barred = {f"PMID:{patient['pmid']}" for patient in read_set(data / "gold", "patients")}
    every = chain(read_records([data / "corpus"]), pages(data / "encyclopedia"))
    records = (record for record in every if getattr(record, "id", None) not in barred)
    with PackBuilder(analysis.version) as builder:
        builder.add_records(records, analysis, silent, print)
        with BUILT_IN_PATH.open("wb") as file:
            documents = builder.write(file).documents
    print(f"{documents:,} documents, {BUILT_IN_PATH.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
