"""An enumerated argument takes its plain synonyms, but no word that means something else."""

import json

import pytest

from symptomine.errors import SymptomineError
from symptomine.queries.catalogue import TOOLS


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("group", "women", "female"),
        ("group", " Men ", "male"),
        ("group", "kids", "children"),
        ("group", "elderly", "older_adults"),
        ("group", "Older adults", "older_adults"),
        ("group", "pregnant women", "pregnant"),
        ("role", "signs", "sign"),
        ("method", "ARM-BRC", "arm_brc"),
        ("importance", "rw_c", "RW_C"),
        ("disease", "MEN", "MEN"),
    ],
)
def test_a_choice_is_read_as_it_was_meant(name, typed, meant):
    arguments = TOOLS["find_symptoms"].parse({"disease": "gout", name: typed})
    assert getattr(arguments, name) == meant


@pytest.mark.parametrize("group", ["girls", "infants", "non-pregnant", "signs", 3])
def test_any_other_word_is_refused_with_the_choices(group):
    with pytest.raises(SymptomineError, match="'group': Input should be 'children', 'adults'"):
        TOOLS["find_symptoms"].parse({"disease": "gout", "group": group})


def test_the_command_takes_a_synonym_and_the_answer_names_the_group(command):
    answer = json.loads(command("find", "asthma", "--group", "women", "--json").stdout)
    assert "state the group female" in " ".join(answer["notes"])
