import csv
import io
import json
import subprocess
import sys

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symptomine.acquisition.ingest import ingest
from symptomine.errors import SymptomineError
from symptomine.export.disease_lists import read_list
from symptomine.export.exporting import export as write_export
from symptomine.export.table import Selection, resolve
from symptomine.literature.document import Document
from symptomine.literature.files import read_records
from symptomine.settings import Settings
from symptomine.store.rows import Scope
from symptomine.vocabulary.hpo import data_file

NAMES = ["asthma", "Meckel syndrome, type 1", "Sjögren syndrome", "astma"]
FORMULA = "=1+1 Pompe disease is characterized by hypotonia."
TEXTS = [
    "Pompe disease is characterized by muscle weakness, headache and macroglossia.",
    "Muscle weakness occurred in 12 of 80 patients with Pompe disease.",
    "Muscle weakness occurred in 9 of 10 patients with late-onset Pompe disease.",
    FORMULA,
]


@pytest.mark.parametrize(
    "text",
    [
        "asthma\nMeckel syndrome, type 1\nSjögren syndrome\nastma",
        '\ufeffDisease\r\nasthma \r\n\r\n"Meckel syndrome, type 1"\r\n'
        "Sjögren\xa0syndrome\r\nastma\r\n",
        "# mine\n1. asthma\n2) Meckel syndrome, type 1\n- Sjögren syndrome\n• astma\n",
        "asthma; Meckel syndrome, type 1; Sjögren syndrome; astma",
        "My list;;\n\nid;Disease name;n\n1;asthma;4\n2;Meckel syndrome, type 1;5\n"
        ";;\n3;Sjögren syndrome;\n4;astma;1",
        'sep=,\nid,diagnosis\n1,asthma\n2,"Meckel syndrome, type 1"\n3,Sjögren syndrome\n4,astma\n',
        "asthma\t4\rMeckel syndrome, type 1\t5\rSjögren syndrome\t6\rastma\t\r",
        'asthma,,\n"Meckel syndrome, type 1",,\nSjögren syndrome,,\nastma,,\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_list_as_people_save_it(vocabulary, text, encoding):
    content = (text if encoding == "utf-8" else text.lstrip("\ufeff")).encode(encoding)
    assert read_list(content, vocabulary) == NAMES


@pytest.mark.parametrize("heading", [[], [["Our list"], [], ["No.", "Disease"]]])
def test_a_list_in_a_workbook(vocabulary, heading):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (*heading, *enumerate(NAMES)):
        book.active.append(row)
    book.save(file)
    assert read_list(file.getvalue(), vocabulary) == NAMES


@given(
    st.lists(st.sampled_from(NAMES), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_any_table_with_a_header_gives_its_column(vocabulary, names, delimiter, quoting):
    text = io.StringIO()
    rows = [("Note", "Disease"), *((f'a "{n}"; b', name) for n, name in enumerate(names))]
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    assert read_list(text.getvalue().encode(), vocabulary) == names


def test_part_of_a_name_is_not_taken_for_the_name(vocabulary):
    names = ["diabetes, type 9", "diabetes, 9", "asthma, very odd"]
    assert read_list("\n".join(names).encode(), vocabulary) == names


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Sjögren syndrome\n".encode() + b"Beh\xe7et", "line 2: .* UTF-8"),
        (b"id,disease\n1,Meckel syndrome, type 1\n", "more cells"),
        (b"PK\3\4 cut", "damaged"),
    ],
)
def test_a_list_that_cannot_be_read_gets_a_message(vocabulary, content, message):
    with pytest.raises(SymptomineError, match=message):
        read_list(content, vocabulary)


@pytest.fixture(scope="module")
def own(tmp_path_factory, without_definitions):
    library = without_definitions(Settings(index=tmp_path_factory.mktemp("export")))
    papers = [
        Document(f"PMID:{n}", "A\nER  - study", text, year=2001) for n, text in enumerate(TEXTS, 1)
    ]
    ingest(library.index, library.vocabulary, papers)
    return library


@pytest.fixture(scope="module")
def export(command, own):
    return lambda *arguments: command("export", *arguments, "--index", own.settings.index)


def test_every_format_has_the_same_rows_and_no_formula(export, own, ask, tmp_path):
    names = "Pompe disease", "PE", "=astma", "gout", "OMIM:232300"
    for name in ("a.csv", "again.csv", "a.jsonl", "a.xlsx"):
        done = export(*names, "-o", tmp_path / name, "--json")
    report = json.loads(done.stdout)
    assert [list(report[key]) for key in ("ambiguous", "unknown", "no_findings", "duplicate")] == [
        [name] for name in names[1:]
    ]
    assert "Did you mean: asthma" in done.stderr
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "again.csv").read_bytes()
    rows = [json.loads(line) for line in (tmp_path / "a.jsonl").read_text().splitlines()]
    found = ask("find_symptoms", own, disease="Pompe disease", limit=100)["symptoms"]
    assert [(r["symptom_id"], r["papers"], r["quote"]) for r in rows[:-4]] == [
        (s["id"], s["papers"], s["evidence"][0]["sentence"] if s["evidence"] else None)
        for s in found
    ]
    assert {bool(s["evidence"]) for s in found} == {True, False}
    assert [row["status"] for row in rows[-4:]] == [
        "ambiguous",
        "unknown",
        "no_findings",
        "duplicate",
    ]
    assert {row["corpus"] for row in rows} == {ask("corpus_status", own)["versions"]["corpus"]}
    header, *cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active.rows
    assert [{h.value: c.value for h, c in zip(header, row, strict=True)} for row in cells] == rows
    assert FORMULA in [cell.value for row in cells for cell in row if cell.data_type == "s"]
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        table = list(csv.DictReader(file))
    assert [row["symptom"] for row in table] == [row["symptom"] or "" for row in rows]
    assert {f"'{FORMULA}", "'=astma"} <= {cell for row in table for cell in row.values()}


def test_the_papers_text_can_be_left_out_and_they_are_cited_in_ris(export, tmp_path):
    done = export("Pompe disease", "--no-quotes", "--ris", tmp_path / "a.ris")
    assert ("PMID:1" in done.stdout, "characterized" in done.stdout) == (True, False)
    papers = list(read_records([tmp_path / "a.ris"]))
    cited = [row["documents"] for row in csv.DictReader(io.StringIO(done.stdout))]
    # A line that only curators give cites no paper.
    assert {paper.id for paper in papers} == {id for ids in cited if ids for id in ids.split(";")}
    assert {(paper.title, paper.abstract) for paper in papers} == {("A ER - study", "")}


def test_a_failed_export_spoils_no_file(export, tmp_path):
    (path := tmp_path / "list.csv").write_text("asthma")
    assert "different files" in export(path, "-o", path).stderr
    assert "No disease is known" in export("astma", "-o", path).stderr
    assert (
        "cannot be written" in export("gout", "-o", path, "--ris", tmp_path / "no" / "a.ris").stderr
    )
    assert "cannot be read" in export(tmp_path / "missing.txt").stderr
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [
        ("list.csv", "asthma")
    ]


_READ_BACK = """import sys, pyhpo
ontology = pyhpo.Ontology(sys.argv[1])
[disease] = ontology.omim_diseases
print(disease.id, *sorted(ontology[term].name for term in disease.hpo), sep="|")"""


def test_only_a_person_raises_an_hpoa_row_and_pyhpo_reads_it_back(
    export, own, ask, command, tmp_path
):
    def rows():
        export("Pompe disease", "-o", tmp_path / "phenotype.hpoa")
        lines = (tmp_path / "phenotype.hpoa").read_text().splitlines()
        table = [line.split("\t") for line in lines if line.startswith("OMIM:232300\t")]
        assert {len(row) for row in table} == {12}
        return {(row[3], row[4]): (row[5], row[7], "HPO:Ann_Lee[" in row[11]) for row in table}

    pair = {"decision": "accept", "disease": "Pompe disease"}
    ask("record_review", own, symptom="muscle weakness", document="2", **pair)
    ask("record_review", own, symptom="macroglossia", **pair)
    ask("record_review", own, symptom="hypotonia", **pair)
    unreviewed = rows()
    assert {(evidence, signed) for evidence, _, signed in unreviewed.values()} == {("IEA", False)}
    # The subtype's count is not the disease's.
    assert [frequency for _, frequency, _ in unreviewed.values() if frequency] == ["12/80"]
    review = "--by", "Ann Lee", "--index", own.settings.index
    command("review", "confirm", 1, 2, *review)
    command("review", "reject", "--disease", "Pompe disease", "--symptom", "headache", *review)
    reviewed = rows()
    assert reviewed["HP:0001324", "PMID:2"] == ("PCS", "12/80", True)
    assert reviewed["HP:0000158", "PMID:1"] == ("TAS", "", True)
    assert reviewed["HP:0001252", "PMID:4"] == ("IEA", "", False)
    (tmp_path / "hp.obo").write_bytes(data_file("hp.obo").read_bytes())
    # pyhpo needs a gene, and a disease of each of its sources.
    (tmp_path / "genes_to_phenotype.txt").write_text("1\tGENE\tHP:0001324\n")
    with (tmp_path / "phenotype.hpoa").open("a") as file:
        file.write(export("ORPHA:365", "--format", "hpoa").stdout)
        file.write("DECIPHER:1\tMade up\t\tHP:0001324\n")
    read = subprocess.run(
        [sys.executable, "-c", _READ_BACK, tmp_path], capture_output=True, text=True
    )
    assert read.stdout == "232300|Hypotonia|Macroglossia|Muscle weakness\n", read.stderr
    command("review", "undo", 1, 2, 4, *review)
    assert rows() == unreviewed


def exported(library, query, format):
    file = io.BytesIO()
    write_export(library, resolve(library, [query]), Selection(Scope(), True, None), format, file)
    return file.getvalue().decode().splitlines()


@pytest.mark.parametrize("query", ["ORPHA:33069", "orphanet_33069"])
def test_rows_under_an_id_describe_the_disease_that_it_names(library, query):
    rows = [line.split("\t") for line in exported(library, query, "hpoa") if "\tHP:" in line]
    assert {(row[0], row[1], row[4]) for row in rows} == {
        ("ORPHA:33069", "Dravet syndrome", "MONDO:0100135")
    }


def test_an_obsolete_id_has_the_rows_of_its_successor_and_says_so(library):
    rows = map(json.loads, exported(library, "MONDO:0011794", "jsonl"))
    assert {(row["disease_id"], row["note"]) for row in rows} == {
        (
            "MONDO:0100135",
            "MONDO:0011794 is obsolete. Its successor is Dravet syndrome (MONDO:0100135).",
        )
    }
