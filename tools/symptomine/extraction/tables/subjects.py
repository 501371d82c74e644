"""The disease whose patients a table describes."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from symptomine.extraction.annotator import Annotation
from symptomine.extraction.mentions.mention import Mention, Sentence
from symptomine.extraction.mentions.sites import regions_named
from symptomine.extraction.mentions.tokens import Tokens
from symptomine.extraction.tables import wording
from symptomine.literature.table_text import StoredTable
from symptomine.vocabulary.concept import PHENOTYPE_PREFIXES, Concept
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.spelling import name_key

# A disease that the whole paper names no more often than this may be named in passing.
_FEW = 3
_NEOPLASM = "MONDO:0005070"
_LONG_WORD = re.compile("[a-z]{5,}")
_SYMBOL = re.compile(r"\b[A-Z][A-Z\d]{2,}(?:orf\d+|-\d\b)?")


class Subject(NamedTuple):
    disease: Concept
    # The number of the sentence that names it.
    named_in: int
    is_in_caption: bool = False


def is_syndrome(disease: Concept) -> bool:
    """Whether it is a rare disease that is not also a finding of others."""
    return disease.is_rare and not _is_also_a_finding(disease)


def _is_also_a_finding(disease: Concept) -> bool:
    return disease.finding_id.startswith(PHENOTYPE_PREFIXES)


class Subjects:
    def __init__(self, annotation: Annotation, vocabulary: Vocabulary) -> None:
        self._annotation, self._vocabulary = annotation, vocabulary
        named = [(s, m) for s in annotation.sentences for m in _diseases(s, annotation.tokens)]
        self._times = Counter(m.concept.id for s in annotation.sentences for m in s.mentions)
        front = annotation.document.front_length
        self._front = [Subject(m.concept, s.number) for s, m in named if s.span.end <= front]

    def of(
        self, table: StoredTable, caption: list[Sentence], rows: Collection[str]
    ) -> Subject | None:
        """`rows` are the ids of the table's findings, which are not what its patients share."""
        subject, gene = self._named(table, caption, rows), self._gene_in_title()
        if subject and gene and wording.LOSS.search(subject.disease.name):
            # A mutation in one gene is not the deletion that it resembles.
            return None if wording.LOSS.search(gene.name) else Subject(gene, 0)
        return subject

    def _named(
        self, table: StoredTable, caption: list[Sentence], rows: Collection[str]
    ) -> Subject | None:
        tokens, title = self._annotation.tokens, table.title
        comparison = wording.COMPARISON.search(title.text)
        end = title.start + comparison.start() if comparison else title.end
        named = [
            Subject(mention.concept, sentence.number, True)
            for sentence in caption[:2]
            for mention in _diseases(sentence, tokens)
            if mention.span(tokens).end <= end
        ]
        paper = self._of_paper(rows)
        if paper and self._is_a_tumour_at_one_site(paper.disease):
            return None
        named = [s for s in named if _may_be_subject(s.disease, rows)] or named * (not paper)
        if not named:
            return paper or self._of_band(title.text, caption[0].number)
        # The patients have two diseases, or each has one of them.
        diagnoses = [s for s in named if not (_is_also_a_finding(s.disease) or s.disease.gene)]
        if not all(self._vocabulary.are_kin(s.disease, diagnoses[0].disease) for s in diagnoses):
            return None
        own = self._only(named)
        if paper and is_syndrome(paper.disease):
            kin = [s for s in named if self._vocabulary.are_kin(s.disease, paper.disease)]
            if kin:
                # A caption may shorten the name of a subtype, or name only the gene.
                is_shortened = kin[0].disease.id in self._vocabulary.ancestors(paper.disease.id)
                return paper._replace(is_in_caption=True) if is_shortened else self._only(kin)
            if all(s.disease.gene or not is_syndrome(s.disease) for s in named):
                return paper if all(s.disease.gene for s in named) else None
        if paper and own and own.disease.gene:
            return paper if self._gene_in_title() else None
        return own

    def _of_paper(self, rows: Collection[str]) -> Subject | None:
        title = self._annotation.document.title
        front = [s for s in self._front if _may_be_subject(s.disease, rows)]
        titled = [s for s in front if s.named_in == 0 and title]
        syndromes = [s for s in titled if is_syndrome(s.disease) and not s.disease.gene]
        gene = self._gene_in_title()
        if wording.NEW_DISEASE.search(title) and not gene:
            return None
        if syndromes and (not gene or any(self._times[s.disease.id] > _FEW for s in syndromes)):
            return self._only(syndromes)
        # A title may name only a gene or a sign, and leave the syndrome to the abstract.
        mentions = self._annotation.sentences[0].mentions if title else []
        rivals = [m.concept for m in mentions if m.concept.is_clinical and not m.concept.gene]
        least = max([_FEW, *(self._times[c.id] for c in rivals if _may_be_subject(c, rows))])
        often = [s for s in front if self._times[s.disease.id] > least and is_syndrome(s.disease)]
        if gene:
            linked = self._vocabulary.diseases_of_gene(gene.gene or "")
            kin = [s for s in front if s.disease in linked and is_syndrome(s.disease)]
            return self._only(kin) or Subject(self._disease_of(gene, linked), 0)
        if wording.CHROMOSOME_BAND.search(title):
            kinds = [kind for kind in (wording.LOSS, wording.GAIN) if kind.search(title)]
            alike = [s for s in often if kinds and all(k.search(s.disease.name) for k in kinds)]
            return self._only(alike) or self._of_band(title, 0)
        # A title may spell out a syndrome that has no known name, finding by finding.
        if wording.UNKNOWN_SYNDROME.search(title):
            titled = [s for s in titled if "syndrome" in s.disease.name]
        return self._only(often) or self._only(titled)

    def _is_a_tumour_at_one_site(self, disease: Concept) -> bool:
        """A tumour's symptoms depend on its site, which the title may give and its name not."""
        if _NEOPLASM not in self._vocabulary.ancestors(disease.id):
            return False
        title = name_key(self._annotation.document.title).split()
        return bool(regions_named(title)) and not regions_named(name_key(disease.name).split())

    def _of_band(self, text: str, named_in: int) -> Subject | None:
        """The syndrome of a band that is lost or gained, which papers word in many ways."""
        band, is_loss = wording.BAND.search(text), bool(wording.LOSS.search(text))
        if not band or is_loss == bool(wording.GAIN.search(text)):
            return None
        change = "deletion" if is_loss else "duplication"
        names = (
            name.format(f"{place} {size}{change}")
            for place in (band[0], band[1])
            for size in ("", "micro")
            for name in ("{} syndrome", "chromosome {} syndrome", "{}")
        )
        found = (c for name in names for c in self._vocabulary.by_name(name) if c.is_disease)
        return next((Subject(disease, named_in) for disease in found), None)

    def _disease_of(self, gene: Concept, linked: Sequence[Concept]) -> Concept:
        """The gene's one disease in OMIM, or the one that the abstract's words describe."""
        in_omim = [d for d in linked if any(id.startswith("OMIM:") for id in d.xrefs)]
        if len(in_omim) == 1:
            return in_omim[0]
        document = self._annotation.document
        words = set(_LONG_WORD.findall(f"{document.title} {document.abstract}".lower()))
        shared = {d: words.intersection(_LONG_WORD.findall(d.name.lower())) for d in in_omim}
        described = [d for d in in_omim if len(shared[d] - wording.IN_ANY_NAME) > 1]
        return described[0] if len(described) == 1 else gene

    def _gene_in_title(self) -> Concept | None:
        title, symbols = self._annotation.document.title, self._vocabulary.gene_symbols
        found = {word for word in _SYMBOL.findall(title) if word in symbols}
        is_cause = len(found) == 1 and wording.GENE_CHANGE.search(title)
        return self._vocabulary.by_gene(found.pop()) if is_cause else None

    def _only(self, named: list[Subject]) -> Subject | None:
        """The disease that they all mean, if there is one. Several are mixed diagnoses."""
        named = [s for s in named if is_syndrome(s.disease) or s.disease.gene] or named
        named = [s for s in named if not s.disease.gene] or named
        ancestors = {id for s in named for id in self._vocabulary.ancestors(s.disease.id)}
        specific = {s.disease.id: s for s in reversed(named) if s.disease.id not in ancestors}
        return next(iter(specific.values())) if len(specific) == 1 else None


def _diseases(sentence: Sentence, tokens: Tokens) -> list[Mention]:
    return [
        mention
        for mention in sentence.mentions
        if mention.concept.is_disease
        and not (mention.concept.is_vague or mention.assumed or mention.negation)
        and (mention.concept.gene or not _is_part_of_a_name(mention, tokens))
    ]


def _is_part_of_a_name(mention: Mention, tokens: Tokens) -> bool:
    """Neither "Marfan-like" nor "drug-induced vasculitis" describes the disease that it names."""
    following = tokens.spelling(mention.stop)
    if following in wording.ONLY_MODIFIES and tokens.is_hyphenated(mention.stop):
        return True
    return "induced" in tokens.raw[max(0, mention.first - 2) : mention.first]


def _may_be_subject(disease: Concept, rows: Collection[str]) -> bool:
    return disease.finding_id not in rows
