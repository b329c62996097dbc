"""VCF files that VEP or SnpEff annotated."""

import io
import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from evitier.evidence.alteration import Alteration
from evitier.formats.source import Source
from evitier.laboratory.files.annotations import (
    CHANGES_PROTEIN,
    RESULT_WORDS,
    Annotation,
    annotations_in,
    layout_of,
    on_main_transcript,
)
from evitier.laboratory.files.genotypes import allele_frequency, carries, tumour_and_normal
from evitier.laboratory.files.tally import RowTally
from evitier.laboratory.interpretation import NO_PROTEIN_CHANGE, Interpretation
from evitier.laboratory.report import LaboratoryReport
from evitier.laboratory.results.changes import plain_substitution, protein_from_columns
from evitier.laboratory.results.classes import CHANGING
from evitier.laboratory.results.dispatch import read_statement
from evitier.laboratory.statements.genes import gene_in_column, unordered_pair
from evitier.laboratory.statements.statement import Statement
from evitier.laboratory.statements.tokens import Token, number_in, tokens_of

_KEYS = ("CSQ", "ANN", "vep", "EFF")
_FREQUENCIES = ("VAF", "TVAF", "AF", "AN")
_REMEDY = (
    "Annotate it with Ensembl's VEP (--hgvs --symbol --mane) or SnpEff, or give a table, such as a MAF or "
    "ANNOVAR's multianno.txt"
)
Call = dict[str, str]
"""A sample's fields in a row."""


def recognises(head: str) -> bool:
    return head.lstrip().lower().startswith(("##fileformat=vcf", "#chrom\t"))


def read_vcf(source: Source, sample: str | None) -> LaboratoryReport:
    import vcfpy

    lines = (entry for entry in enumerate(source.lines(), 1) if entry[1].strip())
    tally, keys, number, header = RowTally(), set[str](), 1, io.StringIO()
    # vcfpy warns of every field that the header leaves out, and fails on a damaged line in many ways.
    with warnings.catch_warnings(action="ignore"):
        try:
            for number, line in lines:  # noqa: B007  (the error names it)
                header.write(f"{line}\n")
                if not line.startswith("##"):
                    break
            header.seek(0)
            reader: Any = vcfpy.Reader.from_stream(header)  # type: ignore[arg-type]
            layouts = {key: layout for key in _KEYS if (layout := layout_of(reader.header, key))}
            tumour, normal = tumour_and_normal(source.name, reader.header, sample)
            names = reader.header.samples.names
            columns = {name: 9 + names.index(name) for name in (tumour, normal) if name}
            # Typing the samples' fields would take a quarter of the time, so they stay text.
            parser = vcfpy.parser.RecordParser(reader.header, vcfpy.SamplesInfos([]))
            for number, line in lines:
                cells = line.rstrip().split("\t")
                if len(cells) != 8 + (len(names) and len(names) + 1):
                    raise ValueError
                key = next((key for key in layouts if f"{key}=" in cells[7]), None)
                keys |= {key} if key else set()
                # Most rows of an exome change no protein, and a look at the text spares parsing them.
                if not key or (key != "EFF" and not any(word in cells[7] for word in RESULT_WORDS)):
                    tally.left_aside[NO_PROTEIN_CHANGE if key else "without annotation"] += 1
                    continue
                info = dict(each.partition("=")[::2] for each in cells[7].split(";"))
                entries = annotations_in(info[key], layouts[key][0], key)
                cells[7] = ";".join(f"{name}={info[name]}" for name in _FREQUENCIES if name in info) or "."
                record = parser.parse_line("\t".join(cells[:8]))
                calls = {
                    name: dict(zip(cells[8].split(":"), cells[at].split(":"), strict=False))
                    for name, at in columns.items()
                }
                place = f"VCF, line {number}"
                tally.add(
                    list(_readings(record, entries, calls.get(tumour or ""), calls.get(normal or ""), place)),
                    place,
                )
        except (vcfpy.exceptions.VCFPyException, ValueError, LookupError, TypeError, AssertionError) as error:
            raise source.error(
                "this line is not valid VCF", "Export or copy the file again", number
            ) from error
    if not keys and tally.left_aside:
        raise source.error(
            "this VCF has no annotation by VEP or SnpEff, so it names no protein change", _REMEDY
        )
    tools = " and ".join(sorted({"SnpEff" if layouts[key][1] else "VEP" for key in keys}))
    return tally.report("VCF", f"VCF annotated by {tools}" if tools else "VCF without variants")


def _readings(
    record: Any, annotations: list[Annotation], tumour: Call | None, normal: Call | None, place: str
) -> Iterator[Interpretation]:
    for number in range(1, len(record.ALT) + 1):
        own = (
            annotations
            if len(record.ALT) == 1
            else [each for each in annotations if _is_of_allele(each, record, number)]
        )
        in_normal = normal is not None and carries(normal, record, number)
        if tumour is not None and carries(tumour, record, number) is False:
            yield Interpretation(
                note="only in the normal sample" if in_normal else "not called in this sample"
            )
        elif not (chosen := on_main_transcript(own)):
            is_changing = any(CHANGES_PROTEIN.search(each.consequence) for each in own)
            yield Interpretation(note="changes only a minor transcript" if is_changing else NO_PROTEIN_CHANGE)
        else:
            call = tumour or {}
            frequency = allele_frequency(call, record, number)
            is_filtered = {*record.FILTER, *call.get("FT", "").split(";")} - {"PASS", "", "."}
            population = number_in(chosen.population) if chosen.population else None
            called: dict[str, Any] = {
                "status": "absent" if frequency == 0 else "filtered" if is_filtered else "present",
                "germline": bool(in_normal),
                "allele_frequency": frequency or None,
                "population_frequency": population,
                "line": place,
            }
            yield _change(chosen, record, number, called)


def _change(annotation: Annotation, record: Any, number: int, called: dict[str, Any]) -> Interpretation:
    protein, dna = annotation.protein.rpartition(":")[2], annotation.dna.rpartition(":")[2]
    plain = plain_substitution(gene_in_column(annotation.symbol) or "", protein, dna)
    if plain and plain.form == "substitution" and not plain.written:  # a fast path for most rows
        return Interpretation([Alteration(variant=plain, **called)])
    reading = read_statement(_statement(annotation, record, number), in_file=True)
    return replace(reading, alterations=[replace(each, **called) for each in reading.alterations])


def _is_of_allele(annotation: Annotation, record: Any, number: int) -> bool:
    """VEP drops the base that an indel's alleles share; SnpEff keeps it."""
    if annotation.allele_number:
        return annotation.allele_number == str(number)
    alleles = [each.serialize() for each in record.ALT]
    if annotation.allele not in alleles or (
        all(each[0] == record.REF[0] for each in alleles) and not annotation.dna.startswith(("c.", "n."))
    ):
        alleles = [each[1:] or "-" for each in alleles]
    return annotation.allele in ("", alleles[number - 1])


def _statement(annotation: Annotation, record: Any, number: int) -> Statement:
    name = annotation.symbol or annotation.gene_id
    if "gene_fusion" in annotation.consequence and len(genes := name.split("&")) == 2:
        # SnpEff lists the two by their place in the genome, and the grammar puts the driver on its side.
        return Statement(Token("fusion", unordered_pair(*genes)))
    gene = gene_in_column(name) or name
    if "transcript_ablation" in annotation.consequence:
        doubt = Token("flag", "the file does not say whether one copy is lost or both")
        return Statement(Token("gene", gene, gene), [Token("kind", "shallow deletion"), doubt])
    protein = unquote(annotation.protein).rpartition(":")[2] or protein_from_columns(
        annotation.amino_acids, annotation.codon
    )
    tokens = [token for token in tokens_of(annotation.consequence.replace("&", " ")) if token.kind == "kind"]
    if "splice_region" in annotation.consequence and not CHANGING & {token.value for token in tokens}:
        tokens.append(Token("kind", "noncoding"))
    changes = {"protein": protein, "dna": annotation.dna.rpartition(":")[2]}
    if gene == "TERT" and not protein:
        changes["genomic"] = f"{record.CHROM}:g.{record.POS}{record.REF}>{record.ALT[number - 1].serialize()}"
    tokens += [Token(kind, change, change) for kind, change in changes.items() if change]
    return Statement(Token("gene", gene, gene), tokens)
