"""Which runs of letters are words, and which are only parts of one. The lists are model-written."""

import re

# These follow a hyphen whose compound is completed later: "upper- and lower-limb".
AFTER_SUSPENDED_HYPHEN = frozenset("and or to nor but versus vs than as through".split())
COMPOUND_STARTS = frozenset("low high late early self long short wide deep X".split())
COMPOUND_ENDS = frozenset(
    """associated related induced like based free linked onset type dependent resistant specific
    positive negative mediated deficient dominant predominant sensitive responsive shaped sided
    treated clonic prone""".split()
)
SHORT_WORDS = frozenset("a an in on of at to be as by or the for and".split())

_PREFIXES = frozenset(
    """hyper hypo micro macro poly mono hemi para dys brady tachy brachy oligo neuro myo myelo
    osteo hepato spleno cardio nephro thrombo lympho leuko arthro angio adeno dermato encephalo
    hydro photo pseudo tetra pan peri endo epi retro hemo haemo""".split()
)
# The number after one of these is part of a name or a count: "type2", "beta2", "trisomy21".
_NUMBERED = re.compile(
    r"(?i)(?:sub)?type|grade|stage|class|group|phase|level|factor|complex|exon|intron|codon|covid"
    r"|chromosome|(?:tri|mono|tetra)somy|figure|table|patient|visit|month|notch|shank|jagged|amyloid"
    r"|.*(?:alpha|beta|gamma|delta|epsilon|kappa|lambda|sigma|theta|omega)"
    # Proteins are named so: "connexin26", "caspase3".
    r"|.*(?:(?<!a)(?<!sk)in|(?<!dise)ase)"
)
# Other words as short as these look like gene symbols: "mecp2", "Foxp3".
_SHORT_CLINICAL_WORDS = frozenset(
    """pain rash gout acne coma loss skin legs eyes ears tics itch gait face feet hair cyst mass
    aura head neck lung bone fever cough edema palsy apnea lupus ulcer tumor""".split()
)


def is_word(letters: str) -> bool:
    # The dictionary is loaded by the first text that needs it.
    import simplemma

    return simplemma.is_known(letters.lower(), "en")


def is_prefix(letters: str) -> bool:
    return letters.lower() in _PREFIXES


def is_syllable(left: str, right: str) -> bool:
    """Whether a word such as "or" ends another here, as in "trem- or"."""
    return right in ("or", "nor") and not is_word(left) and is_word(left + right)


def are_two_words(left: str, right: str) -> bool:
    """Whether the parts are those of a compound such as "low-set", and not syllables."""
    if is_prefix(left) or min(len(left), len(right)) < 3 or is_word(left + right):
        return False
    return right in COMPOUND_ENDS or left in COMPOUND_STARTS or (is_word(left) and is_word(right))


def takes_citation(word: str) -> bool:
    """Whether a number that is glued to the word cites a paper."""
    if word.lower() in _SHORT_CLINICAL_WORDS:
        return word[1:].islower()
    is_long = len(word) >= (5 if word[:1].islower() else 6)
    return is_long and word[1:].islower() and not _NUMBERED.fullmatch(word)
