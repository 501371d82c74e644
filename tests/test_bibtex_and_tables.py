import pytest
from hypothesis import given
from hypothesis import strategies as st

from symptomine.literature.document import Broken, Document
from symptomine.literature.files import read_records

ENTRY = """@ARTICLE{Roe2001,
  Title = {{Gout} at sea},
  journal = sea # " (Oslo)", year = 2001,
  abstract = "It hurt.
      Then it stopped.",
  funding = {One}, funding = {Two}, funding_text 1 = {None},
  doi = {10.1000/a\\_b},
}
"""
FILE = '% Saved on Monday\n@string{sea = "Sea Med"}\n@comment{mine}\n' + ENTRY


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")

    def read(text, name="export.txt"):
        (folder / name).write_text(text, "utf-8")
        return list(read_records([folder / name]))

    return read


def test_an_entry_with_an_abbreviation_and_a_repeated_field(read):
    [paper] = read(FILE)
    assert (paper.id, paper.year, paper.journal) == ("DOI:10.1000/a_b", 2001, "Sea Med (Oslo)")
    assert paper.text == "Gout at sea\nIt hurt. Then it stopped."


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"M\'{e}ni{\`e}re's {\em disease}", "Ménière's disease"),
        (r"In 40% of $\geq$ 3, \& in 5\% (P{\textless}0.01)", "In 40% of ≥ 3, & in 5% (P<0.01)"),
        (r"In ~30 with $\alpha$-1", "In ∼30 with α-1"),
        ("It cost $5 in 4% of them", "It cost $5 in 4% of them"),
    ],
)
def test_tex_becomes_text(read, written, meant):
    assert read(f"@article{{a, abstract={{{written}}}}}")[0].abstract == meant


@pytest.mark.parametrize(
    "field",
    [
        "pmid = {1234}",
        "note = {PMID: 1234}",
        "url = {https://pubmed.ncbi.nlm.nih.gov/1234/}",
        "eprinttype = {pubmed}, eprint = {1234}",
    ],
)
def test_a_pmid_is_found_where_each_program_puts_it(read, field):
    assert read(f"@article{{a, title={{Gout}}, {field}}}")[0].id == "PMID:1234"


@pytest.mark.parametrize("fields", ["title={Open, year=2001", "title={Gout} abstract={It hurt.}"])
def test_a_broken_entry_is_named_by_its_line_and_spoils_no_other(read, fields):
    first, broken, last = read(f"{ENTRY}@article{{b, {fields}}}\n{ENTRY}")
    assert (first.title, broken.line, last.title) == ("Gout at sea", 9, "Gout at sea")


@given(st.integers(0, len(FILE)), st.text('{}\\$"@,=%# a\n', max_size=6))
def test_a_damaged_file_gives_records_or_reports_and_never_a_crash(read, start, damage):
    records = read(FILE[:start] + damage + FILE[start + 2 :], "export.bib")
    assert records and all(isinstance(record, Document | Broken) for record in records)


@pytest.mark.parametrize(
    ("table", "id"),
    [
        (
            "Item Title,Publication Title,Authors,Item DOI,Publication Year,Content Type\n"
            "Gout,Sea Med,,10.1000/a,2001,Article",
            "DOI:10.1000/a",
        ),
        ("CENTRAL ID,Title,Source,Year,PubMed ID\nCN-1,Gout,Sea Med,2001,PUBMED 12", "PMID:12"),
        ("DB,UI,TI,SO,YR\nOvid MEDLINE(R),12,Gout,Sea Med,2001", "PMID:12"),
        ("DB,UI,TI,SO,YR,DO\nEmbase,12,Gout,Sea Med,2001,10.1000/a", "DOI:10.1000/a"),
    ],
    ids=["springer", "cochrane", "ovid medline", "ovid embase"],
)
def test_a_databases_table(read, table, id):
    [paper] = read(table, "export.csv")
    assert (paper.id, paper.title, paper.journal, paper.year) == (id, "Gout", "Sea Med", 2001)


def test_the_parts_of_ovids_abstracts_are_lines(read):
    [paper] = read("TY  - JOUR\nAB  - AIM: To count toes., RESULTS: Ten.\nER  - \n")
    assert paper.abstract == "AIM: To count toes.\nRESULTS: Ten."
