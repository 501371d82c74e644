"""From a patient's findings to diseases, ranked and cited."""

from dataclasses import replace
from typing import Self

from pydantic import BaseModel, Field, field_validator, model_validator

from symptomine.differential.case import MAX_FINDINGS, Case, tidied
from symptomine.differential.case_names import NameReader
from symptomine.differential.case_text import read_case
from symptomine.differential.demographics import MAX_AGE, describes_the_writer
from symptomine.differential.features import unusual_in
from symptomine.differential.model import built_in_model, score
from symptomine.differential.profile_cache import profiles_of
from symptomine.differential.profiles import Profiles
from symptomine.differential.questions import questions
from symptomine.differential.ranking import Suggestion, ranked
from symptomine.differential.reasons import Reasoner
from symptomine.differential.wording import context_in
from symptomine.errors import SymptomineError
from symptomine.extraction.language import is_foreign
from symptomine.extraction.patients import Sex
from symptomine.library import Library
from symptomine.queries.annotate_text import MAX_CHARACTERS
from symptomine.queries.citations import Named
from symptomine.queries.corpus_status import census_of
from symptomine.queries.notes import paging
from symptomine.queries.suggested_disease import Disease, size_of, with_reasons
from symptomine.queries.tool import Name, Result, Sourced, Tool
from symptomine.store.rows import Scope
from symptomine.vocabulary.concept import Concept

_NO_DIAGNOSIS = (
    "This is literature, not a diagnosis. Scores are not probabilities, and a disease that is not "
    "listed is not ruled out."
)
_SHORTENED = "Reasons are shortened; full=true gives them all, with every stored quote."
_NO_SENTENCE = "`cited` documents come without their sentence: open them before you rely on them."
_FOREIGN = "The text seems to be in another language than English, so findings are missed."
_SOMEONE_ELSE = "Every finding is someone else's, so that person is taken as the patient."
_ALL_HISTORY = "No finding is stated as current, so the past and uncertain ones are taken as such."
# In characters: a default answer, the notes that are added last, and the least for one disease.
_ANSWER, _LAST_NOTES, _LEAST = 8600, 400, 300
# The first diseases get more of the answer than the others, which get one part each.
_PARTS, _PAGE = (3.0, 2.0, 1.5), 10
_OTHER_FORMS, _WORDS = 5, 4


class FindDiseases(Sourced):
    symptoms: list[Name] = Field(
        default=[], max_length=MAX_FINDINGS, description="Present; one in each."
    )
    text: str | None = Field(
        default=None, max_length=MAX_CHARACTERS, description="A case note or a patient's words."
    )
    absent: list[Name] = Field(default=[], max_length=MAX_FINDINGS)
    age: float | None = Field(default=None, ge=0, le=MAX_AGE, description="Years.")
    sex: Sex | None = None
    genes: list[Name] = Field(default=[], max_length=MAX_FINDINGS)
    require_quote: bool = Field(default=False, description="Only stored sentences.")
    full: bool = Field(default=False, description="Every reason in full.")
    limit: int = Field(default=_PAGE, ge=1, le=50)
    offset: int = Field(default=0, ge=0, le=1_000_000)

    @field_validator("symptoms", "absent", "genes", mode="before")
    @classmethod
    def _one_is_a_list(cls, given: object) -> object:
        return [given] if isinstance(given, str) else given

    @model_validator(mode="after")
    def _has_a_case(self) -> Self:
        if not (self.symptoms or self.text):
            raise ValueError("Give at least 1 item in symptoms, or a case as text")
        return self

    @property
    def full_scope(self) -> Scope:
        return self.scope if self.require_quote else self.scope_with_packs


class NextQuestion(BaseModel):
    id: str
    name: str
    favours: list[str] = Field(description="The leading diseases that have it.")


class Diseases(Result):
    paged = ("diseases",)

    symptoms: list[Named]
    absent: list[Named] = Field(default=[])
    past: list[Named] = Field(default=[], description="Past history, which counts for less.")
    uncertain: list[Named] = Field(default=[], description="Only suspected; counts for less.")
    someone_else: list[Named] = Field(default=[], description="A relative's or a contact's.")
    age: float | None = None
    sex: Sex | None = None
    genes: list[str] = Field(default=[])
    unrecognized: list[str] = Field(default=[], description="Left out; the notes say why.")
    total: int
    diseases: list[Disease]
    ask_next: list[NextQuestion] = Field(default=[], description="What best separates the leaders.")
    notes: list[str]


def find_diseases(library: Library, arguments: FindDiseases) -> Diseases:
    vocabulary, scope = library.vocabulary, arguments.full_scope
    case, answer = _understood(library, arguments)
    profiles = profiles_of(library, scope)
    scores = score(profiles, vocabulary, case, built_in_model())
    found = ranked(profiles, vocabulary, case, scores, exact=not scope.curated)
    answer.total = len(found)
    answer.ask_next = [
        NextQuestion(id=f.finding_id, name=f.finding_name, favours=[s.disease.name for s in its])
        for f, its in questions(profiles, vocabulary, case, found)
    ]
    parts = [*_PARTS, *[1.0] * len(found)]
    part = (_ANSWER - _LAST_NOTES - size_of(answer)) / sum(parts[: min(len(found), _PAGE) or 1])
    page = found[arguments.offset :][: arguments.limit]
    reasoner = Reasoner(library, scope, profiles, case, scores, page)
    present = [finding.finding_name for finding in case.present]
    is_full = arguments.full or arguments.require_quote
    for rank, suggestion in enumerate(page, arguments.offset):
        reasons = reasoner.reasons(suggestion)
        reasons = [r for r in reasons if r.side != "near" or not arguments.require_quote]
        room = None if is_full else max(_LEAST, int(part * parts[rank]))
        bare = _bare(library, profiles, case, suggestion, is_full)
        answer.diseases.append(with_reasons(library, bare, reasons, present, room))
    answer.notes += paging(len(page), arguments.offset, len(found), "candidate")
    answer.notes += _notes_on(library, answer, scope)
    return answer


def _understood(library: Library, arguments: FindDiseases) -> tuple[Case, Diseases]:
    """The case, and an answer that shows it and has no disease yet. Arguments overrule the text."""
    names, told, notes = NameReader(library.annotator), Case(), list[str]()
    present, denied = names.findings(arguments.symptoms)
    absent = [*denied, *(finding for each in names.findings(arguments.absent) for finding in each)]
    _refuse_contradictions(present, absent)
    if arguments.text:
        told = read_case(library.annotator, arguments.text)
        notes += [_FOREIGN] * is_foreign(arguments.text)
        if not (present or told.present) and told.others:
            told = replace(told, present=told.others, others=[])
            if describes_the_writer(arguments.text):
                told = Case(told.present)
            notes.append(_SOMEONE_ELSE)
        elif not (present or told.present) and told.history:
            told = replace(told, present=told.history)
            notes.append(_ALL_HISTORY)
    if "reference" not in arguments.scope.sources:
        told = replace(told, context={})
    lacking = {finding.finding_id for finding in absent}
    case, dropped = tidied(
        library.vocabulary,
        replace(
            told,
            present=present + [f for f in told.present if f.finding_id not in lacking],
            absent=absent + told.absent,
            age=told.age if arguments.age is None else arguments.age,
            sex=arguments.sex or told.sex,
            genes=names.genes(arguments.genes),
        ),
    )
    problems = list(filter(None, names.problems.values()))[:3]
    if not case.present:
        nothing = "No finding was recognised as present. Name some in symptoms."
        raise SymptomineError(" ".join([*problems, *notes] if problems else [nothing, *notes]))
    notes += [f"Left out: {problem}" for problem in problems]
    notes += ["The others under `unrecognized` are left out too."] * (len(names.problems) > 3)
    return case, Diseases(
        symptoms=list(map(Named.finding, case.present)),
        absent=list(map(Named.finding, case.absent)),
        past=list(map(Named.finding, case.past)),
        uncertain=list(map(Named.finding, case.uncertain)),
        someone_else=list(map(Named.finding, case.others)),
        age=None if case.age is None else round(case.age, 2),
        sex=case.sex,
        genes=case.genes,
        unrecognized=list(names.problems),
        total=0,
        diseases=[],
        notes=[*notes, *names.readings, *dropped],
    )


def _refuse_contradictions(present: list[Concept], absent: list[Concept]) -> None:
    given = {finding.finding_id for finding in present}
    if both := [finding.finding_name for finding in absent if finding.finding_id in given]:
        raise SymptomineError(f"{both[0]} is present, so it cannot be absent.")


def _bare(
    library: Library, profiles: Profiles, case: Case, found: Suggestion, is_full: bool
) -> Disease:
    disease, linked = found.disease, library.vocabulary.diseases_of_gene
    return Disease(
        **Named.disease(disease).model_dump(),
        score=round(found.score, 2),
        matched=[],
        not_matched=[],
        unusual=unusual_in(profiles, found.number, case),
        genes=[gene for gene in case.genes if disease in linked(gene)],
        in_history=any(each.id == disease.id for each in case.history + case.others),
        words=context_in(library.vocabulary, disease, case.context)[: None if is_full else _WORDS],
        other_forms=[form.id for form in found.forms[: None if is_full else _OTHER_FORMS]],
        evidence=[],
    )


def _notes_on(library: Library, answer: Diseases, scope: Scope) -> list[str]:
    diseases = answer.diseases
    notes = ["No source here clearly gives a disease any of these."] * (not answer.total)
    notes += [_SHORTENED] * any(disease.omitted or disease.also_in for disease in diseases)
    notes += [_NO_SENTENCE] * any(disease.cited for disease in diseases)
    if not (scope.curated or scope.packs or census_of(library).documents):
        notes.append("No paper is stored. add_literature gets papers.")
    return [*notes, _NO_DIAGNOSIS]


TOOL = Tool(
    find_diseases,
    FindDiseases,
    Diseases,
    "Find diseases by their symptoms",
    "Use for 'what causes these symptoms?' or a case. Ranks common and rare diseases, cites "
    "each reason, and says what to ask next. It is literature, not a diagnosis.",
)
