import json

import pytest
from mcp import Client

from evals import assistant, floors
from evals.gold import Listed, ranking_figures, textbook_counts
from evals.statistics import counts, differences, summarise
from symptomine.settings import Settings
from symptomine_server.mcp.server import build_server

FEVER = {"ids": ["HP:0001945"], "names": ["fever"], "role": "symptom"}
DIARRHEA = {"ids": [], "names": ["chronic diarrhea"], "role": "symptom"}


def test_a_gold_entry_is_hit_once_by_id_or_by_name():
    ranked = [
        Listed("HP:0001945", "Pyrexia"),
        Listed("X", "Fevers"),
        Listed("Y", "Diarrhoea, chronic"),
    ]
    figures = ranking_figures(ranked, {"symptoms": [FEVER, DIARRHEA]}, ubiquitous=[FEVER])
    assert figures == pytest.approx(
        {"P@1": 1, "P@3": 2 / 3, "P@5": 0.4, "P@10": 0.2, "R@10": 1, "distinctive": 1 / 3}
    )


def test_a_cardinal_finding_counts_once_and_only_in_the_top_ten():
    fever, other = {"id": "HP:0001945", "name": "Pyrexia"}, {"id": "X", "name": "Rash"}
    folded = other | {"also_as": ["Chronic diarrhoea"]}
    both = {"cardinal": [FEVER, DIARRHEA], "also": []}
    assert textbook_counts([fever, fever, folded], both)["cardinal"] == 2
    with_roles = [fever | {"role": "sign"}, folded | {"role": "symptom"}]
    assert textbook_counts(with_roles, both)["role"] == 1
    assert textbook_counts([*[other] * 10, fever], both)["cardinal"] == 0
    assert (
        textbook_counts([fever, folded], {"cardinal": [FEVER], "also": [DIARRHEA]})["cardinal"] == 1
    )


@pytest.mark.parametrize("fallen", [None, *floors.FLOORS], ids=str)
def test_any_one_figure_under_its_floor_fails_the_check(tmp_path, capsys, fallen):
    figures = {name: {} for name, _ in floors.FLOORS}
    for (name, figure), floor in floors.FLOORS.items():
        figures[name][figure] = [floor - 0.001 * ((name, figure) == fallen), 0, 1]
    (tmp_path / "run.json").write_text(json.dumps({"figures": figures}))
    assert floors.check(tmp_path / "run.json") == (fallen is None)
    assert capsys.readouterr().out.count("UNDER") == (fallen is not None)


def test_counts_are_pooled_and_the_interval_holds_the_value():
    figures = summarise([counts(1, 1, 2), counts(1, 3, 2), counts(0, 0, 1)])
    assert (figures["P"].value, figures["R"].value) == (0.5, 0.4)
    assert figures["P"].low < 0.5 < figures["P"].high


def test_a_comparison_is_paired():
    before = [{"P@1": value} for value in (0.0, 0.5, 0.2, 0.7)]
    after = [{"P@1": row["P@1"] + 0.1} for row in before]
    assert differences(before, after)["P@1"] == (0.1, 0.1, 0.1)


@pytest.mark.anyio
async def test_a_scenario_passes_only_if_its_checks_hold(library):
    steps = [
        {"call": "find_symptoms", "with": {"disease": "asthmaa"}, "error": r"\((MONDO:\d+)"},
        {"call": "find_symptoms", "with": {"disease": "$hint"}, "has": {"symptoms.name": "Cough"}},
    ]
    wrong = {"call": "find_symptoms", "with": {"disease": "$disease.id"}, "is": {"papers": -1}}
    async with Client(build_server(Settings())) as client:
        right = await assistant.play(client, {"steps": steps})
        assert (right.faults, right.quotes > 3) == ([], True)
        [fault] = (await assistant.play(client, {"steps": [*steps, wrong]})).faults
        assert fault.startswith("papers is -1")
        forged = {"document": "PMID:9900000001", "sentence": "Asthma causes gout.", "start": 0}
        assert not await assistant._is_verbatim(client, forged)
