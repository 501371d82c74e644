"""The words by which a text gives a finding to a relative or a carer. They are model-written."""

from symptomine.extraction.mentions.tokens import word_set

# Sons and daughters are left out: whoever speaks of them is usually speaking of the patient.
RELATIVES = word_set(
    """mother father mom mum dad parent sister brother sibling aunt uncle cousin niece nephew
    grandmother grandfather grandparent grandma grandpa relative wife husband spouse partner
    roommate coworker friend classmate member"""
)
CARERS = word_set("caregiver carer caretaker")
# These may look after a patient, or be studied for being close to one.
COMPANIONS = RELATIVES | CARERS | word_set("wives family offspring")
# Each of these gives the very next finding away: "caregiver depression".
ADJECTIVES = CARERS | word_set("parental paternal spousal")
PATIENTS = word_set(
    """patient children child boy girl people person individual adult adolescent infant survivor
    proband youth women men veteran baby neonate those subject case toddler newborn"""
)
POSSESSIVES = word_set("his her my whose their your")
# These may stand between a possessive and a relative: "her late maternal aunt".
KINSHIP = word_set(
    """maternal paternal older younger elder eldest oldest youngest late biological half great twin
    first second degree 1 2 3 one two three both family own other several"""
)
FAMILY_HISTORIES = (
    "family history",
    "familial history",
    "family medical history",
    "family hx",
    "fhx",
)
# These may stand between a family history and what it holds.
HISTORY_LINKS = word_set(
    """of for : is was also significant notable positive remarkable included include revealed
    showed negative"""
)

HAVING = word_set(
    """had has have experience experienced experiencing suffer suffered suffering develop developed
    died diagnosed show showed exhibit exhibited feel felt face faced"""
)
REPORTING = word_set(
    """report reported notice noticed note noted observe observed describe described say said state
    stated brought found saw seen witnessed deny denied recall recalled rated perceived told
    concern concerned worried think thought completed identified sought"""
)
# What carers are asked about themselves. When they report anything else, it is the patient's.
STRAINS = word_set(
    "anxiety depression depressive stress distress burnout fatigue exhaustion insomnia guilt"
)
# These may stand between a subject and its verb.
BEFORE_A_VERB = word_set(
    """is are was were been be often commonly frequently may can do does did not never more less
    likely to at high higher increased risk , who that both all previously recently"""
)
# With one of these in the sentence, the relative is a patient too.
SHARED_ILLNESS = word_set(
    """affected also too similar similarly same likewise mutation variant carrier heterozygous
    homozygous deletion"""
)
# The patient, or another clause, comes back with these.
SCOPE_ENDS = word_set(
    """; but however although though whereas while yet except despite because since when until
    he she we they patient proband child children infant baby boy girl son daughter offspring
    fetus neonate newborn than compared versus vs if regarding about"""
)
PREDICATES = (
    HAVING
    | REPORTING
    | word_set(
        """is are was were presented present presenting underwent came admitted referred complained
    complain may can should will would did increase increased associated remain remained"""
    )
)
# These describe the patients inside a subject: "mothers of boys diagnosed with D".
PARTICIPLES = word_set("diagnosed suffering experiencing admitted referred presenting associated")
SETTINGS = word_set("in among at as on to for from by between during after before with without")

# The small words around a cue.
OWN_HISTORY = word_set("personal own past")
HISTORY_ENDS = word_set("history who which")
HISTORY_ADJECTIVES = word_set("positive strong significant known")
CARING = word_set("caring who care")
COMPANION_ADJECTIVES = word_set("informal primary healthy")
AFFECTED = word_set("affected")
SUBJECT_ENDS = word_set("who whom that which whose these to ;")
RISK = word_set("risk")
OBJECT_ENDS = word_set("that managing caring recognizing")
RELATIVE_PRONOUNS = word_set("who which")
COPULAS = word_set("is was")
BEFORE_A_HISTORY = word_set("had has have with no without was is denied reported")
