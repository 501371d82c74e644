"""Audit the rows that are read from full texts' tables, and time the reader."""

import argparse
import csv
import gzip
import io
import json
import random
import time
from collections.abc import Iterator
from pathlib import Path

from symptomine.extraction.annotator import Annotator
from symptomine.extraction.tables.reader import figures_in
from symptomine.literature.document import Document
from symptomine.literature.formats.xml_records import read_xml
from symptomine.settings import Settings
from symptomine.vocabulary.cache import load_vocabulary

_LABELS = Path(__file__).with_name("table_labels.tsv")
_SEED, _SAMPLE = 19, 100


def document_of(xml: str) -> Document:
    [document] = read_xml(io.BytesIO(xml.encode()), "article")
    assert isinstance(document, Document)
    return document


def articles_in(path: Path) -> list[Document]:
    """From JSON Lines with `pmid` and `xml`."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [document_of(json.loads(line)["xml"]) for line in lines]


def rows_read(documents: list[Document], annotator: Annotator) -> Iterator[tuple[str, str]]:
    """Each row's main figure: the key that its label has, and what to judge it by."""
    for annotation in annotator.annotate_all(documents):
        document, seen = annotation.document, set()
        for (disease, row, count, _, group), _, _ in figures_in(annotation, annotator):
            if count.percent is None or (row.line, disease) in seen:
                continue
            seen.add((row.line, disease))
            table = next(t for t in annotation.tables if row.line in t.rows)
            finding = row.finding.concept
            key = document.id, row.line.start, disease.id, finding.finding_id, *count[:2]
            shown = (
                f"{document.title}\n{table.title.text}\n{' | '.join(table.headings())}",
                f"{row.line.text}\n=> {disease.name}: {finding.finding_name} {count[:3]} {group}",
            )
            yield " ".join(map(str, key)), "\n".join(shown)


def audit(path: Path, annotator: Annotator) -> None:
    rows = list(rows_read(articles_in(path), annotator))
    with _LABELS.open(encoding="utf-8") as file:
        labels = {row["row"]: row["right"] == "yes" for row in csv.DictReader(file, delimiter="\t")}
    sample = sorted(random.Random(_SEED).sample(rows, min(_SAMPLE, len(rows))))
    for key, shown in sample:
        if key not in labels:
            print(f"Not labelled: {key}\n{shown}\n")
    known = [labels[key] for key, _ in sample if key in labels]
    print(f"{len(rows)} rows; of {len(known)} labelled ones in the sample, {sum(known)} are right")


def cost(annotator: Annotator) -> None:
    """CPU time from markup to figures, for ten times the rows and ten times the columns."""
    for rows, patients in ((40, 8), (40, 8), (400, 8), (40, 80)):
        header = "".join(f"<th>Patient {n}</th>" for n in range(patients))
        marks = "<td>+</td><td>-</td>" * (patients // 2)
        body = "".join(f"<tr><td>Seizures (x{n})</td>{marks}</tr>" for n in range(rows))
        start = time.process_time()
        document = document_of(
            f"""<article><front><article-meta><title-group><article-title>Rett syndrome
            </article-title></title-group></article-meta></front><body><table-wrap><table>
            <thead><tr><th/>{header}</tr></thead>{body}</table></table-wrap></body></article>"""
        )
        read = len(list(figures_in(annotator.annotate(document), annotator)))
        print(f"{read} rows of {patients} patients: {1000 * (time.process_time() - start):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path, nargs="?", help="Without it, the reader is timed.")
    articles = parser.parse_args().articles
    annotator = Annotator(load_vocabulary(Settings().cache))
    if articles:
        audit(articles, annotator)
    else:
        cost(annotator)


if __name__ == "__main__":
    main()
