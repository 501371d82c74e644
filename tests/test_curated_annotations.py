"""HPO's annotations come with their frequencies and references."""

from symptomine.vocabulary.lexicon import Vocabulary


def test_a_curated_finding_has_its_frequency_and_reference(vocabulary: Vocabulary) -> None:
    (marfan,) = vocabulary.by_id("OMIM:154700")
    orphanet, omim = sorted(
        vocabulary.curated_findings(marfan)["HP:0001166"], key=lambda a: a.source, reverse=True
    )[:2]
    assert (orphanet.source, orphanet.frequency) == ("ORPHA:558", "Very frequent (80-99%)")
    assert orphanet.share == 0.895
    cases, patients = map(int, omim.frequency.split("/"))
    assert (omim.share, omim.patients) == (cases / patients, patients)
    assert omim.references[0].startswith("PMID:")


def test_a_finding_seen_in_no_patient_is_not_a_curated_finding(vocabulary: Vocabulary) -> None:
    source, _ = next(b for b in vocabulary.curated_blocks() if "\t0/" in b[1])
    (disease,) = vocabulary.by_id(source)
    listed = [a for found in vocabulary.curated_findings(disease).values() for a in found]
    assert listed and all(a.share != 0 for a in listed)
