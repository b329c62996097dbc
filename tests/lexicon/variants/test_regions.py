import re

import pytest

from evitier.lexicon.variants import parse
from evitier.lexicon.variants.genes import transcript_of
from evitier.lexicon.variants.regions import codons_of, exons_of, form_of, is_within, regions_of
from evitier.lexicon.variants.tables import listed, table


@pytest.mark.parametrize(
    ("text", "exon", "form"),
    [
        ("EGFR D761Y", 19, "substitution"),
        ("EGFR E762K", 20, "substitution"),
        ("EGFR c.2240_2257del", 19, "deletion"),
        ("EGFR c.2239_2248delinsC", 19, "deletion"),
        ("EGFR c.2300_2308dup", 20, "insertion"),
        ("EGFR c.2310_2311insGGT", 20, "insertion"),
        ("KRAS A146T", 4, "substitution"),
        ("NPM1 c.860_863dup", 11, "frameshift"),
        ("BRCA1 c.68_69delAG", 2, "frameshift"),
        ("BRCA1 185delAG", 4, "frameshift"),
        ("TP53 c.559+1G>A", 5, "splice"),
        ("TP53 c.560-2A>G", 6, "splice"),
        ("TP53 c.560-30A>G", None, None),
        ("KIT c.1648-5_1672del", 11, "splice"),
        ("KIT c.1648-5_1672del p.K550_K558del", 11, "deletion"),
        ("KIT X550_splice", 11, "splice"),
        ("MET c.3017_3028+2del", 14, "splice"),
        ("MET c.2888-35_2888-17del", 14, "splice"),
        ("MET c.2942-1G>A", 14, "splice"),
        ("MET c.3082G>C", 14, "splice"),
        ("MET c.3028+3A>G", 14, "splice"),
        ("MET c.3028+80A>G", None, None),
        ("MET p.D1028N", 14, "splice"),
        ("MET X963_splice", 14, "splice"),
        ("MET T992I", 14, "substitution"),
        ("MET c.3259+1G>A", 15, "splice"),
    ],
)
def test_a_change_has_its_exon_and_form(text, exon, form):
    assert (exons_of(parse(text)), form_of(parse(text))) == (exon and (exon, exon), form)


def test_the_residues_in_the_tables_are_the_proteins_own():
    named = [(row["gene"], each) for row in table("hotspots") for each in row["residues"].split()]
    named += [(row["gene"], each) for row in table("polymorphisms") for each in row["changes"].split()]
    named += [(row["gene"], each) for row in table("subclasses") for each in listed(row["members"])]
    named += [(row["gene"], row["name"]) for row in table("usual_names")]
    variants = [parse(f"{gene} {words}") for gene, words in named]
    placed = [each for each in variants if each.codons and transcript_of(each.gene).protein]
    wrong = [each.name for each in placed if not transcript_of(each.gene).has(each.label[0], each.codons[0])]
    assert (len(placed) > 300, wrong) == (True, ["BRAF V599"])


def test_each_usual_names_first_coding_change_lies_in_its_codon():
    for row in table("usual_names"):
        usual = parse(f"{row['gene']} {row['name']}")
        for base in re.findall(r"c\.(?:\d+_)?(\d+)", row["others"])[:1]:
            assert is_within(((int(base) + 2) // 3,) * 2, codons_of(usual)), usual.name


def test_regions_lie_in_their_proteins_and_kinases_hold_their_catalytic_loop():
    for gene in {row["gene"] for row in table("regions")}:
        transcript = transcript_of(gene)
        for name, (first, last), _ in regions_of(gene):
            assert 0 < first < last <= transcript.length + 1, (gene, name)
            assert name != "Kinase Domain" or re.search("HRD|DRH", transcript.protein[first:last]), gene
