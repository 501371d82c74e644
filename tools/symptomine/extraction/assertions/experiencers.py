"""Whose finding it is, after ConText (Harkema and others, 2009). When in doubt, the patient's."""

from collections.abc import Iterator
from itertools import compress, count

from symptomine.extraction.assertions import relatives as rules
from symptomine.extraction.mentions.mention import Mention, Sentence, Span
from symptomine.extraction.mentions.tokens import Tokens, word_set

_HISTORIES = [tuple(Tokens(phrase).spellings) for phrase in rules.FAMILY_HISTORIES]
TRIGGERS = rules.COMPANIONS | rules.ADJECTIVES | {phrase[0] for phrase in _HISTORIES}
_ARTICLES = word_set("a an the")
_JOINERS = word_set(", and or /")
_LONGEST_SUBJECT = 16

# The positions of a cue, and the mentions that it gives away.
_Found = Iterator[tuple[range, list[Mention]]]


def mark_experiencers(tokens: Tokens, sentence: Sentence) -> None:
    """Give each disease or finding of a relative or a carer the cue that names that person."""
    clause = _Clauses(tokens, sentence)
    own = tokens.spellings[sentence.first : sentence.stop]
    for at in compress(count(sentence.first), map(TRIGGERS.__contains__, own)):
        if at in clause.inside:
            continue
        for rule in (_family_history, _of_a_companion, _of_a_relative):
            for cue, mentions in rule(clause, at):
                span = Span(tokens.starts[cue.start], tokens.ends[cue.stop - 1])
                for mention in mentions:
                    if mention.concept.is_clinical:
                        mention.experiencer = span


class _Clauses:
    """A sentence's words, and the scopes that start or end at one of them."""

    def __init__(self, tokens: Tokens, sentence: Sentence) -> None:
        self.tokens, self.sentence = tokens, sentence
        self.inside = {i for m in sentence.mentions for i in range(m.first, m.stop)}

    def word(self, position: int) -> str:
        is_own = self.sentence.first <= position < self.sentence.stop
        return self.tokens.spellings[position] if is_own else ""

    def skip(self, position: int, words: frozenset[str], step: int = 1) -> int:
        while self.word(position) in words:
            position += step
        return position

    def has(self, words: frozenset[str], first: int, stop: int) -> bool:
        return any(self.word(i) in words for i in range(first, stop) if i not in self.inside)

    def end(self, first: int, ends: frozenset[str] = frozenset()) -> int:
        """Where the clause ends that goes on from `first`. A lead-in's takes in its list."""
        depth, openers = 0, self.tokens.item_openers
        for i in range(first, self.sentence.stop):
            word = self.word(i)
            depth += (word == "(") - (word == ")")
            if word == ":" and i in openers:
                return self.sentence.stop
            if i in self.inside or depth > 0:
                continue
            if depth < 0 or word in rules.SCOPE_ENDS or word in rules.PREDICATES or word in ends:
                return i
            if self.tokens.raw[i] == "I" or (word == "." and self.word(i + 1)):
                return i
        return self.sentence.stop

    def between(self, first: int, stop: int) -> list[Mention]:
        return [mention for mention in self.sentence.mentions if first <= mention.first < stop]

    def listed_before(self, stop: int) -> list[Mention]:
        """The names in a list that ends at `stop`: "anxiety and depression"."""
        found = []
        for mention in reversed(self.sentence.mentions):
            if mention.first < stop <= mention.stop:
                found.append(mention)
                stop = self.skip(mention.first - 1, _JOINERS, -1) + 1
        return found


def _family_history(clause: _Clauses, at: int) -> _Found:
    """As in "a family history of F", "family history was notable for F", "F runs in the family"."""
    before = clause.skip(at - 1, _ARTICLES | rules.POSSESSIVES, -1)
    if clause.word(before) == "in" and clause.word(before - 1) in ("run", "ran"):
        if clause.word(before + 1) in rules.POSSESSIVES:
            yield range(before - 1, at + 1), clause.listed_before(before - 1)
        return
    phrase = next((p for p in _HISTORIES if clause.tokens.spellings[at : at + len(p)] == p), None)
    if phrase is None or clause.has(rules.OWN_HISTORY, at - 4, at):
        return
    cue = range(at, at + len(phrase))
    first = clause.skip(cue.stop, rules.HISTORY_LINKS)
    if clause.word(first - 1) not in ("of", "for", ":", "included", "include", "revealed"):
        return
    is_statement = first > cue.stop + 1 or clause.word(cue.stop) != "of"
    ends = rules.HISTORY_ENDS | (frozenset() if is_statement else rules.SETTINGS)
    stop = clause.end(first - 1 if clause.word(first - 1) == ":" else first, ends)
    if clause.word(first - 1) == ":" and clause.word(first) in _ARTICLES:
        return  # This colon opens a subtitle.
    if not is_statement:
        stop = _end_of_a_history(clause, at, first, stop)
    yield cue, clause.between(first, stop)


def _end_of_a_history(clause: _Clauses, at: int, first: int, stop: int) -> int:
    """In a list of risk factors, a family history is one item and holds no others."""
    lead = clause.skip(at - 1, _ARTICLES | rules.HISTORY_ADJECTIVES, -1)
    is_had = clause.word(lead) in rules.BEFORE_A_HISTORY
    return _end_of_names(clause, first, stop, is_had and clause.word(lead - 1) != "associated")


def _end_of_names(clause: _Clauses, first: int, stop: int, may_be_listed: bool) -> int:
    """Where a phrase of one name, or else of a list of names, gives way to other words."""
    for i in range(first, stop):
        if i in clause.inside:
            continue
        word, goes_on = clause.word(i), clause.skip(i, _JOINERS) in clause.inside
        if word in (",", "and") and not (may_be_listed and goes_on):
            return i
        is_verb = word.endswith("ed") and i > first and clause.word(i - 1) not in _JOINERS
        if is_verb or word in rules.SETTINGS:
            return i
    return stop


def _of_a_companion(clause: _Clauses, at: int) -> _Found:
    """As in "parents of boys with D have F", "F in carers of people with D", "caregiver F"."""
    word, cue = clause.word(at), range(at, at + 1)
    if word in rules.ADJECTIVES and not clause.has(rules.PATIENTS, at - 2, at - 1):
        yield cue, [m for m in clause.between(at + 1, at + 2) if _is_strain(clause, m)]
    after = clause.skip(at + 1, rules.CARING)
    is_of_patients = clause.word(after) in ("of", "for") and (
        clause.has(rules.PATIENTS, after + 1, after + 6)
    )
    if word not in rules.COMPANIONS or not (is_of_patients or word in rules.CARERS):
        return
    lead = clause.skip(at - 1, _ARTICLES | rules.KINSHIP | rules.COMPANION_ADJECTIVES, -1)
    # "Patients and their carers" share what follows, and affected relatives are patients.
    if clause.has(rules.PATIENTS | rules.AFFECTED, lead - 2, at):
        return
    if clause.word(lead) in ("in", "among"):
        yield cue, clause.listed_before(lead)
    elif clause.word(lead) in rules.SETTINGS:
        return
    last = at + 1 + _LONGEST_SUBJECT if is_of_patients else clause.skip(at + 1, rules.BEFORE_A_VERB)
    verbs = (i for i in range(at + 1, last + 1) if clause.word(i) in rules.PREDICATES)
    verbs = (i for i in verbs if clause.word(i) not in rules.PARTICIPLES)
    verb = next((i for i in verbs if i not in clause.inside), None)
    if verb and not clause.has(rules.SUBJECT_ENDS, after, verb):
        yield cue, _objects(clause, verb)


def _objects(clause: _Clauses, verb: int) -> list[Mention]:
    """What a verb's subject has. Of what they report, only a carer's own strains count."""
    is_at_risk = clause.has(rules.RISK, verb, clause.skip(verb, rules.BEFORE_A_VERB))
    verb = clause.skip(verb, rules.BEFORE_A_VERB)
    following = clause.skip(verb + 1, rules.BEFORE_A_VERB)
    if clause.word(following) in rules.HAVING | rules.REPORTING:
        verb = following
    first = verb + 1 + (clause.word(verb + 1) in ("increased", "associated"))
    stop = clause.end(first, rules.POSSESSIVES | rules.OBJECT_ENDS)
    mentions = clause.between(first, stop)
    if clause.word(verb) in rules.REPORTING:
        is_of_patient = clause.has(rules.PATIENTS | rules.POSSESSIVES, stop, stop + 1)
        return [m for m in mentions if _is_strain(clause, m) and not is_of_patient]
    return mentions if is_at_risk or clause.word(verb) in rules.HAVING else []


def _is_strain(clause: _Clauses, mention: Mention) -> bool:
    return not rules.STRAINS.isdisjoint(clause.tokens.spellings[mention.first : mention.stop])


def _of_a_relative(clause: _Clauses, at: int) -> _Found:
    """As in "his mother had F", "she has a sister with F", "F in her father"."""
    word, sentence, cue = clause.word(at), clause.sentence, range(at, at + 1)
    if word not in rules.RELATIVES or (word == "member" and clause.word(at - 1) != "family"):
        return
    if clause.has(rules.SHARED_ILLNESS, sentence.first, sentence.stop):
        return
    owner = clause.skip(at - 1, rules.KINSHIP, -1)
    is_owned = clause.word(owner) in rules.POSSESSIVES or (
        clause.word(owner) in rules.PATIENTS and clause.tokens.raw[owner].endswith(("'s", "’s"))
    )
    lead = clause.skip(owner - is_owned, _ARTICLES, -1)
    if not is_owned:
        # Without an owner, relatives are usually the patients: "two brothers with F".
        is_had = clause.word(lead) in ("has", "had", "have", "having")
        is_born = clause.word(lead) == "to" and clause.word(lead - 1) == "born"
        if not (is_had or is_born):
            return
    elif clause.word(lead) == "and" and not _ends_a_clause(clause, lead):
        return  # "The boy and his mother had F."
    after = at + 1
    while clause.word(after) in _JOINERS and (
        clause.word(other := clause.skip(after, _JOINERS | rules.KINSHIP | rules.POSSESSIVES))
        in rules.RELATIVES
    ):
        after = other + 1
    if is_owned and clause.word(lead) == "in" and clause.word(after) != "and":
        yield cue, clause.listed_before(lead)[:1]
    elif clause.word(after) == "with":
        if clause.word(lead) not in ("by", "with"):
            stop = clause.end(after, rules.RELATIVE_PRONOUNS)
            stop = _end_of_names(clause, after + 1, stop, clause.word(lead) != "to")
            yield cue, clause.between(after, stop)
    elif (
        clause.word(lead) not in rules.SETTINGS
        or clause.word(after) in ("who", ",")
        or not is_owned
    ):
        yield cue, _illnesses(clause, after)


def _ends_a_clause(clause: _Clauses, position: int) -> bool:
    has_verb = clause.has(rules.HAVING | rules.COPULAS, clause.sentence.first, position)
    return clause.word(position - 1) == "," or (has_verb and position - 1 in clause.inside)


def _illnesses(clause: _Clauses, position: int) -> list[Mention]:
    """What a relative has, in one predicate or several: "had gout and died of a stroke"."""
    found: list[Mention] = []
    while clause.word(verb := clause.skip(position, rules.BEFORE_A_VERB)) in rules.HAVING:
        first = clause.skip(verb, rules.HAVING | rules.BEFORE_A_VERB)
        position = clause.end(first, rules.POSSESSIVES)
        found += clause.between(first, position)
        if clause.word(position - 1) != "and":
            break
    return found
