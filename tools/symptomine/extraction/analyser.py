"""Turn documents into the rows that an index stores."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from symptomine.extraction.analysis import Analysis
from symptomine.extraction.annotator import Annotation, Annotator
from symptomine.extraction.associations import claim_of, preference
from symptomine.extraction.chinese import ChineseCueModel
from symptomine.extraction.claims import AnalysedDocument, Comention
from symptomine.extraction.mentions.scispacy_setup import ScispacySetup
from symptomine.extraction.qualifier_rows import qualifier_rows_of
from symptomine.extraction.qualifiers.frequencies import with_frequency
from symptomine.extraction.relations.candidates import RelationCandidate, candidates_of
from symptomine.extraction.relations.stance import NetworkModel
from symptomine.extraction.relations.statement import StanceModel, Statement
from symptomine.extraction.tables.claims import with_table_claims
from symptomine.extraction.tables.reader import figures_in
from symptomine.literature.document import Document
from symptomine.vocabulary.lexicon import Vocabulary


class Analyser:
    def __init__(self, vocabulary: Vocabulary, scispacy: ScispacySetup | None = None) -> None:
        self._vocabulary = vocabulary
        self._analysis = Analysis(vocabulary.path, vocabulary.version, scispacy)
        self.annotator = Annotator(vocabulary, scispacy.load(vocabulary) if scispacy else None)
        self._english: StanceModel = NetworkModel(vocabulary)
        self._chinese: StanceModel = ChineseCueModel()

    def analyse(
        self,
        documents: Sequence[Document],
        wanted: Callable[[RelationCandidate], bool] | None = None,
    ) -> list[tuple[Annotation, list[Statement]]]:
        annotations = self.annotator.annotate_all(documents)
        candidates = [
            r for annotation in annotations for r in candidates_of(annotation, self._vocabulary)
        ]
        statements = defaultdict(list)
        candidates = list(filter(wanted, candidates))
        judged = self._english.judge([r for r in candidates if not r.annotation.is_chinese])
        judged += self._chinese.judge([r for r in candidates if r.annotation.is_chinese])
        for statement in map(with_frequency, judged):
            # A disease that is carried over from another sentence makes no "unrelated" pairs.
            if statement.stance != "unrelated" or not statement.candidate.is_carried:
                statements[id(statement.candidate.annotation)].append(statement)
        return [(annotation, statements[id(annotation)]) for annotation in annotations]

    def extract(
        self, documents: Sequence[Document], claims_only: bool = False
    ) -> list[AnalysedDocument]:
        """`claims_only` leaves out conditions, frequencies and co-mentions, as a pack does."""
        extracted = []
        for annotation, statements in self.analyse(documents, _is_citable):
            analysed = _analysed_document(
                annotation, statements, self._analysis, self._vocabulary, claims_only
            )
            if annotation.tables:
                figures = figures_in(annotation, self.annotator)
                analysed = with_table_claims(analysed, annotation, figures)
            extracted.append(analysed)
        return extracted


def _is_citable(candidate: RelationCandidate) -> bool:
    return any(map(candidate.can_cite, candidate.findings))


def _analysed_document(
    annotation: Annotation,
    statements: list[Statement],
    analysis: Analysis,
    vocabulary: Vocabulary,
    claims_only: bool,
) -> AnalysedDocument:
    by_pair = defaultdict(list)
    for statement in statements:
        disease, finding = statement.candidate.diseases[0], statement.finding
        if statement.candidate.can_cite(finding):
            by_pair[disease.concept.id, finding.concept.finding_id].append(statement)
    detailed = {} if claims_only else by_pair
    return AnalysedDocument(
        document=annotation.document,
        study=annotation.study,
        digest=analysis.digest(annotation.document),
        sentences=[(s.span.start, s.span.end) for s in annotation.sentences],
        preclinical={s.number for s in annotation.sentences if s.preclinical},
        mentions=_mentions(annotation),
        associations=[
            claim_of(said[0] if len(said) == 1 else max(said, key=preference), vocabulary)
            for said in by_pair.values()
        ],
        details=qualifier_rows_of((s for said in detailed.values() for s in said), vocabulary),
        comentions=[
            comention
            for (disease, finding), said in detailed.items()
            if vocabulary.concept(finding).is_sign_or_symptom
            for comention in _comentions(annotation, disease, finding, said)
        ],
    )


def _comentions(
    annotation: Annotation, disease: str, finding: str, statements: list[Statement]
) -> Iterable[Comention]:
    """One co-mention for each sentence, from the two mentions that are nearest to each other."""
    found: dict[int, Comention] = {}
    own = [statement for statement in statements if not statement.candidate.is_carried]
    for statement in sorted(own, key=lambda s: -abs(s.disease.first - s.finding.first)):
        number = statement.candidate.sentence.number
        found[number] = Comention(
            disease,
            finding,
            annotation.document.id,
            number,
            *statement.disease.span(annotation.tokens),
            *statement.finding.span(annotation.tokens),
            statement.stance == "supports" or (number in found and found[number].supports),
        )
    return found.values()


def _mentions(annotation: Annotation) -> list[tuple[str, int]]:
    named = [
        (mention.concept.id, sentence.number)
        for sentence in annotation.sentences
        for mention in sentence.mentions
        if mention.concept.is_clinical and not mention.assumed
    ]
    if annotation.study == "definition":
        named += [(annotation.document.id, sentence.number) for sentence in annotation.sentences]
    return list(dict.fromkeys(named))
