"""What every tool has. MCP, the command line and the reference docs all derive from this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Generic, Literal, Self, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from symptomine.errors import SymptomineError, describe_invalid
from symptomine.jobs import Job
from symptomine.library import Library, storage_errors
from symptomine.literature.document import Source
from symptomine.queries.choices import as_choice
from symptomine.store.rows import Scope
from symptomine.vocabulary.resolution import obsolete_note

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]
Year = Annotated[int, Field(ge=1500, le=2200)]

_SOURCES: dict[str | None, tuple[Source, ...]] = {
    None: ("literature", "reference"),
    "all": ("literature", "reference", "web"),
    "literature": ("literature",),
    "reference": ("reference",),
    "web": ("web",),
    "pack": (),
    "curated": (),
}


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _blank_is_absent(cls, given: Any) -> Any:
        """Models and forms send "" or null for an argument that they mean to leave out."""
        if not isinstance(given, Mapping):
            return given
        return {
            name: value
            for name, value in given.items()
            if name not in cls.model_fields
            or not (value is None or (isinstance(value, str) and not value.strip()))
        }

    @field_validator("*", mode="before")
    @classmethod
    def _choices_as_typed(cls, given: object, field: ValidationInfo) -> object:
        if not isinstance(given, str) or not field.field_name:
            return given
        return as_choice(cls.model_fields[field.field_name].annotation, given)

    @property
    def is_heavy(self) -> bool:
        """Whether the call can take many seconds. A server runs few of those at once."""
        return getattr(self, "method", "default") != "default"


class Years(Arguments):
    from_year: Year | None = None
    to_year: Year | None = None

    @model_validator(mode="after")
    def _years_are_in_order(self) -> Self:
        if self.from_year and self.to_year and self.from_year > self.to_year:
            raise ValueError("from_year is after to_year")
        return self


class Sourced(Arguments):
    source: Literal["literature", "reference", "pack", "curated", "web", "all"] | None = Field(
        default=None,
        description="Default: all but web.",
    )

    @property
    def scope(self) -> Scope:
        """The stored documents that count."""
        return Scope(_SOURCES[self.source])

    @property
    def scope_with_packs(self) -> Scope:
        """With the packs' documents, and with curators' annotations, which have no year."""
        scope, of_packs = self.scope, _SOURCES[None if self.source == "pack" else self.source]
        return replace(
            scope,
            packs=of_packs * (self.source in (None, "all", "pack")),
            curated=self.source in (None, "all", "curated") and not scope.has_years,
        )


class Filters(Sourced, Years):
    include_subtypes: bool = True
    include_preclinical: bool = Field(default=False, description="Also animal and cell studies.")

    @property
    def scope(self) -> Scope:
        return Scope(
            _SOURCES[self.source],
            self.from_year,
            self.to_year,
            ("human", "preclinical") if self.include_preclinical else ("human",),
        )


class Result(BaseModel):
    # The lists that the argument `offset` runs through, so that a server can give them in parts.
    paged: ClassVar[tuple[str, ...]] = ()

    def as_json(self) -> dict[str, Any]:
        """Fields with a default are extras, and are left out while they have nothing to say."""
        return self.model_dump(mode="json", exclude_defaults=True)


A = TypeVar("A", bound=Arguments)
R = TypeVar("R", bound=Result)


def parsed(model: type[A], given: Mapping[str, Any]) -> A:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise SymptomineError(describe_invalid(error, model.model_fields, "argument")) from error


@dataclass(frozen=True)
class Tool(Generic[A, R]):
    function: Callable[..., R]
    arguments: type[A]
    result: type[R]
    title: str
    description: str
    writes: bool = False
    uses_network: bool = False

    @property
    def name(self) -> str:
        return self.function.__name__

    def parse(self, given: Mapping[str, Any]) -> A:
        return parsed(self.arguments, given)

    def run(self, library: Library, arguments: A, job: Job | None = None) -> R:
        index = library.index
        with storage_errors(), index.connected() if self.writes else index.snapshot():
            result = self._call(library, arguments, job or Job())
        if isinstance(notes := getattr(result, "notes", None), list):
            notes[:0] = _obsolete_ids(library, arguments)
        return result

    def _call(self, library: Library, arguments: A, job: Job) -> R:
        return self.function(library, arguments)


def _obsolete_ids(library: Library, arguments: Arguments) -> list[str]:
    """A note for each argument that is an obsolete id, and was answered for its successor."""
    values = (v for _, given in arguments for v in (given if isinstance(given, list) else [given]))
    parts = (part for v in values if isinstance(v, str) for part in v.replace(";", ",").split(","))
    notes = (obsolete_note(library.vocabulary, part) for part in parts)
    return [note for note in dict.fromkeys(notes) if note]


class LongTool(Tool[A, R]):
    """Its function also takes the job, to report progress and to stop in time."""

    def _call(self, library: Library, arguments: A, job: Job) -> R:
        return self.function(library, arguments, job)
