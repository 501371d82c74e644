"""The age and sex that all of a paper's own patients share."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import compress, count

from symptomine.extraction.annotator import Annotation
from symptomine.extraction.mentions.tokens import Tokens, word_set
from symptomine.extraction.patients import Patient, patients_in
from symptomine.extraction.qualifiers.group_words import (
    ADULT,
    AGES,
    GROUP_WORDS,
    OLDER,
    SEXES,
    Trait,
    traits_in,
)

_CHECK_TAGS: dict[str, set[Trait]] = {
    **{
        tag: {"children"}
        for tag in ("Infant, Newborn", "Infant", "Child, Preschool", "Child", "Adolescent")
    },
    **{tag: {"adults", "younger"} for tag in ("Young Adult", "Adult", "Middle Aged")},
    **{tag: {"older_adults"} for tag in ("Aged", "Aged, 80 and over")},
    "Female": {"female"},
    "Male": {"male"},
}
_ENROLLING = word_set(
    """enrolled recruited included studied randomized randomised method participated underwent
    evaluated examined reviewed investigated assessed consecutive participant analyzed"""
)
# The people whom such a paper describes are not, or no longer, the group that it names.
_OTHER_PEOPLE = word_set("survivor mother parent caregiver carer father offspring maternal")
_SEX_NOUNS = word_set("women men boy girl")
_SEVERAL = re.compile(
    r"\b(?:(?:[Tt]wo|[Tt]hree|[Ff]our|[Ff]ive|[Ss]ix|[Ss]even|[Ee]ight|[Nn]ine|[Tt]en|\d+)"
    r" (?:\w+ ){0,2}(?:cases|patients|children|individuals)|siblings|brothers|sisters|twins"
    r"|families|family members|[Cc]ase [Ss]eries)\b"
)
_PLURALS = frozenset(
    """cases Cases patients Patients children individuals siblings brothers sisters twins families
    members series Series""".split()
)
_EXPECTING = word_set("pregnant gestation primigravida multigravida")


def population_of(annotation: Annotation) -> set[Trait]:
    """The traits of the paper's patients. Each of age and sex comes from its best source."""
    tokens, title = annotation.tokens, annotation.title
    in_title = traits_in(tokens, title.first, title.stop) if title else set()
    if title and not _OTHER_PEOPLE.isdisjoint(tokens.spellings[: title.stop]):
        return set()
    if annotation.study in ("review", "definition"):
        return in_title
    front = annotation.document.front_length
    tagged = {t for tag in _CHECK_TAGS.keys() & annotation.document.mesh for t in _CHECK_TAGS[tag]}
    if annotation.study == "case_report":
        return _of_cases(annotation, in_title, tagged)
    enrolled: set[Trait] = set()
    anywhere = set(in_title)
    for sentence in annotation.sentences[bool(title) :]:
        if sentence.span.start >= front:
            break
        words = tokens.spellings[sentence.first : sentence.stop]
        if not GROUP_WORDS.isdisjoint(words):
            traits = traits_in(tokens, sentence.first, sentence.stop)
            anywhere |= traits
            if not _ENROLLING.isdisjoint(words):
                # "Male" mostly counts a part of the patients, where "men" may count them all.
                if _SEX_NOUNS.isdisjoint(words) and not traits.isdisjoint(SEXES):
                    traits = traits - SEXES
                enrolled |= traits
    stated = first_known([in_title, enrolled, tagged])
    # A group that is named anywhere else may be among the patients too.
    if "female" in stated or "male" in stated:
        stated |= (anywhere | tagged) & (SEXES - {"mixed_sex"} if in_title & SEXES else SEXES)
    if "children" in stated and "children" not in in_title:
        stated |= (anywhere | tagged) & {"adults", "older_adults"}
    if "adults" in stated and "adults" not in in_title:
        stated |= (anywhere | tagged) & {"children"}
    if "children" in in_title and "older_adults" in tagged:
        stated.add("mixed_age")
    if "older_adults" in stated:
        stated |= enrolled & {"younger"}
    return stated | (enrolled & {"mixed_age", "not_pregnant"})


def first_known(sources: Sequence[set[Trait]]) -> set[Trait]:
    """The age of the first source that gives one, and likewise the sex and the pregnancy."""
    known: set[Trait] = set()
    for axis in (AGES - {"younger"}, SEXES, {"pregnant", "not_pregnant"}):
        source = next((source for source in sources if not source.isdisjoint(axis)), set())
        known |= source & (AGES if "adults" in axis else axis)
    return known


def traits_of(patient: Patient) -> set[Trait]:
    traits: set[Trait] = {patient.sex or "mixed_sex"}
    if patient.years < ADULT:
        return traits | {"children"}
    return traits | ({"older_adults"} if patient.years >= OLDER else {"adults", "younger"})


def _reports_several(tokens: Tokens, stop: int) -> bool:
    return any(
        _SEVERAL.search(tokens.text, tokens.starts[max(0, i - 3)], tokens.ends[i])
        for i in compress(count(), map(_PLURALS.__contains__, tokens.raw[:stop]))
    )


def _of_cases(annotation: Annotation, in_title: set[Trait], tagged: set[Trait]) -> set[Trait]:
    tokens = annotation.tokens
    text = tokens.text[: annotation.document.front_length]
    stop = bisect_left(tokens.starts, len(text))
    patients = patients_in(text)
    if not patients or (len(patients) == 1 and _reports_several(tokens, stop)):
        return first_known([in_title, tagged])
    traits = {trait for patient in patients for trait in traits_of(patient)}
    if traits & SEXES == {"mixed_sex"}:
        traits = (traits - SEXES) | (first_known([in_title, tagged]) & SEXES)
    if len(patients) == 1 and "female" in traits and "younger" in traits:
        first = bisect_left(tokens.starts, patients[0].start)
        if "pregnant" in in_title or not _EXPECTING.isdisjoint(
            tokens.spellings[first : first + 14]
        ):
            traits |= set[Trait]({"pregnant"}) | (in_title & {"not_pregnant"})
    return traits
