"""What people say of a case's rows, and which of them they put on its sheet."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar, get_args

from evitier.cases.annotating import NO_ROW, choices, is_row_key
from evitier.cases.case import Case
from evitier.cases.overruling import checked_reason
from evitier.cases.report import report_on
from evitier.cases.reporting import Reporting, keys_in, therapy_key
from evitier.cases.store import Reference, tidy
from evitier.errors import UsageError
from evitier.evidence.decisions import BOARD_GRADES, BoardDecision, BoardVerdict
from evitier.evidence.verdicts import Choice
from evitier.library import ConflictError
from evitier.library.readers.notes import reconciled
from evitier.reports.case.report import CaseReport
from evitier.text.display import printable

LONGEST_TEXT = 10_000
_LONGEST_THERAPY = 120
_ROMAN = {"1": "I", "2": "II", "3": "III", "4": "IV", "5": "V"}
T = TypeVar("T")


class Deciding(Reporting):
    """A `row` is a row's key or title, or its therapy by any name."""

    def drop(self, case: Reference, key: str, dropped: bool = True) -> Case:
        """Leave a row or a paper out of this case's report. A row comes back if its evidence grows stronger.

        Args:
            case: The case, its id or its name.
            key: A row's `key`, or a paper's: its PMID where it has one.
            dropped: False brings it back.
        """
        key = printable(key)

        def change(old: Case) -> Case:
            kept = _restored(old, [key])
            return self._measured(replace(kept, dropped=kept.dropped | {key})) if dropped else kept

        return self._change(case, change)

    def comment(self, case: Reference, key: str, comment: str, *, was: str | None = None) -> Case:
        """Replace the comment on the row with this `key`; an empty one removes it.

        `was` is the text that its writer began with. If someone has changed it since, both are kept.
        """
        key = printable(key)

        def change(old: Case) -> Case:
            text = reconciled(old.row_comments.get(key, ""), was, _short(comment))
            return replace(old, row_comments=_with(old.row_comments, key, text or None))

        return self._change(case, change)

    def recommend(self, case: Reference, text: str, *, was: str | None = None) -> Case:
        """Replace the board's recommendation. `was` is as for `comment`."""
        return self._change(
            case, lambda old: replace(old, recommendation=reconciled(old.recommendation, was, _short(text)))
        )

    def pick(self, case: Reference, rows: Sequence[str] | None) -> Case:
        """Put these rows on the sheet, in this order, and no other but added therapies.

        None goes back to evitier's proposal.
        """
        if rows is None:
            return self._change(case, lambda old: replace(old, picks=None))
        return self._repick(case, rows, lambda _, keys: keys)

    def include(self, case: Reference, rows: Sequence[str], included: bool = True) -> Case:
        """Put rows at the end of the sheet, or take them off it."""
        return self._repick(
            case, rows, lambda picks, keys: picks + keys if included else [k for k in picks if k not in keys]
        )

    def move(self, case: Reference, row: str, places: int) -> Case:
        """Move one of the sheet's options down by so many places, or up if that is negative."""

        def moved(picks: list[str], keys: list[str]) -> list[str]:
            if keys[0] not in picks:
                raise UsageError("That row is not among the sheet's options, so it cannot be moved.")
            others, place = [key for key in picks if key != keys[0]], max(picks.index(keys[0]) + places, 0)
            return [*others[:place], *keys, *others[place:]]

        return self._repick(case, [row], moved)

    def decide(
        self,
        case: Reference,
        row: str,
        *,
        verdict: str | None = None,
        reason: str | None = None,
        grade: str | None = None,
        was: BoardDecision | None = None,
    ) -> Case:
        """Overrule a row's verdict, or grade it. What is None stays, and what is empty is removed.

        Args:
            case: The case, its id or its name.
            row: A row of its report, or a therapy that was added.
            verdict: `option`, `avoid` or `neither`. It needs a reason, and puts the row on the sheet.
            reason: The report and the sheet print it.
            grade: The board's own, such as `ESCAT I-A` or `AMP II-C`.
            was: The decision that its writer began with. If it has changed, this raises `ConflictError`.
        """

        def change(old: Case) -> Case:
            report = report_on(self.library, old)
            choice = choices(report.rows, old)[_row_keys(report, old, [row])[0]]
            if was is not None and replace(was, added=choice.decision.added) != choice.decision:
                raise ConflictError("Someone else decided on this row meanwhile. See theirs, and save again.")
            return _decided(old, choice, verdict, reason, grade)

        return self._change(case, change)

    def add_therapy(self, case: Reference, therapy: str, reason: str = "", grade: str = "") -> Case:
        """Put a therapy on the sheet as the board's own option. If it has a row after all, that is taken."""
        if not (name := tidy(therapy)).strip("+ ") or len(name) > _LONGEST_THERAPY:
            raise UsageError(f"Name the therapy in up to {_LONGEST_THERAPY} characters.")

        def change(old: Case) -> Case:
            key = therapy_key(old, name)
            choice = choices(report_on(self.library, old).rows, old).get(key)
            if not choice or not choice.row:
                choice = Choice(key, name, None, replace(old.decisions.get(key, BoardDecision()), added=name))
            return _decided(old, choice, "option", reason or None, grade or None)

        return self._change(case, change)

    def forget(self, case: Reference, row: str) -> Case:
        """Remove all that people said of a row: its comment, drop, pick and decision, or an added therapy."""

        def change(old: Case) -> Case:
            (key,) = keys_in(report_on(self.library, old), old, [row], papers=True)
            return replace(
                _restored(old, [key]),
                row_comments=_with(old.row_comments, key, None),
                decisions=_with(old.decisions, key, None),
                picks=old.picks and tuple(each for each in old.picks if each != key),
            )

        return self._change(case, change)

    def _repick(
        self, case: Reference, rows: Sequence[str], change: Callable[[list[str], list[str]], list[str]]
    ) -> Case:
        def repicked(old: Case) -> Case:
            report = report_on(self.library, old)
            keys = _row_keys(report, old, [rows] if isinstance(rows, str) else rows)
            shown = [each.key for each in report.selection.options]
            picks = change(list(dict.fromkeys([*shown, *(old.picks or ())])), keys)
            # A therapy that people added has no other place, so it leaves only by name, and for good.
            added = {key for key, each in old.decisions.items() if each.added and each.verdict == "option"}
            left_off = added - {*picks} - {row.key for row in report.rows}
            return replace(
                _restored(old, [key for key in keys if key in picks]),
                picks=(*dict.fromkeys(picks), *sorted(left_off - {*keys})),
                decisions={key: each for key, each in old.decisions.items() if key not in left_off & {*keys}},
            )

        return self._change(case, repicked)

    def _measured(self, case: Case) -> Case:
        """The case with how each dropped row now stands, where that is not known."""
        if not (keys := [key for key in case.dropped - case.dropped_at.keys() if is_row_key(key)]):
            return case
        now = {row.key: row.standing for row in report_on(self.library, case).rows}
        return replace(case, dropped_at=case.dropped_at | {key: now.get(key, NO_ROW) for key in keys})


def _decided(case: Case, choice: Choice, verdict: str | None, reason: str | None, grade: str | None) -> Case:
    old, key = choice.decision, choice.key
    said: Any = old.verdict if verdict is None else tidy(verdict).lower() or None
    if said not in (None, *get_args(BoardVerdict)):
        raise UsageError(f"The verdict is one of: {', '.join(get_args(BoardVerdict))}.")
    if old.added and not choice.row:
        said = said or "option"
    is_overruling = said is not None and said != ("option" if old.added else choice.proposed)
    # A reason speaks for one verdict only.
    why = reason if reason is not None else old.reason if said == old.verdict else ""
    new = BoardDecision(
        said,
        checked_reason(why, is_needed=is_overruling),
        old.grade if grade is None else _grade(grade),
        old.added,
    )
    if said == "option" and case.picks is not None and key not in case.picks and verdict:
        case = replace(case, picks=(*case.picks, key))
    case = _restored(case, [key] if verdict else [])
    return replace(case, decisions=_with(case.decisions, key, None if new == BoardDecision() else new))


def _row_keys(report: CaseReport, case: Case, rows: Sequence[str]) -> list[str]:
    keys = keys_in(report, case, rows)
    if other := next((key for key in keys if not key.startswith("therapy:")), None):
        raise UsageError(f"Only a therapy can stand on the sheet or be overruled, and {other!r} is none.")
    return keys


def _grade(typed: str) -> str:
    def bare(grade: str) -> str:
        return re.sub(r"TIER|LEVEL|/ASCO/CAP|[\W_]", "", grade.upper()).translate(str.maketrans(_ROMAN))

    known = {bare(each): each for each in ("", *BOARD_GRADES)}
    if bare(typed) not in known:
        raise UsageError(f"There is no grade {typed[:40]!r}. Choose from: {', '.join(BOARD_GRADES)}.")
    return known[bare(typed)]


def _short(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise UsageError(f"The text has more than {LONGEST_TEXT:,} characters. Shorten it.")
    return text


def _restored(case: Case, keys: Sequence[str]) -> Case:
    standings = {key: each for key, each in case.dropped_at.items() if key not in keys}
    return replace(case, dropped=case.dropped.difference(keys), dropped_at=standings)


def _with(values: dict[str, T], key: str, value: T | None) -> dict[str, T]:
    others = {other: each for other, each in values.items() if other != key}
    return others if value is None else others | {key: value}
