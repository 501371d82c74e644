"""Attach each qualifier in a sentence to the finding that it modifies."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from symptomine.extraction.mentions.mention import Span
from symptomine.extraction.qualifiers.terms import (
    AFTER_A_FINDING,
    AS_A_SYMPTOM,
    BEFORE_A_DISEASE,
    BEFORE_A_FINDING,
    BODY_PARTS,
    IMPLIED_BY_NAME,
    Qualifier,
    Wordings,
)
from symptomine.extraction.relations.statement import Statement
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.spelling import name_key


class Attached(NamedTuple):
    # The finding without the qualifier: for "nocturnal cough", this is cough.
    finding: Concept
    qualifier: Qualifier
    phrase: Span


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_REACH = 45
_SPACE = re.compile(" ")
_LAST_WORD = r"(?<![\w-])(?:{})(?= ?$)"
_LEADING = _pattern(rf"(?:{BEFORE_A_FINDING.pattern})(?= )")
_ADJACENT = _pattern(_LAST_WORD.format(BEFORE_A_FINDING.pattern))
_STAGE = _pattern(_LAST_WORD.format(BEFORE_A_DISEASE.pattern))
_STAGE_INSIDE = _pattern(rf"(?!end[- ]stage)(?:{BEFORE_A_DISEASE.pattern})(?= )")
_NO_QUALIFIER_ENDS = (", ", *(f" {word} " for word in "and or by with the a an as to in".split()))
_LINK = _pattern(r"(?:,? and|,|)? $")
# After one of these words, a qualifier is denied, compared, or only one of two alternatives.
_WITHDRAWS = _pattern(
    r"\b(?:no|not|non|without|less|more|most|than|or|and/or|to|versus|vs\.?|acute[- ]on-?)[ -]$"
)
_ABBREVIATION = r"(?: \([A-Z]\w{1,6}\))?"
_MOSTLY = (
    r"(?:(?:especially|particularly|mainly|mostly|predominantly|primarily|typically|usually) )"
)
_VERB = (
    r"(?:(?:that|which) )?(?:(?:is|are|was|were|may|can|often|also|frequently|commonly|more"
    rf"|already) |{_MOSTLY})*(?:(?:occur|appear|develop|emerg|worsen|begin|start|aris"
    r"|manifest)\w*|present|seen|observed|common|frequent|worse|prominent)"
)
_FOLLOWING = _pattern(
    rf"{_ABBREVIATION}(?:,? {_MOSTLY}|,? {_VERB} {_MOSTLY}?| )"
    rf"(?P<it>{AFTER_A_FINDING.pattern})\b(?!-)"
)
_OPENING = _pattern(
    rf"(?:[A-Z ]+: |however, )?(?P<it>{AFTER_A_FINDING.pattern})(?: of [\w'’ ]{{1,40}})?,"
)
_SIDE = r"(?:(?:left|right|upper|lower|proximal|distal|both|bilateral|four|all|small|large) )*"
_PART = rf"{_SIDE}(?:{'|'.join(BODY_PARTS)})s?"
_SITE_AFTER = _pattern(
    rf"{_ABBREVIATION}(?:,? {_MOSTLY}| )(?P<it>(?:(?:of|in|on|over|affecting|involving"
    rf"|radiating to) (?:the |his |her |their )?)(?P<part>{_PART})"
    rf"(?:(?:,? and|,) (?:the )?{_PART})*)"
    r"(?=[.,;)]| \(|$| (?:and|or|with|in|for|that|which|is|are|was|were|due|since|after|at|as)\b)"
)
_SITE_BEFORE = _pattern(_LAST_WORD.format(f"(?P<part>{_PART})"))
# A body part before a finding may end the previous item of a list, and "face" may be a verb.
_NOT_A_MODIFIER = _pattern(
    rf"\b(?:(?:of|in|on) (?:the|your) |{_PART},? (?:and|or) (?:the )?){_PART}$|\bfaces?$"
)
_ROLE_NOUNS = "symptom sign manifestation feature complaint complication".split()
_ROLE = rf"(?P<it>(?P<word>{AS_A_SYMPTOM.pattern})(?: clinical)? (?:{'|'.join(_ROLE_NOUNS)})s?)"
_IS_A_SYMPTOM = _pattern(
    rf"{_ABBREVIATION},? (?:is|are|was|were|as|(?:may|can) be|being)(?: (?:an?|the|its"
    r"|one of the|often|usually|most|common|commonest|frequent|rare|important|main|only|typical"
    rf"|and))* {_ROLE}\b"
)
_SYMPTOMS_ARE = _pattern(
    rf"\b{_ROLE}(?: (?:of|in) [\w'’ -]{{1,40}}?)?,? (?:(?:usually|often|may|can|typically) )?"
    r"(?:includ\w+|such as|is|are|was|were|consist\w* of)\b"
)
# After one of these, a list has ended.
_NEW_CLAUSE = _pattern(
    r"[;:]|\b(?:but|while|whereas|although|however|which|that|who|when|then|later|followed|is|are"
    r"|was|were|ha(?:s|d|ve)|may|can|with|without|by|to|from|after|in|symptoms|signs|late)\b"
)
# After one of these, a stage no longer holds.
_TURNS = _pattern(
    r"[;:]|\b(?:but|while|whereas|although|however|then|than|exposure|induced|earl(?:y|ier)|later?"
    r"|advanced|eventually|subsequently|finally|(?:adult|child)hood|infancy|stages?)\b"
    r"|, and (?:in\b|(?:\w+ ){1,3}(?:causes?|is|are|ha(?:s|ve)|leads?|includes?)\b)"
)
_A_CLASS = _pattern(r"\ban? (?:[\w-]+,? ){1,3}\w*(?:disorder|disease|syndrome|pathy)$")
# A word before "pain relief" or "painful ulcer" qualifies the relief or the ulcer.
_MODIFIES_A_NOUN = _pattern(
    r"(?:(?<=ous)|(?<=ful)|(?<=tic)|(?<=gic)|(?<=mic)|(?<=ile)) (?!(?:and|or|in|with|of|at|on"
    r"|for)\b)\w"
    r"|[- ](?:relie[fv]|control|management|reduction|remission|freedom|free|scores?|scales?"
    r"|treatment"
    r"|therapy|medic|prophyla|prevention|response|risk|detection|diagnosis|clinic|service|model)"
)
# "We enrolled 20 patients with severe bleeding" only tells how they were chosen.
_ENTRY_CRITERION = _pattern(
    r"\b(?:patients|subjects|participants|adults|children|women|men|those|eyes)"
    r" (?:with|who ha(?:ve|d)|suffering from) (?:[\w-]+ ){0,3}$"
)
_GRADED = _pattern(
    r"\b(?:grades? [1-5IV≥>]|adverse (?:event|effect|reaction)|toxicit|side[- ]effect)"
)
# After one of these, a word describes what came before it: "fever of acute onset and cough".
_PREDICATE = re.compile(
    r"\b(?:(?:is|was|are|were|be|became|remained)(?: \w+ly| often| very)?|of) $"
)
_CLASSIFIES = _pattern(r"(?:\bis|\bare|\bas|,) an? (?:[\w-]+,? ){0,2}$")
_LONGEST_LIST = 140


def qualifiers_of(statement: Statement, vocabulary: Vocabulary) -> list[Attached]:
    tokens, (start, end) = statement.candidate.annotation.tokens, statement.candidate.sentence.span
    text = tokens.text[start:end]
    # A trial's qualifiers are mostly its entry criteria and the grades of its adverse events.
    if statement.candidate.annotation.study == "trial" or _may_be_incidental(statement):
        return []
    starts, ends, mention = tokens.starts, tokens.ends, statement.disease
    name = Span(starts[statement.finding.first] - start, ends[statement.finding.stop - 1] - start)
    disease = Span(starts[mention.first] - start, ends[mention.stop - 1] - start)
    finding, core = _generalised(statement.finding.concept, text, name, vocabulary)
    # In "advanced diabetic nephropathy", it is not the diabetes that is advanced.
    is_head = (
        not statement.candidate.is_carried
        and not text.endswith("ic", *disease)
        and all(other.first != mention.stop for other in statement.candidate.sentence.mentions)
    )
    found = [*_before(text, core, vocabulary), *_roles(text, name)]
    for qualifier, phrase in _after(text, core, vocabulary):
        # "In the early stages of" counts only if this disease's name follows it.
        if not text.startswith(" of ", phrase.end):
            found.append((qualifier, phrase))
        elif is_head and disease.start == phrase.end + len(" of "):
            found.append((qualifier, Span(phrase.start, disease.end)))
    if is_head:
        found += _stage(text, disease, name)
    if not found or _is_no_description(statement, text, name):
        return []
    return [
        Attached(finding, qualifier, Span(start + phrase.start, start + phrase.end))
        for qualifier, phrase in dict(found).items()
        if not _repeats(qualifier, text[slice(*phrase)], finding, mention.concept)
    ]


def _is_no_description(statement: Statement, text: str, name: Span) -> bool:
    if _MODIFIES_A_NOUN.match(text, name.end) or _GRADED.search(text):
        return True
    lead = _ENTRY_CRITERION.search(text, max(0, name.start - 2 * _REACH), name.start)
    if not lead or statement.candidate.annotation.study == "case_report":
        return False
    # In "patients with asthma had nocturnal cough", the disease is what they were chosen for.
    start = statement.disease.span(statement.candidate.annotation.tokens).start
    return not lead.start() < start - statement.candidate.sentence.span.start < name.start


def _repeats(qualifier: Qualifier, phrase: str, finding: Concept, disease: Concept) -> bool:
    """Whether the qualifier only says what the finding's or the disease's name says."""
    name, phrase = finding.finding_name.lower(), phrase.lower()
    if set(phrase.split()) <= set(name.split()) or phrase in disease.name.lower().split():
        return True
    implied = IMPLIED_BY_NAME.get(qualifier.label, ())
    return phrase == disease.name.lower() or any(word in name for word in implied)


def _may_be_incidental(statement: Statement) -> bool:
    """Whether a qualifier may belong to another illness of the one patient in a case report."""
    candidate = statement.candidate
    annotation, disease = candidate.annotation, statement.disease
    if annotation.study != "case_report":
        return False
    if not candidate.is_carried:
        return annotation.tokens.spellings[disease.stop - 1].endswith("ic")  # "in a diabetic man"
    titled = annotation.title.mentions if annotation.title else []
    return any(
        mention.concept.is_disease
        and mention.concept not in (disease.concept, statement.finding.concept)
        for mention in titled
    )


Found = Iterator[tuple[Qualifier, Span]]


def _meant(wordings: Wordings, text: str, words: tuple[int, int], phrase: tuple[int, int]) -> Found:
    if qualifier := wordings.meaning(text, *words):
        yield qualifier, Span(*phrase)


def _generalised(
    concept: Concept, text: str, name: Span, vocabulary: Vocabulary
) -> tuple[Concept, Span]:
    """The finding that is left when the qualifiers in its own name are taken off."""
    # "Chronic kidney disease" is a diagnosis, not a kidney disease that lasts.
    if concept.kind == "disease":
        return concept, name
    cores = []
    if leading := _LEADING.match(text, *name):
        cores.append(Span(leading.end() + 1, name.end))
    cores += [
        Span(name.start, space.start())
        for space in _SPACE.finditer(text, *name)
        if _FOLLOWING.fullmatch(text, space.start(), name.end)
        or _SITE_AFTER.fullmatch(text, space.start(), name.end)
    ]
    for core in cores:
        for general in vocabulary.by_name(text[slice(*core)]):
            above = {concept.finding_id, *vocabulary.ancestors(concept.finding_id)}
            if general.finding_id in above and not general.is_vague:
                return _generalised(general, text, core, vocabulary)
    return concept, name


def _before(text: str, name: Span, vocabulary: Vocabulary) -> Found:
    end = name.start
    # Most findings follow a comma or a linking word, which is quicker to see than each pattern.
    if not text.endswith(" ", 0, end) or text.endswith(_NO_QUALIFIER_ENDS, 0, end):
        return
    # "A progressive myopathy" classifies the disease, and does not qualify a finding.
    if _A_CLASS.search(text, max(0, end - _REACH), name.end):
        return
    has_site = text[slice(*name)].partition(" ")[0].lower() in (*BODY_PARTS, "cancer")
    site = None if has_site else _SITE_BEFORE.search(text, max(0, end - _REACH), end)
    if site and not _NOT_A_MODIFIER.search(text, max(0, site.start() - _REACH), site.end()):
        yield _site(site["part"], vocabulary), Span(*site.span())
        end = site.start()
    while found := _ADJACENT.search(text, max(0, end - _REACH), end):
        if _WITHDRAWS.search(text, max(0, found.start() - 10), found.start()):
            return
        if text[found.end() : found.end() + 3] == " or":
            return
        is_joined = text.startswith((" and ", ", and "), found.end())
        if is_joined and _PREDICATE.search(text, max(0, found.start() - _REACH), found.start()):
            return
        yield from _meant(BEFORE_A_FINDING, text, found.span(), found.span())
        link = _LINK.search(text, max(0, found.start() - 6), found.start())
        # A predicate belongs to the clause before: "pain was severe, and chronic cough followed".
        if not link or re.search(r"\b(?:is|was|are|were) \w+$", text[: link.start()]):
            return
        end = link.start()


def _after(text: str, name: Span, vocabulary: Vocabulary) -> Found:
    end = name.end
    if site := _SITE_AFTER.match(text, end):
        whole = text[site.start("part") : site.end()]
        yield _site(whole, vocabulary), Span(*site.span("it"))
        end = site.end()
    if (found := _FOLLOWING.match(text, end)) or (
        (found := _OPENING.match(text)) and not _TURNS.search(text, found.end(), name.start)
    ):
        yield from _meant(AFTER_A_FINDING, text, found.span("it"), found.span("it"))


def _site(words: str, vocabulary: Vocabulary) -> Qualifier:
    """A site, without its side, and with MeSH's id if it is a single body part."""
    plain = re.sub(r"(?i)\b(?:left|right|both|bilateral|all|four) ", "", words)
    names = plain, re.sub(r"(?i)\blimb", "extremity", plain)
    parts = [c for name in names for c in vocabulary.by_name(name) if c.kind == "anatomy"]
    if parts:
        return Qualifier("site", parts[0].name.lower(), parts[0].id)
    return Qualifier("site", name_key(plain))


@lru_cache(16)
def _names_a_role(sentence: str) -> bool:
    return any(map(sentence.casefold().__contains__, _ROLE_NOUNS))


def _roles(text: str, name: Span) -> Found:
    if not _names_a_role(text):
        return
    if found := _IS_A_SYMPTOM.match(text, name.end):
        yield from _meant(AS_A_SYMPTOM, text, found.span("word"), found.span("it"))
    for found in _SYMPTOMS_ARE.finditer(text, max(0, name.start - _LONGEST_LIST), name.start):
        listed = re.sub(r"\([^()]*\)", "", text[found.end() : name.start]).lstrip(":")
        if not _NEW_CLAUSE.search(listed):
            yield from _meant(AS_A_SYMPTOM, text, found.span("word"), found.span("it"))


def _stage(text: str, disease: Span, finding: Span) -> Found:
    """A stage or a form named with the disease, which applies to the findings in its clause."""
    found = _STAGE_INSIDE.match(text, *disease) or _STAGE.search(
        text, max(0, disease.start - _REACH), disease.start
    )
    if not found:
        return
    between = min(disease.end, finding.end), max(min(found.start(), disease.start), finding.start)
    if between[1] - between[0] > _LONGEST_LIST or _TURNS.search(text, *between):
        return
    # "It is a severe epilepsy" classifies another disease, and names no stage of epilepsy.
    if _CLASSIFIES.search(text, max(0, found.start() - _REACH), found.start()):
        return
    before = text[max(0, found.start() - 10) : found.start()]
    if not _WITHDRAWS.search(before) and not before.endswith(" and "):
        yield from _meant(BEFORE_A_DISEASE, text, found.span(), (found.start(), disease.end))
