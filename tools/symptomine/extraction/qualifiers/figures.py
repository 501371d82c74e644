"""Counts and percentages of patients, as papers write them."""

import re


def pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_UNITS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_SPELLED = rf"\b(?:(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_UNITS[:9])}))?|{'|'.join(_UNITS)})"
COUNT = rf"(?:\d{{1,3}}(?:,\d{{3}})+|\d+|{_SPELLED})(?![\w%-]|[.,]\d| ?per ?cent| \d{{3}}\b)"
PERCENT = rf"(?:\d{{1,3}}(?:[.·]\d+)?|{_SPELLED}) ?(?:%|per ?cent\b)"
PEOPLE = (
    r"(?:patients?|cases|subjects|participants|individuals|children|infants|adults|people|persons)"
)
RATIO = rf"{COUNT}(?: ?/ ?|(?: {PEOPLE})? (?:out )?of (?:the )?){COUNT}"
PART = rf"(?:{RATIO}|{PERCENT}|(?:n ?= ?)?{COUNT}(?: {PEOPLE})?)"
BRACKETED = rf" ?[(\[](?:in )?{PART}(?:(?:[,;:]| ?=) ?{PART}| ?[(\[]{PART}[)\]])?[)\]]"
_FEWEST_PATIENTS = 5
_NUMBER = pattern(rf"(?P<ratio>{RATIO})|(?P<percent>{PERCENT})|(?P<count>{COUNT})")


def read_figures(phrase: str, cohort: int | None) -> tuple[float, int | None, int | None] | None:
    """The percentage, n and total, if they agree with each other."""
    percents, counts = [], []
    for found in _NUMBER.finditer(phrase):
        if found["percent"]:
            percents.append(number_of(re.sub(r"(?i) ?(?:%|per ?cent)", "", found[0])))
        else:
            numbers = re.findall(COUNT, found[0], re.IGNORECASE)
            counts += [int(number_of(number)) for number in numbers]
    if len(percents) > 1 or len(counts) > 2 or (percents and not 0 < percents[0] <= 100):
        return None
    if cohort and len(counts) == 1 and not re.search(r"(?:%|cent) of\b", phrase):
        counts.append(cohort)
    if cohort and counts[1:] and 2 * counts[1] < cohort:
        return None  # The figure is for a subgroup of the cohort.
    if len(counts) == 2:
        n, total = counts
        agrees = not percents or abs(percents[0] - 100 * n / max(1, total)) <= 1
        is_fit = agrees and 0 < n <= total and total >= _FEWEST_PATIENTS
        return (round(100 * n / total, 1), n, total) if is_fit else None
    if not percents:
        return None
    if counts and re.search(r"(?:%|cent) of\b", phrase) and not phrase.endswith(")"):
        return percents[0], None, counts[0]
    return percents[0], counts[0] if counts else None, None


def number_of(text: str) -> float:
    if text[0].isdigit():
        return float(text.replace(",", "").replace("·", "."))
    return sum(
        10 * _TENS.index(word) + 20 if word in _TENS else _UNITS.index(word) + 1
        for word in re.split("[- ]", text.lower())
    )
