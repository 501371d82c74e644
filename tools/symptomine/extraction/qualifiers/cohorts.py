"""Who a study's patients are, as its title and the sentences before a figure tell."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from symptomine.extraction.annotator import Annotation
from symptomine.extraction.mentions.mention import Sentence
from symptomine.extraction.mentions.tokens import Tokens
from symptomine.extraction.qualifiers import frequency_words as words
from symptomine.extraction.qualifiers.figures import COUNT, PEOPLE, any_of, number_of
from symptomine.extraction.qualifiers.masking import DISEASE, masked
from symptomine.vocabulary.concept import Concept


class Cohort(NamedTuple):
    # The paper's words for each kind of limit on its patients, such as {"young": "children"}.
    # They are "" for a kind that is named with its opposite, and so is no limit.
    groups: dict[str, str]
    # Each number of patients that the paper says it studied.
    sizes: set[int]
    # Whether it has controls or several groups, so that a figure must say whose it is.
    is_divided: bool


_GROUP = re.compile(
    r"(?<![\w-])(?:"
    + "|".join(f"(?P<{kind}>{any_of(names)})" for kind, names in words.GROUPS.items())
    + r")\b(?![-'’]| (?:screening|onset|period|outcome))"
)
_IMPLIED = {kind: re.compile(any_of(names)) for kind, names in words.IMPLIED_BY_NAME.items()}
# These count the sexes within a cohort, and do not limit it.
_COUNTED = re.compile(r"(?:[\d%)]|were|was|are|mostly|predominantly|of them|being)[ ,]*$|[(:/;] ?$")
_A_COUNT = re.compile(r"[,:]? ?[(=/:]? ?(?:\d|n ?=)| (?:ratio|sex|gender|to|pre(?:domin|ponder))")
_ARE_THE_COHORT = re.compile(
    rf"(?: {PEOPLE})? (?:with §|diagnosed|were (?:enrol|includ|stud|recruit))"
)
_OF_AN_INSTITUTION = re.compile(r" and children|['’]s")
_CHILDRENS_HOSPITAL = re.compile(r"\b(children)['’]s (?:hospital|medical|clinic)")
_YOUNG = re.compile(
    r"\b(?:(?:mean|median|average) age(?: was| of| is|[:,])? (?:1[0-3]|\d)(?:\.\d+)?"
    r"(?: ?(?:±|\+/?-) ?[\d.]+)? (?:years|months)"
    r"|age(?:d| ranged?| of)?(?: from| between)? [\d.]+(?: months| years)?(?: to | and |[-–])"
    r"(?:1[0-8]|\d) years"
    r"|(?:under|younger than|below) (?:1[0-8]|\d) years)"
)
_OLD = re.compile(
    r"\baged? (?:≥ ?|>=? ?|over )[6-9][05](?: years)?|\baged [6-9][05] (?:years )?(?:and|or) o\w+"
)
_WORD_BEFORE = re.compile(r"([\w'’†-]+) $")
_WHOLE = re.compile(rf"{words.WHOLE_DISEASE}|{words.GROUP}|{COUNT}|{PEOPLE}|§_*")
_NATIONALITY = re.compile(words.NATIONALITY)
_FORM = re.compile(
    rf"(?<![\w-])(?:(?:{words.FORM}|very|rapidly|slowly|locally)(?: to| or| and)? )*{words.FORM} $"
)
_NARROWED = re.compile(
    rf"{DISEASE}(?: {PEOPLE})?(?:[- ](?:associated|related|induced)| type\b| of the | [†§]"
    rf"| (?:with|and|plus|or|in|among) (?:[\w-]+ ){{0,3}}†| {PEOPLE} with\b| with (?!an? "
    rf"(?:mean|median)))"
    rf"|†_*(?: \(\S+\))?(?: {PEOPLE})?(?: (?:and|or|with)|-\w+) (?:[\w-]+ )?§"
)
_SELECTIVE_TITLE = re.compile(rf"\b{words.SELECTIVE_TITLE}\b")
_SELECTED = re.compile(
    rf"\b{words.SELECTED}\b(?<!who)|\bwho (?!(?:were|had been) (?:admitted|diagnosed|seen|hospital"
    r"|follow|enrol|treated (?:at|in)|evaluated|examined)|participated|completed"
    r"|attended|visited|met|fulfilled|presented (?:to|at))"
)
# Suspected cases are no limit once the paper has come to the confirmed ones.
_SUSPECTED = re.compile("suspected|suspicion")
_OTHER_PATIENTS = re.compile(
    rf"{PEOPLE} (?:(?!present)\w+ )?(?:with|of|for) (?:[\w-]+ ){{0,3}}†|†_* {PEOPLE}"
)
_ENROLS = re.compile(
    r"\b(?:enrol|recruit|included|reviewed|studied|retrospective|prospective|consecutive|cohort"
    r"|cross-sectional|records|charts|we |our |this study|methods?:|aim|objective|purpose|a total)"
)
_A_PERSON = re.compile(rf"\b(?:{PEOPLE}|family)\b")
_SIZE = re.compile(
    rf"(?<![\w.,/-])({COUNT}) (?:(?!of |in |and |years|months|were "
    rf"|had )[\w§-]+ ){{0,3}}?{PEOPLE}\b"
    rf"(?! ?[(\[][\d.]+ ?%)"
)
_DIVIDED = re.compile(
    r"\b(?:controls?|healthy|(?:sub)?groups?|subset|divided|compared|matched|versus|non-§"
    r"|(?:a|pre)?symptomatic)|\d (?:eyes|ears|episodes|attacks|admissions|lesions|pregnancies)\b"
)
_AFTERMATH = re.compile(
    r"\b(?:persist\w+|chronic|lasting|residual) (?:\S+ ){0,2}symptoms|symptoms? (?:\w+ )?persist"
    r"|post-?acute|(?:post|long)[- ]covid|survivors|after (?:\w+ )?(?:recovery|discharge)"
)
# A paper on one organ's part in a disease has often gathered only the patients who have it.
_ONE_ORGAN = re.compile(
    r"(?<!clinical )(?<!laboratory )(?<!the )\b(?:manifestations?|involvement|complications?"
    r"|lesions)\b"
    r"|†_* (?:in|of|among) "
)
_UNSELECTED = re.compile(
    r"prevalence|frequen|incidence|consecutive|records of|cohort|screen|all patients"
)
_REACH = 60


def cohort_of(
    annotation: Annotation, disease: Concept, finding: Concept, before: Sentence
) -> Cohort | None:
    """Read the cohort, or give None if its patients were chosen in a way that cannot be named."""
    groups: dict[str, str] = {}
    ages: dict[str, str] = {}
    sizes: set[int] = set()
    is_divided = False
    tokens, front = annotation.tokens, annotation.document.front_length
    abstract = tokens.text[:front].lower()
    earlier = abstract[: before.span.start]
    if _AFTERMATH.search(abstract) and not _AFTERMATH.search(disease.name.lower()):
        return None
    for sentence in annotation.sentences:
        if sentence is before or sentence.span.start >= front:
            break
        text = masked(tokens, sentence, disease)
        if sizes or _ENROLS.search(text):
            ages = ages or _ages(text, tokens.text[slice(*sentence.span)], disease)
        counted = [int(number_of(found[1])) for found in _SIZE.finditer(text)]
        if sentence is annotation.title:
            if _SELECTIVE_TITLE.search(text) or _is_about_another(sentence, text, tokens, finding):
                return None
            if _ONE_ORGAN.search(text) and not _UNSELECTED.search(earlier):
                return None
        elif (counted and not sizes) or (_ENROLS.search(text) and _A_PERSON.search(text)):
            if _SELECTED.search(_SUSPECTED.sub("", text) if "confirmed" in earlier else text):
                return None
        else:
            is_divided |= bool(sizes and _DIVIDED.search(text))
            sizes.update([n for n in counted if sizes and n > max(sizes)])
            continue
        named = groups_in(text, tokens.text[slice(*sentence.span)])
        if named is None:
            return None
        groups = merged(groups, named)
        sizes.update(counted[:1] if "(" in text and not _DIVIDED.search(text) else counted)
        is_divided |= bool(_DIVIDED.search(text))
    return Cohort(merged(groups, ages), sizes, is_divided)


def _is_about_another(title: Sentence, text: str, tokens: Tokens, finding: Concept) -> bool:
    """In "Seizures in lupus", any other finding is likely counted among those with seizures."""
    return any(
        text[tokens.starts[mention.first] - title.span.start] == "†"
        and not mention.concept.is_vague
        and mention.concept.finding_id != finding.finding_id
        for mention in title.mentions
    )


def groups_in(text: str, sentence: str) -> dict[str, str] | None:
    """The words of a sentence that limit its patients, or None if a limit cannot be named.

    `text` is the sentence masked.
    """
    if _NARROWED.search(text) or _OTHER_PATIENTS.search(text):
        return None
    groups: dict[str, str] = {}
    for found in _GROUP.finditer(text):
        kind = found.lastgroup or ""
        if kind not in ("female", "male") or not _is_a_breakdown(text, found):
            groups.setdefault(kind, found[0])
    for form in _forms(text, sentence):
        if form is None:
            return None
        groups.setdefault("form", form)
    for pair in words.OPPOSITES:
        if groups.keys() >= set(pair):
            groups |= dict.fromkeys(pair, "")
    return groups


def merged(first: dict[str, str], second: dict[str, str]) -> dict[str, str]:
    """The first groups, with those of the second that do not contradict them."""
    settled = {
        kind for pair in words.OPPOSITES if not first.keys().isdisjoint(pair) for kind in pair
    }
    return {kind: said for kind, said in second.items() if kind not in settled} | first


def _ages(text: str, sentence: str, disease: Concept) -> dict[str, str]:
    if found := _CHILDRENS_HOSPITAL.search(text):
        return {"young": found[1]}
    # Most patients with a rare disease are children, so there a low age selects nobody.
    if not disease.is_rare and (found := _YOUNG.search(text)):
        return {"young": _as_a_label(sentence[slice(*found.span())])}
    found = _OLD.search(text)
    return {"old": _as_a_label(sentence[slice(*found.span())])} if found else {}


def _is_a_breakdown(text: str, found: re.Match[str]) -> bool:
    if _ARE_THE_COHORT.match(text, found.end()):
        return False
    return bool(
        _COUNTED.search(text, max(0, found.start() - 15), found.start())
        or _A_COUNT.match(text, found.end())
        or _OF_AN_INSTITUTION.match(text, found.end())
    )


def _forms(text: str, sentence: str) -> Iterator[str | None]:
    """Each form of the disease that the sentence names, or None for one that is not understood."""
    for disease in re.finditer("§_*", text):
        start = max(0, disease.start() - _REACH)
        word = _WORD_BEFORE.search(text, start, disease.start())
        if not word or _WHOLE.fullmatch(word[1]) or _NATIONALITY.fullmatch(sentence, *word.span(1)):
            continue
        form = _FORM.search(text, start, disease.start())
        yield _as_a_label(sentence[form.start() : disease.end()]) if form else None


def _as_a_label(phrase: str) -> str:
    """The words without the capital that a title or a sentence's opening gave them."""
    return re.sub(r"^[A-Z][a-z][a-z-]*|\b[A-Z]{6,}\b", lambda word: word[0].lower(), phrase)


def label_of(groups: dict[str, str], disease: Concept) -> str:
    """The words for the part of the disease's patients, or "" if they are no part."""
    void = {kind for kind, names in _IMPLIED.items() if names.search(disease.name.lower())}
    void |= {"female"} if "pregnant" in groups else set()
    void |= {"hospital"} if "intensive" in groups else set()
    return ", ".join(
        groups[kind] for kind in (*words.GROUPS, "form") if groups.get(kind) and kind not in void
    )
