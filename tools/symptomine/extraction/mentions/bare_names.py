"""One-word names that mean their finding only in a text on the right subject."""

from typing import NamedTuple

from symptomine.extraction.mentions.mention import Mention
from symptomine.extraction.mentions.tokens import Tokens, word_set


class _Subject(NamedTuple):
    # The text must have one of these words.
    needed: frozenset[str]
    # It must have none of these.
    rival: frozenset[str]


_HEART = word_set(
    """valve valvular mitral aortic tricuspid endocarditis endocardial echocardiography
    echocardiogram echocardiographic echo murmur intracardiac"""
)
_GULLET = word_set(
    """heartburn reflux GERD GORD esophageal esophagus gastroesophageal esophagitis achalasia
    dysphagia vomiting swallowing meal feeding food belching dyspepsia rumination"""
)
_SUBJECTS = {
    "regurgitation": _Subject(_GULLET, _HEART),
    "vegetation": _Subject(_HEART, frozenset()),
}


def fits_its_text(tokens: Tokens, mention: Mention) -> bool:
    """Whether the text's subject allows the name: "regurgitation" may also be a valve's."""
    subject = _SUBJECTS.get(tokens.spellings[mention.first])
    if subject is None or mention.stop - mention.first > 1:
        return True
    words = tokens.spellings
    return not subject.needed.isdisjoint(words) and subject.rival.isdisjoint(words)
