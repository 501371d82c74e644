"""Whether a claim is about the early or the late part of a disease's course."""

from typing import Literal

from symptomine.extraction.mentions.mention import Mention
from symptomine.extraction.mentions.tokens import Tokens, word_set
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
# These words stand shortly before, or just after, a disease that is over.
_BEFORE_THE_PAST = word_set("post after following sequela survivor recovered recovering long")
_AFTER_THE_PAST = word_set("survivor sequela recovery convalescent")
_AFTERMATH = _BEFORE_THE_PAST | _AFTER_THE_PAST
_BETWEEN = word_set("of from an a the acute mild severe first")


def stage_of(statement: Statement, vocabulary: Vocabulary) -> Stage:
    annotation, sentence = statement.candidate.annotation, statement.candidate.sentence
    words = annotation.tokens.spellings[sentence.first : sentence.stop]
    if statement.stance != "supports" or annotation.is_chinese:
        return ""
    if _is_aftermath(statement):
        return "late"
    if _WORDS.isdisjoint(words):
        return ""
    labels = (attached.qualifier.label for attached in qualifiers_of(statement, vocabulary))
    stages = {_STAGES[label] for label in labels if label in _STAGES}
    return stages.pop() if len(stages) == 1 else ""


def _is_aftermath(statement: Statement) -> bool:
    """Whether the sentence or the title is about what the disease leaves behind."""
    annotation, disease = statement.candidate.annotation, statement.disease
    tokens, title = annotation.tokens, annotation.title
    if _is_past(tokens, disease):
        return True
    if not title or _AFTERMATH.isdisjoint(tokens.spellings[: title.stop]):
        return False
    # A paper on long COVID also calls its patients' illness COVID-19.
    sequels = f"long {disease.concept.name}", f"post-{disease.concept.name}"
    return any(
        _is_past(tokens, named)
        if named.concept.id == disease.concept.id
        else named.concept.name.startswith(sequels)
        for named in title.mentions
    )


def _is_past(tokens: Tokens, disease: Mention) -> bool:
    before = disease.first - 1
    while tokens.spelling(before) in _BETWEEN:
        before -= 1
    is_followed = tokens.spelling(disease.stop) in _AFTER_THE_PAST
    return is_followed or tokens.spelling(before) in _BEFORE_THE_PAST
