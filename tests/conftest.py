"""One real vocabulary and one real index for the whole run. Every test document is made up."""

import gc
import io
import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from uuid import uuid4

import pytest
from filelock import FileLock
from hypothesis import settings as hypothesis_settings
from playwright.sync_api import expect, sync_playwright

from symptomine.acquisition.ingest import ingest
from symptomine.extraction.annotator import Annotator
from symptomine.literature.document import Document
from symptomine.literature.files import read_records
from symptomine.opening import open_index, open_library
from symptomine.queries.catalogue import TOOLS
from symptomine.settings import Settings
from symptomine.store.analysis import analysis_of
from symptomine.store.cluster.connection import Connection
from symptomine.store.sqlite.index import SqliteIndex
from symptomine.vocabulary.cache import load_vocabulary
from symptomine_server.cli.main import main

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")
# The command does the same, and compiles a vocabulary sooner for it.
gc.set_threshold(100_000)

PAPERS = Path(__file__).parent / "data" / "papers.jsonl"


def copy_of(library, folder):
    """Reading the file itself would drop this process's locks on it, and let another corrupt it."""
    folder.mkdir()
    library.index.back_up(folder / "index.sqlite")
    return folder


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    """Keeps every test, and every process that it starts, away from the user's own files.

    The workers of one run share it, so each vocabulary is compiled once.
    """
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "home"
    folder.mkdir(exist_ok=True)
    (folder / "settings.toml").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SYMPTOMINE_CONFIG", str(folder / "settings.toml"))
        patch.setenv("SYMPTOMINE_CACHE", str(folder / "cache"))
        patch.setenv("SYMPTOMINE_INDEX", str(folder / "index"))
        patch.setenv("SYMPTOMINE_BUILT_IN_PACK", "false")
        patch.delenv("NCBI_API_KEY", raising=False)
        # Containers often set this, and then every process compiles the package again.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield folder


@pytest.fixture(scope="session")
def vocabulary(home):
    return load_vocabulary(home / "cache")


@pytest.fixture(scope="session")
def annotator(vocabulary):
    return Annotator(vocabulary)


@pytest.fixture(scope="session")
def mentions_in(annotator):
    """Gives the words and the mention of each clinical name in a text."""

    def mentions_in(text):
        annotation = annotator.annotate(Document("x", abstract=text))
        return [
            (annotation.tokens.text[slice(*mention.span(annotation.tokens))], mention)
            for sentence in annotation.sentences
            for mention in sentence.mentions
            if mention.concept.is_clinical
        ]

    return mentions_in


@pytest.fixture
def load(tmp_path, vocabulary):
    """Ingests records into `load.index`, a bare one, and counts what became of them."""

    def load(*records):
        return dict(ingest(load.index, vocabulary, records).outcomes)

    load.index = SqliteIndex(tmp_path)
    return load


@pytest.fixture(scope="session")
def library(home):
    """The built-in definitions and data/papers.jsonl. Tests must not write to it."""
    with FileLock(home / "library.lock"):
        library = open_library(Settings())
        if not (home / "empty").exists():
            copy_of(library, home / "empty")
            ingest(library.index, library.vocabulary, read_records([PAPERS]))
    return library


@pytest.fixture
def empty_index(library, home, tmp_path):
    """A folder with an index of the definitions alone, to write to."""
    return shutil.copytree(home / "empty", tmp_path / "index")


@pytest.fixture(scope="session")
def ask(library):
    def ask(name, on=library, **arguments):
        tool = TOOLS[name]
        return tool.run(on, tool.parse(arguments)).as_json()

    return ask


def _in_this_process(*arguments, **environment):
    output, errors = (io.TextIOWrapper(io.BytesIO(), "utf-8") for _ in range(2))
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(output), redirect_stderr(errors):
        patch.setattr(signal, "signal", lambda *_: None)
        for name, value in environment.items():
            patch.setenv(name, value)
        status = main(list(map(str, arguments)))
    output.seek(0)
    errors.seek(0)
    return subprocess.CompletedProcess(arguments, status, output.read(), errors.read())


@pytest.fixture(scope="session")
def command(library):
    """The command, in this process, on the index of `library`. Keywords set variables."""
    return partial(_in_this_process, COLUMNS="200")


@pytest.fixture(scope="session")
def program(library):
    """As `command`, but in a process of its own, which takes a second longer."""

    def program(*arguments, **environment):
        return subprocess.run(
            [sys.executable, "-m", "symptomine_server", *map(str, arguments)],
            capture_output=True,
            encoding="utf-8",
            env=os.environ | {"PYTHONUTF8": "1", "COLUMNS": "200"} | environment,
        )

    return program


@pytest.fixture
def run(tmp_path, vocabulary, monkeypatch):
    """The command, in this process and in the test's folder, on an index with no definitions."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("symptomine.opening.definitions", lambda _: ())
    return lambda *arguments, index="index": _in_this_process("--index", index, *arguments)


@pytest.fixture(scope="session")
def papers():
    records = map(json.loads, PAPERS.read_text("utf-8").splitlines())
    return {f"PMID:{r['pmid']}": f"{r['title']}\n{r['abstract']}" for r in records}


@pytest.fixture(scope="session")
def cluster_url():
    if not (url := os.environ.get("SYMPTOMINE_TEST_CLUSTER")):
        pytest.skip("set SYMPTOMINE_TEST_CLUSTER to a cluster's URL; .ci/opensearch starts one")
    return url.rstrip("/")


@pytest.fixture
def new_name(cluster_url, home):
    """Names for indexes in the cluster, which are deleted afterwards."""
    names = []

    def new_name():
        names.append(f"symptomine-test-{uuid4().hex}")
        return names[-1]

    yield new_name
    for name in names:
        Connection(Settings(index=f"{cluster_url}/{name}")).request(
            "DELETE", "/{}", ignore_unavailable="true"
        )


@pytest.fixture(scope="session")
def without_definitions(vocabulary):
    """Opens a library that holds only what a test puts in it, which is much quicker."""

    def opened(settings):
        index = open_index(settings)
        index.set_setting("definitions", analysis_of(index, vocabulary).version)
        return open_library(settings)

    return opened


@pytest.fixture(scope="module")
def browser_context():
    """It ends with its module, because Playwright's event loop would stop the async tests."""
    if not (program := os.environ.get("SYMPTOMINE_TEST_CHROMIUM") or shutil.which("chromium")):
        pytest.skip("install chromium, or name it in SYMPTOMINE_TEST_CHROMIUM")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program).new_context()


@pytest.fixture(scope="session")
def shared_data():
    folder = os.environ.get("SYMPTOMINE_TEST_DATA")
    if not folder:
        pytest.skip("set SYMPTOMINE_TEST_DATA to the folder that holds gold/ and formats/")
    return Path(folder)
