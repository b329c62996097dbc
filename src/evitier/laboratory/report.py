"""What was read from a laboratory's text and files, and how several such readings become one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from evitier.evidence.alteration import Alteration
from evitier.evidence.file_summary import FileSummary
from evitier.evidence.typed import Typed
from evitier.laboratory import vocabulary
from evitier.laboratory.reading import named
from evitier.lexicon.variants.symbols import family_members

_LOW_HER2, _AMPLIFIED_HER2 = "ERBB2 Low Expression", "ERBB2 Amplification"
_OPPOSITES = [
    ("MSI High", "MSI Stable"),
    ("MSI High", "MSI Low"),
    ("TMB High", "TMB Low"),
    ("HRD Positive", "HRD Negative"),
    ("HPV Positive", "HPV Negative"),
    ("MGMT Promoter Methylation", "MGMT Unmethylated"),
    (_AMPLIFIED_HER2, _LOW_HER2),
]


@dataclass(frozen=True)
class LaboratoryReport:
    alterations: list[Alteration] = field(default_factory=list)
    """Every result, whatever its status."""
    lines: list[Typed] = field(default_factory=list)
    """What each typed piece was taken for, and the questions that files drew."""
    files: list[FileSummary] = field(default_factory=list)

    @property
    def questions(self) -> list[Typed]:
        return [line for line in self.lines if line.status == "unknown"]


def joined(reports: Iterable[LaboratoryReport], settle: bool = True) -> LaboratoryReport:
    """One report, in which one variant is one alteration.

    Args:
        reports: Of one patient.
        settle: Whether results that contradict each other draw a question. Not while more may be joined.
    """
    reports = list(reports)
    results: dict[tuple[str, str], Alteration] = {}
    for each in (each for report in reports for each in report.alterations):
        key = each.name, each.status
        results[key] = _merged(results[key], each) if key in results else each
    if settle:
        _combine_tests(results)
    lines = [line for report in reports for line in report.lines]
    asked: dict[str, str] = {}
    for withheld, other in list(_contradictions(results)) if settle else ():
        if results.pop((withheld.name, "present"), None):
            flags = (*withheld.flags, "Another result contradicts it.")
            results[withheld.name, "not assessed"] = replace(withheld, status="not assessed", flags=flags)
        for first, second in ((withheld, other), (other, withheld)):
            asked.setdefault(
                first.line, f"This contradicts “{second.line}”. Ignore the one that does not hold."
            )
    lines = [
        Typed(each.text, "unknown", None, asked[each.text]) if each.text in asked else each for each in lines
    ]
    typed = {line.text for line in lines}
    lines += [Typed(text, "unknown", None, question) for text, question in asked.items() if text not in typed]
    kept = [
        each
        for (name, status), each in results.items()
        if status != "filtered" or (name, "present") not in results
    ]
    return LaboratoryReport(kept, lines, [file for report in reports for file in report.files])


def _merged(first: Alteration, second: Alteration) -> Alteration:
    frequency, population = first.allele_frequency, first.population_frequency
    return replace(
        first,
        value=first.value
        if second.value in first.value
        else ", ".join(filter(None, [first.value, second.value])),
        cutoff=first.cutoff or second.cutoff,
        germline=first.germline or second.germline,
        allele_frequency=second.allele_frequency if frequency is None else frequency,
        population_frequency=second.population_frequency if population is None else population,
        reported_class=first.reported_class or second.reported_class,
        flags=tuple(dict.fromkeys(first.flags + second.flags)),
    )


def _combine_tests(results: dict[tuple[str, str], Alteration]) -> None:
    """What only several lines say together: HER2's stain with its ISH, and the four repair proteins."""
    if equivocal := results.get((_LOW_HER2, "not assessed")):
        if (_AMPLIFIED_HER2, "absent") in results and equivocal.value:
            value = f"{equivocal.value}, not amplified"
            cutoff = vocabulary.table("markers")["her2"]["cutoff"]
            low = replace(equivocal, status="present", value=value, cutoff=cutoff, flags=())
            results.setdefault((_LOW_HER2, "present"), low)
        if {(_AMPLIFIED_HER2, "present"), (_LOW_HER2, "present")} & results.keys():
            del results[_LOW_HER2, "not assessed"]
    proteins = vocabulary.table("markers")["mismatch_repair"]["proteins"]
    kept = [results.get((f"{protein} Loss of Expression", "absent")) for protein in proteins]
    if all(kept) and kept[0]:
        stable = Alteration(
            variant=named("MSI Stable"), value="four repair proteins retained", line=kept[0].line
        )
        results.setdefault((stable.name, "present"), stable)


def _contradictions(results: dict[tuple[str, str], Alteration]) -> Iterator[tuple[Alteration, Alteration]]:
    """Each result that cannot be taken as present, with the one that speaks against it."""
    present = {name: each for (name, status), each in results.items() if status == "present"}
    by_gene: dict[str | None, list[Alteration]] = defaultdict(list)
    for each in present.values():
        by_gene[each.variant.gene].append(each)
    for first, second in _OPPOSITES:
        if first in present and second in present:
            yield from ((present[first], present[second]), (present[second], present[first]))
    for (name, status), each in list(results.items()):
        gene, kind = each.variant.gene or "", each.variant.alteration
        if status == "absent" and name in present:
            yield present[name], each
        elif status == "absent" and kind == "fusion" and not each.variant.partner:
            yield from ((other, each) for other in by_gene[gene] if other.variant.alteration == "fusion")
        elif status == "present" and name == f"{gene} Wildtype":
            others = (other for member in (gene, *family_members(gene)) for other in by_gene[member])
            mutated = [
                other
                for other in others
                if other.variant.alteration == "mutation"
                and other.variant.form != "synonymous"
                and other.reported_class not in ("uncertain", "likely benign", "benign")
            ]
            if mutated and each.value:  # of one exon, beside a mutation in another
                del results[name, status]
            elif mutated:
                yield each, mutated[0]
