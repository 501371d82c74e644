"""Tables in full texts: how they are stored, what is read from them, and where the figures go."""

import io
import json
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symptomine.extraction.tables.figure import WITH_EARLIER_REPORTS
from symptomine.extraction.tables.reader import figures_in
from symptomine.literature.formats.bioc import bioc_from_json
from symptomine.literature.formats.prose import html_document
from symptomine.literature.formats.xml_records import read_xml
from symptomine.literature.table_text import tables_in, tables_left_out

TITLE = "Wilson disease in one town"


def markup(*rows, header=1):
    """Cells are separated by "|". One that starts with "<td" is taken as it is."""
    lines = [
        "".join(c if c.startswith("<td") else f"<td>{c}</td>" for c in row.split("|"))
        for row in rows
    ]
    head, body = ("".join(f"<tr>{x}</tr>" for x in p) for p in (lines[:header], lines[header:]))
    return f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"


def wrapped(table, caption="Clinical features", foot=""):
    return f"""<table-wrap><label>Table 2</label><caption><p>{caption}</p></caption>{table}
        <table-wrap-foot><p>{foot}</p></table-wrap-foot></table-wrap>"""


def article(body, title=TITLE, pmid=5, abstract="We describe them."):
    return f"""<article><front><article-meta><article-id pub-id-type="pmid">{pmid}</article-id>
        <title-group><article-title>{title}</article-title></title-group>
        <abstract><p>{abstract}</p></abstract></article-meta></front><body>{body}</body></article>"""


def parsed(xml):
    [document] = read_xml(io.BytesIO(xml.encode()), "file")
    return document


@pytest.fixture
def read(annotator):
    def read(*rows, header=1, title=TITLE, **about):
        document = parsed(article(wrapped(markup(*rows, header=header), **about), title))
        return summary(document, annotator)

    return read


def summary(document, annotator):
    figures = (placed.figure for placed in figures_in(annotator.annotate(document), annotator))
    return [
        f"{f.row.finding.concept.finding_name} {f.stated.n}/{f.stated.total} {f.group}".strip()
        + f" in {f.disease.name}" * (f.disease.name != "Wilson disease")
        for f in figures
    ]


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("n/N (%)", "12/40 (30)"),
        ("Frequency", "30% (12/40)"),
        ("Patients (n = 40)", "12 (30.0%)"),
        ("Patients (n = 40)", "12<sup>a</sup>"),
        ("% (n = 40)", "30"),
        ("Patients (n = 44), n (%)", "12 (30.0)"),
        ("No.|%", "12|30"),
        ("Assessed|Present", "40|12"),
    ],
)
def test_a_count_is_read_in_each_of_its_forms(read, heading, cell):
    caption = "Features of 40 patients" if heading == "No.|%" else "Features"
    assert read(f"Feature|{heading}", f"Tremor|{cell}", caption=caption) == ["Tremor 12/40"]


@pytest.mark.parametrize("cell", ["41/40", "12/40 (55)", "12 (55%)", "12.5 ± 3.1", "41"])
def test_figures_that_disagree_give_nothing(read, cell):
    assert read("Feature|Patients (n = 20)", f"Tremor|{cell}") == []


def test_the_cohort_is_found_from_the_percentages(read):
    rows = "Tremor|7 (18.9)", "Ascites|21 (56.8)"
    assert read("Feature|n (%)", *rows) == ["Tremor 7/37", "Ascites 21/37"]


def test_a_percentage_shows_that_fewer_were_assessed_unless_all_are_cut_off(read):
    header = "Feature|n (%) of 58 patients"
    assert read(header, "Tremor|36 (63)", "Ascites|11 (19)") == ["Tremor 36/57", "Ascites 11/58"]
    assert read(header, "Tremor|15 (25)") == ["Tremor 15/58"]


def test_a_patient_on_two_rows_counts_once(read):
    first = "|".join(f'<td rowspan="2">{cell}</td>' for cell in ("1", "F", "+"))
    assert read("Case|Sex|Tremor|Drugs", f"{first}|zinc", "trientine", "2|M|-|zinc") == [
        "Tremor 1/2"
    ]


@pytest.mark.parametrize(
    ("title", "disease"),
    [
        ("Two new MASP1 mutations", "3MC syndrome 1"),
        ("Children with a 22q13.2-qter duplication", "chromosome 22q13 duplication syndrome"),
        ("Epilepsy after a deletion at 4q99", None),
        ("A Marfan syndrome-like family", None),
    ],
)
def test_the_title_gives_the_disease(read, title, disease):
    found = read("|Case 1|Case 2", "Tremor|+|-", title=title)
    assert found == [f"Tremor 1/2 in {disease}"] * bool(disease)


def test_controls_and_a_total_that_includes_them_give_nothing(read):
    header = "|All (n = 50)|Wilson disease (n = 20)|Controls (n = 30)|P value"
    assert read(header, "Tremor|11 (22)|10 (50)|1 (3)|0.01") == ["Tremor 10/20"]


def test_each_column_can_have_a_disease_of_its_own(read):
    header = "Symptom|Measles (n = 10)|Rubella (n = 20)"
    found = read(header, "Cough|9 (90)|2 (10)", title="Two rashes")
    assert found == ["Cough 9/10 in measles", "Cough 2/20 in rubella"]


def test_subgroups_under_spanning_headers_add_up_and_keep_their_names(read):
    header = '<td rowspan="2">Sign</td>|<td colspan="2">Children (n = 10)</td>|<td colspan="2">'
    found = read(f"{header}Adults (n = 30)</td>", "n|%|n|%", "Tremor|1|10|15|50", header=2)
    assert found == ["Tremor 16/40", "Tremor 1/10 Children", "Tremor 15/30 Adults"]


def test_earlier_reports_are_not_this_papers_patients(read):
    assert read("|This study|Roe et al. 2001", "Tremor|3/9|40/50") == ["Tremor 3/9"]
    assert read("|Patient 1|Patient 2|Literature", "Tremor|+|-|40/50") == ["Tremor 1/2"]
    with_total = read("|This study|Roe et al. 2001|Total", "Tremor|3/9|40/50|43/59")
    assert with_total == [f"Tremor 43/59 {WITH_EARLIER_REPORTS}", "Tremor 3/9"]
    one_by_one = read("|Case 1|Case 2|Case 3 [4]", "Tremor|+|-|+")
    assert one_by_one == [f"Tremor 2/3 {WITH_EARLIER_REPORTS}", "Tremor 1/2"]


@pytest.mark.parametrize(
    ("caption", "rows"),
    [
        ("Adverse events", ["|n (%) of 20 patients", "Nausea|5 (25)"]),
        ("Features", ["|n = 20", "Comorbidities|", "Migraine|5 (25)"]),
        ("Baseline characteristics", ["|n = 20", "Hypertension|5 (25)"]),
        ("Features", ["|n = 20", "Family history of tremor|5 (25)", "No ascites|5 (25)"]),
        ("Features of Fabry disease and Gaucher disease", ["|n = 20", "Fatigue|5 (25)"]),
        ("Features", ["|Day 1|Day 5|Day 9", "Fever|+|+|-"]),
        ("Features", ["|Right eye|Left eye", "Cataract|+|-"]),
        ("Features", ["|Our patient|Fabry disease|Gaucher disease", "Fatigue|+|+|-"]),
        ("Features", ["|Patient 1|Patient 2|Patient 3", "Tremor|+|-|4 Hz"]),
        ("Features", ["|Our patient|Roe et al.|Doe et al.", "Tremor|+|+|-"]),
        ("Features", ["|Our patient|Roe et al.", "Sex|F|2 M, 3 F", "Tremor|+|+"]),
        ("The family's features", ["|II-1|II-2|II-3", *["Tremor|+|-|-", "Ascites|+|-|-"] * 2]),
    ],
)
def test_tables_of_other_things_give_nothing(read, caption, rows):
    assert read(*rows, caption=caption) == []


def test_only_affected_patients_who_were_assessed_count(read):
    rows = "Diagnosis|WD|WD|WD|unaffected|Fabry disease", "Tremor|Yes, mild|NA|No|No|Yes"
    assert read("Patient|1|2|3|4|5", *rows, foot="WD, Wilson disease") == ["Tremor 1/2"]


def test_an_age_in_months_is_not_a_second_sex(read):
    rows = "Sex/age|F/3 months|F/8 m|M/2 y", "Tremor|+|+|-"
    assert read("|Case 1|Case 2|Case 3", *rows) == ["Tremor 2/3"]


def test_a_footnote_gives_marks_and_abbreviations_their_meaning(read):
    rows = "|Case 1|Case 2|Case 3", "HM|+|N|−"
    foot = "HM, hepatomegaly; N = not evaluated"
    assert read(*rows, foot=foot) == ["Hepatomegaly 1/2"]


def test_plus_signs_among_blanks_show_a_finding_but_no_frequency(read):
    assert read("|Case 1|Case 2|Case 3", "Tremor|+||+") == ["Tremor None/None"]


MARKS = st.sampled_from(["+", "−", "NA", "+<sup>a</sup>", "not assessed"])


@settings(max_examples=40)
@given(st.lists(st.tuples(MARKS, MARKS), min_size=1, max_size=8))
def test_patients_are_counted_alike_in_rows_and_in_columns(annotator, patients):
    patients = [("+", "−"), ("−", "+")] * 3 + patients
    grid = [("Patient", "Sex", "Tremor", "Ascites")]
    grid += [(str(n), "F", *marks) for n, marks in enumerate(patients, 1)]
    expected = []
    for name, marks in zip(("Tremor", "Ascites"), zip(*patients, strict=True), strict=True):
        n = sum(mark.startswith("+") for mark in marks)
        expected.append(f"{name} {n}/{n + marks.count('−')}")
    for rows in (grid, zip(*grid, strict=True)):
        document = parsed(article(wrapped(markup(*map("|".join, rows)))))
        assert summary(document, annotator) == expected


TEXTS = st.sampled_from(
    ["", "|", "---", "| --- |", "Tremor", "Total", "n = 0", "0/0", "3 (0)", "2/3", "+", "-", "%"]
) | st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), max_size=8)
SPANS = st.sampled_from(["1", "1", "1", "2", "3", "0", "-1", "x"])


@settings(max_examples=120)
@given(st.lists(st.lists(st.tuples(TEXTS, SPANS, SPANS), max_size=4), max_size=5))
def test_any_table_is_stored_whole_and_gives_only_possible_counts(annotator, rows):
    cell = '<td colspan="{1}" rowspan="{2}">{0}</td>'
    lines = ("".join(cell.format(escape(t), *spans) for t, *spans in row) for row in rows)
    table = f"<table><tr><td>Sign</td><td>n</td></tr><tr>{'</tr><tr>'.join(lines)}</tr></table>"
    annotation = annotator.annotate(document := parsed(article(wrapped(table))))
    assert len(annotation.tables) + len(tables_left_out(document.body)) == 1
    spans = {sentence.span for sentence in annotation.sentences}
    for stored in annotation.tables:
        assert not stored.footnotes
        assert all((row.start, row.end) in spans for row in stored.rows)
    for placed in figures_in(annotation, annotator):
        n, total, _ = placed.figure.stated
        assert n is None or total is None or 0 <= n <= total > 0


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        (markup("a|b", *["Tremor|1/2"] * 2000), "it has over 2,000 rows"),
        (markup("a|b", '<td colspan="999999999999">c</td>'), "it has over 200 columns"),
        (markup("a|b", '<td rowspan="5000">c</td>'), "a cell spans over 2,000 rows"),
        (markup("a", f'<td colspan="200">{"c" * 1000}</td>'), "it has over 200,000 characters"),
        ("<graphic/>", "its cells are not given"),
    ],
    ids=["rows", "columns", "span", "text", "image"],
)
def test_a_table_past_a_limit_is_left_out_and_the_paper_kept(table, reason):
    document = parsed(article(f"<p>It causes tremor.</p>{wrapped(table)}"))
    assert document.body.startswith("It causes tremor.")
    assert tables_left_out(document.body) == [f"Table 2, because {reason}"]


def test_html_bioc_and_oasis_give_the_same_table_as_jats():
    table = markup("Sign|n/N", "Tremor|3/9")
    page = f"""<html><body><article><h1>{TITLE}</h1><p>We saw nine patients in ten years.</p>
        <div><h3>Table 2.</h3><p>Clinical features</p><div>{table}</div></div></article></body>"""
    passages = [
        {"infons": {"type": kind, "id": "T2", "section_type": "TABLE", "xml": table}, "text": text}
        for kind, text in (("table_caption", "Clinical features"), ("table", "Sign\tn/N"))
    ]
    oasis = """<o:table xmlns:o="urn:o"><o:tgroup><o:thead><o:row><o:entry>Sign</o:entry>
        <o:entry>n/N</o:entry></o:row></o:thead><o:tbody><o:row><o:entry>Tremor</o:entry>
        <o:entry>3/9</o:entry></o:row></o:tbody></o:tgroup></o:table>"""
    for document in (
        parsed(article(wrapped(table))),
        parsed(article(wrapped(oasis))),
        html_document(page.encode(), "page"),
        bioc_from_json({"id": "x", "passages": passages}),
    ):
        [stored] = tables_in(document.body)
        assert document.body[stored.title.start : stored.end] == (
            "Table 2. Clinical features\n| Sign | n/N |\n| --- | --- |\n| Tremor | 3/9 |"
        )


def test_figures_reach_every_answer(run):
    def call(tool, index="index", **arguments):
        done = run("call", tool, json.dumps(arguments), index=index)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    first = markup("Sign|n/N (%)", "Tremor|30/40 (75)", "Ascites|0/40 (0)", "Mild anemia|4/40")
    said = "Tremor was present in 30 of 40 patients with Wilson disease."
    Path("a.nxml").write_text(article(wrapped(first), abstract=said))
    second = wrapped(markup("Sign|n/N", "Tremor|0/10", "Dystonia|5/10")) + wrapped("<graphic/>")
    Path("b.nxml").write_text(article(second, "Wilson disease in another town", 6))
    done = run("ingest", "a.nxml", "b.nxml")
    assert done.returncode == 0
    assert "b.nxml: left out Table 2, because" in done.stdout + done.stderr

    claims = call("search_evidence", document="5")["evidence"]
    assert [(c.get("table"), c["stance"], c["frequency"]["n"]) for c in claims] == [
        (None, "supports", 30),
        ("Table 2", "supports", 30),
        ("Table 2", "negated", 0),
        ("Table 2", "supports", 4),
    ]
    row = claims[1]
    assert row["sentence"] == "| Tremor | 30/40 (75) |"
    assert (row["caption"], row["column"]) == ("Clinical features", "n/N (%)")
    assert claims[3]["frequency"]["group"] == 'the row "Mild anemia"'
    narrowed = call("search_evidence", document="PMID:6", symptom="tremor")
    assert narrowed["total"] == 1
    assert "Left out: Table 2, because its cells are not given." in narrowed["notes"]
    assert "No document" in run("call", "search_evidence", '{"document": "7"}').stderr

    pooled = call("explain_association", disease="Wilson disease", symptom="tremor")
    assert [pooled["pooled_frequency"][key] for key in ("n", "total", "studies")] == [30, 50, 2]
    listed = call("find_symptoms", disease="Wilson disease", source="literature")["symptoms"]
    [dystonia] = [symptom for symptom in listed if symptom["name"] == "Dystonia"]
    assert dystonia["evidence"][0]["frequency"] == {"percent": 50, "n": 5, "total": 10}
    Path("diseases.txt").write_text("Wilson disease")
    assert run("export", "diseases.txt", "--out", "out.hpoa").returncode == 0
    assert "HP:0001332\tPMID:6\tIEA\t\t5/10" in Path("out.hpoa").read_text("utf-8")

    assert run("pack", "build", "b.nxml", "--out", "b.pack").returncode == 0
    assert run("pack", "add", "b.pack", index="other").returncode == 0
    cited = call("explain_association", "other", disease="Wilson disease", symptom="dystonia")
    assert cited["cited"][0]["frequency"] == {"percent": 50, "n": 5, "total": 10}


def test_a_rejected_figure_leaves_its_quote(run):
    Path("a.nxml").write_text(article(wrapped(markup("Sign|n/N", "Tremor|3/9", "Ascites|4/9"))))
    run("ingest", "a.nxml")
    figure = "--symptom tremor --document 5 --frequency 3/9 --by Ann".split()
    assert run("review", "reject", "--disease", "Wilson disease", *figure).returncode == 0
    for narrowed in (["--document", "5"], ["--disease", "Wilson disease", "--stance", "supports"]):
        quotes = json.loads(run("search", *narrowed, "--json").stdout)["evidence"]
        shown = {quote["symptom_text"]: "frequency" in quote for quote in quotes}
        assert shown == {"Tremor": False, "Ascites": True}
