"""Made-up sentences, from the frames in frames.txt, for wordings that the corpus seldom has."""

import random
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from symptomine.extraction.annotator import Annotator
from symptomine.extraction.mentions.mention import Mention, Span
from symptomine.extraction.mentions.tokens import Tokens
from symptomine.literature.document import Document
from training.labels import SUPPORTING, Example, Label, Split, examples_of

FRAMES = Path(__file__).with_name("frames.txt")
_FILLINGS = 6
_SLOT = re.compile(r"\{(\w+)(?::([A-Z-]+))?\}")
_LABELS = {
    "D": "describes", "P": "presupposes", "N": "negated", "H": "hedged", "T": "treatment_effect",
    "R": "reversed", "U": "unrelated",
}  # fmt: skip
_GENES = "SCN1A FBN1 KCNQ2 LMNA SYNGAP1 POLG COL2A1 CACNA1A TUBA1A GNAO1 ATP1A3 KIF1A".split()
# A disease needs this many findings to fill a list.
_FEWEST_FINDINGS = 8


class Names:
    """Names from the labelled examples. A disease comes with findings that it really has, whatever
    their label in the frame, so that only the wording can tell the label."""

    def __init__(self, labelled: Sequence[Example]) -> None:
        findings, self.drugs = defaultdict[str, set[str]](set), list[str]()
        for example in labelled:
            candidate, tokens = example.candidate, example.candidate.annotation.tokens
            drugs = (m for m in candidate.sentence.mentions if m.concept.kind == "drug")
            self.drugs += filter(None, (_plain(tokens, drug) for drug in drugs))
            disease = _plain(tokens, candidate.diseases[0])
            for finding, label in zip(candidate.findings, example.labels, strict=True):
                is_usable = label in SUPPORTING and finding.concept.kind != "disease"
                if disease and is_usable and (name := _plain(tokens, finding)):
                    findings[disease].add(name)
        self.findings = {d: sorted(f) for d, f in findings.items() if len(f) >= _FEWEST_FINDINGS}
        self.diseases = sorted(self.findings)


def _plain(tokens: Tokens, mention: Mention) -> str:
    """Its words, or nothing for an abbreviation, an adjective or a list, which fit few frames."""
    words = tokens.text[slice(*mention.span(tokens))]
    is_odd = re.search(r"\d|,|\n| and | or |(?:ic|ive|ous)$", words) or mention.concept.is_vague
    return "" if is_odd or not words[1:].islower() else words


def framed(annotator: Annotator, labelled: Sequence[Example]) -> Iterator[Example]:
    """A tenth of the frames is for the test."""
    names, chooser = Names(labelled), random.Random(0)
    for frame in FRAMES.read_text("utf-8").splitlines():
        if frame and not frame.startswith("#"):
            split: Split = "train" if zlib.crc32(frame.encode()) % 10 else "test"
            for _ in range(_FILLINGS):
                document, labels = filled(frame, names, chooser)
                yield from examples_of(annotator, annotator.annotate(document), labels, split)


def filled(frame: str, names: Names, chooser: random.Random) -> tuple[Document, list[Label]]:
    title, _, sentence = frame.rpartition(" || ")
    template, text, end = f"{title}\n{sentence}", "", 0
    first, second = chooser.sample(names.diseases, 2)
    fixed = {"D": first, "E": second, "G": chooser.choice(_GENES)}
    fixed["drug"] = chooser.choice(names.drugs)
    diseases: dict[int, Span] = {}
    findings: list[tuple[Span, str]] = []
    for slot in _SLOT.finditer(template):
        text, end = text + template[end : slot.start()], slot.end()
        kind, letters = slot[1], slot[2] or ""
        owner = second if letters[1:] in ("D", "P") and chooser.random() < 0.7 else first
        fixed["n"] = str(chooser.randint(5, 95))
        for lead in _leads(kind, chooser):
            text += lead
            words = fixed.get(kind) or chooser.choice(names.findings[owner])
            if text.endswith(("\n", ". ", "- ")) or not text:
                words = words[0].upper() + words[1:]
            span, text = Span(len(text), len(text) + len(words)), text + words
            if kind in ("D", "G", "E"):
                diseases.setdefault(kind == "E", span)
            findings.append((span, letters))
    labels = [
        Label(diseases[place], span, _LABELS[letter])
        for span, letters in findings
        for place, letter in enumerate(letters)
        if letter in _LABELS and place in diseases
    ]
    title, _, abstract = (text + template[end:]).partition("\n")
    return Document("", title, abstract), labels


def _leads(kind: str, chooser: random.Random) -> list[str]:
    """What stands before each name of a slot."""
    count = chooser.randint(2, 5)
    if kind == "bullets":
        return ["\n- "] * count
    if kind in ("list", "or"):
        comma = chooser.choice(["", ","]) * (count > 2)
        return ["", *[", "] * (count - 2), f"{comma} {'or' if kind == 'or' else 'and'} "]
    return [""]
