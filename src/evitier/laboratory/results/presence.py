"""Whether a variant that a statement names is there, and at what frequency."""

import re

from evitier.evidence.alteration import Alteration, ResultStatus
from evitier.laboratory.interpretation import Interpretation, verdict_of
from evitier.laboratory.results.questions import present_or_absent
from evitier.laboratory.statements.statement import Statement
from evitier.laboratory.statements.tokens import Token
from evitier.lexicon.variants import Variant

_TRACE_FREQUENCY, _ISH_BACKGROUND = 0.01, 0.15
_BELOW = re.compile(r"below|<|lo[dq]", re.IGNORECASE)
_STATUSES: dict[str, ResultStatus] = {
    "": "present",
    "present": "present",
    "absent": "absent",
    "wild type": "absent",
    "not assessed": "not assessed",
    "equivocal": "not assessed",
    "filtered": "filtered",
}


def observed(statement: Statement, variant: Variant) -> Interpretation:
    verdict, measures = verdict_of(statement), _allele_frequencies(statement, variant)
    # `<0.1%` is below the limit, unless the laboratory says that it saw the variant.
    zero = [each.number == 0 or (each.text.strip().startswith("<") and not verdict) for each in measures]
    frequency = _fraction(measures[0]) if measures and not any(zero) and "<" not in measures[0].text else None
    # A frequency beside `not detected` may be another specimen's. Under such a heading, any is in doubt.
    is_trace = variant.alteration != "mutation" or (frequency or 0) < _TRACE_FREQUENCY
    is_denial_in_doubt = verdict == "absent" and any(
        not (each.text and (is_trace or _BELOW.search(each.text))) for each in statement.of("result")
    )
    is_contradicted = (any(zero) and (verdict == "present" or not all(zero))) or (
        is_denial_in_doubt and frequency
    )
    if "ish" in statement.values("method") or any(each.text == "nuclei" for each in statement.tokens):
        # The percentage is of nuclei, and a few always seem abnormal.
        is_contradicted = is_contradicted or (not verdict and frequency and frequency < _ISH_BACKGROUND)
        frequency = None
    if verdict == "conflicting" or is_contradicted:
        return present_or_absent(variant.name)
    flags = [f"the laboratory wrote {variant.written}"] if variant.written else []
    flags += ["the laboratory calls it equivocal"] * (verdict == "equivocal")
    result = Alteration(
        variant=variant,
        status="absent" if any(zero) else _STATUSES[verdict],
        value=", ".join(statement.values("exon")) if variant.alteration == "fusion" else "",
        allele_frequency=frequency,
        population_frequency=next(map(_fraction, statement.measures("population")), None),
        flags=(*flags, *statement.values("flag")),
    )
    return Interpretation([result])


def _allele_frequencies(statement: Statement, variant: Variant) -> list[Token]:
    """One for each specimen. A number without a label is one if it is a percentage or below 1."""
    if no_reads := [each for each in statement.measures("aside") if each.text.strip().startswith("0/")]:
        return no_reads
    if labelled := statement.measures("frequency"):
        return labelled[:1]
    if variant.alteration not in ("mutation", "fusion", "transcript"):
        return []
    unlabelled = statement.measures("")
    fractions = [each for each in unlabelled if 0 <= (each.number or 0) < 1]
    return [each for each in unlabelled if "%" in each.text] or fractions[:1]


def _fraction(measure: Token) -> float | None:
    number = measure.number or 0
    fraction = round(number / 100 if "%" in measure.text or number > 1 else number, 8)
    return fraction if 0 <= fraction <= 1 else None
