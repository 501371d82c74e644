"""The commands of the three pages in docs/jobs/, run as they stand."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import httpx
import pytest
from stand_ins import Services

from evals.client import listening
from symptomine.settings import Settings

PAGES = Path(__file__).parent.parent / "docs" / "jobs"
# Made up. The first has the PMID that a page names.
PAPERS = [
    (
        39523364,
        "Pompe disease",
        "Pompe disease is characterized by muscle weakness and weight loss.",
    ),
    (4, "Pompe disease", "Pompe disease is characterized by tinnitus."),
    (
        1,
        "Pulmonary embolism",
        "Pulmonary embolism is characterized by syncope, chest pain and dyspnea.",
    ),
    (2, "Pulmonary embolism", "Syncope occurred in 12 of 80 patients with pulmonary embolism."),
    (
        3,
        "Pulmonary embolism",
        "Pulmonary embolism was found in 17.3% of patients admitted for syncope.",
    ),
]


@pytest.fixture
def follow(tmp_path, without_definitions, command, monkeypatch):
    monkeypatch.chdir(tmp_path)
    library = without_definitions(Settings(index=tmp_path / "index"))
    records = [
        dict(zip(("pmid", "title", "abstract"), p, strict=True)) | {"year": 2020} for p in PAPERS
    ]
    environment = Services(records).environment() | {
        "SYMPTOMINE_INDEX": str(library.settings.index),
    }

    def follow(page):
        """What each command printed, by the command."""
        blocks, printed = (
            re.findall(r"```sh\n(.*?)```", (PAGES / page).read_text("utf-8"), re.S),
            {},
        )
        for line in "".join(blocks).splitlines():
            name, *arguments = shlex.split(line)
            if "--web" in arguments:
                with listening(tmp_path / "log", *arguments, **environment) as server:
                    printed[line] = httpx.get(server.url, trust_env=False).text
                continue
            if name == "symptomine":
                done = command(*arguments, **environment)
            else:
                done = subprocess.run(line, shell=True, capture_output=True, text=True)
            assert done.returncode == 0, (line, done.stderr)
            printed[line] = done.stdout + done.stderr
        return lambda start: next(text for line, text in printed.items() if start in line)

    return follow


def test_the_differential(follow):
    printed = follow("differential.md")
    assert re.search(r"verdict +supported", printed("explain"))
    # The share of patients with syncope who had an embolism is no frequency of the symptom.
    _, frequencies = printed("explain").split("Frequency")
    assert ("15% (12/80)" in frequencies, "17.3" in frequencies) == (True, False)
    assert re.search(r"pulmonary embolism .*Syncope: ", printed("diseases"))


def test_the_curation(follow, tmp_path):
    printed = follow("curation.md")
    assert "new: 1, more_specific: 0, contradicted: 0, confirmed: 1" in printed("--limit 20")
    assert "symptomine review" in printed("--web")
    [row] = [line for line in (tmp_path / "pompe.hpoa").read_text().splitlines() if "OMIM" in line]
    assert row.split("\t")[3:6] == ["HP:0001324", "PMID:39523364", "PCS"]
    assert "AN  - 39523364" in (tmp_path / "pompe.ris").read_text()
    assert "changed: 0" in printed("--group changed")


def test_the_table(follow, tmp_path):
    follow("differential.md")
    assert "1 unknown, 1 ambiguous" in follow("table.md")("symptoms.xlsx")
    rows = [json.loads(line) for line in (tmp_path / "symptoms.jsonl").read_text().splitlines()]
    assert [row["frequency_n"] for row in rows if row["symptom"] == "Syncope"] == [12]
    assert "Syncope" in (tmp_path / "symptoms.csv").read_text("utf-8")
