"""The value that follows a quantity's name, with its unit and its stated reference range."""

import re
import unicodedata
from collections.abc import Container
from functools import lru_cache
from math import inf
from typing import NamedTuple

from symptomine.extraction.measurements.quantities import Side

_NUMBER = r"(?:\d{1,3}(?:[, \u00a0\u2009\u202f]\d{3}){1,2}(?!\d)|\d{1,7})(?:[.,·]\d{1,4})?(?!\d)"
_THOUSANDS = re.compile(r"(?<!^0)[, \u00a0\u2009\u202f](?=\d{3}(?!\d))")
_TO = r"\s?(?:[-–—~]|to)\s?"

_FALLEN = "low|decreased|reduced|fell|fallen|dropped|declined|nadir|down"
_RISEN = "high|elevated|raised|increased|rose|risen|peaked|peak|spiked|climbed|up"
# Only these words may join a name to its value. "By" is not among them, since it gives a change.
_LINK = re.compile(
    rf"""(?ix) (?:[2²]?[+⁺]{{1,2}}|[-−⁻](?=[:\s]))?
    (?: \s{{0,40}} (?: [:=,(\[] | [(\[][^\W\d][\w+\- ]{{0,11}}[)\]]
      | (?:levels?|counts?|concentrations?|values?|readings?|activity|interval|score|measurement
          |(?:on|at|upon)\ (?:admission|presentation|arrival|diagnosis)|on\ (?:room|ambient)\ air
          |was|were|is|are|of|at|to|had|has|be|been|being|as|found|noted|measured|recorded|showed
          |shows|revealed|reached|reaching|remained|only|just|still|now|also|the|a|serum|total
          |about|around|approximately|very|markedly|mildly|slightly|severely|significantly|extremely
          |(?P<deviation>z[- ]?score|sds)|(?P<low>{_FALLEN})|(?P<high>{_RISEN})
          |from\ {_NUMBER}\s?[^\s,;]{{0,8}}\ to) \b
      | {_NUMBER}\s?(?:cm|kg|g|m)\b ) ){{0,9}}
    \s{{0,40}} (?: (?P<under>[<≤]=?|below|under|less\ than) | (?P<over>[>≥]=?|above|over|exceeding
      |(?:more|greater|higher)\ than) )? \s? (?:the\ )?
    (?P<sign>[-−–+]\s?)? (?P<number>{_NUMBER})
    (?: \s?/\s?(?P<diastolic>\d{{2,3}})(?!\d) | {_TO}(?P<until>{_NUMBER}) )?"""
)
# A verb that runs straight into a number gives the size of a change: "dropped 3 g/dL".
_CHANGED_BY = re.compile(
    r"(?:creased|dropped|declined|climbed|reduced|fell|fallen|rose|risen|down|up)"
    r"(?: about| around)?[ +−-]*$"
)
_UNIT_END = re.compile(r"[\w%℃℉](?!\w)\)?")
_LONGEST_UNIT = 30
_UNIT_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"^(?:st|nd|rd|th)?[ -]?(?:per)?centile$", "centile"),
        (r"\b(?:per|a)\b", "/"),
        (r"[\s^()°º˚]|degrees?|cells?|platelets|\*\*|(?<=10)[e*]", ""),
        (r"^[×✕*·]|^(?=10\d)", "x"),
        (r"μ|micro|mc(?=[glm])", "u"),
        (r"lit(?:er|re)", "l"),
        (r"mm3|cu\.?mm|cmm|cubicmillimet(?:er|re)", "ul"),
        (r"iu|(?:international)?units?", "u"),
        (r"minute", "min"),
        (r"hour|hr", "h"),
        (r"^o?(c)(?:elsius|entigrade)?$|^o?(f)(?:ahrenheit)?$", r"\1\2"),
        (r"^percent$", "%"),
    ]
]
# A number with no unit must end its phrase. Any other word may be a unit that we do not know.
_AFTER_BARE_NUMBER = re.compile(
    r"(?: degrees|°)?(?:[ \t]*(?:$|[\n;)\]]|[.,](?!\s?\d)|[(\[](?![x×]|10\D))"
    r"| (?:and|with|on|at|but|which|was|while)\b(?! \d))"
)
_GOES_ON = re.compile(r"/[^\W\d]|\s+(?:higher|lower|above|below|less|more|increase|decrease)\b")
_FROM_THE_MEAN = re.compile(r" (?:(below)|above)(?: the)? (?:mean|average|norm\w*)")
_REFERENCE = re.compile(
    rf"""(?ix) \s? (?: [(\[,;]\s? (?:(?:normal|ref|reference|n|nl|nr|nv|rr|ri|rv|range|values?|adult
      |interval|limits?|levels?|of|is|for\ age|(?P<upper>uln|upper))\b[\s.:,=]{{0,3}}){{1,6}}
      | [(\[](?=[<>≤≥]|{_NUMBER}{_TO}\d) )
    (?: (?P<low>{_NUMBER})%?{_TO}(?P<high>{_NUMBER})
      | (?:[<≤]=?|up\ to|below|less\ than)\s?(?P<under>{_NUMBER})
      | (?:[>≥]=?|above|more\ than)\s?(?P<over>{_NUMBER})
      | (?(upper)(?P<limit>{_NUMBER})|(?!)) )"""
)
_CALLED_NORMAL = re.compile(r"\s?[(,]\s?(?:which (?:is|was) )?(?:within|normal\)|normal for)")


class Value(NamedTuple):
    # There are two for a range, such as "39-40 °C".
    numbers: tuple[float, ...]
    diastolic: float | None
    # The unit is empty for a bare number.
    unit: str
    end: int
    # The side on which the true value lies, if the text gives only a bound: "<0.01".
    bound: Side | None
    # The side that the words lead one to expect: "fell to".
    trend: Side | None
    reference: tuple[float, float] | None


def value_after(text: str, start: int, end: int, units: Container[str]) -> Value | None:
    """The value for a name that ends at `start`, if it has one of these units or none."""
    link = _LINK.match(text, start, end)
    if not link or _CHANGED_BY.search(text, start, link.start("number")):
        return None
    unit, stop = _unit(text, link.end(), end, units)
    if not unit and not _AFTER_BARE_NUMBER.match(text, stop, end):
        return None
    if not unit and link.start("sign") == start:
        return None  # "CK-7" is a name.
    unit = unit or ("sd" if link["deviation"] else "")
    numbers = tuple(number_of(written) for written in link.group("number", "until") if written)
    is_negative = link["sign"] and link["sign"][0] != "+"
    if unit in ("sd", "sds", "standarddeviations"):
        if side := _FROM_THE_MEAN.match(text, stop, end):
            is_negative, stop = bool(side[1]), side.end()
        elif not link["sign"] and not link["deviation"]:
            return None  # The minus sign is often lost.
        numbers = tuple(-number if is_negative else number for number in numbers)
    if _GOES_ON.match(text, stop, end) or _CALLED_NORMAL.match(text, stop, end):
        return None
    return Value(
        numbers,
        float(link["diastolic"]) if link["diastolic"] else None,
        unit,
        stop,
        bound="low" if link["under"] else "high" if link["over"] else None,
        trend="low" if link["low"] else "high" if link["high"] else None,
        reference=_reference(text, stop),
    )


def number_of(written: str) -> float:
    """A comma before three digits parts thousands, and any other is a decimal mark."""
    whole, _, fraction = re.sub("[,·]", ".", _THOUSANDS.sub("", written)).partition(".")
    return float(f"{''.join(whole.split())}.{fraction.replace('.', '')}")


@lru_cache(maxsize=4096)
def unit_key(written: str) -> str:
    """One spelling for a unit: "× 10⁹ per litre" and "x10(9)/L" are both "x109/l"."""
    key = unicodedata.normalize("NFKC", written).lower().strip()
    for pattern, replacement in _UNIT_SPELLINGS:
        key = pattern.sub(replacement, key)
    return key


def _unit(text: str, start: int, end: int, units: Container[str]) -> tuple[str, int]:
    """The longest of the units that starts here, and its end."""
    found = "", start
    for edge in _UNIT_END.finditer(text, start, min(end, start + _LONGEST_UNIT)):
        written = text[start : edge.end()]
        if written.count(")") > written.count("("):
            written = written[:-1]
        if ", " in written or ";" in written:
            break
        key = unit_key(written)
        # Only a word that is no part of a unit can leave the key as it was.
        if key in units and key != found[0]:
            found = key, start + len(written)
    return found


def _reference(text: str, start: int) -> tuple[float, float] | None:
    stated = _REFERENCE.match(text, start)
    if not stated:
        return None
    low, high = (
        stated["low"] or stated["over"],
        stated["high"] or stated["under"] or stated["limit"],
    )
    return number_of(low) if low else -inf, number_of(high) if high else inf
