"""Searches for a disease, from those most likely to describe its symptoms to the broadest."""

import re
from dataclasses import dataclass

from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary

_MAX_NAMES = 12
_DESCRIBING = (
    "clinical features", "clinical manifestations", "clinical presentation",
    "clinical characteristics", "signs and symptoms", "presenting symptoms", "natural history",
    "phenotype", "characterized by", "presented with",
)  # fmt: skip


@dataclass(frozen=True)
class Topic:
    names: tuple[str, ...]
    # Of a symptom that the papers must name too.
    with_names: tuple[str, ...] = ()

    @classmethod
    def of(cls, vocabulary: Vocabulary, disease: Concept) -> "Topic":
        """Without abbreviations, which mostly mean something else, or names that hold another."""
        names: list[str] = []
        for name in [disease.name, *vocabulary.exact_names(disease)]:
            words = " ".join(re.findall(r"[\w'-]+", name.replace("’", "'")))
            if not any(f" {kept.lower()} " in f" {words.lower()} " for kept in names):
                names.append(words)
        return cls(tuple(names[:_MAX_NAMES]))

    def for_pubmed(self) -> list[str]:
        in_title, anywhere = (_any(self.names, f'"{{}}"[{field}]') for field in ("ti", "tiab"))
        if self.with_names:
            return [f"""{anywhere} AND {_any(self.with_names, '"{}"[tiab]')}"""]
        describing, cases = _any(_DESCRIBING, '"{}"[tiab]'), '"case reports"[pt]'
        of_people = "AND hasabstract NOT (animals[mh] NOT humans[mh])"
        return [
            f"{in_title} AND {describing} {of_people}",
            f"{anywhere} AND ({describing} OR {cases} OR symptoms[tiab]) {of_people}",
            anywhere,
        ]

    def for_europepmc(self) -> list[str]:
        in_title = _any(self.names, 'TITLE:"{}"')
        # A preprint and its paper would count twice.
        anywhere = f"""({in_title} OR {_any(self.names, 'ABSTRACT:"{}"')}) NOT SRC:PPR"""
        if self.with_names:
            return [f"""{_any(self.with_names, 'ABSTRACT:"{}"')} AND {anywhere}"""]
        describing = _any(_DESCRIBING, 'ABSTRACT:"{}"')
        return [f"{in_title} AND {describing} NOT SRC:PPR", anywhere]


def _any(phrases: tuple[str, ...], form: str) -> str:
    return f"({' OR '.join(map(form.format, phrases))})"
