"""Whether a claim is about the early or the late part of a disease's course."""

from typing import Literal

from symptomine.extraction.mentions.tokens import word_set
from symptomine.extraction.qualifiers.attachment import qualifiers_of
from symptomine.extraction.relations.statement import Statement
from symptomine.vocabulary.lexicon import Vocabulary

# It is empty if the sentence does not say.
Stage = Literal["", "early", "late"]

# By a qualifier's label. "Late onset" is left out, since it mostly gives an age.
_STAGES: dict[str, Stage] = {
    **dict.fromkeys(("early", "prodromal", "at onset", "at presentation"), "early"),
    **dict.fromkeys(("late", "long-standing", "decompensated", "metastatic"), "late"),
}
# Each of those qualifiers has one of these words, which are much quicker to look for.
_WORDS = word_set(
    """early earlier earliest first initial prodromal premotor presenting presentation onset
    diagnosis newly novo late later advanced advances progresses progression end final terminal
    longstanding standing decompensated metastatic"""
)


def stage_of(statement: Statement, vocabulary: Vocabulary) -> Stage:
    annotation, sentence = statement.candidate.annotation, statement.candidate.sentence
    words = annotation.tokens.spellings[sentence.first : sentence.stop]
    if statement.stance != "supports" or annotation.is_chinese or _WORDS.isdisjoint(words):
        return ""
    labels = (attached.qualifier.label for attached in qualifiers_of(statement, vocabulary))
    stages = {_STAGES[label] for label in labels if label in _STAGES}
    return stages.pop() if len(stages) == 1 else ""
