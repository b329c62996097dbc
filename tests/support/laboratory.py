"""Fictional laboratories' files, and a short way to say what was read."""

from evitier import laboratory

CSQ = "Allele|Consequence|SYMBOL|Feature|BIOTYPE|HGVSc|HGVSp|CANONICAL|gnomADe_AF"
MARKS = {"present": "", "absent": "no ", "not assessed": "unassessed ", "filtered": "filtered "}


def said(report):
    """Its results as `no KRAS G12C` or `ATM R337C (uncertain)`, then `?` for each question."""
    results = [
        f"{MARKS[each.status]}{each.name}{' (uncertain)' * (each.reported_class == 'uncertain')}"
        for each in report.alterations
    ]
    return results + ["?"] * len(report.questions)


def read(*texts):
    return said(laboratory.read_text(texts))


def csq(
    gene, protein, consequence="missense_variant", allele="T", transcript="", canonical="YES", dna="", af=""
):
    return f"{allele}|{consequence}|{gene}|{transcript}|protein_coding|{dna}|{protein}|{canonical}|{af}"


def row(*entries, calls=(), ref="A", alt="T", filter="PASS", format="GT:AD"):
    cells = ["7", "1000", ".", ref, alt, ".", filter, f"CSQ={','.join(entries)}"]
    return "\t".join(cells + [format, *calls] * bool(calls))


def vcf(*rows, samples=(), header=""):
    columns = ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO"] + ["FORMAT", *samples] * bool(
        samples
    )
    described = f'##INFO=<ID=CSQ,Number=.,Type=String,Description="From Ensembl VEP. Format: {CSQ}">'
    return (
        "\n".join(filter(None, ["##fileformat=VCFv4.2", described, header, "\t".join(columns), *rows])) + "\n"
    )
