"""Read a case from the names and ids that a user lists."""

import re
from collections.abc import Iterator

from symptomine.differential.case import MAX_FINDINGS
from symptomine.errors import SymptomineError
from symptomine.extraction.annotator import Annotator
from symptomine.literature.document import Document
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.resolution import (
    candidates,
    is_id,
    meanings,
    resolve_finding,
    why_refused,
)

_DENIED = re.compile(r"(?i)(?:no|not|without|denies) (.+)")
# Looking for similar names is slow, and more hints than this are not read.
_HINTS = 3


class NameReader:
    """Turns names into findings and genes, and notes each that it left out or read loosely."""

    def __init__(self, annotator: Annotator) -> None:
        self._annotator, self._vocabulary = annotator, annotator.vocabulary
        # Why each name was left out. The reason is "" for those past the first few.
        self.problems: dict[str, str] = {}
        self.readings: list[str] = []

    def findings(self, names: list[str]) -> tuple[list[Concept], list[Concept]]:
        """The findings that the names affirm, and those that they deny, as "no fever" does."""
        affirmed: list[Concept] = []
        denied: list[Concept] = []
        for name in dict.fromkeys(self._separate(names)):
            if finding := self._named(name):
                affirmed.append(finding)
            elif (denial := _DENIED.fullmatch(name)) and (finding := self._named(denial[1])):
                denied.append(finding)
            elif finding := self._described(name):
                affirmed.append(finding)
                self.readings.append(f"'{name}' was read as {finding.finding_name}.")
            else:
                self.problems[name] = self._problem(name) if len(self.problems) < _HINTS else ""
        if names and not (affirmed or denied or self.problems):
            raise SymptomineError("A symptom needs a name.")
        return affirmed, denied

    def genes(self, symbols: list[str]) -> list[str]:
        found = []
        for symbol in (part for given in symbols for part in re.findall(r"[^\s,;]+", given)):
            if (concept := self._vocabulary.by_gene(symbol)) and concept.gene:
                found.append(concept.gene)
            else:
                self.problems[symbol] = f"HPO links no disease to a gene '{symbol}'."
        return list(dict.fromkeys(found))

    def _separate(self, names: list[str]) -> Iterator[str]:
        parts: list[str] = []
        for given in names:
            # Some names have a comma of their own.
            is_list = re.search("[,;]", given) and not candidates(self._vocabulary, given)
            parts += re.split("[,;]", given) if is_list else [given]
        if len(parts) > 2 * MAX_FINDINGS:
            raise SymptomineError(f"Give at most {MAX_FINDINGS} findings of each kind.")
        return filter(None, map(str.strip, parts))

    def _named(self, name: str) -> Concept | None:
        found = {c.finding_id: c for c in meanings(self._vocabulary, name, "symptom")}
        clinical = [concept for concept in found.values() if concept.is_clinical]
        # Of a finding and some diseases that share an abbreviation, the finding is meant here.
        if len(clinical) > 1:
            clinical = [concept for concept in clinical if concept.kind != "disease"]
        return clinical[0] if len(clinical) == 1 and not clinical[0].gene else None

    def _described(self, name: str) -> Concept | None:
        """The one finding that a phrase such as "headache since Monday" is mostly about."""
        if is_id(name) or meanings(self._vocabulary, name, "symptom"):
            return None
        annotation = self._annotator.annotate(Document("", abstract=name))
        mentions = [mention for sentence in annotation.sentences for mention in sentence.mentions]
        # A body part beside the finding may make it another one: "pain behind the eye".
        if len({mention.concept for mention in mentions}) != 1:
            return None
        mention = mentions[0]
        start, end = mention.span(annotation.tokens)
        is_plain = not (mention.negation or mention.experiencer or mention.assumed)
        is_finding = mention.concept.is_clinical and not (
            mention.concept.is_vague or mention.concept.gene
        )
        return (
            mention.concept if is_plain and is_finding and 3 * (end - start) >= len(name) else None
        )

    def _problem(self, name: str) -> str:
        if is_id(name) and not why_refused(self._vocabulary, name):
            return f"Unknown symptom '{name}'. The id may be newer than this index's vocabulary."
        try:
            resolve_finding(self._vocabulary, name)
        except SymptomineError as error:
            return str(error)
        return f"'{name}' is a gene: give it under genes."
