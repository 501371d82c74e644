"""From what a person types to diseases and HPO terms."""

from symptomine.queries.completion import complete
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.resolution import (
    meanings,
    obsolete_note,
    resolve_disease,
    resolve_finding,
    similar,
)
from symptomine_server.review.call import Call, Json

_TERMS = 30


def disease_of(call: Call) -> Concept:
    return resolve_disease(call.library.vocabulary, call.name("disease"))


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
