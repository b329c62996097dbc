"""Reading PDFs."""

import re

import pytest
from PIL import Image
from support import articles
from support.articles import ABSTRACT, AUTHORS, DOI, LEFT, RESULT, TABLE, TITLE, Typesetter, filler, pdf
from support.browser import chromium

from evitier.errors import InputError
from evitier.formats.pdf import document


def body_of(paper):
    return " ".join(block.text for block in paper.full_text.blocks)


def test_the_front_matter_is_found_under_a_larger_banner(read):
    paper = read(pdf())
    assert (paper.title, paper.abstract, paper.doi) == (TITLE, ABSTRACT, DOI)
    assert not paper.full_text.title_in_doubt


@pytest.mark.parametrize(
    "banner", ["Case Report", "ORIGINAL RESEARCH ARTICLE", "The Journal of Made-Up Things"]
)
def test_a_banner_is_no_title(read, banner):
    paper = read(pdf(banner=banner))
    assert (paper.title, paper.full_text.title_in_doubt) == (TITLE, False)


@pytest.mark.parametrize("options", [{"authors": ""}, {"banner": "Invented Tumours and Their Treatment"}])
def test_a_title_without_authors_or_with_a_rival_is_in_doubt_unless_the_metadata_agree(read, options):
    assert read(pdf(**options)).full_text.title_in_doubt
    paper = read(pdf(**options, stated=TITLE.upper()))
    assert (paper.title, paper.full_text.title_in_doubt) == (TITLE, False)


def test_metadata_that_name_the_journal_do_not_make_it_the_title(read):
    assert read(pdf(stated="Fictional Cancer Research and Therapy")).title == TITLE
    assert read(pdf(stated="Fictional Cancer Research and Therapy", authors="")).full_text.title_in_doubt


def test_columns_are_read_in_order_and_broken_words_are_mended(read):
    body = body_of(read(pdf()))
    tags = re.findall(r"sentence ([a-e]\d) says nothing of note about the cohort\.", body)
    assert tags == [
        f"{tag}{n}" for tag, count in zip("abcde", (6, 8, 3, 8, 6), strict=True) for n in range(count)
    ]
    assert "each myeloma cell" in body
    assert "ligand-independent pathway was active in the invented cases and in their relatives." in body


@pytest.mark.parametrize("heading", ["References", ""])
def test_running_heads_front_matter_and_references_are_left_out(read, heading):
    body = body_of(read(pdf(references=heading)))
    assert not re.search("Q61H|J Fict|Research and Therapy|Carl Sample|24 patients", body)


def test_sections_pages_captions_and_rows_are_kept(read):
    blocks = read(pdf()).full_text.blocks
    (result,) = (block for block in blocks if RESULT in block.text)
    assert (result.section, result.page_at(result.text.index(RESULT) + 1)) == ("Results", 2)
    table = [block for block in blocks if block.section == "Table 1"]
    assert (table[0].kind, table[0].text) == ("caption", "Table 1. Fictional patients")
    assert [row.cells for row in table[1:]] == TABLE
    assert table[-1].headings == TABLE[0]


def test_a_manuscripts_line_numbers_and_watermark_are_no_text(read):
    page = Typesetter()
    page.canvas.saveState()
    page.canvas.rotate(45)
    page.canvas.drawString(300, 100, "FOR PEER REVIEW")
    page.canvas.restoreState()
    sentences = [f"The fictional manuscript has a long line, which is number {n}." for n in range(12)]
    for number, sentence in enumerate(sentences):
        if number == 10:
            page.turn_page()
        page.line(str(number + 11), 25, 200 + 24 * number, 12)
        page.line(sentence, 70, 200 + 24 * number, 12)
    assert body_of(read(page.finished())) == " ".join(sentences)


def test_a_table_on_its_side_keeps_its_rows(read):
    page = Typesetter()
    page.text(filler("a", 20), LEFT, 100)
    page.turn_page()
    page.canvas.rotate(90)
    page.canvas.translate(0, -842)
    page.table(TABLE, page.line("Table 2", LEFT, 100) + 4)
    assert [block.cells for block in read(page.finished()).full_text.blocks if block.cells] == TABLE


def test_a_table_that_is_continued_keeps_its_headings(read):
    page = Typesetter()
    page.text(filler("a", 20), LEFT, 100)
    page.table(TABLE[:2], page.line("Table 2. Changes", LEFT, 400) + 4)
    page.turn_page()
    page.table(TABLE[2:], page.line("Table 2 (continued)", LEFT, 200) + 4)
    rows = [block for block in read(page.finished()).full_text.blocks if block.headings == TABLE[0]]
    assert [row.cells for row in rows] == TABLE[1:]


def test_a_cell_at_the_middle_of_its_rows_is_repeated_and_a_wrapped_one_is_joined(read):
    page = Typesetter()
    page.text(filler("a", 20), LEFT, 100)
    rows = [
        ["Gene", "Change", "Therapy"],
        ["", "L1198F", "None"],
        ["ALK", "E1210K", "None"],
        ["", "D1203N", "None"],
    ]
    y = page.table(
        [*rows, ["", "S1986Y", "None"], ["", "L2155S", "One drug, and"]], page.line("Table 2", LEFT, 400) + 4
    )
    page.line("ROS1", LEFT, y - 32, 8)
    page.line("then another", 330, y - 17, 8)
    cells = [block.cells for block in read(page.finished()).full_text.blocks if block.headings]
    assert [row[0] for row in cells] == ["ALK"] * 3 + ["ROS1"] * 2
    assert cells[-1] == ["ROS1", "L2155S", "One drug, and then another"]


def test_an_abstract_beside_keywords_is_found_with_its_headings(read):
    page = Typesetter()
    page.line("A title about a solvent-", LEFT, 100, 16)
    page.line("front mutation", LEFT, 120, 16)
    page.line("Ann B. Example", LEFT, 145, 10)
    page.table([["A R T I C L E I N F O", "A B S T R A C T"], ["Keywords:"], ["Glioma"]], 180, (LEFT, 200))
    y = page.text(f"IMPORTANCE {filler('a', 2)}", 200, 192, 8, width=330)
    page.text(f"CONCLUSIONS AND RELEVANCE {filler('b', 2)}", 200, y, 8, width=330)
    page.text(filler("c", 30), LEFT, page.heading("Introduction", LEFT, 300), width=490)
    paper = read(page.finished())
    assert paper.title == "A title about a solvent-front mutation"
    assert paper.abstract == f"IMPORTANCE: {filler('a', 2)} CONCLUSIONS AND RELEVANCE: {filler('b', 2)}"


def test_text_that_flows_around_a_wide_figure_stays_in_order(read):
    page = Typesetter()
    page.text(filler("a", 20), LEFT, 100)
    page.turn_page()
    page.table([["0", "10", "20", "Days"]] * 3, 120, (LEFT, 200, 320, 360))
    page.text(f"Figure 1. {filler('f', 4)}", LEFT, 180, 7.5, "Helvetica", 340)
    page.text(filler("b", 4), LEFT, 240)
    page.text(filler("c", 8), 420, 100, width=130)
    page.text(filler("d", 4), 310, 260)
    body = body_of(read(page.finished()))
    assert list(dict.fromkeys(re.findall(r"sentence (\w)\d", body))) == list("abcdf")
    assert "Days" not in body


def test_a_browsers_print_with_ligatures_raised_text_and_a_structured_abstract(read):
    html = f"""<style>body {{ font: 10pt serif }}
    main {{ columns: 2; column-gap: 2em; text-align: justify }}</style>
    <h1>{TITLE}</h1><p>Ann B. Example<sup>1</sup>, Carl Sample<sup>2</sup></p>
    <p><b>Background:</b> This study is fictional, and so are its patients and their tumours.</p>
    <p><b>Results:</b> Nine of them responded.</p><p><b>Conclusions:</b> The drug may work.</p>
    <p>PMID: 90000017</p>
    <main><h2>1. Introduction</h2><p>{filler("a", 12)}</p><h2>2. Results</h2>
    <p>The ﬁrst tumour had BRAF<sup>L597R</sup>.<sup>3,4</sup> It was diﬀuse. {filler("b", 12)}</p></main>"""
    with chromium() as browser:
        (page := browser.new_page()).set_content(html)
        paper = read(page.pdf(margin=dict.fromkeys(("top", "bottom", "left", "right"), "2cm")))
    assert (paper.title, paper.pmid, paper.full_text.title_in_doubt) == (TITLE, "90000017", False)
    assert paper.abstract.endswith("Results: Nine of them responded. Conclusions: The drug may work.")
    assert [(block.part, block.text) for block in paper.full_text.blocks] == [
        ("introduction", filler("a", 12)),
        ("results", f"The first tumour had BRAF(L597R).(3,4) It was diffuse. {filler('b', 12)}"),
    ]


def opening(page, title_lines=(TITLE,), y=100, below=AUTHORS, leading=20):
    for line in title_lines:
        page.line(line, LEFT, y := y + leading, 15, "Helvetica-Bold")
    return page.text(below, LEFT, y + 24, width=480)


@pytest.mark.parametrize("first", ["Case Report:", "Is it resistance?", "BRAF L597R:"])
def test_a_title_of_widely_spaced_lines_is_whole(read, first):
    page = Typesetter()
    page.text(filler("a", 20), LEFT, opening(page, (first, TITLE), leading=28))
    paper = read(page.finished())
    assert (paper.title, paper.full_text.title_in_doubt) == (f"{first} {TITLE}", False)


@pytest.mark.parametrize("notes", [2, 1])
def test_notes_beside_a_title_never_leave_a_part_of_it_as_sure(read, notes):
    page, lines = (
        Typesetter(),
        ("Examplinib in fictional gliomas", "and in other tumours that", "Carry a Rare Change"),
    )
    for y in (120, 140)[-notes:]:
        page.line("Reprints and permissions", 450, y, 7)
    page.text(filler("a", 20), LEFT, opening(page, lines), width=480)
    paper = read(page.finished())
    assert paper.title == " ".join(lines) or (notes == 1 and paper.full_text.title_in_doubt)


def test_a_banner_above_names_is_not_sure_to_be_the_title(read):
    page = Typesetter()
    page.line("Society of Invented Oncology", LEFT, 60, 24, "Helvetica-Bold")
    page.line("Eve Nobody, MD, and Finn Noone, PhD", LEFT, 85)
    page.text(filler("a", 20), LEFT, opening(page))
    paper = read(page.finished())
    assert (paper.title, paper.full_text.title_in_doubt) == (TITLE, True)


def test_a_cover_gives_its_doi_and_no_abstract_or_text(read):
    page = Typesetter()
    page.text(f"You may copy this paper. {filler('z', 6)} doi:{DOI}", LEFT, opening(page), 10, width=480)
    page.turn_page()
    y = page.text(ABSTRACT, LEFT, opening(page), font="Times-Bold", width=480)
    page.text(filler("a", 20), LEFT, page.heading("Introduction", LEFT, y))
    paper = read(page.finished())
    assert (paper.title, paper.abstract, paper.doi, body_of(paper)) == (TITLE, ABSTRACT, DOI, filler("a", 20))


def test_a_letter_has_nothing_of_the_letters_that_share_its_pages(read):
    page, own = Typesetter(), f"TO THE EDITOR: {filler('a', 12)}"
    y = page.text("DOI: 10.5555/previous.1", LEFT, page.text(filler("y", 10), LEFT, 80, width=480))
    y = opening(page, y=y + 20, below=own)
    opening(page, ("Another invented letter on another tumour",), y + 20, f"TO THE EDITOR: {filler('z', 6)}")
    paper = read(page.finished())
    assert (paper.title, paper.doi, body_of(paper)) == (TITLE, None, own)


@pytest.mark.parametrize(
    ("note", "ids"),
    [
        (f"doi:{DOI} PMID: 90000017", (DOI, "90000017")),
        ("Comment on: Other A. J Fict 2019. PMID: 90000099; doi:10.5555/other.9", (None, None)),
        ("The original article can be found at https://doi.org/10.5555/other.9", (None, None)),
        ("One more case was reported before (PMID: 90000099).", (None, None)),
    ],
)
def test_the_ids_of_a_cited_paper_are_not_the_files_own(read, note, ids):
    page = Typesetter()
    page.text(filler("a", 20), LEFT, page.text(note, LEFT, opening(page), 7, width=480))
    paper = read(page.finished())
    assert (paper.doi, paper.pmid) == ids


def test_a_long_abstract_beside_dates_comes_before_both_columns(read):
    page = Typesetter()
    y = opening(page)
    for x, words in ((LEFT, "a r t i c l e"), (105, "i n f o"), (200, "a b s t r a c t")):
        page.line(words, x, y)
    page.text(
        "Received on the first day of May, and accepted on the last day of June", LEFT, y + 16, 6.5, width=95
    )
    y = page.text(filler("s", 30), 200, y + 16, 7.5, width=340) + 20
    page.text(filler("a", 6), LEFT, page.heading("1. Introduction", LEFT, y))
    page.text(filler("b", 8), 310, y)
    page.turn_page()
    page.text(filler("c", 60), LEFT, 100)
    paper = read(page.finished())
    assert paper.abstract == filler("s", 30)
    assert body_of(paper) == " ".join(map(filler, "abc", (6, 8, 60)))


def scan():
    page = Typesetter()
    page.canvas.drawInlineImage(Image.new("L", (60, 80), 200), 0, 0, 595, 842)
    page.line("Scanned by a fictional library", LEFT, 820)
    return page.finished()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (scan, "no text, as in a scan"),
        (lambda: pdf(encrypt="secret"), "is encrypted"),
        (lambda: pdf()[:900], "damaged or cut short"),
        (lambda: b"<!DOCTYPE html><p>Sign in", "a web page"),
        (lambda: b"", "empty"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(read, make, cause):
    with pytest.raises(InputError, match=f"paper.pdf: .*{cause}"):
        read(make(), "paper.pdf")


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_PAGES", "MAX_CHARACTERS", "MAX_ON_PAGE"])
def test_past_a_limit_it_is_refused(read, monkeypatch, limit):
    monkeypatch.setattr(document, limit, 1)
    with pytest.raises(InputError, match="limit"):
        read(articles.pdf())


def test_the_real_files_have_their_titles_and_no_references(read, real_data):
    starts = {
        "11050000": "Heterogeneity in therapeutic response",
        "18528420": "Clinical and biological significance",
        "19381019": "Antibody-based targeting",
        "24997557": "Vemurafenib Response in 2 Patients",
        "26193344": "NY-ESO-1 specific",
    }
    for name, start in starts.items():
        paper = read((real_data / "fulltext" / f"{name}.pdf").read_bytes())
        assert paper.title.startswith(start)
        assert paper.doi
        assert not paper.full_text.title_in_doubt
        assert not re.search(r"Author Manuscript|\[PubMed|\d{4};\d+:\d", body_of(paper))
