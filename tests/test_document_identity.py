"""Different documents never replace each other, and one document never becomes two."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from symptomine.acquisition.removal import remove_documents
from symptomine.literature.document import Document
from symptomine.literature.editions import revision
from symptomine.store.sqlite.index import SqliteIndex

GOUT, LUPUS = "Gout presents with fever and fatigue.", "Lupus presents with fever and fatigue."


def stored():
    return {d.id: d.abstract or d.body for d in SqliteIndex(Path("index")).documents()}


@pytest.fixture
def add(run):
    def add(name, content, *options):
        path = Path(name)
        path.parent.mkdir(exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        return run("ingest", name, *options)

    return add


@pytest.mark.parametrize("ids", [("7.01", "7.02"), ("2019.1", "2019.2"), ("1.1.1", "1.1.2")])
def test_dotted_ids_are_the_users_own(add, run, ids):
    assert add("notes.csv", f"id,text\n{ids[0]},{GOUT}\n{ids[1]},{LUPUS}\n").returncode == 0
    assert stored() == {ids[0]: GOUT, ids[1]: LUPUS}
    run("remove", ids[0])
    assert stored() == {ids[1]: LUPUS}


@pytest.mark.parametrize("other", [LUPUS, "In gout the big toe is red, hot and swollen."])
def test_an_own_id_for_another_text_is_refused_until_told_to_replace(add, other):
    add("a.json", {"id": "N1", "text": GOUT})
    done = add("b.json", {"id": "N1", "text": other})
    assert (done.returncode, stored()) == (1, {"N1": GOUT})
    assert all(words in done.stderr for words in ("b.json", "N1", "--replace"))
    assert add("b.json", {"id": "N1", "text": other}, "--replace").returncode == 0
    assert stored() == {"N1": other}


def test_an_edited_record_replaces_the_one_with_its_id(add):
    add("a.json", {"id": "N1", "text": GOUT})
    edited = GOUT.replace("fatigue", "nausea")
    assert (add("b.json", {"id": "N1", "text": edited}).returncode, stored()) == (0, {"N1": edited})


def test_an_id_that_repeats_in_one_file_is_no_edit(add):
    visit = GOUT.replace("fatigue", "nausea")
    for _ in range(2):
        done = add("visits.csv", f"id,text\nN1,{GOUT}\nN1,{visit}\nN1,{GOUT}\n")
        assert (done.returncode, stored()) == (1, {"N1": GOUT})


def test_two_files_that_number_their_rows_are_both_kept(add):
    add("a.json", {"id": 1, "text": GOUT})
    done = add("b.json", {"id": 1, "text": LUPUS})
    assert (done.returncode, sorted(stored().values())) == (0, [GOUT, LUPUS])
    assert "--replace" in done.stderr


@pytest.mark.parametrize(
    "titles", [("Gout in a young man", "Lupus in a young man"), ("Poster", "Poster"), ("", "")]
)
def test_abstracts_that_share_a_doi_are_all_kept_and_retracted_alone(add, titles):
    texts = GOUT, "A rash on the cheeks is typical of lupus."
    rows = [
        {"doi": "10.1/meeting", "title": title, "abstract": text}
        for title, text in zip(titles, texts, strict=True)
    ]
    rows[0]["publication_types"] = "Retracted Publication"
    add("meeting.json", rows)
    add("whole.json", {"doi": "10.1/meeting", "full_text": "The supplement opens with a welcome."})
    add("meeting.json", rows)
    assert sorted(stored().values()) == sorted(texts)
    assert SqliteIndex(Path("index")).census("").retracted == 1


def test_a_translated_title_is_the_same_paper(add):
    titles = "Gout in a young man", "La goutte chez un jeune homme"
    add("two.json", [{"doi": "10.1/a", "title": title, "abstract": GOUT} for title in titles])
    assert stored() == {"DOI:10.1/a": GOUT}


@pytest.mark.parametrize("name", ["note.txt", "note.md"])
def test_an_edited_note_is_one_document_as_edited(add, name):
    for text in (GOUT, GOUT.replace("fatigue", "nausea"), "In gout the toe is swollen.", GOUT):
        add(name, f"My notes\n\n{text}")
        assert list(stored().values()) == [text]


def test_another_text_under_the_same_file_name_is_kept_beside_the_first(add):
    add("note.txt", f"Visit\n\n{GOUT}")
    assert "--replace" in add("note.txt", f"Visit\n\n{LUPUS}").stderr
    add("ward/note.txt", "Visit\n\nGout presents with fever and nausea.")
    assert len(stored()) == 3


@pytest.mark.parametrize(("keeps_the_first", "documents"), [(True, 2), (False, 1)])
def test_editing_a_copy_leaves_its_original_but_a_renamed_file_has_none(
    add, keeps_the_first, documents
):
    add("a.txt", GOUT)
    add("b.txt", GOUT)
    if not keeps_the_first:
        Path("a.txt").unlink()
    add("b.txt", GOUT.replace("fatigue", "nausea"))
    assert len(stored()) == documents


PAPER = Document("PMID:5", "Fever in gout", GOUT, revised=revision("2020", "xml"))
NOTICE = Document("PMID:6", "Notice", retraction_link=True, retracts=("PMID:5",))
MARKED = {"publication_types": ("Retracted Publication",)}
EXPORT = replace(PAPER, revised="", doi="10.1/a")


@pytest.mark.parametrize(
    ("records", "stays_retracted"),
    [
        ([replace(EXPORT, **MARKED)], False),
        ([replace(EXPORT, **MARKED), PAPER], False),
        ([replace(EXPORT, id="DOI:10.1/a", **MARKED), EXPORT], False),
        ([replace(PAPER, **MARKED)], True),
        ([replace(EXPORT, **MARKED), NOTICE], True),
    ],
)
def test_removing_a_paper_undoes_only_a_files_retraction(load, records, stays_retracted):
    load(*records)
    assert load.index.document("PMID:5").retracted
    assert remove_documents(load.index, ["5"]).unmarked == ["PMID:5"] * (not stays_retracted)
    load(EXPORT)
    assert load.index.document("PMID:5").retracted == stays_retracted


def test_pubmeds_record_takes_its_id_from_a_mistyped_row_and_both_are_kept(load):
    load(Document("PMID:5", "Worms in clay", "Soil was dug.", **MARKED))
    load(PAPER)
    found = load.index.stored([document.id for document in load.index.documents()])
    assert {(id[:5], s.document.title, s.retracted) for id, s in found.items()} == {
        ("PMID:", "Fever in gout", False),
        ("TEXT:", "Worms in clay", True),
    }


LONG = "Fever and fatigue in a national cohort with gout"
PREPRINT = Document("PMID:1", LONG, GOUT, year=2020, publication_types=("Preprint",))
PUBLISHED = Document("PMID:2", LONG, GOUT, year=2022)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    "pair",
    [
        (PREPRINT, PUBLISHED),
        (replace(PREPRINT, publication_types=(), journal="medRxiv"), PUBLISHED),
        (replace(PREPRINT, title="A draft", other_versions=("PMID:2",)), PUBLISHED),
        (replace(PREPRINT, title="A draft"), replace(PUBLISHED, other_versions=("PMID:1",))),
    ],
)
def test_a_preprint_gives_way_to_its_paper(load, pair, step):
    for record in pair[::step]:
        load(record)
    assert load(*pair) == {"published": 1, "unchanged": 1}
    assert [document.id for document in load.index.documents()] == ["PMID:2"]


@pytest.mark.parametrize("abstract", ["", "We comment on their methods."])
def test_a_preprint_stays_beside_what_only_has_its_title(load, abstract):
    assert load(PREPRINT, replace(PUBLISHED, abstract=abstract)) == {"added": 2}


@pytest.mark.parametrize(
    "content",
    [
        "PMID- 1\nTI  - A draft\nPT  - Preprint\nUIN - J Gout. 2022;1:1. PMID: 2",
        """<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID><Article>
        <ArticleTitle>A draft</ArticleTitle><PublicationTypeList>
        <PublicationType>Preprint</PublicationType></PublicationTypeList></Article>
        <CommentsCorrectionsList><CommentsCorrections RefType="UpdateIn"><PMID>2</PMID>
        </CommentsCorrections></CommentsCorrectionsList></MedlineCitation></PubmedArticle>
        </PubmedArticleSet>""",
        {
            **{"source": "PPR", "id": "PPR1", "pubYear": "2020", "title": "A draft"},
            **{"doi": "10.1101/1", "pubType": "preprint"},
            "commentCorrectionList": {
                "commentCorrection": [{"source": "MED", "id": "2", "type": "Preprint of"}]
            },
        },
    ],
)
def test_each_source_links_a_preprint_to_its_paper(add, content):
    assert add("preprint", content).returncode == 0
    add("paper.json", {"pmid": 2, "title": LONG, "abstract": GOUT})
    assert stored() == {"PMID:2": GOUT}
