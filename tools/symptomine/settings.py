"""Where things are kept. A flag beats the environment, which beats the settings file."""

import os
import tomllib
from pathlib import Path

from platformdirs import user_cache_path, user_config_path, user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import (
    BaseSettings,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    TomlConfigSettingsSource,
)

from symptomine.errors import SymptomineError, describe_invalid


def settings_file() -> Path:
    named = os.environ.get("SYMPTOMINE_CONFIG")
    return Path(named).expanduser() if named else user_config_path("symptomine") / "settings.toml"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SYMPTOMINE_", env_ignore_empty=True)

    index: Path = Field(default_factory=lambda: user_data_path("symptomine") / "index")
    cache: Path = Field(default_factory=lambda: user_cache_path("symptomine"))
    embedding_model: str = "sentence-transformers/all-MiniLM-L6-v2"
    eutils_url: str = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
    europepmc_url: str = "https://www.ebi.ac.uk/europepmc/webservices/rest"
    # NCBI's own tools read the key from a variable of this name.
    ncbi_api_key: SecretStr = Field(SecretStr(""), validation_alias="ncbi_api_key")
    email: str = ""
    searxng_url: str = ""
    spacy_pipeline: str = "en_core_web_sm"

    @field_validator("index", "cache", mode="before")
    @classmethod
    def _is_a_folder(cls, value: object) -> object:
        if isinstance(value, str) and "://" in value:
            raise ValueError("must be a folder, not a URL")
        # Chat clients start the server without a shell, so nothing else expands "~".
        return Path(value).expanduser() if isinstance(value, str | Path) else value

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, TomlConfigSettingsSource(settings_cls, settings_file())


def load_settings(index: str | Path | None = None) -> Settings:
    if os.environ.get("SYMPTOMINE_CONFIG") and not settings_file().is_file():
        raise SymptomineError(f"SYMPTOMINE_CONFIG names {settings_file()}, which is not a file.")
    try:
        return Settings.model_validate({"index": index} if index else {})
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise SymptomineError(f"{settings_file()} is not TOML in UTF-8: {error}") from error
    except ValidationError as error:
        reason = describe_invalid(error, Settings.model_fields, "setting")
        raise SymptomineError(reason) from error
