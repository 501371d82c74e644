"""The age and sex of the patients whom a case report introduces."""

import re
from typing import Literal, NamedTuple

Sex = Literal["female", "male"]

_ONES = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_NUMBERS = dict(zip([*_ONES, *_TENS], [*range(1, 20), *range(20, 100, 10)], strict=True))
_YEARS = {"y": 1.0, "m": 1 / 12, "w": 1 / 52, "d": 1 / 365, "h": 1 / 8760}
_SEXES: dict[str, Sex] = {
    **dict.fromkeys(
        """woman female girl lady primigravida multigravida primipara multipara gravida housewife
        schoolgirl f""".split(),
        "female",
    ),
    **dict.fromkeys("man male boy gentleman schoolboy m".split(), "male"),
}
_KIN = "mother|father|sister|brother|son|daughter|wife|husband|partner|donor|sibling|cousin|twin"

_NUMBER = rf"\d{{1,3}}(?:\.\d+)?|(?:{'|'.join(_TENS)})[- ](?:{'|'.join(_ONES[:9])})"
_NUMBER += f"|{'|'.join(_NUMBERS)}"
_GAP = r"[-‐‑–\s]{0,3}"
_UNIT = r"(?:year|yr|y|month|mo|week|wk|day|hour)s?"
# A search for these words is far quicker than one for a number, so an age is read from its end.
_OLD = re.compile(r"old\b(?<![a-z]old)|Old\b|yo\b(?<![a-z]yo)|y/o\b|y\.o\b|aged \d")
_BEFORE_OLD = re.compile(rf"(?i)(?<![\w.])({_NUMBER}){_GAP}(?:({_UNIT}){_GAP})?$")
_AGED = re.compile(rf"aged (\d{{1,3}})(?![-–.,]?\d| to | or | and )(?: ({_UNIT})\b)?")
_BEFORE_AGED = re.compile(r"\b(woman|female|girl|man|male|boy|patient|child|infant),? $")
_DESCRIPTION = re.compile(r"[A-Za-z]+|[.;:]")
_ENDS_DESCRIPTION = frozenset(
    ". ; : with who was is had has and presented presents in of whose born".split()
)
_RELATIVE_BEFORE = re.compile(r"(?i)(?:\b(?:his|her|their|born to an?(?: \w+)?)|['’]s) $")
# The number then ends a range or gives the spread of a mean: "39 ± 7 years old".
_SPREAD_BEFORE = re.compile(r"(?:±|\+/?-|\d ?[-–]|\d to) ?$")
_RELATIVE_AFTER = re.compile(rf"\W+(?:\w+ )?(?:{_KIN})\b(?! of)")
_SHE, _HE = re.compile(r"\b(?:[Ss]he|[Hh]er)\b"), re.compile(r"\b(?:[Hh]e|[Hh]is)\b")


class Patient(NamedTuple):
    years: float
    sex: Sex | None
    # The offset at which the text introduces the patient.
    start: int


def patients_in(text: str) -> list[Patient]:
    """Each person who is introduced with an age, except a patient's relatives.

    >>> patients_in("A 6-month-old girl and her 30-year-old mother")
    [Patient(years=0.5, sex='female', start=2)]
    """
    found = [patient for mark in _OLD.finditer(text) if (patient := _patient(text, mark))]
    if len(found) == 1 and not found[0].sex:
        she, he = _SHE.search(text), _HE.search(text)
        if bool(she) != bool(he):
            return [found[0]._replace(sex="female" if she else "male")]
    return found


def _patient(text: str, mark: re.Match[str]) -> Patient | None:
    earliest = max(0, mark.start() - 28)
    if mark[0].startswith("aged"):
        age, noun = (
            _AGED.match(text, mark.start()),
            _BEFORE_AGED.search(text, earliest, mark.start()),
        )
        if not (age and noun):
            return None
        return Patient(_years(age), _SEXES.get(noun[1]), noun.start())
    age = _BEFORE_OLD.search(text, earliest, mark.start())
    if not age or (mark[0].lower() == "old" and not age[2]):
        return None
    if _RELATIVE_BEFORE.search(text, max(0, age.start() - 24), age.start()):
        return None
    if _SPREAD_BEFORE.search(text, max(0, age.start() - 8), age.start()):
        return None
    if _RELATIVE_AFTER.match(text, mark.end()):
        return None
    return Patient(_years(age), _sex_described(text[mark.end() : mark.end() + 70]), age.start())


def _years(age: re.Match[str]) -> float:
    written = age[1].casefold()
    if written[0].isdigit():
        number = float(written)
    else:
        number = sum(_NUMBERS.get(word, 0) for word in re.split("[- ]", written))
    return number * _YEARS[(age[2] or "y")[0].lower()]


def _sex_described(description: str) -> Sex | None:
    for word in _DESCRIPTION.findall(description.lstrip(".").lower())[:7]:
        if word in _SEXES:
            return _SEXES[word]
        if word in _ENDS_DESCRIPTION:
            break
    return None
