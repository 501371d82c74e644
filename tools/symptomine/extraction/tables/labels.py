"""The finding that a row's label names, and the diseases that a heading names."""

import re
from typing import Literal, NamedTuple

from symptomine.extraction.annotator import Annotation, Annotator
from symptomine.extraction.mentions.mention import Mention
from symptomine.extraction.mentions.sites import SITES
from symptomine.extraction.mentions.tokens import Tokens
from symptomine.extraction.tables import wording
from symptomine.vocabulary.concept import PHENOTYPE_PREFIXES, Concept

_SHORT = re.compile(r"\b[A-Z][A-Za-z]?[A-Z][A-Za-z\d]{0,5}\b")
_DEFINED = re.compile(rf"({_SHORT.pattern}) ?[,:=]? ([A-Za-z][a-z][^;,.:=]{{2,60}})")
_UNITS = re.compile(r"(?i)[,;:]? ?[(\[]?\b(?:n|no\.?)(?:/N)? ?\(%\)[)\]]?|\((?:yes/no|y/n|\+/-)\)")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_ALTERNATIVES = re.compile(r"(?i)/|,|\bor\b")
_LONGEST_LABEL, _MOST_OTHER_WORDS = 150, 2
# The share of an abbreviation's uses that its sense needs, if the paper does not define it.
_USUAL = 0.7


class Finding(NamedTuple):
    concept: Concept
    # A label may say more than the concept, as "severe anemia" does, or add an alternative to it.
    fit: Literal["exact", "narrower", "wider"] = "exact"


class LabelReader:
    """Reads the short texts of one table, with the abbreviations of its footnotes and paper."""

    def __init__(self, annotator: Annotator, abbreviations: dict[str, str], footnotes: str) -> None:
        self._annotator, self.vocabulary = annotator, annotator.vocabulary
        self._long_forms = wording.LONG_FORMS | dict(_DEFINED.findall(footnotes))
        self._in_prose = abbreviations
        self._read: dict[str, tuple[Tokens, list[Mention]]] = {}

    def _mentions(self, text: str) -> tuple[Tokens, list[Mention]]:
        if text not in self._read:
            spelled = _SHORT.sub(lambda short: self._long_form(short[0], text), text)
            tokens = Tokens(spelled[: 2 * _LONGEST_LABEL])
            found = self._annotator.mentions(tokens) if len(tokens) else []
            self._read[text] = tokens, [m for m in found if m.concept.is_clinical and not m.assumed]
        return self._read[text]

    def _long_form(self, short: str, text: str) -> str:
        if long_form := self._long_forms.get(short):
            return long_form
        # Two letters have many senses, as in "MR imaging".
        if len(short) == 2:
            return self._in_prose.get(short, short) if text.isupper() else short
        if long_form := self._in_prose.get(short):
            return long_form
        senses = self.vocabulary.abbreviations.get(short, [])
        usual = (self.vocabulary.concept(id).name for id, share in senses if share >= _USUAL)
        return next(usual, short)

    def concepts(self, text: str) -> list[Concept]:
        return [mention.concept for mention in self._mentions(text)[1]]

    def diseases(self, text: str) -> list[Concept]:
        return [c for c in self.concepts(text) if c.is_disease and not c.is_vague]

    def is_kind_of(self, concept: Concept, general: Concept) -> bool:
        id = concept.finding_id
        return general.finding_id in (id, *self.vocabulary.ancestors(id))

    def finding(self, label: str, section: str) -> Finding | None:
        """The finding that a label names, or the first of its alternatives."""
        if wording.PRESENT_ROW.match(label):
            label, section = section, ""
        label = " ".join(_ASIDE.sub(" ", _UNITS.sub(" ", label)).split()).strip(" -•:,%")
        if not 1 < len(label) <= _LONGEST_LABEL:
            return None
        found = self._finding(label)
        if "-" in label and not (found and found.fit == "exact"):
            joined = self._finding(label.replace("-", ""))
            found = joined if joined and joined.fit == "exact" else found
        # Under "Skin", the label "Hyperextensible" names a finding.
        if not found and section and len(f"{label} {section}".split()) <= 4:
            whole = self._finding(f"{label} {section}")
            is_new = whole and whole.concept not in self.concepts(section)
            return whole if whole and is_new and whole.fit == "exact" else None
        return found

    def _finding(self, label: str) -> Finding | None:
        tokens, mentions = self._mentions(label)
        findings = [m.concept for m in mentions if _is_finding(m.concept)]
        if not findings:
            return None
        named = {place for mention in mentions for place in range(mention.first, mention.stop)}
        others = [
            place
            for place, word in enumerate(tokens.spellings)
            if place not in named and word[:1].isalnum() and word not in wording.FILLER
        ]
        if any(tokens.spellings[place] in wording.NOT_A_FINDING for place in others):
            return None
        concepts = [mention.concept for mention in mentions]
        widest = [c for c in findings if all(self.is_kind_of(other, c) for other in concepts)]
        if widest and not others:
            return Finding(widest[0])
        if _ALTERNATIVES.search(tokens.text):
            is_first = mentions[0].concept is findings[0] and mentions[0].first <= 1
            return (
                Finding(findings[0], "wider")
                if is_first and len(others) <= _MOST_OTHER_WORDS
                else None
            )
        # A site or an unknown abbreviation may change the sense, as in "RV hypertension".
        is_moved = any(tokens.spellings[p] in SITES or _SHORT.match(tokens.raw[p]) for p in others)
        if is_moved or len(others) > _MOST_OTHER_WORDS:
            return None
        return Finding(widest[0], "narrower") if widest else None


def _is_finding(concept: Concept) -> bool:
    is_phenotype = concept.kind != "disease" or concept.finding_id.startswith(PHENOTYPE_PREFIXES)
    return is_phenotype and not concept.is_vague


def abbreviations_in(annotation: Annotation) -> dict[str, str]:
    """The name of each disease or finding that the prose abbreviates."""
    raw = annotation.tokens.raw
    return {
        raw[mention.first]: mention.concept.name
        for sentence in annotation.sentences
        for mention in sentence.mentions
        if mention.stop == mention.first + 1
        and mention.concept.is_clinical
        and not (mention.assumed or mention.concept.gene)
        and _SHORT.fullmatch(raw[mention.first])
    }
