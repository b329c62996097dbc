"""Classes and markers that reports and knowledge bases name. Papers are read for the broader ones only."""

import re
from dataclasses import replace

from evitier.lexicon.variants import classes
from evitier.lexicon.variants.markers import marker_named
from evitier.lexicon.variants.variant import Form, Variant
from evitier.text.patterns import lazy_regex

MARKER_NAMES = frozenset(["HPV", "HRD", "MSI", "TMB"])
"""Never genes, though HRD is an alias of TBCE."""


def _mutation(label: str, form: Form | None = None) -> Variant:
    return Variant(None, "mutation", label, form=form)


_MUTATION = "(?: mutation| variant)"
_PRODUCT = "(?:nuclear |protein |gene |mrna ){0,2}"
_LOW = Variant(None, "expression", "Low Expression")
_UNSTAINED = Variant(None, "loss", "Loss of Expression")
# For folded text in the singular.
_CLASSES = {
    f"oncogenic{_MUTATION}": _mutation("Oncogenic Mutation"),
    f"activating{_MUTATION}?": _mutation("Activating Mutation", "activating"),
    f"gain of function{_MUTATION}?": _mutation("Gain-of-function", "activating"),
    "deleterious(?: mutation)?": _mutation("Deleterious Mutation", "inactivating"),
    f"missense{_MUTATION}": _mutation("Missense Mutation", "substitution"),
    f"reversion{_MUTATION}?": _mutation("Reversion Mutation"),
    f"(?:rare|uncommon|atypical)(?: exon [0-9]+ [0-9]+)?{_MUTATION}": _mutation("Rare Mutation"),
    f"(?:classic(?:al)?|common|sensiti[sz]ing){_MUTATION}": _mutation("Classic Mutation"),
    f"class (?:1|i){_MUTATION}?": _mutation("Class 1 Mutation"),
    f"class (?:2|ii){_MUTATION}?": _mutation("Class 2 Mutation"),
    f"class (?:3|iii){_MUTATION}?": _mutation("Class 3 Mutation"),
    f"p loop{_MUTATION}": _mutation("P-Loop Mutation"),
    f"non p loop{_MUTATION}": _mutation("Non-P-Loop Mutation"),
    f"alpha c helix{_MUTATION}": _mutation("Alpha-C-Helix Mutation"),
    f"ectodomain{_MUTATION}": _mutation("Extracellular Domain Mutation"),
    f"splic(?:e|ing)(?: site)?{_MUTATION}?": _mutation("Splice Site Mutation", "splice"),
    "kdd|(?:tyrosine )?kinase domain (?:tandem )?duplication": _mutation("Kinase Domain Duplication"),
    "(?:likely )?(?:pathogenic|germline|somatic) variant": classes.MUTATION,
    r"(?:ihc )?3\+|high": classes.OVEREXPRESSION,
    f"(?:her2 )?low(?: {_PRODUCT}expression)?": _LOW,
    f"ultra ?low(?: {_PRODUCT}expression)?": Variant(None, "expression", "Ultralow Expression"),
    f"(?:loss of|no|absent) {_PRODUCT}(?:expression|staining)": _UNSTAINED,
    f"{_PRODUCT}expression (?:loss|lost)|protein loss": _UNSTAINED,
    "(?:serum|plasma) levels?": Variant(None, "expression", "Serum Level"),  # which no stain shows
    r"null \(large deletion\)?": classes.LOSS,
    "low level (?:copy (?:number )?)?gain|increased (?:gene )?copy number": classes.GAIN,
    "(?:he(?:tero|mi)zygous|shallow|(?:single|one) copy|mono ?allelic) (?:deletion|loss)": Variant(
        None, "loss", "Heterozygous Deletion"
    ),
    "(?:homozygous|deep|two copy) (?:deletion|loss)|bi ?allelic deletion|homdel": classes.DELETION,
    "(?:promoter )?unmethylated|unmethylated promoter": Variant(None, "wild type", "Unmethylated"),
    "intragenic(?: rearrangement| fusion)?": Variant(None, "unspecified", "Intragenic Rearrangement"),
    "deletion polymorphism": Variant(None, "polymorphism", "Deletion Polymorphism"),
    r"alternative transcript(?: \(ati\)?)?": Variant(None, "transcript", "Alternative Transcript"),
}
_CLASS = lazy_regex("|".join(f"({phrase})" for phrase in _CLASSES))
_DOMAIN = lazy_regex(
    "(?:tyrosine )?(kinase|sh2|dna binding|ligand binding|helical|cysteine rich|negative regulatory"
    "|(?:extra|intra)cellular|(?:trans|juxta)membrane) domain(?: mutation| variant|( deletion))?"
)
_PLURAL = lazy_regex(r"(?<=ion|ant)s\b")

_HRD = r"(?:hrd|homologous recombination(?: repair)? deficien(?:cy|t)(?: \(hrd\))?)(?: score)?"
_HPV = "(?:hpv|human papillomavirus)"
_MARKERS = {
    rf"{_HRD}(?: positive| high|\+)|homologous recombination(?: repair)? deficient": Variant(
        "HRD", "signature", "Positive"
    ),
    f"{_HRD} (?:negative|low)|hrp|(?:hr|homologous recombination) proficient": Variant(
        "HRD", "signature", "Negative"
    ),
    rf"(?:hpv genotype )?{_HPV}(?: ?1[68])?(?: positive|\+)": Variant("HPV", "signature", "Positive"),
    f"{_HPV} negative": Variant("HPV", "signature", "Negative"),
    "(?:loh|loss of heterozygosity) score high": Variant("HRD", "signature", "Positive"),
    r"hla a2?(?: a)? ?\*02[ :]?01(?: positive)?": Variant("HLA-A", "signature", "A*02:01"),
    "microsatellite (?:instability )?stable": Variant("MSI", "signature", "Stable"),
    "egfr ?v(?:ariant )?ii": Variant("EGFR", "transcript", "VII"),
}
_MARKER = lazy_regex("|".join(f"({phrase})" for phrase in _MARKERS))


def typed_class(words: str, gene: str) -> Variant | None:
    """The class that folded words after a gene name, all of them."""
    words = _PLURAL.sub("", words)
    if found := _DOMAIN.fullmatch(words):
        domain = re.sub("Dna|Sh2", lambda part: part[0].upper(), found[1].title())
        label = f"{domain} Domain {'Deletion' if found[2] else 'Mutation'}"
        return Variant(gene, "mutation", label, form="deletion" if found[2] else None)
    if not ((found := _CLASS.fullmatch(words)) and found.lastindex):
        return None
    kind = list(_CLASSES.values())[found.lastindex - 1]
    # HER2-low is a stain that is present, where any other "low" is less than normal.
    return replace(classes.UNDEREXPRESSION if kind is _LOW and gene != "ERBB2" else kind, gene=gene)


def typed_marker(words: str) -> Variant | None:
    """The marker that folded words name as a result."""
    found = _MARKER.fullmatch(words)
    return list(_MARKERS.values())[found.lastindex - 1] if found and found.lastindex else marker_named(words)
