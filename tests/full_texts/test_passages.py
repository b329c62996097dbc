"""Reading JATS, and finding the passages of a full text."""

import pytest
from support.articles import (
    ABSTRACT,
    DOI,
    INTRODUCTION,
    PLAIN_RESULT,
    PMID,
    RESULT,
    TITLE,
    jats,
    jats_table,
    pdf,
)

from evitier import lexicon
from evitier.errors import InputError
from evitier.extraction.passages.choosing import passages_in


def found_in(paper):
    return sorted(passages_in(paper.full_text, paper, lexicon.load()), key=lambda each: each.rank)


def variants_in(paper):
    return {name for each in found_in(paper) for name in each.variants}


def test_an_article_gives_its_record_and_its_main_sections(read):
    paper = read(jats())
    assert (paper.title, paper.abstract, paper.pmid, paper.doi, paper.year) == (
        TITLE,
        ABSTRACT,
        PMID,
        DOI,
        2020,
    )
    assert [(block.section, block.text) for block in paper.full_text.blocks[:3]] == [
        ("Introduction", INTRODUCTION),
        ("Results", f"{RESULT} {PLAIN_RESULT}"),
        ("Table 1", "Fictional patients"),
    ]


def test_named_characters_are_read_without_the_dtd(read):
    paper = read('<!DOCTYPE article SYSTEM "absent.dtd">' + jats("<p>TGF-&beta; and &unknown; signals</p>"))
    assert paper.full_text.blocks[-1].text == "TGF-β and \ufffd signals"


def test_declared_entities_are_never_expanded(read, tmp_path):
    (own := tmp_path / "own.txt").write_text("private words")
    declared = f'<!DOCTYPE article [<!ENTITY own SYSTEM "{own.as_uri()}">]>'
    with pytest.raises(InputError, match="declares entities"):
        read(declared + jats("<p>&own;</p>"))
    late = read(declared.replace("[", f"[<!--{'x' * 200_000}-->") + jats("<p>&own;</p>"))
    assert late.full_text.blocks[-1].text == "\ufffd"


def test_an_article_that_is_cut_short_is_refused(read):
    with pytest.raises(InputError, match="damaged or cut short"):
        read(jats()[:-30])


@pytest.mark.parametrize("make", [pdf, jats])
def test_therapies_and_outcomes_come_first_and_results_before_an_introduction(read, make):
    paper = read(make())
    assert variants_in(paper) == {"BRAF L597R", "KRAS A59T", "KRAS K117R", "MAP2K1 F53C"}
    quoted = [each.quotation.text for each in found_in(paper) if "BRAF L597R" in each.variants]
    assert quoted == [RESULT, INTRODUCTION, PLAIN_RESULT]


@pytest.mark.parametrize(
    ("rows", "caption", "expected"),
    [
        (
            [["Case", "KIT", "PDGFRA"], ["1", "Q575R", "–"], ["2", "–", "P577S"]],
            "",
            "KIT Q575R, PDGFRA P577S",
        ),
        ([["Change", "Gene"], ["R130W", "SMO"], ["T77I", "PTCH1"]], "", "SMO R130W, PTCH1 T77I"),
        ([["Gene", "Change"], [("ATM", 'rowspan="2"'), "L259F"], ["N1650S"]], "", "ATM L259F, ATM N1650S"),
        (
            [["Change", "n"], [("RET", 'colspan="2"')], ["S649L", "2"], ["NF1", ""], ["R1391G", "1"]],
            "",
            "RET S649L, NF1 R1391G",
        ),
        ([["Case", "Change"], ["1", "p.Glu77Lys"]], "Changes in ERBB3", "ERBB3 E77K"),
        ([["Gene", "Change"], ["KIT", "L576P"], ["APC", "A829T"]], "", "KIT L576P, APC A829T"),
        ([["Gene", "Finding"], ["MET", "Amplification"]], "", "MET Amplification"),
        (
            [["Gene", "Change", "Other gene", "Its change"], ["SMO", "R130W", "ATM", "L259F"]],
            "",
            "SMO R130W, ATM L259F",
        ),
        (
            [["Gene", "Change"], ["KRAS", "G12D"], ["", "V600E"], ["BRAF", "K601E"]],
            "",
            "KRAS G12D, BRAF V600E, BRAF K601E",
        ),
        ([["Sample", "Gene", "Change"], ["T878", "NF1", "A509T"]], "", "NF1 A509T"),
        ([["SMO", "R130W"], ["ATM", "L259F"]], "", "SMO R130W, ATM L259F"),
        (
            [["Fusion", "Change"], ["CD74-ROS1", "S1986Y"]],
            "Resistance to ALK inhibitors",
            "CD74::ROS1 Fusion, ROS1 S1986Y",
        ),
        ([["Gene", "Change"], ["SMO", "R130W"], ["No known gene", "T77I"]], "", "SMO R130W"),
    ],
)
def test_a_change_in_a_table_gets_its_own_gene(read, rows, caption, expected):
    assert variants_in(read(jats(jats_table(rows, caption)))) == {"BRAF L597R", *expected.split(", ")}


def test_a_row_is_quoted_with_its_caption_and_the_gene_that_it_stands_under(read):
    (row,) = (each for each in found_in(read(jats())) if "KRAS K117R" in each.variants)
    assert row.quotation.text == "KRAS | 2 | K117R | Progression"
    assert row.quotation.table == "Fictional patients · Columns: – | Patient | Change | Best response"


def test_a_change_whose_gene_is_not_near_is_given_to_none(read):
    assert variants_in(read(jats("<p>The antibody carried the N297A mutation.</p>"))) == {"BRAF L597R"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("SMO was mutated. The SMO change was new. It was R130W.", {"SMO Mutation", "SMO R130W"}),
        ("We sequenced SMO and ATM. The change L259F was in the latter.", set()),
        ("We saw changes to SMO and PTCH1 (R130W and T77I, respectively).", {"SMO R130W", "PTCH1 T77I"}),
    ],
)
def test_a_change_gets_a_gene_only_where_the_text_leaves_no_choice(read, text, expected):
    assert variants_in(read(jats(f"<p>{text}</p>"))) - {"BRAF L597R"} == expected


def test_a_namespace_changes_nothing(read):
    assert read(jats().replace("<article>", '<article xmlns="urn:jats">')).full_text == read(jats()).full_text


def test_a_references_number_stays_with_its_sentence(read):
    paper = read(jats("<p>KRAS A59T was rare.<sup>3,4</sup> Other changes were common.</p>"))
    assert found_in(paper)[-1].quotation.text == "KRAS A59T was rare.(3,4)"


def test_a_variant_that_only_the_real_articles_references_name_gives_no_passage(read, real_data):
    assert "BRAF V600E" not in variants_in(read((real_data / "fulltext/PMC5356268.nxml").read_bytes()))
