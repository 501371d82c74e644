"""Whether a number is a reading from one patient, and what is known of that patient."""

import re

from symptomine.extraction.measurements.quantities import Person
from symptomine.extraction.mentions.mention import Sentence
from symptomine.extraction.mentions.tokens import Tokens, word_set
from symptomine.extraction.patients import patients_in
from symptomine.extraction.study import Study

_ONE_PERSON = frozenset("he she his her He She His Her proband boy girl".split())
# A sentence with one of these gives statistics, a rule or a laboratory's conditions.
_NOT_A_READING = re.compile(
    r"""(?x) ±|\+\s?/?\s?[-−]\s?\d|\b[Pp]\s?[<=>]\s?0?\.\d|\b(?:CI|IQR)\b|\b[nN]\s?=\s?\d+\)
    | (?i:\b(?:mean(?!\ (?:corp|cell|arterial))(?<!the\ mean)|medians?|averaged?|vs|versus|groups?
      |patients|subjects|participants|women|men|children|infants|adults|people|individuals|cases
      |controls|those|cohort|odds|defined?|definition|criteri(?:a|on)|cut-?offs?|thresholds?
      |targets?|targeted|goals?|aim(?:ed|ing)?|maintain\w*|keep|titrat\w+|achiev\w+|should|must|if
      |unless|until|usually|typically|generally|considered|recommend\w*|respectively|incubat\w+
      |stored|heated|cooled|warmed|rewarmed|dialysate|solution|ambient\ temp\w+|bypass)\b)"""
)
# A bound, such as "platelets <20", is more often a rule than a reading unless the verb reports.
_REPORTING = word_set(
    "was were had showed shows revealed demonstrated presented admitted he she his her"
)
# Any other word before a name may make it another quantity: "fetal heart rate", "free calcium".
_BEFORE_A_NAME = word_set(
    """a an the and with of but for as his her their its my whose while whereas when that which
    patient child boy girl man woman infant baby proband was were is are had has have
    show showed showing shown reveal revealed revealing demonstrate demonstrated demonstrating
    include included including found indicated disclosed confirmed noted developed exhibited
    serum plasma blood total absolute peripheral venous arterial capillary random fingerstick
    initial admission presenting presentation arrival examination current repeat peak nadir maximum
    minimum lowest highest baseline preoperative postoperative subsequent latest recent measured
    corrected adjusted intact inorganic cardiac sensitivity sensitive hs liver enzyme
    body core oral rectal axillary tympanic resting supine sitting office radial regular irregular
    scale full overall final adult elevated high raised increased low decreased reduced rising"""
)
_CHANGES = word_set(
    "change drop fall rise increase decrease reduction decline difference loss gain"
)
_DENIALS = word_set("no not never without denied denies")
_FLUID = re.compile(
    r"""(?ix) \b(?: (?P<blood>serum|plasma|peripheral|hemogram|cbc|blood(?!\ cell))
    | (?P<tapped>csf|cerebrospinal|lumbar\ puncture|spinal\ tap|\w+centesis|aspirat(?:e|ion)
      |(?<!intravenous\ )fluid|lavage|balf?|effluent)
    | urin(?:e|ary|alysis)|stool|fa?ecal|sweat|saliva\w*|marrow|sputum|semen|drain\w*|dipstick)\b"""
)
_IN_FLUID = re.compile(r"(?i) (?:in|of) (?:the |his |her )?(?:\w+ )?(?:csf|urine|fluid|marrow)\b")
_LOOK_BACK = 300

_INFANTS = word_set("infant neonate neonatal newborn baby preterm")
_CHILDREN = _INFANTS | word_set(
    """child children boy girl pediatric toddler infancy infantile adolescent teenager son daughter
    kid congenital"""
)
_PREGNANCY = word_set("pregnant gestation gravida primigravida postpartum trimester")
_ADULT, _OLDEST = 18, 120


def may_report_readings(tokens: Tokens, study: Study, has_title: bool) -> bool:
    """Whether a text can be about one patient. The numbers in any other describe groups."""
    if study in ("definition", "preclinical"):
        return False
    return (
        study == "case_report"
        or not has_title
        or (study == "other" and not _ONE_PERSON.isdisjoint(tokens.raw))
    )


def gives_readings(tokens: Tokens, sentence: Sentence) -> bool:
    return not sentence.preclinical and not _NOT_A_READING.search(tokens.text, *sentence.span)


def reports(tokens: Tokens, sentence: Sentence) -> bool:
    words = tokens.spellings[sentence.first : sentence.stop]
    is_line_of_a_list = tokens.text[sentence.span.end - 1] != "." and len(words) < 15
    return is_line_of_a_list or not _REPORTING.isdisjoint(words)


def stands_alone(tokens: Tokens, sentence: Sentence, first: int) -> bool:
    """Whether the words before a name leave it a plain reading of that quantity."""
    if first == sentence.first:
        return True
    before = tokens.spellings[max(sentence.first, first - 4) : first]
    if not _DENIALS.isdisjoint(before) and "," not in before:
        return False
    if not _CHANGES.isdisjoint(before) and not {"in", "of"}.isdisjoint(before):
        return False
    if "\n" in tokens.text[tokens.ends[first - 1] : tokens.starts[first]]:
        return True
    if tokens.is_hyphenated(first) and before[-1] != "hs":
        return False
    return before[-1] in _BEFORE_A_NAME or before[-1] in ",;:([)]-–•*"


def is_of_blood(text: str, sentence: Sentence, start: int, end: int) -> bool:
    """Whether blood, or nothing, is the last fluid that is named before a reading."""
    if _IN_FLUID.match(text, end):
        return False
    earliest = max(0, min(sentence.span.start, start - _LOOK_BACK))
    fluids = list(_FLUID.finditer(text, earliest, start))
    if not fluids or fluids[-1]["blood"]:
        return True
    # The results of a tap often follow in the next sentence. Those of a urine test do not.
    stops = text.count(". ", fluids[-1].end(), start) + text.count(".\n", fluids[-1].end(), start)
    return stops > bool(fluids[-1]["tapped"])


def person_in(tokens: Tokens) -> Person:
    patients, words = patients_in(tokens.text), frozenset(tokens.spellings)
    ages = [patient.years for patient in patients]
    if not ages:
        ages = [_ADULT if _CHILDREN.isdisjoint(words) else 0, _OLDEST]
    elif min(ages) >= _ADULT and not _INFANTS.isdisjoint(words):
        ages.append(0)  # A reading may be the mother's or her baby's.
    is_male = {patient.sex for patient in patients} == {"male"}
    return Person(min(ages), max(ages), is_male, not _PREGNANCY.isdisjoint(words))
