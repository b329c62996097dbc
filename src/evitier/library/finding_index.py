"""The index of findings by gene, profile and disease, so that a case need not read its genes' papers."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from sqlite3 import Connection

import msgspec

from evitier.domain.effects import describe_effect
from evitier.domain.finding_reviews import StandingFinding
from evitier.domain.findings import LIKELY, Term
from evitier.evidence.claim import Citation, Claim, claim_from
from evitier.evidence.profile import read_profile
from evitier.library.storage.records import Entry, to_json

_LEAST_IF_STATED = 0.3
"""Curators cite few of a paper's true claims, so one that passed every check needs less confidence."""
_WITHOUT_RESULTS = ("review", "protocol")
_MOST_SUGGESTIONS = 200
"""For one profile in one disease, from the strongest papers."""
_claims = msgspec.json.Decoder(Claim)


def index(db: Connection, entry: Entry) -> None:
    """Index a paper's confirmed findings, and those of its suggestions that a report may show."""
    db.execute("DELETE FROM findings WHERE paper = ?", [entry.id])
    citation = Citation(entry.assessment.paper.pmid or f"id:{entry.id}")
    for position, each in enumerate(entry.findings):
        if each.confirmed or _is_reportable(each, entry):
            finding = each.finding
            result = describe_effect(finding.effect) if finding.effect else ""
            claim = replace(
                claim_from(finding, citation, confirmed=each.confirmed, result=result),
                id=each.key,
                statement=each.cited if each.place else "",
            )
            stored = to_json(finding.disease), each.confirmed, entry.id, position, msgspec.json.encode(claim)
            for gene in read_profile(finding.profile).genes:
                db.execute(
                    "INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?, ?)", (gene, finding.profile, *stored)
                )


def claims_on(
    db: Connection,
    genes: Iterable[str],
    wanted: Callable[[str, Term | None, bool], bool],
    left_out: Iterable[int] = (),
) -> Iterator[Claim]:
    """The findings on any of these genes that are `wanted` by their profile, disease and being confirmed."""
    groups = db.execute(
        """SELECT min(gene), profile, disease, confirmed FROM findings
        WHERE gene IN (SELECT value FROM json_each(?)) GROUP BY profile, disease, confirmed""",
        [to_json(list(genes))],
    )
    select = f"""SELECT claim FROM findings JOIN listing USING (paper)
        WHERE paper NOT IN ({", ".join(map(str, left_out))})
        AND (gene, profile, disease, confirmed) = (?, ?, ?, ?) ORDER BY rank, paper DESC LIMIT ?"""
    for gene, profile, disease, confirmed in groups.fetchall():
        if wanted(profile, msgspec.json.decode(disease, type=Term | None), bool(confirmed)):
            rows = db.execute(
                select, (gene, profile, disease, confirmed, -1 if confirmed else _MOST_SUGGESTIONS)
            )
            yield from (_claims.decode(claim) for (claim,) in rows)


def _is_reportable(standing: StandingFinding, entry: Entry) -> bool:
    """A firm and likely suggestion of a benefit or of none, from a paper that has results of its own."""
    finding, study = standing.finding, entry.study
    least = _LEAST_IF_STATED if finding.rule and not finding.doubt else LIKELY
    is_likely = finding.confidence is None or finding.confidence >= least
    has_results = not entry.out_of_scope and not (study and study.design in _WITHOUT_RESULTS)
    return standing.counts and finding.verdict != "unclear" and is_likely and has_results
