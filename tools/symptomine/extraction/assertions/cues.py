"""The phrases that negate or hedge what follows them, or what came last."""

_SHOWING = """have had show shown exhibit display demonstrate reveal develop experience report
present manifest cause produce involve include observe find detect identify note see feel notice
complain suffer describe suggest indicate disclose endorse""".split()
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
    *(f"{not_} {verb}" for verb in _SHOWING for not_ in ("not", "t")),
]
NEGATES_LAST = [
    *"""absent|ruled out|excluded|denied|was negative|were negative|is negative|are negative
    |was lacking|were lacking|not occur|never occurred|not develop|not a feature|not a symptom
    |not a manifestation|not a sign|not part of|not associated|free""".split("|"),
    *(f"{not_} {verb}" for verb in _SEEN for not_ in ("not", "not been", "never")),
]
HEDGES_NEXT = """possible|possibly|probable|suspected|suspicion of|suspicious for|presumed|whether
|questionable|suggestive of|rule out|hypothesized|hypothesize|speculate|might|perhaps|putative
|possibility of|concern for|may be related to|may be associated with|could be""".split("|")
HEDGES_LAST = """was suspected|were suspected|is suspected|not be ruled out|cannot be ruled out
|not be excluded|cannot be excluded|not ruled out|not excluded|is possible|is unlikely|was unlikely
|might|is uncertain|remains unclear|may be related|may be due|could be""".split("|")
LOOK_ALIKES = [
    *"""not only|with or without|with and without|with / without|presence or absence of|or not
    |presence and absence of|no doubt|no matter|without difficulty|gram negative|not necessarily
    |those without|without any doubt|were excluded from|was excluded from|but not limited to
    |and without|or without|no more than|no less than""".split("|"),
    *(
        f"{no} {adjective}{noun}"
        for no in ("no", "without", "lack of", "absence of")
        for adjective in ("", "significant ", "further ", "statistically significant ", "interval ")
        for noun in """change difference effect improvement increase reduction decrease benefit
        relief response impact influence treatment cure cause worsening progression""".split()
    ),
]
