"""The forms of words that tie a figure to a finding."""

import re

from symptomine.extraction.mentions.mention import Span
from symptomine.extraction.qualifiers.figures import (
    BRACKETED,
    COUNT,
    PART,
    PEOPLE,
    PERCENT,
    RATIO,
    pattern,
)

# In the patterns below, a sentence has § for the disease, ¤ for the finding and † for any other
# clinical name, each padded with _ to the length of its words.
DISEASE, FINDING = r"§_*", r"¤_*"
_ABOUT = r"(?:(?:about|approximately|around|nearly|almost|only|some) )?"
_WHOSE = (
    rf"(?: of)?(?: (?:the|all|our|these))*(?: \d+)?(?P<named> {DISEASE} {PEOPLE}"
    rf"| {PEOPLE} (?:with|diagnosed with|suffering from) {DISEASE})?(?(named)|(?: {PEOPLE})?)"
)
_FIGURE = (
    rf"(?<![\w.,/·–-]){_ABOUT}(?P<figure>(?:{RATIO}|{PERCENT}|{COUNT})(?:{BRACKETED})?"
    rf"{_WHOSE}(?:{BRACKETED})?)"
)
_SHORT = r"(?: \([†¤]_*\))?"
_ENDS = r"(?= ?[.,;:)\[]|$| \((?:95|CI)| (?:and|while|whereas|but|at (?:diagnosis|presentation))\b)"
_WAS_SEEN = (
    r"(?:,? which)?(?: (?:is|was|were|are|has been|being|also))*(?: (?:occur\w*|present|found|seen"
    r"|observed|reported|noted|detected|identified|documented|recorded|diagnosed|experienced))"
)
_HAD = (
    r"(?:ha(?:d|ve)|present(?:ed)? with|presented|report(?:ed)?|develop(?:ed)?|experienced?|showed"
    r"|exhibit(?:ed)?|suffer(?:ed)? from|complain(?:ed)? of)"
)
_OF_PEOPLE = rf" ?\({_ABOUT}{PERCENT} of (?:the |all )?{PEOPLE}\)"
_FORMS = [
    pattern(form)
    for form in (
        rf"{FINDING}{_SHORT}(?P<figure>{BRACKETED}|{_OF_PEOPLE})",
        rf"{FINDING}{_SHORT}(?:(?:{_WAS_SEEN})? (?:in|by)|,? affect(?:s|ed|ing)) {_FIGURE}{_ENDS}",
        rf"{_FIGURE}(?: also)? {_HAD} {FINDING}{_SHORT}{_ENDS}",
        rf"{FINDING} (?:is|was) the (?:most \w+|commonest) \w+(?P<figure>{BRACKETED})",
        rf"\b(?:prevalence|frequency|incidence) of {FINDING}{_SHORT}(?P<whose> (?:in|among) "
        rf"(?:{DISEASE}(?: {PEOPLE})?|{PEOPLE} with {DISEASE}))? (?:is|was) {_FIGURE}{_ENDS}",
    )
]
_NAME = rf"[¤†]_*{_SHORT}"
_ONE_FIGURE = pattern(rf"{PART}(?:{BRACKETED})?")
_RESPECTIVELY = pattern(
    rf"(?P<names>{_NAME}(?:, {_NAME})*,? and {_NAME})(?:{_WAS_SEEN} (?:in|by) | (?:was|were) | \()"
    rf"(?P<figures>(?:{_ONE_FIGURE.pattern}(?:,? and |, ))+{_ONE_FIGURE.pattern})"
    rf"{_WHOSE},? respectively"
)
# A figure is for the finding alone only after one of these, not an adjective or "nausea and".
_WHOLE = pattern(
    rf"(?:^|[,;:(] ?|(?:[%)\d,]|{PEOPLE}) and |\b(?:{_HAD}|was|were|are|is|includ(?:ed?|ing)|by"
    r"|with|as|that|while|whereas|but"
    r"|(?:symptoms|signs|prevalence|frequency|incidence|consisted) of) )$"
)
_LONGEST_LEAD = 20


def _may_start_a_finding(text: str, position: int) -> bool:
    return _WHOLE.search(text, max(0, position - _LONGEST_LEAD), position) is not None


def by_itself(text: str) -> tuple[Span, bool] | None:
    if not _may_start_a_finding(text, max(0, text.find("¤"))):
        return None
    for form in _FORMS:
        if found := form.search(text):
            groups = found.groupdict()
            return Span(*found.span("figure")), bool(groups.get("named") or groups.get("whose"))
    return None


def in_a_list(text: str) -> tuple[Span, bool] | None:
    found = _RESPECTIVELY.search(text) if "respectively" in text.lower() else None
    if not found or "¤" not in found["names"] or not _may_start_a_finding(text, found.start()):
        return None
    names = [name[0][0] for name in re.finditer(_NAME, found["names"])]
    figures = list(_ONE_FIGURE.finditer(text, *found.span("figures")))
    if len(figures) != len(names) or "¤" not in names:
        return None
    return Span(*figures[names.index("¤")].span()), bool(found["named"])
