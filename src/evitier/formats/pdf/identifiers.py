"""A paper's own DOI and PMID, among those of the papers that it cites."""

import re
from collections import Counter

from evitier.formats import fields

_OF_ANOTHER = re.compile(
    r"(?i)\b(?:comment(?:ary|s)? on|(?:correction|erratum|corrigendum|reply|response) (?:to|for)|refers to"
    r"|(?:related|linked|original|accompanying) (?:article|paper|editorial|comment)s? [a-z]|see also)"
)
_PMID = re.compile(r"(?:(?:PMCID|DOI|doi): ?\S+ ){0,2}(?:PMID|PubMed ID):? ?([1-9]\d{4,8})\b")
_BEFORE_CITATION = re.compile(r"^(doi:\S+)\nCite this article", re.MULTILINE)


def find_doi(front: list[str], metadata: str, ending: str) -> str | None:
    """Where the front matter has several, the paper's own is the one that recurs.

    Args:
        front: The paragraphs and running heads of the title's page and of any cover, with their lines' ends.
        metadata: What the file says of itself.
        ending: The last pages, where some journals say how to cite the paper.
    """
    text = "\n".join(each for each in front if not _OF_ANOTHER.search(each.replace("\n", " ")))
    text = re.sub(r"(10\.\d{4,9}/(?:\S*[/-])?|doi\.org/|10\.\d{4,9}/\S*\.(?=\n[a-z\d]))\n", r"\1", text)
    words = [word for word in text.split() if "10." in word] or _BEFORE_CITATION.findall(ending)
    dois = filter(None, map(fields.doi_in, words))
    return fields.doi_in(metadata) or _only([_unbracketed(doi) for doi in dois])


def find_pmid(front: list[str]) -> str | None:
    """A PMID that opens a paragraph. One that follows other words belongs to a citation."""
    return _only([match[1] for each in front if (match := _PMID.match(" ".join(each.split())))])


def _unbracketed(doi: str) -> str:
    return doi.rstrip(").]") if doi.count(")") > doi.count("(") or doi.endswith("]") else doi


def _only(values: list[str]) -> str | None:
    """A DOI with a further ending is that of the paper's supplement or figure."""
    own = (
        value for value in values if not any(value != other and value.startswith(other) for other in values)
    )
    ranked = [*Counter(own).most_common(2), (None, 0), (None, 0)]
    return ranked[0][0] if ranked[0][1] > ranked[1][1] else None
