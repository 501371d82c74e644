"""Whether a text is in a language that cannot be read, which is any but English and Chinese."""

import re

from symptomine.extraction.mentions.chinese import is_chinese
from symptomine.extraction.mentions.word_parts import is_word

_ENGLISH = frozenset(
    """the of and with were are this that for from has have had not but his her she my by or which
    be been it they to is was in on at""".split()
)
# Common words of other languages in Latin letters, model-written. None is an English word, a
# clinical abbreviation or a part of a Latin term.
_FOREIGN = frozenset(
    """de la el e o nas los las del una un con por para que y en se su es tiene tengo desde
    le les des du une est et avec dans sur au aux pour qui il elle ont sont je depuis
    der die das und mit ist ein eine einer einem von bei den dem zu nicht sich wurde auf seit ich
    di che della delle nel sono gli è dei alla uma um com não em da dos na foi ao são há
    het een van zijn bij niet heeft voor och att är med på av för og til ikke er af har
    się nie jest że od przez oraz jsou při ve bir ile bu için olan ja että oli és az egy hogy
    și cu în dan yang dengan pada dari và của có là""".split()
)
_SAMPLE = 1500
_WORD = re.compile(r"[^\W\d_]+")
_LATIN = re.compile("[A-Za-zÀ-ɏḀ-ỿ]")
_KANA_OR_HANGUL = re.compile("[ぁ-ヺ가-힣]")


def is_foreign(text: str) -> bool:
    """It takes evidence of another language: a terse note or a list of terms is not foreign."""
    if text.count(" the ", 0, _SAMPLE) > 2:
        return False
    # The middle of a long text is past its title, its authors and any English summary.
    start = max(0, (len(text) - _SAMPLE) // 2)
    sample = text[start : start + _SAMPLE]
    if " the " in sample and " of " in sample and " and " in sample:
        return False
    words = _WORD.findall(sample)
    if not sample.isascii():
        letters = sum(map(len, words))
        if len(_KANA_OR_HANGUL.findall(sample)) > max(2, letters / 10):
            return True
        if is_chinese(sample):
            return False
        if letters >= 10 and len(_LATIN.findall(sample)) < letters / 2:
            return True
    plain = [word.lower() for word in words if not word[1:] or word[1:].islower()]
    english = sum(map(_ENGLISH.__contains__, plain))
    foreign = [word for word in words if word in _FOREIGN]
    is_marked = len(set(foreign)) > 1 and len(foreign) > max(2 * english, len(words) / 10)
    # Prose has few commas, figures and line breaks for its words.
    breaks = len(re.findall(r"[,;|\t\n]|\d+", sample))
    is_prose = len(plain) >= 12 and breaks < len(plain) / 4 and "." in sample
    if not (is_marked or (is_prose and english < len(plain) / 15)):
        return False
    # Names such as "de la Tourette" look foreign, but stand among English words.
    longer = [word for word in words if len(word) > 3 and word.islower()]
    return sum(map(is_word, longer)) < len(longer) * (0.6 if is_marked else 0.3)
