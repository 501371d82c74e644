"""From what a person types to diseases and HPO terms, or to choices that they can click."""

from symptomine.errors import SymptomineError
from symptomine.queries.completion import complete
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.resolution import (
    meanings,
    obsolete_note,
    resolve_disease,
    resolve_finding,
    similar,
    why_refused,
)
from symptomine_server.review.call import Call, Json

_CHOICES, _TERMS = 8, 30


class WrongName(SymptomineError):
    def __init__(self, message: str, choices: list[Concept]) -> None:
        super().__init__(message)
        self.choices = [{"id": choice.id, "name": choice.name} for choice in choices[:_CHOICES]]


def disease_of(call: Call) -> Concept:
    vocabulary, typed = call.library.vocabulary, call.name("disease")
    try:
        return resolve_disease(vocabulary, typed)
    except SymptomineError as error:
        meant = meanings(vocabulary, typed, "disease")
        if senses := [concept for concept in meant if concept.is_disease]:
            raise WrongName(f"“{typed}” names several diseases.", senses) from error
        near = [
            concept for concept in similar(vocabulary, typed, 4 * _CHOICES) if concept.is_disease
        ]
        problem = f"“{typed}” is not a disease." if meant else f"No disease is called “{typed}”."
        raise WrongName(why_refused(vocabulary, typed) or problem, near) from error


def disease(call: Call) -> Json:
    found = disease_of(call)
    note = obsolete_note(call.library.vocabulary, call.name("disease"))
    return {"id": found.id, "name": found.name, "note": note}


def completions(call: Call) -> list[str]:
    return complete(call.library.vocabulary, call.name("text"), diseases=True)


def hpo_terms(call: Call) -> list[Json]:
    """The terms that match a text. With no text, a finding's parents and children."""
    vocabulary = call.library.vocabulary
    if call.given.get("text"):
        typed = call.name("text")
        found = meanings(vocabulary, typed, "symptom") + similar(vocabulary, typed, _TERMS)
        placed = dict.fromkeys((concept.finding_id for concept in found), "")
    else:
        id = resolve_finding(vocabulary, call.name("finding")).finding_id
        placed = dict.fromkeys(vocabulary.parents(id), "broader")
        placed |= dict.fromkeys(vocabulary.children(id), "narrower")
    return [
        term_of(vocabulary, id) | {"place": place}
        for id, place in placed.items()
        if id.startswith("HP:")
    ]


def term_of(vocabulary: Vocabulary, id: str) -> Json:
    found = vocabulary.by_id(id)
    return {"id": id, "name": found[0].finding_name if found else id}
