"""Searches for a disease, from those most likely to describe its symptoms to the broadest."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from symptomine.literature.services.phrases import phrases_of
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.crosswalk import read_crosswalk
from symptomine.vocabulary.lexicon import Vocabulary

_DESCRIBING = (
    "clinical features", "clinical manifestations", "clinical presentation",
    "clinical characteristics", "signs and symptoms", "presenting symptoms", "natural history",
    "phenotype", "characterized by", "presented with",
)  # fmt: skip


@dataclass(frozen=True)
class DiseaseSearch:
    names: tuple[str, ...]
    # The equivalent MeSH heading, if there is one.
    heading: str | None = None
    # These are other diseases whose names contain one of `names`, such as "non Hodgkin lymphoma".
    opposites: tuple[str, ...] = ()
    # These are the names of a symptom that the papers must mention too.
    with_names: tuple[str, ...] = ()

    @classmethod
    def of(cls, vocabulary: Vocabulary, disease: Concept, typed: str = "") -> "DiseaseSearch":
        heading = next(filter(None, map(_mesh_headings().get, disease.xrefs)), None)
        names = phrases_of(vocabulary, disease, typed)
        opposites = (f"non {name}" for name in names)
        return cls(names, heading, tuple(filter(vocabulary.by_name, opposites)))

    def for_pubmed(self) -> list[str]:
        """Preprints are left out, here and on Europe PMC, since they are not yet reviewed."""
        in_title, in_text = (_pubmed_phrases(self.names, field) for field in ("ti", "tiab"))
        anywhere = _any([*in_text, f'"{self.heading}"[mh]'] if self.heading else in_text)
        if self.with_names:
            searches = [f"{anywhere} AND {_any(_pubmed_phrases(self.with_names, 'tiab'))}"]
        else:
            describing = _any(f'"{phrase}"[tiab]' for phrase in _DESCRIBING)
            on_symptoms = _any([describing, '"case reports"[pt]', "symptoms[tiab]"])
            of_people = "AND hasabstract NOT (animals[mh] NOT humans[mh])"
            opposite = _without(_pubmed_phrases(self.opposites, "ti"))
            searches = [
                f"{_any(in_title)} AND {describing} {of_people}{opposite}",
                f"{_any(in_text)} AND {on_symptoms} {of_people}{opposite}",
                _any(in_text),
                anywhere,
            ]
        return [f"{search} NOT preprint[pt]" for search in dict.fromkeys(searches)]

    def for_genereviews(self) -> list[str]:
        """Search PubMed for the chapters that name the disease anywhere, and in the title."""
        fields = (_pubmed_phrases(self.names, field) for field in ("tiab", "ti"))
        return [f"{_any(phrases)} AND genereviews[book]" for phrases in fields]

    def for_europepmc(self) -> list[str]:
        in_title, in_text = (_fielded(self.names, field) for field in ("TITLE", "TITLE_ABS"))
        # KW holds the MeSH headings. The field MESH is reported to lose matches inside an OR.
        anywhere = _any([*in_text, f'KW:"{self.heading}"'] if self.heading else in_text)
        if self.with_names:
            searches = [f"{anywhere} AND {_any(_fielded(self.with_names, 'TITLE_ABS'))}"]
        else:
            describing = _any(_fielded(_DESCRIBING, "ABSTRACT"))
            opposite = _without(_fielded(self.opposites, "TITLE"))
            searches = [f"{_any(in_title)} AND {describing}{opposite}", _any(in_text), anywhere]
        return [f"{search} NOT SRC:PPR" for search in dict.fromkeys(searches)]


@cache
def _mesh_headings() -> dict[str, str]:
    """Read the headings as MeSH writes them. The vocabulary keeps only their natural word order."""
    return {term.id: term.name for term in read_crosswalk().mesh}


def _pubmed_phrases(phrases: Iterable[str], field: str) -> list[str]:
    """Write phrases in PubMed's syntax.

    A proximity search at distance 0 finds phrases that PubMed's phrase index lacks, but ignores the
    order of their words.
    """
    terms: dict[tuple[str, ...], str] = {}
    for phrase in phrases:
        words = phrase.lower().split()
        # In any order, "hepatitis A" would find "a hepatitis B carrier".
        is_exact = len(words) == 1 or (len(words) == 2 and "a" in words)
        terms.setdefault(tuple(sorted(words)), f'"{phrase}"[{field}{"" if is_exact else ":~0"}]')
    return list(terms.values())


def _fielded(phrases: Iterable[str], field: str) -> list[str]:
    return [f'{field}:"{phrase}"' for phrase in phrases]


def _without(terms: list[str]) -> str:
    return f" NOT {_any(terms)}" if terms else ""


def _any(terms: Iterable[str]) -> str:
    return f"({' OR '.join(terms)})"
