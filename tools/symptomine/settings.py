"""Where things are kept. A flag beats the environment, which beats the settings file."""

import os
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from platformdirs import user_cache_path, user_config_path, user_data_path
from pydantic import Field, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)

from symptomine.decoding import decoded
from symptomine.errors import SymptomineError, describe_invalid

_INDEX_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,199}")
_BACKSLASHES = r"Put a value with backslashes in single quotation marks: 'C:\data\index'."


def settings_file() -> Path:
    named = os.environ.get("SYMPTOMINE_CONFIG")
    return Path(named).expanduser() if named else user_config_path("symptomine") / "settings.toml"


def _saved_settings() -> dict[str, Any]:
    file, text = settings_file(), ""
    try:
        text = decoded(file.read_bytes()) if file.is_file() else ""
        values = tomllib.loads(text)
    except (OSError, ValueError) as error:
        advice = f" {_BACKSLASHES}" if re.search(r'= *"[^"\n]*\\', text) else ""
        raise SymptomineError(f"{file} cannot be read as TOML: {error}.{advice}") from error
    for name, value in values.items():
        # TOML reads "C:\temp\new" without complaint, as a tab and a line break.
        if isinstance(value, str) and re.search(r"[\b\t\n\f\r]", value):
            raise SymptomineError(f"{file}: '{name}' holds a control character. {_BACKSLASHES}")
    return values


@dataclass(frozen=True)
class ClusterAddress:
    url: str
    name: str
    # From a URL that had them. They are never shown.
    login: tuple[str, str] | None = field(default=None, repr=False)

    @classmethod
    def parse(cls, text: str) -> "ClusterAddress":
        try:
            parts = urlsplit(text.strip())
            is_whole = parts.hostname and parts.port != 0 and not (parts.query or parts.fragment)
        except ValueError:  # its message could quote the password
            raise ValueError("the URL's host or port is not valid") from None
        prefix, _, name = parts.path.rstrip("/").rpartition("/")
        if not (is_whole and parts.scheme in ("http", "https") and _INDEX_NAME.fullmatch(name)):
            raise ValueError(
                "a cluster's URL ends in the index's name, in lower case, as in "
                "http://127.0.0.1:9200/symptomine"
            )
        login = unquote(parts.username or ""), unquote(parts.password or "")
        host = parts.netloc.rpartition("@")[2]
        return cls(f"{parts.scheme}://{host}{prefix}", name, login if any(login) else None)

    def __str__(self) -> str:
        return f"{self.url}/{self.name}"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SYMPTOMINE_", env_ignore_empty=True)

    index: Path | ClusterAddress = Field(
        default_factory=lambda: user_data_path("symptomine") / "index"
    )
    cache: Path = Field(default_factory=lambda: user_cache_path("symptomine"))
    embedding_model: str = "sentence-transformers/all-MiniLM-L6-v2"
    eutils_url: str = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
    europepmc_url: str = "https://www.ebi.ac.uk/europepmc/webservices/rest"
    # MedlinePlus has two hosts, for its search and its files. This takes the place of both.
    medlineplus_url: str = ""
    # NCBI's own tools read the key from a variable of this name.
    ncbi_api_key: SecretStr = Field(SecretStr(""), validation_alias="ncbi_api_key")
    email: str = ""
    searxng_url: str = ""
    spacy_pipeline: str = "en_core_web_sm"

    # Whether an index that lacks the built-in pack gets it on opening.
    built_in_pack: bool = True

    # A newer phenotype.hpoa than the installed one.
    hpoa: Path | None = None

    cluster_api_key: SecretStr = SecretStr("")
    cluster_user: str = ""
    cluster_password: SecretStr = SecretStr("")
    cluster_ca: Path | None = None
    cluster_shards: int = Field(1, ge=1, le=1024)

    token: SecretStr = SecretStr("")

    @field_validator("index", "cache", "hpoa", "cluster_ca", mode="plain")
    @classmethod
    def _location(cls, value: object, about: ValidationInfo) -> object:
        if isinstance(value, str) and "://" in value:
            if about.field_name != "index":
                raise ValueError("must be a path, not a URL")
            return ClusterAddress.parse(value)
        if isinstance(value, ClusterAddress) or value is None:
            return value
        if not isinstance(value, str | Path):
            raise ValueError("must be text")
        if about.field_name == "index" and re.fullmatch(r"[^/\\]{2,}:\d{2,5}/.*", str(value)):
            raise ValueError("a cluster's URL starts with http:// or https://")
        if not value and about.field_name in ("hpoa", "cluster_ca"):
            return None
        # Chat clients start the server without a shell, so nothing else expands "~".
        return Path(value).expanduser().absolute()

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, InitSettingsSource(settings_cls, _saved_settings())


def load_settings(index: str | Path | None = None) -> Settings:
    if os.environ.get("SYMPTOMINE_CONFIG") and not settings_file().is_file():
        raise SymptomineError(f"SYMPTOMINE_CONFIG names {settings_file()}, which is not a file.")
    try:
        return Settings.model_validate({"index": index} if index else {})
    except ValidationError as error:
        reason = describe_invalid(error, Settings.model_fields, "setting")
        if any(problem["loc"][0] in _saved_settings() for problem in error.errors()):
            reason += f" The settings file is {settings_file()}."
        raise SymptomineError(reason) from error
