"""From what a user typed to the one concept that they mean, or to a message that helps."""

import re

from symptomine.errors import Suggestion, SymptomineError
from symptomine.vocabulary.commonness import common_labels, commonness
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.spelling import HAN, forms_of, name_key
from symptomine.vocabulary.suggestions import suggestions
from symptomine.vocabulary.typed_names import Role, is_ordinary_word, rewordings, typed_names

_CURIE = re.compile(
    r"(?i)(?:.*/)?(HPO?|MONDO|MESH|MSH|O?MIM|ORPHA(?:NET)?|DECIPHER|UMLS)\s*[:_]\s*([A-Z]?\d+)"
)
_PREFIXES = {"HPO": "HP", "MSH": "MESH", "MIM": "OMIM", "ORPHANET": "ORPHA"}
_BARE = ((re.compile(r"(?i)C\d{7}"), "UMLS"), (re.compile(r"(?i)[CD]\d{6}(?:\d{3})?"), "MESH"))
_WITH_ABBREVIATION = re.compile(r"(.+?)\s*\([^()]{2,12}\)")
# An abbreviation of three letters or more may stand for the sense that has this share of its uses.
_DOMINANT = 0.8
_SHOWN = 6
# The words that people leave off a disease's name: "Alport", "nephrotic", "campylobacter".
_HEADS = ("disease", "syndrome", "disorder", "infection", "virus infection", "infectious disease")
# Of the diseases that a shortened name fits, one is meant if it is named this many times as often.
_PLAINLY_MEANT = 5
# What is left of "asthma, susceptibility to, 2" without these words names the disease itself.
_PREDISPOSITION = re.compile(r"(?i)\b(?:susceptibility|predisposition)(?: to)?\b|\b\d+\w?$")


def candidates(vocabulary: Vocabulary, query: str) -> list[Concept]:
    """The concepts that an id, a name or an abbreviation stands for, in any role."""
    query = query.strip()
    typed = _typed(vocabulary, query, "disease") + _typed(vocabulary, query, "symptom")
    return list(dict.fromkeys(typed + _listed_as(vocabulary, query)))


def meanings(vocabulary: Vocabulary, query: str, role: Role) -> list[Concept]:
    """What a query means when it is asked as a disease or a finding. Several mean ambiguity.

    "Anxiety" as a disease is the disorder, and as a finding the feeling.
    """
    query = query.strip()
    found = _in_role(vocabulary, query, role)
    if found or is_id(query):
        return found
    wordings = list(dict.fromkeys(rewordings(query, role)))
    for wording in wordings:
        if found := [c for c in _in_role(vocabulary, wording, role) if can_be(c, role)]:
            return found
    completed = (_completed(vocabulary, wording) for wording in wordings if role == "disease")
    return next(filter(None, completed), [])


def can_be(concept: Concept, role: Role) -> bool:
    return concept.is_disease if role == "disease" else concept.is_clinical


def _typed(vocabulary: Vocabulary, query: str, role: Role) -> list[Concept]:
    typed = None if is_ordinary_word(query) else typed_names(role).get(name_key(query))
    concept = vocabulary.replacement(typed.id) if typed else None
    return [concept] if concept else []


def _in_role(vocabulary: Vocabulary, query: str, role: Role) -> list[Concept]:
    if typed := _typed(vocabulary, query, role):
        return typed
    in_other_role = _typed(vocabulary, query, "symptom" if role == "disease" else "disease")
    if in_other_role and not vocabulary.by_name(query):
        return in_other_role
    listed = _listed_as(vocabulary, query)
    if not listed and (bracketed := _WITH_ABBREVIATION.fullmatch(query)):
        return _in_role(vocabulary, bracketed[1], role)
    return listed


def _listed_as(vocabulary: Vocabulary, query: str) -> list[Concept]:
    """The concepts that the vocabulary itself gives an id, a name or an abbreviation."""
    if id := as_id(query):
        return vocabulary.by_id(id)
    if ":" in query and (imported := vocabulary.by_id(query) or vocabulary.by_id(query.upper())):
        return imported
    senses = [] if is_ordinary_word(query) else vocabulary.by_abbreviation(query)
    if named := vocabulary.by_name(query):
        if not (senses and query.isupper()):
            return _broadest(vocabulary, named)
    elif not senses and (bracketed := _WITH_ABBREVIATION.fullmatch(query)):
        return _listed_as(vocabulary, bracketed[1])
    if len(query) > 2 and senses and senses[0][1] >= _DOMINANT:
        return [senses[0][0]]
    senses.sort(key=lambda sense: (-sense[1], -commonness(sense[0])))
    found = [concept for concept, _ in senses] or _reordered(vocabulary, query)
    if not found and not is_ordinary_word(query) and (gene := vocabulary.by_gene(query)):
        return [gene]
    return found


def _completed(vocabulary: Vocabulary, query: str) -> list[Concept]:
    """The diseases whose names are the query and a head word, or begin with it as an eponym."""
    key = name_key(query)
    if len(key) < 4 or is_ordinary_word(query):
        return []
    found = [concept for head in _HEADS for concept in vocabulary.by_key(f"{key} {head}")]
    for label in common_labels(vocabulary):
        if label.startswith(f"{key} "):
            found += [c for c in vocabulary.by_key(label) if _has_eponym(c, key)]
    found = [c for c in found if c.is_disease and not vocabulary.is_everyday(c.name)]
    diseases = _broadest(vocabulary, [c for c in dict.fromkeys(found) if not c.is_vague])
    diseases.sort(key=commonness, reverse=True)
    if diseases[1:] and commonness(diseases[0]) >= _PLAINLY_MEANT * (1 + commonness(diseases[1])):
        return diseases[:1]
    return diseases


def _has_eponym(concept: Concept, key: str) -> bool:
    """Whether a label's first word is this surname. Only Mondo keeps its capitals for those."""
    first = concept.name.split()[0]
    return concept.id.startswith("MONDO:") and first[0].isupper() and name_key(first) == key


def is_id(query: str) -> bool:
    return as_id(query) is not None


def as_id(query: str) -> str | None:
    """The id in its usual form, if the query is one."""
    query = query.strip()
    if found := _CURIE.fullmatch(query):
        prefix, local = found[1].upper(), found[2].upper()
        prefix = _PREFIXES.get(prefix, prefix)
        return f"{prefix}:{local.zfill(7) if prefix in ('HP', 'MONDO') else local}"
    return next(
        (f"{prefix}:{query.upper()}" for bare, prefix in _BARE if bare.fullmatch(query)), None
    )


def _broadest(vocabulary: Vocabulary, concepts: list[Concept]) -> list[Concept]:
    """Drop the subtypes: a name that a disease shares with them means the disease."""
    ids = {concept.id for concept in concepts}
    return [concept for concept in concepts if ids.isdisjoint(vocabulary.ancestors(concept.id))]


def _reordered(vocabulary: Vocabulary, query: str) -> list[Concept]:
    phrases = vocabulary.phrases(forms_of(query.replace(",", " ")).signature)
    return list({phrase.concept: None for phrase in phrases if phrase.concept})


def similar(vocabulary: Vocabulary, query: str, limit: int) -> list[Concept]:
    """Concepts with a name that is spelled like the query, or holds all its words.

    An ordinary word first gets what it would mean in capitals: "pad" may be PAD.
    """
    if is_id(query):
        return []
    in_capitals = candidates(vocabulary, query.upper()) if is_ordinary_word(query) else []
    return list(dict.fromkeys(in_capitals + suggestions(vocabulary, query, limit)))[:limit]


def obsolete_note(vocabulary: Vocabulary, query: str) -> str | None:
    """What to tell a user whose id is obsolete, and is answered for its one successor."""
    if not (id := as_id(query)) or not (successor := vocabulary.successor(id)):
        return None
    return f"{id} is obsolete. Its successor is {_listed([successor], _role(id))}."


def why_refused(vocabulary: Vocabulary, query: str) -> str | None:
    """Why no concept stands for an id, with the concepts that may serve instead."""
    if not (id := as_id(query)) or vocabulary.by_id(id):
        return None
    if not (refusal := vocabulary.refusal(id)):
        return None
    nearest = [concept for other in refusal.nearest if (concept := vocabulary.known(other))]
    if not nearest and (name := _PREDISPOSITION.sub("", refusal.name).strip(", ")):
        nearest = [concept for concept in candidates(vocabulary, name) if concept.is_clinical]
    named = f"{id} ({refusal.name})" if refusal.name else id
    hint = f"Consider: {_listed(nearest, _role(id))}." if nearest else "Try a name instead."
    return f"{named} {refusal.reason}. {hint}"


def _role(id: str) -> str:
    return "symptom" if id.startswith("HP:") else "disease"


def resolve_disease(vocabulary: Vocabulary, query: str) -> Concept:
    found = meanings(vocabulary, query, "disease")
    diseases = [concept for concept in found if concept.is_disease]
    if found and not diseases:
        raise SymptomineError(
            f"'{query}' is not a disease: {found[0].name} is of kind {found[0].kind}. "
            + "For the diseases that have it, use find_diseases. " * found[0].is_clinical
            + "To see what is written about it, use search_evidence."
        )
    return _only(vocabulary, query, diseases, "disease")


def resolve_finding(vocabulary: Vocabulary, query: str) -> Concept:
    found = {c.finding_id: c for c in meanings(vocabulary, query, "symptom") if c.is_clinical}
    return _only(vocabulary, query, list(found.values()), "symptom")


def _only(vocabulary: Vocabulary, query: str, found: list[Concept], role: Role) -> Concept:
    if len(found) == 1:
        return found[0]
    if found:
        raise SymptomineError(
            f"'{query}' is ambiguous. Ask again with one of these ids: {_listed(found, role)}.",
            _suggested(found, role),
        )
    if reason := why_refused(vocabulary, query):
        raise SymptomineError(reason)
    if HAN.search(query) and not vocabulary.chinese_names():
        raise SymptomineError(
            f"Unknown {role} '{query}'. Chinese needs the zh extra, and names imported with "
            "`symptomine vocabulary`, such as HPO's Chinese labels."
        )
    near = [c for c in similar(vocabulary, query, 4 * _SHOWN) if can_be(c, role)]
    hint = f"Did you mean: {_listed(near, role)}?" if near else "Try another name, or an id."
    raise SymptomineError(f"Unknown {role} '{query}'. {hint}", _suggested(near, role))


def _suggested(concepts: list[Concept], role: str) -> list[Suggestion]:
    return [
        Suggestion(c.id, c.name) if role == "disease" else Suggestion(c.finding_id, c.finding_name)
        for c in concepts[:_SHOWN]
    ]


def _listed(concepts: list[Concept], role: str) -> str:
    more = f"; and {len(concepts) - _SHOWN} more (see lookup_concept)" if concepts[_SHOWN:] else ""
    return "; ".join(f"{name} ({id})" for id, name in _suggested(concepts, role)) + more
