"""VCF files that VEP or SnpEff annotated."""

import io
import re
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

from evitier.formats.source import Source
from evitier.laboratory import mane
from evitier.laboratory.changes import protein_from_columns
from evitier.laboratory.classes import CHANGING
from evitier.laboratory.genes import gene_in_column
from evitier.laboratory.genotypes import allele_frequency, carries, tumour_and_normal
from evitier.laboratory.reading import NO_PROTEIN_CHANGE, Interpretation
from evitier.laboratory.report import LaboratoryReport
from evitier.laboratory.results import read_statement
from evitier.laboratory.statement import Statement
from evitier.laboratory.tally import RowTally
from evitier.laboratory.tokens import Token, number_in, tokens_of

_SNPEFF = (
    "Allele|Annotation|Impact|Gene_Name|Gene_ID|Feature_Type|Feature_ID|Transcript_BioType|Rank|HGVS.c|HGVS.p"
)
_KEYS = ("CSQ", "ANN", "vep")
_READ = tuple(f"{key}=" for key in (*_KEYS, "VAF", "TVAF", "AF", "AN"))
_CONSEQUENCES = """missense frameshift inframe stop_gained stop_lost start_lost splice_acceptor_variant
    splice_donor_variant protein_altering initiator_codon exon_loss gene_fusion transcript_ablation
    transcript_amplification""".split()
_CHANGING = re.compile("|".join(_CONSEQUENCES))
# A splice region of MET and the promoter of TERT drive without changing a codon.
_NONCODING_DRIVERS = ("MET", "TERT")
_OF_NOTE = (*_CONSEQUENCES, *(f"|{gene}|" for gene in _NONCODING_DRIVERS))
_REMEDY = (
    "Annotate it with Ensembl's VEP (--hgvs --symbol --mane) or SnpEff, or ask the laboratory for its table"
)


class Annotation(NamedTuple):
    """What a variant does to one transcript."""

    allele: str
    allele_number: str
    consequence: str
    symbol: str
    gene_id: str
    transcript: str
    biotype: str
    exon: str
    dna: str
    protein: str
    amino_acids: str
    codon: str
    mane: str
    canonical: str
    population: str


_FIELDS = {
    "allele": ["allele"],
    "allele_number": ["allele_num"],
    "consequence": ["consequence", "annotation"],
    "symbol": ["symbol", "gene_name"],
    "gene_id": ["gene", "gene_id"],
    "transcript": ["feature", "feature_id"],
    "biotype": ["biotype", "transcript_biotype"],
    "exon": ["exon"],
    "dna": ["hgvsc", "hgvs.c"],
    "protein": ["hgvsp", "hgvs.p"],
    "amino_acids": ["amino_acids"],
    "codon": ["protein_position", "aa.pos / aa.length"],
    "mane": ["mane_select", "mane"],
    "canonical": ["canonical", "pick"],
    "population": ["gnomade_af", "gnomad_af", "gnomadg_af", "max_af", "exac_af"],
}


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
            layouts = {key: layout for key in _KEYS if (layout := _layout(reader.header, key))}
            tumour, normal = tumour_and_normal(source.name, reader.header, sample)
            reader.header.samples.parsed_samples = {tumour, normal}
            for number, line in lines:
                cells = line.rstrip().split("\t")
                if len(cells) != 8 + (len(names := reader.header.samples.names) and len(names) + 1):
                    raise ValueError
                key = next((key for key in layouts if f"{key}=" in cells[7]), None)
                keys |= {key} if key else set()
                # Most rows of an exome change no protein, and a look at the text spares parsing them.
                if not key or not any(word in cells[7] for word in _OF_NOTE):
                    tally.left_aside[NO_PROTEIN_CHANGE if key else "without annotation"] += 1
                    continue
                cells[7] = ";".join(each for each in cells[7].split(";") if each.startswith(_READ))
                record = reader.parser.parse_line("\t".join(cells))
                entries = _annotations(record.INFO[key], layouts[key][0])
                tally.add(list(_readings(record, entries, tumour, normal)), f"VCF, line {number}")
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


def _layout(header: Any, key: str) -> tuple[list[int], bool] | None:
    """Where each field of `Annotation` stands in an entry of an INFO key, and whether SnpEff wrote it."""
    described = header.get_info_field_info(key).description or ""
    listed = described.rpartition(":")[2] if "|" in described else _SNPEFF * (key == "ANN")
    names = [name.strip(" '\"").lower() for name in listed.split("|")]
    places = [
        next((names.index(name) for name in _FIELDS[field] if name in names), -1)
        for field in Annotation._fields
    ]
    return (places, "annotation" in names) if listed else None


def _annotations(entries: Any, places: list[int]) -> list[Annotation]:
    # A header may declare one entry, or none at all.
    entries = entries.split(",") if isinstance(entries, str) else entries
    last = max(places)
    rows = (entry.split("|", last + 1)[: last + 1] + [""] * (last + 1) for entry in entries if entry)
    return [Annotation._make([row[place] for place in places]) for row in rows]


def _readings(
    record: Any, annotations: list[Annotation], tumour: str | None, normal: str | None
) -> Iterator[Interpretation]:
    calls = {call.sample: call.data for call in record.calls or () if call.sample in (tumour, normal)}
    for number in range(1, len(record.ALT) + 1):
        own = (
            annotations
            if len(record.ALT) == 1
            else [each for each in annotations if _is_of_allele(each, record, number)]
        )
        in_normal = normal is not None and carries(calls[normal], record, number)
        if tumour is not None and carries(calls[tumour], record, number) is False:
            yield Interpretation(
                note="only in the normal sample" if in_normal else "not called in this sample"
            )
        elif not (chosen := _on_main_transcript(own)):
            is_changing = any(_CHANGING.search(each.consequence) for each in own)
            yield Interpretation(note="changes only a minor transcript" if is_changing else NO_PROTEIN_CHANGE)
        else:
            statement = _statement(chosen, record, number)
            call = calls[tumour] if tumour else {}
            if (frequency := allele_frequency(call, record, number)) is not None:
                statement.tokens.append(Token("measure", "frequency", number=frequency))
            if {*record.FILTER, *(call.get("FT") or ())} - {"PASS"}:
                statement.tokens.append(Token("result", "filtered"))
            if in_normal:
                statement.tokens.append(Token("origin", "germline"))
            yield read_statement(statement, in_file=True)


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


def _on_main_transcript(annotations: list[Annotation]) -> Annotation | None:
    """The annotation on the main transcript of the gene that the variant changes."""
    main: dict[str, Annotation] = {}
    for each in sorted(annotations, key=_rank, reverse=True) if len(annotations) > 1 else annotations:
        main.setdefault(each.symbol or each.gene_id, each)
    changed = [each for each in main.values() if _CHANGING.search(each.consequence)]
    return next(iter(changed or [main[gene] for gene in _NONCODING_DRIVERS if gene in main]), None)


def _rank(annotation: Annotation) -> tuple[bool, bool, bool, bool, float]:
    """Without a mark of MANE or Ensembl, a changed protein goes first, and then the longest."""
    return (
        bool(annotation.mane) or mane.is_select(annotation.transcript),
        annotation.canonical in ("YES", "1"),
        annotation.biotype in ("protein_coding", "Coding", ""),
        bool(_CHANGING.search(annotation.consequence)),
        int(length) if (length := annotation.codon.partition("/")[2]).isdecimal() else 0,
    )


def _statement(annotation: Annotation, record: Any, number: int) -> Statement:
    name = annotation.symbol or annotation.gene_id
    gene = gene_in_column(name) or name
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
    if annotation.population and (population := number_in(annotation.population)) is not None:
        tokens.append(Token("measure", "population", number=population))
    return Statement(Token("gene", gene, gene), tokens)
