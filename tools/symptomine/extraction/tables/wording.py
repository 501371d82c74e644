"""The words by which captions, headings, row labels and cells are understood."""

import re

from symptomine.extraction.mentions.tokens import word_set
from symptomine.extraction.qualifiers.figures import any_of


def _words(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){any_of(words)}(?!\w)", re.IGNORECASE)


# Captions

# Such a table counts something other than the findings of a disease.
OTHER_SUBJECT = _words(
    r"""adverse side[-~]effects? toxicit\w+ safety tolerability treatment[-~](?:emergent|related)
    (?:post|peri|intra)-?operative (?:uni|multi)varia\w+ regression predictors? risk~factors
    causes?~of a?etiolog\w+~of indications? reasons? differential timeline chronology criteria~for
    (?:before|during|after|following)~(?:\S+~){0,3}(?:treatment|therapy|surgery|transplant\w*)
    response~to efficacy immunohistochemi\w+~(?:results|profile|stain\w*) mice mouse rats dogs cats
    relatives complicated~by (?:of|in)~(?:the~)?(?:control|healthy|unaffected|donor)s?"""
)
OF_COMORBIDITY = _words(r"co-?morbid\w* underlying concomitant pre-?existing co-?existing")
# Under such a caption or heading, a row that names a disease is a manifestation.
OF_FINDINGS = _words(
    r"""features? findings? manifestations? symptoms? signs? presentations? presenting phenotyp\w+
    complications? involvement anomal\w+ abnormalit\w+ malformations? examination spectrum"""
)
OF_EARLIER_REPORTS = _words(
    r"""(?<!presently~)(?<!newly~)(?<!-)reported(?!~(?:here|in~this|symptoms|kindred|family))
    published literature previous(?:ly)?(?!~(?:treat|ther|surg)) earlier
    other~(?:reports|studies|series)"""
)
# In a paper on a treatment, complications and outcomes are the treatment's.
OF_TREATMENT = _words(
    r"""treat\w+ therap\w+ surg\w+ \w+ectomy \w+plasty \w+stomy transplant\w* repair dilatation
    resection embolization ablation implant\w* stent\w* trial"""
)
OUTCOMES = _words("complications? outcomes? events?")
GENE_CHANGE = _words(r"mutations? variants? deficiency disruption related")
OF_A_FAMILY = re.compile(r"(?i)(?!.*patients).*(?:famil|pedigree|kindred|carriers|individuals)")
REVIEW = _words("review literature meta-analysis")
NEW_DISEASE = _words(r"(?:new|novel)~(?:\w+~)?(?:syndrome|disorder)~(?:of|with|characteri[sz]ed)")
COMPARISON = _words(r"compared in~comparison versus vs")
# A deletion's patients have the title's disease as one finding among others.
CHROMOSOME_BAND = re.compile(r"\b(?:\d\d?|X)[pq](?:\d|ter|\b)|(?i:\bchromosom\w+ \d|microd[eu])")
BAND = re.compile(r"\b((?:\d\d?|X)[pq]\d\d?)(?:\.\d+)?")
LOSS = re.compile(r"(?i)deletion|monosomy")
GAIN = re.compile(r"(?i)duplication|trisomy|tetrasomy")
IN_ANY_NAME = frozenset(
    "syndrome disease disorder autosomal dominant recessive linked congenital familial".split()
)
# A disease before one of these is not the patients' diagnosis: "Marfan-like".
ONLY_MODIFIES = word_set("like associated induced related")

# Headings of columns

THIS_PAPER = _words(
    r"""(?:this|present|current)~(?:\w+~)?(?:study|report|paper|work|series|cohort|article)
    (?:this|present|current|new)~(?:family|cases?|patients?) ours? probands? index herein"""
)
CITATION = re.compile(r"\bet\.? al\b|\[+\d|[A-Z][a-z]+,? \(?(?:19|20)\d\d\b|(?i:\bdecipher)")
TOTAL = re.compile(r"(?i)(?:^|, )(?:all|totals?|overall|whole|entire|combined|sum(?:mary)?)\b")
CONTROLS = _words(
    r"""controls? healthy unaffected non-?affected normals? non-?carriers? general~population
    reference~(?:range|values?) wild[-~]?type wt donors? expected absent$"""
)
NO_VARIANT = re.compile(r"(?i)(?:mutation|variant)[ -](?:\((?!\+)|negative)")
RELATIVE = _words("mother father parents?")
WITHOUT = _words(r"non without no not negative other others")
STATISTIC = re.compile(
    r"(?i:^p\b|, p\b|\bp[ -]?val|odds|ratio\b|\bmean\b|median|sensitiv|specific|\bchi\b|χ|signific"
    r"|predictive|\bages?\b(?! ?[<>≤≥\d])|duration|\bscore|efficacy|mortality|deaths?\b|episodes"
    r"|\beyes\b|lesions|\bgrade|improve|resol)|\b(?:a?OR|HR|RR|CI|SD|IQR)\b"
)
ASSESSED = _words("assessed examined evaluated studied tested available evaluable")
NUMBER_SIGN = re.compile(
    r"(?i)[(\[]?\b(?:n|no\.|no(?= of\b| ?\())(?: of \w+)?(?:/N)?(?!\w)(?: ?= ?[\d,]+)?[)\]]?"
    r"|\(?%\)?"
)
UNKNOWN_SYNDROME = _words("syndromes?")
COUNTED = _words("n no number numbers count")
PERCENT = re.compile(r"(?i)%|per ?cent")
TIME = _words(
    r"""(?:day|d|week|month|year|visit)~?\d+
    \d[\d.]*~?(?:h|hours?|days?|weeks?|months?|mo|y|yrs?|years?)(?![-~]old) baseline admission onset
    at~diagnosis at~presentation initial follow[-~]?up discharge before after pre post
    (?:pre|post)-?(?:op|treat)\w* episode relapse cumulative during (?:jan|febr)uary march april
    june july august (?:septem|octo|novem|decem)ber"""
)
FIRST_TIME = _words("baseline admission onset diagnosis presentation initial before")
SIDE = _words("left right od os re le")
# Columns that are named so divide one cohort between them.
SUBGROUP = _words(
    r"""(?:fe)?males? (?:wo)?men boys girls child(?:ren)? adults? pa?ediatric infants? elderly
    young\w* old\w* (?:non-?)?survivors? died dead alive (?:non-?)?fatal mild moderate
    (?:non-?)?severe early late group type family with without positive negative [<>≤≥]~?\d+"""
)
# "Patient 2", "our case", "III:4", "P7", a code or a bare number.
NAMED_PATIENT = re.compile(
    r"(?i:\b(?:patient|case|subject|pt|individual|proband|sib(?:ling)?|brother|sister|twin|son"
    r"|daughter|child|fetus)(?![a-z]))"
    r"|(?:^|, )(?:#?[PSC]?(?!19\d\d\b|20\d\d\b)\d+[a-z]?|[A-Z]{2,4}\d\d+|[IVX]+[ .:_-]?\d+)"
    r"(?:$|,| ?[(\[])"
)
NUMBERED_PATIENT = re.compile(r"(?i)(?:patient|case) ?\d+(?:,|$)")
MANY_PATIENTS = re.compile(
    r"(?i)\bn ?= ?(?!1\b)\d|(?<![\w.-])(?!1 )\d+ (?:\w+ )?(?:patients|cases)|%|frequen|typical"
    r"|patients with|\bn ?\d\d"
    r"|(?:patients|cases) \d+ ?(?:[-–,&]|and) ?\d"
)
KIND_OF_DISEASE = _words(
    r"syndromes? diseases? deletions? duplications? trisomy monosomy literature phenotype reports"
)
LABEL_HEADING = _words(r"features? findings? symptoms? signs? variables? characteristics? hpo")

# Labels of rows

IDENTITY = re.compile(
    r"(?i)(?:patients?|cases?|subjects?|individuals?|id|ref(?:erence)?s?|authors?|study|source"
    r"|reports?|publication|family|pedigree)\b(?! (?:history|with))"
)
SOURCE = _words(r"ref(?:erence)?s?\.? authors? source publication")
AGE = re.compile(r"(?i)^(?!.*(?:mean|median|range|average)).*\bage\b")
SEX = _words("sex gender")
DIAGNOSIS = re.compile(
    r"(?i)^(?:(?:clinical|final) )?(?:diagnos[ie]s|disease|status|affected|phenotype)\W*$"
)
GENOTYPE = _words(r"mutations? genotype variants?")
NONE = re.compile(r"(?i)-|-/-|no|none|negative|normal|wt(?:/wt)?|wild[- ]?type")
COHORT_SIZE = re.compile(
    r"(?i)^(?:total )?(?:n|no\.?|number|total)(?: of)?"
    r"(?: (?:patients|cases|subjects|individuals|affected))?\W*n?\W*$"
)
# The rows under such a heading are no findings of the disease.
OTHER_SECTION = _words(
    r"""co-?morbid\w* underlying concomitant pre-?existing co-?existing
    (?:medical|past|family)~history ^history risk predisposing a?etiolog\w+ causes? treatments?
    therap\w+ medications? adverse side[-~]effects? toxicit\w+ (?:post|peri|intra)-?operative
    indications? reasons? triggers? precipitating diagnos[ie]s~of ^diagnos[ie]s ^diseases?$
    (?:systemic|associated|other)~diseases? ^primary~(?:\w+~)?(?:diseases?|diagnos[ie]s) maternal
    parents? mother father (?:medical|chronic)~(?:conditions?|illness\w*|diseases?) histolog\w+"""
)
# A label with one of these words counts something else than the patients who have its finding.
NOT_A_FINDING = word_set(
    """history family familial maternal paternal mother father parent relatives age duration time
    days years months weeks onset score scale grade stage class type level size mean median index
    treatment treated therapy drug medication surgery repair operation response responsive resistant
    improvement improved resolution resolved control controlled recurrence no non not without
    absence normal negative free previous prior past after post before due death died cause
    suspected risk test screening other frequency number side site location gene mutation only
    induced related postoperative vaccination antibody severity"""
)
# In a table of patients' findings, these have one sense, though not in prose.
LONG_FORMS = {
    "DD": "developmental delay",
    "ID": "intellectual disability",
    "FTT": "failure to thrive",
    "PDA": "patent ductus arteriosus",
    "SNHL": "sensorineural hearing loss",
}
# These leave a label's finding as it is.
FILLER = word_set(
    """n the a an of and or with in at any presence present presenting presentation clinical symptom
    sign feature finding patients cases yes total overall evidence documented on by mri ct imaging
    ultrasound examination admission diagnosis episodes problems congenital s"""
)
# Common illnesses, which a cohort's table lists whatever its disease is.
COMORBIDITIES = _words(
    r"""hypertension diabetes diabetic obes\w+ overweight (?:dys|hyper)lipid\w+ hypercholesterol\w+
    coronary ischa?emic~heart myocardial~infarction stroke cerebrovascular asthma obstructive
    chronic~(?:kidney|renal|liver) cancer malignan\w+ neoplasm alcohol\w* smok\w+
    atrial~fibrillation heart~failure cardiovascular hepatitis~[bc] cirrhosis hiv tuberculosis
    vascular~disease"""
)
PRESENT_ROW = re.compile(r"(?i)(?:yes|present|positive|\+)\W*n?\W*$")

# Cells

ONE_SEX = re.compile(
    r"(?i:\b(?:(?:fe)?male|boy|girl|(?:wo)?man)\b)|(?<![A-Za-z])[MFmf♀♂](?![A-Za-z.])"
)
SEVERAL_SEXES = re.compile(
    r"(?i)\b(?:(?:fe)?males|boys|girls|both)\b|\d ?: ?\d|\df.*\dm|\dm.*\df"
    # A small "m" after a sex is an age in months.
    r"|m.*\bf(?:emale)?\b|f.*\b(?:male|(?-i:M))\b"
)
ONE_AGE = re.compile(r"(?i)\d[\d.]* ?[a-z]{0,6}\.?(?:,? \d+ ?[a-z]{1,6})?")
OF_SEVERAL = re.compile(
    r"(?i)^\d+ ?/ ?\d+|\bin \d+ ?/ ?\d+|^[\d.]+ ?%|\b(?:most|almost all|common|rarely)\b"
    r"|, both$|\w patients$"
)
PRESENT = re.compile(
    r"(?i)\(?\d?\++(?! ?/ ?-)|(?:yes|present|positive|pos)\b(?!.*\bno\b)|[yx✓✔√●■×ν]$|y \("
)
DEGREE = _words(
    r"""mild(?:ly)? moderate severe profound slight marked minimal partial complete bilateral
    unilateral left right relative generali[sz]ed"""
)
ABSENT = re.compile(
    r"(?i)(?:no|none|absent|negative|neg|normal|nl|nil|never|not present|[○□✗])\.?(?: \(.*\))?$"
)
DASH = re.compile(r"\(?-{1,2}\)?(?: \(.*\))?$")
NOT_ASSESSED = re.compile(
    r"(?i)(?:n[./ ]{0,2}[adretkspim]\.?|u|unk|uk|\?+|/|\.+|…|unknown|uncertain|unclear|too young"
    r"|no (?:data|info\w*)|not (?!present|observed|seen|found|detected)\w+.*)(?: \(.*\))?$"
)
# A free text with one of these does not simply describe the finding.
DOUBT = _words(
    r"""no not non none normal\w* nl without absent negative possibl\w+ probabl\w+ suspected
    borderline unremarkable intact good average n[/.]?[ad]"""
)
# A footnote can give these marks another meaning.
MEANS_UNKNOWN = (
    r"(?:^|[;,.:] ?|[(“‘'\"]){mark}[”’'\")]?\s?[=:,]?\s?(?:indicates |denotes |means )?"
    r"(?:data |information )?"
    r"(?:unknown|no (?:data|information)|not (?:avail|report|assess|eval|exam|done|determ|known"
    r"|test|record|mention|descr|perform))"
)
