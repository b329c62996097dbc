"""Groups of phrases that tell which sentences are worth a closer look. Each group is one of 64 bits.

Digits are matched by their kind, not their value; see `text.tokens`.
"""

from functools import cache

from evitier.extraction.phrases import PhraseFinder
from evitier.extraction.study import numbers

_GROUPS: dict[int, str] = {}


def _group(*phrases: str) -> int:
    bit = 1 << len(_GROUPS)
    _GROUPS[bit] = ",".join(phrases)
    return bit


@cache
def finder() -> PhraseFinder:
    return PhraseFinder(_GROUPS)


PEOPLE_WORDS = (
    "patients|pts|women|men|participants|subjects|survivors|children|adults|adolescents|individuals|people"
    "|persons|volunteers|cases|infants|females|males|outpatients|inpatients|carriers|recipients|respondents"
    "|controls|probands|smokers|veterans|students|nurses|physicians|oncologists|caregivers|parents|mothers"
    "|girls|boys|donors|residents|members|workers|neonates|relatives|beneficiaries"
)
SAMPLE_WORDS = (
    "tumors|tumours|samples|specimens|biopsies|tissues|carcinomas|cancers|adenocarcinomas|melanomas|gliomas"
    "|glioblastomas|sarcomas|lymphomas|leukemias|leukaemias|neoplasms|nsclcs|gists|crcs"
)
ENTRY_WORDS = (
    "randomized|randomised|randomly|randomization|randomisation|enrolled|recruited|accrued|included|assigned"
    "|allocated|entered|registered|participated|consented"
)

# Size
NUMBER_WORD = _group("|".join(numbers.WORDS))
PEOPLE = _group(PEOPLE_WORDS)
SAMPLES = _group(SAMPLE_WORDS)
ENTRY = _group(ENTRY_WORDS)
LETTER_N = _group("n")
NOT_A_COUNT = _group(
    "hours|days|day|weeks|week|months|month|years|year|mg|gy|cycles|ml|cm|mm|ratio|ci|centers|centres|fold"
)
OF_THE_WORLD = _group(
    "worldwide|globally|annually, each|per|every year, in the literature, been reported, to date"
)

# Design
RANDOM = _group(
    "randomized|randomised|randomization|randomisation|randomly|rct, random assignment|allocation",
    "at random",
)
TRIAL = _group(
    "open label, single|one arm, dose escalation|expansion|finding, first in human|man, nonrandomized",
    "placebo controlled, double blind|blinded, nonrandomised, non randomized|randomised",
    "maximum|maximal tolerated, dose limiting, simon",
    "this|our|present|pilot|basket|feasibility trial, this|prospective clinical|pilot|multicenter trial",
)
TREATED = _group("were|was treated|given|administered, received")
PHASE = _group("phase")
PRIMARY = _group(
    "primary|coprimary end|endpoint|endpoints|outcome|outcomes|objective|objectives|efficacy|aim",
    "primary study|trial end|endpoint|endpoints|outcome|objective, main outcome|endpoint|end",
)
OBSERVED = _group(
    "retrospective|retrospectively|observational, cohort study, case control|series, cross sectional",
    "real world|life, medical|patient records, chart review, population based",
    "seer, national cancer database",
    "propensity score, tumor|cancer registry|registries, registry based|study|data",
)
COHORT = _group(
    "consecutive, median follow|age, follow up, were enrolled|included|recruited, kaplan meier, cox"
)
REANALYSIS = _group(
    "post hoc, posthoc, substudy, sub study, subanalysis, retrospectively",
    "secondary|exploratory|subgroup|ancillary|companion|correlative analysis|analyses|study",
    "biomarker|retrospective|translational analysis|analyses",
)
POOLED = _group("pooled|integrated|combined|joint analysis|analyses|data|safety, were|we pooled")
META_ANALYSIS = _group(
    "meta analysis|analyses|analytic, metaanalysis, systematic|systematically review|reviewed|searched",
    "systematic literature|search, umbrella review, prisma",
)
SEARCH = _group(
    "medline|embase|pubmed|cochrane|cinahl|scopus, web of science, literature search",
    "4|10 studies with|including|involving, studies were included",
)
GUIDELINE = _group("guideline|guidelines|recommendations|consensus, position paper|statement")
PANEL = _group(
    "expert|multidisciplinary|consensus panel, panel of experts, delphi, task force, working group",
    "this|these guideline|guidelines|recommendations, nccn guidelines, guideline update",
    "consensus statement|statements|recommendations|conference|meeting, convened, panel recommends",
    "evidence based recommendations|guideline|guidelines, develop|update|updated recommendations",
)
PLANNED = _group(
    "will be randomized|randomised|randomly|enrolled|recruited|included|allocated|assigned",
    "will be assessed|collected",
    "will be conducted|performed|measured|evaluated|followed|treated|analyzed|analysed|compared|invited",
    "will receive|undergo|enroll|enrol|recruit|evaluate|assess|compare|investigate|include|test",
    "study|trial|this protocol, rationale and design, design and rationale, aim|plan to recruit|enroll|enrol",
    "recruitment|enrollment|enrolment|accrual is|began|started|will, currently recruiting|enrolling",
    "ethics and dissemination, trial in progress, primary endpoint|outcome|objective is, sample size is",
    "primary end point is, is|are accruing|enrolling|recruiting",
    "patients|participants are randomized|randomised|randomly",
    "primary endpoints|outcomes|objectives are, is expected to",
)
REPORTED = _group(
    "were enrolled|randomized|randomised|randomly|included|treated|observed|similar, was observed|similar",
    "ci|significantly|showed|occurred|achieved|had",
)
REVIEW = _group(
    "this|present|current|our|narrative|mini review, we review|summarize|summarise|outline, this overview",
    "review|article|chapter summarizes|summarises|discusses|focuses|reviews|highlights|describes|provides",
    "we will|also|briefly review|discuss|summarize, is|are reviewed|summarized, areas covered, an overview",
)
CASE = _group(
    "case report|presentation, a|one|first|rare|unusual|unique|the case of, this|our case|patient",
    "year|month old, a patient with|who",
)
REPORTS_CASE = _group(
    "report|present|describe a|an|one|the case|patient|man|woman|boy|girl|child|infant, year old man|woman",
    "report|present|describe two|three|1 cases|patients|siblings, case presentation",
)
ORIGINAL = _group(
    "we show|demonstrate|found|identified|performed|analyzed|analysed|developed|used|measured|investigated",
    "we propose|introduce|achieved|tested|treated|studied, our results|data|findings, were treated|studied",
)
TITLE_WORDS = {
    "other": _group("correction|erratum|corrigendum|retraction|comment|reply|letter|editorial"),
    "protocol": _group("protocol|rationale|design|progress"),
    "case report": _group("case|cases"),
    "guideline": _group("guideline|guidelines|consensus|recommendations|statement|opinion|classification"),
    "systematic review": _group("meta|metaanalysis|review|reviews"),
    "review": _group("review|overview"),
}
"""For each design, the words without which no title states it."""
LABORATORY = _group(
    "in vitro|vivo, cell lines|line, mice|mouse|rats|murine|xenograft|xenografts|knockdown|zebrafish",
    "transfected|transfection|sirna|organoids|dogs|rabbits, western blot|blotting",
)

# Arms
COMPARISON = _group("versus|vs|compared|comparing|compare|comparison|than")
CONTROL_GROUP = _group(
    "control group|groups|arm, healthy|matched|historical controls, and 10|100|1000 controls"
)
CONTROL = _group(
    "placebo|sham|control|controls|observation|waitlist|saline, usual|standard|routine|supportive care",
    "wait|waiting list, standard of care, no treatment|intervention|further|additional|therapy",
)
