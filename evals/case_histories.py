"""Draw a sample to label of the claims that a case report's body makes without naming the disease.

It tells whether such a claim can be a clear quote, and from which probability on.
"""

import argparse
import random
from pathlib import Path

from evals.tables import articles_in
from symptomine.extraction.analyser import Analyser
from symptomine.extraction.manifest import CLEAR_AT
from symptomine.settings import Settings
from symptomine.vocabulary.cache import load_vocabulary


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path, help="JSON Lines with `pmid` and `xml`, gzipped.")
    parser.add_argument("--reports", type=int, default=40, help="How many case reports to read.")
    parser.add_argument("--sample", type=int, default=60)
    parser.add_argument("--least", type=float, default=CLEAR_AT, help="The lowest probability.")
    arguments = parser.parse_args()
    vocabulary = load_vocabulary(Settings().cache)
    reports = [d for d in articles_in(arguments.articles) if "Case Reports" in d.publication_types]
    claims = [
        (analysed, row)
        for analysed in Analyser(vocabulary).extract(reports[: arguments.reports], claims_only=True)
        for row in analysed.associations
        if row.is_carried and row.in_body and not row.in_table
        if row.stance == "supports" and row.probability >= arguments.least
    ]
    sample = random.Random(0).sample(claims, min(arguments.sample, len(claims)))
    for analysed, row in sorted(sample, key=lambda claim: -claim[1].probability):
        text = analysed.document.text
        print(
            f"{row.probability:.2f} {row.document} {vocabulary.concept(row.disease).name}: "
            f"{text[row.finding_start : row.finding_end]}\n"
            f"     {text[slice(*analysed.sentences[row.sentence])]}"
        )
    print(f"{len(sample)} of {len(claims)} claims")


if __name__ == "__main__":
    main()
