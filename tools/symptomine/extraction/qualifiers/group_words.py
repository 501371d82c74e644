"""What a stretch of text says of its patients' age and sex."""

import re
from itertools import compress, count
from typing import Literal

from symptomine.extraction.mentions.tokens import Tokens, word_set

# "Mixed" says that the text names only a part of the patients, or more than one group.
Trait = Literal[
    "children", "adults", "older_adults", "younger", "mixed_age",
    "female", "male", "mixed_sex", "pregnant", "not_pregnant",
]  # fmt: skip
AGES: frozenset[Trait] = frozenset({"children", "adults", "older_adults", "younger", "mixed_age"})
SEXES: frozenset[Trait] = frozenset({"female", "male", "mixed_sex"})
ADULT, OLDER = 18, 65

_MEANINGS: list[tuple[str, set[Trait]]] = [
    (
        """child children pediatric infant neonate newborn baby toddler adolescent teenager
        schoolchildren preschooler childhood""",
        {"children"},
    ),
    ("boy", {"children", "male"}),
    ("girl", {"children", "female"}),
    ("adult adulthood veteran", {"adults"}),
    ("woman women lady postmenopausal premenopausal", {"adults", "female"}),
    ("man men gentleman", {"adults", "male"}),
    ("female", {"female"}),
    ("male", {"male"}),
    ("elderly geriatric octogenarian nonagenarian older", {"older_adults"}),
    ("younger young nonelderly", {"younger"}),
    ("sex sexes gender", {"mixed_sex"}),
    ("pregnant pregnancy parturient primigravida multigravida gravida", {"pregnant"}),
    ("nonpregnant postpartum puerperium puerperal postnatal", {"not_pregnant"}),
    ("aged", set()),
]
_TRAITS = {word: traits for words, traits in _MEANINGS for word in word_set(words)}
GROUP_WORDS = frozenset(_TRAITS)

# After one of these, the word describes something other than the patients: "adult-onset".
_NOT_PATIENTS = word_set(
    """onset type form pugh turcotte respiratory still t height hormone steroid pattern relative
    carrier donor control volunteer partner test rate loss outcome trauma abuse maltreatment
    adversity sexual history literature cardiologist neurologist surgeon brain tissue cell stem
    tau hemoglobin syndrome"""
)
# Shortly before a group, these make it only a part of the patients: "mostly in young women".
_PARTLY = word_set(
    """% percent mostly mainly predominantly primarily especially particularly commonly frequently
    often usually typically generally more most majority including include affect affecting
    affects occur occurring than rare rarely even also except excluding excluded non prevalent
    comparison compared unlike"""
)
_SHARES = word_set("predominance preponderance ratio sex gender")
_PEOPLE = word_set("patient adult people person individual subject women men population")
_STATED_AGE = re.compile(
    r"""(?x) aged\ (?:between\ |from\ )?
    (?: (?P<low>\d+)(?:\.\d)?\s?(?P<unit>[a-z]+\ )?(?:[-–]|to|and)\s?(?P<high>\d+)(?:\.\d)?
      | (?:≥|>=?|over|above|at\ least)\s?(?P<over>\d+)
      | (?:≤|<=?|under|below|less\ than)\s?(?P<under>\d+)
      | (?P<from>\d+)(?=(?:\ years)?\ (?:or|and)\ (?:older|over|above|more)) )
    (?P<short>\ ?(?:mo|week|day))?"""
)


def traits_in(tokens: Tokens, first: int, stop: int) -> set[Trait]:
    words = tokens.spellings[first:stop]
    traits: set[Trait] = set()
    for position in compress(count(first), map(GROUP_WORDS.__contains__, words)):
        traits |= _traits_at(tokens, first, position)
    return traits


def _traits_at(tokens: Tokens, first: int, position: int) -> set[Trait]:
    word, following = tokens.spellings[position], tokens.spelling(position + 1)
    before = tokens.spellings[max(first, position - 5) : position]
    if word == "aged":
        return {"younger"} if "middle" in before else _stated_age(tokens, position)
    if following in _NOT_PATIENTS or tokens.raw[position] in ("MEN", "MAN"):
        return set()
    if word == "older" and following not in _PEOPLE:
        return set()
    if word == "pregnancy" and not {"in", "during", "of", "complicating"} & set(before[-2:]):
        return set()
    if word in ("childhood", "adulthood") and not {"in", "of"}.issuperset(before[-1:]):
        # "Since childhood" dates an onset, and does not tell how old the patients are.
        return {"mixed_age"}
    traits = _TRAITS[word]
    if "older_adults" in traits and before[-2:] in (("adult", "and"), ("adult", "or")):
        return {"younger"}
    is_one = before[-1:] == ("old",) or not {"a", "an"}.isdisjoint(before[-3:])
    is_share = bool(traits & SEXES) and (
        following in _SHARES
        or following in (")", "(", ":", "/", "=")
        or before[-1:] in (("were",), ("are",), ("one",))
        or not {"(", ","}.isdisjoint(before[-2:-1])
    )
    if is_one and following not in _SHARES:
        return traits
    if not _PARTLY.isdisjoint(before) or following == "than":
        if "pregnant" in traits:
            return {"not_pregnant"}
        return {"mixed_age" if trait in AGES else "mixed_sex" for trait in traits}
    return (traits - SEXES) | {"mixed_sex"} if is_share else traits


def _stated_age(tokens: Tokens, position: int) -> set[Trait]:
    age = _STATED_AGE.match(tokens.text, tokens.starts[position])
    if not age:
        return set()
    low, high = int(age["low"] or age["over"] or age["from"] or 0), age["high"] or age["under"]
    if age["short"]:
        return {"children"} if high else set()
    if high and int(high) <= ADULT:
        return {"children"}
    if low < ADULT or (age["unit"] or "y")[0] != "y":
        return {"mixed_age"}
    return {"older_adults"} if low >= OLDER else {"adults", "younger"}
