"""Seeded samples of the product's claims, scored by their stored labels.

The diseases are a third of the corpus's, which guide no rule. Claims with no label yet are written
to a sheet with their whole abstracts, to be read and labelled.
"""

import argparse
import csv
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from evals.audit_claims import Claim, disputed, listed_claims, new_claims, stated_claims
from evals.gold import RANKING_SETS, read_set
from symptomine.curation.curated_terms import CuratedTerms
from symptomine.library import Library
from symptomine.opening import open_library
from symptomine.settings import load_settings
from symptomine.vocabulary.resolution import resolve_disease
from training.textbook import textbook_lists

LABELS = Path(__file__).with_name("audit_labels.tsv")
_SIZES = {"first quote": 300, "typical line": 300, "disputed": 1000, "new finding": 1000}
_USUAL_SIZE = 100
_FEWEST_PAPERS = 20


def claims_of(library: Library, gold: Path, third: int = 0) -> Iterator[Claim]:
    """Lists are drawn from the diseases that enough papers name, less the classes and all that the
    ranking has learned from. The rarer kinds of claim are drawn from the whole third."""
    vocabulary = library.vocabulary
    lists = [item for name in (*RANKING_SETS, "textbook") for item in read_set(gold, name)]
    known = {item["disease"] for item in (*lists, *textbook_lists(vocabulary))}
    for id in sorted(library.counts.numbering.ids):
        disease = vocabulary.known(id) if zlib.crc32(id.encode()) % 3 == third else None
        if disease and disease.id == id and disease.is_disease and not disease.is_vague:
            yield from stated_claims(library, disease)
            is_one_disease = disease.kind == "disease" and len(vocabulary.descendants(id)) <= 50
            has_papers = library.index.papers_naming(id) >= _FEWEST_PAPERS
            if is_one_disease and has_papers and id not in known:
                yield from listed_claims(library, disease)
            if disease.is_rare and has_papers and vocabulary.curated_findings(disease):
                yield from new_claims(library, disease)


def samples_of(claims: Iterable[Claim], seed: int) -> dict[str, list[Claim]]:
    """The draw is by each claim's own digest, so a small change to the product changes few."""
    by_kind = defaultdict(list)
    for claim in claims:
        by_kind[claim.kind].append(claim)
    for kind, own in by_kind.items():
        own.sort(key=lambda claim: zlib.crc32(f"{seed} {kind} {claim[1:4]}".encode()))
        print(f"{len(own):,} to draw from: {kind}")
    return {kind: own[: _SIZES.get(kind, _USUAL_SIZE)] for kind, own in sorted(by_kind.items())}


def sheet_of(library: Library, claims: Iterable[Claim]) -> Iterator[str]:
    for number, claim in enumerate(claims, 1):
        yield f"### {number} {' | '.join(filter(None, claim.key[:4]))}"
        if claim.kind == "new finding":
            curated = CuratedTerms(library, resolve_disease(library.vocabulary, claim.disease))
            names = (library.vocabulary.concept(id).finding_name for id in curated.present)
            yield f"HPO's rows: {'; '.join(sorted(names))}"
        for quote in claim.quotes:
            text = library.index.stored([quote.document])[quote.document].document.text
            start, end = quote.start, quote.start + len(quote.sentence)
            assert text[start:end] == quote.sentence, f"{quote.document} is not quoted verbatim"
            marked = f"{text[:start]}⟦{quote.sentence}⟧{text[end:]}"
            yield f"[{quote.disease} | {quote.symptom_text}] {' '.join(marked.split())}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="The folder of gold sets, for their diseases.")
    parser.add_argument("--index")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sheet", type=Path, default=Path("unlabelled.txt"))
    arguments = parser.parse_args()
    library = open_library(load_settings(arguments.index), print)
    library.vocabulary.preload()
    samples = samples_of([*claims_of(library, arguments.gold), *disputed(library)], arguments.seed)
    with LABELS.open(encoding="utf-8", newline="") as file:
        labels = {tuple(key): label for *key, label in csv.reader(file, delimiter="\t")}
    for kind, own in samples.items():
        found = Counter(labels.get(claim.key, "unlabelled") for claim in own)
        print(f"{kind}, of {len(own)}:", *(f"{n} {label};" for label, n in found.most_common()))
    if unlabelled := {c.key: c for own in samples.values() for c in own if c.key not in labels}:
        arguments.sheet.write_text("\n".join(sheet_of(library, unlabelled.values())), "utf-8")
        raise SystemExit(f"{len(unlabelled)} claims need a label: see {arguments.sheet}.")


if __name__ == "__main__":
    main()
