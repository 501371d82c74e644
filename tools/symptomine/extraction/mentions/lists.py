"""Lists under a lead-in, such as "The signs are:", which are read as one sentence."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from symptomine.literature.sections import section_opened_by

_BULLETS = "•◦▪▫■□●○‣⁃∙·➢►✓\uf0b7\uf0a7"
MARKER = (
    rf"(?:[-*+–—o](?=[ \t\xa0])|[-*](?=[A-Za-z]{{2}})|[{_BULLETS}]"
    r"|\(?(?:\d\d?|[a-z]|[ivx]{2,4})[.)](?=\s)|\(?[A-Z]\)(?=\s)|[A-H]\.(?=\s[A-Z]))"
)
# A line that ends in one of these is unfinished.
LINKING_WORDS = frozenset(
    """a an the of in on to for from by with without and or as at is are was were has have had
    include includes included including cause causes than between von van de""".split()
)
_LEADING_WORDS = """include includes included including are were following follows as of have has
had cause causes with by experience notice denies denied involve""".split()
_LEAD_IN_END = re.compile(
    rf"(?:[:?]|\b(?:{'|'.join(_LEADING_WORDS)})|(?:following|follows|below)\.)\Z"
)
# A list starts on a new line, or in the same line where a page's line breaks were lost.
_OPENING = re.compile(r"\n\s*")
_INLINE_MARKER = re.compile(rf" [-{_BULLETS}] +")
_SPACED_DASH = re.compile("-(?<= -) ")
_LINE = re.compile(rf"\s*+({MARKER})?[^\S\n]*+([^\n]{{0,2000}})")
_SENTENCE_END = re.compile(r"""[.!?](?<![ .][a-zA-Z]\.)["”)]?(?=\s+[A-Z])""")
# Where the line breaks were lost, the next paragraph follows the last item without a stop.
_NEXT_PARAGRAPH = re.compile(
    r"(?<=[a-z)])(?= (?:The|There|These|This|If|You|Your|It|In|Some|Most|Many|Other|People|Doctors"
    r"|Treatments?|Symptoms|Tests|NIH|When|To|For|Call|See|Although|However):? [a-zN])"
)
_HEADING = re.compile(
    r"(?i)#|(?:causes?|treatments?|diagnosis|prevention|prognosis|outlook|complications"
    r"|risk factors|management|symptoms|summary|overview|exams and tests)$|(?:when to|nih:) "
)
# In a list of symptoms, an item may end in a stop, and a sentence may explain it.
_OF_SYMPTOMS = re.compile(r"(?i)\b(?:symptoms?|signs?|features|findings)\b[^.\n]*\Z")
_EXPLANATION = re.compile(r"\s+(?:It|This|They|These|You|Your|People|For example)\b")
_CLAUSE = re.compile(
    r"(?:(?!that |which |who |when |if |because )[\w'’-]+ ){1,8}"
    r"(?:is|are|was|were|has|have|had|may|can|will|causes?|includes?|occurs?)\b"
)
# Longer items are paragraphs, each about a subject of its own.
_LONGEST_ITEM, _LONGEST_BARE_ITEM, _LONGEST_LOWER_CASE_ITEM = 300, 160, 45
_LOOK_BACK = 150


class Item(NamedTuple):
    # The offsets of its bullet or number, of its words, and of their end.
    marker: int
    start: int
    end: int


class ItemList(NamedTuple):
    lead_in_end: int
    items: list[Item]


def may_have_lists(text: str, start: int, end: int) -> bool:
    return has_lines_or_bullets(text, start, end) or bool(_SPACED_DASH.search(text, start, end))


def has_lines_or_bullets(text: str, start: int, end: int) -> bool:
    """The line break that follows a title does not count."""
    second_line = text.find("\n", start, end) + 1 or end
    return text.find("\n", second_line, end) >= 0 or text.find("•", start, end) >= 0


def find_lists(text: str, start: int, end: int) -> Iterator[ItemList]:
    """The lists in `text[start:end]`, in order."""
    openings = [found.start() for found in _OPENING.finditer(text, start, end)]
    if "•" in text or " - " in text:
        openings += (found.start() for found in _INLINE_MARKER.finditer(text, start, end))
    done = start
    for opening in sorted(openings):
        earliest = max(done, opening - _LOOK_BACK)
        lead_in = text[earliest:opening].rstrip()
        if not _LEAD_IN_END.search(lead_in, max(0, len(lead_in) - 12)):
            continue
        if section_opened_by(lead_in.rpartition("\n")[2].strip()):
            continue
        first = _LINE.match(text, opening, end)
        of_symptoms = _OF_SYMPTOMS.search(lead_in) is not None
        if first and first[1]:
            items = list(_marked_items(text, opening, end, of_symptoms))
        else:
            items = list(_bare_items(text, opening, end, of_symptoms)) if lead_in[-1] == ":" else []
        if len(items) > 1 or (items and first and first[1] and "\n" in first[0]):
            yield ItemList(earliest + len(lead_in), items)
            done = items[-1].end


def _marked_items(text: str, position: int, end: int, of_symptoms: bool) -> Iterator[Item]:
    while (line := _LINE.match(text, position, end)) and line[1]:
        marker, start, position = line.start(1), line.start(2), line.end()
        while (more := _LINE.match(text, position, end)) and _is_wrapped(more):
            position = more.end()
        is_inline = "\n" not in text[line.start() : marker]
        # Under a line of its own, "- fever - no" is one item unless many dashes follow.
        dashes = list(_INLINE_MARKER.finditer(text, start, position))
        if dashes and (is_inline or (len(dashes) > 1 and dashes[0][0].strip() == line[1])):
            position = dashes[0].start()
        stop = _SENTENCE_END.search(text, start, position)
        if of_symptoms and (dashes or not is_inline) and _is_one_item(text[start:position]):
            stop = None
        elif is_inline and not dashes:
            stop = _NEXT_PARAGRAPH.search(text, start, stop.end() if stop else position) or stop
        words = text[start : stop.end() if stop else position].rstrip()
        if not 0 < len(words) <= _LONGEST_ITEM:
            return
        yield Item(marker, start, start + len(words))
        if stop:
            return


def _is_one_item(words: str) -> bool:
    """Whether the words are a phrase, with any sentences after it that only explain it."""
    if len(words) > _LONGEST_ITEM or _CLAUSE.match(words):
        return False
    return all(_EXPLANATION.match(words, stop.end()) for stop in _SENTENCE_END.finditer(words))


def _is_wrapped(line: re.Match[str]) -> bool:
    """Whether the line goes on with the item above it."""
    space = line.string[line.start() : line.start(2)]
    if line[1] or not line[2] or space.count("\n") != 1:
        return False
    return line[2][0].islower() or not space.endswith("\n")


def _bare_items(text: str, position: int, end: int, of_symptoms: bool) -> Iterator[Item]:
    """Short lines, evenly spaced, that are neither sentences nor the lines of a wrapped one."""
    first, spacing = "", 0
    while (line := _LINE.match(text, position, end)) and (words := line[2].rstrip()):
        breaks = text.count("\n", position, line.start(2))
        following = _LINE.match(text, line.end(), end)
        # A stop may close each item of a tight list. The last line could be a paragraph.
        is_tight = following and following[2] and following[0].count("\n") == 1
        is_tight = is_tight or (breaks == 1 and first.endswith("."))
        is_closed = of_symptoms and is_tight and words[-1] == "." and _is_one_item(words)
        if line[1] or breaks > (spacing or breaks):
            return
        if not (is_closed or _is_bare_item(words, first)):
            return
        spacing = breaks if first else 0
        first, position = first or words, line.end()
        changes_case = following and not first[0].islower() and following[2][:2].islower()
        if following and changes_case and _is_wrapped(following):
            return
        yield Item(line.start(2), line.start(2), line.start(2) + len(words))
        if words[-1] == "." and not is_closed:
            return


def _is_bare_item(words: str, first: str) -> bool:
    if len(words) > (_LONGEST_LOWER_CASE_ITEM if words[:2].islower() else _LONGEST_BARE_ITEM):
        return False
    if words[-1] == ".":  # Only the last item has a stop.
        return bool(first) and (words.count(" ") < 2 or words[0].islower())
    last_word = words.rpartition(" ")[2]
    return not (
        words[-1] in ":?!-\u00ad"
        or (last_word in LINKING_WORDS and last_word not in ("and", "or"))
        or _SENTENCE_END.search(words)
        or _HEADING.match(words)
        or section_opened_by(words)
    )
