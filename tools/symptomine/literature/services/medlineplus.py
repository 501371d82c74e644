"""MedlinePlus: its search for health topics, and its files of topics and genetic conditions."""

import io
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, timedelta
from functools import partial
from hashlib import sha256
from uuid import uuid4

from symptomine.jobs import Job
from symptomine.literature.formats.medlineplus import ReferencePage, read_pages
from symptomine.literature.services.connection import Connection, Refusal, TransientError
from symptomine.settings import Settings

_SITE, _SEARCH = "https://medlineplus.gov", "https://wsearch.nlm.nih.gov"
# NLM allows 85 requests a minute.
_PER_SECOND = 1.4
_GENETICS = "download/ghr-summaries.xml"
_TOPICS_FILE = re.compile(rb"mplus_topics_\d{4}-\d\d-\d\d\.xml")
_DAYS_TRIED = 7
# The genetics summaries cannot be searched, so their file is kept for this long.
_KEPT_SECONDS = 30 * 24 * 3600


class MedlinePlus(Connection):
    """The site, or with `searches` its search service, which has a host of its own."""

    offline_advice = ""

    def __init__(self, settings: Settings, job: Job, attempts: int, searches: bool = False) -> None:
        url = settings.medlineplus_url or (_SEARCH if searches else _SITE)
        super().__init__("MedlinePlus", url, _PER_SECOND, settings.cache, job)
        self._attempts = attempts
        self._genetics = settings.cache / f"genetics-{sha256(url.encode()).hexdigest()[:12]}.xml"

    def search(self, name: str) -> list[ReferencePage]:
        """Find the health topics that match a name best. They may be about other diseases."""
        query = {"db": "healthTopics", "term": name, "rettype": "topic", "tool": "symptomine"}
        return self._download("ws/query", query)[1]

    def topics(self) -> list[ReferencePage]:
        """Get every English topic. Their file is named for its day, and is not made every day."""
        for name in self._topics_files():
            with suppress(Refusal):
                return self._download(f"xml/{name}")[1]
        raise self.fail("has no recent file of health topics under xml/")

    def genetics(self, refresh: bool = False) -> list[ReferencePage]:
        with suppress(OSError, ValueError):
            if not refresh and time.time() - self._genetics.stat().st_mtime < _KEPT_SECONDS:
                with self._genetics.open("rb") as kept:
                    return list(read_pages(kept))
        content, pages = self._download(_GENETICS)
        # Another process may be reading the file, so it is replaced in one step.
        draft = self._genetics.with_suffix(f".{uuid4().hex}")
        with suppress(OSError):
            draft.write_bytes(content)
            draft.replace(self._genetics)
        draft.unlink(missing_ok=True)
        return pages

    def _topics_files(self) -> list[str]:
        for listing in ("xml.html", "xml/"):
            with suppress(Refusal):
                page = self.retrying(partial(self.read, listing), self._attempts)
                if names := _TOPICS_FILE.findall(page):
                    return sorted({name.decode() for name in names}, reverse=True)
        days = (date.today() - timedelta(back) for back in range(_DAYS_TRIED))
        return [f"mplus_topics_{day}.xml" for day in days]

    def _download(
        self, path: str, query: Mapping[str, str] | None = None
    ) -> tuple[bytes, list[ReferencePage]]:
        def attempt() -> tuple[bytes, list[ReferencePage]]:
            content = self.read(path, query)
            try:
                return content, list(read_pages(io.BytesIO(content)))
            except ValueError as error:
                raise TransientError(f"sent a reply that cannot be used: {error}") from None

        return self.retrying(attempt, self._attempts)
