"""What kind of study a document reports."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import compress
from typing import Literal

from symptomine.extraction.mentions.tokens import Tokens, word_set
from symptomine.literature.document import Document

Study = Literal["definition", "case_report", "review", "trial", "preclinical", "other"]

_ANIMALS = word_set(
    """mouse mice murine rat rodent rabbit zebrafish drosophila elegans hamster macaque piglet
    porcine swine bovine cattle calves sheep ovine equine horse foal feline dog beagle ferret
    primate monkey xenograft littermate transgenic knockout wistar sprague c57bl balb gerbil goat
    owl parrot veterinary mare puppy kitten cow heifer canine"""
) - {"calf"}
_CELLS = word_set("vitro transfected knockdown sirna organoid cocultured hela")
_LABORATORY = _ANIMALS | _CELLS
_PEOPLE = word_set(
    """patient participant woman women man men child children boy girl infant adolescent volunteer
    people person proband subject outpatient survivor cohort"""
)
# Before one of these words, an animal is the cause of a person's illness: "dog bite".
_EXPOSURES = word_set(
    "bite scratch allergen allergy dander exposure owner contact typhus borne influenza flu origin"
)

_CASE_TITLE = re.compile(r"\bcase (?:report|series|study)|\ba (?:\w+ )?case of|report of \w+ case")
_CASE_WORDS = re.compile(
    r"(?i)(?:year|month|day|week|yr)s?[- ]old (?:\w+ )?"
    r"(?:man|woman|male|female|boy|girl|patient|infant|child)\b"
)
_PET_TITLE = re.compile(
    r"\bin (?:\w+ ){0,2}(?:[Cc]ats|[Aa] [Cc]at|[Cc]hickens|[Pp]igs)\b(?![ -](?:eye|scratch))"
)
_TRIAL_TITLE = re.compile(r"\btrial\b|randomi[sz]ed|placebo|double-blind")
_REVIEW_TITLE = re.compile(r"\breview\b|meta-analysis|\boverview\b|\bupdate\b|guideline")


def speaks_of_animals(words: Sequence[str]) -> bool:
    """Whether a sentence names laboratory animals or cell cultures."""
    return names_animals(words) and _laboratory_words(words) > 0


def names_animals(words: Sequence[str]) -> bool:
    """Whether any word can name an animal or a cell culture, whatever its context."""
    return not _LABORATORY.isdisjoint(words)


def _laboratory_words(words: Sequence[str]) -> int:
    following = compress((*words[1:], ""), map(_LABORATORY.__contains__, words))
    return sum(after not in _EXPOSURES and after != "fertilization" for after in following)


def study_of(document: Document, tokens: Tokens, title_tokens: int) -> Study:
    if document.is_built_in:
        return "definition"
    # A reference page reports no study, though it may speak of animals or of a trial.
    if document.source == "reference":
        return "other"
    types = " ".join(document.publication_types).lower()
    # A paper's body also discusses other studies, so its abstract decides.
    words = tokens.spellings[: bisect_left(tokens.starts, document.front_length)]
    if _is_preclinical(document, words, title_tokens):
        return "preclinical"
    title = document.title.lower()
    if "case report" in types or ("case" in title and _CASE_TITLE.search(title)):
        return "case_report"
    if "review" in types or "meta-analysis" in types or _REVIEW_TITLE.search(title):
        return "review"
    if "trial" in types or "placebo" in words or _TRIAL_TITLE.search(title):
        return "trial"
    return (
        "case_report"
        if "old" in words and _CASE_WORDS.search(document.abstract or document.body)
        else "other"
    )


def _is_preclinical(document: Document, words: Sequence[str], title_tokens: int) -> bool:
    if "Animals" in document.mesh and "Humans" not in document.mesh:
        return True
    if _PET_TITLE.search(document.title):
        return True
    cell_line = "cell line" in document.abstract or "Cell Line, Tumor" in document.mesh
    if not cell_line and not speaks_of_animals(words):
        return False
    title = words[:title_tokens]
    if speaks_of_animals(title) and _PEOPLE.isdisjoint(title):
        return True
    laboratory = _laboratory_words(words) + 2 * cell_line
    return laboratory >= 2 and laboratory > sum(map(_PEOPLE.__contains__, words))
