"""What a list holds, in which order, and the questions that narrow it. Every paper is made up."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symptomine.acquisition.ingest import ingest
from symptomine.errors import SymptomineError
from symptomine.export.exporting import export
from symptomine.export.table import Selection, resolve
from symptomine.literature.document import Document
from symptomine.queries.tool import Filters
from symptomine.ranking.scorer import shipped_scorer
from symptomine.settings import Settings

# Each sentence, with the number of papers that say it.
SAID = {
    "Crohn disease is characterized by diarrhea, abdominal pain and weight loss.": 12,
    "Crohn disease often causes anal fistula and fever.": 9,
    "Crohn disease causes chronic diarrhea.": 2,
    "Crohn disease causes pain and anemia.": 14,
    "Children with Crohn disease often present with growth delay.": 3,
    "Early symptoms of Crohn disease include fatigue.": 2,
    "Ulcerative colitis is characterized by diarrhea, rectal bleeding and tenesmus.": 20,
    "Appendicitis presents with abdominal pain and vomiting.": 2,
    "Swine influenza causes cough and fever.": 1,
    "Influenza causes fever and myalgia.": 12,
    "Preeclampsia causes proteinuria and headache.": 5,
    "We studied the treatment of nausea in patients with gout.": 2,
    "In patients with gout, colchicine caused nausea.": 3,
    "Dravet syndrome is characterized by ataxia.": 3,
    "Hereditary hemorrhagic telangiectasia is characterized by telangiectasia and epistaxis.": 2,
    "Depression is characterized by low mood and anhedonia.": 2,
    "Marfan syndrome is characterized by arachnodactyly.": 2,
    "Patients with FBN1 variants presented with short stature.": 1,
}
CASES = {
    "Crohn disease": "She presented with hiccups.",
    "Tetanus": "She presented with trismus.",
}


@pytest.fixture(scope="module")
def small(without_definitions, tmp_path_factory):
    library = without_definitions(Settings(index=tmp_path_factory.mktemp("ranking")))
    texts = [("A survey", text) for text, papers in SAID.items() for _ in range(papers)]
    texts += [(f"{disease}: a case report", text) for disease, text in CASES.items()]
    documents = [Document(f"PMID:{n}", f"{t} {n}", a) for n, (t, a) in enumerate(texts, 1)]
    ingest(library.index, library.vocabulary, documents)
    return library


@pytest.fixture(scope="module")
def find(ask, small):
    def find(disease, **arguments):
        arguments = {"source": "literature", "limit": 100} | arguments
        result = ask("find_symptoms", small, disease=disease, **arguments)
        return {line["name"]: line for line in result["symptoms"]}, " ".join(result["notes"])

    return find


def test_each_line_has_a_role_and_can_be_filtered_by_it(find):
    lines, _ = find("Crohn disease")
    roles = [lines[name]["role"] for name in ("Diarrhea", "Growth delay", "Anemia")]
    assert roles == ["symptom", "sign", "test"]
    assert list(find("Crohn disease", role="test")[0]) == ["Anemia"]


def test_bare_pain_gives_way_to_its_site_however_many_papers_it_has(find):
    lines, _ = find("Crohn disease")
    assert "Pain" not in lines
    assert lines["Abdominal pain"]["also_as"] == ["Pain"]


def test_one_patients_finding_fills_no_list_but_is_there_on_request(find):
    lines, notes = find("Crohn disease")
    assert "Recurrent singultus" not in lines
    assert "Left out as seen in one case: 1 finding" in notes
    assert find("Crohn disease", include_doubtful=True)[0]["Recurrent singultus"]["one_patient"]


def test_one_patients_finding_is_marked_when_nothing_else_is_known(find):
    assert find("tetanus")[0]["Trismus"]["one_patient"]


def test_a_form_of_a_disease_gives_it_findings_and_a_mere_relative_does_not(find):
    assert find("influenza")[0]["Cough"]["evidence"][0]["disease"] == "swine influenza"
    assert find("hypertension")[0] == find("epilepsy")[0] == {}


def test_a_common_disease_counts_for_its_class_though_orphanet_has_an_entry_for_it(find):
    assert {"Abdominal pain", "Tenesmus"} <= find("inflammatory bowel disease")[0].keys()


def test_a_mention_in_passing_does_not_outweigh_more_papers_that_blame_a_drug(ask, small, find):
    answer = ask("explain_association", small, disease="gout", symptom="nausea")
    assert (answer["papers"]["supports"], answer["verdict"]) == (2, "weak")
    assert "effect of a treatment" in answer["reason"]
    assert "Nausea" not in find("gout")[0]
    assert "Nausea" in find("gout", include_doubtful=True)[0]


def test_a_hallmark_is_listed_though_the_disease_is_named_for_it(find):
    assert "Telangiectasia" in find("hereditary hemorrhagic telangiectasia")[0]
    assert find("depression")[0]["Depression"]["plain_name"] == "Low mood"


def test_curators_findings_are_listed_as_such_but_never_for_papers_alone(find):
    lines, notes = find("Marfan syndrome", source=None)
    only_curated = lines["Pectus carinatum"]
    assert (only_curated["papers"], only_curated["evidence"]) == (0, [])
    sources = {source["id"]: source.get("frequency") for source in only_curated["curated_in"]}
    assert sources["ORPHA:558"] == "Very frequent (80-99%)"
    assert "from HPO's curators" in notes
    assert list(find("Marfan syndrome")[0]) == ["Arachnodactyly"]
    assert list(find("Marfan syndrome", source=None, require_quote=True)[0]) == ["Arachnodactyly"]
    assert not find("Marfan syndrome", source="curated")[0]["Arachnodactyly"]["evidence"]


def test_how_common_gets_the_curators_band(ask, small):
    answer = ask("explain_association", small, disease="Marfan", symptom="pectus carinatum")
    assert answer["verdict"] == "weak"
    assert "Very frequent (80-99%)" in [source.get("frequency") for source in answer["curated_in"]]


def test_thin_counts_the_papers_that_describe_the_disease(find):
    assert "Thin answer" not in find("Crohn disease")[1]
    notes = find("appendicitis")[1]
    assert "2 describe how it looks" in notes
    assert 'add_literature with query="appendicitis"' in notes


def test_a_group_or_a_stage_narrows_the_list(find):
    lines, notes = find("Crohn disease", group="children")
    assert list(lines) == ["Growth delay"]
    assert lines["Growth delay"]["evidence"][0]["groups"] == ["children"]
    assert "Only the 3 papers that state the group children" in notes
    assert list(find("Crohn disease", stage="early")[0]) == ["Fatigue"]
    assert find("Crohn disease", group="children", stage="early")[0] == {}


def test_a_gene_gathers_its_diseases_but_gives_them_nothing(find):
    assert set(find("FBN1")[0]) == {"Arachnodactyly", "Short stature"}
    assert "Short stature" not in find("Marfan syndrome")[0]


def test_a_scan_has_the_same_lines_and_no_quotes(find):
    scan = find("Crohn disease", quotes=0)[0]
    assert list(scan) == list(find("Crohn disease")[0])
    assert not any(line["evidence"] for line in scan.values())


def test_the_list_the_explanation_and_the_export_agree(find, ask, small):
    lines = list(find("Crohn disease", source=None)[0].values())
    selection, file = Selection(Filters().scope_with_packs, True, None), io.BytesIO()
    export(small, resolve(small, ["Crohn disease"]), selection, "csv", file)
    rows = list(csv.DictReader(io.StringIO(file.getvalue().decode())))
    assert next(line["papers"] for line in lines if line["name"] == "Diarrhea") == 12 + 2
    for rank, (line, row) in enumerate(zip(lines, rows, strict=True), 1):
        pair = ask("explain_association", small, disease="Crohn disease", symptom=line["id"])
        assert pair["score"]["rank"] == int(row["rank"]) == rank
        assert pair["papers"]["supports"] == int(row["papers"]) == line["papers"]


def names(lines):
    return {line["name"] for line in lines}


def test_two_diseases_are_told_apart_with_a_citation_for_each_difference(ask, small):
    answer = ask("compare_diseases", small, first="Crohn's", second="ulcerative colitis")
    assert {"Anal fistula", "Weight loss"} <= names(answer["favours_first"])
    assert "Tenesmus" in names(answer["favours_second"])
    for line in answer["favours_first"] + answer["favours_second"]:
        assert line["evidence"]
        assert line["name"] != "Diarrhea" or line["other"]["papers"]


def test_no_difference_is_claimed_for_want_of_papers(ask, small):
    answer = ask("compare_diseases", small, first="Crohn disease", second="appendicitis")
    assert answer["favours_first"] == answer["favours_second"] == []
    assert names(answer["shared"]) == {"Abdominal pain"}
    assert "Too few papers to tell" in " ".join(answer["notes"])


def test_a_disease_is_not_compared_with_its_own_form(ask, small):
    with pytest.raises(SymptomineError, match="one is a form of the other"):
        ask("compare_diseases", small, first="influenza", second="swine influenza")


def test_the_symptoms_of_a_symptom_point_to_the_differential(find):
    with pytest.raises(SymptomineError, match="use find_diseases"):
        find("fever")


def test_an_error_carries_its_suggestions(find):
    with pytest.raises(SymptomineError) as raised:
        find("astma")
    assert raised.value.suggestions[0] == ("MONDO:0004979", "asthma")


SCORER = shipped_scorer()
FEATURES = st.lists(st.floats(0, 5), min_size=len(SCORER.names), max_size=len(SCORER.names))


def features_from(values):
    return {name: np.array([value]) for name, value in zip(SCORER.names, values, strict=True)}


@given(FEATURES)
def test_a_scores_parts_add_up_to_it(values):
    features = features_from(values)
    assert sum(SCORER.parts(features, 0).values()) == pytest.approx(SCORER.log_odds(features)[0])


@given(FEATURES, st.sampled_from([n for n in SCORER.names if n.startswith(("papers", "stance"))]))
def test_more_evidence_never_lowers_a_score(values, name):
    before = features_from(values)
    assert SCORER.log_odds(before | {name: before[name] + 1}) >= SCORER.log_odds(before)
