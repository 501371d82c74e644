"""The review page, in a real Chromium. The tests share one browser and one server."""

import json
import re

import httpx
import pytest
from desk import Desk, serving
from playwright.sync_api import expect
from stand_ins import Services

from symptomine.acquisition.ingest import ingest
from symptomine.curation.reviewing import settle
from symptomine.literature.document import Document
from symptomine.progress import silent
from symptomine.queries.catalogue import TOOLS
from symptomine.settings import Settings
from symptomine.store.reviews import in_force

MARKUP = "😀 <img src=x onerror=\"document.title='run'\"> Gout is characterized by joint pain."
COUNTED = "Joint pain occurred in 30 of 40 patients with gout."
NIGHTLY = "Patients with gout present with nocturnal joint pain."
TEXTS = [
    MARKUP,
    f"Gout is characterized by joint pain. {COUNTED} {NIGHTLY} The clinic has since closed.",
    "Joint pain occurred in 12 of 80 patients with gout.",
    *[f"Patients with gout present with {name}." for name in ("fever", "rash", "nausea")] * 2,
    *["Gout is characterized by joint pain and erythema."] * 22,
    "Patients with gout present with velvet toe.",
    "Gout is characterized by headache and vomiting.",
    "We observed that gout does not cause headache.",
    "Asthma is characterized by wheezing, cough and fever.",
    *["Asthma is characterized by wheezing and cough."] * 11,
]
ARTHRALGIA, FEVER, RASH, NAUSEA = "HP:0002829", "HP:0001945", "HP:0000988", "HP:0002018"
TABLE = """Table 1. Clinical features of the patients with sarcoidosis
| Feature | n/N (%) |
| --- | --- |
| Cough | 32/40 (80) |
| Fatigue | 20/40 (50) |
| Headache | 0/40 (0) |"""
CITED = {"pmid": 90, "title": "A study", "abstract": "Migraine is characterized by photophobia."}


@pytest.fixture(scope="module")
def services():
    services = Services([CITED])
    yield services
    services.shutdown()


@pytest.fixture(scope="module")
def own(tmp_path_factory, without_definitions):
    library = without_definitions(Settings(index=tmp_path_factory.mktemp("page")))
    papers = [Document(f"PMID:{n}", "A study", text, year=1990) for n, text in enumerate(TEXTS, 1)]
    papers.append(Document("PMID:80", "Sarcoidosis", "We studied 40 patients.", body=TABLE))
    ingest(library.index, library.vocabulary, papers)
    return library


@pytest.fixture(scope="module")
def url(own, services):
    with serving(own.settings.index, services) as url:
        yield url


@pytest.fixture
def desk(browser_context, url, own):
    page, faults, requests = browser_context.new_page(), [], []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: requests.append(request.url))
    yield Desk(page, url)
    page.close()
    settle(own, [review.id for review in own.reviews], "undone", "Ann", silent)
    assert faults == []
    assert all(request.startswith("http://127.0.0.1:") for request in requests)


@pytest.fixture
def decided(own):
    def decided(*fields):
        fields = fields or ("decision", "symptom")
        return [tuple(getattr(r, name) for name in fields) for r in in_force(own.reviews)]

    return decided


@pytest.fixture
def proposals(own, ask):
    asked = {"decision": "reject", "disease": "gout", "note": "<b>Incidental</b>"}
    return [ask("record_review", own, symptom=s, **asked)["review"]["id"] for s in (RASH, NAUSEA)]


def statuses(own, ids):
    return [review.status for review in own.reviews if review.id in ids]


def test_a_reason_and_enter_leave_the_clicked_symptom_to_be_rejected(desk, decided):
    desk.open(disease="gout")
    desk.click(desk.row("Nausea"))
    desk.page.get_by_label("Reason").fill("From a drug")
    desk.press("Enter")
    desk.click("Reject")
    assert decided("decision", "symptom", "note") == [("reject", NAUSEA, "From a drug")]
    expect(desk.pane).to_contain_text("Rejected by Ann")


def test_nothing_is_decided_while_the_clicked_symptom_is_loading(desk, decided):
    desk.open(disease="gout", finding=FEVER)
    with desk.replies_held("finding"):
        desk.row("Nausea").click()
        desk.button("Reject").click()
        desk.page.keyboard.press("r")
        expect(desk.status).to_contain_text("nothing was decided")
    assert decided() == []
    desk.click("Reject")
    assert decided() == [("reject", NAUSEA)]


def test_a_frequency_or_a_condition_is_decided_by_its_own_sentence(desk, decided):
    desk.open(disease="gout", finding=ARTHRALGIA)
    desk.click("Accept", desk.card("frequencies", "30/40"))
    desk.click("Reject", desk.card("frequencies", "12/80"))
    desk.click("Reject", desk.card("conditions", "Nocturnal"))
    assert decided("decision", "subject", "detail", "text") == [
        ("accept", "frequency", "30/40", COUNTED),
        ("reject", "frequency", "12/80", TEXTS[2]),
        ("reject", "condition", "nocturnal", NIGHTLY),
    ]
    expect(desk.page.locator(".study.rejected")).to_contain_text("15% (12/80)")
    expect(desk.page.locator(".supports .card.reject")).to_have_count(0)
    desk.follow("File")
    expect(desk.page.locator("tbody tr")).to_have_text([re.compile("PMID:2PCS30/40")])


def test_a_double_click_is_one_decision(desk, own, decided, proposals):
    before = len(own.reviews)
    desk.open(disease="gout", finding=FEVER)
    # The page has caught up between the two clicks, as it may have on a fast machine.
    for name in ("Reject", "Confirm"):
        desk.button(name).hover()
        for count in (1, 2):
            desk.page.mouse.down(click_count=count)
            desk.page.mouse.up(click_count=count)
            desk.wait()
        desk.follow("Reviews")
    assert decided() == [("reject", FEVER), ("reject", RASH)]
    assert (len(own.reviews), statuses(own, proposals)) == (before + 1, ["confirmed", "proposed"])


def test_u_takes_back_the_proposal_that_was_just_decided(desk, own, proposals):
    desk.open(view="reviews")
    desk.press("a", "u")
    assert statuses(own, proposals) == ["undone", "proposed"]
    desk.press(".", "r", "u", "u")
    assert statuses(own, proposals) == ["undone", "proposed"]
    expect(desk.status).to_contain_text("nothing in this tab that is left to undo")


def test_accepting_twice_and_undoing_leaves_it_undecided(desk, decided):
    desk.open(disease="gout", finding=FEVER)
    desk.click("Accept")
    desk.click("Accept")
    desk.click("Undo", desk.pane)
    assert decided() == []
    expect(desk.row("Fever").get_by_role("img")).to_have_accessible_name("undecided")
    desk.press("a", "r", "u")
    assert decided() == [("accept", FEVER)]
    expect(desk.status).to_contain_text("An earlier decision stands again")


def test_a_proposal_shows_its_evidence_and_keeps_each_reason_with_its_author(
    desk, own, ask, proposals
):
    desk.open(view="reviews")
    for shown in ("An assistant proposed this", "<b>Incidental</b>", "present with rash."):
        expect(desk.pane).to_contain_text(shown)
    desk.page.get_by_label("Reason").fill("I read both papers")
    desk.click("Confirm")
    desk.follow("Next")
    desk.click("Confirm")
    pairs = (ask("explain_association", own, disease="gout", symptom=s) for s in (RASH, NAUSEA))
    assert [(pair["review"]["by"], pair["review"]["note"]) for pair in pairs] == [
        ("Ann", "I read both papers"),
        ("Ann", "assistant wrote: <b>Incidental</b>"),
    ]


def test_a_proposal_that_comes_while_the_page_is_open_is_shown(desk, own, ask):
    desk.open(disease="gout", finding=FEVER)
    ask("record_review", own, decision="accept", disease="gout", symptom="nausea")
    desk.click(desk.row("Nausea"))
    expect(desk.page.locator(".badge")).to_have_text("1")
    desk.follow("Open it")
    expect(desk.pane.locator("h2")).to_contain_text("Accept Nausea in gout")


def test_a_reason_stays_with_what_it_was_typed_for(desk, decided):
    desk.open(disease="gout", finding=FEVER)
    desk.page.get_by_label("Reason").fill("For gout only")
    desk.search("asthma")
    desk.click("Accept")
    assert decided("disease", "note") == [("MONDO:0004979", None)]


def test_a_symptom_whose_only_clear_quote_is_rejected_can_still_be_read(desk, own, ask):
    desk.open(disease="gout", finding="HP:0002315")
    desk.click("Reject", desk.card("supports", "headache and vomiting"))
    listed = ask("find_symptoms", own, disease="gout", source="literature", limit=50)["symptoms"]
    assert "Headache" not in [symptom["name"] for symptom in listed]
    desk.page.reload()
    expect(desk.row("Headache")).to_have_attribute("aria-current", "true")
    expect(desk.pane).to_contain_text("We observed that gout does not cause headache.")
    expect(desk.card("supports", "vomiting")).to_contain_text("Rejected by Ann")


def test_every_quote_is_shown_as_text_with_its_abstract(desk):
    desk.open(disease="gout", finding=ARTHRALGIA)
    expect(desk.page.locator(".supports .card")).to_have_count(20)
    desk.follow("Show all 25")
    expect(desk.page.locator(".supports .card")).to_have_count(25)
    quote = desk.card("supports", "onerror")
    expect(quote.locator("blockquote")).to_have_text(MARKUP)
    expect(quote.locator("mark")).to_have_text(["characterized by", "joint pain"])
    expect(quote.get_by_role("link")).to_have_attribute(
        "href", "https://pubmed.ncbi.nlm.nih.gov/1/"
    )
    assert (desk.page.locator("img").count(), "run" in desk.page.title()) == (0, False)
    desk.click("Show in context", figure := desk.card("frequencies", "30/40"))
    expect(figure.locator(".passage .text")).to_have_text(TEXTS[1])
    expect(figure.locator(".passage mark")).to_have_text(COUNTED)
    track, dot = (desk.page.locator(name).nth(1).bounding_box() for name in (".track", ".dot"))
    middle = dot["x"] + dot["width"] / 2
    assert (middle - track["x"]) / track["width"] == pytest.approx(0.75, abs=0.01)


def test_a_tables_row_is_shown_in_its_table_and_gives_its_count(desk):
    desk.open(disease="sarcoidosis", finding="fatigue")
    desk.click("Show Table 1", row := desk.card("supports", "20/40"))
    expect(row.locator("th")).to_have_text(["Feature", "n/N (%)"])
    expect(row.locator("td mark")).to_have_text(["Fatigue", "20/40 (50)"])
    desk.click("Accept", row)
    expect(desk.page.locator(".rows tbody")).to_contain_text("PMID:80PCS20/40")
    desk.open(disease="sarcoidosis", finding="headache")
    desk.click("Accept", desk.card("negated", "0/40"))
    desk.follow("File")
    expect(desk.page.locator("tbody tr")).to_contain_text(["PCS0/40", "PCS20/40"])


def test_a_paper_is_rejected_for_every_finding_of_the_disease(desk, own, ask, decided):
    desk.open(disease="gout", finding="vomiting")
    desk.click("Reject paper", desk.card("supports", "vomiting"))
    assert decided("subject", "document") == [("paper", "PMID:33")]
    desk.open(disease="gout", finding="headache")
    quote = desk.card("supports", "vomiting")
    expect(quote).to_contain_text("Paper rejected by Ann")
    expect(desk.button("Accept", quote)).to_be_disabled()
    desk.click("Undo", quote)
    assert decided() == []


def test_the_keyboard_alone_reaches_quotes_and_corrections(desk, decided):
    desk.open(disease="gout", finding=FEVER)
    desk.press("k", "j", "l", "j", "n")
    desk.page.keyboard.type("a rare reason")
    desk.press("Enter", "r", "h", "c")
    desk.page.keyboard.type("recurrent fever")
    expect(desk.page.locator(".terms button").first).to_contain_text("Recurrent fever")
    desk.press("Enter", "Enter")
    desk.page.get_by_label("Why").press("Enter")
    expect(desk.pane).to_contain_text("Stored as Recurrent fever HP:0001954")
    assert decided("decision", "symptom", "document", "note") == [
        ("reject", FEVER, "PMID:7", "a rare reason"),
        ("accept", FEVER, None, None),
    ]
    desk.press("a")
    assert decided("correction")[-1][0].hpo_id == "HP:0001954"


def test_reload_back_and_a_second_tab_show_the_same(desk, browser_context):
    desk.open(disease="gout", finding=FEVER)
    desk.click(desk.row("Nausea"))
    second = Desk(browser_context.new_page(), "")
    second.page.goto(desk.page.url)
    expect(second.pane.locator("h2")).to_contain_text("Nausea")
    second.page.get_by_label("Reason").fill("Half typed")
    desk.click("Accept")
    expect(second.pane).to_contain_text("Accepted by Ann")
    expect(second.page.get_by_label("Reason")).to_have_value("Half typed")
    second.page.close()
    desk.page.reload()
    desk.wait()
    desk.press("u")
    expect(desk.status).to_contain_text("Undone")
    desk.page.go_back()
    expect(desk.pane.locator("h2")).to_contain_text("Fever")


@pytest.mark.parametrize(("typed", "choice"), [("astma", "Asthma"), ("PE", "Pulmonary embolism")])
def test_a_wrong_name_gives_choices_to_click(desk, typed, choice):
    desk.open(disease=typed)
    desk.follow(choice)
    expect(desk.page.locator(".list h2")).to_have_text(choice)


def test_a_packs_papers_are_fetched_only_when_asked_for(desk, own, run, services, tmp_path):
    (tmp_path / "cited.json").write_text(json.dumps(CITED))
    run("pack", "build", "cited.json", "-o", "cited.pack")
    assert run("pack", "add", "cited.pack", index=own.settings.index).returncode == 0
    desk.open(disease="migraine")
    expect(desk.row("Photophobia")).to_contain_text("not fetched")
    expect(desk.button("Accept")).to_be_disabled()
    assert services.fetched() == []
    desk.click("Fetch 1 cited paper", desk.pane)
    expect(desk.card("supports", CITED["abstract"])).to_be_visible()
    expect(desk.button("Accept")).to_be_enabled()


def test_what_only_a_packs_reference_page_gives_is_kept_out_of_new(desk, own, run, tmp_path):
    text = "Migraine is characterized by phonophobia."
    page = {"id": "https://example.org/migraine", "title": "Migraine", "text": text}
    (tmp_path / "page.json").write_text(json.dumps(page))
    run("pack", "build", "page.json", "--source", "reference", "-o", "page.pack")
    assert run("pack", "add", "page.pack", index=own.settings.index).returncode == 0
    desk.open(disease="migraine", group="new")
    expect(desk.row("Phonophobia")).to_have_count(0)
    desk.follow("No paper")
    expect(desk.row("Phonophobia")).to_be_visible()


def test_new_terms_and_patterns_are_decided(desk):
    desk.open(view="patterns")
    expect(desk.page.locator("main")).to_contain_text("present with SYMPTOM")
    desk.click("Reject", term := desk.page.locator(".card", has_text="velvet toe").first)
    expect(term).to_contain_text("Rejected by Ann")
    desk.follow("Reviews")
    expect(desk.pane).to_contain_text("Patients with gout present with velvet toe.")


def test_findings_are_listed_by_role_and_two_diseases_side_by_side(desk):
    desk.open(view="symptoms", disease="gout")
    noticed = desk.page.locator(".columns section", has_text="What the patient notices")
    noticed.locator("summary", has_text="Nausea").click()
    expect(noticed.get_by_text("Patients with gout present with nausea.")).to_be_visible()
    desk.follow("Compare")
    desk.page.keyboard.type("astma")
    desk.press("Enter")
    desk.follow("Asthma")
    favoured = desk.page.locator(".columns section", has_text="Favours asthma")
    expect(favoured.locator("summary", has_text="Wheezing")).to_contain_text("12 vs 0")


def test_a_pasted_case_outlives_a_reload_and_stays_out_of_the_address(desk):
    desk.open(view="case")
    desk.page.get_by_label("The case").fill("A 30-year-old woman with wheezing and cough. No rash.")
    desk.click("Find diseases", desk.page)
    desk.page.reload()
    expect(desk.page.locator(".source", has_text="Absent")).to_contain_text("Skin rash")
    asthma = desk.page.locator(
        ".card", has=desk.page.get_by_role("link", name="Asthma", exact=True)
    )
    asthma.get_by_text("Sources").click()
    expect(asthma.locator("blockquote").first).to_contain_text("Asthma is characterized by")
    assert "wheez" not in desk.page.url


def test_every_view_fits_a_phone_and_names_no_tool(desk):
    desk.page.set_viewport_size({"width": 390, "height": 844})
    desk.page.emulate_media(color_scheme="dark")
    for address in (
        {},
        {"disease": "asthma"},
        {"disease": "gout", "finding": ARTHRALGIA},
        {"disease": "gout", "finding": "no such thing"},
        {"disease": "gout", "view": "file", "only": "all"},
        {"disease": "asthma", "view": "symptoms"},
        {"disease": "asthma", "view": "compare", "second": "gout"},
        {"disease": "asthma", "view": "compare", "second": "allergic asthma"},
        {"view": "case"},
        {"disease": "cough up blood", "view": "symptoms"},
    ):
        desk.open(**address)
        assert desk.page.evaluate("() => document.documentElement.scrollWidth") <= 390
        assert not re.search(f"`|{'|'.join(TOOLS)}", desk.page.locator("main").inner_text())
    background = desk.page.evaluate("() => getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", background))) < 64


def test_another_site_or_program_cannot_post(url, own):
    base, key = url.split("#")
    review, right = {"decision": "reject", "disease": "gout", "symptom": "rash"}, f"Bearer {key}"
    before = own.reviews

    def post(action="decide", **headers):
        return httpx.post(f"{base}api/{action}", json=review, headers=headers, trust_env=False)

    assert post().status_code == post(authorization="Bearer wrong").status_code == 401
    assert post("fetch").status_code == post("progress").status_code == 401
    assert post(authorization=right, origin="http://127.0.0.1:1").status_code == 403
    assert post(authorization=right, host="evil.example").status_code == 421
    assert post("record_review", authorization=right).status_code == 404
    assert post("passage", authorization=right).status_code == 400
    assert own.reviews == before
    front = httpx.get(base, trust_env=False)
    assert "frame-ancestors 'none'" in front.headers["content-security-policy"]
    assert key not in front.text
    assert post(authorization=right).json()[0]["in_force"]
