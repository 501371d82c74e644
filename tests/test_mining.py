from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symptomine.errors import SymptomineError
from symptomine.patterns import mining
from symptomine.patterns.mining import Constraints, mine


def mined(rows, wanted, may_go_on=lambda _: True):
    items = np.array([item for row in rows for item in row], np.int64)
    return mine(items, np.repeat(np.arange(len(rows)), list(map(len, rows))), wanted, may_go_on)


def brute_force(rows, wanted):
    holding = {}
    for number, row in enumerate(rows):
        for length in range(1, wanted.max_length + 1):
            for places in combinations(range(len(row)), length):
                if all(wanted.min_gap <= b - a - 1 <= wanted.max_gap for a, b in pairwise(places)):
                    holding.setdefault(tuple(row[p] for p in places), set()).add(number)
    found = {
        pattern: len(numbers)
        for pattern, numbers in holding.items()
        if len(numbers) >= wanted.min_support
        and len(pattern) >= wanted.min_length
        and set(wanted.including) <= set(pattern)
        and not set(wanted.excluding) & set(pattern)
    }

    def is_covered(pattern):
        return any(
            other[start : start + len(pattern)] == pattern != other
            and (wanted.keep == "maximal" or support == found[pattern])
            for other, support in found.items()
            for start in range(len(other))
        )

    return {p: support for p, support in found.items() if wanted.keep == "all" or not is_covered(p)}


@st.composite
def constraints(draw):
    min_gap, width, length = (
        draw(st.integers(0, 1)),
        draw(st.integers(0, 2)),
        draw(st.integers(1, 5)),
    )
    return Constraints(
        min_support=draw(st.integers(1, 3)) + 2 * width * (length > 3),
        min_length=draw(st.integers(1, length)),
        max_length=length,
        min_gap=min_gap,
        max_gap=min_gap + width,
        including=draw(st.lists(st.integers(0, 2), max_size=1)),
        excluding=draw(st.lists(st.integers(1, 3), max_size=1)),
        keep=draw(st.sampled_from(["all", "closed", "maximal"])),
    )


@settings(max_examples=300)
@given(st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=7), max_size=9), constraints())
def test_the_miner_agrees_with_brute_force(rows, wanted):
    assert mined(rows, wanted) == (brute_force(rows, wanted), None)


def test_settings_that_would_explode_are_refused_with_the_way_out():
    with pytest.raises(SymptomineError, match="Raise min_support above 10, lower max_gap"):
        Constraints(min_support=1, max_gap=5).check()


def test_a_search_that_is_cut_off_says_where(monkeypatch):
    rows, wanted = [[0, 1, 2, 3]], Constraints(min_support=1, min_length=1)
    assert mined(rows, wanted, lambda length: length < 3).cut_at_length == 2
    monkeypatch.setattr(mining, "MAX_PATTERNS", 5)
    assert mined(rows, wanted) == ({(0,): 1, (1,): 1, (2,): 1, (3,): 1}, 1)
