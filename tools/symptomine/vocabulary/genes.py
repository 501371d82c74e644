"""Disease genes, which stand for the disorders that their variants cause."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from symptomine.vocabulary import hpo
from symptomine.vocabulary.concept import GENE_PREFIX, Concept
from symptomine.vocabulary.sources import Sources

_HEREDITARY = "MONDO:0003847"
# OMIM lists a few modifier genes beside the cause of a disease such as cystic fibrosis.
_MOST_WITH_MODIFIERS = 3
_NAMES = ("{}-related disorder", "{} mutation", "{} variant")


class Gene(NamedTuple):
    id: str
    symbol: str
    # Every disease that it is linked to, and those of them that it alone causes.
    linked: set[str]
    own: set[str]
    # The disease that the symbol stands for, or else the gene's own id.
    subject: str

    @property
    def concept(self) -> Concept:
        """The disorders of this gene, taken together."""
        name = self.names[0]
        return Concept(
            self.id, name, "disease", self.id, name, (self.id,),
            is_disease=True, is_rare=True, gene=self.symbol,
        )  # fmt: skip

    @property
    def names(self) -> list[str]:
        return [name.format(self.symbol) for name in _NAMES]


def read_genes(sources: Sources, concepts: Mapping[str, Concept]) -> Iterator[Gene]:
    links = hpo.read_gene_links()
    same = sources.links.same
    linked, by_omim, by_orphanet = (defaultdict[str, set[str]](set) for _ in range(3))
    for gene, id in links.pairs:
        if same.get(id) in concepts:
            linked[gene].add(same[id])
            (by_omim if id.startswith("OMIM:") else by_orphanet)[same[id]].add(gene)
    complex_diseases = {same.get(id) for id in links.not_mendelian}
    definitions = {term.id: term.definition for term in sources.diseases}
    own = defaultdict[str, set[str]](set)
    # Orphanet also lists modifiers and candidates, so OMIM's word counts first.
    for disease, genes in (by_orphanet | by_omim).items():
        if disease in by_omim and 1 < len(genes) <= _MOST_WITH_MODIFIERS:
            words = set(re.findall(r"[\w-]+", definitions.get(disease, "")))
            genes = {gene for gene in genes if links.symbols[gene] in words}
        is_mendelian = _HEREDITARY in sources.above[disease] and disease not in complex_diseases
        if len(genes) == 1 and is_mendelian and concepts[disease].is_rare:
            own[min(genes)].add(disease)
    for gene, symbol in links.symbols.items():
        id = GENE_PREFIX + gene
        subject = _only_disease(linked[gene], own[gene], sources) or id
        yield Gene(id, symbol, linked[gene], own[gene], subject)


def _only_disease(linked: set[str], own: set[str], sources: Sources) -> str | None:
    """The disease of this gene alone, if each of its others is a class or a subtype of that one."""
    above = sources.above
    for id in sorted(own, key=lambda id: (len(above[id]), id)):
        if all(id in (other, *above[other]) or other in above[id] for other in linked):
            return id
    return None
