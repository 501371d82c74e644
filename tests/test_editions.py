from dataclasses import replace

import pytest
from counted import counts_of
from hypothesis import given, settings
from hypothesis import strategies as st

from symptomine.acquisition.ingest import ingest
from symptomine.acquisition.removal import remove_documents
from symptomine.extraction.clarity import is_clear
from symptomine.literature.document import Deletion, Document
from symptomine.literature.editions import revision
from symptomine.store.rows import Clause, Scope, Search
from symptomine.store.sqlite.index import SqliteIndex

TEXTS = [
    "",
    "Asthma is characterized by wheezing and cough.",
    "Patients with asthma had no fever. Cough is a symptom of asthma.",
    "Mice with asthma had cough.",
]


def title(number):
    return f"A long and particular title about study number {number}"


def from_pubmed(number, edition):
    revised = revision(f"202{edition}", "xml")
    fields = {"year": 2000, "doi": f"10.1/{number}", "revised": revised}
    return Document(f"PMID:{number}", title(number), TEXTS[edition], **fields)


def exported(number, has_doi):
    doi = f"10.1/{number}" * has_doi
    id = f"DOI:{doi}" if has_doi else f"TEXT:{number}"
    abstract = "Rash is a symptom of asthma." * has_doi
    return Document(id, title(number).upper(), abstract, year=2000, doi=doi)


def full_text(number):
    return Document(f"DOI:10.1/{number}", body="Dyspnea is a sign of asthma.", doi=f"10.1/{number}")


def notice(number):
    return Document(
        f"PMID:{10 + number}", "Notice", retraction_link=True, retracts=(f"PMID:{number}",)
    )


def counts(index, vocabulary):
    return (
        sorted(index.associations(["MONDO:0004979"])),
        sorted(index.comentions(None)),
        counts_of(index, vocabulary, "MONDO:0004979"),
        sorted(index.search(Search((Clause(("asthma",)),), (), (), None, Scope(), 99, 0))[1]),
        replace(index.census(""), checksum=0),  # a merged record also keeps the other's DOI
    )


NUMBERS = st.integers(1, 2)
CHANGES = st.one_of(
    st.builds(from_pubmed, NUMBERS, st.integers(1, 3)),
    st.builds(exported, NUMBERS, st.booleans()),
    st.builds(full_text, NUMBERS),
    st.builds(notice, NUMBERS),
    NUMBERS.map(lambda n: Deletion(f"PMID:{n}")),
)


@settings(max_examples=60)
@given(st.lists(CHANGES, max_size=8), st.randoms())
def test_any_order_leaves_the_counts_of_a_fresh_build(
    vocabulary, tmp_path_factory, changes, random
):
    history = [*changes, from_pubmed(1, 1), from_pubmed(2, 1)]
    random.shuffle(history)
    lived, fresh = (SqliteIndex(tmp_path_factory.mktemp("index")) for _ in range(2))
    cut = random.randint(0, len(history))
    for run in (history[:cut], history[cut:]):
        ingest(lived, vocabulary, run)
    final = [notice(n) for n in (1, 2) if notice(n) in history]
    for n in (n for n in (1, 2) if Deletion(f"PMID:{n}") not in history):
        newest = max(edition for edition in (1, 2, 3) if from_pubmed(n, edition) in history)
        body = full_text(n).body * (full_text(n) in history)
        final.append(Document(f"PMID:{n}", title(n), TEXTS[newest], year=2000, body=body))
    ingest(fresh, vocabulary, final)
    assert counts(lived, vocabulary) == counts(fresh, vocabulary)


def test_each_skip_has_its_reason(load):
    assert load(from_pubmed(1, 2), from_pubmed(1, 1), exported(1, True)) == {
        "added": 1,
        "superseded": 2,
    }
    assert load(Deletion("PMID:1"), exported(1, True)) == {"removed": 1, "deleted": 1}


def test_what_only_looks_like_one_paper_stays_two(load):
    twin = Document("PMID:7", title(1), "A comment.", year=2000, doi="10.1/1")
    other_doi = Document("DOI:10.1/x", title(1), "A poster.", year=2000, doi="10.1/x")
    notes = [Document(f"TEXT:{n}", title(3), f"Case {n}.", year=2000) for n in (8, 9)]
    assert load(from_pubmed(1, 1), twin, other_doi, *notes) == {"added": 5}


@pytest.mark.parametrize("step", [1, -1])
def test_a_users_own_copy_is_retracted_with_its_paper(load, step):
    own = Document("mine", "Notes", TEXTS[1], doi="10.1/1")
    load(*[own, from_pubmed(1, 1), notice(1)][::step])
    assert load.index.document("mine").retracted


def test_a_removed_paper_can_be_added_again(load, vocabulary):
    load(from_pubmed(1, 1))
    assert remove_documents(load.index, ["https://doi.org/10.1/1"]).documents == 1
    assert counts(load.index, vocabulary)[:3] == ([], [], {})
    assert load(from_pubmed(1, 1)) == {"added": 1}


def test_a_full_texts_subject_is_carried_to_its_case_but_not_its_discussion(load):
    body = "Case report\n\nHe presented with dyspnea.\n\nDiscussion\n\nHe presented with ptosis."
    load(Document("a", "Pompe disease in an adult: a case report", "We saw a man.", body=body))
    [row] = load.index.associations(["MONDO:0009290"])
    assert (row.finding, row.stance, is_clear(row)) == ("HP:0002094", "supports", False)


def test_a_doi_beats_a_title_and_a_shared_title_decides_nothing(load):
    letter = Document("PMID:1", title(2), year=2000, revised=revision("2020", "xml"))
    load(letter, from_pubmed(2, 1))
    assert load(exported(2, True)) == {"superseded": 1}
    assert load(replace(exported(2, False), abstract=TEXTS[1])) == {"added": 1}
    assert load.index.document("PMID:1").document == letter


@pytest.mark.parametrize("id", ["DOI:10.1/meeting", "ID:1"])
def test_unrelated_texts_under_a_shared_doi_or_row_number_are_all_kept(load, id):
    doi = id[4:] * id.startswith("DOI")
    records = [
        Document(id, title, text, doi=doi)
        for title, text in (("Asthma in children", TEXTS[1]), ("Gout of toes", "Toes swell."))
    ]
    assert (load(*records), load(*records)) == ({"added": 1, "kept_apart": 1}, {"unchanged": 2})


def test_a_wrong_pmid_leaves_pubmeds_record(load):
    load(from_pubmed(1, 0))
    assert load(Document("PMID:1", "Gout of toes", "Toes swell.")) == {"kept_apart": 1}
    assert load.index.document("PMID:1").document.title == title(1)


def test_two_exports_with_no_ids_are_one_paper(load):
    full = Document("TEXT:b", f"{title(1)}.", TEXTS[1], year=2000)
    assert load(exported(1, False), full, replace(full, id="TEXT:c")) == {
        "added": 1,
        "updated": 1,
        "unchanged": 1,
    }


@pytest.mark.parametrize("step", [1, -1])
def test_a_retracted_title_takes_the_export_with_it(load, step):
    retracted = replace(from_pubmed(1, 1), title=f"RETRACTED: {title(1)}")
    load(*[retracted, exported(1, False)][::step])
    assert (load.index.census("").documents, load.index.census("").retracted) == (1, 1)
