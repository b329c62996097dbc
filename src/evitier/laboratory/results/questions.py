"""The questions that a statement may draw, each with answers that would be understood."""

from difflib import get_close_matches
from functools import cache

from evitier import lexicon
from evitier.laboratory.interpretation import ONLY_MENTIONED, Interpretation, asking
from evitier.laboratory.statements.statement import Statement
from evitier.lexicon.variants import parse

NOTHING_DETECTED = "nothing was detected"
_MOST_SUGGESTIONS = 3
_MOST_UNKNOWN_WORDS = 2


def present_or_absent(name: str) -> Interpretation:
    answers = [f"{name} detected", f"{name} not detected"]
    return Interpretation(question=f"Does the tumour have {name}?", suggestions=answers, about=name)


def doubt_about(statement: Statement, reading: Interpretation) -> Interpretation | None:
    """A question if some words could reverse the meaning; otherwise they are noted as left aside."""
    words = [each.text for each in statement.of("word")]
    unknown = [word for word in words if not _is_harmless(word)]
    is_present = any(each.status == "present" for each in reading.alterations)
    is_answered = statement.of("result", "negation", "measure", "score", "degree", "class", "tier")
    # A verdict or an allele frequency of its own outweighs a few words that are not known.
    is_stated = any(each.text for each in statement.of("result")) or reading.alterations[0].allele_frequency
    if (
        any(each.value != "notes" or is_present for each in statement.of("doubt", "scope"))
        or _has_stray_negation(statement)
        or (is_present and _may_be_lost(statement))
        or len(unknown) > (_MOST_UNKNOWN_WORDS if is_stated or not is_present else 0)
        or (
            statement.of("test") and not is_answered and is_present
        )  # `BRAF V600E test` names what was looked for
    ):
        asked = present_or_absent(reading.alterations[0].name)
        if "elsewhere" in statement.values("doubt") or {*statement.values("doubt")} == {"notes"}:
            asked.question += ONLY_MENTIONED
        return asked
    reading.note = f"Left aside: {', '.join(words)}." if words else reading.note
    return None


def about_gene(statement: Statement) -> Interpretation:
    name = statement.subject.text or statement.subject.value if statement.subject else ""
    words = statement.of("protein", "dna", "exon", "kind", "word")[:8]
    readable = [each.name for word in words if (each := parse(f"{name} {word.text}"))]
    classes = [f"{name} {each}" for each in ("mutation", "amplification", "fusion")]
    if statement.of("result", "degree", "measure") and not words:
        classes = [f"{name} mutation", f"{name} amplification", f"{name} IHC positive"]
    return asking(f"Which change of {name} is this?", (readable or classes)[:_MOST_SUGGESTIONS])


def about_arm(arm: str) -> Interpretation:
    return asking(f"Is {arm} lost or gained?", [f"{arm} deletion", f"{arm} gain"])


def without_gene(statement: Statement) -> Interpretation:
    words = statement.of("word")
    rest = " ".join(each.text for each in statement.of("protein", "exon", "kind") or statement.of("dna"))
    if statement.is_denied and not words and not statement.of("protein", "dna", "exon", "doubt"):
        return Interpretation(note=NOTHING_DETECTED)
    if words and (rest := rest or "wild type" * statement.is_denied):
        meant = [each.name for gene in _genes_like(words[0].text) if (each := parse(f"{gene} {rest}"))]
        meant = [
            f"{name} not detected" if statement.is_denied and "Wild" not in name else name for name in meant
        ]
        if meant:
            return asking(f"Which gene is “{words[0].text}”?", meant[:_MOST_SUGGESTIONS])
    kinds = [each.kind for each in statement.tokens if each.kind != "stop"]
    if (
        statement.is_denied
        and {"colon", "column"} & {*kinds[:-1]}
        and not statement.of("protein", "dna", "exon")
    ):
        return Interpretation(note="negative or not assessed, and on nothing that evitier knows")
    return asking("Which result is this? Give a gene and its change, such as BRAF V600E.")


def _has_stray_negation(statement: Statement) -> bool:
    """Whether a negation denies something other than the result, as a last cell that says `No` may."""
    kinds = [each.kind for each in statement.tokens]
    return any(
        statement.subject is not None
        and each.start > statement.subject.start
        and not {"result", "kind", "degree", "protein", "dna", "exon"} & {*kinds[at:]}
        and bool({"protein", "dna", "measure"} & {*kinds[:at]})
        for at, each in enumerate(statement.tokens)
        if each.kind == "negation"
    )


def _may_be_lost(statement: Statement) -> bool:
    """`Loss of EGFR T790M` says that it has gone, and `TP53 R175H with loss of the other allele` does not."""
    said = [each for each in statement.tokens if each.kind not in ("bracket", "stop", "colon", "column")]
    return bool(statement.of("protein")) and any(each.value == "loss" for each in (said[0], said[-1]))


def _is_harmless(word: str) -> bool:
    """A code, an allele or a drug says nothing against a result."""
    is_code = any(map(str.isdigit, word)) or (word.isupper() and (len(word) < 5 or set(word) <= set("ACGT")))
    return is_code or lexicon.load().find(word, "therapy") is not None


def _genes_like(word: str) -> list[str]:
    """Well-known genes that are one typing error away."""
    genes, word = _well_known_genes(word[:1].upper()), word.upper()
    swapped = [gene for gene in genes if sorted(gene) == sorted(word)]
    return list(dict.fromkeys(swapped + get_close_matches(word, genes, _MOST_SUGGESTIONS, 0.76)))


@cache
def _well_known_genes(initial: str) -> list[str]:
    known = lexicon.load()
    return [each.name for each in known.suggest(initial, "gene", 80) if known.is_well_known(each)]
