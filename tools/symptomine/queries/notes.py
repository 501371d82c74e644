"""What a reader must know to weigh an answer."""

from symptomine.ranking.dossier import Dossier

# Below this many papers on a disease, its list of symptoms is mostly chance.
THIN_BELOW = 10
NOT_PROBABILITIES = "Counts are of papers, not of patients: they are not probabilities."

_LEFT_OUT = {
    "undated": "The year filter left out {} with no year.",
    "reference": "The year filter left out the built-in definitions, which have no year.",
    "preclinical": "Left out as animal or cell work: {} (include_preclinical adds them).",
    "retracted": "Left out as retracted: {}.",
}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def is_thin(dossier: Dossier) -> bool:
    return dossier.papers < THIN_BELOW


def notes_on(dossier: Dossier) -> list[str]:
    notes = []
    if is_thin(dossier):
        notes.append(
            f"Thin answer: {count(dossier.papers, 'paper')} in this index and these filters name "
            f"{dossier.disease.name}, so a missing symptom says nothing. "
            "Add literature with `symptomine ingest PATH`."
        )
    for reason, documents in sorted(dossier.left_out.items()):
        notes.append(_LEFT_OUT[reason].format(count(len(documents), "supporting paper")))
    return notes


def paging(shown: int, offset: int, total: int, noun: str) -> list[str]:
    if offset + shown < total:
        return [f"Showing {shown} of {count(total, noun)}; offset={offset + shown} gives the next."]
    if total and not shown:
        return [f"The offset is past the end: there are {count(total, noun)}."]
    return []
