"""PubMed through NCBI's E-utilities."""

import io
import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

import httpx
from lxml import etree

from symptomine.jobs import Job
from symptomine.literature.document import Broken, Record
from symptomine.literature.formats.xml_records import read_xml
from symptomine.literature.identifiers import as_pmid
from symptomine.literature.markup import all_texts, first_text
from symptomine.literature.services.connection import Connection, TransientError
from symptomine.settings import Settings

# ESearch returns at most this many ids for one search, however it is paged.
CAP = 9999
Dates = tuple[date, date]
_RETRACTED = '"retracted publication"[pt] OR hasretractionin OR retracted[ti] OR withdrawn[ti]'
_IDS_IN_A_SEARCH = 500
_BRIEF_SECONDS = 5
# NCBI also calls a wrong query "temporarily unavailable", so these words are looked for first.
_WRONG_REQUEST = re.compile(
    r"(?i)empty term|api.key|invalid (?:query|db|uid)|syntax|list is empty|cannot be larger"
)
_OUTAGE = re.compile(
    r"(?i)unavailable|try again|time.?out|timed out|connect|gateway|proxy|backend failed"
    r"|database is not supported|unable to obtain|couldn't resolve"
)


class Hits(NamedTuple):
    total: int
    ids: list[str]
    # Words and phrases that are not in PubMed's index.
    ignored: tuple[str, ...]


def dates_of(from_year: int | None, to_year: int | None) -> Dates:
    return date(from_year or 1700, 1, 1), date(to_year or date.today().year + 5, 12, 31)


def _is_outage(reason: str) -> bool:
    return bool(_OUTAGE.search(reason)) and not _WRONG_REQUEST.search(reason)


class PubMed(Connection):
    def __init__(self, settings: Settings, job: Job) -> None:
        key = settings.ncbi_api_key.get_secret_value().strip()
        super().__init__("PubMed", settings.eutils_url, 10 if key else 3, settings.cache, job, key)
        given = {"db": "pubmed", "tool": "symptomine", "email": settings.email, "api_key": key}
        self._form = {name: value for name, value in given.items() if value}
        # This counts the matches that cannot be listed because one day has more than the cap.
        self.unreachable = 0

    def _check(self, reply: httpx.Response) -> None:
        """Raise for an error. NCBI answers 400 to a wrong request, but also to its own faults."""
        if reply.status_code == 400:
            body = next(reply.iter_text(4000), "")
            # EFetch is only sent well-formed ids, so its 400 is taken for NCBI's own fault.
            is_efetch = reply.url.path.endswith("efetch.fcgi")
            if _is_outage(body) or (is_efetch and not _WRONG_REQUEST.search(body)):
                raise TransientError("had a fault of its own, and answered 400")
            if reason := re.search("<ERROR>([^<]+)", body):
                raise self.fail(f"reported: {reason[1].strip()}")
        super()._check(reply)

    def search(self, term: str, dates: Dates | None, is_optional: bool = False) -> Hits:
        """The best matches, up to the cap. An optional search gets one short try."""
        form: dict[str, str | int] = {"term": term, "retmax": CAP, "sort": "relevance"}
        if dates:
            first, last = (f"{day.year:04}/{day:%m/%d}" for day in dates)
            form |= {"datetype": "pdat", "mindate": first, "maxdate": last}
        form = {**self._form, **form}
        if is_optional:
            return self.retrying(
                lambda: self._hits(self.read("esearch.fcgi", None, form, _BRIEF_SECONDS)), 1
            )
        return self.retrying(lambda: self._hits(self.read("esearch.fcgi", form=form)))

    def _hits(self, reply: bytes) -> Hits:
        parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
        try:
            result = etree.fromstring(reply, parser)
        except etree.XMLSyntaxError:
            raise TransientError("sent a reply that is not whole XML") from None
        if reason := first_text(result, "ERROR"):
            if _is_outage(reason):
                raise TransientError(f"reported: {reason}")
            raise self.fail(f"reported: {reason}")
        if not (total := first_text(result, "Count")).isdecimal():
            raise TransientError("sent a reply with no count of matches")
        ids = list(filter(None, map(as_pmid, all_texts(result, "IdList/Id"))))
        ignored = all_texts(result, "ErrorList/*")
        return Hits(
            int(total), ids, ignored + all_texts(result, "WarningList/QuotedPhraseNotFound")
        )

    def retracted(self, term: str) -> list[str]:
        """The matches that are marked as retracted, or whose title suggests it."""
        return self.search(f"({term}) AND ({_RETRACTED})", None).ids

    def retracted_among(self, ids: Sequence[str]) -> Iterator[str]:
        for start in range(0, len(ids), _IDS_IN_A_SEARCH):
            part = ids[start : start + _IDS_IN_A_SEARCH]
            yield from self.retracted(
                " OR ".join(f"{id.removeprefix('PMID:')}[pmid]" for id in part)
            )

    def beyond_the_cap(self, term: str, dates: Dates) -> Iterator[list[str]]:
        """Yield every match, the newest first, by splitting the dates until each part fits."""
        first, last = dates
        # Most papers are recent, so a long range is cut near its end.
        middle = max(first + (last - first) // 2, last - timedelta(days=15 * 365))
        for part in ((middle + timedelta(days=1), last), (first, middle)):
            hits = self.search(term, part)
            if hits.total > len(hits.ids) and part[0] < part[1]:
                yield from self.beyond_the_cap(term, part)
            else:
                self.unreachable += hits.total - len(hits.ids)
                yield hits.ids

    def fetch(self, ids: Sequence[str]) -> list[Record]:
        """Fetch the records of these PMIDs. An id that PubMed does not have is left out."""
        numbers = ",".join(id.removeprefix("PMID:") for id in ids)

        def attempt() -> list[Record]:
            reply = self.read("efetch.fcgi", form=self._form | {"id": numbers, "retmode": "xml"})
            records = list(read_xml(io.BytesIO(reply), self.name))
            if records and isinstance(last := records[-1], Broken) and last.ends_file:
                raise TransientError(f"sent a reply that cannot be used: {last.reason}")
            return records

        return self.retrying(attempt)
