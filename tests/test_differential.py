"""The default differential: curated annotations, definitions and papers together."""

import json
import re

import pytest
from mcp import Client

from symptomine.acquisition.ingest import ingest
from symptomine.curation.reviewing import settle
from symptomine.differential import profile_cache
from symptomine.differential.traits import EVERYDAY_TABLE
from symptomine.errors import SymptomineError
from symptomine.library import Library
from symptomine.literature.files import read_records
from symptomine.progress import silent
from symptomine.settings import Settings
from symptomine.store.rows import Scope
from symptomine_server.mcp.server import build_server

MARFAN = ["ectopia lentis", "aortic root aneurysm", "arachnodactyly"]


@pytest.fixture(scope="module")
def find(ask):
    return lambda *symptoms, **more: ask("find_diseases", symptoms=list(symptoms), **more)


def names(result):
    return [disease["name"] for disease in result["diseases"]]


def score_of(result, name):
    return next(disease["score"] for disease in result["diseases"] if disease["name"] == name)


def sourced(disease):
    entries = [e for kind in ("evidence", "cited", "curated_in") for e in disease.get(kind, [])]
    named = {name for names in disease.get("also_in", {}).values() for name in names}
    return named | {entry["symptom"] for entry in entries}


def test_a_striking_pattern_gets_its_rare_disease_with_the_curated_source(find):
    marfan = find(*MARFAN, source="curated")["diseases"][0]
    assert (marfan["name"], marfan["evidence"]) == ("Marfan syndrome", [])
    assert {entry["source"] for entry in marfan["curated_in"]} <= {"OMIM:154700", "ORPHA:558"}
    assert [bool(entry["frequency"]) for entry in marfan["curated_in"]] == [True] * 3
    assert "Marfan syndrome" not in names(find(*MARFAN, source="literature"))


def test_an_everyday_complaint_gets_everyday_diseases(find):
    everyday = EVERYDAY_TABLE.read_text("utf-8")
    leaders = find("fever", "cough", "sore throat")["diseases"][:3]
    assert [disease["id"] in everyday for disease in leaders] == [True] * 3


def test_numbered_forms_leave_room_for_other_diseases(find):
    result = find("night blindness", "constricted visual fields", "rod-cone dystrophy")
    numbered = [
        d for d in result["diseases"] if re.fullmatch(r"retinitis pigmentosa \d+", d["name"])
    ]
    assert 1 <= len(numbered) <= 5
    assert any(disease.get("other_forms") for disease in result["diseases"])


@pytest.mark.parametrize(
    ("against", "field"),
    [
        ({"sex": "female"}, "unusual"),
        ({"age": 70}, "unusual"),
        ({"absent": "cardiomyopathy"}, "against"),
    ],
)
def test_age_sex_and_absent_findings_count_against(find, against, field):
    findings, duchenne = ("calf hypertrophy", "Gowers sign"), "Duchenne muscular dystrophy"
    plain, result = find(*findings, limit=50), find(*findings, limit=50, full=True, **against)
    assert score_of(result, duchenne) < score_of(plain, duchenne)
    assert result["diseases"][names(result).index(duchenne)][field]


def test_a_gene_lifts_its_diseases_and_an_unknown_one_is_reported(find):
    result = find("seizures", genes=["scn1a", "NOSUCH1"])
    assert [disease.get("genes") for disease in result["diseases"][:3]] == [["SCN1A"]] * 3
    assert (result["genes"], result["unrecognized"]) == (["SCN1A"], ["NOSUCH1"])


@pytest.mark.parametrize("count", [3, 20])
def test_a_default_answer_is_short_and_every_reason_has_a_source(find, vocabulary, count):
    findings = sorted(vocabulary.curated(vocabulary.by_id("OMIM:122470")[0]))[::5][:count]
    result, full = (find(*findings, absent=["fever"], full=full) for full in (False, True))
    assert len(json.dumps(result, separators=(",", ":"))) < 9000
    assert names(result) == names(full)
    for short, whole in zip(result["diseases"], full["diseases"], strict=True):
        for disease in (short, whole):
            reasons = {n for side in ("matched", "near", "against") for n in disease.get(side, [])}
            assert reasons and reasons == sourced(disease)
        listed = [
            len(d["matched"] + d["not_matched"] + d.get("against", [])) for d in (short, whole)
        ]
        assert listed[0] + short.get("omitted", 0) == listed[1]


def test_200_findings_of_each_kind_are_taken(find, vocabulary):
    present, absent = (
        sorted(vocabulary.descendants(id))[:200] for id in ("HP:0000478", "HP:0000818")
    )
    result = find(*present, absent=absent, limit=1)
    assert (len(result["absent"]), len(result["diseases"])) == (200, 1)
    with pytest.raises(SymptomineError, match="at most 200"):
        find(*present, "fever")


def test_the_next_questions_are_new_and_separate_the_leaders(find):
    result = find("ectopia lentis", absent=["myopia"])
    assert result["ask_next"]
    for question in result["ask_next"]:
        assert question["name"] not in ("Ectopia lentis", "Myopia")
        assert set(question["favours"]) < set(names(result)[:5])
    first = result["ask_next"][0]
    assert names(find("ectopia lentis", first["id"], absent=["myopia"]))[0] in first["favours"]


def test_a_text_is_shown_as_it_was_understood_and_arguments_overrule_it(find):
    text = "A 19-year-old man has a rash and wheezing, but no fever. His sister has migraine."
    result = find(text=text, absent=["rash"], age=20)
    kinds = [[f["name"] for f in result[kind]] for kind in ("symptoms", "absent", "someone_else")]
    assert kinds == [["Wheezing"], ["Skin rash", "Fever"], ["Migraine"]]
    assert (result["age"], result["sex"], names(result)[0]) == (20, "male", "asthma")


def test_findings_that_are_all_someone_elses_are_still_answered(find):
    result = find(text="My mother has a fever and a cough.")
    assert [finding["name"] for finding in result["symptoms"]] == ["Fever", "Cough"]
    assert "someone else's" in result["notes"][0]
    with pytest.raises(SymptomineError, match="No finding was recognised"):
        find(text="No fever. The weather is fine.")


def test_what_was_dropped_or_read_loosely_is_said(find):
    result = find("dry cough", "no fever", "headache since Monday", "HP:9999999", absent=["cough"])
    assert [finding["name"] for finding in result["absent"]] == ["Fever"]
    notes = " ".join(result["notes"])
    assert "'headache since Monday' was read as Headache" in notes
    assert "is present: Cough." in notes
    assert result["unrecognized"] == ["HP:9999999"]


def test_a_write_and_a_rejection_change_the_next_answer(ask, without_definitions, tmp_path):
    own = without_definitions(Settings(index=tmp_path / "index"))

    def found(source):
        result = ask("find_diseases", own, symptoms=["dural ectasia"], source=source)
        return [disease["name"] for disease in result["diseases"] if disease["matched"]]

    assert (found("literature"), "Marfan syndrome" in found("curated")) == ([], True)
    paper = {"pmid": "1", "abstract": "Marfan syndrome is characterized by dural ectasia."}
    (tmp_path / "paper.jsonl").write_text(json.dumps(paper))
    ingest(own.index, own.vocabulary, read_records([tmp_path / "paper.jsonl"]))
    assert found("literature") == ["Marfan syndrome"]
    pair = {"disease": "Marfan syndrome", "symptom": "dural ectasia"}
    review = ask("record_review", own, decision="reject", **pair)["review"]
    settle(own, [review["id"]], "confirmed", "Ann", silent)
    assert (found("literature"), "Marfan syndrome" in found("curated")) == ([], False)


@pytest.mark.anyio
async def test_the_text_is_not_logged_even_where_queries_are(library, caplog):
    caplog.set_level("INFO", "symptomine")
    async with Client(build_server(Settings(), log_queries=True)) as client:
        await client.call_tool("find_diseases", {"text": "Zoe wheezes.", "symptoms": ["cough"]})
    assert ("cough" in caplog.text, "Zoe" in caplog.text) == (True, False)


def test_profiles_come_from_the_cache_and_a_damaged_file_is_rebuilt(library, tmp_path, monkeypatch):
    settings = library.settings.model_copy(update={"cache": tmp_path})
    scope = Scope(sources=("literature",))
    builds, build = [], profile_cache.build_profiles
    monkeypatch.setattr(profile_cache, "build_profiles", lambda *a: builds.append(1) or build(*a))

    def load():
        opened = Library(settings, library.index, [], (), library.vocabulary)
        profile_cache.profiles_of(opened, scope)
        return len(builds)

    assert (load(), load()) == (1, 1)
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:100])
    assert (load(), load()) == (2, 2)


def test_the_command_reads_a_phenopacket_and_a_note(command, tmp_path):
    features = [{"type": {"id": "HP:0001083"}}, {"type": {"id": "HP:0001250"}, "excluded": True}]
    packet = {"subject": {"sex": "FEMALE"}, "phenotypicFeatures": features}
    (tmp_path / "case.json").write_text(json.dumps(packet), "utf-8-sig")
    (tmp_path / "note.txt").write_text("She has an aortic root aneurysm.", "utf-16")
    printed = command(
        "diseases", "--phenopacket", tmp_path / "case.json", "--note", tmp_path / "note.txt"
    ).stdout
    assert "Ectopia lentis, Aortic root aneurysm" in printed
    assert re.search(r"absent +Seizure\s+sex +female", printed)
    assert re.search(r"Marfan syndrome .*\n(.*\n)*.*(OMIM:154700|ORPHA:558)", printed)
    assert "cannot be read" in command("diseases", "--note", tmp_path / "missing").stderr
