import pytest

from symptomine.errors import SymptomineError


@pytest.fixture(scope="module")
def find(ask):
    def find(symptoms, **arguments):
        result = ask("find_diseases", symptoms=symptoms, source="literature", **arguments)
        return {disease["name"]: disease for disease in result["diseases"]}, result

    return find


def test_each_match_has_its_quote_and_the_rest_are_listed(find, papers):
    diseases, result = find(["wheezing", "chest tightness", "nausea"])
    asthma = diseases["asthma"]
    assert next(iter(diseases)) == "asthma"
    assert (asthma["matched"], asthma["not_matched"]) == (
        ["Wheezing", "Chest tightness"],
        ["Nausea"],
    )
    assert diseases["migraine disorder"]["matched"] == ["Nausea"]
    for quote in asthma["evidence"]:
        assert quote["symptom"].lower() == quote["symptom_text"].lower()
        assert quote["sentence"] in papers[quote["document"]]
    assert "not a diagnosis" in result["notes"][-1]


def test_a_narrower_form_matches_and_a_broader_one_does_not(find):
    assert find(["encephalocele"])[0]["Meckel syndrome"]["matched"] == ["Encephalocele"]
    asthma = find(["productive cough", "wheezing"])[0]["asthma"]
    assert (asthma["not_matched"], asthma["near"]) == (["Productive cough"],) * 2
    assert [(quote["symptom"], quote.get("found_as")) for quote in asthma["evidence"]] == [
        ("Productive cough", "Cough"),
        ("Wheezing", None),
    ]
    quoted = find(["productive cough", "wheezing"], require_quote=True)[0]["asthma"]
    assert [quote["symptom"] for quote in quoted["evidence"]] == ["Wheezing"]


@pytest.mark.parametrize("symptom", ["fever", "alopecia", "diarrhea", "paresthesia"])
def test_negated_retracted_animal_and_drug_findings_suggest_nothing(find, symptom):
    assert find([symptom])[0] == {}


def test_an_absent_symptom_counts_against_with_its_quote(find):
    assert next(iter(find(["dyspnea", "headache", "cough"])[0])) == "asthma"
    before = find(["dyspnea"])[0]["asthma"]["score"]
    diseases, _ = find(["dyspnea"], absent=["wheezing"])
    assert "against" not in diseases["glycogen storage disease II"]
    assert (diseases["asthma"]["score"] < before, diseases["asthma"]["against"]) == (
        True,
        ["Wheezing"],
    )
    assert diseases["asthma"]["evidence"][-1]["absent"]


def test_symptoms_as_people_give_them(find):
    clean = find(["wheezing", "chronic cough"])[0]
    assert (
        find("wheeze; chronic cough")[0]
        == find(["HP:0030828", "wheezing, chronic cough"])[0]
        == clean
    )
    diseases, result = find(["wheezing", "cough", "chronic cough", "wheezzing"])
    assert (diseases, result["unrecognized"]) == (clean, ["wheezzing"])
    assert "Did you mean: Wheezing" in result["notes"][0]


@pytest.mark.parametrize(
    ("symptoms", "absent", "message"),
    [
        (["wheezzing"], [], "Did you mean: Wheezing"),
        (["cough"], ["coughing"], "Cough is present, so it cannot be absent"),
        ([], [], "at least 1 item"),
        ([","], [], "needs a name"),
    ],
)
def test_a_question_that_cannot_be_answered_gets_a_message(find, symptoms, absent, message):
    with pytest.raises(SymptomineError, match=message):
        find(symptoms, absent=absent)
