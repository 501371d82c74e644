"""A paper's own DOI and year, from what its publisher printed around the text.

A cited paper's DOI would merge two papers, so where the evidence is unclear there is none.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from symptomine.literature.editions import letters_of
from symptomine.literature.formats.pdf.layout import Block
from symptomine.literature.formats.pdf.titles import FRONT_PAGES, is_body_text
from symptomine.literature.sections import section_opened_by

_DOI = re.compile(r"(?<![\d.])10\.\d{4,9}/[^\s\"|]+")
# A line may break anywhere in a DOI. The rest has a digit, and starts no new sentence or date.
_BROKEN_DOI = re.compile(
    r"(?<![\d.])(10\.(?:\d{4,9}(?:/\S*[-./_(]|/)?)?)\n(?=[a-z\d/][\w./()-]*\d|(?<=/\n)\S*\d)"
)
# PLOS gives each figure a DOI under the paper's, and a link may go on to a file.
_PART_OF_PAPER = re.compile(r"\.[gts]\d{3}$|/-/dc\w+.*|/(?:full|abstract|e?pdf)$|\.pdf$|[?#&].*")
# These are the prefixes of Dryad, Zenodo, figshare, OSF, Mendeley Data and the funders' registry.
_NOT_PAPERS = ("10.5061/", "10.5281/", "10.6084/", "10.17605/", "10.17632/", "10.13039/")
_OWN_CITATION = re.compile(
    r"(?im)cite this (?:article|paper|as)|how to cite|please cite this|final edited form"
    r"|citation for (?:the )?published|^(?:\w+ )?citation:"
)
_ANOTHER_PAPER = re.compile(
    r"(?i)\bsee (?:also|article|page)|(?:related|linked|companion) (?:article|paper|comment)"
    r"|refers to|comment(?:ary)? (?:on|to)\b|(?:^|\b(?:in|an?) )(?:reply|response) to"
    r"|(?:erratum|correction|corrigendum) (?:to|for)|(?:adapted|reproduced|reprinted) from"
    r"|original (?:article|version|paper)(?::| can| was| is)|accompanying"
)
# A sentence that cites a DOI has it in brackets, or after such words as these.
_CITING = re.compile(
    r"(?:\([^()]*|\b(?:in|at|by|from|see)\s+(?:(?i:doi):?\s?|http\S*)?"
    r"|\b(?:was|were|reported|described|showed|found|previous(?:ly)?|earlier)\b.*)\Z"
)
_SURNAME = r"[A-Z][\w'’-]+"
_REFERENCE = re.compile(
    rf"(?m)^(?:\[?\d{{1,3}}[.\])]? ?{_SURNAME},? [A-Z]{{1,3}}[.,]|{_SURNAME}, [A-Z]\.[ ,]"
    rf"|{_SURNAME} [A-Z]{{1,3}}(?:\. [A-Z]| \(\d|, et al|, {_SURNAME} [A-Z]{{1,3}}\b))"
)
# Some journals print these in the size of the text, or as the last words of the abstract.
_NOTE_IN_TEXT = re.compile(
    r"(?i)^(?:doi|https?://(?:dx\.)?doi)\S* ?\S*\w$|^(?:published|©|copyright)|\d[;.,]? doi"
)
_LONGEST_LABEL, _LONGEST_CITATION = 40, 600

_YEAR = re.compile(r"(?<![\d/.-])(?:19[2-9]\d|20[0-4]\d)(?!\d|[-–]\d{3})")
_LINK = re.compile(rf"{_DOI.pattern}|(?:https?://|www\.)\S+|\S+@\S+")
# A label's year follows it within a date, or within a name as in "© The Author(s) 2018".
_LABELLED = re.compile(
    r"(?i)(?:(?P<unrelated>received|revised|submitted|download|accessed|retrieved|in PMC|updated"
    r"|by guest)|(?P<accepted>accepted)|(?P<copyright>©|ª|copyright|\(c\))"
    r"|(?P<published>publi(?:shed|cation)|online|epub|posted))(?:[^\d;]|\b\d\d?(?!\d)){0,45}$"
)
# These are "2005, 6:5", "2018; 8", "(2018) 18:154", "(2019) 101-109" and "2014 | Volume 9".
_VOLUME_AFTER = re.compile(
    r"(?i)(?: [a-z]{3,9}(?: \d\d?)?)? ?; ?\d+(?: ?[:(]|\.?$)|[,:] ?\d+(?: ?\(\d+\))?[:,] ?\w?\d"
    r"|\)[,.]? ?\d+(?: ?[:,(–-]|\.?$|\.? doi)|\W{1,4}vol"
)
_VOLUME_BEFORE = re.compile(
    r"(?i)(?:\bvol(?:ume)?\b\.? ?\d.{0,40}|\d+ ?[:,] ?\d+[-–]\d+[,.]? \(?)$"
)
_YEAR_SIGNS = ("volume", "running head", "published", "copyright", "accepted")


@dataclass(frozen=True)
class Imprint:
    """The places that speak of the paper itself, from the most to the least certain."""

    metadata: Mapping[str, str]
    # "Cite this article as", and any note that repeats the title.
    citations: Sequence[str]
    running_heads: Sequence[str]
    # The first page's notes, such as its head, its foot and its dates.
    notes: Sequence[str]

    @classmethod
    def of(
        cls,
        blocks: Sequence[Block],
        title: str,
        metadata: Mapping[str, str],
        running_heads: Sequence[str],
        body_size: float,
    ) -> "Imprint":
        opening = letters_of(title)[:60]
        # After a cover sheet, the paper's own first page has the title again.
        front = {blocks[0].page} | {
            block.page
            for block in blocks
            if block.page < FRONT_PAGES and opening and letters_of(block.text).startswith(opening)
        }
        citations, notes = list[str](), list[str]()
        previous, is_front_matter = "", True
        for block, text in zip(blocks, _labelled_texts(blocks), strict=True):
            if own := _OWN_CITATION.search(text):
                # The DOI may have a line of its own just above the label.
                above = f"{previous}\n{text[: own.start()]}".strip().rpartition("\n")[2]
                citations.append(text[own.start() :][:_LONGEST_CITATION])
                citations += [above] * above.startswith("doi:")
                continue
            previous = "" if block.lines[1:] else text
            lines = _ANOTHER_PAPER.split(text)[0].split("\n")
            is_front_matter &= all(section_opened_by(line) != "references" for line in lines)
            text = "\n".join(lines)
            if block.page not in front or not is_front_matter:
                continue
            if len(opening) > 20 and opening in letters_of(text) and len(text) < _LONGEST_CITATION:
                citations.append(text)
            elif _REFERENCE.search(text):
                continue
            elif is_body_text(block, body_size):
                notes += filter(_NOTE_IN_TEXT.search, lines)
            else:
                notes.append(text)
        return cls(metadata, citations, running_heads, notes)

    def doi(self) -> str:
        for places in (self.metadata.values(), self.running_heads, self.citations, self.notes):
            found = {doi for text in places for doi in _dois_in(text, places is not self.notes)}
            # A line's end may have cut one copy short, and a journal has a DOI above its papers'.
            whole = [doi for doi in found if not any(o != doi and o.startswith(doi) for o in found)]
            if len(whole) == 1:
                return whole[0]
        return ""

    def year(self) -> int | None:
        """Prefer the volume's year, which PubMed gives too, to the year of going online."""
        years: dict[str | None, Counter[int]] = {sign: Counter() for sign in _YEAR_SIGNS}
        for places, unlabelled in (
            ([self.metadata["Subject"], *self.citations], "published"),
            (self.running_heads, "running head"),
            (self.notes, None),
        ):
            for sign, year in _years_in(places):
                if (sign or unlabelled) in years:
                    years[sign or unlabelled][year] += 1
        return next((found.most_common(1)[0][0] for found in years.values() if found), None)


def _labelled_texts(blocks: Sequence[Block]) -> Iterator[str]:
    """Yield each block's lines, under any label, such as "Citation:", that is a block before it."""
    label: list[str] = []
    for block in blocks:
        lines = [line.text for line in block.lines]
        yield "\n".join(label + lines)
        is_label = _OWN_CITATION.search(block.text) or _ANOTHER_PAPER.search(block.text)
        label = lines if is_label and len(block.text) < _LONGEST_LABEL else []


def _dois_in(text: str, trusted: bool) -> Iterator[str]:
    for _ in range(2):
        text = _BROKEN_DOI.sub(r"\1", text)
    for found in _DOI.finditer(text):
        if not trusted and _CITING.search(text, max(0, found.start() - 120), found.start()):
            continue
        doi = found[0].lower().replace("–", "-").rstrip(".,;:]")
        if doi.count(")") > doi.count("("):
            doi = doi[: doi.rindex(")")].rstrip(".")
        doi = _PART_OF_PAPER.sub("", doi)
        if re.search(r"/.*\d", doi) and "(issn)" not in doi and not doi.startswith(_NOT_PAPERS):
            yield doi


def _years_in(texts: Iterable[str]) -> Iterator[tuple[str | None, int]]:
    """Yield each year with the sign that it has, if any."""
    for text in texts:
        text = " ".join(_LINK.sub(" ", text).split())
        for found in _YEAR.finditer(text):
            before = text[max(0, found.start() - 70) : found.start()]
            sign = _last_label(before)
            if sign in (None, "published") and (
                _VOLUME_AFTER.match(text, found.end()) or _VOLUME_BEFORE.search(before)
            ):
                sign = "volume"
            yield sign, int(found[0])


def _last_label(before: str) -> str | None:
    labels = (_LABELLED.match(before, start) for start in reversed(range(len(before))))
    return next((label.lastgroup for label in labels if label), None)
