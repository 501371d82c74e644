"""The drug or procedure that caused a finding."""

import re

from symptomine.extraction.annotator import Annotation
from symptomine.extraction.mentions.mention import Mention, Sentence, Span
from symptomine.extraction.mentions.tokens import Tokens, word_set
from symptomine.extraction.qualifiers.treatment_names import Treatment, treatments_in
from symptomine.extraction.relations.statement import Statement

# These match the spellings between a treatment and its finding, with a space after each.
_CAUSES_NEXT = re.compile(
    r"(?:(?:therapy|treatment|use) )?(?:\( \w+ \) )?(?:induced|related|associated"
    r"|(?:can |may )?(?:caused?|induce|lead to|led to|result(?:ed)? in)"
    r"|(?:is|was) (?:complicated by|followed by)) (?:\w+ ){0,2}"
)
_CAUSED_BY = re.compile(
    r"(?:\( \w+ \) )?(?:(?:is|are|was|were|occurred|developed) )?"
    r"(?:after|following|(?:induced|caused) by|(?:due|secondary|related|attributed) to"
    r"|associated with|complicating|(?:as )?an? (?:\w+ ){1,3}(?:complication|effect) of) "
    r"(?:(?:treatment|therapy) with |(?:the )?(?:use|administration|initiation) of )?"
    r"(?:(?!(?:in|and|with|for|of|or) )\w+ ){0,3}"
)
_HARMS = word_set(
    """adverse toxicity toxic side complication complicated ae teae trae grade tolerated
    tolerability developed experienced postoperative cause caused discontinued
    discontinuation"""
)
# Near a treatment, these say that it was given for the finding or that it spared the patients.
_BENEFITS = word_set(
    """prevent prevented preventing prevention prophylaxis prophylactic thromboprophylaxis reduce
    reduced reducing relieve relieved relief improve improved improvement alleviate ameliorate
    resolved responded required requiring necessitating managed management controlled reversed
    less fewer lower against protect effective despite inhibits decrease ameliorating avoid safely
    minimal"""
)
# Before a finding, these say that the treatment did not cause it.
_SPARING = word_set("lower less fewer reduced decreased without prophylaxis prevent prevention")
_PREVENTING = word_set("prevent preventing prevention prophylaxis prophylactic thromboprophylaxis")
_SURGICAL = word_set("postoperative perioperative intraoperative")
_AFTER_PROCEDURE = _SURGICAL | word_set("after following complication adverse procedure")
_GIVEN_FOR = word_set("for treat treating")
_NOT_RECEIVED = word_set("no without before prior than compared discontinuation")
_COMPARING = word_set("versus vs compared comparison comparing than")
_CLOTS = ("hrombosis", "embolism")
_BREAKS = word_set("placebo whereas while than")
_SETTINGS = word_set("chemotherapy radiotherapy transfusion anticoagulation therapy")
_ARMS = word_set("group arm respectively placebo control")


def treatment_of(statement: Statement) -> Span | None:
    """Where the text names the cause of a `treatment_effect`, or None if that is in doubt."""
    annotation, sentence = statement.candidate.annotation, statement.candidate.sentence
    if statement.stance != "treatment_effect" or annotation.is_chinese:
        return None
    tokens, finding = annotation.tokens, statement.finding
    if finding.negation:
        return None
    named = [
        treatment
        for treatment in treatments_in(tokens, sentence)
        if treatment.stop <= finding.first or finding.stop <= treatment.first
    ]
    cause = _linked(tokens, named, finding)
    words = tokens.spellings[sentence.first : sentence.stop]
    is_surgical = not _SURGICAL.isdisjoint(words)
    # In "stress-induced fever", the cause is named, though it is not a treatment that we know.
    has_other_cause = tokens.spelling(finding.first - 1) == "induced"
    if not cause and not has_other_cause and not _HARMS.isdisjoint(words):
        if not _SPARING.isdisjoint(tokens.spellings[sentence.first : finding.first]):
            return None
        if named:
            cause = _only_one(tokens, sentence, named, finding)
        elif _ARMS.isdisjoint(words):
            cause = _in_title(annotation, finding, is_surgical or "procedure" in words)
        # What follows an operation is seldom a drug's doing, and an operation needs such a word.
        if cause and (_AFTER_PROCEDURE.isdisjoint(words) if cause.is_procedure else is_surgical):
            return None
    return cause and Span(tokens.starts[cause.first], tokens.ends[cause.stop - 1])


def _between(tokens: Tokens, treatment: Treatment, finding: Mention) -> tuple[str, ...]:
    return tokens.spellings[min(treatment.stop, finding.stop) : max(treatment.first, finding.first)]


def _linked(tokens: Tokens, named: list[Treatment], finding: Mention) -> Treatment | None:
    """The treatment that the sentence joins to the finding: "A-induced F", "F after A"."""
    for treatment in named:
        between = _between(tokens, treatment, finding)
        link = _CAUSES_NEXT if treatment.first < finding.first else _CAUSED_BY
        if link.fullmatch(" ".join([*between, ""])) and _BENEFITS.isdisjoint(between):
            is_listed = tokens.spelling(treatment.stop) in ("and", "or", ",") and any(
                0 < other.first - treatment.stop <= 2 for other in named
            )
            return None if is_listed else treatment
    return None


def _only_one(
    tokens: Tokens, sentence: Sentence, named: list[Treatment], finding: Mention
) -> Treatment | None:
    if len({treatment.key for treatment in named}) > 1:
        return None
    treatment = min(named, key=lambda t: abs(t.first - finding.first))
    between = _between(tokens, treatment, finding)
    before = tokens.spellings[max(sentence.first, treatment.first - 3) : treatment.first]
    after = tokens.spellings[finding.stop : finding.stop + 1]
    if not _BENEFITS.isdisjoint((*between, *before, *after)) or not _BREAKS.isdisjoint(between):
        return None
    if not _NOT_RECEIVED.isdisjoint(before):
        return None
    if treatment.first < finding.first:
        return treatment if _GIVEN_FOR.isdisjoint(between[-3:]) else None
    # A treatment that is named after the finding is often its remedy.
    is_remedy = not {"treated", "underwent", "received", "by"}.isdisjoint(between) and (
        {"patient", "who", "those"}.isdisjoint(between)
    )
    return None if is_remedy else treatment


def _in_title(annotation: Annotation, finding: Mention, is_surgical: bool) -> Treatment | None:
    tokens, title = annotation.tokens, annotation.title
    if not title:
        return None
    named, words = treatments_in(tokens, title), tokens.spellings[: title.stop]
    for mention in title.mentions:
        if mention.concept.id == finding.concept.id:
            # Unless the title says that the treatment caused the finding, it was given for it.
            return _linked(tokens, named, mention)
    if not _PREVENTING.isdisjoint(words) and finding.concept.finding_name.endswith(_CLOTS):
        return None
    is_compared = not _COMPARING.isdisjoint(words) and "placebo" not in words
    if is_compared or len({treatment.key for treatment in named}) != 1:
        return None
    # A title's operation or kind of therapy is often only the setting in which a drug was tried.
    is_setting = not is_surgical if named[0].is_procedure else named[0].key in _SETTINGS
    return None if is_setting else named[0]
