"""Several readings of one patient as one: each variant once, and a question where results contradict."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from evitier.evidence.alteration import Alteration
from evitier.evidence.matching import match_variant
from evitier.evidence.typed import Typed
from evitier.laboratory.interpretation import named
from evitier.laboratory.oncogenicity.kind_of_change import is_out_of_frame
from evitier.laboratory.report import LaboratoryReport
from evitier.laboratory.statements import vocabulary
from evitier.lexicon.variants.symbols import family_members

Results = dict[tuple[str, str], Alteration]
"""By name and status."""
_LOW_HER2, _AMPLIFIED_HER2 = "ERBB2 Low Expression", "ERBB2 Amplification"


def joined(reports: Iterable[LaboratoryReport]) -> LaboratoryReport:
    """One report, in which one variant is one alteration."""
    reports = list(reports)
    results: Results = {}
    for each in (each for report in reports for each in report.alterations):
        key = each.name, each.status
        results[key] = _merged(results[key], each) if key in results else each
    kept = [
        each
        for (name, status), each in results.items()
        if status != "filtered" or (name, "present") not in results
    ]
    lines = [line for report in reports for line in report.lines]
    return LaboratoryReport(kept, lines, [file for report in reports for file in report.files])


def settled(report: LaboratoryReport) -> LaboratoryReport:
    """A patient's whole report, with what its results say together. What is contradicted is not present."""
    results: Results = {(each.name, each.status): each for each in report.alterations}
    _combine_tests(results)
    asked: dict[str, str] = {}
    for withheld, other in list(_contradictions(results)):
        if results.pop((withheld.name, "present"), None):
            flags = (*withheld.flags, "another result contradicts it")
            results[withheld.name, "not assessed"] = replace(withheld, status="not assessed", flags=flags)
        for first, second in ((withheld, other), (other, withheld)):
            question = (
                f"Its result on {first.name} contradicts “{second.line}”. Ignore the one that does not hold."
            )
            asked.setdefault(first.line, question)
    _fold_classes(results)
    questions = {text: Typed(text, "unknown", None, question) for text, question in asked.items()}
    lines = [questions.get(each.text, each) for each in report.lines]
    typed = {line.text for line in lines}
    lines += [question for text, question in questions.items() if text not in typed]
    return LaboratoryReport(list(results.values()), lines, report.files)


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


def _contradictions(results: Results) -> Iterator[tuple[Alteration, Alteration]]:
    """Each result that cannot be taken as present, with the one that speaks against it."""
    by_gene = _present_by_gene(results)
    for first, second in vocabulary.table("markers")["opposites"]:
        if (one := results.get((first, "present"))) and (other := results.get((second, "present"))):
            yield from ((one, other), (other, one))
    for (name, status), each in list(results.items()):
        if status == "absent" and (name, "present") in results:
            yield results[name, "present"], each
        elif status == "absent" and _is_class(each):
            yield from ((other, each) for other in _members(each, by_gene))
        elif status == "present" and each.variant.label == "Wildtype":
            mutated = _members(replace(each, variant=named(f"{each.variant.gene} Mutation")), by_gene)
            if mutated and each.value:  # of one exon, beside a mutation in another
                del results[name, status]
            elif mutated:
                yield each, mutated[0]


def _fold_classes(results: Results) -> None:
    """`ALK-positive` beside `EML4::ALK` is one alteration, and so is `IDH-mutant` beside `IDH1 R132H`."""
    by_gene = _present_by_gene(results)
    for general in [each for each in results.values() if each.status == "present" and _is_class(each)]:
        members = [each for each in _members(general, by_gene) if not _is_class(each)]
        if len(members) == 1:
            results[members[0].name, "present"] = _merged(results[members[0].name, "present"], general)
        if members:
            del results[general.name, "present"]


def _is_class(result: Alteration) -> bool:
    variant = result.variant
    return variant.alteration in ("mutation", "fusion") and not (variant.change or variant.partner)


def _members(general: Alteration, by_gene: dict[str | None, list[Alteration]]) -> list[Alteration]:
    """The results that are of a class, less those that the laboratory thinks nothing of."""
    cited = general.variant
    found = []
    for gene in (cited.gene, *family_members(cited.gene or "")):
        for each in by_gene.get(gene, ()):
            own = each.variant
            is_slight = own.form == "synonymous" or each.reported_class in (
                "uncertain",
                "likely benign",
                "benign",
            )
            if own.alteration == cited.alteration and own != cited and not is_slight:
                match = match_variant(own, cited)
                found += [each] * (
                    cited.label in ("Mutation", "Fusion") or bool(match and not match.narrower)
                )
    return found


def _present_by_gene(results: Results) -> dict[str | None, list[Alteration]]:
    by_gene = defaultdict(list)
    for each in results.values():
        if each.status == "present":
            by_gene[each.variant.gene].append(each)
    return by_gene
