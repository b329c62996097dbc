"""The list of a library's cases, with those that deserve another look."""

import time
from contextlib import suppress
from typing import Any

import orjson

from evitier.cases import changes
from evitier.cases.signing import Signing
from evitier.cases.store import NoSuchCaseError, listed, load, save
from evitier.evidence.profile_matching import genes_to_look_up
from evitier.library.cases import tables
from evitier.library.storage.database import is_read_only


class Cases(Signing):
    """The cases of a library: their input, reports, decisions and signed sheets."""

    def listing(self) -> list[dict[str, Any]]:
        """Each case's `record`, the newest first, from what is stored: no case is read, and no report made.

        Each also has `leading`, its first variants with the drivers in front; `signed`, its last version;
        `edited` since then; `look_again`, the reasons for another look; and `checked`,
        which is false until `check` has compared it with today's evidence.
        """
        with tables.reading(self.library.path) as stored:
            lines, latest, watched = stored.listings(), stored.versions.latest(), stored.checks.watched()
        if unlisted := [id for id, line in lines.items() if line is None]:
            lines |= self._relisted(unlisted)
        records = []
        for id, line in lines.items():
            (version, is_edited), check = latest.get(id, (None, False)), watched.get(id)
            state = {"signed": version and vars(version), "edited": is_edited}
            look = {"look_again": check.reasons if check else [], "checked": not check or check.is_current}
            records += [orjson.loads(line) | state | look] if line else []
        return records

    def check(self, seconds: float | None = None) -> int:
        """Work out `look_again` for the cases that are not `checked`, and count those that remain.

        A case needs a report only if it was edited, or the evidence on its own genes has changed.

        Args:
            seconds: Begin no further case after this long.
        """
        start = time.monotonic()
        with tables.reading(self.library.path) as before:
            waiting = [(id, each) for id, each in before.checks.watched().items() if not each.is_current]
            stamp = before.checks.library_stamp() if waiting else ""
            for done, (id, check) in enumerate(waiting):
                if done and seconds is not None and time.monotonic() - start > seconds:
                    return len(waiting) - done
                genes = before.checks.genes_stamp(genes_to_look_up(load(before, id).alterations))
                with suppress(NoSuchCaseError):
                    self._check(id, (stamp, genes), check.reasons if genes == check.genes_stamp else None)
        return 0

    def _check(self, id: int, stamps: tuple[str, str], reasons: list[str] | None) -> None:
        with tables.writing(self.library.path) as stored:
            case = load(stored, id)
            if (measured := self._measured(case)) != case:
                save(stored, measured)
            if reasons is None:
                report = self.report(id)
                found = report.changes if report.version else changes.raised(report)
                reasons = [each.text for each in found if each.is_of_evidence]
            stored.checks.save(id, stamps, reasons)

    def _relisted(self, ids: list[int]) -> dict[int, str | None]:
        """Write the lines that another release wrote, or none did."""
        is_fixed, lines = is_read_only(self.library.path), dict[int, str | None]()
        with (tables.reading if is_fixed else tables.writing)(self.library.path) as stored:
            for id in stored.names().keys() & ids:
                lines[id] = line = listed(stored, load(stored, id))
                if not is_fixed:
                    stored.save_listing(id, line)
        return lines
