"""Words for when, where and in what state, with HPO's modifier term where one means the same."""

import re
from typing import Literal, NamedTuple

QualifierType = Literal["time", "status", "site"]


class Qualifier(NamedTuple):
    type: QualifierType
    # The one name under which all its wordings are counted.
    label: str
    term: str | None = None


# Each line: a label, any HPO id, and after the colon a pattern if the label is not the only form.
# "late-onset" has no id, because HPO's Late onset means after the age of 60.
_BEFORE_A_FINDING: dict[QualifierType, str] = {
    "time": """
        nocturnal HP:0025301: nocturnal|night[- ]?time
        morning: (?:early[- ])?morning
        daytime
        postprandial: post-?prandial
        fasting
        early onset: early[- ]onset
        late onset: late[- ]onset|later[- ]onset
        new onset: new[- ]onset|recent[- ]onset
        adult onset HP:0003581: adult[- ]onset
        childhood onset HP:0011463: childhood[- ]onset
        juvenile onset HP:0003621: juvenile[- ]onset
        infantile onset HP:0003593: infantile[- ]onset
        neonatal onset HP:0003623: neonatal(?:[- ]onset)?
        congenital onset HP:0003577: congenital
        early
        late
        prodromal: prodromal|pre-?motor
        sudden: (?:sudden|abrupt)(?:[- ]onset(?: of)?)?
        insidious onset HP:0003587: (?:insidious|gradual)(?:[- ]onset(?: of)?)?
        acute HP:0011009: acute(?:[- ]onset(?: of)?)?
        subacute HP:0011011: sub-?acute
        chronic HP:0011010: chronic|long[- ]?standing
        persistent: persistent|persisting|constant|continuous|sustained
        prolonged HP:0025297: prolonged|protracted
        recurrent HP:0031796: recurrent|recurring|repeated
        episodic HP:0025303: episodic|intermittent|paroxysmal|periodic
        transient HP:0025153
        fluctuating HP:0031914
        slowly progressive HP:0003677: (?:slowly|gradually) progressi(?:ve|ng)
        rapidly progressive HP:0003678: rapidly progressi(?:ve|ng)
        nonprogressive HP:0003680: non-?progressive
        progressive HP:0003676: progressive|(?:progressively )?worsening""",
    "status": """
        mild to moderate: mild[- ]to[- ]moderate
        moderate to severe: moderate[- ]to[- ]severe
        mild to severe: mild[- ]to[- ]severe
        mild HP:0012825
        moderate HP:0012826
        severe HP:0012828: severe|intense|excruciating
        profound HP:0012829
        massive
        life-threatening: life[- ]threatening
        disabling: disabling|debilitating
        refractory HP:0031375: refractory|intractable
        on exertion HP:0025377: exertional|exercise[- ]induced
        at rest: resting|rest
        postural: postural|orthostatic
        painless
        painful
        dry: dry|non-?productive
        productive
        low-grade: low[- ]grade
        unintentional: unintentional|involuntary(?= weight)
        spontaneous""",
    "site": """
        bilateral HP:0012832
        unilateral HP:0012833
        symmetric: symmetric(?:al)?
        asymmetric: asymmetric(?:al)?
        right HP:0012834: right[- ]sided
        left HP:0012835: left[- ]sided
        generalized HP:0012837: generali[sz]ed
        diffuse HP:0020034: diffuse|widespread
        localized HP:0012838: locali[sz]ed
        focal HP:0030650
        proximal HP:0012840
        distal HP:0012839
        axial HP:0025287
        limb-girdle: limb[- ]girdle""",
}
_AFTER_A_FINDING: dict[QualifierType, str] = {
    "time": """
        nocturnal HP:0025301: at night|during the night
        morning: in the mornings?|on (?:a)?waking
        daytime: during the day
        during sleep: during (?:REM )?sleep
        postprandial: after (?:meals|eating)
        at presentation: at (?:the time of )?(?:initial )?(?:presentation|diagnosis)
        at onset: at (?:the )?(?:disease )?onset(?: of (?:the )?disease)?
        congenital onset HP:0003577: (?:at|from|since) birth
        infantile onset HP:0003593: (?:in|during|from|since) (?:early )?infancy
        childhood onset HP:0011463: (?:in|during|from|since) (?:early )?childhood
        in adulthood: in (?:early )?adulthood
        in the first year: (?:in|within|during) the first (?:few )?(?:year|months) of life
        in pregnancy: (?:in|during) pregnancy
        early: early (?:on )?in (?:the )?(?:disease(?: course)?|course(?: of (?:the )?disease)?)
        early: (?:in|at|during) (?:the |its |an )?(?:very )?(?:earl(?:y|ier)|initial) STAGE
        late: late(?:r)? in (?:the )?(?:disease(?: course)?|course(?: of (?:the )?disease)?)
        late: (?:in|at|during) (?:the |its |an? )?(?:more )?(?:later?|advanced|final|terminal) STAGE
        late: as the disease (?:progresses|advances)|with disease progression
        late: (?:at|near) the end of life""",
    "status": """
        on exertion HP:0025377: (?:on|upon|with|during|after) (?:\\w+ )?(?:exertion|exercise|effort)
        at rest
        on walking: (?:on|when|while|during) walking
        on standing: (?:on|upon|when|while) standing
        lying down: (?:on|when|while) (?:lying(?: down| flat)?|supine)
        on swallowing: (?:on|when|during) swallowing""",
}
_BEFORE_A_DISEASE: dict[QualifierType, str] = {
    "time": """
        early: early(?:[- ]stages?(?: of)?)?|de novo|newly[- ]diagnosed
        late: advanced(?:[- ]stages?(?: of)?)?|(?:late|end)[- ]stages?(?: of)?|terminal
        prodromal
        long-standing: long[- ]?standing
        late-onset form: later?[- ]onset
        early-onset form: (?:early|young)[- ]onset
        adult onset HP:0003581: adult[- ]onset
        juvenile onset HP:0003621: juvenile(?:[- ]onset)?
        infantile onset HP:0003593: (?:classic(?:al)? )?infantile(?:[- ]onset)?""",
    "status": """
        metastatic
        decompensated
        mild to moderate disease: mild[- ]to[- ]moderate
        moderate to severe disease: moderate[- ]to[- ]severe
        severe disease: severe
        mild disease: mild
        untreated
        uncontrolled: uncontrolled|poorly[- ]controlled""",
}
_AS_A_SYMPTOM: dict[QualifierType, str] = {
    "time": """
        at presentation: presenting
        at onset: first|initial|earliest
        early
        late
        prodromal: prodromal|pre-?motor""",
}
_STAGE = r"(?:disease )?(?:(?:stage|phase)s?(?: of (?:the )?(?:disease|illness))?|disease)"

BODY_PARTS = """head scalp face forehead cheek jaw eye eyelid ear nose mouth lip tongue throat
    neck shoulder axilla arm forearm elbow wrist hand palm finger thumb nail chest breast back
    flank trunk abdomen epigastrium pelvis groin buttock hip thigh knee leg calf calves shin
    ankle foot feet heel sole toe limb extremity extremities joint spine skin muscle bone
    quadrant hypochondrium diaphragm""".split()

# A qualifier adds nothing to a finding that has one of these in its name.
IMPLIED_BY_NAME = {
    label: words.split()
    for label, words in {
        "generalized": "tonic-clonic anasarca erythroderma",
        "sudden": "death arrest thunderclap",
        "severe": "thunderclap systemic",
        "acute": "appendicitis thunderclap infarction arrest",
        "progressive": "degeneration deterioration regression",
        "bilateral": "paraplegia paraparesis diplegia tetraplegia tetraparesis",
        "unilateral": "hemiplegia hemiparesis",
        "episodic": "claudication",
        "in pregnancy": "maternal eclampsia gestational",
        "spine": "kyphosis scoliosis lordosis",
        "tongue": "cheilitis gloss",
        "joints": "arthr",
        "skin": "rash dermat urticaria",
        "muscles": "myalgia myopathy",
    }.items()
}


class Wordings:
    """A table of qualifiers as one pattern."""

    def __init__(self, table: dict[QualifierType, str]) -> None:
        self.forms: list[tuple[re.Pattern[str], Qualifier]] = []
        for type, lines in table.items():
            for line in lines.strip().splitlines():
                head, _, pattern = line.strip().partition(": ")
                label, _, number = head.partition(" HP:")
                qualifier = Qualifier(type, label, f"HP:{number}" if number else None)
                pattern = (pattern or label).replace("STAGE", _STAGE)
                self.forms.append((re.compile(pattern, re.IGNORECASE), qualifier))
        self.pattern = "|".join(f"(?:{pattern.pattern})" for pattern, _ in self.forms)

    def meaning(self, text: str, start: int, end: int) -> Qualifier | None:
        return next(
            (q for p, q in self.forms if (m := p.match(text, start)) and m.end() == end), None
        ) or next((q for p, q in self.forms if p.fullmatch(text, start, end)), None)


BEFORE_A_FINDING, AFTER_A_FINDING = Wordings(_BEFORE_A_FINDING), Wordings(_AFTER_A_FINDING)
BEFORE_A_DISEASE, AS_A_SYMPTOM = Wordings(_BEFORE_A_DISEASE), Wordings(_AS_A_SYMPTOM)
