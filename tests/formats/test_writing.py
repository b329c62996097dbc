import csv
import io

import openpyxl
import pytest
from support import exports
from support.exports import PAPERS, described, read_text

from evitier import formats
from evitier.domain.assessment import Assessment
from evitier.domain.key_sentences import Sentence
from evitier.domain.paper import Paper
from evitier.domain.tasks import ROLES
from evitier.errors import UsageError
from evitier.formats import xlsx

READABLE = [name for name in formats.OUTPUT_FORMATS if name not in ("alta", "pubtator")]
TABLES = ["csv", "tsv", "xlsx"]


class Pipe(io.RawIOBase):
    """Like standard output, it cannot seek."""

    content = b""

    def writable(self):
        return True

    def write(self, data):
        self.content += bytes(data)
        return len(data)


def assessed(papers, levels=("B",), **more):
    sentence = Sentence(0, 9, "It works.", ["outcome"], dict.fromkeys(ROLES.labels, 0.25))
    return [
        Assessment(paper, levels=list(levels), probabilities={"B": 0.9}, sentences=[sentence], **more)
        if paper.abstract
        else Assessment(paper, "no_abstract")
        for paper in papers
    ]


def written(assessments, format):
    pipe = Pipe()
    formats.write_stream(iter(assessments), pipe, format)
    return pipe.content


def table(assessments, format):
    content = written(assessments, format)
    if format == "xlsx":
        book = openpyxl.load_workbook(io.BytesIO(content))
        assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
        cells = list(book["Evidence"].iter_rows())
        assert all(cell.value.isdigit() for row in cells for cell in row if cell.hyperlink)
        header, *rows = [["" if cell.value is None else str(cell.value) for cell in row] for row in cells]
    else:
        text = io.StringIO(content.decode("utf-8-sig"), newline="")
        header, *rows = csv.reader(text, delimiter="," if format == "csv" else "\t")
    assert len({name.lower() for name in header}) == len(header)
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.mark.parametrize("format", READABLE)
@pytest.mark.parametrize("export", [exports.medline, exports.ris, exports.delimited])
def test_results_read_back(export, format, tmp_path):
    path = tmp_path / f"results.{format.upper()}"
    formats.write(assessed(read_text(export())), path)
    assert described(formats.read(path)) == described(PAPERS)


@pytest.mark.parametrize("format", formats.OUTPUT_FORMATS)
def test_a_failed_run_leaves_the_old_file(format, tmp_path):
    def failing():
        yield from assessed(PAPERS)
        raise KeyboardInterrupt

    path = tmp_path / "results"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        formats.write(failing(), path, format=format)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_an_unknown_ending(tmp_path):
    with pytest.raises(UsageError, match=r"\.jsonl, \.csv"):
        formats.write([], tmp_path / "results.docx")


@pytest.mark.parametrize("format", TABLES)
def test_what_a_row_says(format):
    paper = Paper(abstract="Text.", retracted=True)
    [row] = table(assessed([paper], "AB", out_of_scope=True, types=["predictive"]), format)
    assert (row["levels"], row["caution"]) == ("A; B", "possible A; retracted; out of scope")
    assert (row["conclusion"], row["types"], row["probability_B"]) == ("It works.", "predictive", "0.9")
    assert table([], format) == []


@pytest.mark.parametrize("format", TABLES)
def test_own_columns_are_kept(format):
    first = read_text("Levels,Abstract,evitier_levels,Score\nmine,One.,old,-1.5")
    [row] = table(assessed(first), format)
    assert list(row.values())[:4] == ["mine", "One.", "old", "-1.5"]
    assert row["evitier_levels_2"] == "B"
    assert list(row.values()).count("One.") == 1

    mixed = assessed(first + read_text("text,Note\nTwo.,kept") + [Paper(abstract="Three.")])
    assert [(row["Levels"], row["Note"]) for row in table(mixed, format)] == [
        ("mine", ""),
        ("", "kept"),
        ("", ""),
    ]
    assert [paper.abstract for paper in read_text(written(mixed, format))] == ["One.", "Two.", "Three."]


@pytest.mark.parametrize("format", ["csv", "ris"])
@pytest.mark.parametrize("export", [exports.ris, exports.delimited])
def test_an_abstract_fetched_since_is_written(export, format):
    paper = read_text(export())[2]
    paper.abstract = "Fetched."
    assert read_text(written(assessed([paper]), format))[0].abstract == "Fetched."


@pytest.mark.parametrize("format", TABLES)
@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-A1", "@SUM(A1)", "{=A1}", "http://example.org", "<r><t>a</t></r>", "<r>&</r>"]
)
def test_text_stays_text(text, format):
    results = assessed(
        [Paper(title=text, abstract="Bell\a and\0 half \ud83d.", columns={"Note": "", text: text})]
    )
    [row] = table(results, format)
    guard = "'" if format != "xlsx" and text[0] in "=+-@" else ""
    assert [each.strip() for each in (row["title"], *list(row.items())[1])] == [guard + text] * 3
    [paper] = read_text(written(results, format))
    assert (paper.title, paper.abstract) == (text, "Bell  and  half  .")


def test_excels_limits(monkeypatch):
    [row] = table(assessed([Paper(abstract="🧬" * 20_000)]), "xlsx")
    assert row["abstract"] == "🧬" * 16_383 + "…"
    monkeypatch.setattr(xlsx, "MAX_ROWS", 3)
    content = written(assessed(PAPERS), "xlsx")
    assert openpyxl.load_workbook(io.BytesIO(content)).sheetnames == [
        "Summary",
        "Summary 2",
        "Evidence",
        "Evidence 2",
        xlsx.GUIDE_SHEET,
    ]
    assert described(read_text(content)) == described(PAPERS)


def test_ris_keeps_its_tags_and_replaces_its_keywords():
    papers = read_text("AB  - Text.\nTY  - CHAP\nKW  - mine\nevitier: level D\nZZ  - Odd\nlines\nER  - \n")
    once = written(assessed(papers, "AB", out_of_scope=True), "ris")
    assert b"KW  - evitier: possible level A\r\nKW  - evitier: level B\r\nKW  - evitier: out of scope" in once
    [paper] = read_text(written(assessed(read_text(once), "C"), "ris"))
    assert paper.tags == [
        *(("TY", "CHAP"), ("AB", "Text."), ("KW", "mine"), ("ZZ", "Odd\nlines"), ("KW", "evitier: level C"))
    ]


@pytest.mark.parametrize("newline", ["\n", "\r", "\r\n", "\u2028"])
def test_text_cannot_start_a_ris_record(newline):
    text = f"One.{newline}ER  - {newline}TY  - JOUR{newline}AB  - Two."
    papers = [Paper(abstract=text, retracted=True), Paper(abstract=text, tags=[("TY", "JOUR"), ("AB", text)])]
    content = written(assessed(papers), "ris")
    assert sum(line.startswith("TY") for line in content.decode().splitlines()) == 2
    assert [paper.retracted for paper in read_text(content)] == [True, False]


def test_altas_answers():
    papers = [
        *read_text("Document,Sentence,Text\n7,4,It works."),
        Paper(id="=8", abstract="Text."),
        Paper(id="9"),
    ]
    assert written(assessed(papers), "alta").decode().splitlines() == [
        "Document,Sentence,population,intervention,background,outcome,study design,other",
        "7,4" + ",0.25" * 6,
        "'=8,1" + ",0.25" * 6,
    ]
