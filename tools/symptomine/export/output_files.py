"""Files that are written for the user. One that fails leaves the earlier file as it was."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from symptomine.errors import SymptomineError


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """Where to write a file that takes this path's place at the end of the block."""
    is_special = path.exists() and not path.is_file()
    target = path.resolve()
    draft = path if is_special else target.with_name(f".{target.name}.{os.getpid()}")
    try:
        yield draft
        if not is_special:
            draft.replace(target)
    except OSError as error:
        raise SymptomineError(f"{path} cannot be written: {error.strerror}.") from error
    finally:
        if not is_special:
            draft.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    with draft_of(path) as draft, draft.open("wb") as file:
        yield file
