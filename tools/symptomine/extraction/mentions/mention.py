"""What the annotator finds."""

from dataclasses import dataclass, field
from typing import NamedTuple

from symptomine.extraction.mentions.tokens import Tokens
from symptomine.vocabulary.concept import Concept


class Span(NamedTuple):
    """Offsets in Unicode code points; `end` is exclusive."""

    start: int
    end: int


@dataclass(slots=True, eq=False)
class Mention:
    concept: Concept
    # Token positions; `stop` is exclusive.
    first: int
    stop: int
    # Whether it is an abbreviation whose sense is a guess, or whose long form says much more.
    assumed: bool = False
    negation: Span | None = None
    hedge: Span | None = None
    # The cue that makes it someone else's than the patient's: "family history", "mother".
    experiencer: Span | None = None

    def span(self, tokens: Tokens) -> Span:
        return Span(tokens.starts[self.first], tokens.ends[self.stop - 1])

    def overlaps(self, other: "Mention") -> bool:
        return self.first < other.stop and other.first < self.stop


@dataclass(slots=True, eq=False)
class Sentence:
    number: int
    span: Span
    first: int
    stop: int
    mentions: list[Mention] = field(default_factory=list)
    # Whether it speaks of animals or cultured cells, or belongs to such a study.
    preclinical: bool = False
    # Whether it is in a section of a full text that is not about the paper's own findings.
    is_context: bool = False
