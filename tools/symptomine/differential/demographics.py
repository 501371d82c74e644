"""A patient's age and sex, as notes and patients write them."""

import re

from symptomine.extraction.patients import Sex, patients_in

MAX_AGE = 125
# These forms are too loose for papers, and plain enough in a text about one patient.
_AGE = re.compile(
    r"""(?x)(?:\b(?i:I\ am|I['’]?m|aged?:?|(?:s?he|son|daughter|child|patient)\ is)\ (?=\d)
            |(?:^|[(\[]|\b(?i:pt|patient):?\ )\s*(?=\d{1,2}\ ?[FM]\b))
        (?P<number>\d{1,3})(?:\ ?(?P<sex>[FM])\b|(?:\ (?P<unit>month|week|day)s?\ old\b)
            |(?![.,/]?\d|\ ?(?:%|kg|lb|pound|cm|f[eo]{2}t|ft|['’]|month|week|day|hour
                |years?\ (?:post|status|s/p|out|into|after|since|sober))))"""
)
_OWN_CHILD = re.compile(r"(?i)\b(?:my|our) (\w+[- ]\w+[- ]old)(?: (?:(son)|(daughter)))?\b")
_YEARS_PER = {"month": 1 / 12, "week": 1 / 52, "day": 1 / 365, None: 1.0}
_LIFE_STAGES = {"newborn": 0.01, "neonate": 0.01, "infant": 0.5, "baby": 0.5, "toddler": 2.0}
_LIFE_STAGE = re.compile(rf"(?i)^\W*(?:an?|my|our)(?: [\w-]+){{0,2}}? ({'|'.join(_LIFE_STAGES)})\b")
_FEMALE = "woman|female|girl|lady"
_MALE = "man|male|boy|gentleman"
_STATED_SEX = re.compile(
    rf"(?i)(?:^\W*|\b(?:sex|gender): ?|\bI(?: am|['’]?m) (?:\d+,? )?)(?:an? (?:[\w-]+ ){{0,2}}?)?"
    rf"(?:(?P<female>{_FEMALE}|pregnant|my (?:\S+ ){{0,3}}?(?:daughter))|{_MALE}"
    r"|my (?:\S+ ){0,3}?son)\b"
)
_SHE, _HE = re.compile(r"(?i)\bshe\b"), re.compile(r"(?i)\bhe\b")
_WRITER = re.compile(r"(?i)\bI(?: am|['’]?m)\b")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y)\b")


def age_and_sex(text: str) -> tuple[float | None, Sex | None]:
    """Read the age and sex of the first person whom the text introduces.

    >>> age_and_sex("34F with a cough")
    (34.0, 'female')
    """
    age, sex = None, None
    if patients := patients_in(_OWN_CHILD.sub(_as_patient, text)):
        age, sex, _ = patients[0]
    elif stated := _AGE.search(text):
        age = int(stated["number"]) * _YEARS_PER[stated["unit"]]
        sex = None if not stated["sex"] else "female" if stated["sex"] == "F" else "male"
    elif stage := _LIFE_STAGE.match(text):
        age = _LIFE_STAGES[stage[1].lower()]
    return (age if age is not None and age <= MAX_AGE else None), sex or _sex(text)


def _as_patient(child: re.Match[str]) -> str:
    """A parent who writes of "my 3-year-old son" means the patient, and no relative."""
    return f"a {child[1]} {'boy' if child[2] else 'girl' if child[3] else 'child'}"


def describes_the_writer(text: str) -> bool:
    return bool(_WRITER.search(text))


def _sex(text: str) -> Sex | None:
    if stated := _STATED_SEX.search(text):
        return "female" if stated["female"] else "male"
    she, he = _SHE.search(text), _HE.search(text)
    # Where patients speak for themselves, "she" is someone else.
    if bool(she) == bool(he) or _FIRST_PERSON.search(text):
        return None
    return "female" if she else "male"
