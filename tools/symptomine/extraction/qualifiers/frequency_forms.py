"""The forms of words that tie a figure to a finding, in a masked sentence."""

import re
from typing import NamedTuple

from symptomine.extraction.mentions.mention import Mention, Span
from symptomine.extraction.mentions.tokens import Tokens
from symptomine.extraction.qualifiers import frequency_words as words
from symptomine.extraction.qualifiers.figures import (
    BRACKETED,
    COUNT,
    PART,
    PEOPLE,
    PERCENT,
    RATIO,
)
from symptomine.extraction.qualifiers.masking import DISEASE, FINDING, NAME


class Figure(NamedTuple):
    phrase: Span
    # Whether the phrase itself says that it counts the disease's patients.
    names_the_patients: bool = False
    # Whether it says "all" in place of a number.
    is_everyone: bool = False


_ABOUT = r"(?:(?:about|approximately|around|nearly|almost|only|some|roughly) )?"
# Which patients these words name is judged with the rest of the sentence.
_KINDS = rf"(?: (?:the|all|our|these|affected|{words.COMMON_GROUP}))*"
_WHOSE = (
    rf"(?: of)?{_KINDS}(?: \d+)?{_KINDS}(?:(?P<named> {DISEASE} {PEOPLE}"
    rf"| {PEOPLE} (?:with|diagnosed with|suffering from|affected by){_KINDS} {DISEASE})"
    rf"| {PEOPLE}| cohort| sample| series)?"
)
_ALL = r"(?P<all>all|every)"
_FIGURE = (
    rf"(?<![\w.,/·–-]){_ABOUT}(?P<figure>(?:{RATIO}|{PERCENT}|{COUNT}|{_ALL})(?:{BRACKETED})?"
    rf"{_WHOSE}(?:{BRACKETED})?)"
)
_ENDS = (
    r"(?= ?[.,;)\[](?!\d)|$| \((?:95|ci)| (?:and|while|whereas|but|followed by"
    r"|at (?:diagnosis|presentation))\b)"
)
_WAS_SEEN = rf"(?:,? which)?(?: (?:is|was|were|are|has been|being|also))* {words.SEEN}"
_IS_COMMONEST = (
    r" (?:is|was|were|being|as) (?:the |a )?(?:(?:second |next )?most \w+(?: \w+ed)?|commonest"
    r"|common|frequent|main|predominant)(?: clinical| presenting)?"
    r"(?: (?:†_* )?(?:symptom|sign|finding|feature|manifestation|complaint|complication"
    r"|presentation|abnormality)s?)"
)
_OF_PEOPLE = rf" ?\((?:in )?{_ABOUT}{PERCENT} of (?:the |all )?{PEOPLE}\)"
# These start at the finding.
_FIGURE_AFTER = [
    re.compile(form)
    for form in (
        rf"{FINDING}(?:{_IS_COMMONEST}|{_WAS_SEEN}| (?:was|were|is) (?:common"
        rf"|frequent))?(?P<figure>{BRACKETED}|{_OF_PEOPLE})"
        rf"(?={_ENDS}| (?:was|were|being|as|is|are|occurred)\b| in (?:§|{PEOPLE} with §))",
        rf"{FINDING}(?:{_IS_COMMONEST},?)?(?:(?:,?{_WAS_SEEN})?,? in|{_WAS_SEEN} by"
        rf"|,? affect(?:s|ed|ing)) {_FIGURE}{_ENDS}",
    )
]
_TABULATED = re.compile(rf"{FINDING}[,:]? (?P<figure>(?:{PERCENT}|{RATIO})(?:{BRACKETED})?){_ENDS}")
_TABULATED_ITEM = re.compile(rf"{NAME}[,:]? (?:{PERCENT}|{RATIO})")
_PREVALENCE = re.compile(
    rf"\b(?:prevalence|frequency|incidence) of {FINDING}(?P<named> (?:in|among) "
    rf"(?:{DISEASE}(?: {PEOPLE})?|{PEOPLE} with {DISEASE}))? (?:is|was) {_ABOUT}"
    rf"(?P<figure>(?:{PERCENT}|{RATIO})(?:{BRACKETED})?){_ENDS}"
)
_ADJECTIVES = rf"(?:{words.HARMLESS} )*"
# These end at the finding.
_HAD = re.compile(rf"{_FIGURE}(?: also)? {words.HAD} {_ADJECTIVES}$")
_HAD_GAPPED = re.compile(
    rf"{words.HAD} [^,;%]+(?:[,;] {PART}(?:{BRACKETED})? [^,;%]+)*(?:[,;]|,? and) "
    rf"(?P<figure>(?:{PERCENT}|{RATIO}|{COUNT}(?={BRACKETED}))(?:{BRACKETED})?) {_ADJECTIVES}$"
)
# In "all had fever and cough", each has the figure. A number there may count those with both.
_ALL_HAD = re.compile(rf"{_FIGURE} {words.HAD} (?:{_ADJECTIVES}{NAME}(?:,? and|,) )*{_ADJECTIVES}$")
_LIST_CLOSES = re.compile(rf"{FINDING}(?:(?:,? and|,) {_ADJECTIVES}{NAME})*(?: ?[.;]|$)")
_CLOSES = re.compile(
    rf"{FINDING}(?: at (?:diagnosis|presentation))?(?: ?[.;]|$|,? (?:while|whereas|but|followed)\b"
    rf"|(?:,|,? and) (?:in |only |another )?(?:{PERCENT}|{RATIO}|{COUNT}))"
)
_ONE_FIGURE = re.compile(rf"{PART}(?:{BRACKETED})?")
_RESPECTIVELY = re.compile(
    rf"(?P<names>{NAME}(?:, {NAME})*(?:,? and|,) {NAME})(?:{_WAS_SEEN} (?:in|by) | (?:was"
    rf"|were) | \()"
    rf"(?P<figures>(?:{_ONE_FIGURE.pattern}(?:,? and |, ))+{_ONE_FIGURE.pattern})"
    rf"{_WHOSE},? respectively"
)
_A_NAME = re.compile(NAME)
# A figure is for the finding alone only after one of these, not after "severe" or "nausea and".
_OPENS_AN_ITEM = re.compile(
    rf"(?:^|[;:] ?|(?:[%)\]\d]|{COUNT}|{PEOPLE})(?:,|,? and) |(?<![_†]), (?!and )"
    rf"|\b(?:{words.HAD}|was|were|are|is|includ(?:ed?|ing)|by|with|as|that|while|whereas|but|being"
    rf"|(?:symptoms|signs|prevalence|frequency|incidence|consisted) of) |§_*, ){_ADJECTIVES}$"
)
_MAY_FOLLOW = re.compile(
    r"\s?[(\[]|[,:]?\s(?:\d|(?:in|is|was|were|are|being|as|which|has)\b|[a-z]+(?:ed|ing|s|en"
    r"|nd|nt|ur) (?:in|by|\d|about|app))"
)
_MAY_PRECEDE = re.compile(rf"[%)]\s(?:[a-z]+ )?[A-Za-z]|\s{words.HAD}\s")
_LONGEST_OPENING, _LONGEST_FIGURE = 45, 110
# The figure is one end of a range, a bound, or the tail of a longer number.
_INEXACT = re.compile(
    r"(?:\b(?:to|or|over|under|above|below|least|most|thousand|hundred|as (?:many|high|few"
    r"|low) as|than"
    r"|(?:nearly|almost|virtually|not)(?= $))|(?:thousand|hundred|between [\d.%]+) and|\d"
    r"|[<>≤≥=±])[ -]?$"
)


def may_have_a_figure(tokens: Tokens, finding: Mention) -> bool:
    """A cheap test of the words beside a finding, which spares most findings the patterns."""
    end = tokens.ends[finding.stop - 1]
    return bool(
        _MAY_FOLLOW.match(tokens.text, end)
        or _MAY_PRECEDE.search(
            tokens.text, max(0, tokens.starts[finding.first] - _LONGEST_OPENING), end
        )
    )


def figure_of(text: str) -> Figure | None:
    """The figure that a masked sentence gives its finding."""
    at = text.find("¤")
    if at < 0 or text.count("(", 0, at) > text.count(")", 0, at):
        return None
    if "respectively" in text:
        return _in_parallel_lists(text)
    found = None
    if _opens_an_item(text, at):
        found = _FIGURE_AFTER[0].match(text, at) or _FIGURE_AFTER[1].match(text, at)
        if not found and text.endswith(" of ", 0, at):
            found = _PREVALENCE.search(text, max(0, at - _LONGEST_OPENING))
        if not found and (found := _TABULATED.match(text, at)):
            # Alone, "weight loss 10%" may be an amount.
            found = found if len(_TABULATED_ITEM.findall(text)) > 1 else None
    if not found and _CLOSES.match(text, at):
        found = _HAD.search(text, max(0, at - _LONGEST_FIGURE), at)
        if not found and (first := _HAD_GAPPED.search(text, 0, at)):
            found = first if _ONE_FIGURE.search(text, 0, first.start()) else None
    if not found and "all " in text and _LIST_CLOSES.match(text, at):
        everyone = _ALL_HAD.search(text, 0, at)
        found = everyone if everyone and everyone["all"] else None
    if not found:
        return None
    phrase, groups = Span(*found.span("figure")), found.groupdict()
    bound = text[phrase.start] not in " ([" and _INEXACT.search(text, 0, phrase.start)
    if bound and (groups.get("all") or bound[0].lower() not in ("nearly ", "almost ")):
        return None
    return Figure(phrase, bool(groups.get("named")), bool(groups.get("all")))


def _opens_an_item(text: str, position: int) -> bool:
    return _OPENS_AN_ITEM.search(text, max(0, position - _LONGEST_OPENING), position) is not None


def _in_parallel_lists(text: str) -> Figure | None:
    found = _RESPECTIVELY.search(text)
    if not found or not _opens_an_item(text, found.start()):
        return None
    names = [name[0][0] for name in _A_NAME.finditer(found["names"])]
    figures = list(_ONE_FIGURE.finditer(text, *found.span("figures")))
    if len(figures) != len(names) or "¤" not in names:
        return None
    return Figure(Span(*figures[names.index("¤")].span()), bool(found["named"]))
