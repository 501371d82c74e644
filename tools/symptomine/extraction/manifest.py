"""The declared version of the analysis, with the weights and thresholds that are part of it.

Stored rows, counts and packs are stamped with `model_version()`. Changing a value here, or the
weights, changes that stamp by itself. A change to the code that alters any result must raise
`VERSION`; tests/test_analysis_version.py fails until it does.
"""

import tomllib
from functools import cache
from hashlib import sha256
from pathlib import Path

VERSION = 2

WEIGHTS = Path(__file__).parent / "relations" / "data" / "stance.onnx"
GATE_WEIGHTS = WEIGHTS.with_name("gate.onnx")
CONTEXT_WEIGHTS = WEIGHTS.with_name("context.onnx")
# The tables of word senses and of measurements.
TABLES = sorted(Path(__file__).parent.glob("*/data/*.toml"))

# The network is spared a candidate if the gate gives each of its findings less than this
# probability of any stance but "unrelated". Set on the calibration split by `training.gate`.
GATE_BELOW = 0.25
# The context model corrects the pairs that the network gives at least this for those stances.
CONTEXT_FROM = 0.3

# Stances, by the model's probability. A wrong citation costs more than a missed one, so support
# must be more than just likely.
SUPPORTS_AT = 0.67
NEGATED_AT = 0.65
HEDGED_AT = 0.65
TREATMENT_EFFECT_AT = 0.5
# Given support, the probability that the sentence describes the disease.
DESCRIBES_AT = 0.5

# The probability of support that a frequency needs: when the sentence says that the figure counts
# the disease's patients, when it does not, and when a carried disease has rivals.
STATED_FREQUENCY_AT = 0.25
IMPLIED_FREQUENCY_AT = 0.6
CARRIED_FREQUENCY_AT = 0.8

# A paper that nothing else bears out must be this sure to put a finding on a list. Below it, one
# such quote in four was wrong.
LONE_SURE_AT = 0.94
# Rules read tables and give no probability. This one lets a single row put a finding on a list,
# but lets a very sure sentence come before it.
TABLE_PROBABILITY = 0.95

# Clear quotes, set on 400 model-labelled first quotes. There, a sentence that only presupposes the
# pair was right less often than its probability says. A carried disease has to be looked up.
CLEAR_AT = 0.87
PRESUPPOSING_PENALTY = 0.06
CARRIED_FROM_TITLE_PENALTY = 0.01
CARRIED_FROM_ABSTRACT_PENALTY = 0.03
# A full case history also tells of other illnesses, so there a carried quote is never clear.
CARRIED_INTO_BODY_PENALTY = 0.15
# Past this many characters a sentence is mostly about other things, and each one costs a little.
COMFORTABLE_LENGTH = 220
LENGTH_PENALTY = 0.0002


@cache
def model_version() -> str:
    """`VERSION`, then a digest of every value above, as in "1.5f0c2a9e"."""
    digest = sha256()
    for name, value in sorted(globals().items()):
        if isinstance(value, Path):
            digest.update(value.read_bytes())
        elif value is TABLES:
            # They count as they are parsed, so a comment or a line end changes nothing.
            digest.update(repr([tomllib.loads(t.read_text("utf-8")) for t in TABLES]).encode())
        elif name.isupper():
            digest.update(f"{name}={value}".encode())
    return f"{VERSION}.{digest.hexdigest()[:8]}"
