"""Text in a language that cannot be read gets a note."""

import pytest

from symptomine.acquisition.ingest import IngestReport
from symptomine.extraction.language import is_foreign
from symptomine.literature.document import Document
from symptomine.queries.ingest_summary import IngestSummary

SPANISH = "El paciente tiene fiebre y dolor de cabeza desde ayer."


@pytest.mark.parametrize(
    "text",
    [
        SPANISH,
        "La maladie de Wilson provoque une atteinte du foie et des tremblements.",
        "Der Patient hat seit gestern Fieber und starke Kopfschmerzen.",
        "A doença causa febre e dor nas articulações.",
        "La malattia di Fabry causa dolore e febbre.",
        "Potilaalla todettiin korkea kuume sekä voimakas päänsärky. Oireet alkoivat kolme päivää "
        "aiemmin ulkomaanmatkan jälkeen.",
        "У больного высокая температура и кашель.",
        "患者は発熱と頭痛を訴えた。",
        "환자는 열과 기침이 있었다.",
    ],
)
def test_other_languages_are_recognised(text):
    assert is_foreign(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Pt c/o SOB x3d. Denies CP. Hx HTN, DM2. Meds: metformin, lisinopril. NKDA. Plan: CXR.",
        "arachnodactyly, ectopia lentis, pectus carinatum, genu valgum, pes planus, coxa vara",
        "Gilles de la Tourette syndrome",
        "cafe au lait spots, cri du chat, de novo, en coup de sabre, von Willebrand disease",
        "Gene\tVariant\tn\nFBN1\tc.12del\t3\nTGFBR2\tp.Arg5Ter\t4",
        "TNF-α, IL-1β, IFN-γ",
        "患者出现发热和头痛。",
    ],
)
def test_notes_lists_tables_and_chinese_are_not(text):
    assert not is_foreign(text)


def test_an_ingest_counts_them():
    report = IngestReport()
    report.count(Document("a", "Fever", SPANISH), "added")
    report.count(Document("b", "Fever", SPANISH), "unchanged")
    report.count(Document("c", "Fever", "He had a fever."), "added")
    summary = IngestSummary.of(report)
    assert summary.in_other_languages == 1
    assert "1 record in a language" in summary.notes[0]


def test_annotate_text_says_so(ask):
    assert "Translate" in ask("annotate_text", text=SPANISH)["notes"][0]
    assert not ask("annotate_text", text="He has a fever.").get("notes")
