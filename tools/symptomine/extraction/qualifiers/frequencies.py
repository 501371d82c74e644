"""The share of a disease's patients who have a finding, as a sentence states it.

The reverse, the share of patients with a finding who have the disease, is never taken. A share of
some of the patients carries the words that say which, and is dropped if there are none.
"""

import re
from functools import lru_cache

from symptomine.extraction.manifest import (
    CARRIED_FREQUENCY_AT,
    IMPLIED_FREQUENCY_AT,
    STATED_FREQUENCY_AT,
)
from symptomine.extraction.mentions.mention import Span
from symptomine.extraction.qualifiers import frequency_words as words
from symptomine.extraction.qualifiers.cohorts import Cohort, cohort_of, groups_in, label_of, merged
from symptomine.extraction.qualifiers.figures import (
    BRACKETED,
    COUNT,
    FEWEST_PATIENTS,
    PART,
    PEOPLE,
    PERCENT,
    RATIO,
    Share,
    number_of,
    read_share,
)
from symptomine.extraction.qualifiers.frequency_forms import Figure, figure_of, may_have_a_figure
from symptomine.extraction.qualifiers.masking import DISEASE, NAME, masked
from symptomine.extraction.qualifiers.terms import BEFORE_A_FINDING
from symptomine.extraction.relations.statement import StatedFrequency, Statement

_A_FIGURE = re.compile(
    r"\d ?/ ?\d|n ?= ?\d|per ?cent|\b(?:[Oo]f|[Aa]mong|in) (?:the )?(?:\d|all\b|every"
    r"|[a-z-]+ (?:pat|cas))"
    r"|\d (?:pat|cas|chil)|^All\b|: All\b"
)
_OTHER_MEASURES = re.compile(rf"\b{words.OTHER_MEASURES}\b(?!-)")
_ANYWHERE = re.compile(rf"\b{words.ANYWHERE}\b")
_ITS_PATIENTS = re.compile(
    rf"{DISEASE} (?:\w+ )?{PEOPLE}|{PEOPLE} (?:\w+ )?(?:with|of) (?:\S+ ){{0,2}}§"
)
_AMONG = re.compile(rf"\b(?:in|among) (?:{_ITS_PATIENTS.pattern})")
_A_SHARE = re.compile(rf"(?<![\w.,/])(?:{PERCENT}|{RATIO}|{COUNT})(?: {PEOPLE})?(?:{BRACKETED})?")
_FIRST_FIGURE = re.compile(
    rf"(?<![\w.,/])(?:{PERCENT}|{RATIO}|{COUNT}(?= (?:{PEOPLE} )?(?:\(|{words.HAD})))|[(\[]"
    rf"(?:n ?=|\d)"
    rf"|(?<= in )(?:{COUNT}|all|every)(?! (?:[\w§-]+ ){{0,2}}{PEOPLE}(?: with §_*)?,)"
)
# The first item of a list may be a finding that the vocabulary lacks, or has only a part of.
_ITEM_WORD = rf"(?!(?:in|among|during|at|on|for|with|{PEOPLE}|survivors)\b)[\w†¤/-]+"
_UNKNOWN_ITEM = re.compile(
    rf"(?:^|\b(?:was|were|are|included?|with|had) |: )(?:{_ITEM_WORD} ){{1,4}}"
    rf"(?:(?:was|were) {words.SEEN} )?(?:in )?$"
)
_LEAD = re.compile(
    rf"(?:(?:{words.LEAD}|{words.GROUP}|{PEOPLE}|{COUNT}|{DISEASE}|{NAME})(?![\w-])|[^\w§¤†])*+"
)
# Between two items, these words turn to some of the patients.
_TURNS = re.compile(rf"(?:[,;]|\b(?:and|but|while|whereas)) (?:in|among|of|for) (?!{PART})")
# After a figure, these words make the next figures shares of it, or split it between groups.
_NESTED = re.compile(
    rf"(?:%\)?|\d\)|\d {PEOPLE}),? (?:including|such as|with(?! §)|mainly|mostly)\b|%\)?:"
)
_SPLIT = re.compile(
    rf",? (?:and|but|while|whereas) (?:in )?{PART} (?:of|in|with)\b(?! (?:the )?(?:pat|cas))"
)
# One item may be counted in a group, and it is then unclear whom the others count.
_OF_A_GROUP = re.compile(rf"\b(?:of|in) (?:the )?{words.GROUP}\b")
_PAST = re.compile(
    r"\b(?:was|were|had|our|we|(?!affected|reported|observed|estimated|\w+ized)\w+[^e]ed)\b"
)
_PRESENT = re.compile(r"\b(?:is|are|has|have|occurs?|affects?|affecting|develops?|experience)\b")
_SIZE = re.compile(
    rf"(?:[a-z ]+: |overall, )?(?:out of|of|among|in) (?:the |all |these )?({COUNT}) "
    rf"(?:[\w§-]+ ){{0,2}}?{PEOPLE}"
)
_QUALIFIED = re.compile(rf"(?i)(?:{BEFORE_A_FINDING.pattern}) ")
# With fewer of the cohort than this, a figure is a subgroup's and not one with data missing.
_MOST_OF_A_COHORT = 0.75


def with_frequency(statement: Statement) -> Statement:
    """Add any stated frequency. A count of patients is support, even if the model is unsure."""
    if statement.probability < STATED_FREQUENCY_AT or not (frequency := _frequency_of(statement)):
        return statement
    confidence = statement.confidence if statement.stance == "supports" else statement.probability
    return statement._replace(
        frequency=frequency, stance="supports", confidence=confidence, describes=True
    )


def _frequency_of(statement: Statement) -> StatedFrequency | None:
    candidate, finding = statement.candidate, statement.finding
    annotation, (start, end) = candidate.annotation, candidate.sentence.span
    if annotation.is_chinese or annotation.study == "trial":
        return None
    if statement.stance in ("negated", "treatment_effect") or finding.negation:
        return None
    if candidate.topic and statement.probability < IMPLIED_FREQUENCY_AT:
        return None
    sentence = annotation.tokens.text[start:end]
    if finding.experiencer or not _has_figure(sentence):
        return None
    if not may_have_a_figure(annotation.tokens, finding) and "respectively" not in sentence:
        return None
    disease = statement.disease.concept
    text = masked(annotation.tokens, candidate.sentence, disease, finding)
    figure = figure_of(text)
    if not figure or not _is_whole(statement) or not _is_of_the_disease(statement, text, figure):
        return None
    groups = groups_in(text, sentence) if _counts_those_with_it(text, figure) else None
    if groups is None or "" in groups.values():
        return None
    if _is_general(text) and not figure.is_everyone:
        cohort: Cohort | None = Cohort({}, set(), is_divided=False)
    else:
        cohort = cohort_of(annotation, disease, finding.concept, candidate.sentence)
    if cohort is None:
        return None
    if start >= annotation.document.front_length and not _ITS_PATIENTS.search(text):
        return None  # The body of a paper counts many subgroups, which its abstract does not name.
    share = _share_of(text, figure, cohort)
    if share is None or share.percent is None:
        return None
    titled = annotation.title.mentions if annotation.title else []
    if share.percent == 100 and any(mention.concept == finding.concept for mention in titled):
        return None  # The patients were chosen for the finding.
    phrase = Span(start + figure.phrase.start, start + figure.phrase.end)
    label = label_of(merged(groups, cohort.groups), disease)
    return StatedFrequency(share.percent, share.n, share.total, phrase, label)


@lru_cache(16)
def _has_figure(sentence: str) -> bool:
    return "%" in sentence or _A_FIGURE.search(sentence) is not None


def _is_whole(statement: Statement) -> bool:
    """Whether the name has no qualifier. The frequency of acute pain is not that of pain."""
    tokens, finding = statement.candidate.annotation.tokens, statement.finding
    found = _QUALIFIED.match(tokens.text, *finding.span(tokens))
    return not found or found[0].lower() in finding.concept.finding_name.lower()


def _is_of_the_disease(statement: Statement, text: str, figure: Figure) -> bool:
    """A sentence that says whose the figure is needs little help from the stance model, unless
    the finding is another disease, which may only keep company with this one."""
    candidate, disease = statement.candidate, statement.disease.concept
    if candidate.topic:
        topic = candidate.topic
        if topic.rivals:
            return topic.is_main and statement.probability >= CARRIED_FREQUENCY_AT
        return topic.named_in is candidate.annotation.title
    title = candidate.annotation.title
    is_studied = title is not None and any(m.concept == disease for m in title.mentions)
    opens = text.find("§") < text.find("¤") and (is_studied or _ITS_PATIENTS.search(text))
    is_named = figure.names_the_patients or _AMONG.search(text)
    if not (is_named or opens):
        return False
    is_plain = is_named and statement.finding.concept.kind != "disease"
    return statement.probability >= (STATED_FREQUENCY_AT if is_plain else IMPLIED_FREQUENCY_AT)


def _counts_those_with_it(text: str, figure: Figure) -> bool:
    """Whether the figure counts the patients who have the finding, and nothing narrows them."""
    end = max(figure.phrase.end, text.find("¤"))
    if _OTHER_MEASURES.search(text, 0, end) or _ANYWHERE.search(text) or _SPLIT.match(text, end):
        return False
    first = _FIRST_FIGURE.search(text)
    begins = min(first.start(), figure.phrase.start) if first else figure.phrase.start
    begins += text.startswith(" ", begins)
    if _TURNS.search(text, begins, end) or _NESTED.search(text, begins, text.find("¤")):
        return False
    grouped = _OF_A_GROUP.finditer(text, begins)
    if any(not figure.phrase.start <= found.start() < figure.phrase.end for found in grouped):
        return False
    unknown = _UNKNOWN_ITEM.search(text, 0, begins)
    return _LEAD.fullmatch(text, 0, unknown.start() if unknown else begins) is not None


def _is_general(text: str) -> bool:
    """Whether the sentence tells what is known of the disease, and not what this study found."""
    return "§" in text and bool(_PRESENT.search(text)) and not _PAST.search(text)


def _share_of(text: str, figure: Figure, cohort: Cohort) -> Share | None:
    """The figure with its total, unless it counts only a part of the cohort."""
    stated = _SIZE.match(text, 0, figure.phrase.start)
    size = int(number_of(stated[1])) if stated else None
    if size is None and len(cohort.sizes) == 1:
        [size] = cohort.sizes
    share = read_share(text[slice(*figure.phrase)])
    if figure.is_everyone:
        size = share.n if share and share.n else size
        share = Share(100, size, size) if size else None
    if share is None:
        return None
    if cohort.is_divided and not _ITS_PATIENTS.search(text) and not (share.patients and size):
        return None
    others = (read_share(found[0]) for found in _A_SHARE.finditer(text))
    totals = [other.patients for other in others if other and other.patients]
    patients = share.patients or (size if stated else None) or max(totals, default=size)
    if share.percent is None and (not size or any(abs(t - size) > size / 20 for t in totals)):
        return None
    if share.total is None and size:
        share = share.out_of(size) or share
    if patients is None:
        return share
    largest = max([*cohort.sizes, size or 0])
    is_whole = patients >= _MOST_OF_A_COHORT * largest or (
        figure.names_the_patients and share.total and not stated
    )
    return share if is_whole and round(patients) >= FEWEST_PATIENTS else None
