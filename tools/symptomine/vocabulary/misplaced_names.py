"""Names that a source lists under one disease, though they are another's."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from symptomine.vocabulary.names import Name, Rank, cached_forms, unordered, unordered_key
from symptomine.vocabulary.spelling import name_key

# MeSH files narrower diseases as entry terms, and Mondo's synonyms are not all exact.
_UNSURE = (Rank.MONDO_SYNONYM, Rank.ENTRY_TERM)


def without_foreign(names: list[Name], foreign: Mapping[str, list[str]]) -> list[Name]:
    """`foreign` lists, by concept, the names that it must not have in any word order.

    An entry such as "rapid breathing -> tachypnea" also gives the first name to the concept that
    has the best claim to the second.
    """
    entries = {id: [entry.partition(" -> ") for entry in listed] for id, listed in foreign.items()}
    keys = {id: {unordered_key(name) for name, _, _ in its} for id, its in entries.items()}
    kept = [
        (name, rank, id)
        for name, rank, id in names
        if id not in keys or unordered_key(name) not in keys[id]
    ]
    moves = [(name, name_key(to)) for its in entries.values() for name, _, to in its if to]
    wanted = {key for _, key in moves}
    claims = [(rank, id, key) for n, rank, id in kept if (key := cached_forms(n).key) in wanted]
    owner = {key: id for _, id, key in sorted(claims, reverse=True)}
    return kept + [(name, Rank.SYNONYM, owner[key]) for name, key in moves if key in owner]


def reassigned(names: list[Name], catalogued: Iterable[tuple[str, str]]) -> Iterator[Name]:
    """Give an unsure name to the one disease that has a better claim to the same words.

    MeSH lists "Becker type muscular dystrophy" under Duchenne's, while Mondo has "Becker muscular
    dystrophy". The (name, concept) pairs of `catalogued` make claims, but add no names.
    """
    keys = [cached_forms(name).key for name, _, _ in names]
    best: dict[str, Rank] = {}
    for (_, rank, _), key in zip(names, keys, strict=True):
        if key not in best or rank < best[key]:
            best[key] = rank
    words = {key: unordered(key) for key in best}
    confirmed = {(cached_forms(name).key, id) for name, id in catalogued}
    claims = chain(
        ((words[key], rank, id) for (_, rank, id), key in zip(names, keys, strict=True)),
        ((unordered(key), Rank.LOOSE, id) for key, id in confirmed),
    )
    # The best claim to each set of words. Its id is empty where two concepts tie.
    owners: dict[str, tuple[Rank, str]] = {}
    for claimed, rank, id in claims:
        top = owners.get(claimed)
        if top is None or rank < top[0]:
            owners[claimed] = rank, id
        elif rank == top[0] and id != top[1]:
            owners[claimed] = rank, ""
    for (name, rank, id), key in zip(names, keys, strict=True):
        # A name is left alone if another concept already has a better claim to its exact key.
        if rank in _UNSURE and rank == best[key] and (key, id) not in confirmed:
            owner = owners[words[key]][1]
            if owner.startswith("MONDO:"):
                id = owner
        yield name, rank, id
