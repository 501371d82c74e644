"""The words that a case shares with a disease's name and definition.

They carry what no finding does: a tick bite, a pregnancy, the organ that a scan shows.
"""

import re
from functools import lru_cache

from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary

_WORD = re.compile(r"[^\W\d_]{3,}")
_ENDING = re.compile(r"(?<=\w{4})(?:itis|osis|ical|ing|ous|ed|al|ar|ic|um|us|ia|[aeys])$")
_PLURAL = re.compile(r"(?<=\w\w[^siu])s$")
_STEM_LENGTH = 8
# What follows such a word in its sentence is denied, and so is all of a sentence on normal results.
_DENIED = re.compile(
    r"(?is)\b(?:no|not|never|without|den(?:y|ies|ied)|\w+n['’]t)\b.*"
    r"|^.*\b(?:normal|negative|unremarkable)\b.*"
)
# Every case note has these, whatever the disease. The list is model-written.
_ROUTINE = """the and for with has have had was were are been his her she him they their this that
which who when from also but some any all other more most after before during since ago last past
over into only very well now then there about can does did because due per out one two three four
several few both left right year month week day hour minute time old man woman male female boy girl
patient physician doctor clinic office emergency department hospital room present come brought
complain report state say note show reveal history medical examination exam physical evaluation
symptom sign vital temperature pulse blood pressure rate respiration respiratory oxygen saturation
air min laboratory study test result level serum count take medication current currently following
likely diagnosis figure shown mild severe feel appear begin began start include otherwise healthy
significant notable perform find found care primary mother father family abnormal abnormality
increased decreased elevated morphology concentration circulating disease disorder syndrome type"""


@lru_cache(100_000)
def _stem(word: str) -> str:
    return _ENDING.sub("", _PLURAL.sub("", word))[:_STEM_LENGTH]


_ROUTINE_STEMS = frozenset(map(_stem, _ROUTINE.split()))


def words_of(text: str) -> dict[str, str]:
    """The telling words, by their stems.

    >>> words_of("The thyroid is tender")
    {'thyroid': 'thyroid', 'tender': 'tender'}
    """
    stems = {_stem(word): word for word in _WORD.findall(text.lower())}
    return {stem: word for stem, word in stems.items() if stem not in _ROUTINE_STEMS}


def affirmed_words(sentence: str) -> dict[str, str]:
    return words_of(_DENIED.sub("", sentence))


def context_in(vocabulary: Vocabulary, disease: Concept, context: dict[str, str]) -> list[str]:
    """The words of a case's text that the disease's name or definition has too."""
    named, defined = disease_words(vocabulary, disease)
    return [context[stem] for stem in named + defined if stem in context]


def disease_words(vocabulary: Vocabulary, disease: Concept) -> tuple[list[str], list[str]]:
    """The stems in its name, and those in its definition alone."""
    named = words_of(disease.name)
    defined = words_of(vocabulary.definition(disease) or "")
    return list(named), [stem for stem in defined if stem not in named]
