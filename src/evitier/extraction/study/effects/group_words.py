"""The words that tell a treatment arm, a subgroup and the whole study apart."""

from evitier.text.headings import any_of
from evitier.text.patterns import lazy_regex

# Parts of words in lower case; a space marks a word's edge.
_TRAITS = (
    "muta|wild|positiv|negativ| high| low|express|amplif|fusion|rearrang|delet|alteration|methylat|carrier"
    "| stage| age | aged |older|younger|metastas|subgroup|subset|naive|naïve|previous|prior |pretreated"
    "|deficien|proficien|genotype|allele|exon|harbo|smok|responder| risk|histolog|score| wt | loss|variant"
    "|⁽|menopaus| mt |zyg|validation|training set|discovery"
).split("|")
_TRAIT = lazy_regex(any_of(_TRAITS))
_VARIANT_OR_BOUND = lazy_regex(r"\b[A-Z]\d{2,4}[A-Z]\b|[+≥≤<>](?![ A-Za-z])")
_TREATMENTS = (
    "receiv|treated|assigned|randomi|given|placebo|therapy| arm | arms |control| alone| plus |combination"
    "|surgery|observation| mg |high dose|low dose|nib |lib |mab |parib|platin|taxel|trexed|bine "
    "|mide |rubicin|tecan|limus|rasib"
).split("|")
_TREATMENT = lazy_regex(any_of(_TREATMENTS))
_EDGES = lazy_regex("[-/,.;:()]")
_ABOUT_THE_ANALYSIS = (
    r"analy[sz]|models? |multivaria|univaria|contrast|addition|summary|note |significan"
    r"|favou?r |end ?points? |follow"
    r"|(?:study|studies|trial|total|review) $|survival|rates? |(?:os|pfs|dfs|orr) "
    r"|(?:components|factors|variables|markers|parameters|outcomes|results|responses) $"
)
_ABOUT_EVERYONE = r"intent(?:ion)? to treat population(?! with)|both (?:\w+ )?(?:arms|\w*groups|cohorts)"
_NO_GROUP_OPENS = (
    r"an?(?! .*(?:subset|subgroup))|no|median|hazard|mean|terms|particular|comparison|which|each|either"
)
_NO_GROUP = lazy_regex(rf" (?:{_ABOUT_THE_ANALYSIS}|{_ABOUT_EVERYONE}|(?<=^ )(?:{_NO_GROUP_OPENS}) )")
_EVERYONE = frozenset(
    "the all overall entire whole complete total full"
    " patients pts participants women men children subjects cases"
    " population cohort group study evaluable assessable eligible unselected enrolled treated included"
    " efficacy response for of with in who were could be evaluated intention intent to treat itt analysis"
    " set measurable confirmed disease and randomized randomised randomly assigned advanced metastatic cancer"
    " series our at least one dose received two three four five six seven eight nine ten eleven twelve"
    " thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy"
    " eighty ninety".split()
)
_LETTERS = lazy_regex(r"[a-z][a-z\d]*|(?<=cohort )\d|(?<=group )\d")


def names_no_group(phrase: str) -> bool:
    """Whether `phrase` is about the analysis, or about all of the study's patients."""
    return bool(_NO_GROUP.search(_spaced(phrase))) or not telling_words(phrase)


def telling_words(phrase: str) -> set[str]:
    """The words of `phrase` that could not be said of every study's patients."""
    return set(_LETTERS.findall(phrase.lower())) - _EVERYONE


def names_treatment(text: str) -> bool:
    """Whether `text` speaks of a drug, or of being given one."""
    return bool(_TREATMENT.search(_spaced(text)))


def has_trait(phrase: str) -> bool:
    """Whether `phrase` tells patients apart by what they are, and not by what they were given."""
    spaced = _spaced(phrase).replace(" high dose", "").replace(" low dose", "")
    if "cohort" in spaced and not names_treatment(phrase):
        return True
    return bool(_TRAIT.search(spaced) or _VARIANT_OR_BOUND.search(phrase))


def _spaced(text: str) -> str:
    return _EDGES.sub(" ", f" {text.lower()} ")
