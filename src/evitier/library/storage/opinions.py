"""Each reader's decisions, kept beside the one that stands, so that none is lost to another's."""

from dataclasses import dataclass, replace
from datetime import date
from sqlite3 import Connection
from typing import NamedTuple

from evitier.domain import merging
from evitier.domain.appraisal import Appraisal
from evitier.domain.finding_reviews import StandingFinding
from evitier.domain.opinions import Disagreement, Opinion, SubjectKind
from evitier.wording.finding_line import finding_line
from evitier.wording.study_line import fact_words

Subject = tuple[SubjectKind, str]
LEVELS: Subject = ("levels", "")


class Vote(NamedTuple):
    choice: str
    """Equal for two readers who agree."""
    words: str


def votes(card: Appraisal) -> dict[Subject, Vote]:
    """The readers' decisions that stand."""
    found: dict[Subject, Vote] = {}
    if card.confirmed is not None:
        found[LEVELS] = Vote("".join(card.confirmed), ", ".join(card.confirmed) or "no level")
    for name in card.study_corrections:
        words = fact_words(card.study, name)
        found["fact", name] = Vote(words.casefold(), words or "none")
    for each in card.findings if card.finding_reviews else ():
        if each.is_decided:
            found["finding", each.key] = Vote(each.version, _words(each))
    return found


def _words(standing: StandingFinding) -> str:
    if not standing.confirmed:
        return standing.state
    # Its effect is not the reader's decision, and may be corrected later.
    finding = replace(standing.finding, effect=None)
    places = [standing.place] if standing.place else [f"sentence {at + 1}" for at in finding.sentences]
    return " · ".join([finding_line(finding), *places])


def disagreements(db: Connection, id: int, card: Appraisal) -> list[Disagreement]:
    """As a review does, an opinion counts only over the abstract that its reader saw."""
    select = "SELECT kind, subject, choice, abstract, id, reader, day, words FROM opinions WHERE paper = ?"
    if not (rows := db.execute(f"{select} ORDER BY id", [id]).fetchall()):
        return []
    standing, abstract = votes(card), card.assessment.paper.abstract
    by_subject: dict[Subject, list[Opinion]] = {}
    for kind, subject, choice, seen, number, reader, day, words in rows:
        if seen == abstract or not merging.says_more(abstract, seen):
            stands = (kind, subject) in standing and standing[kind, subject].choice == choice
            by_subject.setdefault((kind, subject), []).append(Opinion(number, reader, day, words, stands))
    return [
        Disagreement(*subject, sorted(opinions, key=lambda each: not each.stands))
        for subject, opinions in by_subject.items()
        if not all(each.stands for each in opinions)
    ]


@dataclass
class OpinionWriter:
    """The opinions on one subject of one paper."""

    db: Connection
    paper: int
    abstract: str
    subject: Subject

    def add(self, reader: str, vote: Vote, *, is_dated: bool = True) -> None:
        self.db.execute(
            "INSERT OR REPLACE INTO opinions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
            (self.paper, *self.subject, reader, *vote, str(date.today()) * is_dated, self.abstract),
        )

    def keep(self, vote: Vote | None, reader: str = "") -> None:
        """Add one that nobody is known to hold, such as a review from an earlier format."""
        if vote and not self.holders(vote):
            self.add(reader, vote, is_dated=bool(reader))

    def holders(self, vote: Vote) -> list[str]:
        select = "SELECT reader FROM opinions WHERE (paper, kind, subject, choice) = (?, ?, ?, ?)"
        return [name for (name,) in self.db.execute(select, (self.paper, *self.subject, vote.choice))]

    def retract(self, reader: str, vote: Vote | None = None) -> None:
        """One opinion of a reader's, or all."""
        self.db.execute(
            """DELETE FROM opinions WHERE (paper, kind, subject, reader) = (?, ?, ?, ?)
            AND choice = coalesce(?, choice)""",
            (self.paper, *self.subject, reader, vote.choice if vote else None),
        )


def keep_standing(db: Connection, id: int, card: Appraisal) -> None:
    """Before a paper's decisions meet those on another record of it."""
    for subject, vote in votes(card).items():
        OpinionWriter(db, id, card.assessment.paper.abstract, subject).keep(vote)
