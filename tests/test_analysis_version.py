"""Stored rows and packs are trusted while the declared version stands, so it must be honest."""

import shutil
from dataclasses import astuple
from hashlib import sha256

import pytest

from symptomine.extraction import manifest
from symptomine.extraction.analyser import Analyser
from symptomine.extraction.analysis import Analysis
from symptomine.extraction.clarity import clarity, is_clear
from symptomine.literature.document import Document
from symptomine.vocabulary import corrections
from symptomine.vocabulary.manifest import vocabulary_version

# The version, with the digest of the rows and the sum of the scores that it gives.
RECORDED = ("2.4c3aa94c-2.999972c3", "0bc63db0b3bb", 88.135)

DOCUMENTS = [
    Document(
        "PMID:1",
        "Late-onset Pompe disease (LOPD) in a regional cohort",
        "Of 40 patients with LOPD, 30 (75%) had fatigue. Progressive weakness of the limbs and "
        "dyspnoea on exertion were the first symptoms. Cardiomyopathy was not observed. We asked "
        "whether LOPD might cause tinnitus. Creatine kinase levels were high.",
    ),
    Document(
        "PMID:2",
        "An unusual cause of syncope: a case report",
        "A 61-year-old man presented with severe nocturnal cough, pain in the left shoulder and "
        "no fever. Sarcoidosis was diagnosed. Prednisone caused insomnia.",
        body="Case presentation\n\nHe also complained of night sweats and blurred vision.",
    ),
    Document(
        "PMID:3",
        "Migraine: a review",
        "Migraine is characterized by unilateral headache, nausea and photophobia, which the "
        "people who live with it describe in many different ways, and which vary from one attack "
        "to the next as well as from one decade of life to the next. Hypertension is a risk factor "
        "for stroke. Breast and ovarian cancer may present with weight loss, as may COPD.",
    ),
    Document("PMID:4", "Colitis in mice", "Mice with colitis developed diarrhea."),
    Document(
        "MONDO:0005393", "gout", "An arthritis marked by joint swelling and pain.", "reference"
    ),
]


def test_results_change_only_with_the_declared_version(vocabulary):
    rows, score = [], 0.0
    for entry in Analyser(vocabulary).extract(DOCUMENTS):
        rows += [entry.study, entry.sentences, sorted(entry.preclinical), entry.mentions]
        rows += [astuple(vocabulary.concept(id)) for id, _ in entry.mentions]
        rows += [sorted(vocabulary.ancestors(id)) for id, _ in entry.mentions]
        rows += [detail[1:] for detail in entry.details] + [row[:] for row in entry.comentions]
        for row in entry.associations:
            # Processors round differently, so scores are compared apart, with a tolerance.
            rows.append((*row._replace(probability=0, confidence=0), is_clear(row)))
            score += row.probability + row.confidence + clarity(row)
    version = Analysis(vocabulary.path, vocabulary.version).version
    now = version, sha256(repr(rows).encode()).hexdigest()[:12], round(score, 3)
    assert version == RECORDED[0], f"The version has changed. Set RECORDED = {now}."
    assert now[1:] == (RECORDED[1], pytest.approx(RECORDED[2], abs=0.01)), (
        "The analysis gives other results under the same version. If that is meant, raise VERSION "
        "in extraction/manifest.py, or in vocabulary/manifest.py for a change to the vocabulary."
    )


def test_a_threshold_or_the_weights_change_the_version(monkeypatch, tmp_path):
    (tmp_path / "weights").write_bytes(b"other weights")
    versions = {manifest.model_version()}
    for name, value in [
        ("CLEAR_AT", 0.81),
        ("SUPPORTS_AT", 0.5),
        ("WEIGHTS", tmp_path / "weights"),
    ]:
        monkeypatch.setattr(manifest, name, value)
        versions.add(manifest.model_version.__wrapped__())
    assert len(versions) == 4


def test_the_vocabulary_version_follows_its_data_and_not_its_comments(
    vocabulary, monkeypatch, tmp_path
):
    monkeypatch.setattr(corrections, "_DATA", shutil.copytree(corrections._DATA, tmp_path / "data"))
    table = tmp_path / "data" / "synonyms.toml"
    table.write_text(f"# A remark.\n{table.read_text('utf-8')}", "utf-8", newline="\r\n")
    assert vocabulary_version([]) == vocabulary.version != vocabulary_version(["an import"])
    table.write_text(f'"HP:0000001" = "a new name"\n{table.read_text("utf-8")}', "utf-8")
    assert vocabulary_version([]) != vocabulary.version
