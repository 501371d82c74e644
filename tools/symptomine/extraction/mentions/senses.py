"""Drop names whose neighbours show that they are part of something else."""

from symptomine.extraction.mentions.mention import Mention
from symptomine.extraction.mentions.sites import SITES
from symptomine.extraction.mentions.tokens import Tokens, word_set

# Names that are another thing's abbreviation when they are in capitals: PICA is an artery.
ACRONYMS = frozenset("PICA RALES SAD sAD TIC COMA SCAR LIMP".split())

# After a name, these make it part of an instrument, a molecule, an organism or an institution.
_OTHER_HEADS = word_set(
    """scale subscale inventory questionnaire checklist index rating schedule thermometer battery
    gene protein receptor antigen kinase locus allele mrna cdna suppressor inducible peptide
    virus vaccine vaccination toxoid society association foundation institute center centre clinic
    unit registry register consortium network federation working research cooperative inhibitor
    specialist like mimicking knockout xenograft organoid"""
)
# The NF1 gene is named after the disease and still names it.
_EPONYMOUS = word_set("gene locus allele protein mrna cdna")
# "Association" and "like" are heads only in a proper name and a compound.
_PROPER_HEADS = word_set("association network working research cooperative unit register")
_COMPOUND_HEADS = word_set("like mimicking")
# These can stand between a name and its instrument: "Fatigue Severity Scale".
_INSTRUMENT_PARTS = word_set(
    """severity impact assessment rating disability symptom activity screening control quality
    status intensity handicap evaluation"""
)
_INSTRUMENTS = word_set("scale inventory questionnaire index test checklist score instrument")
# After "low" or "high" and a substance, these are what is low or high: "low platelet adhesion".
_PROCESSES = word_set(
    """aggregation activation adhesion reactivity function production synthesis expression uptake
    absorption intake binding affinity avidity response sensitivity resistance turnover clearance
    consumption destruction survival volume size dose diet transport efflux requirement
    variability signaling deposit deposition storage accumulation"""
)
_MEASURES = word_set("high low elevated increased raised decreased reduced lowered diminished")
_OPPOSITES = word_set("anti non pseudo")

# Species whose names look like a disease's plural.
_EPITHETS = frozenset("acnes pneumoniae cholerae influenzae diphtheriae meningitides".split())
# These name a species only after its genus.
_DISEASE_EPITHETS = word_set("tuberculosis volvulus pertussis")
_GENERA = word_set("mycobacterium onchocerca bordetella")
_ILLNESSES = word_set("infection disease")

# The last word of a study's, a scale's or an institution's name, and the first of some.
_TITLE_HEADS = word_set(
    """study trial scale index inventory questionnaire checklist survey interview instrument
    score test battery examination criteria classification program project initiative registry
    register database cohort group committee society association foundation institute center
    college academy council consortium network organization campaign journal congress forum"""
)
_TITLE_LINKS = word_set("and of for in on")
_MAX_TITLE = 6

# Joined to a site by a hyphen, these leave it that site: "intra-abdominal", "left-ventricular".
_SITE_PREFIXES = word_set(
    """intra extra sub supra infra peri para retro inter trans post pre mid hemi bi pan multi left
    right upper lower low high small large whole single end onset related associated induced"""
)

_NEXT_WORDS = _OTHER_HEADS | _INSTRUMENT_PARTS | _INSTRUMENTS | _PROCESSES
_PREVIOUS_WORDS = _OPPOSITES | {"pre"}
_SPECIES = _DISEASE_EPITHETS | word_set(" ".join(_EPITHETS))


def has_clinical_sense(tokens: Tokens, mention: Mention) -> bool:
    # This runs for every mention, so each closer look is behind one look-up.
    words, first, stop = tokens.spellings, mention.first, mention.stop
    if first and words[first - 1] in _PREVIOUS_WORDS and _is_opposed(tokens, first):
        return False
    if stop < len(words) and words[stop] in _NEXT_WORDS and _has_another_head(tokens, mention):
        return False
    if not mention.concept.is_clinical:
        return True
    if words[stop - 1] in _SPECIES and _is_an_organism(tokens, mention):
        return False
    if stop - first > 1 and words[first] in SITES and _ends_a_compound(tokens, first):
        return False
    return not (tokens.raw[stop - 1].istitle() and _is_in_a_proper_name(tokens, mention))


def _is_opposed(tokens: Tokens, first: int) -> bool:
    """Whether a prefix denies the name. "Pre" does, except before a site: "pre-auricular pit"."""
    if tokens.spellings[first - 1] in _OPPOSITES:
        return True
    return tokens.is_hyphenated(first) and not tokens.spellings[first].endswith(("al", "ar"))


def _has_another_head(tokens: Tokens, mention: Mention) -> bool:
    following = tokens.spellings[mention.stop]
    if following in _COMPOUND_HEADS:
        return tokens.is_hyphenated(mention.stop)
    if following in _PROPER_HEADS:
        return _is_proper(tokens, mention.stop)
    if following in _OTHER_HEADS:
        return not (mention.concept.kind == "disease" and following in _EPONYMOUS)
    if following in _PROCESSES:
        return tokens.spellings[mention.first] in _MEASURES and mention.concept.kind != "symptom"
    return _names_an_instrument(tokens, mention.stop)


def _is_proper(tokens: Tokens, position: int) -> bool:
    return tokens.raw[position][0].isupper()


def _names_an_instrument(tokens: Tokens, position: int) -> bool:
    while tokens.spelling(position) in _INSTRUMENT_PARTS:
        position += 1
    word = tokens.spelling(position)
    return word in _INSTRUMENTS and (word not in ("test", "score") or _is_proper(tokens, position))


def _is_an_organism(tokens: Tokens, mention: Mention) -> bool:
    """Whether the name is a species, as in "P. acnes", and not the infection with it."""
    last = mention.stop - 1
    if tokens.raw[last].lower() in _EPITHETS:
        return True
    if tokens.spellings[last] not in _DISEASE_EPITHETS or last > mention.first:
        return False
    has_initial = (
        last > 1
        and tokens.raw[last - 1] == "."
        and len(tokens.raw[last - 2]) == 1
        and tokens.raw[last].islower()
    )
    has_genus = has_initial or tokens.spelling(last - 1) in _GENERA
    return has_genus and tokens.spelling(mention.stop) not in _ILLNESSES


def _ends_a_compound(tokens: Tokens, first: int) -> bool:
    """Whether the site that opens a name is a figure of speech: "swan-neck deformity"."""
    if not tokens.is_hyphenated(first):
        return False
    joined = tokens.spellings[first - 1]
    # A combining form, as in "gastro-intestinal", adds a second site.
    is_site = joined in SITES or joined.endswith("o")
    return tokens.raw[first - 1][1:].islower() and not is_site and joined not in _SITE_PREFIXES


def _is_in_a_proper_name(tokens: Tokens, mention: Mention) -> bool:
    """Whether capitalised words join the name to a word such as "Study", "Scale" or "Institute".

    A title, which ends at the first line break, may have capitals throughout.
    """
    if tokens.text.find("\n", 0, tokens.starts[mention.first]) < 0:
        return False
    opens_sentence = tokens.spelling(mention.first - 1) in ("", ".", ":")
    is_ordinary = tokens.spelling(mention.stop) in _TITLE_LINKS and opens_sentence
    after = range(mention.stop, min(mention.stop + _MAX_TITLE, len(tokens)))
    before = range(mention.first - 1, max(mention.first - 1 - _MAX_TITLE, -1), -1)
    is_named = (not is_ordinary and _reaches_a_head(tokens, after)) or (
        tokens.spelling(mention.first - 1) in _TITLE_LINKS and _reaches_a_head(tokens, before)
    )
    return is_named and _is_proper(tokens, mention.first)


def _reaches_a_head(tokens: Tokens, positions: range) -> bool:
    for position in positions:
        word = tokens.raw[position]
        if word[0].isupper() and not word.isupper():
            if tokens.spellings[position] in _TITLE_HEADS:
                return True
        elif word not in _TITLE_LINKS:
            break
    return False
