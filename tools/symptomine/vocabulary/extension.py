"""Add the terms of other vocabularies. They never take a name or an id from a built-in concept."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from symptomine.vocabulary.concept import Concept, Term
from symptomine.vocabulary.names import Name, Rank, is_abbreviation, natural_order
from symptomine.vocabulary.spelling import HAN, name_key

_A_CLASS = re.compile(r"(?i)\b(?:symptom|sign|finding|manifestation|complaint)s?$")
# Coding systems' residual classes, and strings that no sentence would hold.
_CATALOGUED = re.compile(r"\b(?:NOS|NEC|[Uu]nspecified)\b|[;:\[\]]|^Other ")
_SHORTEST, _LONGEST = 5, 100
_LINKED = 3  # the rank of an id that an imported term only points to


@dataclass
class Tables:
    """The rows that a compiled vocabulary will have."""

    concepts: dict[str, Concept]
    names: list[Name]
    ids: list[tuple[str, int, str]]
    parents: list[tuple[str, str]]
    # These names can be looked up, but the matcher of English text does not look for them.
    unmatched: list[Name] = field(default_factory=list)


def extend(tables: Tables, terms: list[Term]) -> None:
    if not terms:
        return
    by_id: dict[str, set[tuple[int, str]]] = defaultdict(set)
    by_name: dict[str, set[tuple[int, str]]] = defaultdict(set)
    for id, rank, owner in tables.ids:
        by_id[id].add((rank, owner))
    for name, rank, owner in tables.names:
        by_name[name_key(name)].add((rank, owner))
    placed, new = {}, []
    # Translations first, so that a term list in that language finds its concepts.
    for term in sorted(terms, key=lambda term: term.role != "translation"):
        if term.role == "translation":
            for owner in _best(by_id[term.id]):
                tables.unmatched.append((term.name, Rank.ENTRY_TERM, owner))
                by_name[name_key(term.name)].add((Rank.ENTRY_TERM, owner))
            continue
        key = name_key(natural_order(term.name))
        linked = {claim for xref in term.xrefs if term.types for claim in by_id[xref]}
        concept = _same(tables, term, by_id[term.id], linked, by_name[key])
        if concept is None:
            # A UMLS Finding makes no new concept, since the type includes "Normal" and "Married".
            if term.role == "finding":
                continue
            concept = _concept(term)
            new.append(term)
            by_name[key].add((Rank.IMPORTED, concept.id))
        tables.concepts[concept.id] = replace(
            concept,
            xrefs=tuple(sorted({*concept.xrefs, *[term.id] * (not term.is_users_own)})),
            is_sign_or_symptom=concept.is_sign_or_symptom
            or (term.role == "symptom" and bool(term.types)),
        )
        placed[term.id] = concept
        by_id[term.id].add((0 if concept.id == term.id else _LINKED, concept.id))
        tables.ids.append((term.id, 0 if concept.id == term.id else _LINKED, concept.id))
        tables.ids += [(id, _LINKED + 1, concept.id) for id in term.former_ids + term.xrefs]
        tables.names += [(name, Rank.IMPORTED, concept.id) for name in _names(term, concept)]
    for term in new:
        for above in (placed[parent] for parent in term.parents if parent in placed):
            tables.parents.append(
                (term.id, above.id if term.role == "disease" else above.finding_id)
            )


def _best(claims: set[tuple[int, str]]) -> list[str]:
    return sorted({owner for rank, owner in claims if rank == min(claims)[0]})


def _same(tables: Tables, term: Term, *evidence: set[tuple[int, str]]) -> Concept | None:
    """The existing concept for a term, by the first set of claims that has one of its kind.

    The last set holds the claims by name, which also break ties.
    """
    is_clinical = term.role not in ("anatomy", "drug")
    named = _best(evidence[-1])
    for claims in evidence:
        for owner in sorted(_best(claims), key=lambda id: id not in named):
            if tables.concepts[owner].is_clinical == is_clinical:
                return tables.concepts[owner]
    return None


def _concept(term: Term) -> Concept:
    assert term.role in ("disease", "symptom", "anatomy", "drug")
    name = natural_order(term.name) or term.name
    return Concept(
        id=term.id,
        name=name,
        kind=term.role,
        finding_id=term.id,
        finding_name=name[0].upper() + name[1:],
        xrefs=(),
        is_disease=term.role == "disease",
        is_sign_or_symptom=term.role == "symptom",
        is_vague=_A_CLASS.search(name) is not None,
        is_rare=term.id.startswith("MESH:C") and term.role == "disease",
    )


def _names(term: Term, concept: Concept) -> Iterator[str]:
    """The names that are safe to match. A short one-word synonym is often an everyday word."""
    label = natural_order(term.name)
    for name in dict.fromkeys([label, *map(natural_order, term.synonyms)]):
        is_own_label = name == label and concept.id == term.id
        if HAN.search(name):
            # A single character is mostly part of some other word.
            yield from [name] * (len(name) > 1)
        elif term.is_users_own:
            yield from [name] * (len(name) > 2)
        elif (
            _SHORTEST <= len(name) <= _LONGEST
            and not is_abbreviation(name)
            and not _CATALOGUED.search(name)
            and (is_own_label or " " in name_key(name) or len(name) > 11)
        ):
            yield name
