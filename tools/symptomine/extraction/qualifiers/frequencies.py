"""The share of a disease's patients who have a finding, as a sentence states it.

The reverse, the share of patients with a finding who have the disease, is never taken.
"""

import re
from functools import lru_cache

from symptomine.extraction.manifest import (
    CARRIED_FREQUENCY_AT,
    IMPLIED_FREQUENCY_AT,
    STATED_FREQUENCY_AT,
)
from symptomine.extraction.mentions.mention import Span
from symptomine.extraction.qualifiers.figures import (
    COUNT,
    PART,
    PEOPLE,
    number_of,
    pattern,
    read_figures,
)
from symptomine.extraction.qualifiers.frequency_forms import DISEASE, by_itself, in_a_list
from symptomine.extraction.qualifiers.terms import BEFORE_A_FINDING
from symptomine.extraction.relations.statement import StatedFrequency, Statement

# With one of these words, a figure is of a treatment, a test, a comparison or a subgroup.
_OTHER_MEASURES = pattern(
    r"\b(?:vs|versus|compared|than|groups?|arms?|controls?|placebo|treat\w*|therap\w+|receiv\w+"
    r"|surg\w+|\w*operative\w*|after|following|adverse|side[- ]effects?|toxicit\w+|grade|respon\w+"
    r"|improv\w+|resol\w+|relie[fv]\w*|reduc\w+|remission|sensitivit\w+|specificit\w+|predict\w+"
    r"|accuracy|odds|risk|mortality|deaths?|died|survival|causes?|a?etiolog\w+|indications?|reasons?"
    r"|variance|of (?:whom|them|those|these(?! patients))|who|men|women|males?|females?|admissions?"
    r"|episodes|eyes|lesions|types|worst|tweets|posts|studies|articles|subgroups?|scales?|scores?|MRC|VAS"
    r"|acuity|triggers?|caregivers?|carers?|relatives|parents|spouses|siblings|intensive|ICU)\b"
)
_OTHER_PATIENTS = pattern(
    rf"{PEOPLE} (?:with|without|admitted|presenting|referred)(?! (?:with )?{DISEASE})|[†¤]_* {PEOPLE}"
)
# The figure is one end of a range, a bound, or the tail of a longer number.
_INEXACT = pattern(
    r"(?:\b(?:to|over|under|above|below|least|most|hundred|thousand|as (?:many|high|few|low) as)"
    r"|(?:hundred|between [\d.%]+) and|\d|[<>≤≥])[ -]?$"
)
# This finds the number of patients studied, earlier in the sentence.
_COHORT = pattern(
    rf"\b(?:of|among|in) (?:the )?({COUNT}) (?:{PEOPLE} with {DISEASE}|{DISEASE} {PEOPLE})"
)
_ANOTHER_SHARE = pattern(rf" and {PART} of {PEOPLE}")
# A paper on what a disease leaves behind does not count the symptoms of the disease.
_AFTERMATH = pattern(
    r"\b(?:post(?!er|ur|par)|long(?![- ]term|itud)|sequel|survivor|after|following)"
)
_LASTING = pattern(
    r"\b(?:persist\w+|chronic|lasting|residual) (?:\S+ ){0,2}symptoms|symptoms? (?:\w+ )?persist"
    r"|post-?acute|(?:post|long)[- ]covid|survivors|after (?:\w+ )?(?:recovery|discharge)"
)
_ITS_PATIENTS = pattern(rf"{DISEASE}(?: \(\w+\))? {PEOPLE}|{PEOPLE} with {DISEASE}")
_AMONG = pattern(rf"\b(?:in|among) (?:{_ITS_PATIENTS.pattern})")
_QUALIFIED = pattern(rf"(?:{BEFORE_A_FINDING.pattern}) ")
_A_FIGURE = re.compile(
    r"\d ?/ ?\d|per ?cent|\b(?:[Oo]f|[Aa]mong) (?:the )?(?:\d|[a-z-]+ (?:pat|cas|chil))"
)
_ODD_SPACE, _SIGNS = re.compile(r"[^\S ]"), re.compile("[§¤†_]")


def with_frequency(statement: Statement) -> Statement:
    """Add any stated frequency. A count of patients is support, even if the model is unsure."""
    if statement.probability < STATED_FREQUENCY_AT or not (frequency := _frequency_of(statement)):
        return statement
    confidence = statement.confidence if statement.stance == "supports" else statement.probability
    return statement._replace(frequency=frequency, stance="supports", confidence=confidence)


def _frequency_of(statement: Statement) -> StatedFrequency | None:
    candidate = statement.candidate
    if candidate.annotation.is_chinese or statement.finding.negation:
        return None
    tokens, (start, end) = candidate.annotation.tokens, candidate.sentence.span
    sentence = tokens.text[start:end]
    if statement.stance in ("negated", "treatment_effect") or candidate.annotation.study == "trial":
        return None
    if not _has_figure(sentence):
        return None
    text = _masked(statement)
    found = in_a_list(text) or by_itself(text)
    if found is None or _OTHER_MEASURES.search(text) or _OTHER_PATIENTS.search(text):
        return None
    phrase, names_the_patients = found
    if not _is_whole(statement) or not _is_of_the_disease(statement, text, names_the_patients):
        return None
    if _INEXACT.search(text, 0, phrase.start) and text[phrase.start] not in " (":
        return None
    if "adults" in text and "children" in text and _ANOTHER_SHARE.match(text, phrase.end):
        return None
    cohort = _COHORT.search(text, 0, phrase.start)
    figures = read_figures(text[slice(*phrase)], int(number_of(cohort[1])) if cohort else None)
    return (
        StatedFrequency(*figures, Span(start + phrase.start, start + phrase.end))
        if figures
        else None
    )


@lru_cache(16)
def _has_figure(sentence: str) -> bool:
    return "%" in sentence or _A_FIGURE.search(sentence) is not None


def _masked(statement: Statement) -> str:
    candidate = statement.candidate
    tokens, (start, end) = candidate.annotation.tokens, candidate.sentence.span
    text = list(_ODD_SPACE.sub(" ", _SIGNS.sub("?", tokens.text[start:end])))
    others = [m for m in candidate.sentence.mentions if m.concept.is_clinical]
    diseases = [] if candidate.is_carried else candidate.diseases
    for sign, mentions in (("†", others), ("§", diseases), ("¤", [statement.finding])):
        for mention in mentions:
            first, stop = (n - start for n in mention.span(tokens))
            text[first:stop] = sign + "_" * (stop - first - 1)
    return "".join(text)


def _is_whole(statement: Statement) -> bool:
    """Whether the name has no qualifier. The frequency of acute pain is not that of pain."""
    tokens, finding = statement.candidate.annotation.tokens, statement.finding
    found = _QUALIFIED.match(tokens.text, *finding.span(tokens))
    return not found or found[0].lower() in finding.concept.finding_name.lower()


def _is_of_the_disease(statement: Statement, text: str, names_the_patients: bool) -> bool:
    """A sentence that says whose the figure is needs little help from the stance model, unless
    the finding is another disease, which may only keep company with this one."""
    candidate, disease = statement.candidate, statement.disease.concept
    title = candidate.annotation.title
    document = candidate.annotation.document
    is_later = _AFTERMATH.search(document.title) or _LASTING.search(
        document.text, 0, document.front_length
    )
    if is_later and not _AFTERMATH.search(disease.name):
        return False
    if candidate.topic:
        return statement.probability >= CARRIED_FREQUENCY_AT and not candidate.topic.rivals
    is_studied = title is not None and any(m.concept == disease for m in title.mentions)
    opens = text.find("§") < text.find("¤") and (is_studied or _ITS_PATIENTS.search(text))
    if not (names_the_patients or opens or _AMONG.search(text)):
        return False
    is_plain = names_the_patients and statement.finding.concept.kind != "disease"
    return statement.probability >= (STATED_FREQUENCY_AT if is_plain else IMPLIED_FREQUENCY_AT)
