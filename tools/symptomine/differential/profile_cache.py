"""Profiles are built once for each state of an index, and kept in memory and in the cache."""

from contextlib import suppress
from dataclasses import fields
from functools import cache
from hashlib import sha256
from pathlib import Path
from secrets import token_hex
from zipfile import BadZipFile

import numpy as np

from symptomine.differential.case_text import read_case
from symptomine.differential.links import DEFAULT_SCOPE
from symptomine.differential.model import built_in_model, score
from symptomine.differential.profiles import Profiles, build_profiles
from symptomine.errors import SymptomineError
from symptomine.fingerprint import fingerprint
from symptomine.library import Library, storage_errors
from symptomine.store.rows import Scope

_FILES_KEPT = 4
# This many links take as much memory as one of the rows that the query cache counts.
_LINKS_PER_ROW = 8


def profiles_of(library: Library, scope: Scope) -> Profiles:
    def load() -> Profiles:
        state, vocabulary = library.index.state(), library.vocabulary.path.name
        key = repr((_code(), vocabulary, library.analysis.version, state, scope))
        path = library.settings.cache / f"profiles-{sha256(key.encode()).hexdigest()[:16]}.npz"
        with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(path) as arrays:
            return Profiles(**arrays)
        profiles = build_profiles(library, scope)
        # A full or read-only cache only makes the next start slower.
        with suppress(OSError):
            _save(profiles, path)
        return profiles

    return library.remembered(
        ("profiles", scope), load, lambda profiles: len(profiles.disease) // _LINKS_PER_ROW
    )


def warm_up_profiles(library: Library) -> None:
    """Load what a default question needs. A fault is left for that question to report."""
    with suppress(SymptomineError), storage_errors():
        profiles = profiles_of(library, DEFAULT_SCOPE)
        case = read_case(library.annotator, "Fever and a cough, but no rash.")
        score(profiles, library.vocabulary, case, built_in_model())


@cache
def _code() -> str:
    return fingerprint("differential")


def _save(profiles: Profiles, path: Path) -> None:
    """The file appears whole or not at all."""
    partial = path.with_name(f"profiles-{token_hex(8)}.partial")
    with partial.open("wb") as file:
        np.savez(file, **{field.name: getattr(profiles, field.name) for field in fields(profiles)})
    partial.replace(path)
    saved = sorted(path.parent.glob("profiles-*"), key=lambda each: each.stat().st_mtime)
    for old in saved[:-_FILES_KEPT]:
        old.unlink(missing_ok=True)
