"""The drugs and procedures that a sentence names."""

import re
from functools import lru_cache
from itertools import compress, count
from typing import NamedTuple

from symptomine.extraction.mentions.mention import Sentence
from symptomine.extraction.mentions.tokens import Tokens, word_set

# The stems of international nonproprietary names, and the endings of operations.
_STEM = re.compile(
    r"""(?x) [a-z]{2} (?: mab|[aei]nib|parib|ciclib|lisib|zomib|degib|cept(?<!except)(?<!accept)
    (?<!concept)(?<!intercept)|platin|taxel|rubicin|tecan|citabine|arabine|trexed|mustine|limus
    |lidomide|lutamide|xaban|gatran|parin|parinux|grel|grelor|teplase|gliptin|gliflozin|glutide
    |glitazone|sartan|pril|olol|dipine|vastatin|triptan|gepant|oxetine|azepam|apine|peridone|azole
    |coxib|profen|floxacin|cillin|mycin|cycline|vir|setron|afil|dronate|lukast|terol|leucel
    |ectomy|otomy(?<!anatomy)(?<!dichotomy)|ostomy|plasty|opexy )$"""
)
_PROCEDURES = word_set(
    """surgery radiosurgery transplantation transplant hemodialysis dialysis ablation resection
    embolization chemoembolization stenting bypass catheterization anesthesia implantation
    cryotherapy photocoagulation laparoscopy plasmapheresis"""
)
_WORDS = _PROCEDURES | word_set(
    """chemotherapy radiotherapy chemoradiotherapy chemoradiation radiochemotherapy irradiation
    brachytherapy immunotherapy transfusion thrombolysis anticoagulation vaccination corticosteroid
    steroid glucocorticoid opioid statin antibiotic antipsychotic antidepressant anticoagulant
    antiplatelet nsaid aspirin insulin interferon anthracycline taxane bisphosphonate triptan
    diuretic cisplatin warfarin streptokinase lithium levodopa"""
)
# These name a treatment only with the word before them: "radiation therapy", "kinase inhibitor".
_HEADS = word_set("inhibitor blocker antagonist agonist")
_NO_TARGET = word_set("a an the of and with this pseudo selective potent novel ) ( ,")
_THERAPIES = word_set(
    "radiation hormone replacement deprivation electroconvulsive photodynamic antiretroviral"
)
# MeSH lists these as drugs, but a paper seldom means a dose of them.
_NOT_GIVEN = word_set(
    """placebo saline serotonin dopamine glucose calcium sodium potassium oxygen cholesterol
    cortisol alcohol ethanol inflammatory creatinine antioxidant drug agent uric folic acid
    hormone"""
)
_NOT_A_DOSE = word_set(
    """level concentration receptor deficiency resistance resistant refractory naive free sparing
    dependent expression secretion sensitivity requirement ineligible eligible discontinuation
    withdrawal"""
)
_JOINING = frozenset({"plus", "+", "/"})
_SPAN_BEFORE = 3


class Treatment(NamedTuple):
    # Token positions; `stop` is exclusive.
    first: int
    stop: int
    # Two mentions of one treatment have the same key.
    key: str

    @property
    def is_procedure(self) -> bool:
        return self.key in _PROCEDURES or self.key.endswith(("tomy", "stomy", "plasty", "pexy"))


def treatments_in(tokens: Tokens, sentence: Sentence) -> list[Treatment]:
    """The treatments in order. A regimen, such as "A plus B", is one."""
    words = tokens.spellings
    found = [
        Treatment(m.first, m.stop, m.concept.id)
        for m in sentence.mentions
        if m.concept.kind == "drug"
        and not m.assumed
        and tokens.spelling(m.first - 1) != "factor"  # TNF alpha blockers are not alpha blockers.
        and not _NOT_GIVEN.issuperset(set(words[m.first : m.stop]) - {"anti"})
    ]
    own = words[sentence.first : sentence.stop]
    for i in compress(count(sentence.first), map(_may_name_a_treatment, own)):
        if any(m.first <= i < m.stop for m in sentence.mentions if m.concept.kind != "anatomy"):
            continue
        if words[i] == "therapy" and tokens.spelling(i - 1) not in _THERAPIES:
            continue
        if words[i] in _HEADS and tokens.spelling(i - 1) in _NO_TARGET:
            continue
        first = i - (words[i] in _HEADS or words[i] == "therapy")
        while first > max(sentence.first, i - _SPAN_BEFORE) and tokens.is_hyphenated(first):
            first -= 1
        first += words[first] in ("post", "pre")
        if first >= sentence.first:
            found.append(Treatment(first, i + 1, words[i]))
    joined: list[Treatment] = []
    for treatment in sorted(found):
        if tokens.spelling(treatment.stop) in _NOT_A_DOSE:
            continue
        last = joined[-1] if joined else None
        if last and _JOINING.issuperset(words[last.stop : treatment.first]):
            stop = max(last.stop, treatment.stop)
            joined[-1] = Treatment(last.first, stop, f"{last.key}+{treatment.key}")
        else:
            joined.append(treatment)
    return joined


@lru_cache(maxsize=2**16)
def _may_name_a_treatment(word: str) -> bool:
    return word in _WORDS or word in _HEADS or word == "therapy" or bool(_STEM.search(word))
