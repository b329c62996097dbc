"""Count what becomes of a file's rows, and choose its sample."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from evitier.errors import InputError
from evitier.evidence.alteration import Alteration
from evitier.evidence.file_summary import FileSummary
from evitier.evidence.typed import Typed
from evitier.laboratory.interpretation import Interpretation
from evitier.laboratory.joining import joined
from evitier.laboratory.report import LaboratoryReport

OTHER_SAMPLE = "of another sample"
OTHER_TRANSCRIPT = "the same variant on another transcript"
_MOST_QUESTIONS = 20
_MOST_SAMPLES_LISTED = 200


class SampleNeededError(InputError):
    """A file holds several samples, and none of them was chosen."""

    samples: list[str]


@dataclass
class RowTally:
    alterations: list[Alteration] = field(default_factory=list)
    questions: list[Typed] = field(default_factory=list)
    rows_read: int = 0
    left_aside: Counter[str] = field(default_factory=Counter)

    def add(self, readings: list[Interpretation], place: str, words: str = "") -> None:
        """Count one row. `words` are those of it that a question may quote."""
        found = [
            each if each.line else replace(each, line=place)
            for reading in readings
            for each in reading.alterations
        ]
        asked = [reading for reading in readings if reading.question]
        self.alterations += found
        for reading in asked[: max(_MOST_QUESTIONS - len(self.questions), 0)]:
            text = f"{place}: {words}" if words else place
            self.questions.append(
                Typed(text, "unknown", reading.about or None, reading.question, reading.suggestions)
            )
        if any(each.status != "filtered" for each in found):
            self.rows_read += 1
        elif found or asked:
            self.left_aside["filtered by the caller" if found else "not understood"] += 1
        else:
            self.left_aside[readings[0].note if readings else "names no result"] += 1

    def report(self, kind: str, description: str) -> LaboratoryReport:
        rows = self.rows_read + self.left_aside.total()
        summary = FileSummary(kind, description, rows, self.rows_read, dict(self.left_aside.most_common()))
        return LaboratoryReport(list(joined(self.alterations).values()), self.questions, [summary])


def chosen_sample(file: str, samples: Collection[str], sample: str | None) -> str | None:
    """The sample to read. A file of one is read whatever is named, since the name may be another file's."""
    if len(samples) < 2:
        return next(iter(samples), None)
    alike = [each for each in samples if each.casefold() == (sample or "").strip().casefold()]
    if sample in samples or len(alike) == 1:
        return sample if sample in samples else alike[0]
    names = sorted(samples)
    listed = ", ".join(names[:_MOST_SAMPLES_LISTED]) + ", …" * (len(names) > _MOST_SAMPLES_LISTED)
    problem = f"there is no sample “{sample}” among its" if sample else "it holds"
    error = SampleNeededError(
        file, f"{problem} {len(names):,} samples ({listed})", "Choose one with --sample"
    )
    error.samples = names
    raise error
