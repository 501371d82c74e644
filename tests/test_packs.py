"""Packs: building, merging and adding them, and the answers that they back."""

import json
from pathlib import Path
from random import Random

import pytest
import zstandard
from mcp import Client
from stand_ins import Services

from symptomine.extraction.analysis import Analysis
from symptomine.settings import Settings
from symptomine.store.installed_packs import BUILT_IN_PATH
from symptomine.store.pack_file import read_header, read_pack
from symptomine_server.mcp.server import build_server

FEVER, NAUSEA = "Gout is characterized by fever.", "Gout is characterized by nausea."
TITLE = "What a long series of patients has shown, part {}"


def article(pmid, text=FEVER, revised=2020, retracts=None):
    link = f"""<CommentsCorrectionsList><CommentsCorrections RefType="RetractionOf">
        <PMID>{retracts}</PMID></CommentsCorrections></CommentsCorrectionsList>"""
    return f"""<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID>
        <DateRevised><Year>{revised}</Year><Month>01</Month><Day>01</Day></DateRevised><Article>
        <Journal><JournalIssue><PubDate><Year>2010</Year></PubDate></JournalIssue></Journal>
        <ArticleTitle>{TITLE.format(pmid)}</ArticleTitle>
        <ELocationID EIdType="doi">10.1/{pmid}</ELocationID>
        <Abstract><AbstractText>{text}</AbstractText></Abstract></Article>
        {link if retracts else ""}</MedlineCitation></PubmedArticle>"""


def deletion(pmid):
    return f"<DeleteCitation><PMID>{pmid}</PMID></DeleteCitation>"


def written(name, *records):
    Path(name).write_text(f"<PubmedArticleSet>{''.join(records)}</PubmedArticleSet>")
    return name


@pytest.fixture
def do(run):
    def do(*arguments, **where):
        done = run(*arguments, "--json", **where)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return do


@pytest.fixture
def packed(do):
    """An index whose pack has papers 1 to 3 on fever, and paper 4 on nausea."""
    papers = [*map(article, (1, 2, 3)), article(4, NAUSEA)]
    do("pack", "build", written("papers.xml", *papers), "-o", "gout.pack")
    assert do("pack", "add", "gout.pack")["added"] == 4


@pytest.fixture
def lines(do):
    def lines(*options):
        return {
            s["name"]: (
                s["papers"],
                *([c["document"] for c in s.get(k, [])] for k in ("evidence", "cited")),
            )
            for s in do("find", "gout", *options)["symptoms"]
        }

    return lines


def test_a_pack_has_no_text_and_its_lines_say_so(packed, do, lines):
    content = zstandard.ZstdDecompressor().stream_reader(Path("gout.pack").read_bytes()).read()
    assert [word for word in (b"characterized", b"series", b"10.1/") if word in content] == []
    answer = do("find", "gout")
    fever = answer["symptoms"][0]
    assert (answer["papers"], fever["evidence"], fever["sentence_stored"]) == (4, [], False)
    assert fever["cited"][0] == {
        "document": "PMID:1",
        "url": "https://pubmed.ncbi.nlm.nih.gov/1/",
        "year": 2010,
    }
    assert "not stored" in " ".join(answer["notes"])
    assert lines("--source", "pack") == lines() != {}
    assert lines("--source", "literature") == lines("--require-quote") == {}
    assert lines("--from-year", "2011") == {}


def test_a_pack_ranks_as_its_papers_would(packed, do):
    do("ingest", "papers.xml", index="whole")
    ours, theirs = (
        [(s["id"], s["papers"], s["score"]) for s in do("find", "gout", index=index)["symptoms"]]
        for index in ("index", "whole")
    )
    assert ours == theirs != []


@pytest.mark.parametrize("pack_first", [True, False])
@pytest.mark.parametrize(
    "copy",
    [{"pmid": 1}, {"doi": "10.1/1"}, {"title": TITLE.format(1), "year": 2010, "id": "mine"}],
)
def test_a_stored_paper_replaces_its_citation(do, lines, copy, pack_first):
    do("pack", "build", written("papers.xml", article(1), article(2)), "-o", "gout.pack")
    Path("copy.json").write_text(json.dumps(copy | {"abstract": FEVER}))
    for step in (("pack", "add", "gout.pack"), ("ingest", "copy.json"))[:: 1 if pack_first else -1]:
        do(*step)
    papers, quoted, cited = lines()["Fever"]
    assert (papers, len(quoted), cited) == (2, 1, ["PMID:2"])
    assert list(lines("--require-quote")) == ["Fever"]


def test_a_doubtful_sentence_is_not_shown_for_what_a_pack_makes_clear(packed, do, lines):
    do("ingest", written("weak.xml", article(9, "Gout was associated with nausea.")))
    [quote] = do("search", "--disease", "gout", "--symptom", "nausea")["evidence"]
    assert (quote["stance"], quote["probability"] < 0.8) == ("supports", True)
    assert lines()["Nausea"] == (2, [], ["PMID:4"])


def test_retractions_deletions_and_rejections_remove_citations(packed, do, lines):
    do("ingest", written("update.xml", article(8, "A notice.", retracts=1), deletion(2)))
    do("pack", "add", "gout.pack")
    assert lines()["Fever"] == (1, [], ["PMID:3"])
    do("ingest", "papers.xml", index="theirs")
    do(
        "review",
        "reject",
        "--disease",
        "gout",
        "--symptom",
        "fever",
        "--document",
        3,
        index="theirs",
    )
    do("review", "reject", "--disease", "gout", "--symptom", "nausea", index="theirs")
    do("review", "export", "saved.json", index="theirs")
    do("review", "import", "saved.json")
    assert lines() == {}


@pytest.mark.parametrize("seed", range(4))
def test_parts_merge_into_what_one_build_gives(do, seed):
    random = Random(seed)
    records = [
        article(n, (FEVER, NAUSEA)[year % 2], year) for n in range(1, 7) for year in (2020, 2021)
    ]
    records += [deletion(5), article(8, "A notice.", retracts=6), article(7, "", 2024), article(7)]
    do("pack", "build", written("all.xml", *records), "-o", "whole.pack")
    random.shuffle(records)
    for part in range(3):
        do("pack", "build", written("part.xml", *records[part::3]), "-o", f"{part}.pack")
    do("pack", "merge", *random.sample(["0.pack", "1.pack", "2.pack"], 3), "-o", "merged.pack")
    do("ingest", "all.xml")
    do("pack", "build", "-o", "from-index.pack")
    whole = Path("whole.pack").read_bytes()
    assert Path("merged.pack").read_bytes() == Path("from-index.pack").read_bytes() == whole
    found = {
        d.id[5:]: [claim.finding for claim in d.claims] or d.status
        for d in read_pack(Path("whole.pack"))
    }
    assert found == {
        **{pmid: ["HP:0002018"] for pmid in "1234"},
        **{"5": "deleted", "6": "retracted", "7": ["HP:0001945"], "8": "retracted"},
    }


@pytest.mark.parametrize("step", [1, -1])
def test_packs_added_apart_end_as_their_merge(do, lines, step):
    do("pack", "build", written("a.xml", *map(article, (1, 2, 3))), "-o", "a.pack")
    update = article(1, NAUSEA, 2021), deletion(2)
    do("pack", "build", written("b.xml", *update), "-o", "b.pack")
    do("pack", "add", *["a.pack", "b.pack"][::step])
    assert lines() == {"Fever": (1, [], ["PMID:3"]), "Nausea": (1, [], ["PMID:1"])}


def changed(change):
    def damage(content):
        text = zstandard.ZstdDecompressor().stream_reader(content).read()
        return zstandard.compress(change(text))

    return damage


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: content[:-25], "damaged"),
        (lambda content: content[:150] + bytes([content[150] ^ 1]) + content[151:], "damaged"),
        (lambda content: b"", "not a pack"),
        (lambda content: b"pmid,title", "not a pack"),
        (changed(lambda text: text.replace(b"2010", b"2011")), "has been changed"),
        (changed(lambda text: text.replace(b'"format":1', b'"format":2')), "Upgrade"),
    ],
)
def test_a_damaged_or_newer_pack_is_refused_whole(do, run, lines, damage, message):
    do("pack", "build", written("a.xml", *map(article, range(1, 9))), "-o", "a.pack")
    Path("bad.pack").write_bytes(damage(Path("a.pack").read_bytes()))
    for arguments in (("add", "bad.pack"), ("merge", "a.pack", "bad.pack", "-o", "b.pack")):
        done = run("pack", *arguments)
        assert (done.returncode, message in done.stderr) == (1, True)
    assert (lines(), do("pack", "list")["packs"], Path("b.pack").exists()) == ({}, [], False)


def test_notes_are_packed_only_on_request_and_no_other_file_is_replaced(do, run):
    Path("note.json").write_text(json.dumps({"id": "Mrs Q", "text": FEVER}))
    assert "--include-own" in run("pack", "build", "note.json", "-o", "a.pack").stderr
    assert do("pack", "build", "note.json", "-o", "a.pack", "--include-own")["documents"] == 1
    assert "no pack to replace" in run("pack", "merge", "a.pack", "-o", "note.json").stderr


def test_a_pack_of_format_1_keeps_opening(do, lines):
    do("pack", "add", Path(__file__).parent / "data" / "format-1.pack")
    assert lines() == {"Fever": (1, [], ["PMID:1"])}


def test_each_tool_uses_citations_or_says_why_not(packed, do, run):
    why = do("explain", "gout", "fever")
    assert (why["verdict"], why["papers"]["supports"], len(why["cited"])) == ("supported", 3, 3)
    [disease] = do("diseases", "fever", "nausea", "--source", "pack")["diseases"]
    assert (
        [cited["symptom"] for cited in disease["cited"]]
        == disease["matched"]
        == ["Fever", "Nausea"]
    )
    assert do("diseases", "fever", "--require-quote")["diseases"] == []
    for call in (
        ("conditions", "gout"),
        ("compare", "gout"),
        ("search", "--disease", "gout"),
        ("patterns",),
        ("find", "gout", "--method", "arm"),
    ):
        assert "needs stored text" in " ".join(do(*call)["notes"]), call
    for call in (
        ("find", "gout"),
        ("explain", "gout", "fever"),
        ("diseases", "fever", "--source", "pack"),
    ):
        assert "sentence not stored: PMID:1 (2010)" in run(*call).stdout
    assert do("status")["packs"] == {"gout": 4}
    assert (
        "needs the sentence"
        in run("review", "accept", "--disease", "gout", "--symptom", "fever").stderr
    )
    row = json.loads(
        run("export", "gout", "--format", "jsonl", "--ris", "a.ris").stdout.split("\n")[0]
    )
    assert (row["document"], row["quote"], "not stored" in row["note"]) == ("PMID:1", None, True)
    assert "AN  - 1" in Path("a.ris").read_text()
    hpoa = run("export", "gout", "--format", "hpoa")
    assert ("PMID" in hpoa.stdout, "needs stored text" in hpoa.stderr) == (False, True)


@pytest.mark.parametrize("service", ["pubmed", "europepmc"])
def test_one_fetch_turns_citations_into_quotes(packed, do, lines, monkeypatch, service):
    served = [
        {"pmid": n, "title": "Gout", "abstract": NAUSEA if n == 4 else FEVER, "year": 2010}
        for n in range(20, 0, -1)
    ]
    with Services(served) as services:
        for name, value in services.environment().items():
            monkeypatch.setenv(name, value)
        assert do("fetch", "gout", "--max-papers", 2, "--service", service)["added"] == 2
        services.shutdown()
    assert lines() == {"Fever": (3, ["PMID:1"], ["PMID:2"]), "Nausea": (1, ["PMID:4"], [])}


def test_the_built_in_pack_is_as_new_as_the_analysis_and_small(vocabulary):
    today = Analysis(vocabulary.path, vocabulary.version).version
    assert read_header(BUILT_IN_PATH).analysis == today, "run `python -m training.pack DATA`"
    assert BUILT_IN_PATH.stat().st_size <= 10_000_000


@pytest.mark.anyio
async def test_a_new_index_knows_common_diseases(empty_index):
    async with Client(build_server(Settings(index=empty_index, built_in_pack=True))) as client:
        for disease, symptom in (
            ("heart attack", "Chest pain"),
            ("appendicitis", "Abdominal pain"),
            ("type 2 diabetes", "Polydipsia"),
        ):
            answer = (
                await client.call_tool("find_symptoms", {"disease": disease})
            ).structured_content
            [line] = [line for line in answer["symptoms"] if line["name"] == symptom]
            assert line["cited"][0]["url"].startswith("https://")
            scores = [line["score"] for line in answer["symptoms"]]
            assert scores == sorted(scores, reverse=True)
            asked = {"disease": disease, "symptom": symptom}
            score = (await client.call_tool("explain_association", asked)).structured_content[
                "score"
            ]
            assert (score["rank"], score["value"]) == (
                answer["symptoms"].index(line) + 1,
                line["score"],
            )


def test_the_built_in_pack_is_renewed_with_a_release_and_stays_removed(
    packed, do, lines, monkeypatch
):
    do("pack", "remove", "gout")
    do("pack", "build", written("next.xml", article(4, NAUSEA)), "-o", "next.pack")
    monkeypatch.setenv("SYMPTOMINE_BUILT_IN_PACK", "true")
    for release, symptoms in (("gout.pack", {"Fever", "Nausea"}), ("next.pack", {"Nausea"})):
        monkeypatch.setattr("symptomine.store.installed_packs.BUILT_IN_PATH", Path(release))
        assert lines().keys() == symptoms
    do("pack", "remove", "built-in")
    assert lines() == {}
    do("pack", "add", "built-in")
    assert list(lines()) == ["Nausea"]
