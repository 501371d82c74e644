"""One profile for each disease, as sparse arrays over diseases and findings."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from symptomine.differential.links import Link, Origin, curated_links, mined_links
from symptomine.differential.traits import Commonness, Patients, traits_of
from symptomine.differential.wording import disease_words
from symptomine.extraction.claims import GROUPS
from symptomine.library import Library
from symptomine.store.rows import Scope
from symptomine.vocabulary.lexicon import Vocabulary

Floats = NDArray[np.float64]
Numbers = NDArray[np.intp]
Flags = NDArray[np.bool_]

# A profile is sized as if it had this much more, so that one finding is not a perfect match.
_UNKNOWN_FINDINGS = 3.0
# A long profile matches more by chance. Its links are divided by this power of its size.
_BY_SIZE = 0.5
# A listed finding is worth at least this much of a frequent one, since rare ones get reported too.
_LEAST_WEIGHT = 0.1
# These keep one rare word, or a very short name or definition, from counting for too much.
_UNSEEN_USES, _UNSEEN_TEXT = 20, (5, 50)


@dataclass(frozen=True)
class Profiles:
    """Diseases and findings are known by their places in these two lists of ids, in UTF-8."""

    disease_ids: NDArray[np.bytes_]
    finding_ids: NDArray[np.bytes_]
    # The links, in the order of their findings.
    disease: Numbers
    finding: Numbers
    origin: Numbers
    frequency: Floats
    is_citable: Flags
    # Pairs of a class of findings and a linked finding at or below it, in the order of the classes.
    classes: Numbers
    members: Numbers
    # Pairs of a disease and its parent.
    children: Numbers
    parents: Numbers
    # The stems of the words in names and definitions. Then pairs of a stem and a text that has it,
    # in the order of the stems. The name of disease n is text 2n, and its definition text 2n + 1.
    stems: NDArray[np.bytes_]
    stem: Numbers
    text: Numbers
    # One row for each disease, with the fields of `Commonness`, of `Patients` and of `GROUPS`.
    commonness: Floats
    patients: Floats
    groups: Floats
    series: Numbers

    @cached_property
    def diseases(self) -> dict[str, int]:
        return {id.decode(): n for n, id in enumerate(self.disease_ids.tolist())}

    @cached_property
    def findings(self) -> dict[str, int]:
        return {id.decode(): n for n, id in enumerate(self.finding_ids.tolist())}

    def __len__(self) -> int:
        return len(self.disease_ids)

    @cached_property
    def _strength(self) -> Floats:
        least = np.where(self.origin == Origin.PAPERS, 0, _LEAST_WEIGHT)
        strength: Floats = least + (1 - least) * self.frequency
        return strength

    @cached_property
    def is_foremost(self) -> Flags:
        """Of the links that give one disease one finding, this marks the most frequent."""
        order = np.lexsort((-self.frequency, self.disease, self.finding))
        pairs = (self.finding * len(self) + self.disease)[order]
        marks = np.zeros(len(order), np.bool_)
        marks[order[np.diff(pairs, prepend=-1) != 0]] = True
        return marks

    @cached_property
    def size(self) -> Floats:
        return sums(self.disease, self._strength * self.is_foremost, len(self)) + _UNKNOWN_FINDINGS

    @cached_property
    def weight(self) -> Floats:
        """Each link's strength, lowered by the size of its disease's profile."""
        return self._strength / self.size[self.disease] ** _BY_SIZE

    @cached_property
    def origins(self) -> Floats:
        """Whether each disease has links of each origin."""
        found = np.zeros((len(self), len(Origin)))
        found[self.disease, self.origin] = 1
        return found

    @cached_property
    def background(self) -> Floats:
        """Each class's share of the findings that patients have, with all diseases alike."""
        return self._shares(self.weight)

    @cached_property
    def everyday_background(self) -> Floats:
        """The same among the patients of everyday practice."""
        known = Commonness(*self.commonness.T)
        cases = known.is_everyday * np.exp(known.everyday_cases / 4)
        return self._shares(self.weight * cases[self.disease])

    def _shares(self, weights: Floats) -> Floats:
        own = sums(self.finding, weights, len(self.finding_ids))
        return sums(self.classes, own[self.members], len(own)) / max(own.sum(), 1)

    @cached_property
    def _starts(self) -> Numbers:
        return self.finding.searchsorted(np.arange(len(self.finding_ids) + 1))

    @cached_property
    def hallmarks(self) -> Floats:
        """About how many findings each disease has that nearly all its patients show."""
        return sums(self.disease, self.frequency**2 * self.is_foremost, len(self))

    @cached_property
    def _stems(self) -> dict[str, int]:
        return {stem.decode(): n for n, stem in enumerate(self.stems.tolist())}

    @cached_property
    def _rarity(self) -> Floats:
        rarity: Floats = np.log1p(len(self) / (np.bincount(self.stem) + _UNSEEN_USES))
        return rarity

    @cached_property
    def _text_sizes(self) -> Floats:
        return sums(self.text, self._rarity[self.stem], 2 * len(self)).reshape(-1, 2) + _UNSEEN_TEXT

    def shared_words(self, stems: Iterable[str]) -> Floats:
        """How like these stems each disease's name is, and in a second row its definition."""
        known = sorted(self._stems[stem] for stem in stems if stem in self._stems)
        shared = np.zeros(2 * len(self))
        for n in known:
            shared[self.text[slice(*self.stem.searchsorted([n, n + 1]))]] += self._rarity[n]
        return (shared.reshape(-1, 2) / np.sqrt(self._text_sizes * (len(known) + 5) / 10)).T

    def below(self, finding: int) -> Numbers:
        """The linked findings at or below a class."""
        return self.members[slice(*self.classes.searchsorted([finding, finding + 1]))]

    def links_of(self, findings: Numbers) -> Numbers:
        starts = self._starts[findings]
        lengths = self._starts[findings + 1] - starts
        shifts = np.repeat(starts - lengths.cumsum() + lengths, lengths)
        links: Numbers = np.arange(len(shifts)) + shifts
        return links


def sums(places: Numbers, values: Floats, length: int) -> Floats:
    return np.bincount(places, values, length).astype(np.float64, copy=False)


def build_profiles(library: Library, scope: Scope) -> Profiles:
    vocabulary = library.vocabulary
    vocabulary.preload()
    diseases, findings, groups = _numbering(), _numbering(), {}
    # An array for each disease takes far less memory than its links do as objects.
    blocks = [np.zeros((0, 1 + len(Link._fields)))]

    def add(id: str, links: list[Link]) -> None:
        if links and _is_answer(vocabulary, id):
            disease = diseases[id]
            blocks.append(np.array([(disease, findings[a], b, c, d) for a, b, c, d in links]))

    for id, links in curated_links(library) if scope.curated else ():
        add(id, links)
    # Back ends give rows in different orders, and sums of floats depend on the order.
    for id, mined in mined_links(library, scope):
        add(id, sorted(mined.links))
        groups[id] = mined.groups
    table = np.concatenate(blocks)
    disease, finding, origin, frequency, is_citable = table[table[:, 1].argsort(kind="stable")].T
    classes, members = _pairs(
        (findings[above], number)
        for id, number in list(findings.items())
        for above in (id, *sorted(vocabulary.ancestors(id)))
    )
    children, parents = _pairs(
        (number, diseases[parent])
        for id, number in list(diseases.items())
        for parent in vocabulary.parents(id)
        if _is_answer(vocabulary, parent)
    )
    stems = _numbering()
    stem, text = _pairs(
        (stems[each], 2 * number + part)
        for id, number in diseases.items()
        if "reference" in scope.sources
        for part, words in enumerate(disease_words(vocabulary, vocabulary.concept(id)))
        for each in words
    )
    traits, series = [traits_of(vocabulary, id) for id in diseases], _numbering()
    return Profiles(
        np.array([id.encode() for id in diseases], np.bytes_),
        np.array([id.encode() for id in findings], np.bytes_),
        disease.astype(np.intp),
        finding.astype(np.intp),
        origin.astype(np.intp),
        frequency.copy(),
        is_citable.astype(np.bool_),
        classes,
        members,
        children,
        parents,
        np.array([each.encode() for each in stems], np.bytes_),
        stem,
        text,
        _rows((each.commonness for each in traits), len(Commonness._fields)),
        _rows((each.patients for each in traits), len(Patients._fields)),
        _rows((groups.get(id, [0] * len(GROUPS)) for id in diseases), len(GROUPS)),
        np.array([series[each.series] for each in traits], np.intp),
    )


def _is_answer(vocabulary: Vocabulary, id: str) -> bool:
    """A class such as "cancer" is no answer. Nor is a lab value, or all of a gene's disorders."""
    concept = vocabulary.known(id)
    if not concept or concept.id != id or concept.is_vague or concept.gene:
        return False
    return concept.kind != "lab" and not concept.name.startswith("Abnormal")


def _numbering() -> defaultdict[str, int]:
    """Gives each new key the next number."""
    numbers = defaultdict[str, int]()
    numbers.default_factory = numbers.__len__
    return numbers


def _pairs(pairs: Iterable[tuple[int, int]]) -> tuple[Numbers, Numbers]:
    table = np.fromiter(chain.from_iterable(pairs), np.intp).reshape(-1, 2)
    first, second = table[table[:, 0].argsort(kind="stable")].T.copy()
    return first, second


def _rows(rows: Iterable[Iterable[float]], width: int) -> Floats:
    return np.fromiter(chain.from_iterable(rows), np.float64).reshape(-1, width)
