"""A local stand-in for E-utilities, Europe PMC, MedlinePlus and NLM's file server."""

import json
import re
import threading
import time
from collections import deque
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit
from xml.sax.saxutils import escape

from evals.pubmed_rules import Papers, matching

# PubMed's phrase index lacks many long phrases. This one lacks all that have more words.
_LONGEST_INDEXED = 3
_EUROPEPMC_FIELDS = {"TITLE": "ti", "ABSTRACT": "ab", "TITLE_ABS": "tiab", "KW": "mh",
                     "PUB_TYPE": "pt", "EXT_ID": "pmid", "PMCID": "pmcid"}  # fmt: skip


def article_xml(paper):
    revised = "<DateRevised><Year>{}</Year><Month>1</Month><Day>1</Day></DateRevised>"
    types = "".join(
        f"<PublicationType>{escape(kind)}</PublicationType>"
        for kind in paper.get("publication_types") or ()
    )
    headings = "".join(
        f"<MeshHeading><DescriptorName>{escape(name)}</DescriptorName></MeshHeading>"
        for name in paper.get("mesh") or ()
    )
    return f"""<PubmedArticle><MedlineCitation><PMID Version="1">{paper["pmid"]}</PMID>
        {revised.format(paper.get("revised", 2025))}<Article><Journal><JournalIssue><PubDate>
        <Year>{paper.get("year") or ""}</Year></PubDate></JournalIssue></Journal>
        <ArticleTitle>{escape(paper["title"])}</ArticleTitle>
        <Abstract><AbstractText>{escape(paper["abstract"])}</AbstractText></Abstract>
        <PublicationTypeList>{types}</PublicationTypeList></Article>
        <MeshHeadingList>{headings}</MeshHeadingList></MedlineCitation><PubmedData><ArticleIdList>
        <ArticleId IdType="pmc">{paper.get("pmcid", "")}</ArticleId></ArticleIdList></PubmedData>
        </PubmedArticle>"""


def pubmed_xml(papers, deleted=()):
    deletions = "".join(f"<DeleteCitation><PMID>{n}</PMID></DeleteCitation>" for n in deleted)
    return f"<PubmedArticleSet>{''.join(map(article_xml, papers))}{deletions}</PubmedArticleSet>"


def topics_xml(topics):
    """Each topic is its title, its summary in HTML, and any further elements."""
    elements = "".join(
        f"""<health-topic title="{title}" id="{n}" language="English"
        url="https://medlineplus.gov/{title.lower().replace(" ", "")}.html">{"".join(more)}
        <full-summary>{escape(summary)}</full-summary></health-topic>"""
        for n, (title, summary, *more) in enumerate(topics)
    )
    return f"<health-topics>{elements}</health-topics>"


def genetics_xml(conditions):
    """Each condition is its name, one paragraph, and any further elements."""
    elements = "".join(
        f"""<health-condition-summary><name>{name}</name>{"".join(more)}
        <ghr-page>https://medlineplus.gov/genetics/condition/{name.lower().replace(" ", "-")}
        </ghr-page><text-list><text><text-role>description</text-role><html><html:p>{text}</html:p>
        </html></text></text-list></health-condition-summary>"""
        for name, text, *more in conditions
    )
    return f"""<summaries xmlns="https://medlineplus.gov/download/ghr-summaries-20250602.xsd"
        xmlns:html="http://www.w3.org/1999/xhtml">{elements}<gene-summary><name>A gene</name>
        </gene-summary></summaries>"""


def _finder(papers, not_indexed):
    """For the terms of either service. It adds to `not_indexed` the phrases that PubMed lacks."""
    searchable = Papers(papers)

    def where(test):
        return {n for n, paper in enumerate(papers) if test(paper)}

    def find(term):
        if term.startswith("PUB_YEAR"):
            first, last = map(int, re.findall(r"\d+", term))
            return where(lambda paper: first <= (paper.get("year") or 0) <= last)
        if term in ("SRC:MED", "SRC:PPR", "hasretractionin"):
            return where(lambda _: term == "SRC:MED")
        if re.fullmatch(r'".*"\[ti(ab)?\]', term) and len(term.split()) > _LONGEST_INDEXED:
            not_indexed.append(term)
            return set()
        if fielded := re.fullmatch(r"([A-Z_]+):(.*)", term):
            term = f"{fielded[2]}[{_EUROPEPMC_FIELDS[fielded[1]]}]"
        if term == "genereviews[book]":
            return where(lambda paper: paper.get("book") == "GeneReviews")
        if by_id := re.fullmatch(r"(\w+)\[(pmc?id)\]", term):
            return where(lambda paper: str(paper.get(by_id[2])) == by_id[1])
        return searchable.find(term)

    return find


def _published(paper):
    return date(paper.get("year") or 1800, 1 + int(paper["pmid"]) % 12, 1)


class Services(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, papers=()):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.papers, self.cap, self.delay = list(papers), 9999, 0
        self.files, self.topics, self.conditions = {}, [], []
        # While this is clear, MedlinePlus is silent.
        self.medlineplus_answers = threading.Event()
        self.medlineplus_answers.set()
        # (part of a path, status, body, headers): each is the reply to one such request.
        self.faults = []
        self.requests, self.over_the_rate, self._times = [], 0, deque(maxlen=10)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, request, client_address):
        """Clients here hang up on purpose."""

    def settings(self):
        folders = {"eutils_url": "eutils", "europepmc_url": "epmc", "medlineplus_url": "mplus"}
        return {name: f"{self.url}/{folder}" for name, folder in folders.items()}

    def environment(self):
        return {f"SYMPTOMINE_{name.upper()}": url for name, url in self.settings().items()}

    def fetched(self):
        return [
            n for path, form in self.requests if "efetch" in path for n in form["id"].split(",")
        ]

    def reply(self, path, form):
        self.requests.append((path, form))
        if path.startswith("/eutils"):
            limit = 10 if "api_key" in form else 3
            self._times.append(time.monotonic())
            self.over_the_rate += sum(t > time.monotonic() - 0.9 for t in self._times) > limit
        if len(urlencode(form)) > 8000 and path == "/epmc/search":
            return 414, "", {}
        for fault in self.faults:
            if fault[0] in path:
                self.faults.remove(fault)
                return fault[1:]
        if "esearch" in path:
            return 200, self._esearch(form), {}
        if "efetch" in path:
            time.sleep(self.delay)
            ids = set(form["id"].split(","))
            return 200, pubmed_xml(p for p in self.papers if str(p["pmid"]) in ids), {}
        if path in ("/epmc/search", "/epmc/searchPOST"):
            return 200, self._europepmc(form), {}
        if path.startswith("/mplus/") and (body := self._medlineplus(path.removeprefix("/mplus/"))):
            return 200, body, {}
        if path.endswith("fullTextXML") and path not in self.files:
            return 500, "", {}
        if path.endswith("/"):
            return 200, " ".join(f'<a href="{f}">' for f in self.files if f.startswith(path)), {}
        return (200, self.files[path], {}) if path in self.files else (404, "", {})

    def _medlineplus(self, path):
        self.medlineplus_answers.wait()
        topics = topics_xml(self.topics)
        # The real search is loose, so this one gives every topic.
        found = topics.replace("<health-topic ", "<document><content><health-topic ")
        found = found.replace("</health-topic>", "</health-topic></content></document>")
        found = found.replace("health-topics", "list")
        dated = "xml/mplus_topics_2026-03-04.xml"
        return {
            "ws/query": f"<nlmSearchResult>{found}</nlmSearchResult>",
            "xml.html": f'<a href="https://medlineplus.gov/{dated}">',
            dated: f'<!DOCTYPE health-topics SYSTEM "absent.dtd">{topics}',
            "download/ghr-summaries.xml": genetics_xml(self.conditions),
        }.get(path)

    def _search(self, query):
        """The papers that match, and the phrases that were not found."""
        not_indexed = []
        found = matching(query, _finder(self.papers, not_indexed))
        return [self.papers[n] for n in sorted(found)], not_indexed

    def _esearch(self, form):
        papers, not_indexed = self._search(form["term"])
        if "mindate" in form:
            first, last = (date(*map(int, form[end].split("/"))) for end in ("mindate", "maxdate"))
            papers = [paper for paper in papers if first <= _published(paper) <= last]
        ids = "".join(f"<Id>{p['pmid']}</Id>" for p in papers[: min(self.cap, int(form["retmax"]))])
        warnings = "".join(f"<QuotedPhraseNotFound>{t}</QuotedPhraseNotFound>" for t in not_indexed)
        return f"""<eSearchResult><Count>{len(papers)}</Count><IdList>{ids}</IdList>
            <WarningList>{warnings}</WarningList></eSearchResult>"""

    def _europepmc(self, form):
        papers, _ = self._search(form["query"])
        start = int(form["cursorMark"].strip("*+/=") or 0)
        page = papers[start:][: min(self.cap, int(form["pageSize"]))]
        results = [
            {"source": "MED", "id": p["pmid"], "pmid": str(p["pmid"]), "title": p["title"],
             "abstractText": p["abstract"], "pubYear": str(p.get("year")), "pmcid": p.get("pmcid"),
             "commentCorrectionList": {"commentCorrection": p.get("links") or []},
             "isOpenAccess": "N" if p.get("closed") else "Y",
             "pubTypeList": {"pubType": p.get("publication_types") or []}}
            for p in page
        ]  # fmt: skip
        following = f"+/{start + len(page)}=" if page else form["cursorMark"]
        return json.dumps(
            {
                "hitCount": len(papers),
                "nextCursorMark": following,
                "resultList": {"result": results},
            }
        )


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        posted = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        form = dict(parse_qsl(address.query or posted))
        status, body, headers = self.server.reply(address.path, form)
        content = body if isinstance(body, bytes) else body.encode()
        self.send_response(status)
        for name, value in ({"Content-Length": len(content)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *_):
        pass
