"""What a stretch of text may stand for, going by its spelling alone."""

from enum import IntEnum

from evitier.lexicon.concepts import Concept, Lexicon
from evitier.lexicon.cues import CUE_OF_KIND, DRUG_NAME, NAMES_DRUG, NAMES_GENE, NEVER
from evitier.lexicon.index import NameTrust, split_meaning
from evitier.lexicon.keys import bare
from evitier.lexicon.scan import UNKNOWN
from evitier.lexicon.typed import BY_SPELLING
from evitier.text.patterns import lazy_regex

_MEASUREMENTS = frozenset(["aHR", "eGFR", "sTIL", "sTILs"])
_MOST_REMEMBERED = 100_000
_GREEK = "alpha|beta|gamma|delta|epsilon|kappa|zeta"
_SERIAL = rf"(?:\d+[A-Za-z]?|[IVX]+|{_GREEK})[\w-]*"
_SPACED_SYMBOL = lazy_regex(rf"(?![a-z]+ |[A-Z][a-z]{{3,}} )\S+ {_SERIAL}|[^a-z]*[A-Z]{{2}}\S* [A-Z]\S*")
_SMALL_WORD = "a|an|and|as|at|by|in|is|of|on|or|the|to|was"
_STRAY_WORD = lazy_regex(rf"^(?:A|{_SMALL_WORD}) | (?:{_SMALL_WORD})$")
_LIST = lazy_regex(r"[,:] |\) \(")
_TWO_NUMBERS = lazy_regex(r"\d[/ ,]+\d|[A-Z]\d-\d$")
_PROTEIN_CHANGE = r"[A-Z]\d{2,4}(?:[A-Z]|fs|del)?|[A-Z][a-z]{2}\d{1,4}(?:[A-Z][a-z]{2})?"
_STATE = r"v(?:III|IV)|ex\d+\w*|del\d*|mut|wt|WT|amp|ITD|high|low|[mi]"
_GENE_AND_STATE = lazy_regex(rf"([A-Za-z][A-Za-z\d]{{2,7}}?)(?:{_PROTEIN_CHANGE}|{_STATE})")
_PREFIX_AND_GENE = lazy_regex(r"(?:[phmrsgt]|si|sh|rh|wt|mut)([A-Z][A-Za-z\d]{2,7})")
CODE_NAME = lazy_regex(r"(?!NCT|ISRCTN|CRD|GSE)[A-Z]{2,5}-?\d{3,8}[A-Z]?")
_NO_SYMBOL = rf"(?:{_PROTEIN_CHANGE}|[A-Z]\d+[A-Z]?|rs\d+|.*[DR]NAs?|[IVX]+|ORF\d*|SNPs?|CRISPR)$"
_SYMBOL = lazy_regex(rf"(?!{_NO_SYMBOL})(?=.+[A-Z\d])[A-Za-z][A-Za-z\d]{{2,9}}")


class Trait(IntEnum):
    """Where each byte of a reading's `traits` starts. The kinds are given as their cues."""

    NEEDS, KIND, OTHER_KIND, SURPLUS = 0, 8, 16, 24


class Reading:
    """What a spelling stands for, and on what terms.

    Args:
        concept: What it stands for.
        needs: The cue that must stand beside one of its mentions in the paper, or 0.
        surplus: How many characters at its end are not the name: the `V600E` of `BRAFV600E`.
        other: What it stands for beside a cue of another kind: the disease in `NF1 patients`.
    """

    __slots__ = ("concept", "needs", "other", "traits")

    def __init__(
        self, concept: Concept, needs: int = 0, surplus: int = 0, other: Concept | None = None
    ) -> None:
        self.concept, self.needs, self.other = concept, needs, other
        kind, other_kind = CUE_OF_KIND[concept.kind], CUE_OF_KIND[other.kind] if other else 0
        self.traits = needs | kind << Trait.KIND | other_kind << Trait.OTHER_KIND | surplus << Trait.SURPLUS


NOTHING = Reading(Concept(None, "gene", ""), NEVER)


class Readings:
    """Remembers each spelling's reading, since most recur."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._known: dict[str, Reading] = {}

    def of(self, spellings: list[str], meanings: list[int]) -> list[Reading]:
        """`meanings` are what `scan` found for each."""
        if len(self._known) > _MOST_REMEMBERED:
            self._known = {}
        known = self._known
        return [
            known.get(written) or known.setdefault(written, _read(written, meaning, self._lexicon))
            for written, meaning in zip(spellings, meanings, strict=True)
        ]


def _read(written: str, meaning: int, lexicon: Lexicon) -> Reading:
    if meaning == UNKNOWN:
        return _read_unknown(written, lexicon)
    trust, number = split_meaning(meaning)
    is_capitalised = written[1:].islower() and written.isalpha()
    if trust == NameTrust.OWN:
        is_word = is_capitalised and len(written) <= 4 and written not in lexicon.synonyms(lexicon[number])
        return NOTHING if is_word else Reading(lexicon[number])
    if written in _MEASUREMENTS:
        return NOTHING
    if written in BY_SPELLING and (gene := lexicon.find(written, "gene")):
        return Reading(gene)
    if written[-1] == "s" and written[:-1].isupper():  # "DEGs" is a plural, and not DEGS1
        trust, number = next(lexicon.index.meanings(bare(written[:-1])), (NameTrust.DEFINED, number))
    concept = lexicon[number]
    if not written.isalnum() and not _is_one_name(written, trust, concept):
        return NOTHING
    if trust == NameTrust.DEFINED or (
        trust == NameTrust.CAPITALS and is_capitalised and concept.kind != "gene"
    ):
        needs = NEVER
    elif trust == NameTrust.DOUBTFUL or (trust == NameTrust.CAPITALS and is_capitalised):
        needs = CUE_OF_KIND[concept.kind]
    else:
        needs = 0
    return Reading(concept, needs, other=_other_meaning(written, concept, lexicon))


def _is_one_name(written: str, trust: NameTrust, concept: Concept) -> bool:
    """Whether separate words have not merely spelt a name between them, as `March 1` or `CDK1/2` would."""
    if concept.kind == "gene" and _TWO_NUMBERS.search(written) and written != concept.name:
        return False
    if written.count("(") > written.count(")") or (_LIST.search(written) and ", " not in concept.name):
        return False
    if trust > NameTrust.NAME and " " in written and ")" not in written:
        return bool(_SPACED_SYMBOL.fullmatch(written))
    return not _STRAY_WORD.search(written)


def _other_meaning(written: str, concept: Concept, lexicon: Lexicon) -> Concept | None:
    if len(written) > 5 or not written.isupper():
        return None
    others = (
        lexicon[number]
        for trust, number in lexicon.index.meanings(bare(written))
        if trust < NameTrust.DEFINED
    )
    return next((other for other in others if other.kind != concept.kind), None)


def _read_unknown(word: str, lexicon: Lexicon) -> Reading:
    if word[1:].islower() and word.isalpha():
        return Reading(Concept(None, "therapy", word.lower())) if DRUG_NAME.fullmatch(word) else NOTHING
    if (found := _GENE_AND_STATE.fullmatch(word)) and (gene := _sure_gene(found[1], lexicon)):
        return Reading(gene, surplus=len(word) - len(found[1]))
    if (found := _PREFIX_AND_GENE.fullmatch(word)) and (gene := _sure_gene(found[1], lexicon)):
        return Reading(gene)
    if CODE_NAME.fullmatch(word):
        return Reading(Concept(None, "therapy", word.replace("-", "")), NAMES_DRUG)
    return Reading(Concept(None, "gene", word), NAMES_GENE) if _SYMBOL.fullmatch(word) else NOTHING


def _sure_gene(symbol: str, lexicon: Lexicon) -> Concept | None:
    for trust, number in lexicon.index.meanings(symbol.lower()):
        if trust <= NameTrust.CAPITALS and lexicon[number].kind == "gene":
            return lexicon[number]
    return None
