"""Diseases, therapies and citations, as people write them in a table's cell."""

import re
from itertools import accumulate

from evitier import lexicon
from evitier.domain.findings import Term
from evitier.evidence.claim import Citation
from evitier.evidence.regimen import is_class
from evitier.knowledge.source import NotUnderstoodError
from evitier.lexicon.diseases import disease_named

_EXCEPT = re.compile(r",?\s+except\s+", re.IGNORECASE)
_ANY = re.compile(r"^(?:any |all |pan-)(?=cancer|solid)", re.IGNORECASE)
# Without a space, a comma is part of a name: `CP-724,714`.
_OR = re.compile(r"[;\n]|,\s|\sor\s", re.IGNORECASE)
_OPTIONAL = re.compile(r"\+/-|\swith or without\s", re.IGNORECASE)
_PLUS = re.compile(r"\s*\+\s*|\s+(?:plus|and|with)\s+", re.IGNORECASE)
# New drugs come faster than releases of the lexicon: code names, and names with one of the WHO's stems.
_CODE_NAME = r"(?=.*\d)(?:[a-z]+ (?=\d))?[\w-]+"
_STEMS = "mab|mig|tug|bart|ib|stat|strant|ifene|tamide|gene|deg|fusp|cept"
_NEW_DRUG = re.compile(rf"{_CODE_NAME}|[a-z]+(?:{_STEMS})(?: [a-z]+)?", re.IGNORECASE)
_CITED = re.compile(r"(?P<doi>10\.\d{4,9}/\S+)|(?:.*pubmed\S*/|PMID:?\s*)?(?P<pmid>\d{1,9})/?", re.I)
_DOI_PREFIX = re.compile(r"^(?:https?://(?:dx\.)?doi\.org/|doi:\s*)", re.IGNORECASE)


def read_diseases(cell: str) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """Those in which a row holds, and all that follow `except`."""
    named, *excepted = _EXCEPT.split(cell)
    if not (diseases := _diseases(named)):
        raise NotUnderstoodError("no disease")
    return diseases, _diseases(";".join(excepted))


def read_therapies(cell: str, *, any_name: bool = False) -> tuple[tuple[str, ...], ...]:
    """Alternatives, with `+` between drugs that are given together. `any_name` takes unknown ones too."""
    groups = [
        tuple(filter(None, map(str.strip, group.split("+"))))
        for option in _OR.split(_PLUS.sub("+", _OPTIONAL.sub("±", cell)))
        for group in accumulate(option.split("±"), "{}+{}".format)
    ]
    for name in (name for group in groups for name in group):
        if not (
            any_name or lexicon.load().find(name, "therapy") or is_class(name) or _NEW_DRUG.fullmatch(name)
        ):
            raise NotUnderstoodError(f"unknown therapy: {name}")
    if not any(groups):
        raise NotUnderstoodError("no therapy")
    return tuple(filter(None, groups))


def read_citations(cell: str) -> tuple[Citation, ...]:
    """PMIDs, DOIs, registrations or words. A comma parts them only before a number or an identifier."""
    parts = re.split(r"\n|;\s|[;,]\s*(?=\d{5}|10\.|[A-Z]{3,}[\d:. ]|doi|http)", cell)
    return tuple(dict.fromkeys(_citation(part) for each in parts if (part := each.strip(" ,;"))))


def _citation(text: str) -> Citation:
    found = _CITED.fullmatch(_DOI_PREFIX.sub("", text))
    return Citation(found["pmid"] or f"doi:{found['doi']}") if found else Citation(text, text)


def _diseases(text: str) -> tuple[Term, ...]:
    """A comma parts names, unless it is within one: `Glioblastoma, IDH-wildtype`."""
    terms = []
    for name in filter(None, (_ANY.sub("", " ".join(each.split())) for each in re.split("[;\n]", text))):
        is_one = "," not in name or lexicon.load().find(name, "disease")
        terms += [disease_named(each.strip()) for each in ([name] if is_one else name.split(","))]
    if unknown := next((term for term in terms if not term.id), None):
        raise NotUnderstoodError(f"unknown disease: {unknown.name}")
    return tuple(dict.fromkeys(terms))
