"""When two records are one paper."""

import hashlib
from collections import defaultdict
from dataclasses import replace
from enum import StrEnum

from evitier.domain.paper import Paper
from evitier.text import likeness
from evitier.text.likeness import Likeness
from evitier.text.normalise import plain, tokens

MOST_UNDER_ALIAS = 4
"""An alias of more papers, such as a supplement's DOI, tells nothing, and comparing them all is quadratic."""
# "Editorial" is the title of many papers, so such a title counts only with its abstract.
_FEWEST_TELLING_WORDS = 3
# Likewise "This abstract was withdrawn", which cannot outweigh two different titles.
_FEWEST_TELLING_IN_ABSTRACT = 20


class Ground(StrEnum):
    """What two records of one paper share, surest first."""

    PMID = "PMID"
    DOI_AND_ABSTRACT = "DOI and abstract"
    TITLE_AND_ABSTRACT = "title and abstract"
    ABSTRACT = "abstract"
    DOI_AND_TITLE = "DOI and title"
    DOI = "DOI"
    TITLE = "title"

    @property
    def doubt(self) -> int:
        return list(Ground).index(self)

    @property
    def is_circumstantial(self) -> bool:
        """Whether different papers can share this."""
        return self in (Ground.DOI_AND_TITLE, Ground.DOI, Ground.TITLE)


def aliases(paper: Paper) -> list[str]:
    """The keys under which to look for a record's duplicates. Only exact repeats share the first."""
    found = {
        "record": _digest(repr((paper.pmid, paper.doi, paper.year, paper.title, paper.abstract))),
        "pmid": paper.pmid,
        "doi": paper.doi and paper.doi.lower(),
        "title": text_digest(paper.title) if _is_telling(paper.title) else "",
        "abstract": text_digest(paper.abstract),
        "opening": _digest(likeness.opening(paper.abstract)),
    }
    return [f"{kind}:{value}" for kind, value in found.items() if value]


def ground(first: Paper, second: Paper) -> Ground | None:
    """Why two records are one paper, or None. Only a PMID joins two different abstracts."""
    if first.pmid and second.pmid:
        return Ground.PMID if first.pmid == second.pmid else None
    if first.doi and second.doi:
        return _under_one_doi(first, second) if first.doi.lower() == second.doi.lower() else None
    # A paper comes out online in one year and in print in the next.
    if first.year and second.year and abs(first.year - second.year) > 1:
        return None
    titles = text_digest(first.title), text_digest(second.title)
    if not (first.abstract and second.abstract):
        return Ground.TITLE if titles[0] == titles[1] and _is_telling(first.title) else None
    if all(titles) and not _titles_agree(first.title, second.title):
        return None
    if likeness.compare(first.abstract, second.abstract) in (Likeness.REWORDED, Likeness.DIFFERENT):
        return None
    return Ground.TITLE_AND_ABSTRACT if all(titles) else Ground.ABSTRACT


def _under_one_doi(first: Paper, second: Paper) -> Ground | None:
    """The abstracts of a meeting all have the DOI of its supplement."""
    both_titled = bool(first.title.strip() and second.title.strip())
    same_title = both_titled and _titles_agree(first.title, second.title)
    if not (first.abstract and second.abstract):
        return Ground.DOI_AND_TITLE if same_title else None if both_titled else Ground.DOI
    alike = likeness.compare(first.abstract, second.abstract)
    if alike is Likeness.DIFFERENT or (alike is Likeness.REWORDED and not same_title):
        return None
    length = min(likeness.word_count(paper.abstract) for paper in (first, second))
    is_enough = same_title or not both_titled or length >= _FEWEST_TELLING_IN_ABSTRACT
    return Ground.DOI_AND_ABSTRACT if is_enough else None


class Repeats:
    """Counts the records of a stream that have the PMID or DOI of an earlier one, and are that paper."""

    def __init__(self) -> None:
        self.count, self._seen = 0, defaultdict[str, list[Paper]](list)

    def note(self, paper: Paper) -> Paper:
        keys = [paper.pmid] if paper.pmid else []
        if paper.doi:
            keys += paper.doi.lower(), f"{paper.doi.lower()} {text_digest(paper.title)}"
        groups = [group for key in keys if len(group := self._seen[key]) <= MOST_UNDER_ALIAS]
        if any(ground(earlier, paper) for group in groups for earlier in group):
            self.count += 1
        else:
            for group in groups:
                group.append(replace(paper, columns=None, tags=None))
        return paper


def identity(paper: Paper) -> str:
    """The key by which model folders and data sets know a paper: its PMID, or a digest of its abstract."""
    return paper.pmid or "text:" + hashlib.sha256(" ".join(paper.abstract.split()).encode()).hexdigest()[:16]


def text_digest(text: str) -> str:
    """The same for texts that differ only in letter case, spacing, punctuation or spelling of symbols."""
    return _digest("".join(_words(text)) or text.strip())


def _titles_agree(first: str, second: str) -> bool:
    """Databases spell a title as they like, and add a subtitle, a number or "Retracted" to it."""
    short, long = sorted((" ".join(_words(first)), " ".join(_words(second))), key=len)
    if text_digest(first) == text_digest(second) or (_is_telling(short) and f" {short} " in f" {long} "):
        return True
    return likeness.compare(short, long) is Likeness.SAME


def _is_telling(title: str) -> bool:
    return len(_words(title)) >= _FEWEST_TELLING_WORDS


def _words(text: str) -> list[str]:
    return tokens(plain(text).lower())


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:20] if text else ""
