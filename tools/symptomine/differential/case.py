"""What is known of one patient."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from symptomine.differential.wording import words_of
from symptomine.extraction.patients import Sex
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary

# The most findings of one kind.
MAX_FINDINGS = 200


@dataclass(frozen=True)
class Case:
    present: list[Concept] = field(default_factory=list)
    absent: list[Concept] = field(default_factory=list)
    # What the patient had before, or is only suspected to have.
    past: list[Concept] = field(default_factory=list)
    uncertain: list[Concept] = field(default_factory=list)
    # What a relative or a contact has.
    others: list[Concept] = field(default_factory=list)
    # In years.
    age: float | None = None
    sex: Sex | None = None
    genes: list[str] = field(default_factory=list)
    # The other affirmed words of its text, by their stems.
    context: dict[str, str] = field(default_factory=dict)

    @property
    def finding_words(self) -> dict[str, str]:
        return words_of(" ".join(finding.finding_name for finding in self.present))

    @property
    def history(self) -> list[Concept]:
        """The patient's own findings that are not known to be part of this illness."""
        return self.past + self.uncertain


def tidied(vocabulary: Vocabulary, case: Case) -> tuple[Case, list[str]]:
    """The case with each finding once, and a note on each kind of finding that was dropped.

    "Cough" beside "productive cough" would count one complaint twice, and "no cough" beside it
    would contradict it.
    """
    present = _distinct(case.present)
    implied = {id for finding in present for id in vocabulary.ancestors(finding.finding_id)}
    taken = implied | {finding.finding_id for finding in present}
    absent, past = _distinct(case.absent), _distinct(case.past, taken)
    kinds = {
        "present": _distinct(present, implied),
        "absent": _distinct(absent, taken),
        "past": past,
        "uncertain": _distinct(case.uncertain, taken | {f.finding_id for f in past}),
        "others": _distinct(case.others),
    }
    dropped = {
        "Covered by a narrower symptom": [f for f in present if f.finding_id in implied],
        "Not counted as absent, since it or a form of it is present": [
            finding for finding in absent if finding.finding_id in taken
        ],
        f"Left out, past {MAX_FINDINGS} findings of a kind": [
            finding for findings in kinds.values() for finding in findings[MAX_FINDINGS:]
        ],
    }
    notes = [
        f"{reason}: {'; '.join(finding.finding_name for finding in findings)}."
        for reason, findings in dropped.items()
        if findings
    ]
    present, absent, past, uncertain, others = (each[:MAX_FINDINGS] for each in kinds.values())
    return replace(
        case, present=present, absent=absent, past=past, uncertain=uncertain, others=others
    ), notes


def _distinct(findings: Iterable[Concept], without: Iterable[str] = ()) -> list[Concept]:
    by_id = {finding.finding_id: finding for finding in findings}
    for id in without:
        by_id.pop(id, None)
    return list(by_id.values())
