"""What is said of a tumour, a cell or a test is not the patient's finding of the same name."""

import pytest


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The schwannoma had cystic change and hemorrhage.", "hemorrhage"),
        ("The hamartomatous polyps caused bleeding and obstruction.", "bleeding"),
        ("Renal cysts were prone to infection and bleeding.", "bleeding"),
        ("The mass had coarse calcification.", "calcification"),
        ("This benign tumor is known for slow growth.", "slow growth"),
        ("The arteries showed smooth muscle degeneration.", "muscle degeneration"),
        ("The platelets showed anisocytosis.", "anisocytosis"),
        ("She had sensorial depression.", "depression"),
        ("She had dystonic spasms.", "spasms"),
        ("Care includes aspiration of the ascites.", "aspiration"),
        ("The child had fever and functional impotence.", "impotence"),
        ("The allergen gave a wheal and flare.", "wheal"),
        ("The mandible was short and posteriorly rotated.", "posteriorly rotated"),
        ("She had impaired tongue protrusion.", "tongue protrusion"),
        ("Scans showed band heterotropia.", "heterotropia"),
        ("The thymus showed follicular hyperplasia.", "follicular hyperplasia"),
        ("He had acute neurological deterioration.", "deterioration"),
        ("The lesion in the brain had surrounding edema.", "edema"),
        ("The eye was seen through a dilated pupil with a slit lamp.", "dilated pupil"),
        ("She had intestinal gangrene.", "gangrene"),
        ("There was a decreased nasal bridge angle.", "decreased nasal bridge"),
        ("The striatum had elevated iron.", "iron"),
    ],
)
def test_another_owner_gives_no_finding(mentions_in, text, words):
    assert [found for found, _ in mentions_in(text) if words in found] == []


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("In hemophilia, a cyst may cause hemorrhage.", "abnormal bleeding"),
        ("The uterine tumor presented with bleeding.", "abnormal bleeding"),
        ("In tumoral calcinosis a mass shows calcification.", "calcinosis"),
        ("She had ventriculomegaly and calcifications.", "intracranial calcification"),
        ("The ligament was stiff. Films showed calcification.", "ectopic calcification"),
        ("The boy had rickets and slow growth.", "growth delay"),
        ("Chest CT showed apical blebs and bullae.", "pulmonary bulla"),
        ("She had skin bullae and a lung nodule.", "abnormal blistering of the skin"),
        ("The infant had focal seizures and spasms.", "epileptic spasm"),
        ("Hypocalcemia caused seizures and spasms.", "muscle spasm"),
        ("Lupus caused seizures and photosensitivity.", "cutaneous photosensitivity"),
        ("She had optic nerve inflammation.", "optic neuritis"),
        ("He had ocular apraxia.", "oculomotor apraxia"),
        ("He had maxillary retrognathism.", "hypoplasia of the maxilla"),
        ("The liver had paucity of bile ducts.", "reduced number of intrahepatic bile ducts"),
        ("She had cone-rod dystrophy.", "cone/cone-rod dystrophy"),
        ("He had extrapyramidal disorders.", "abnormality of extrapyramidal motor function"),
        ("She had rod-cone dystrophy.", "retinitis pigmentosa"),
    ],
)
def test_the_context_settles_the_finding(mentions_in, vocabulary, text, name):
    wanted = {concept.finding_id for concept in vocabulary.by_name(name)}
    assert wanted & {mention.concept.finding_id for _, mention in mentions_in(text)}
