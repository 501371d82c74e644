"""Which patients a claim is about. A group is given only if all of them belong to it."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from symptomine.extraction.annotator import Annotation
from symptomine.extraction.mentions.mention import Mention, Sentence
from symptomine.extraction.mentions.tokens import Tokens, word_set
from symptomine.extraction.patients import patients_in
from symptomine.extraction.qualifiers.group_words import AGES, GROUP_WORDS, SEXES, Trait, traits_in
from symptomine.extraction.qualifiers.populations import first_known, population_of, traits_of
from symptomine.extraction.relations.statement import Statement

Group = Literal["children", "adults", "older_adults", "female", "male", "pregnant"]

_CLAUSE_BREAKS = word_set("whereas while but ; although")
# A sentence with one of these may give the finding to a relative or to the unborn child.
_OTHER_PEOPLE = word_set(
    "mother father parent caregiver carer maternal offspring fetal fetus survivor sibling family"
)
_BABIES = word_set("infant neonate neonatal newborn baby birth born")
_EARLIER_IN_LIFE = word_set("age childhood infancy birth adolescence neonatal")
_AFTER_PREGNANCY = word_set("postpartum delivery delivered cesarean later")

# These are compared as written, since a spelling hides the tense and the number.
_OWN_WORK = frozenset(
    "we We our Our she She he He her Her his His old aim aimed aims objective purpose".split()
)
_PAST = frozenset(
    """was were had showed revealed presented developed occurred experienced underwent included
    demonstrated exhibited complained improved resolved died did To RESULTS Results""".split()
)
_MODALS = frozenset("can may should must might".split())
_PRESENT = _MODALS | {"is", "are", "has", "have"}
_OTHER_WORK = frozenset("literature previously Previous previous studies".split())
_MANY = frozenset("patients cases Patients".split())


def groups_of(statement: Statement) -> frozenset[Group]:
    """The groups from the sentence, or else from the paper if the sentence is about its patients.

    "A 70-year-old man presented with fever" gives male, adults and older_adults.
    """
    annotation, sentence = statement.candidate.annotation, statement.candidate.sentence
    words = annotation.tokens.spellings[sentence.first : sentence.stop]
    if annotation.is_chinese or statement.finding.experiencer:
        return frozenset()
    if sentence.preclinical or not _OTHER_PEOPLE.isdisjoint(words):
        return frozenset()
    traits = _in_sentence(annotation.tokens, sentence, statement.finding)
    if _is_about_own_patients(annotation, sentence):
        shared = _population(_Paper(annotation.tokens, annotation))
        if annotation.study == "case_report" and not _EARLIER_IN_LIFE.isdisjoint(words):
            shared = shared if "children" in shared else shared - AGES
        if "pregnant" in shared and not _AFTER_PREGNANCY.isdisjoint(words):
            shared = shared - {"pregnant"}
        traits = _combined(traits, shared) if traits else shared
    if "pregnant" in traits and not _BABIES.isdisjoint(words):
        return frozenset()
    return _groups(traits) if traits else frozenset()


@dataclass(frozen=True, slots=True)
class _Paper:
    """An annotation as the key of a cache. Its tokens are compared by identity."""

    tokens: Tokens
    annotation: Annotation = field(compare=False)


@lru_cache(maxsize=4)
def _population(paper: _Paper) -> set[Trait]:
    return population_of(paper.annotation)


def _combined(own: set[Trait], shared: set[Trait]) -> set[Trait]:
    traits = first_known([own, shared])
    # "The women" of a study of the elderly are elderly too.
    if _groups(own) >= {"adults"} and "older_adults" in _groups(shared):
        traits |= {"older_adults"}
    return traits


def _in_sentence(tokens: Tokens, sentence: Sentence, finding: Mention) -> set[Trait]:
    words = tokens.spellings[sentence.first : sentence.stop]
    if "old" in words and (patients := patients_in(tokens.text[slice(*sentence.span)])):
        traits = {trait for patient in patients for trait in traits_of(patient)}
        said = traits_in(tokens, sentence.first, sentence.stop) & {"pregnant", "not_pregnant"}
        return (traits if len(patients) > 1 else traits - {"mixed_sex"}) | said
    if GROUP_WORDS.isdisjoint(words):
        return set()
    traits = traits_in(tokens, sentence.first, sentence.stop)
    if _CLAUSE_BREAKS.isdisjoint(words):
        return traits
    breaks = [i for i, word in enumerate(words, sentence.first) if word in _CLAUSE_BREAKS]
    first = max((i for i in breaks if i < finding.first), default=sentence.first)
    stop = min((i for i in breaks if i >= finding.stop), default=sentence.stop)
    # A group in another clause is not this finding's, and shows that the patients differ.
    doubts: set[Trait] = {"mixed_age" if trait in AGES else "mixed_sex" for trait in traits}
    return first_known([traits_in(tokens, first, stop), doubts])


def _is_about_own_patients(annotation: Annotation, sentence: Sentence) -> bool:
    """Whether a sentence reports on the paper's patients, and not on the disease in general."""
    if sentence is annotation.title:
        return True
    raw = annotation.tokens.raw[sentence.first : sentence.stop]
    if sentence.is_context or not _OTHER_WORK.isdisjoint(raw):
        return False
    if annotation.study == "case_report" and not _MANY.isdisjoint(raw):
        return False
    if not _PRESENT.isdisjoint(raw):
        return not _OWN_WORK.isdisjoint(raw) and _MODALS.isdisjoint(raw)
    return not (_PAST.isdisjoint(raw) and _OWN_WORK.isdisjoint(raw))


def _groups(traits: set[Trait]) -> frozenset[Group]:
    groups: set[Group] = set()
    ages, sexes = traits & AGES, traits & SEXES
    if ages - {"younger"} == {"children"}:
        groups.add("children")
    elif ages - {"younger"} and ages.isdisjoint({"children", "mixed_age"}):
        # "Young and elderly patients" may include children.
        if "adults" in ages or "younger" not in ages:
            groups.add("adults")
        if "older_adults" in ages and "younger" not in ages:
            groups.add("older_adults")
    if sexes == {"male"}:
        groups.add("male")
    elif sexes == {"female"}:
        groups.add("female")
    if "pregnant" in traits and traits.isdisjoint({"not_pregnant", "male", "children"}):
        groups |= {"pregnant", "female"}
    return frozenset(groups)
