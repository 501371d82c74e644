"""Read a case from a clinical note, or from a patient's own words."""

import re
from collections import defaultdict

from symptomine.differential.case import Case
from symptomine.differential.demographics import age_and_sex
from symptomine.differential.wording import affirmed_words, words_of
from symptomine.extraction.annotator import Annotator
from symptomine.extraction.mentions.mention import Mention, Sentence
from symptomine.literature.document import Document
from symptomine.vocabulary.concept import Concept

_SPAN_OF_TIME = r"(?:hour|day|week|month|year|wk|yr)s?['’]?"
# The last of these before a finding says whether it is past. "A 3-day history of" is the present.
_TENSE = re.compile(
    rf"""(?ix)\b(?:
        (?P<now> (?:{_SPAN_OF_TIME}(?:[- ]long)?|recent|short|brief|acute)[- ](?:history|hx)
            | history\ of\ (?:the\ )?present(?:ing)?\ \w+ | present(?:s|ed|ing)? | now | today
            | currently | complain(?:s|ed|ing|ts?) | comes? | came | brought | admitted | reports?
            | develop(?:s|ed) | but | witnessed | found | exam(?:ination)? | new )
        | history | pmhx? | hx | h/o | s/p | status\ post | diagnosed\ with | known(?:\ case)?
        | previous(?:ly)?(?!\ (?:healthy|well|fit|\d|\w+\ {_SPAN_OF_TIME}|{_SPAN_OF_TIME}))
        | prior(?!\ to) | used\ to | recovered\ from | (?:takes|taking|on)(?:\ [\w-]+){{1,4}}\ for
    )\b"""
)
_PAST_AFTER = re.compile(
    r"""(?ix)(?:\ [\w-]+){0,4}?\ (?:years?\ ago|last\ year|as\ a\ (?:child|kid|teenager)
    |in\ (?:childhood|the\ past(?!\ \w)|(?:19|20)\d\d))\b"""
)
_ONSET = re.compile(r"(?i)\b(?:since|began|begun|start(?:ed|ing)|onset|first)\b")
# A heading such as "Past medical history:" holds until the next heading or empty line.
_HEADING = re.compile(
    r"(?m)^[ \t#*]*([A-Za-z][A-Za-z /&]{1,40})(?::|(?<=[Hh]istory)$)|\n[ \t\r]*\n"
)
_PAST_HEADING = re.compile(r"(?i)past\b|pmh|psh|(?:medical|surgical) (?:history|hx)|comorbid")
_NEAR = 300


def read_case(annotator: Annotator, text: str) -> Case:
    """Read a text's findings, age and sex. The findings keep their order, and may repeat."""
    annotation = annotator.annotate(Document("", abstract=text))
    text, found = annotation.tokens.text, defaultdict[str, list[Concept]](list)
    headings, is_under_past = list(_HEADING.finditer(text))[::-1], False
    words, counted = dict[str, str](), set[str]()
    for sentence in annotation.sentences:
        if not any(mention.experiencer for mention in sentence.mentions):
            words |= affirmed_words(text[slice(*sentence.span)])
        for mention in sentence.mentions:
            concept, (start, end) = mention.concept, mention.span(annotation.tokens)
            while headings and headings[-1].end() <= start:
                is_under_past = bool(_PAST_HEADING.match(headings.pop()[1] or ""))
            if concept.is_clinical and not (concept.is_vague or concept.gene):
                is_past = _is_past(text, sentence, start, end, is_under_past)
                found[_kind(mention, is_past)].append(concept)
                # A known disease stays as context, since definitions name it as a cause.
                if concept.kind != "disease" or mention.negation:
                    counted.update(words_of(text[start:end]))
    kinds = (found[kind] for kind in ("present", "absent", "past", "uncertain", "others"))
    present, absent, past, uncertain, others = kinds
    age, sex = age_and_sex(text)
    context = {stem: word for stem, word in words.items() if stem not in counted}
    return Case(present, absent, past, uncertain, others, age, sex, context=context)


def _kind(mention: Mention, is_past: bool) -> str:
    if mention.negation:
        # That a relative lacks a finding says nothing of the patient.
        return "" if mention.experiencer else "absent"
    if mention.experiencer:
        return "others"
    return "past" if is_past else "uncertain" if mention.hedge else "present"


def _is_past(text: str, sentence: Sentence, start: int, end: int, by_default: bool) -> bool:
    first, last = max(sentence.span.start, start - _NEAR), min(sentence.span.end, end + _NEAR)
    if (dated := _PAST_AFTER.match(text, end, last)) and not _ONSET.search(
        text, first, dated.end()
    ):
        return True
    cues = list(_TENSE.finditer(text, first, start))
    return not cues[-1]["now"] if cues else by_default
