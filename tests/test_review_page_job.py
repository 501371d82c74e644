"""A curator's whole job on the review page, in a real Chromium, with a server of its own."""

from hashlib import sha256

from desk import Desk, serving
from filelock import FileLock
from playwright.sync_api import expect
from stand_ins import Services

from symptomine.opening import open_index
from symptomine.settings import Settings
from symptomine.store.analysis import analysis_of


def test_the_whole_job_from_an_empty_index_to_a_file(browser_context, home, tmp_path, vocabulary):
    abstracts = [
        "Pompe disease is characterized by headache, muscle weakness and rash.",
        "Muscle weakness occurred in 12 of 80 patients with Pompe disease.",
        "Patients with Pompe disease present with headache and vertigo.",
        "Pompe disease is characterized by macroglossia and hypotonia.",
    ]
    services = Services(
        {"pmid": n, "title": "Pompe disease", "abstract": text, "year": 2020}
        for n, text in enumerate(abstracts, 1)
    )
    # The set-up waits for this lock, as it would for another process that is at work on it.
    lock = FileLock(home / "cache" / f"{sha256(str(tmp_path).encode()).hexdigest()[:12]}.lock")
    lock.acquire()
    with serving(tmp_path, services, "https://orcid.org/0000-0002-1825-0097") as url:
        desk = Desk(page := browser_context.new_page(), url)
        page.goto(url)
        expect(page.locator("#progress")).to_contain_text("Setting up the index")
        # Reading the built-in definitions would take half a minute, so they are marked as read.
        index = open_index(Settings(index=tmp_path))
        index.set_setting("definitions", analysis_of(index, vocabulary).version)
        lock.release()
        desk.wait()
        desk.search("Pompe disease")
        desk.click("Fetch papers", page)
        expect(desk.status).to_contain_text("4 papers added")
        expect(page.locator(".row .name").first).to_have_text("Headache")
        desk.press("a")
        desk.click(desk.row("Skin rash"))
        desk.press("r")
        expect(page.locator(".done")).to_have_text("2 of 3 decided")
        desk.follow("Confirmed")
        desk.click(desk.row("Muscle weakness"))
        desk.click("Correct…", desk.card("frequencies", "12/80"))
        page.get_by_label("Patients").fill("81/80")
        desk.click("Accept as corrected", page)
        expect(page.get_by_role("alert")).to_contain_text("is not a count")
        page.get_by_label("Patients").fill("12/78")
        page.get_by_label("Onset").select_option(label="Adult onset")
        page.get_by_label("Sex").select_option(label="Male only")
        page.locator(".terms button", has_text="Proximal muscle weakness").first.click()
        desk.click("Accept as corrected", page)
        desk.follow("File")
        desk.follow("ORPHA:365")
        with page.expect_download() as download:
            desk.click("Download phenotype.hpoa", page)
        lines = download.value.path().read_text("utf-8").splitlines()
        page.close()
    services.shutdown()
    _, *rows = (line.split("\t") for line in lines if not line.startswith("#"))
    assert sorted((row[0], row[3], set(row[4].split(";")), *row[5:9]) for row in rows) == [
        ("ORPHA:365", "HP:0002315", {"PMID:1", "PMID:3"}, "TAS", "", "", ""),
        ("ORPHA:365", "HP:0003701", {"PMID:2"}, "PCS", "HP:0003581", "12/78", "MALE"),
    ]
    assert all(";ORCID:0000-0002-1825-0097[" in row[11] for row in rows)
