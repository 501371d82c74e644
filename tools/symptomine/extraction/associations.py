"""Choose a document's best statement on a pair, and turn it into the row that is stored."""

from typing import get_args

from symptomine.extraction.claims import Association, group_bits
from symptomine.extraction.manifest import PRESUPPOSING_PENALTY
from symptomine.extraction.qualifiers.groups import groups_of
from symptomine.extraction.qualifiers.stages import stage_of
from symptomine.extraction.qualifiers.treatments import treatment_of
from symptomine.extraction.relations.cues import cue_of
from symptomine.extraction.relations.statement import Stance, Statement
from symptomine.vocabulary.lexicon import Vocabulary

_PRECEDENCE = {stance: -place for place, stance in enumerate(get_args(Stance))}


def preference(statement: Statement) -> tuple[bool, int, float]:
    candidate = statement.candidate
    sureness = statement.probability if statement.stance == "unrelated" else statement.confidence
    # A sentence that stands by itself is the better quote, unless it is much less sure.
    in_body = candidate.sentence.span.start >= candidate.annotation.document.front_length
    clarity = sureness - (0.1 + 0.2 * in_body) * candidate.is_carried
    clarity -= PRESUPPOSING_PENALTY * (not statement.describes)
    return not candidate.sentence.preclinical, _PRECEDENCE[statement.stance], clarity


def claim_of(statement: Statement, vocabulary: Vocabulary) -> Association:
    """The statement's row, with its patients, its stage and any treatment."""
    if statement.stance == "unrelated":
        return association_of(statement)
    start, end = treatment_of(statement) or (0, 0)
    return association_of(statement)._replace(
        groups=group_bits(groups_of(statement)),
        stage=stage_of(statement, vocabulary),
        treatment_start=start,
        treatment_end=end,
    )


def association_of(statement: Statement) -> Association:
    annotation, sentence = statement.candidate.annotation, statement.candidate.sentence
    document = annotation.document
    start, end = statement.finding.span(annotation.tokens)
    cue_start, cue_end = cue_of(statement) or (None, None)
    return Association(
        statement.candidate.diseases[0].concept.id,
        statement.finding.concept.finding_id,
        document.id,
        statement.stance,
        round(statement.probability, 3),
        round(statement.confidence, 3),
        document.year,
        document.source,
        annotation.study,
        "preclinical" if sentence.preclinical else "human",
        sentence.number,
        sentence.span.end - sentence.span.start,
        start,
        end,
        statement.candidate.named_in.number,
        cue_start,
        cue_end,
        sentence.span.start >= document.front_length,
        statement.describes,
    )
