"""One self-contained HTML report that can be sorted, filtered and printed."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from typing import BinaryIO

from evitier.domain.appraisal import Appraisal, Tally
from evitier.models.base import Model
from evitier.reports.card import measured_precision
from evitier.reports.pages import environment
from evitier.reports.vocabulary import NameNumbers


def write_report(
    cards: Sequence[Appraisal],
    file: BinaryIO,
    levels_model: Model | None = None,
    title: str = "Evidence report",
    *,
    in_order: bool = False,
    remark: str = "",
) -> None:
    """`levels_model` gives each level's measured precision. Unless `in_order`, the strongest come first."""
    tally = Tally()
    numbered = list(enumerate(map(tally.count, cards)))
    template, precision = environment().get_template("report.html"), measured_precision(levels_model)
    parts = template.generate(
        title=title,
        remark=remark,
        numbered=numbered if in_order else sorted(numbered, key=lambda pair: pair[1].rank),
        opens_unranked=in_order and any(one.rank > other.rank for one, other in pairwise(cards)),
        has_studies=any(card.study for card in cards),
        tally=tally,
        precision=precision,
        vocabulary=NameNumbers(card.assessment for card in cards),
        today=date.today(),
    )
    file.writelines(part.encode() for part in parts)
