import json
import textwrap

import pytest
from fpdf import FPDF
from hypothesis import given, settings
from hypothesis import strategies as st

from symptomine.acquisition.ingest import ingest
from symptomine.literature.document import Broken, Document
from symptomine.literature.editions import letters_of
from symptomine.literature.files import read_records
from symptomine.store.sqlite.index import SqliteIndex

TITLE = "Gout among the sailors of one harbour town: a survey"
GOUT = (
    "Gout was common among the sailors who came to the harbour clinic over these years, and most "
    "of them had swelling of the great toe, which kept them from their work for weeks at a time."
)
MUMPS = (
    "Mumps went round the ships in the same years, and the men who caught it had fever and a sore "
    "neck, but all of them were back on the deck before the end of the month."
)
OWN, CITED = "10.1000/sea.2011.4", "10.1000/other.1999.7"


def at(x, y, lines, size=10, leading=1.2):
    """Place lines, or wrap a text to the width of a column."""
    lines = textwrap.wrap(lines, 48) if isinstance(lines, str) else lines
    return [(x, y + n * leading * size, size, line) for n, line in enumerate(lines)]


def heading(y=100):
    return at(50, y, [TITLE], 17) + at(50, y + 25, ["Ann Roe, Bob Doe"], 11)


FIRST_PAGE = heading() + at(50, 160, GOUT) + at(310, 160, MUMPS)


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pdfs")

    def save(*pages, title=""):
        pdf = FPDF(unit="pt")
        pdf.set_title(title)
        for page in pages:
            pdf.add_page()
            # Drawn row by row across the columns, the text's own order is of no help.
            for x, y, size, text in sorted(page, key=lambda line: (line[1], line[0])):
                pdf.set_font("helvetica", size=size)
                pdf.text(x, y, text)
        pdf.output(folder / "paper.pdf")
        return folder / "paper.pdf"

    return save


@pytest.fixture(scope="module")
def read(save):
    def read(*pages, **metadata):
        read.left_out = []
        [paper] = read_records([save(*pages, **metadata)], None, read.left_out.append)
        return paper

    return read


@settings(max_examples=25)
@given(st.integers(288, 330), st.integers(-40, 40), st.sampled_from([1.1, 1.3, 2.0]))
def test_each_column_is_read_by_itself(read, x, offset, leading):
    columns = at(50, 200, GOUT, leading=leading) + at(x, 200 + offset, MUMPS, leading=leading)
    assert read(heading() + columns).body.endswith(f"{GOUT}\n\n{MUMPS}")


def test_columns_stay_apart_under_a_centred_line_and_behind_a_watermark(read):
    cells = at(50, 160, ["Rash", "Cough"]) + at(120, 160, ["0/40", "2/40"]) + at(50, 190, GOUT)
    under_a_line = at(150, 145, ["The sailors and their toes, year by year"]) + cells
    assert MUMPS in read(heading() + under_a_line + at(310, 160, MUMPS)).body
    assert MUMPS in read(FIRST_PAGE + at(230, 190, ["DRAFT"], 44)).body


@pytest.mark.parametrize("x", [25, 35, 560])
def test_line_numbers_go_and_broken_words_are_joined(read, x):
    lines = [
        "The sailors who came to us all had thrombo-",
        "cytopenia, and of these men there were",
    ]
    lines += ["12 who had a fever as well, with late-", "onset swelling of the toe."]
    paper = read(heading() + at(50, 160, lines) + at(x, 160, ["41", "42", "43", "44"]))
    assert paper.body.endswith(
        "had thrombocytopenia, and of these men there were 12 who had a fever as well, with "
        "late-onset swelling of the toe."
    )


def test_a_sentence_runs_on_past_a_footnote_a_running_head_and_a_caption(read):
    lines, foot = textwrap.wrap(GOUT, 48), at(50, 780, ["Paid for by the harbour board."], 7)
    caption = at(50, 100, ["Figure 1. The toe of the oldest sailor on the ship"])
    pages = [heading() + at(50, 700, lines[:2]) + foot, caption + at(50, 160, lines[2:])]
    paper = read(*(p + at(50, 30, [f"Sea Med 2011;3:{n}"], 8) for n, p in enumerate(pages, 9)))
    assert (GOUT in paper.body, "Sea Med" in paper.body, paper.year) == (True, False, 2011)


def test_a_raised_citation_number_stays_raised(read):
    page = heading() + at(50, 160, ["They had fever"]) + at(117, 156, ["12"], 6)
    assert "fever¹²" in read(page + at(50, 172, GOUT)).body


@pytest.mark.parametrize("caption", [[], ["Table 1. Findings in other diseases"]])
def test_a_table_is_left_out_and_reported(read, caption):
    cells = at(50, 320, ["Finding", "Rash", "Cough"]) + at(200, 320, ["Men", "0/40", "2/40"])
    paper = read(FIRST_PAGE + at(50, 300, caption) + cells + at(50, 400, "We saw no more of them."))
    assert ("Rash" in paper.body, "no more" in paper.body) == (False, True)
    assert ("tables" in str(*read.left_out), "Table 1" in str(*read.left_out)) == (
        True,
        any(caption),
    )


def test_prose_in_a_tables_cells_is_left_out_too(read):
    table = at(50, 300, ["Table 2 Other diseases"], 8) + at(50, 320, ["Mumps"], 8)
    body = at(50, 160, GOUT) + at(50, 500, GOUT.replace("Gout", "It"))
    paper = read(heading() + table + at(150, 320, MUMPS, 8) + body)
    assert ("sore neck" in paper.body, paper.body.count("great toe")) == (False, 2)


def test_a_page_with_no_text_is_reported_by_the_command(run, save):
    done = run("ingest", save(FIRST_PAGE, []))
    assert (done.returncode, "left out page 2, with no text layer" in done.stderr) == (0, True)


def test_the_articles_before_and_after_are_left_out(read):
    references = ["References", "1. Poe AB. Ships. Sea Med 1999;1:2-3.", f"DOI: {CITED}"]
    before = at(50, 60, MUMPS[6:]) + at(310, 60, references)
    first = before + heading(300) + at(50, 360, GOUT) + at(310, 360, GOUT.replace("Gout", "It"))
    after = at(50, 300, ["Mumps on the ships of the line"], 17) + at(
        50, 325, ["Cy Poe, Di Low"], 11
    )
    paper = read(first, at(50, 60, "We thank the sailors.") + after + at(50, 360, MUMPS))
    assert (paper.title, paper.doi, "neck" in paper.body) == (TITLE, "", False)
    assert (GOUT in paper.body, "thank" in paper.body) == (True, True)
    assert "other articles" in str(*read.left_out)


@pytest.mark.parametrize(
    ("above", "stated"),
    [
        (at(50, 50, ["Journal of Medicine at Sea"], 24), ""),
        (at(50, 50, ["Sea Medicine"], 20), "Sea Medicine"),
        (at(50, 50, ["C A S E  R E P O R T"], 22), "sea-2011-4.indd"),
        (at(50, 80, ["Case Report"], 17), TITLE[:30]),
    ],
)
def test_the_title_is_no_banner_and_no_junk_from_the_metadata(read, above, stated):
    assert read(above + FIRST_PAGE, title=stated).title == TITLE


@pytest.mark.parametrize(
    ("notes", "doi"),
    [
        ([f"Published online 4 May 2011 (www.sea.example). DOI {OWN}"], OWN),
        (["Sea Med 3, 4-9; https://doi.org/10.1000/", "sea.2011.4."], OWN),
        ([f"doi:{OWN}.g001"], OWN),
        ([f"DOI: {OWN}", f"See also the editorial, doi:{CITED}"], OWN),
        ([f"Citation: Roe A, Doe B (2011) X-linked gout. Sea Med 3:4. doi:{OWN}"], OWN),
        ([f"The original article can be found at https://doi.org/{CITED}"], ""),
        ([f"1. Poe AB, Low C. Ships. Sea Med 1999;1:2-3. doi:{CITED}"], ""),
        (["References", f"Harbour Board. Ships. doi:{CITED}"], ""),
        ([f"Part of this work has been shown before (doi:{CITED})."], ""),
        (["Data: doi:10.5061/dryad.12ab"], ""),
        ([f"doi:{OWN}", f"doi:{CITED}"], ""),
    ],
)
def test_the_doi_is_the_papers_own_or_none(read, notes, doi):
    assert read(FIRST_PAGE + at(50, 760, notes, 7)).doi == doi


def test_a_doi_in_the_running_text_is_not_the_papers(read):
    cites = at(50, 300, f"{GOUT} Poe has the same view of it, doi:{CITED}. {MUMPS}")
    assert read(FIRST_PAGE + cites, at(50, 100, [f"doi:{CITED}"], 7)).doi == ""


@pytest.mark.parametrize(
    ("notes", "year"),
    [
        (["Received 3 May 2009; accepted 4 June 2010; published online 5 May 2011"], 2011),
        (["Published online: 9 December 2010", "© The Authors 2010", "Sea Med (2011) 3:4-9"], 2011),
        (["Downloaded on 4 May 2023", "Copyright © 2011 Sea Press"], 2011),
        (["Received 3 May 2009", "Harbour Clinic, 2010 Dock Road"], None),
    ],
)
def test_the_year_is_that_of_publication(read, notes, year):
    assert read(FIRST_PAGE + at(50, 760, notes, 7)).year == year


def stored(folder, vocabulary, records):
    index = SqliteIndex(folder)
    ingest(index, vocabulary, records, workers=1)
    return list(index.documents())


@pytest.mark.parametrize("is_pdf_first", [True, False])
@pytest.mark.parametrize(
    ("note", "abstract"), [(f"doi:{OWN}", GOUT), (f"doi:{OWN}", ""), ("© 2010 Sea Press", GOUT)]
)
def test_a_pdf_and_its_record_are_one_paper(
    read, tmp_path, vocabulary, note, abstract, is_pdf_first
):
    pdf = read(FIRST_PAGE + at(50, 760, [note], 7))
    record = Document("PMID:7", f"{TITLE}.", abstract, year=2011, journal="Sea Med", doi=OWN)
    [paper] = stored(tmp_path, vocabulary, [pdf, record] if is_pdf_first else [record, pdf])
    assert (paper.id, paper.title, paper.year) == ("PMID:7", record.title, 2011)
    assert (paper.journal, paper.body) == ("Sea Med", pdf.body)


def test_another_paper_with_the_same_title_stays_apart(read, tmp_path, vocabulary):
    pdf = read(FIRST_PAGE + at(50, 760, ["© 2011 Sea Press"], 7))
    other = Document("PMID:7", TITLE, "We asked ten doctors what they eat for lunch.", year=2011)
    assert len(stored(tmp_path, vocabulary, [pdf, other])) == 2


WORDS = st.sampled_from(["Table 1", "-", "a-", "12", "References", "·", "A", GOUT[:40], OWN, TITLE])
PLACED = st.tuples(st.integers(0, 500), st.integers(0, 120), st.sampled_from([1, 7, 10, 30]), WORDS)


@given(st.lists(st.lists(PLACED, max_size=14), min_size=1, max_size=2))
def test_any_layout_gives_a_document_or_a_report(read, pages):
    paper = read(*pages)
    assert isinstance(paper, Document) or (isinstance(paper, Broken) and "text" in paper.reason)


def test_real_pdfs_get_their_dois_titles_and_years(shared_data):
    for gold in map(json.loads, (shared_data / "gold/pdfs.jsonl").read_text("utf-8").splitlines()):
        [paper] = read_records([shared_data / "formats/pdf" / gold["file"]])
        assert (paper.doi, paper.year) == (gold["doi"].lower(), gold["year"])
        assert letters_of(paper.title) == letters_of(gold["title"])
