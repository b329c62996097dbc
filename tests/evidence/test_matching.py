import re

import pytest

from evitier.evidence.alteration import Alteration
from evitier.evidence.profile_matching import Panel
from evitier.knowledge.civic.table import read_evidence
from evitier.lexicon.variants import parse
from evitier.lexicon.variants.regions import exons_of


def matched(profile, *variants):
    panel = Panel([Alteration(variant=parse(each)) for each in variants], lambda *_: True)
    return next(iter(panel.matches(profile)), None)


@pytest.mark.parametrize(
    ("own", "cited", "closeness"),
    [
        ("BRAF p.Val600Glu", "BRAF V600E", "variant"),
        ("BRAF V600E", "BRAF V600", "codon"),
        ("BRAF V600E", "BRAF Exon 15 Mutation", "exon"),
        ("BRAF V600E", "BRAF Mutation", "gene"),
        ("BRAF V600E", "BRAF V600K", None),
        ("BRAF V600E", "BRAF Non-V600", None),
        ("BRAF G469A", "BRAF Non-V600", "gene"),
        ("BRAF V600E", "BRAF Amplification", None),
        ("BRAF V600E", "BRAF Wildtype", None),
        ("BRAF V600E", "v::BRAF Fusion", None),
        ("BRAF V600E", "KRAS Mutation", None),
        ("HER2 amp", "ERBB2 Mutation", None),
        ("ERBB2 mutation", "ERBB2 Amplification", None),
        ("HER2 S310Y", "ERBB2 S310F/Y", "variant"),
        ("HER2 S310A", "ERBB2 S310F/Y", None),
        ("HER2 L755S", "ERBB2 Kinase Domain Mutation", "gene"),
        ("HER2 S310F", "ERBB2 Kinase Domain Mutation", None),
        ("HER2 Y772_A775dup", "ERBB2 Exon 20 Insertion", "exon"),
        ("EGFR p.E746_A750del", "EGFR Exon 19 Deletion", "exon"),
        ("EGFR L747_P753delinsS", "EGFR Exon 19 Deletion", "exon"),
        ("EGFR L747S", "EGFR Exon 19 Deletion", None),
        ("EGFR L747_P753del", "EGFR L747", None),
        ("EGFR E746_A750del", "EGFR L747_P753delinsS", None),
        ("EGFR T790M", "EGFR Exon 20 Insertion", None),
        ("EGFR D770delinsGY", "EGFR Exon 20 Insertion", "exon"),
        ("EGFR Q787Q", "EGFR Mutation", None),
        ("EGFR G719A", "EGFR Rare Exon 18-21 Mutation", "gene"),
        ("EGFR L858R", "EGFR Rare Exon 18-21 Mutation", None),
        ("EGFR ex19del", "EGFR Rare Mutation", None),
        ("KIT A829P", "KIT Exon 18 Mutation", "exon"),
        ("KIT A829P", "KIT Exon 17 Mutation", None),
        ("KIT W557_K558del", "KIT Exon 11 Mutation", "exon"),
        ("PDGFRA D842V", "PDGFRA Exon 18 Mutation", "exon"),
        ("PIK3CA H1047R", "PIK3CA Exon 20 Mutation", "exon"),
        ("MET c.3028+1G>A", "MET Exon 14 Skipping Mutation", "exon"),
        ("KRAS G12D", "RAS Mutation", "gene"),
        ("KRAS wild type", "RAS Wildtype", None),
        ("KRAS wild type", "KRAS Mutation", None),
        ("BRCA1 E23fs", "BRCA1 Loss-of-function", "gene"),
        ("BRCA1 E23fs", "BRCA1 Activating Mutation", None),
        ("FLT3 D835Y", "FLT3 ITD", None),
        ("FLT3 ITD", "FLT3 TKD Mutation", None),
        ("EML4-ALK", "v::ALK Fusion", "gene"),
        ("KIF5B-ALK", "EML4::ALK Fusion", None),
        ("ALK G1202R", "v::ALK Fusion", None),
        ("MSI-H", "MSI High", "variant"),
        ("MSS", "MSI High", None),
    ],
)
def test_a_variant_matches_itself_its_codon_its_exon_and_its_class(own, cited, closeness):
    match = matched(cited, own)
    assert (match and match.closeness) == closeness


@pytest.mark.parametrize(
    ("own", "cited", "loose", "narrower"),
    [
        ("EGFR L858R", "EGFR Mutation", True, False),
        ("EGFR S768I", "EGFR Exon 20 Mutation", True, False),
        ("BRCA1 E23fs", "BRCA1 Mutation", False, False),
        ("EML4-ALK", "v::ALK Fusion", False, False),
        ("ALK fusion", "EML4::ALK Fusion", False, True),
        ("EGFR ex19del", "EGFR E746_A750del", False, True),
        ("ERBB2 mutation", "ERBB2 L755S", True, True),
    ],
)
def test_a_class_whose_changes_differ_is_a_loose_match(own, cited, loose, narrower):
    match = matched(cited, own)
    assert (match.loose, match.narrower) == (loose, narrower)


@pytest.mark.parametrize(
    ("profile", "variants", "expected"),
    [
        ("EGFR L858R AND EGFR T790M", ["EGFR T790M"], None),
        ("EGFR L858R AND EGFR T790M", ["EGFR T790M", "EGFR L858R"], ("EGFR L858R", "EGFR T790M")),
        ("EGFR L858R AND EGFR T790M", ["EGFR mutation"], None),
        ("EGFR L858R OR EGFR G719", ["EGFR G719S", "TP53 R175H"], ("EGFR G719S",)),
        ("MET Amplification AND NOT KRAS Mutation", ["MET amp"], ("MET Amplification",)),
        ("MET Amplification AND NOT KRAS Mutation", ["MET amp", "KRAS G12D"], None),
        ("NOT KIT D816V", ["KIT D816V"], None),
        ("NOT KIT D816V", ["BRAF V600E"], None),
        ("BRAF Amplification AND ( BRAF V600E OR BRAF V600K )", ["BRAF V600K"], None),
        ("NF1 Loss OR BRAF Amplification AND BRAF V600K", ["NF1 loss"], ("NF1 Loss",)),
        ("NF1 Loss AND NOT ( KRAS G12 OR KRAS G13 )", ["NF1 loss", "KRAS G13D"], None),
        ("VHL R167Q (c.500G>A) OR VHL Loss", ["VHL R167Q"], ("VHL R167Q",)),
        ("BRAF V600E AND Something Unknown", ["BRAF V600E"], None),
        ("BRAF V600E AND", ["BRAF V600E"], None),
        ("( " * 500 + "BRAF V600E", ["BRAF V600E"], None),
    ],
    ids=lambda value: str(value)[:40],
)
def test_and_or_and_not_are_honoured(profile, variants, expected):
    match = matched(profile, *variants)
    assert (match and tuple(each.name for each in match.alterations)) == expected


def test_exon_bounds_agree_with_the_curators_statements(real_data):
    agreeing, disagreeing = 0, set()
    for item in read_evidence(real_data / "civic/evidence.tsv"):
        variant = parse(item.profile)
        if not (variant and variant.change and variant.gene in ("EGFR", "KIT", "PDGFRA", "ERBB2")):
            continue
        site = re.escape(variant.label)
        beside = rf"exon (\d+) (?:mutations?,? )?\(?{site}|{site} (?:mutations? )?(?:in |\()exon (\d+)"
        for found in re.finditer(beside, item.statement, re.IGNORECASE):
            exon = int(found[1] or found[2])
            agreeing += exons_of(variant) == (exon, exon)
            disagreeing |= {(variant.name, exon)} if exons_of(variant) != (exon, exon) else set()
    assert agreeing >= 5
    assert disagreeing == set()
