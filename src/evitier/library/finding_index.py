"""The index of findings by gene and profile, so that a case need not read its genes' papers."""

from collections.abc import Callable, Iterable, Iterator
from sqlite3 import Connection
from typing import NamedTuple

import orjson

from evitier.domain.appraisal import Mark
from evitier.domain.case_evidence import Origin
from evitier.domain.effects import describe_effect
from evitier.domain.findings import Finding, Term
from evitier.evidence.profile import read_profile
from evitier.library.storage.records import Entry, to_json


class Indexed(NamedTuple):
    paper: int
    pmid: str | None
    rank: int
    """The paper's place among search results, the strongest lowest."""
    marks: Mark
    origin: Origin
    finding: Finding
    """Without its effect, which `result` describes."""
    result: str


def standing(entry: Entry) -> Iterator[tuple[Origin, Finding]]:
    """The findings of a paper that count, each with who says so."""
    for each in entry.findings:
        if each.counts:
            yield "reader" if each.confirmed else "suggested", each.finding


def index(db: Connection, entry: Entry) -> None:
    db.execute("DELETE FROM findings WHERE paper = ?", [entry.id])
    for position, (origin, finding) in enumerate(standing(entry)):
        result = describe_effect(finding.effect) if finding.effect else ""
        claim = to_json([entry.assessment.paper.pmid, origin, vars(finding) | {"effect": None}, result])
        for gene in read_profile(finding.profile).genes:
            row = gene, finding.profile, entry.id, position, claim
            db.execute("INSERT INTO findings VALUES (?, ?, ?, ?, ?)", row)


def find(db: Connection, genes: Iterable[str], wanted: Callable[[str], object]) -> Iterator[Indexed]:
    """The findings on any of these genes whose profile is `wanted`."""
    profiles = db.execute(
        """SELECT min(gene), profile FROM findings WHERE gene IN (SELECT value FROM json_each(?))
        GROUP BY profile""",
        [to_json(list(genes))],
    )
    select = "SELECT paper, rank, marks, claim FROM findings JOIN listing USING (paper)"
    for gene, profile in profiles.fetchall():
        if wanted(profile):
            for row in db.execute(f"{select} WHERE gene = ? AND profile = ?", (gene, profile)):
                yield _indexed(*row)


def _indexed(paper: int, rank: int, marks: int, claim: str) -> Indexed:
    pmid, origin, values, result = orjson.loads(claim)
    finding = Finding(**values)
    finding.disease = values["disease"] and Term(**values["disease"])
    finding.therapies = [Term(**each) for each in values["therapies"]]
    return Indexed(paper, pmid, rank, Mark(marks), origin, finding, result)
