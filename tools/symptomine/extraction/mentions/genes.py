"""Gene symbols that name a disorder or its patients, as in "children with STXBP1 variants"."""

from operator import attrgetter

from symptomine.extraction.mentions import gene_wordings as words
from symptomine.extraction.mentions.abbreviations import definitions
from symptomine.extraction.mentions.mention import Mention, Sentence
from symptomine.extraction.mentions.tokens import Tokens
from symptomine.vocabulary.lexicon import Vocabulary

# In "SCN8A-related early-onset epilepsy", the disorder is named within this many words.
_REACH = 4


class GeneFinder:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._symbols = vocabulary.gene_symbols
        # "NKX2-1" is two tokens.
        self._openers = frozenset(symbol.partition("-")[0] for symbol in self._symbols)

    def find(self, tokens: Tokens, mentions: list[Mention]) -> list[Mention]:
        """The symbols that name a disorder. A name or an abbreviation in `mentions` comes first."""
        raw, openers = tokens.raw, self._openers
        places = [i for i in tokens.capitalised if raw[i] in openers]
        if not places:
            return []
        symbols = {first: stop for first in places if (stop := self._stop(tokens, first))}
        worded = [
            (first, stop)
            for first, stop in symbols.items()
            if _has_disorder_after(tokens, stop, symbols, mentions)
            or _has_change_before(tokens, first, symbols)
        ]
        if not worded or not _may_be_inherited(tokens):
            return []
        found = []
        for first, stop in worded:
            symbol = _symbol(tokens, first, stop)
            concept = self._vocabulary.by_gene(symbol)
            if concept is None or not _is_a_gene_here(tokens, symbol):
                continue
            gene = Mention(concept, first, stop)
            if not any(map(gene.overlaps, mentions)):
                # Where the text names the disease, that is its topic and the gene must be no rival.
                gene.assumed = self._is_named(symbol, mentions)
                found.append(gene)
        return found

    def add_to(self, sentence: Sentence, tokens: Tokens, genes: list[Mention]) -> None:
        """Add the sentence's own genes, but for those whose disease it names."""
        inside = [gene for gene in genes if sentence.first <= gene.first < sentence.stop]
        if not inside:
            return
        if words.NEVER_INHERITED.isdisjoint(tokens.spellings[sentence.first : sentence.stop]):
            named = sentence.mentions
            kept = [gene for gene in inside if not self._is_named(gene.concept.gene or "", named)]
            sentence.mentions = sorted(named + kept, key=attrgetter("first"))

    def _stop(self, tokens: Tokens, first: int) -> int | None:
        """Where the symbol that starts here ends, if one does."""
        if tokens.is_hyphenated(first):
            return None
        for stop in (first + 2, first + 1):
            if stop <= len(tokens) and _symbol(tokens, first, stop) in self._symbols:
                return stop
        return None

    def _is_named(self, symbol: str, mentions: list[Mention]) -> bool:
        """Whether one of the gene's diseases is mentioned. Epilepsy is rather its finding."""
        linked = self._vocabulary.diseases_of_gene(symbol)
        return any(
            self._vocabulary.are_kin(mention.concept, disease)
            for mention in mentions
            if mention.concept.is_rare
            and not mention.concept.is_vague
            and not mention.concept.finding_id.startswith("HP:")
            for disease in linked
        )


def _symbol(tokens: Tokens, first: int, stop: int) -> str:
    return tokens.text[tokens.starts[first] : tokens.ends[stop - 1]]


def _has_disorder_after(
    tokens: Tokens, position: int, symbols: dict[int, int], mentions: list[Mention]
) -> bool:
    """Whether the words from here make the symbol a disorder's name, alone or in a list."""
    while tokens.spelling(position) in words.LIST_JOINS:
        position += 1
        if position in symbols:
            position = symbols[position]
        elif tokens.spelling(position) not in words.LIST_JOINS:
            return False
    if tokens.spelling(position) in words.RELATED:
        reach = range(position + 1, position + 1 + _REACH)
        return tokens.is_hyphenated(position) and (
            any(tokens.spelling(i) in words.DISORDERS for i in reach)
            or any(m.first in reach and m.concept.is_clinical for m in mentions)
        )
    while tokens.spelling(position) in words.MODIFIERS:
        position += 1
    head = tokens.spelling(position)
    is_head = head in words.CHANGES or head in words.DISORDERS
    return is_head and tokens.spelling(position + 1) not in words.NO_PATIENTS


def _has_change_before(tokens: Tokens, first: int, symbols: dict[int, int]) -> bool:
    """Whether the symbol follows words such as "mutations in the", alone or in a list."""
    if tokens.spelling(symbols[first]) in words.OTHER_HEADS:
        return False
    starts = {stop - 1: start for start, stop in symbols.items()}
    position = first - 1
    while tokens.spelling(position) in words.LIST_JOINS:
        position -= 1
        if position in starts:
            position = starts[position] - 1
        elif tokens.spelling(position) not in words.LIST_JOINS:
            return False
    position -= tokens.spelling(position) == "gene"
    position -= tokens.spelling(position) == "the"
    return (
        tokens.spelling(position) in words.LINKS
        and tokens.spelling(position - 1) in words.CHANGES
        and tokens.spelling(position - 2) not in words.RISK_VARIANTS
    )


def _may_be_inherited(tokens: Tokens) -> bool:
    text = tokens.spellings
    return words.NOT_INHERITED.isdisjoint(text) or not words.INHERITED.isdisjoint(text)


def _is_a_gene_here(tokens: Tokens, symbol: str) -> bool:
    """Whether the symbol is no other abbreviation: "AR" is also aortic regurgitation."""
    if len(symbol) > 3 and not symbol.isalpha():
        return True
    if f"{symbol} gene" in tokens.text or f"{symbol}) gene" in tokens.text:
        return True
    is_genetic = not words.GENETIC.isdisjoint(tokens.spellings)
    return is_genetic and len(symbol) > 2 and (symbol,) not in definitions(tokens, [])
