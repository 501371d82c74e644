"""A sentence in a plain form that small patterns can read, with its offsets unchanged.

It is in lower case, and numbers in words become digits. § is the disease, ¤ the finding and † any
other clinical name. "Twelve had cough in Asthma" becomes "000012 had ¤____ in §_____".
"""

import re

from symptomine.extraction.mentions.mention import Mention, Sentence
from symptomine.extraction.mentions.tokens import Tokens
from symptomine.vocabulary.concept import Concept

# A name may be followed by its abbreviation.
_SHORT = r"(?: ?\([§¤†]_*\))?"
DISEASE, FINDING, NAME = (rf"{sign}_*+{_SHORT}" for sign in ("§", "¤", "[¤†]"))
_ODD_SPACE, _SIGNS = re.compile(r"[^\S ]"), re.compile("[§¤†_İ]")
_UNITS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_VALUES = {word: n for n, word in enumerate(_UNITS, 1)} | {
    word: 10 * n for n, word in enumerate(_TENS, 2)
}
_DIGIT = f"(?:{'|'.join(_UNITS[:9])})"
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})(?:[- ]{_DIGIT})?|{'|'.join(_UNITS)})\b"
_SPELLED = re.compile(rf"\b(?:{_DIGIT}[- ]hundred(?:(?: and)?[- ]{_BELOW_100})?|{_BELOW_100})")


def masked(
    tokens: Tokens, sentence: Sentence, disease: Concept, finding: Mention | None = None
) -> str:
    start, end = sentence.span
    text = _ODD_SPACE.sub(" ", _SIGNS.sub("?", tokens.text[start:end])).lower()
    if not _VALUES.keys().isdisjoint(tokens.spellings[sentence.first : sentence.stop]):
        text = _SPELLED.sub(_in_digits, text)
    signs = [
        ("†", m)
        for m in sentence.mentions
        if m.concept.is_clinical and not _ends_a_name(tokens, m, sentence, disease)
    ]
    signs += [("§", m) for m in sentence.mentions if _names(m.concept, disease)]
    for sign, mention in [*signs, *([("¤", finding)] if finding else [])]:
        first, stop = tokens.starts[mention.first] - start, tokens.ends[mention.stop - 1] - start
        text = f"{text[:first]}{sign}{'_' * (stop - first - 1)}{text[stop:]}"
    return text


def _ends_a_name(tokens: Tokens, mention: Mention, sentence: Sentence, disease: Concept) -> bool:
    """In "dengue viral infection", the infection is no second illness."""
    return tokens.spellings[mention.stop - 1] == "infection" and any(
        other.stop == mention.first and other.concept == disease for other in sentence.mentions
    )


def _in_digits(spelled: re.Match[str]) -> str:
    value = 0
    for word in re.split("[- ]", spelled[0]):
        value = value * 100 if word == "hundred" else value + _VALUES.get(word, 0)
    return str(value).zfill(len(spelled[0]))


def _names(concept: Concept, disease: Concept) -> bool:
    """A paper on type 2 diabetes mellitus also calls it diabetes mellitus."""
    return concept.is_disease and f" {concept.name} ".lower() in f" {disease.name} ".lower()
