import csv
import gzip
import io
import json
import re

import openpyxl
import pytest
from fpdf import FPDF
from hypothesis import given
from hypothesis import strategies as st

from symptomine.acquisition.ingest import ingest
from symptomine.literature.document import Broken, Deletion, Document
from symptomine.literature.files import list_files, read_records
from symptomine.literature.markup import without_markup
from symptomine.store.sqlite.index import SqliteIndex

TITLE, ABSTRACT = "Fièvre in gout", "It rose; it fell, then it stayed."
RIS = f"TY  - JOUR\nT1  - {TITLE}\nN2  - It rose; it fell,\nthen it stayed.\nAN  - 1234567\n"
RIS += "DP  - NLM\nY1  - 2001/05/03\nER  -\n"
NBIB = f"PMID- 1234567\nDP  - 2001 May\nTI  - {TITLE}\n"
NBIB += "AB  - It rose; it fell, \n      then it stayed.\n"
CSV = f'PMID,Title,Abstract,Year\n1234567,{TITLE},"{ABSTRACT}",2001\n'
RECORD = {"PMID": 1234567, "title": TITLE, "abstract": ABSTRACT, "year": 2001}
PASSAGES = [
    {"infons": {"type": "title", "year": 2001}, "text": TITLE},
    {"infons": {"type": "abstract"}, "text": ABSTRACT},
]
TEXTS = {
    "ris": RIS,
    "nbib": NBIB,
    "nbib from a word processor": NBIB.replace("AB  - ", "AB\xa0\xa0– "),
    "csv": CSV,
    "semicolons": "My export\n\npubmed id;TITLE;abstract;year\n;;;\n"
    f'1234567.0;{TITLE};"{ABSTRACT}";2001',
    "cochrane": CSV.replace("PMID,", "PubMed ID,").replace("1234567", "PUBMED 1234567"),
    "web of science": "PT\tTI\tID\tAB\tPY\tPM\tUT\n"
    f"J\t{TITLE}\tGOUT\t{ABSTRACT}\t2001\t1234567\t\t\n",
    "json list": json.dumps([RECORD]),
    "json object": json.dumps(RECORD, indent=1),
    "json wrapper": json.dumps({"title": "Mine", "data": [1], "articles": [RECORD]}),
    "csl": json.dumps([{**RECORD, "id": "x", "year": None, "issued": {"date-parts": [[2001, 5]]}}]),
    "bioc json": json.dumps({"source": "", "documents": [{"id": "1234567", "passages": PASSAGES}]}),
}
JATS = """<!DOCTYPE article SYSTEM "absent.dtd"><article article-type="case-report"><front>
<article-meta><article-id pub-id-type="pmc">77</article-id><title-group><article-title>Gout
</article-title></title-group><abstract><sec><title>Case</title><p>One&nbsp;man.</p></sec></abstract>
</article-meta></front><body><sec><title>Results</title><p>He had fever<sup><xref ref-type="bibr">12
</xref></sup>.<fig><caption><p>His toe [<xref ref-type="bibr">3</xref>].</p></caption>
</fig></p><table><tr><td>Cell</td></tr></table>
</sec><ref-list><ref>Rash in gout.</ref></ref-list></body></article>"""
SENTENCE = "The patients whom we saw in the clinic over these years had both fever and Raynaud "
SENTENCE += "phenomenon, and most of them also had swelling of the great toe."


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formats")

    def read(content, name="any.name"):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_records([folder / name]))

    return read


def essentials(records):
    return [(d.id, d.title, d.abstract, d.year) for d in records]


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: gzip.compress(f"\n{text}\n\n".encode()),
    ],
    ids=["clean", "windows", "utf-16", "cp1252", "gzip"],
)
def test_every_format_as_people_save_it_gives_the_same_paper(read, text, save):
    assert essentials(read(save(text))) == [("PMID:1234567", TITLE, ABSTRACT, 2001)]


def test_a_workbook(read):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    sheet = book.create_sheet("Papers")
    for row in (["My papers"], [], list(RECORD), [], [1234567.0, TITLE, ABSTRACT, 2001]):
        sheet.append(row)
    book.save(saved)
    assert essentials(read(saved.getvalue())) == [("PMID:1234567", TITLE, ABSTRACT, 2001)]
    assert "damaged" in read(saved.getvalue()[:900])[0].reason


def test_a_number_is_a_pmid_only_where_its_source_says_so(read):
    assert read(RIS.replace("NLM", "EBSCOhost"))[0].id.startswith("TEXT:")
    assert read(f"id,title\n7,{TITLE}\n")[0].id.startswith("TEXT:")
    assert read(RIS.replace("NLM", "PubMed Central"))[0].id.startswith("TEXT:")
    assert read(f"Title,Abstract,PM,PubMed\n{TITLE},Text.,25,1\n")[0].id.startswith("TEXT:")
    assert read("1|t|My note\n")[0].id == "ID:1"
    passage = '<passage><infon key="type">front</infon><text>Gout</text></passage>'
    bioc = f"<collection><document><id>1234567</id>{passage}</document></collection>"
    assert read(bioc)[0].id == "PMCID:PMC1234567"
    assert essentials(read("Mine\n\n1234|t|Gout\n1234|a|Text.\n1234\t0\t4\tGout")) == [
        ("PMID:1234", "Gout", "Text.", None)
    ]


def test_jats_without_its_references_tables_and_citation_numbers(read):
    [paper] = read(JATS)
    assert (paper.id, paper.publication_types) == ("PMCID:PMC77", ("Case Reports",))
    assert paper.text == "Gout\nCase: One man.\n\nResults\n\nHe had fever.\n\nHis toe."


def pdf_of(*paragraphs):
    pdf = FPDF()
    pdf.set_font("helvetica", size=14)
    pdf.add_page()
    for paragraph in paragraphs:
        pdf.multi_cell(0, text=paragraph, new_x="LMARGIN")
    return bytes(pdf.output())


PARTS = ["Gout in a clinic", SENTENCE, SENTENCE, "References", "Rash in gout. J Toe 2001."]
PAGE = f"""<!DOCTYPE html><title>Site</title><script>var x = "Fever";</script><nav>
<a href="/">Home</a></nav><article><h1>{PARTS[0]}</h1>
<p>{SENTENCE}</p><p>And {SENTENCE}</p><h2>References</h2>
<ol><li>{PARTS[-1]}</li></ol></article>"""


@pytest.mark.parametrize(
    "content",
    [pdf_of(*PARTS), PAGE, "\n\n".join(PARTS).replace(" Raynaud", "\nRaynaud")],
    ids=["pdf", "html", "text"],
)
def test_prose_keeps_its_sentences_whole_and_loses_its_references(read, content):
    [document] = read(content, "saved")
    assert document.title == PARTS[0]
    assert document.body.count(SENTENCE) == 2
    assert not any(word in document.text for word in ("Rash", "Home", "var x"))


def test_prose_that_only_looks_like_references_or_a_table_is_kept(read):
    text = "Notes\n\n1. Hepatitis A. It causes fever.\n\n| Title | Year |\n\n"
    text += "2. Doe AB. Toes. 2001;3:4."
    [note] = read(text, "note.md")
    assert ("causes fever" in note.body, "Toes" in note.body) == (True, False)


def test_a_hyphen_at_a_lines_end_goes_only_if_it_splits_one_word(read):
    text = "We saw Ehlers-\nDanlos syndrome, X-\nlinked and late-\nonset weak-\nness here."
    assert "Ehlers-Danlos syndrome, X-linked and late-onset weakness" in (
        read(pdf_of(text))[0].text
    )


def test_joined_ris_files_stay_two_records(read):
    assert essentials(read(RIS.rstrip() + " " + RIS)) == essentials(read(RIS)) * 2


def test_markup_goes_and_comparisons_stay():
    text = (
        "Fever was commoner (P<0.01), as was <i>rash</i>.<h4>Conclusions</h4>A&amp;E if a<b or c>d."
    )
    assert without_markup(text) == (
        "Fever was commoner (P<0.01), as was rash.\nConclusions: A&E if a<b or c>d."
    )


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (RIS.replace("ER  -\n", ""), "cut short"),
        (CSV.replace('."', "."), "cut short"),
        ('PMID,Title,Abstract\n111,A,"B\n222,C,D\n333,E,5"\n', "not closed"),
        (CSV.replace('"', ""), "more cells than the header"),
        (CSV.replace("1234567", "1.23E+06"), "not a PubMed id"),
        ("Title,Year\n法布里病会引起疼痛和发热,2001".encode("gbk"), "save it as UTF-8"),
        (json.dumps([RECORD])[:-9], "broken JSON"),
        (f"// mine\n{json.dumps([RECORD], indent=1)}", "remove that line"),
        ("[" * 100_000, "nested over"),
        ("<a>" * 1000, "broken XML"),
        (gzip.compress(b"<a>" + b"<b></b>   " * 3_000_000), "unpacks to over"),
        (pdf_of(), "no text layer"),
        (pdf_of("Text")[:200], "PDF is damaged"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "binary file"),
        ("@article{a, title={T}", "cut short"),
        ("1234\n5678\n", "fetch --pmids"),
        ("1. J Toe. 2001.\n\nGout.\n\nPMID: 12\n", "PubMed format"),
        ("11,Gout,It hurts.\n12,Mumps,It swells.\n", "no column is headed"),
        ("{\\rtf1 Gout}", "it is RTF"),
        ("a\tb\tc\n1\t2\t3\n", "no column is headed"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_a_bad_file_gets_a_message_that_names_the_cause(read, content, reason):
    [broken] = read(content, "bad.txt")
    assert reason in broken.reason


def test_the_size_limit_is_on_a_record_and_not_on_the_file(read, monkeypatch):
    monkeypatch.setattr("symptomine.literature.files.MAX_RECORD_BYTES", 800_000)
    assert {type(record) for record in read(RIS * 20_000)} == {Document}
    assert "a record is over" in read(RIS + RIS[:20] + "more\n" * 360_000)[-1].reason


def test_a_folder_is_read_without_what_only_comes_with_it(tmp_path):
    for name in ("a.ris", "a.md5", "README.txt", "~$a.xlsx", "p.html", "p_files/x.html", "b/c.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert [file.name for file in list_files([tmp_path])] == ["a.ris", "c.txt", "p.html"]


def test_real_pdfs_lose_their_reference_lists(shared_data):
    papers = list(read_records([shared_data / "formats" / "pdf"]))
    assert len(papers) == 12
    for paper in papers:
        assert len(re.findall(r"(?:19|20)\d\d[;,] ?\d+(?:\(\d+\))?: ?\d+[–-]\d", paper.body)) < 3


CELLS = st.text(st.sampled_from('ab é,;\t"\n|'), max_size=12).map(lambda text: f"x{text}x")


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_any_table_that_a_program_writes_is_read_back(read, rows, delimiter):
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter).writerows([("Title", "Abstract"), *rows])
    assert [(d.title, d.abstract) for d in read(saved.getvalue())] == rows


@given(st.sampled_from([*TEXTS.values(), JATS]), st.data())
def test_a_damaged_file_gives_records_or_reports_and_never_a_crash(read, text, data):
    start = data.draw(st.integers(0, len(text)))
    damaged = text[:start].encode() + data.draw(st.binary(max_size=3)) + text[start + 5 :].encode()
    assert all(isinstance(record, Document | Broken) for record in read(damaged))


def test_the_real_samples_load_with_their_counts(shared_data, tmp_path, vocabulary):
    folder, loaded = shared_data / "formats", []
    for line in (folder / "SOURCES.md").read_text("utf-8").splitlines():
        cells = [cell.strip("` ") for cell in line.split("|")]
        is_export = line.startswith("| `") and not re.search("esearch|pdf", cells[1])
        if is_export and cells[3] != "0":
            records = [r for r in read_records([folder / cells[1]]) if not isinstance(r, Deletion)]
            # Its list counts 1, misled by a carriage return before each of the other 24.
            wanted = 25 if cells[1] == "ris/litstudy_example.ris" else int(cells[3])
            assert [type(record) for record in records] == [Document] * wanted, cells[1]
            loaded += records
    index = SqliteIndex(tmp_path)
    ingest(index, vocabulary, loaded)
    dois = [document.doi for document in index.documents() if document.doi]
    assert sorted(dois) == sorted({document.doi for document in loaded if document.doi})
