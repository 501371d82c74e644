import pytest

from evals.gold import Listed, ranking_figures
from evals.statistics import counts, differences, summarise

FEVER = {"ids": ["HP:0001945"], "names": ["fever"]}
DIARRHEA = {"ids": [], "names": ["chronic diarrhea"]}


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


def test_counts_are_pooled_and_the_interval_holds_the_value():
    figures = summarise([counts(1, 1, 2), counts(1, 3, 2), counts(0, 0, 1)])
    assert (figures["P"].value, figures["R"].value) == (0.5, 0.4)
    assert figures["P"].low < 0.5 < figures["P"].high


def test_a_comparison_is_paired():
    before = [{"P@1": value} for value in (0.0, 0.5, 0.2, 0.7)]
    after = [{"P@1": row["P@1"] + 0.1} for row in before]
    assert differences(before, after)["P@1"] == (0.1, 0.1, 0.1)
