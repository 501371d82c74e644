"""Check that every listed symptom's quotes are verbatim, and draw a sample of them to label."""

import argparse
import json
import random
from pathlib import Path
from typing import Any

import anyio

from evals.client import call, connect
from evals.gold import RANKING_SETS, query_for, read_set
from symptomine.literature.document import Document
from symptomine.literature.files import read_records

_SAMPLE = 200


async def first_quotes(gold: Path, index: str | None) -> list[dict[str, Any]]:
    """For each top-ten symptom of each gold disease, its claim and its first quote."""
    diseases = {query_for(item): None for name in RANKING_SETS for item in read_set(gold, name)}
    quotes = []
    async with connect(index) as client:
        for disease in diseases:
            answer = await call(client, "find_symptoms", disease=disease)
            for symptom in answer.get("symptoms", []):
                claim = {"asked": answer["disease"]["name"], "symptom": symptom["name"]}
                quotes.append(claim | symptom["evidence"][0])
    return quotes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="The folder of gold sets.")
    parser.add_argument("corpus", type=Path, help="The files that the index was made from.")
    parser.add_argument("--index")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("quotes.jsonl"))
    arguments = parser.parse_args()
    quotes = anyio.run(first_quotes, arguments.gold, arguments.index)
    from_papers = [quote for quote in quotes if not quote["document"].startswith("MONDO:")]
    cited = {quote["document"] for quote in from_papers}
    records = read_records([arguments.corpus])
    texts = {r.id: r.text for r in records if isinstance(r, Document) and r.id in cited}
    verbatim = sum(texts[q["document"]].startswith(q["sentence"], q["start"]) for q in from_papers)
    print(
        f"{len(quotes)} symptoms; {verbatim} of {len(from_papers)} quotes from papers are verbatim"
    )
    sample = random.Random(arguments.seed).sample(quotes, min(_SAMPLE, len(quotes)))
    arguments.out.write_text("".join(json.dumps(quote) + "\n" for quote in sample), "utf-8")
    return int(verbatim < len(from_papers))


if __name__ == "__main__":
    raise SystemExit(main())
