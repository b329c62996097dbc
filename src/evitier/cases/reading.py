"""How a case's diagnosis, text and files were read, and how two readings differ."""

from collections.abc import Sequence
from dataclasses import dataclass

from evitier.domain.findings import Term
from evitier.evidence.alteration import Alteration
from evitier.evidence.typed import Typed
from evitier.laboratory import LaboratoryReport, read_text
from evitier.laboratory.diagnosis import read_diagnosis
from evitier.lexicon.own_names import OwnNames, respelt
from evitier.lexicon.variants import parse


@dataclass(frozen=True)
class CaseReading:
    diagnosis: Typed
    disease: Term
    results: LaboratoryReport


def read_case(
    disease: str, variants: Sequence[str], files: Sequence[LaboratoryReport], names: OwnNames = ()
) -> CaseReading:
    read = read_diagnosis(disease, names)
    if read.question:
        diagnosis = Typed(read.text, "unknown", None, read.question, list(read.suggestions))
    else:
        diagnosis = Typed(
            read.text, "understood", read.disease.name if read.text else "any cancer", read.note
        )
    return CaseReading(
        diagnosis,
        read.disease,
        read_text([*(respelt(each, names, "gene") for each in variants), *read.markers], files),
    )


def differences(confirmed: CaseReading, today: CaseReading) -> list[str]:
    """What today's reader takes otherwise, where that bears on the report."""
    was, now = (_states(each.results.alterations) for each in (confirmed, today))
    found = [f"the disease as {today.disease.name}"] * (confirmed.disease != today.disease)
    found += [f"{name} as {state}" for name, state in now.items() if was.get(name) != state]
    return found + [f"no {name}" for name in was if name not in now]


def changes_since_text_only(disease: str, judged: Sequence[Alteration]) -> list[str]:
    """Where a case of library format 2 is taken otherwise than it may have been.

    That format kept the text and not its reading. Its release matched every variant that it understood, under
    the name as typed, and read neither measured values nor a diagnosis's markers: so these may differ.
    """
    markers = read_diagnosis(disease).markers
    found = []
    for each in judged:
        if each.line in markers:
            found.append(f"{each.name} is {each.status} by the diagnosis")
        elif each.status != "present":
            found.append(f"{each.name} is {each.status}")
        elif not each.matches_classes and not each.reported_class:
            found.append(f"{each.name} is {each.oncogenicity} and no longer matches its gene's evidence")
        elif each.variant.written or each.cutoff or not _is_only_its_name(each):
            found.append(f"“{each.line}” is {each.name}")
    return found


def _is_only_its_name(alteration: Alteration) -> bool:
    """That release made results of a line's other words too, such as a gene of `GRCh37`."""
    typed = parse(alteration.line)
    return typed is not None and typed.name == alteration.name and typed.alteration != "signature"


def _states(alterations: Sequence[Alteration]) -> dict[str, str]:
    # Where a name has several results, the one that is present counts.
    ordered = sorted(alterations, key=lambda each: each.status == "present")
    return {
        each.name: ", ".join(filter(None, [each.status, each.reported_class, "germline" * each.germline]))
        for each in ordered
    }
