"""Several readings of one patient as one: each variant once, and a question where results contradict."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from evitier.evidence.alteration import Alteration
from evitier.evidence.matching import match_variant
from evitier.evidence.typed import Typed
from evitier.laboratory.interpretation import ONLY_MENTIONED, PASSENGER_CLASSES, STANDS_ELSEWHERE, named
from evitier.laboratory.markers.her2 import HER2_AMPLIFIED, HER2_LOW, NEEDS_ISH
from evitier.laboratory.oncogenicity.kind_of_change import is_out_of_frame
from evitier.laboratory.report import LaboratoryReport
from evitier.laboratory.statements import vocabulary
from evitier.lexicon.variants import Variant
from evitier.lexicon.variants.regions import codons_of, exons_of
from evitier.lexicon.variants.symbols import family_members

Results = dict[tuple[str, str], Alteration]
"""By name and status."""
Sourced = list[tuple[Alteration, str]]
_STATUSES = {"present": "", "absent": " not detected"}


def joined(alterations: Iterable[Alteration]) -> Results:
    """Merge repeats of a variant. A filtered call gives way to one that is present."""
    results: Results = {}
    for each in alterations:
        key = each.name, each.status
        results[key] = _merged(results[key], each) if key in results else each
    return {
        (name, status): each
        for (name, status), each in results.items()
        if status != "filtered" or (name, "present") not in results
    }


def settled(reports: Sequence[LaboratoryReport]) -> LaboratoryReport:
    """A patient's whole report, with what its results say together. A line in question gives no result."""
    stated = [pair for report in reports for pair in with_sources(report)]
    known = {each.name for each, _ in stated if each.status in ("present", "absent")}
    lines = [
        Typed(each.text, "ignored", note=STANDS_ELSEWHERE)
        if each.note.endswith(ONLY_MENTIONED) and each.name in known
        else each
        for report in reports
        for each in report.lines
    ]
    asked = {each.text: each for each in lines if each.status == "unknown"}
    doubted = {each.name: each.text for each in asked.values()}
    against = {(each.name, "present"): doubted[each.name] for each, _ in stated if each.name in doubted}
    while True:
        for each, source in stated:
            if (other := against.get((each.name, each.status))) and source not in asked:
                question = f"It disagrees with “{other}”. Ignore the one that does not hold."
                asked[source] = Typed(source, "unknown", each.name, question)
        stated = [(each, source) for each, source in stated if source not in asked]
        results = joined(each for each, _ in stated)
        _combine_tests(results)
        pairs = list(_contradictions(results, [each for each, _ in stated]))
        if not pairs:
            break
        against = _against(pairs, stated)
    _fold_classes(results)
    typed = {each.text for each in lines}
    lines = [asked.get(each.text, each) for each in lines] + [
        asked[text] for text in asked if text not in typed
    ]
    return LaboratoryReport(
        list(results.values()), lines, [file for report in reports for file in report.files]
    )


def _against(pairs: Iterable[tuple[Alteration, Alteration]], stated: Sourced) -> dict[tuple[str, str], str]:
    """The line that speaks against each result, by its name and status."""
    by_line = {each.line: (each, source) for each, source in stated}
    by_name = {(each.name, each.status): (each, source) for each, source in reversed(stated)}
    against: dict[tuple[str, str], str] = {}
    for pair in pairs:
        # A result that several lines give together stands for one of them.
        one, other = (by_name.get((each.name, each.status)) or by_line[each.line] for each in pair)
        for (each, _), (_, source) in ((one, other), (other, one)):
            against[each.name, each.status] = source
    return against


def with_sources(report: LaboratoryReport) -> Sourced:
    """Each result with the text of a question on it: its typed line, or its place and what its row says."""
    if not report.files:
        return [(each, each.line) for each in report.alterations]
    rows: dict[str, str] = {}
    for each in report.alterations:
        measured = f"VAF {each.allele_frequency:.1%}" if each.allele_frequency else each.value
        said = each.name + _STATUSES.get(each.status, f" {each.status}") + f" ({measured})" * bool(measured)
        rows[each.line] = f"{rows[each.line]}, {said}" if each.line in rows else f"{each.line}: {said}"
    return [(each, rows[each.line]) for each in report.alterations]


def _merged(first: Alteration, second: Alteration) -> Alteration:
    frequency, population = first.allele_frequency, first.population_frequency
    return replace(
        first,
        # A fusion drives if any of its transcripts is in frame.
        variant=second.variant if is_out_of_frame(first.variant) else first.variant,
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


def _combine_tests(results: Results) -> None:
    """What only several lines say together: HER2's stain with its ISH, and the four repair proteins."""
    equivocal = results.get((HER2_AMPLIFIED, "not assessed"))
    if equivocal and NEEDS_ISH in equivocal.value:
        if (HER2_AMPLIFIED, "absent") in results and "IHC" in equivocal.value:
            value = equivocal.value.replace(NEEDS_ISH, "not amplified")
            low = replace(equivocal, variant=named(HER2_LOW), status="present", value=value)
            results.setdefault((HER2_LOW, "present"), low)
        if {(HER2_AMPLIFIED, "present"), (HER2_AMPLIFIED, "absent")} & results.keys():
            del results[HER2_AMPLIFIED, "not assessed"]
    proteins = vocabulary.repair_proteins()
    retained = [results.get((f"{protein} Loss of Expression", "absent")) for protein in proteins]
    if all(retained) and retained[0]:
        stable = Alteration(
            variant=named("MSI Stable"), value="four repair proteins retained", line=retained[0].line
        )
        results.setdefault((stable.name, "present"), stable)


def _contradictions(results: Results, stated: list[Alteration]) -> Iterator[tuple[Alteration, Alteration]]:
    """The pairs of results that cannot both hold. `stated` has them as each line gave them."""
    by_gene = _present_by_gene(stated)
    for first, second in vocabulary.table("markers")["opposites"]:
        if (one := results.get((first, "present"))) and (other := results.get((second, "present"))):
            yield one, other
    for each in stated:
        if each.status == "absent" and (each.name, "present") in results:
            yield results[each.name, "present"], each
        if each.status == "absent" and _is_class(each):
            yield from ((other, each) for other in _members(each.variant, by_gene))
        elif each.status == "present" and each.variant.label == "Wildtype":
            mutated = _members(named(f"{each.variant.gene} Mutation"), by_gene)
            yield from ((other, each) for other in mutated if _lies_in(other.variant, each.value))


def _lies_in(variant: Variant, region: str) -> bool:
    """Whether it is known to lie in `exons 2-4` or `codons 12, 13`. Without a region, the gene is meant."""
    own = exons_of(variant) if region.lower().startswith("ex") else codons_of(variant)
    spans = re.findall(r"(\d+)(?: ?- ?(\d+))?", region)
    return not region or any(own and int(first) <= own[0] <= int(last or first) for first, last in spans)


def _fold_classes(results: Results) -> None:
    """`ALK-positive` beside `EML4::ALK` is one alteration, and so is `IDH-mutant` beside `IDH1 R132H`."""
    by_gene = _present_by_gene(results.values())
    for general in [each for each in results.values() if each.status == "present"]:
        if general.variant.label == "Wildtype" and _members(
            named(f"{general.variant.gene} Mutation"), by_gene
        ):
            del results[general.name, "present"]  # of one exon, beside a mutation in another
        elif _is_class(general):
            members = [each for each in _members(general.variant, by_gene) if not _is_class(each)]
            if len(members) == 1:
                results[members[0].name, "present"] = _merged(results[members[0].name, "present"], general)
            if members:
                del results[general.name, "present"]


def _is_class(result: Alteration) -> bool:
    variant = result.variant
    return variant.alteration in ("mutation", "fusion") and not (variant.change or variant.partner)


def _members(cited: Variant, by_gene: dict[str | None, list[Alteration]]) -> list[Alteration]:
    """The results in a class, except silent changes and those classed as uncertain or benign."""
    found = []
    for gene in (cited.gene, *family_members(cited.gene or "")):
        for each in by_gene.get(gene, ()):
            own = each.variant
            is_passenger = own.form == "synonymous" or each.reported_class in PASSENGER_CLASSES
            if own.alteration == cited.alteration and not is_passenger:
                match = match_variant(own, cited)
                found += [each] * (
                    cited.label in ("Mutation", "Fusion") or bool(match and not match.narrower)
                )
    return found


def _present_by_gene(results: Iterable[Alteration]) -> dict[str | None, list[Alteration]]:
    by_gene = defaultdict(list)
    for each in results:
        if each.status == "present":
            by_gene[each.variant.gene].append(each)
    return by_gene
