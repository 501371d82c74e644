"""A curator's corrections to a row: its HPO term, its count of patients, its onset and its sex."""

import re

from symptomine.errors import SymptomineError
from symptomine.store.reviews import Correction, Sex
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.resolution import as_id, resolve_finding

# HPO's terms under Onset (HP:0003674), by age. The vocabulary holds only phenotypes.
ONSETS = {
    "HP:0030674": "Antenatal onset",
    "HP:0011460": "Embryonal onset",
    "HP:0011461": "Fetal onset",
    "HP:0034199": "Late first trimester onset",
    "HP:0034198": "Second trimester onset",
    "HP:0034197": "Third trimester onset",
    "HP:0003577": "Congenital onset",
    "HP:0003623": "Neonatal onset",
    "HP:0410280": "Pediatric onset",
    "HP:0003593": "Infantile onset",
    "HP:0011463": "Childhood onset",
    "HP:0003621": "Juvenile onset",
    "HP:0003581": "Adult onset",
    "HP:0011462": "Young adult onset",
    "HP:0025708": "Early young adult onset",
    "HP:0025709": "Intermediate young adult onset",
    "HP:0025710": "Late young adult onset",
    "HP:0003596": "Middle age onset",
    "HP:0003584": "Late onset",
    "HP:4000040": "Puerperal onset",
    "HP:6000314": "Perimenopausal onset",
    "HP:6000315": "Postmenopausal onset",
}
_COUNT = re.compile(r"([0-9]{1,9})\s*(?:/|of)\s*([0-9]{1,9})")


def correction_of(
    vocabulary: Vocabulary, term: str | None, count: str | None, onset: str | None, sex: Sex | None
) -> Correction | None:
    """From what a person typed. None if they corrected nothing."""
    if not (term or count or onset or sex):
        return None
    n, total = _patients(count) if count else (None, None)
    return Correction(
        hpo_id=_hpo_id(vocabulary, term) if term else None,
        n=n,
        total=total,
        onset=_onset(onset) if onset else None,
        sex=sex,
    )


def _hpo_id(vocabulary: Vocabulary, term: str) -> str:
    finding = resolve_finding(vocabulary, term)
    if not finding.finding_id.startswith("HP:"):
        raise SymptomineError(f"{finding.finding_name} is not a term of HPO. Choose one that is.")
    return finding.finding_id


def _patients(count: str) -> tuple[int, int]:
    found = _COUNT.fullmatch(count)
    if not found or int(found[1]) > int(found[2]) or not int(found[2]):
        raise SymptomineError(
            f"'{count}' is not a count. Give the patients who have the finding, and then all who "
            "were examined, as in 3/40."
        )
    return int(found[1]), int(found[2])


def _onset(given: str) -> str:
    for id, name in ONSETS.items():
        if as_id(given) == id or name.lower() in (given.lower(), f"{given.lower()} onset"):
            return id
    known = ", ".join(name.lower().removesuffix(" onset") for name in ONSETS.values())
    raise SymptomineError(f"'{given}' is not one of HPO's onsets: {known}.")


def described(vocabulary: Vocabulary, correction: Correction) -> str:
    """For example, "Proximal muscle weakness (HP:0003701), 3/40, infantile onset, males only"."""
    id, onset = correction.hpo_id, correction.onset
    term = vocabulary.replacement(id) if id else None
    parts = (
        f"{term.finding_name} ({term.finding_id})" if term else id,
        f"{correction.n}/{correction.total}" if correction.total else None,
        onset and ONSETS.get(onset, onset).lower(),
        correction.sex and f"{correction.sex}s only",
    )
    return ", ".join(filter(None, parts))
