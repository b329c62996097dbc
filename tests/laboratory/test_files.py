import gzip
import io

import openpyxl
import pytest
from support.laboratory import csq, read, row, said, vcf

from evitier import laboratory
from evitier.errors import InputError, UsageError
from evitier.laboratory import inputs
from evitier.laboratory.oncogenicity import judge

KRAS, TP53 = csq("KRAS", "ENSP1.1:p.Gly12Cys"), csq("TP53", "p.Arg273His")
MAF = """#version 2.4
Hugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode\tHGVSp_Short\tt_ref_count\tt_alt_count\tFILTER
BRAF\tMissense_Mutation\tA-1\tp.V600E\t75\t25\tPASS
EGFR\tSilent\tA-1\tp.Q787=\t50\t50\tPASS
NRAS\tMissense_Mutation\tA-1\tp.Q61K\t98\t2\tweak_evidence
KRAS\tMissense_Mutation\tB-2\tp.G12D\t60\t40\tPASS
"""


def file(content, sample=None):
    data = content if isinstance(content, bytes) else content.encode()
    return laboratory.read_file(io.BytesIO(data), sample, "given")


def test_a_vcf_counts_its_rows_and_keeps_filtered_calls_apart():
    silent = csq("EGFR", "p.Gln787%3D", "synonymous_variant")
    report = file(gzip.compress(vcf(row(KRAS), row(TP53, filter="weak"), row(silent)).encode()))
    assert said(report) == ["KRAS G12C", "filtered TP53 R273H"]
    (summary,) = report.files
    assert (summary.description, summary.rows, summary.rows_read) == ("VCF annotated by VEP", 3, 1)
    assert summary.left_aside == {"filtered by the caller": 1, "changes no protein": 1}


def test_one_variant_is_one_alteration_on_the_main_transcript():
    minor = csq("BAP1", "p.Lys382Glu", transcript="ENST00000296288", canonical="YES")
    mane = csq("BAP1", "p.Lys400Glu", transcript="ENST00000460680.6", canonical="", af="0.02")
    (found,) = file(vcf(row(minor, mane))).alterations
    assert (found.name, found.population_frequency) == ("BAP1 K400E", 0.02)
    only_minor = file(vcf(row(csq("TP53", "p.Pro8Leu", canonical=""), csq("TP53", "", "intron_variant"))))
    assert only_minor.files[0].left_aside == {"changes only a minor transcript": 1}


def test_snpeffs_current_and_old_fields():
    current = (
        "ANN=T|missense_variant|MODERATE|KRAS|E1|transcript|NM_004985.5|protein_coding|2/5|c.34G>T|p.Gly12Cys"
    )
    old = "EFF=INTRON(MODIFIER|||||MTOR|||T1|),"
    old += "NON_SYNONYMOUS_CODING(MODERATE|MISSENSE|cAa/cGa|Q61R|189|NRAS|||T2|3)"
    report = file(vcf(*(f"1\t9\t.\tA\tT\t.\tPASS\t{info}" for info in (current, old))))
    assert (said(report), report.files[0].description) == (
        ["KRAS G12C", "NRAS Q61R"],
        "VCF annotated by SnpEff",
    )


def test_drivers_outside_a_codon_are_kept():
    met = csq("MET", "", "splice_region_variant&intron_variant", dna="ENST00000397752.8:c.3028+3A>T")
    deep = csq("MET", "", "intron_variant", dna="c.1200+95A>T")
    tert = row(csq("TERT", "", "upstream_gene_variant", "A"), ref="G", alt="A").replace(
        "7\t1000", "chr5\t1295228"
    )
    assert said(file(vcf(row(met), row(deep), tert))) == ["MET c.3028+3A>T", "TERT C228T"]


@pytest.mark.parametrize(
    ("samples", "header"),
    [(["NORMAL", "TUMOR"], ""), (["p7-N", "p7-T"], ""), (["x", "y"], "##normal_sample=x")],
)
def test_the_normals_calls_are_not_the_tumours(samples, header):
    rows = (
        row(KRAS, calls=["0/0:50,0", "0/1:30,10"]),
        row(TP53, calls=["0/1:25,25", "0/0:40,0"]),
        row(csq("BRCA2", "p.Trp31Ter", "stop_gained"), calls=["0/1:25,25", "1/1:2,48"]),
    )
    report = file(vcf(*rows, samples=samples, header=header))
    found = [(each.name, each.allele_frequency, each.germline) for each in report.alterations]
    assert found == [("KRAS G12C", 0.25, False), ("BRCA2 W31*", 0.96, True)]
    assert report.files[0].left_aside == {"only in the normal sample": 1}


def test_each_allele_of_a_row_has_its_own_annotation():
    both = row(csq("KRAS", "p.Gly12Val", allele="C"), KRAS, alt="C,T", calls=["0/2:60,0,40"])
    (found,) = file(vcf(both, samples=["one"])).alterations
    assert (found.name, found.allele_frequency) == ("KRAS G12C", 0.4)


@pytest.mark.parametrize(
    ("content", "sample", "expected"),
    [
        (MAF, "B-2", ["KRAS G12D"]),
        (vcf(row(KRAS, calls=["0/0", "0/1"]), samples=["A-1", "B-2"]), "b-2", ["KRAS G12C"]),
        ("Hugo_Symbol\tA-1\tB-2\nERBB2\t2\t0\nPTEN\t0\t-2\n", "B-2", ["PTEN Deletion"]),
    ],
)
def test_a_file_of_several_patients_needs_a_sample(content, sample, expected):
    with pytest.raises(InputError, match=r"2 samples \(A-1, B-2\).*--sample"):
        file(content)
    assert said(file(content, sample)) == expected
    assert "B-2" not in repr(file(content, sample))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: text.replace("\t", ";").replace("\n", "\r\n").encode("utf-16"),
        lambda text: "Variant export,,\n\n" + text.replace("\t", ",").replace("Hugo_Symbol", "HUGO SYMBOL"),
        lambda text: text.replace("\n", "\r"),
    ],
)
def test_a_table_however_it_was_saved(saved):
    report = file(saved(MAF), "A-1")
    assert said(report) == ["BRAF V600E", "filtered NRAS Q61K"]
    assert report.alterations[0].allele_frequency == 0.25


def test_a_workbook_of_several_sheets():
    book, data = openpyxl.Workbook(), io.BytesIO()
    for cells in (
        ["Patient name", "Vesna Quillfeather"],
        [],
        ["Gene", "Protein change", "VAF"],
        ["KRAS", "G12C", 0.31],
    ):
        book.active.append(cells)
    second = book.create_sheet("Quillfeather")
    for cells in (["Variants of unknown significance"], ["Gene", "Protein change"], ["ATM", "R337C"]):
        second.append(cells)
    book.save(data)
    report = file(data.getvalue())
    assert said(report) == ["KRAS G12C", "ATM R337C (uncertain)"]
    assert "Quillfeather" not in repr(report)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "#gene1\tgene2\tconfidence\nCD74\tROS1\thigh\nMYB\tALK(8100)\tlow",
            ["CD74::ROS1 Fusion", "v::MYB Fusion"],
        ),
        (
            "#FusionName\tLeftGene\tRightGene\nETV6--NTRK3\tETV6^ENSG1.1\tNTRK3^ENSG2.1",
            ["ETV6::NTRK3 Fusion"],
        ),
        ("gene\tcn\nMYC\t14\nGBAP1\t0\nEGFR\t2", ["MYC Amplification", "GBAP1 Deletion"]),
        (
            "Gene.refGene\tExonicFunc.refGene\tAAChange.refGene\n"
            "KIT\tnonsynonymous SNV\tKIT:NM_001093772:exon17:c.A2435T:p.D812V,"
            "KIT:NM_000222:exon17:c.A2447T:p.D816V",
            ["KIT D816V"],
        ),
        (
            "SYMBOL\tLocation\tFeature\tAmino_acids\tProtein_position\n"
            "KIT\t4:100\tENST00000412167\tD/V\t812\nKIT\t4:100\tENST00000288135\tD/V\t816",
            ["KIT D816V"],
        ),
        (
            "[Analysis Details]\t\nPair ID\tX-99\n[MSI]\t\nUsable MSI Sites\t120\n"
            "Total MSI Sites Unstable\t3\n"
            "Percent Unstable MSI Sites\t2.5\n[Gene Amplifications]\t\nGene\tFold Change\nNA\t\n"
            "[Fusions]\t\nGene Pair\tBreakpoint 1\nKIF5B-RET\tchr10:1000\n[Small Variants]\t\n"
            "Gene\tAllele Frequency\tP-Dot Notation\tConsequence(s)\n\t0.5\t\tintergenic_variant\n"
            "NRAS\t0.2\tNP_002515.1:p.(Gln61Arg)\tmissense_variant",
            ["MSI Stable", "KIF5B::RET Fusion", "NRAS Q61R"],
        ),
    ],
)
def test_tools_tables(content, expected):
    assert said(file(content)) == expected


def table(*rows):
    return file("\n".join(row.replace("|", "\t") for row in rows))


@pytest.mark.parametrize(
    ("names", "cells", "expected"),
    [
        ("AF", "0.3", (0.3, None)),
        ("AF|AFR_AF", "0.002|0", (None, 0.002)),
        ("AF|t_ref_count|t_alt_count", "0|70|30", (0.3, None)),
    ],
)
def test_af_is_the_tumours_only_where_no_annotator_wrote_it(names, cells, expected):
    (found,) = table(f"Hugo_Symbol|HGVSp_Short|{names}", f"KRAS|p.G12D|{cells}").alterations
    assert (found.status, found.allele_frequency, found.population_frequency) == ("present", *expected)


def test_a_mafs_placeholders_promoter_and_rows_without_a_change():
    report = table(
        "Hugo_Symbol|Start_Position|Reference_Allele|Tumor_Seq_Allele2|Variant_Classification|Protein_Change|FILTER",
        "BRAF|1|A|T|Missense_Mutation|p.V600E|__UNKNOWN__",
        "TERT|1295113|G|A|5'Flank||",
        "PTEN|2|CAA|-|In_Frame_Del||",
        "EGFR|3|A|T|Missense_Mutation||",
    )
    assert said(report) == ["BRAF V600E", "TERT C228T", "PTEN In-frame Change", "EGFR Missense Mutation"]
    assert [each.is_driver for each in judge(report.alterations)] == [True, True, False, False]


def test_annovars_unnamed_columns():
    call = "0.25|.|99|7|1|.|G|A|.|{}|DP=99|GT:AD|0/1:70,30"
    report = table(
        "Chr|Func.refGene|Gene.refGene|GeneDetail.refGene|AAChange.refGene|Otherinfo",
        f"7|splicing|MET|NM_001127500:exon14:c.3082+1G>A;NM_000245:exon14:c.3028+1G>A|.|{call.format('PASS')}",
        f"1|exonic|CSDE1;NRAS|.|NRAS:NM_002524:exon3:c.A182G:p.Q61R|{call.format('weak')}",
    )
    assert said(report) == ["MET c.3028+1G>A", "filtered NRAS Q61R"]
    assert report.alterations[0].allele_frequency == 0.3
    assert said(table("line9|nonsynonymous SNV|BRAF:NM_004333:exon15:c.T1799A:p.V600E,|7|1")) == [
        "BRAF V600E"
    ]


def test_a_fusion_drives_only_if_one_of_its_transcripts_is_in_frame():
    rows = (
        "TPM3|NTRK1|out-of-frame",
        "EML4|ALK|out-of-frame",
        "EML4|ALK|in-frame",
        "IGH@|CRLF2|out-of-frame",
    )
    report = table(
        "Gene_1_symbol(5end_fusion_partner)|Gene_2_symbol(3end_fusion_partner)|Predicted_effect", *rows
    )
    found = {each.name: each.is_driver for each in judge(report.alterations)}
    assert found == {"TPM3::NTRK1 Fusion": False, "EML4::ALK Fusion": True, "IGH::CRLF2 Fusion": True}


def test_a_spreadsheets_line_break_total_row_and_calls():
    saved = 'Gene,Comment,Protein,Class\nATM,"seen twice;\nreview",R337C,VUS\nKRAS,,G12C,'
    assert said(file(saved)) == ["ATM R337C (uncertain)", "KRAS G12C"]
    assert said(table("gene|cn", "MYC|14", "Total|14")) == ["MYC Amplification"]
    assert said(table("Cytoband|Gene Symbol|S1", "|MYC|2.0", "|PTEN|−2")) == [
        "MYC Amplification",
        "PTEN Deletion",
    ]


def test_copy_numbers_beside_other_columns():
    assert said(table("gene|driver|minCopyNumber", "BRAF|MUTATION|6.2", "MYC|AMP|31")) == [
        *("BRAF Mutation", "MYC Amplification")
    ]
    assert said(table("gene|log2", "MTAP,CDKN2A,CDKN2A|-4", "-|0")) == ["MTAP Deletion", "CDKN2A Deletion"]
    assert said(table("gene|gene_start|gene_end|tcn", "ERBB2|100|900|14")) == ["ERBB2 Amplification"]


def test_foundation_xml_gives_its_results_and_nothing_of_the_patient():
    report = file(
        """<?xml version="1.0"?><report><FullName>Quillfeather, Vesna</FullName>
        <variant-report specimen="Q-77">
        <short-variant gene="TP53" protein-effect="splice site 376-1G&gt;A"
            cds-effect="376-1G&gt;A" status="likely"/>
        <copy-number-alteration gene="CDKN2A" type="loss" copy-number="0" status="known"/>
        <rearrangement targeted-gene="ALK" other-gene="EML4" type="fusion" status="known"/>
        <rearrangement targeted-gene="NF1" other-gene="N/A" type="truncation" status="unknown"/>
        <microsatellite-instability status="unknown"/><tumor-mutation-burden score="12.6" status="high"/>
        </variant-report></report>"""
    )
    assert said(report) == [
        *("TP53 c.376-1G>A", "CDKN2A Deletion", "EML4::ALK Fusion", "NF1 Truncating Mutation (uncertain)"),
        *("unassessed MSI High", "TMB High"),
    ]
    assert "Quillfeather" not in repr(report)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (vcf("7\t1\t.\tA\tT\t.\tPASS\tDP=9"), "no annotation.*VEP"),
        (vcf(row(KRAS), "7\tx\t.\tA", row(KRAS)), "line 5: this line is not valid VCF"),
        (vcf(row(KRAS), row(KRAS)[:9]), "line 5: this line is not valid VCF"),
        ('{"resourceType": "Bundle"}', "FHIR"),
        ('{"id": "1", "metaData": {"phenopacketSchemaVersion": "2.0"}}', "Phenopacket"),
        ("chromosome\tstart\tend\tgene\tdepth\tlog2\tweight\n", "table of bins.*genemetrics"),
        ("Gene Symbol\tCytoband\tS1\nERBB2\t17q12\t3.657", "not copy-number calls"),
        ("%PDF-1.7", "a PDF.*paste"),
        ("<variant-report><short-variant", "damaged or cut short"),
        ("<other/>", "not FoundationOne's"),
        ("", "empty"),
        ("Dear colleague,\nthank you.", "no result"),
        (gzip.compress(MAF.encode())[:-20], "cut short"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(content, message):
    with pytest.raises(InputError, match=f"^given.*{message}"):
        file(content)


def test_a_file_past_the_limit_is_refused_before_its_rows_are_read():
    with pytest.raises(InputError, match="past the limit"):
        file(vcf("not a row") + "\n" * inputs.MOST_ROWS)


def test_a_pasted_file_is_read_as_that_file():
    assert read(vcf(row(KRAS))) == ["KRAS G12C"]
    with pytest.raises(UsageError, match="FHIR"):
        read('{"resourceType": "Observation"}')
