"""CIViC, NCBI's E-utilities and a file host on loopback, behaving as the real ones are documented to.

Import a fixture and ask for it; it points evitier at the server and makes every wait instant:

    from support.services import Record, eutils  # noqa: F401

    def test_search(eutils):
        eutils.add(Record("1", abstract="We treated one patient."))
"""

import base64
import json
import re
import socket
import threading
from collections import deque
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

import pytest

from evitier.sources import http, retrying

_TABLE_VARIABLES = {"topograph": "EVITIER_TOPOGRAPH_URL", "hotspots": "EVITIER_HOTSPOTS_URL"}


@dataclass
class Reply:
    body: str | bytes | dict = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut: bool = False
    """Close the connection half-way through the body."""
    hang: bool = False
    """Send nothing until the server stops."""


CUT = Reply("half of this never arrives", cut=True)


@dataclass
class Request:
    path: str
    headers: dict
    body: bytes

    @property
    def form(self):
        return dict(parse_qsl(urlsplit(self.path).query) + parse_qsl(self.body.decode()))

    @property
    def json(self):
        return json.loads(self.body)


class Server:
    """Answers with `answer`, except that `faults` are used up first; None lets a request through."""

    def __init__(self):
        self.requests = []
        self.faults = deque()
        self.waits = []
        self._stopping = threading.Event()

    def answer(self, request):
        raise NotImplementedError

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.service = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        service = self.server.service
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        service.requests.append(request)
        reply = (service.faults.popleft() if service.faults else None) or service.answer(request)
        if reply.hang:
            service._stopping.wait()
            return
        body, headers = reply.body, reply.headers
        if isinstance(body, dict):
            body, headers = json.dumps(body), {"Content-Type": "application/json", **headers}
        body = body.encode() if isinstance(body, str) else body
        self.send_response(reply.status)
        for name, value in {"Content-Length": str(len(body)), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if reply.cut else body)

    do_GET = do_POST

    def log_message(self, *_):
        pass


class Files(Server):
    def __init__(self):
        super().__init__()
        self.files = {}

    def answer(self, request):
        name = request.path.lstrip("/")
        return Reply(self.files[name]) if name in self.files else Reply("404: Not Found", 404)


def evidence_item(number, level="B", *, source=None, **fields):
    """A fictional evidence item as CIViC's API gives it, citing a paper of its own."""
    return {
        "id": number,
        "status": "ACCEPTED",
        "flagged": False,
        "description": f"Fictional statement {number}.",
        "variantOrigin": "SOMATIC",
        "therapyInteractionType": None,
        "evidenceLevel": level,
        "evidenceType": "PREDICTIVE",
        "evidenceDirection": "SUPPORTS",
        "evidenceRating": 3,
        "significance": "SENSITIVITYRESPONSE",
        "molecularProfile": {"id": number, "name": f"EXG1 V{number}E"},
        "disease": {"name": "Melanoma", "doid": "1909"},
        "phenotypes": [],
        "therapies": [{"name": "Examplinib"}],
        "source": {
            "id": number,
            "sourceType": "PUBMED",
            "citationId": str(90_000_000 + number),
            "citation": "Example Study Group, 2020",
            "ascoAbstractId": None,
            "retracted": False,
            "title": f"Fictional paper {number}",
            "abstract": f"Fictional abstract {number} about tumours that carry a variant.",
            "journal": "Journal of Examples",
            "publicationYear": 2020,
            "clinicalTrials": [],
            **(source or {}),
        },
        **fields,
    }


def assertion(number, **fields):
    """A fictional assertion as CIViC's API gives it."""
    return {
        "id": number,
        "status": "ACCEPTED",
        "flagged": False,
        "summary": f"Fictional summary {number}.",
        "variantOrigin": "SOMATIC",
        "therapyInteractionType": "COMBINATION",
        "assertionType": "PREDICTIVE",
        "assertionDirection": "SUPPORTS",
        "significance": "SENSITIVITYRESPONSE",
        "ampLevel": "TIER_I_LEVEL_A",
        "regulatoryApproval": True,
        "nccnGuideline": {"name": "Melanoma"},
        "nccnGuidelineVersion": "1.2020",
        "molecularProfile": {"name": "BRAF V600E"},
        "disease": {"name": "Melanoma", "doid": "1909"},
        "therapies": [{"name": "Examplinib"}, {"name": "Samplimetinib"}],
        "evidenceItems": [{"source": {"sourceType": "PUBMED", "citationId": "90000001"}}],
        **fields,
    }


class Civic(Server):
    """Pages of at most 100 items, sorted by level, with offsets for cursors."""

    def __init__(self):
        super().__init__()
        self.items = []
        self.assertions = []

    def answer(self, request):
        variables = request.json["variables"]
        statuses = (
            {"ACCEPTED", "SUBMITTED"} if variables["status"] == "NON_REJECTED" else {variables["status"]}
        )
        field = "assertions" if "assertions(" in request.json["query"] else "evidenceItems"
        listed = self.assertions if field == "assertions" else self.items
        items = [item for item in listed if item["status"] in statuses]
        items.sort(key=lambda item: (item.get("evidenceLevel") or "Z", item["id"]))
        start = int(base64.b64decode(variables["after"])) if variables["after"] else 0
        end = min(start + min(variables["first"], 100), len(items))
        page = {"hasNextPage": end < len(items), "endCursor": base64.b64encode(b"%d" % end).decode()}
        connection = {"totalCount": len(items), "pageInfo": page, "nodes": items[start:end]}
        return Reply({"data": {field: connection}})


@dataclass
class Record:
    """A fictional PubMed record. It is found under both of its dates."""

    pmid: str
    title: str = "A fictional paper"
    abstract: str = "We treated 40 patients with melanoma in a fictional trial."
    published: date = date(2020, 6, 15)
    online: date | None = None

    @property
    def xml(self):
        abstract = f"<Abstract><AbstractText>{escape(self.abstract)}</AbstractText></Abstract>"
        return (
            f"<PubmedArticle><MedlineCitation><PMID>{self.pmid}</PMID><Article><Journal><JournalIssue>"
            f"<PubDate><Year>{self.published.year}</Year></PubDate></JournalIssue>"
            f"<Title>Journal of Examples</Title></Journal><ArticleTitle>{escape(self.title)}</ArticleTitle>"
            f"{abstract if self.abstract else ''}</Article></MedlineCitation></PubmedArticle>"
        )


class Eutils(Server):
    """ESearch finds the records that hold every word of a query; `withheld` ones are never sent."""

    def __init__(self):
        super().__init__()
        self.records = {}
        self.withheld = set()
        self.cap = 9999
        self.key = None

    def add(self, *records):
        self.records.update((record.pmid, record) for record in records)

    def answer(self, request):
        form = request.form
        if form.get("api_key", self.key) != self.key:
            return Reply({"error": "API key invalid", "api-key": form["api_key"], "type": "invalid"}, 400)
        if "esearch.fcgi" in request.path:
            return Reply(f"<eSearchResult>{self._search(form)}</eSearchResult>")
        pmids = sorted(set(form["id"].split(",")) - self.withheld)
        articles = "".join(self.records[pmid].xml for pmid in pmids if pmid in self.records)
        return Reply(f'<?xml version="1.0" ?>\n<PubmedArticleSet>{articles}</PubmedArticleSet>')

    def _search(self, form):
        query, records = form["term"], list(self.records.values())
        if narrowed := re.fullmatch(r"\((.*)\) AND (\d+):(\d+)\[uid\]", query):
            query = narrowed[1]
            records = [
                record for record in records if int(narrowed[2]) <= int(record.pmid) <= int(narrowed[3])
            ]
        if "mindate" in form and "maxdate" in form:
            first, last = (date(*map(int, form[end].split("/"))) for end in ("mindate", "maxdate"))
            records = [
                r for r in records if first <= r.published <= last or (r.online and first <= r.online <= last)
            ]
        words = [word for word in query.lower().split() if word != "and"]
        records = [r for r in records if all(word in f"{r.title} {r.abstract}".lower() for word in words)]
        records.sort(key=lambda record: (record.published, int(record.pmid)), reverse=True)
        ids = "".join(f"<Id>{r.pmid}</Id>" for r in records[: min(int(form.get("retmax", 20)), self.cap)])
        unknown = (
            "" if records else f"<ErrorList><PhraseNotFound>{escape(query)}</PhraseNotFound></ErrorList>"
        )
        return f"<Count>{len(records)}</Count><IdList>{ids}</IdList>{unknown}"


def closed_port_url():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{listener.getsockname()[1]}"


def isolate_network_settings(monkeypatch, cache_folder):
    """Keep the developer's keys, proxies and cache out of a test."""
    for name in ("CIVIC_API_KEY", "NCBI_API_KEY", "NCBI_EMAIL", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.setenv("EVITIER_CACHE_DIR", str(cache_folder))


def record_waits(monkeypatch, waits):
    """List the waits between requests instead of sitting through them."""
    monkeypatch.setattr(retrying, "_JITTER", 0)
    monkeypatch.setattr(retrying, "pause", lambda seconds, stop=None: waits.append(seconds))


@contextmanager
def _standing_in(server, variable, monkeypatch, tmp_path_factory):
    isolate_network_settings(monkeypatch, tmp_path_factory.mktemp("cache"))
    record_waits(monkeypatch, server.waits)
    monkeypatch.setattr(http, "_pace", lambda url, rate: lambda: None)
    with server:
        monkeypatch.setenv(variable, server.url)
        yield server


@pytest.fixture
def civic(monkeypatch, tmp_path_factory, request):
    if "eutils" not in request.fixturenames:  # `fetch civic` asks PubMed too
        monkeypatch.setenv("EVITIER_EUTILS_URL", closed_port_url())
    if "knowledge_files" not in request.fixturenames:  # `knowledge update` asks for these too
        for variable in _TABLE_VARIABLES.values():
            monkeypatch.setenv(variable, closed_port_url())
    with _standing_in(Civic(), "EVITIER_CIVIC_URL", monkeypatch, tmp_path_factory) as server:
        yield server


@pytest.fixture
def knowledge_files(monkeypatch, tmp_path_factory):
    """Serves `files["topograph"]` and `files["hotspots"]`."""
    with _standing_in(Files(), "EVITIER_TOPOGRAPH_URL", monkeypatch, tmp_path_factory) as server:
        for name, variable in _TABLE_VARIABLES.items():
            monkeypatch.setenv(variable, f"{server.url}/{name}")
        yield server


@pytest.fixture
def eutils(monkeypatch, tmp_path_factory):
    with _standing_in(Eutils(), "EVITIER_EUTILS_URL", monkeypatch, tmp_path_factory) as server:
        yield server


@pytest.fixture
def piboso_files(monkeypatch, tmp_path_factory):
    with _standing_in(Files(), "EVITIER_PIBOSO_URL", monkeypatch, tmp_path_factory) as server:
        yield server
