"""What a case's history and its people say of each row, and of rows that are gone."""

import re
from collections.abc import Iterable, Sequence

from evitier.cases.case import Case
from evitier.cases.history import mark_of
from evitier.cases.order import OTHER_TYPES
from evitier.evidence.case_evidence import CitedPaper
from evitier.evidence.decisions import BoardDecision, RowStanding
from evitier.evidence.regimen import regimen_of
from evitier.evidence.verdicts import Choice, Row
from evitier.reports.case import words

NO_ROW = RowStanding("", "", "Z", is_suggested=True)
_WEAKEST_FIRST = ("", "early", "other cancer", "clinical", "standard")


def annotate(rows: Iterable[Row], case: Case) -> None:
    for row in rows:
        row.comment = case.row_comments.get(row.key, "")
        row.decision = case.decisions.get(row.key, BoardDecision())
        row.prior = mark_of(row.regimen, case.history) if row.regimen else None
        was = case.dropped_at.get(row.key)
        row.raised_from = was if was and _has_grown(row, was) else None
        row.dropped = row.key in case.dropped and not row.raised_from


def choices(rows: Sequence[Row], case: Case) -> dict[str, Choice]:
    """By key: one for each row, and for each row that people spoke of and the report does not have."""
    known, picks = {row.key: row for row in rows}, case.picks or ()
    spoken_of = [*picks, *case.decisions, *case.row_comments, *filter(is_row_key, sorted(case.dropped))]
    found = {}
    for key in dict.fromkeys([*known, *spoken_of]):
        row, decision = known.get(key), case.decisions.get(key, BoardDecision())
        title = row.title if row else decision.added or title_of(key)
        is_dropped = row.dropped if row else key in case.dropped
        found[key] = Choice(
            key, title, row, decision, case.row_comments.get(key, ""), key in picks, is_dropped
        )
    return found


def gone_papers(case: Case, cited: Iterable[CitedPaper]) -> list[Choice]:
    """The dropped papers that no evidence of the case cites any longer."""
    present = {key for paper in cited for key in (paper.key, f"id:{paper.library_id}")}
    gone = (key for key in sorted(case.dropped - present) if not is_row_key(key))
    return [Choice(key, title_of(key), None, BoardDecision(), dropped=True) for key in gone]


def is_row_key(key: str) -> bool:
    return key.partition(":")[0] in ("therapy", *OTHER_TYPES)


def title_of(key: str) -> str:
    kind, _, subject = key.partition(":")
    if kind == "therapy" and subject:
        return regimen_of(tuple(re.split("[+>]", subject)), ">" in subject).title
    if kind in OTHER_TYPES:
        return f"{subject} ({kind})"
    return words.reference(CitedPaper(key, key if key.isdecimal() else None))


def _has_grown(row: Row, was: RowStanding) -> bool:
    now = row.standing
    if "avoid" in (was.tier, now.tier) and was.tier != now.tier:
        return now.tier == "avoid" or row.is_option

    def tier(standing: RowStanding) -> int:
        return _WEAKEST_FIRST.index(standing.tier) if row.regimen and standing.tier != "avoid" else 0

    # A lower letter is a better level, so the two sides are swapped there.
    return (not now.is_suggested, tier(now), was.level) > (not was.is_suggested, tier(was), now.level)
