"""Fictional tables in the layouts of the knowledge bases."""

TOPOGRAPH = ("Tier", "Biomarker", "Alteration", "Tumour Type", "Drugs", "Comments", "Evidence")
HOTSPOTS = ("Hugo_Symbol", "Residue", "Variant_Amino_Acid")


def tsv(header, *rows):
    return "".join("\t".join(row) + "\n" for row in (header, *rows))


def topograph_row(
    tier="2",
    biomarker="BRAF",
    alteration="V600E",
    disease="Melanoma",
    drugs="Examplinib",
    comment="A fictional trial.",
    evidence="90000001",
):
    return tier, biomarker, alteration, disease, drugs, comment, evidence


def topograph_text(count=1):
    return tsv(TOPOGRAPH, *(topograph_row(evidence=str(90_000_001 + each)) for each in range(count)))


def hotspots_text():
    return tsv(HOTSPOTS, ("BRAF", "V600", "K:3|E:40"))


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path
