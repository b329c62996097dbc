"""Signing a case's sheet, and giving it again."""

from dataclasses import replace
from datetime import datetime

from evitier.cases import changes, writing
from evitier.cases.deciding import Deciding
from evitier.cases.store import Reference, load, tidy
from evitier.errors import UsageError
from evitier.evidence.decisions import SignedVersion
from evitier.evidence.profile_matching import genes_to_look_up
from evitier.library import ConflictError
from evitier.library.cases import tables
from evitier.reports.case.report import CaseReport
from evitier.reports.case.sheet import draft_of, signed_by

_LONGEST_SIGNATURE = 200


class NoSuchVersionError(UsageError):
    pass


class Signing(Deciding):
    def sign(self, case: Reference, by: str, *, seen: str | None = None) -> SignedVersion:
        """Freeze the case's sheet and report as its next version.

        Args:
            case: The case, its id or its name.
            by: Who signs. evitier takes their word for it.
            seen: The `fingerprint` of the report that they read. Another raises `ConflictError`.
        """
        if not (by := tidy(by)) or len(by) > _LONGEST_SIGNATURE:
            raise UsageError(f"Say who signs, in up to {_LONGEST_SIGNATURE} characters.")
        id = self._change(case, self._measured).id or 0
        # While this transaction is open, nobody can change the case or the evidence.
        with tables.writing(self.library.path) as stored:
            report = self.report(id)
            if seen and seen != report.fingerprint:
                raise ConflictError("The sheet has changed since it was shown. Read it, and sign again.")
            now = datetime.now().astimezone().isoformat(timespec="seconds")
            version = SignedVersion(report.version.number + 1 if report.version else 1, by, now)
            sheet = signed_by(draft_of(report), version)
            signed = replace(report, version=version, changes=[], signed_sheet=sheet)
            files = {format: writing.rendered(signed, format, sheet=True) for format in writing.FORMATS}
            stored.versions.add(id, version, changes.snapshot(load(stored, id), report, sheet), files)
            genes = genes_to_look_up(report.alterations)
            stamps = stored.checks.library_stamp(), stored.checks.genes_stamp(genes)
            stored.checks.save(id, stamps, [])
        return version

    def versions(self, case: Reference) -> list[SignedVersion]:
        """The oldest first."""
        with tables.reading(self.library.path) as stored:
            return stored.versions.of(load(stored, case).id or 0)

    def write(
        self,
        case: Reference | CaseReport,
        target: writing.Target,
        format: str = "",
        *,
        sheet: bool = False,
        signed: int | None = None,
    ) -> None:
        """Write a case's report, its sheet or a signed version, as `write_report` does.

        Args:
            case: As for `report`, or what that gave.
            target: A path, or an open binary file.
            format: One of `FORMATS`. Default: the one that a path's ending names, or else JSON.
            sheet: As HTML, the sheet in place of the report. Word and text are always the sheet.
            signed: The number of a version, which comes byte for byte as signed. Its HTML is the sheet.
        """
        format = writing.format_of(target, format)
        if signed is None:
            report = case if isinstance(case, CaseReport) else self.report(case)
            is_sheet = format in writing.SHEET_ONLY or (sheet and format == "html")
            if not (is_sheet and report.version and report.signed_sheet):
                return writing.write_report(report, target, format, sheet=sheet)
            signed = report.version.number
        with tables.reading(self.library.path) as stored:
            id = load(stored, (case.case_id or 0) if isinstance(case, CaseReport) else case).id or 0
            last = len(stored.versions.of(id))
            if not 1 <= signed <= last:
                known = f"Its last is version {last}." if last else "It has not been signed yet."
                raise NoSuchVersionError(f"The case has no version {signed}. {known}")
            content = stored.versions.file(id, signed, format)
        return writing.write_bytes(content, target)
