"""Counts and percentages of patients, as a masked sentence has them."""

import re
from typing import NamedTuple


def any_of(words: str) -> str:
    """One pattern for a list of words, which may be patterns too. A tilde stands for a space."""
    return f"(?:{'|'.join(words.split()).replace('~', ' ')})"


COUNT = r"\d{1,30}+(?:,\d{3}){0,3}+(?![\w%-]|[.,·]\d| ?%| ?per ?cent| \d{3}\b)"
PERCENT = r"\d++(?:[.·]\d+)? ?(?:%|per ?cent\b)"
PEOPLE = any_of(
    """(?:in|out)?patients? cases? subjects participants individuals children infants adults people
    persons women men girls boys adolescents neonates newborns"""
)
RATIO = rf"{COUNT}(?: ?/ ?|(?: {PEOPLE})? (?:out )?of (?:the )?){COUNT}"
PART = rf"(?:{RATIO}(?: {PEOPLE})?|{PERCENT}|(?:n ?= ?)?{COUNT}(?: {PEOPLE})?)"
_INTERVAL = r"(?:[,;]? ?[(\[]?95 ?% ?(?:ci|confidence interval)[-–\d.·%,:= to]+\]?)?"
BRACKETED = (
    rf" ?[(\[](?:in )?{PART}(?:(?:[,;:]| ?=| or) ?{PART}| ?[(\[]{PART}[)\]])?{_INTERVAL}[)\]]"
)

FEWEST_PATIENTS = 5
_NUMBER = re.compile(rf"(?P<percent>{PERCENT})|{COUNT}")
_OF_A_TOTAL = re.compile(r"(?:%|cent) of\b[^(\[]*$")
_CONFIDENCE = re.compile(r"95 ?% ?(?:ci|confidence).*")


class Share(NamedTuple):
    """What a phrase states, which may be only a part: "12 patients" has no percentage."""

    percent: float | None
    n: int | None
    total: int | None

    @property
    def patients(self) -> float | None:
        """How many patients it is a share of, as far as a rounded percentage tells."""
        return self.total or (100 * self.n / self.percent if self.n and self.percent else None)

    def out_of(self, total: int) -> "Share | None":
        """The share with this total, unless its figures contradict it."""
        if self.n is None or not 0 < self.n <= total:
            return None
        percent = 100 * self.n / total
        agrees = self.percent is None or abs(self.percent - percent) <= min(1, percent / 10 + 0.3)
        return Share(round(percent, 1), self.n, total) if agrees else None


def read_share(phrase: str) -> Share | None:
    """The percentage, n and total in a phrase, if they agree with each other."""
    phrase = _CONFIDENCE.sub("", phrase)
    percents, counts = [], []
    for found in _NUMBER.finditer(phrase):
        if found["percent"]:
            percents.append(number_of(re.sub(r" ?(?:%|per ?cent)", "", found[0])))
        else:
            counts.append(int(number_of(found[0])))
    if len(percents) > 1 or len(counts) > 2 or (percents and not 0 < percents[0] <= 100):
        return None
    percent = percents[0] if percents else None
    if len(counts) == 2:
        return Share(percent, counts[0], None).out_of(counts[1])
    if counts and percent and _OF_A_TOTAL.search(phrase) and ") of" not in phrase:
        return Share(percent, None, counts[0])
    return Share(percent, counts[0] if counts else None, None) if counts or percent else None


def number_of(text: str) -> float:
    return float(text.replace(",", "").replace("·", "."))
