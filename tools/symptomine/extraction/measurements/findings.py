"""Turn a patient's abnormal readings into mentions of their findings."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import compress, count
from math import isfinite
from operator import attrgetter

from symptomine.extraction.measurements import context
from symptomine.extraction.measurements.quantities import Name, Person, Quantity, Side, names
from symptomine.extraction.measurements.values import Value, value_after
from symptomine.extraction.mentions.mention import Mention, Sentence
from symptomine.extraction.mentions.tokens import Tokens
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary

# This moves a bound such as "<3rd centile" just past the number, which may itself be the limit.
_PAST_BOUND = {"low": -1e-6, "high": 1e-6, None: 0.0}


class Measurements:
    """The readings in one text."""

    def __init__(self, vocabulary: Vocabulary, tokens: Tokens) -> None:
        self._vocabulary, self._tokens = vocabulary, tokens
        self._starts = list(compress(count(), map(names().__contains__, tokens.spellings)))

    @cached_property
    def _person(self) -> Person:
        return context.person_in(self._tokens)

    def add_to(self, sentence: Sentence) -> list[Mention]:
        """Add a mention for each finding that the sentence gives only as a number; return them."""
        added = []
        for new in self._abnormal(sentence):
            named = [m for m in sentence.mentions if m.concept.is_clinical and not m.assumed]
            if not any(m.overlaps(new) or self._implies(m.concept, new.concept) for m in named):
                kept = [mention for mention in sentence.mentions if not mention.overlaps(new)]
                sentence.mentions = sorted([*kept, new], key=attrgetter("first"))
                added.append(new)
        return added

    def _implies(self, named: Concept, finding: Concept) -> bool:
        id = finding.finding_id
        return named.finding_id == id or finding.id in self._vocabulary.ancestors(named.id)

    def _abnormal(self, sentence: Sentence) -> Iterator[Mention]:
        tokens, starts, stop = self._tokens, self._starts, 0
        for first in starts[
            bisect_left(starts, sentence.first) : bisect_left(starts, sentence.stop)
        ]:
            if first < stop or not (name := self._name_at(first)):
                continue
            stop = first + len(name.spellings)
            if not context.stands_alone(tokens, sentence, first):
                continue
            for quantity in name.quantities:
                if mention := self._reading(sentence, first, stop, quantity):
                    if not context.gives_readings(tokens, sentence):
                        return
                    yield mention
                    break

    def _name_at(self, first: int) -> Name | None:
        spellings, raw = self._tokens.spellings, self._tokens.raw
        for name in names()[spellings[first]]:
            if spellings[first : first + len(name.spellings)] == name.spellings and all(
                raw[first + i] == word for i, word in name.capitals
            ):
                return name
        return None

    def _reading(
        self, sentence: Sentence, first: int, stop: int, quantity: Quantity
    ) -> Mention | None:
        tokens = self._tokens
        value = value_after(tokens.text, tokens.ends[stop - 1], sentence.span.end, quantity.units)
        if not value or (value.bound and not context.reports(tokens, sentence)):
            return None
        side = side_of(quantity, value, self._person)
        limit = {"low": quantity.low, "high": quantity.high, None: None}[side]
        if not limit or not (concept := self._vocabulary.replacement(limit.finding)):
            return None
        if any(word in tokens.spellings for word in quantity.unless):
            return None
        start = tokens.starts[first]
        if not (quantity.bedside or context.is_of_blood(tokens.text, sentence, start, value.end)):
            return None
        # One high reading is a finding. It does not make the text one about hypertension.
        finding = replace(concept, is_disease=False)
        stop = bisect_left(tokens.starts, value.end)
        is_open = tokens.text.count("(", start, value.end) > tokens.text.count(
            ")", start, value.end
        )
        return Mention(finding, first, stop + (is_open and tokens.spelling(stop) == ")"))


def side_of(quantity: Quantity, value: Value, person: Person) -> Side | None:
    """A bare number has a side only if every unit in which it is plausible gives the same."""
    if value.unit:
        factors = [quantity.units[value.unit]] if value.unit in quantity.units else []
    else:
        factors = [] if quantity.needs_unit and not value.reference else [*quantity.units.values()]
    if value.diastolic is not None and not (
        quantity.diastolic and value.diastolic < value.numbers[0]
    ):
        return None
    factors = [f for f in factors if all(quantity.is_plausible(n * f) for n in value.numbers)]
    # A range that is implausible in the value's unit is in another: "20,000/µL (150-400)".
    top = max(filter(isfinite, value.reference)) if value.reference else None
    numbers = [number + _PAST_BOUND[value.bound] for number in value.numbers]
    sides: set[Side | None]
    if value.reference and top and any(quantity.is_plausible(top * f) for f in factors):
        low, high = value.reference
        sides = {"low" if n < low else "high" if n > high else None for n in numbers}
    else:
        sides = {quantity.side(n * factor, person) for n in numbers for factor in factors}
        if sides == {None} and (value.diastolic or 0) > (quantity.diastolic or 0):
            sides = {"high"}
    side = sides.pop() if len(sides) == 1 else None
    return side if {value.bound, value.trend} <= {side, None} else None
