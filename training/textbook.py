"""The model-labelled lists of textbook_lists.txt, in the form of the `textbook` gold set."""

from collections.abc import Iterator
from pathlib import Path

from evals.gold import Item, gold_key
from symptomine.errors import SymptomineError
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.resolution import meanings, resolve_disease

_LISTS = Path(__file__).with_name("textbook_lists.txt")
_ROLES = {"y": "symptom", "s": "sign", "t": "test", "c": "complication"}


def textbook_lists(vocabulary: Vocabulary) -> Iterator[Item]:
    """One for each disease that the vocabulary knows."""
    seen = set()
    for line in _LISTS.read_text("utf-8").splitlines():
        if line.startswith("#"):
            continue
        name, cardinal, also = map(str.strip, line.split("|"))
        try:
            disease = resolve_disease(vocabulary, name)
        except SymptomineError:
            continue
        if disease.id not in seen:
            seen.add(disease.id)
            entries = (list(_entries(vocabulary, findings)) for findings in (cardinal, also))
            yield dict(
                zip(("cardinal", "also"), entries, strict=True), disease=disease.id, name=disease.id
            )


def _entries(vocabulary: Vocabulary, findings: str) -> Iterator[Item]:
    for entry in findings.split(";"):
        wordings, _, role = entry.strip().rpartition(":")
        names = wordings.split("/")
        ids = [c.finding_id for name in names for c in meanings(vocabulary, name, "symptom")[:1]]
        yield {"ids": ids, "names": list(map(gold_key, names)), "role": _ROLES.get(role)}
