import io
import json
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from stand_ins import Services, genetics_xml, topics_xml

from symptomine.acquisition import reference_pages
from symptomine.literature.formats.medlineplus import read_pages
from symptomine.literature.services import connection, medlineplus

SUMMARY = """<h3>What is gout?</h3><p>Gout is a <a href="x">joint</a> disease. Its symptoms
    include:</p><ul><li>Fever</li><li><p>Joint swelling</p></li></ul><p>Rest helps.</p>"""
GOUT = "https://medlineplus.gov/gout.html"
GENETICS = "https://medlineplus.gov/genetics/condition/gout/"
PAPER = {"pmid": 1, "title": "Gout", "abstract": "Gout causes nausea.", "year": 2001}


@pytest.fixture
def services(monkeypatch):
    monkeypatch.setattr(connection, "FIRST_BACKOFF", 0.01)
    monkeypatch.setattr(medlineplus, "_PER_SECOND", 1000)
    with Services([PAPER]) as server:
        server.topics = [("Gout Medicines", "<p>Some cause a rash.</p>"), ("Gout", SUMMARY)]
        server.conditions = [("Gout", "Gout causes <html:i>kidney stones</html:i>.")]
        for name, value in (server.environment() | {"NCBI_API_KEY": "k"}).items():
            monkeypatch.setenv(name, value)
        yield server
        server.medlineplus_answers.set()
        server.shutdown()


@pytest.fixture
def do(run, services):
    return lambda *arguments: json.loads(run(*arguments, "--json").stdout)


def quoted(do, source="reference"):
    lines = do("find", "gout", "--source", source)["symptoms"]
    return {line["name"]: line["evidence"][0]["document"] for line in lines}


def test_a_disease_brings_its_own_pages_with_its_papers(do, services):
    done = do("fetch", "gout")
    assert (done["added"], done["reference_pages"], done["notes"]) == (1, [GOUT, GENETICS], [])
    assert quoted(do) == {"Fever": GOUT, "Joint swelling": GOUT, "Nephrolithiasis": GENETICS}
    services.topics = [("Gout", "<p>People who have gout often have a headache.</p>")]
    do("fetch", "gout")
    assert set(quoted(do)) == {"Headache", "Nephrolithiasis"}
    assert sum("ghr-summaries" in path for path, _ in services.requests) == 1


def test_a_page_is_found_by_its_id_or_its_other_name(do, services):
    services.topics = [
        ("Tall Folk", "<p>Text.</p>", "<also-called>Marfan's syndrome</also-called>")
    ]
    omim = "<db-key-list><db-key><db>OMIM</db><key>154700</key></db-key></db-key-list>"
    services.conditions.append(("Long limbs", "Text.", omim))
    pages = do("fetch", "Marfan syndrome")["reference_pages"]
    assert [page.split("/")[3] for page in pages] == ["tallfolk.html", "genetics"]
    assert "reference_pages" not in do("fetch", "mumps")


@pytest.mark.parametrize("fault", [(503, ""), (200, "<html>Down for upkeep</html>"), None])
def test_an_outage_at_medlineplus_does_not_stop_the_papers(run, services, monkeypatch, fault):
    if fault:
        services.faults = [("/mplus/", *fault, {})] * 4
    else:
        services.medlineplus_answers.clear()
        monkeypatch.setattr(reference_pages, "_SECONDS_AFTER_PAPERS", 0.05)
    done = run("fetch", "gout")
    assert (done.returncode, done.stdout[:7], "MedlinePlus" in done.stderr) == (0, "1 added", True)


@pytest.mark.parametrize("service", ["pubmed", "europepmc"])
def test_the_genereviews_chapter_comes_first(do, services, service):
    chapter = PAPER | {"book": "GeneReviews"}
    services.papers += [chapter | {"pmid": 2, "title": "Kidney disease"}, chapter | {"pmid": 3}]
    do("fetch", "gout", "--max-papers", 1, "--service", service)
    assert quoted(do, "literature") == {"Nausea": "PMID:3"}


def test_a_failed_search_for_the_chapter_does_not_stop_the_papers(do, services):
    services.faults = [("esearch", 503, "", {})]
    done = do("fetch", "gout", "--service", "europepmc")
    assert (done["added"], "GeneReviews" in done["notes"][0]) == (1, True)


def test_all_pages_come_from_the_newest_files(do, run, services):
    assert do("fetch", "--reference")["added"] == 3
    # With no page that lists the files, the last days' names are tried.
    services.faults = [("xml.html", 404, "", {}), ("ghr-summaries", 404, "", {})]
    services.files[f"/mplus/xml/mplus_topics_{date.today()}.xml"] = topics_xml([("Mumps", "Text.")])
    services.faults.append(("/mplus/xml/", 403, "", {}))
    done = run("fetch", "--reference")
    assert (done.returncode, done.stdout[:7]) == (1, "1 added")
    assert "genetics summaries are missing" in done.stderr
    assert "takes no query" in run("fetch", "gout", "--reference").stderr


def test_a_fetched_page_takes_the_place_of_a_packs_citation(do, run, tmp_path):
    page = {"id": GOUT, "title": "Gout", "text": "Gout is characterized by fever."}
    (tmp_path / "page.json").write_text(json.dumps(page))
    run("ingest", "page.json", "--source", "reference", index="other")
    run("pack", "build", "--output", "pages.pack", index="other")
    run("pack", "add", "pages.pack")

    def fever():
        [line] = (x for x in do("find", "gout")["symptoms"] if x["name"] == "Fever")
        return [[each["document"] for each in line.get(key, [])] for key in ("cited", "evidence")]

    assert fever() == [[GOUT], []]
    do("fetch", "gout")
    assert fever() == [[], [GOUT]]


def test_a_list_keeps_its_lines_and_spanish_topics_are_left_out():
    xml = topics_xml([("Gota", "<p>Duele.</p>"), ("Gout", SUMMARY)]).replace(
        "English", "Spanish", 1
    )
    [page] = read_pages(io.BytesIO(xml.encode()))
    assert page.document.abstract == (
        "What is gout?\n\nGout is a joint disease. Its symptoms include:\n- Fever\n"
        "- Joint swelling\n\nRest helps."
    )


@given(st.sampled_from([topics_xml([("Gout", SUMMARY)]), genetics_xml([("A", "B")])]), st.data())
def test_a_damaged_file_gives_pages_or_a_value_error(xml, data):
    start = data.draw(st.integers(0, len(xml)))
    damaged = xml[:start].encode() + data.draw(st.binary(max_size=3)) + xml[start + 4 :].encode()
    with suppress(ValueError):
        assert all(page.document.abstract for page in read_pages(io.BytesIO(damaged)))
