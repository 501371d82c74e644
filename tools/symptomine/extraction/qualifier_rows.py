"""The conditions and frequencies in a document's statements, as rows."""

from collections.abc import Iterable

from symptomine.extraction.associations import association_of, preference
from symptomine.extraction.chinese import chinese_qualifiers_of
from symptomine.extraction.claims import QualifierRow
from symptomine.extraction.qualifiers.attachment import qualifiers_of
from symptomine.extraction.relations.statement import Statement
from symptomine.vocabulary.lexicon import Vocabulary


def qualifier_rows_of(
    statements: Iterable[Statement], vocabulary: Vocabulary
) -> list[QualifierRow]:
    """The rows of one document. A pair has each qualifier once, from its surest sentence."""
    found: dict[object, QualifierRow] = {}
    supporting = [s for s in statements if s.stance == "supports" and not s.finding.negation]
    for statement in sorted(supporting, key=preference):
        is_chinese = statement.candidate.annotation.is_chinese
        if (
            attached := chinese_qualifiers_of(statement)
            if is_chinese
            else qualifiers_of(statement, vocabulary)
        ):
            quote = association_of(statement)
            for finding, (type, label, term), phrase in attached:
                row = quote._replace(finding=finding.finding_id)
                found[*row[:2], label] = QualifierRow(row, type, *phrase, label, term)
        if frequency := statement.frequency:
            row = association_of(statement)
            percent, n, total, phrase, group = frequency
            found[*row[:2], row.sentence] = QualifierRow(
                row, "frequency", *phrase, group, None, percent, n, total
            )
    return list(found.values())
