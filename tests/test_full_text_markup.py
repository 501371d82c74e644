"""Lists, boxes, preformatted text, superscripts and book chapters."""

import pytest
from test_paper_tables import article, markup, parsed, wrapped

from symptomine.literature.formats.prose import html_document

CHAPTER = """<book-part-wrapper xmlns="urn:bits"><book-meta><book-title-group>
    <book-title>GeneReviews</book-title></book-title-group><pub-date><year>1993</year></pub-date>
    </book-meta><book-part book-part-type="chapter"><book-part-meta>{id}
    <title-group><title>Fabry Disease</title></title-group>
    <pub-history><date><year>2002</year></date><date><year>2022</year></date></pub-history>
    <abstract><sec><title>Summary</title><p>It is rare.</p></sec></abstract></book-part-meta>
    <body><sec><title>Clinical Description</title>{table}</sec>
    <sec><title>Genetic Counseling</title><p>Carriers may have pain.</p></sec></body>
    <back><ref-list><ref><p>Roe A. Gout causes pain.</p></ref></ref-list></back>
    </book-part></book-part-wrapper>"""


def names(annotator, document):
    sentences = annotator.annotate(document).sentences[2:]
    return [
        [m.concept.finding_name for m in s.mentions if m.concept.is_clinical] for s in sentences
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            """<p>Signs of scurvy are:<list><list-item><label>a</label><p>Fatigue</p></list-item>
            <list-item><p>Gingivitis</p></list-item></list></p>""",
            [["Scurvy", "Fatigue", "Gingivitis"]],
        ),
        ("<boxed-text><p>Scurvy causes fatigue.</p></boxed-text>", [["Scurvy", "Fatigue"]]),
        ("<preformat>Scurvy often causes joint\npain and fati-\ngue.</preformat>",
         [["Scurvy", "Arthralgia", "Fatigue"]]),
        ("<p>Scurvy causes fatigue.<sup>3,4</sup> Gout causes pain<sup>b</sup>.</p>",
         [["Scurvy", "Fatigue"], ["Gout", "Pain"]]),
    ],
)  # fmt: skip
def test_each_kind_of_block_is_read(annotator, body, expected):
    found = names(annotator, parsed(article(body)))
    assert [[name.capitalize() for name in sentence] for sentence in found] == expected


def test_a_power_stays_a_power_in_jats_and_html():
    text = "<p>Platelets fell to 40 x 10<sup>9</sup>/L on the 2<sup>nd</sup> day of the fever.</p>"
    page = html_document(f"<html><body><article>{text}</article></body></html>".encode(), "page")
    assert parsed(article(text)).body == page.body
    assert "10⁹/L on the 2nd day" in page.body


def test_a_book_chapter_is_a_reference_page_unless_it_has_a_pmid(annotator):
    table = wrapped(markup("Feature|% of Persons w/Feature", "Tinnitus|40%"))
    id = '<book-part-id book-part-id-type="{}">{}</book-part-id>'
    chapter = parsed(CHAPTER.format(id=id.format("art-access-id", "NBK1"), table=table))
    assert (chapter.id, chapter.source) == ("https://www.ncbi.nlm.nih.gov/books/NBK1/", "reference")
    assert (chapter.title, chapter.journal, chapter.year) == ("Fabry Disease", "GeneReviews", 2022)
    assert "| Tinnitus | 40% |" in chapter.body
    assert "Gout" not in chapter.body
    assert annotator.annotate(chapter).sentences[-1].is_context
    indexed = parsed(CHAPTER.format(id=id.format("pmid", "77"), table=""))
    assert (indexed.id, indexed.source) == ("PMID:77", "literature")
