"""Readers' corrections of a study's facts and main effect."""

from collections.abc import Mapping
from dataclasses import replace
from typing import cast

from evitier.domain.opinions import Reviewer
from evitier.domain.study_corrections import FACTS, FactCorrections
from evitier.domain.typed_study import checked_facts, fact_name, read_facts
from evitier.library.readers.deciding import BOTH_KEPT, ReaderTurns
from evitier.library.storage import records, study_reviews
from evitier.library.storage.records import Entry
from evitier.wording.study_line import fact_words


class Correcting(ReaderTurns):
    def correct_study(
        self,
        id: int,
        *,
        was: Mapping[str, str] | None = None,
        reader: Reviewer | str = "",
        **facts: str | int | None,
    ) -> Entry:
        """Give some of a study's facts. The others stay, and no relabelling changes these.

        Args:
            id: The paper.
            was: By their names, the facts in the words that the reader saw.
            reader: Who decides.
            facts: Any of `design`, `phase`, `analysis`, `participants`, `population`, `intervention`,
                `comparator`, `result` and `main_effect`, such as `PFS HR 0.46 (95% CI 0.37 to 0.57)`.
                None says that the paper has no such fact.
        """
        given, was = read_facts(facts), was or {}
        with self._turn(id, reader) as turn:
            entry, abstract = turn.entry, turn.entry.assessment.paper.abstract
            for name, value in given.items():
                corrections = entry.study_corrections | cast(FactCorrections, {name: value})
                now = fact_words(entry.study, name)
                if name in entry.study_corrections and str(was.get(name, now)) != now:
                    message = f"Someone else has corrected the {fact_name(name)} meanwhile. {BOTH_KEPT}"
                    turn.dissented(("fact", name), replace(entry, study_corrections=corrections), message)
                else:
                    study_reviews.save(turn.db, id, abstract, name, value)
                    records.load_study_corrections(turn.db, entry)
                    turn.decided(("fact", name))
        return entry

    def undo_study(self, id: int, *facts: str, reader: Reviewer | str = "") -> Entry:
        """Go back to what was read from the abstract, for the facts that are named or else for all."""
        names = checked_facts(*facts) or FACTS
        with self._turn(id, reader) as turn:
            entry = turn.entry
            for name in names:
                study_reviews.delete(turn.db, id, name)
            records.load_study_corrections(turn.db, entry)
            for name in names:
                turn.took_back(("fact", name))
        return entry
