"""When two records are one paper, if one was read off a PDF and so may have errors."""

from dataclasses import dataclass, replace
from sqlite3 import Connection

from evitier.domain import identity, merging
from evitier.domain.identity import Ground
from evitier.domain.paper import Paper
from evitier.text.normalise import plain, tokens

_FEWEST_SHARED_WORDS = 0.8
"""Of the words of the shorter of two abstracts."""


@dataclass(frozen=True)
class FromPdf:
    """What a paper's record has from a PDF."""

    has_title: bool = False
    title_in_doubt: bool = False
    has_abstract: bool = False

    @classmethod
    def of_record(cls, record: Paper) -> "FromPdf":
        text = record.full_text
        return cls(True, text.title_in_doubt, True) if text and text.format == "PDF" else cls()

    @classmethod
    def of_stored(cls, db: Connection, id: int, paper: Paper) -> "FromPdf":
        rows = db.execute("SELECT title, title_in_doubt, abstract FROM full_texts WHERE paper = ?", [id])
        if not (texts := rows.fetchall()):
            return cls()
        doubts = [doubt for title, doubt, _ in texts if title == paper.title]
        digest = identity.text_digest(paper.abstract)
        return cls(bool(doubts), any(doubts), any(abstract == digest for *_, abstract in texts))


def ground(known: Paper, source: FromPdf, record: Paper) -> Ground | None:
    """As `identity.ground`. A doubtful title keeps no papers apart, and can match only a sure one."""
    own = FromPdf.of_record(record)
    pairs = [] if source.title_in_doubt and own.title_in_doubt else [(known, record)]
    if source.title_in_doubt or own.title_in_doubt:
        pairs.append((replace(known, title=""), replace(record, title="")))
    for first, second in pairs:
        if found := identity.ground(first, second):
            return found
        found = identity.ground(first, replace(second, abstract=""))
        may_have_errors = source.has_abstract or own.has_abstract
        if (
            found
            and may_have_errors
            and (found is Ground.DOI_AND_TITLE or _share_words(first.abstract, second.abstract))
        ):
            return found
    return None


def joined(known: Paper, source: FromPdf, record: Paper) -> Paper | None:
    """A PDF's title and abstract give way to a database's, and no full text's replace any other.

    None if neither record has anything from a full text.
    """
    if not (record.full_text or source.has_title or source.has_abstract):
        return None
    own, whole = FromPdf.of_record(record), merging.gaps_filled(known, record)
    is_surer = not own.has_title or source.title_in_doubt > own.title_in_doubt
    if source.has_title and is_surer and record.title:
        whole = replace(whole, title=record.title)
    if source.has_abstract and record.abstract and not (own.has_abstract or record.abstract_is_guess):
        return replace(whole, abstract=record.abstract, spans=record.spans)
    return whole


def settle_title(db: Connection, paper: int, record: Paper) -> None:
    """A record that is sure of the same title ends the doubt."""
    if not FromPdf.of_record(record).title_in_doubt:
        update = "UPDATE full_texts SET title_in_doubt = 0 WHERE paper = ? AND title = ?"
        db.execute(update, (paper, record.title))


def _share_words(first: str, second: str) -> bool:
    fewer, more = sorted((set(tokens(plain(text).lower())) for text in (first, second)), key=len)
    return len(fewer & more) >= _FEWEST_SHARED_WORDS * len(fewer)
