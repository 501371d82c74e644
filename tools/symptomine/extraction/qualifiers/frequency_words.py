"""Model-written word lists for frequencies: what a figure measures, and whom it counts."""

from symptomine.extraction.qualifiers.figures import any_of

_FEATURES = any_of("symptom sign feature finding manifestation complication abnormalit complaint")
SEEN = any_of(
    """occur(?:s|red|ring)? present(?:ed|ing)? found seen observed reported noted detected
    identified documented recorded diagnosed experienced developed develops evident described
    encountered appeared"""
)
HAD = any_of(
    """had have has present(?:ed)?~with presented report(?:ed)? develop(?:ed)? experienced?
    show(?:ed)? exhibit(?:ed)? displayed manifested suffer(?:ed)?~from complain(?:ed)?~of"""
)
# These words before a finding do not make it a part of itself, as "severe" does.
HARMLESS = any_of(
    """an? the some any associated accompanying concomitant clinical typical characteristic classic
    self-reported subjective documented (?:signs?|symptoms?|evidence|complaints?|presence)~of
    (?:some|varying|variable)~degrees?~of then also"""
)

# The words that name a part of a disease's patients, by kind.
GROUPS = {
    "young": """child(?:ren|hood)? p(?:a)?ediatric infan(?:ts?|cy|tile) neonat(?:es?|al) newborns?
        adolescen(?:ts?|ce) juvenile teenagers? youths? toddlers f(?:o)?etuses preterm""",
    "adult": "(?:young~)?adult(?:s|hood)? young(?=~patients|~people)",
    "old": """elderly older~(?:adults|patients|people|persons) geriatric (?:octo|nona)genarians
        nursing~home~residents""",
    "female": "women females? girls",
    "male": "men males? boys",
    "pregnant": "pregnan(?:t(?:~women)?|cy) postpartum",
    "hospital": """(?<!non-)(?<!non~)hospitali[sz]ed in-?patients
        admitted(?:~(?:to|in)~(?:the~|a~|our~)?hospital)?""",
    "home": "non-?hospitali[sz]ed",
    "intensive": "critically~ill intensive~care p?icu mechanically~ventilated",
    "fatal": "fatal deceased autops(?:y|ied|ies)",
    "setting": """palliative~care hospice travell?ers veterans soldiers athletes
        health~?care~workers (?:eye|ophthalmology|vision|sleep|pain|dental|orthodontic)~clinics?""",
}
GROUP = any_of(" ".join(GROUPS.values()))
COMMON_GROUP = any_of("adult pa?ediatric elderly older young male female pregnant hospitali[sz]ed")
# A paper that names both kinds of a pair studies no such part.
OPPOSITES = (("young", "adult"), ("young", "old"), ("female", "male"), ("hospital", "home"))
# All the patients of a disease with such a name are of that kind.
IMPLIED_BY_NAME = {
    "young": "child infant neonat juvenile newborn p(?:a)?ediatric kawasaki bronchiolitis duchenne",
    "female": r"""\bovar \buter endometri cervical~ca breast vagin vulv turner \brett\b eclamp
        pregnan hellp""",
    "male": "prostat testic klinefelter duchenne becker hemophilia",
    "pregnant": "eclamp pregnan hellp gestation partum gravid",
}
# Before a disease's name, these words leave it the whole disease.
WHOLE_DISEASE = any_of(
    """of in with for and the an? on to from by about among as at is was were had have has that
    confirmed proven diagnosed definite probable verified documented human novel new consecutive
    unrelated clinical imported endemic positive all \\d+ [a-z]+-(?:confirmed|proven|verified) acute
    pandemic epidemic this young our these their reported studied specific initial comprised
    included \\w+ing"""
)
NATIONALITY = r"[A-Z][a-z]+(?:[aie]n|ese|ish|[lnqd]i)|French|Dutch|Greek|Swiss|Thai|Czech|UK|US"
# Before a disease's name, these words name a form of it.
FORM = any_of(
    """severe mild moderate advanced early late refractory resistant recurrent relapsed active
    symptomatic metastatic untreated complicated uncomplicated familial sporadic hereditary
    fulminant critical
    [\\w-]+[-~](?:onset|stage|related|associated|induced|positive|negative|resistant)
    [a-z-]{3,}(?:al|ic|ar|ous|ary|ive|ile|ent)"""
)

# A study with one of these words in its title chose its patients, or saw them after an event.
SELECTIVE_TITLE = any_of(
    """surg\\w+ \\w*operati\\w+ \\w+(?:ectom|otom|ostom|plast)(?:y|ies) \\w*transplant\\w*
    resect\\w+ repair replacement implant\\w* ablation stent\\w* shunt\\w* emboli[sz]ation
    \\w*dialy\\w+ undergo\\w+ treated receiving requiring taking \\w*therap(?:y|ies) efficacy
    effectiveness safety effects? response after following post(?!er|ur|par)\\w*
    long(?![-~]term|itud) sequel\\w+ survivors? recover\\w+ convalescen\\w+ persist\\w+ vaccin\\w+
    induced mimick\\w+ misdiagnos\\w+ presenting~(?:as|with) without versus vs compar\\w+
    differen\\w+ co-?infect\\w+ comorbid\\w* concomitant coexist\\w+ suspected atypical unusual
    asymptomatic carriers? relatives famil(?:y|ies) kindred pedigree caregivers? physicians due~to
    caused~by secondary~to associated~with complicat(?:ed|ing) causes? a?etiolog\\w+ subtypes?
    \\w+(?:mab|nib) stimulation endovascular percutaneous laparoscop\\w+"""
)
# In a sentence on who was studied, these words select the patients in a way that has no short name.
SELECTED = any_of(
    """underw\\w+ undergo\\w+ operat\\w+ surg\\w+ \\w+(?:ectom|otom|plast)(?:y|ies)
    \\w*transplant\\w* resect\\w+ \\w*dialysis treated~(?:with|by) receiv\\w+ requir\\w+ taking
    \\w*therapy randomi[sz]ed referred~for suspected suspicion recovered survivors discharged who
    whose complain\\w+ presenting~with carrying harbou?ring carriers? without due~to caused~by
    secondary~to (?:a|001)~(?:family|kindred) relatives caregivers mimick\\w+"""
)
# With one of these words, a sentence gives the absence of a finding, or measures something else.
OTHER_MEASURES = any_of(
    """absen\\w+ no not none never neither nor without free lack\\w* denied except excluded ruled
    spared (?:was|were|is|are)~(?:normal|negative) unaffected groups? arms? subgroups? subsets?
    remaining placebo treat\\w* \\w*therap\\w+ receiv\\w+ surg\\w+ \\w*operati\\w+ after following
    adverse side[-~]effects? toxicit\\w+ grades? respon\\w+ improv\\w+ resol\\w+ relie[fv]\\w*
    reduction remission disappear\\w* persist(?:ed|ing|ence) remained worsen\\w+ recurred preced\\w+
    before predict\\w+ odds risks? variance deaths? died causes? caused due a?etiolog\\w+
    indications? reasons? triggers? comorbid\\w* underlying of~(?:whom|which|them|those) who whose
    when if types worst bothersome troublesome distressing"""
)
# These words do the same from anywhere in the sentence, even after the figure.
ANYWHERE = any_of(
    f"""vs versus compared controls? groups? placebo sensitivity specificity accuracy adverse
    side[-~]effects? toxicit\\w+ causes a?etiolog\\w+ indications reasons triggers co-?morbidities
    risk~factors subsequently (?:were|was|being)~(?:absent|lacking|denied|excluded|rare~after)
    postoperative\\w* (?:after|following|during)~(?:\\w+~)?(?:treatment|therapy|surgery|discharge)
    admissions episodes~were attacks visits eyes ears pregnancies tweets posts articles
    (?:of|\\d+)~(?:the~|all~)?(?:episodes|events|lesions|tumou?rs|samples|specimens|studies|seizures)
    rating~scale caregivers? carers? relatives parents spouses siblings mothers physicians doctors
    \\w+icians \\w+ologists nurses respondents
    (?:first|initial|earliest|chief|sole|only)~(?:\\w+~)?{_FEATURES}\\w* initial~presentation
    at~(?:the~)?(?:disease~)?onset"""
)
# Only these words, with figures and names, may come before a sentence's first item. Any other may
# narrow the patients.
LEAD = any_of(
    f"""the an? of in among amongst out with and at on to by for as that this these our their all is
    are was were been be being also both overall total however additionally addition moreover
    furthermore here we it there about approximately around nearly almost only some results?
    findings? conclusions? background introduction purpose objectives? methods? aims? most more
    common(?:ly|est)? frequent(?:ly)? prevalent main major predominant prominent typical
    classic(?:al)? characteristic cardinal principal leading key other further additional often very
    highly high majority usual important three four five top clinical(?:ly)? followed
    (?:acute|active)~(?:phase|illness) course during notable noteworthy identified constant
    consistent dominated marked represented referred consultation profile related physical
    examinations? laboratory presenting presentations? diagnosis admission time baseline symptoms?
    signs? features? manifestations? complaints? complications? abnormalit(?:y|ies) characteristics
    phenotypes? picture disease illness
    (?!chronic|residual|atypical|initial|critical)[a-z-]+(?:al|ic|ar|ous|ary|ory)(?=~{_FEATURES}|~[†¤])
    (?:bone|skin|eye|motor|non-?motor)(?=~{_FEATURES}) associated accompanying dominant indeed
    mostly mainly particularly probands published evaluations? well known imaging include[ds]?
    including such consisted comprised characteri[sz]ed revealed follows prevalence frequency
    incidence pooled estimated study cohort series population sample consecutive confirmed enrolled
    studied evaluated analy[sz]ed affected affect(?:s|ing)? every {SEEN} {HAD}"""
)
