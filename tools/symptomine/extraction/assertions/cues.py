"""The phrases that negate or hedge what follows them, or what came last."""

_SHOWING = """have had show shown exhibit display demonstrate reveal develop experience report
present manifest cause produce involve include observe find detect identify note see feel notice
complain suffer describe suggest indicate disclose endorse having feeling experiencing showing
felt got noticed experienced developed""".split()
# In a contraction such as "didn't", the last token is "t". Lay writers leave the apostrophe out.
_NOTS = "not t dont doesnt didnt havent hasnt hadnt".split()
_SEEN = """present seen observed found detected noted reported identified evident apparent
demonstrated documented recorded described encountered elicited appreciated visualized""".split()

NEGATES_NEXT = [
    *"""no|without|neither|nor|denies|denied|deny|denying|absence of|lack of|lacked|lacking|lacks
    |negative for|is negative for|was negative for|are negative for|were negative for
    |free of|free from|devoid of|but not|and not|never had|never developed|not had
    |never experienced|ruled out|not associated with|not accompanied by|unremarkable for
    |not characterized by|not complicated by|not been having|failed to reveal|failed to show
    |fails to reveal|none had|none developed|none showed|none of|not any
    |not appear to have|not appear to be|not consistent with|no longer|rather than|not""".split(
        "|"
    ),
    *"""w/o|neg for|neg. for|ve for|nil|t|t any|t been having|t been feeling|t seen|t seem to have
    |not seem to have|not been experiencing|t been experiencing|t get any|not get any|never have
    |never has|never reported|never showed|never exhibited|never felt|never noticed
    |pertinent negatives|failed to demonstrate""".split("|"),
    *(f"{not_} {verb}" for verb in _SHOWING for not_ in _NOTS),
]
NEGATES_LAST = [
    *"""absent|ruled out|excluded|denied|was negative|were negative|is negative|are negative
    |was lacking|were lacking|not occur|never occurred|not develop|not a feature|not a symptom
    |not a manifestation|not a sign|not part of|not associated|free""".split("|"),
    *(f"{not_} {verb}" for verb in _SEEN for not_ in ("not", "not been", "never")),
]
HEDGES_NEXT = """possible|possibly|probable|suspected|suspicion of|suspicious for|presumed|whether
|questionable|suggestive of|rule out|hypothesized|hypothesize|speculate|might|perhaps|putative
|possibility of|concern for|may be related to|may be associated with|could be|r/o
|cannot exclude|not exclude|t exclude|not rule out|t rule out""".split("|")
HEDGES_LAST = """was suspected|were suspected|is suspected|not be ruled out|cannot be ruled out
|not be excluded|cannot be excluded|not ruled out|not excluded|is possible|is unlikely|was unlikely
|might|is uncertain|remains unclear|may be related|may be due|could be
|t be ruled out|t be excluded|not been ruled out|not been excluded|t been ruled out|t ruled out
|not yet been ruled out|not be completely ruled out|cannot be completely ruled out
|not be completely excluded|cannot be completely excluded|cannot be entirely excluded""".split("|")
LOOK_ALIKES = [
    *"""not only|with or without|with and without|with / without|presence or absence of|or not
    |presence and absence of|no doubt|no matter|without difficulty|gram negative|not necessarily
    |those without|without any doubt|were excluded from|was excluded from|but not limited to
    |and without|or without|no more than|no less than|not just|not merely|not simply|not solely
    |not limited to|not uncommon|not unusual|not infrequent|not rare|no fewer than|no wonder
    |if not|nil by mouth|nil per os|with or w/o|no idea|not sure|t sure""".split("|"),
    # These are findings in their own right, and say nothing of what follows them.
    *(
        f"{no} {faculty}"
        for no in (
            "no",
            "lack of",
            "lacks",
            "t have any",
            "not have any",
            "t have much",
            "t have an",
        )
        for faculty in "appetite energy strength stamina motivation".split()
    ),
    *"""not able to|t able to|lack of sleep|lack of coordination|lack of interest|no sense of
    |no feeling in|no interest in""".split("|"),
    *(
        f"{not_} {feel} {well}"
        for not_ in (*_NOTS, "t been", "not been")
        for feel in ("feel", "feeling", "felt")
        for well in ("well", "good", "right", "like", "myself", "hungry", "rested", "better", "my")
    ),
    *(
        f"{no} {adjective}{noun}"
        for no in ("no", "without", "lack of", "absence of")
        for adjective in ("", "significant ", "further ", "statistically significant ", "interval ")
        for noun in """change difference effect improvement increase reduction decrease benefit
        relief response impact influence treatment cure cause worsening progression""".split()
    ),
]

# "No improvement in her cough" and "no pain relief" deny the change, and the finding is there.
CHANGES = """improvement relief resolution remission recovery alleviation amelioration reduction
worsening control response benefit""".split()
# A second negation cancels a cue that has one of these: "never without pain", "not seizure-free".
ABSENCES = "without free devoid lack lacked lacking absent deny denied".split()
