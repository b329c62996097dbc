"""Tables whose sheet or columns are in doubt."""

import io

import openpyxl
import pytest

from evitier import formats
from evitier.errors import InputError
from evitier.formats.preview import preview
from evitier.library import Library

TEXT = (
    "We treated 40 patients with melanoma in a fictional trial of a fictional drug. Half of them responded, "
    "and the others did not respond within a year."
)
REMARKS = (
    "A small trial that I would not rely on, though the board should hear of it before it decides anything."
)


def read(content, name="a.csv", **options):
    data = content if isinstance(content, bytes) else content.encode()
    return list(formats.read(io.BytesIO(data), name=name, **options))


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("first", "second"),
    [("Summary", "Resumen"), ("TEXT", "Summary"), ("Abstract (French)", "Abstract (German)")],
)
def test_of_two_likely_columns_neither_is_taken(first, second):
    content = f'PMID,{first},{second}\n1,"{REMARKS}","{TEXT}"\n'
    with pytest.raises(formats.ColumnError, match="either"):
        read(content)
    (paper,) = read(content, abstract_column=second)
    assert (paper.abstract, paper.abstract_is_guess) == (TEXT, False)


def test_a_column_named_abstract_needs_no_question():
    assert read(f'Summary,Abstract\n"{REMARKS}","{TEXT}"\n')[0].abstract == TEXT


@pytest.mark.parametrize("guess", [REMARKS, f"{TEXT} {REMARKS}"])
def test_a_guess_replaces_no_stored_text(tmp_path, guess):
    library = Library(tmp_path / "library.sqlite")
    library.add(read(f'PMID,Title,Abstract\n1,A trial,"{TEXT}"\n'))
    library.review(1, ["B"])
    library.add(read(f'PMID,Title,Year,Summary\n1,My name for it,2020,"{guess}"\n'))
    paper = (entry := library.get(1)).assessment.paper
    assert (paper.title, paper.abstract, paper.year, entry.confirmed) == ("A trial", TEXT, 2020, ["B"])


@pytest.mark.parametrize(("name", "divider"), [("a.csv", ","), ("a.csv", ";"), ("a.txt", "\t")])
@pytest.mark.parametrize("above", ["", "My search\n\n"])
def test_a_table_without_a_header_loses_no_row(name, divider, above):
    content = above + "".join(divider.join([f"Title {n}", str(n), f'"{TEXT}"', "x\n"]) for n in (1, 2, 3))
    with pytest.raises(formats.ColumnError, match="--header"):
        read(content, name)
    papers = read(content, name, header=["title", "pmid", "abstract"])
    assert [(each.title, each.pmid, each.abstract) for each in papers] == [
        (f"Title {n}", str(n), TEXT) for n in (1, 2, 3)
    ]
    (table,) = preview(io.BytesIO(content.encode()), name)
    assert (table.has_header, table.rows[0][0]) == (False, "Title 1")


def test_behind_a_cover_sheet_the_tables_columns_are_named():
    book = workbook(Cover=[["Title", "Date"], ["My review", "2026"]], Hits=[["Name", "Body"], ["One", TEXT]])
    with pytest.raises(formats.ColumnError, match="'Name', 'Body'"):
        read(book)
    assert [table.sheet for table in preview(io.BytesIO(book))] == ["Hits", "Cover"]
    assert [each.abstract for each in read(book, sheet="hits", abstract_column="Body")] == [TEXT]
    with pytest.raises(InputError, match="'Cover', 'Hits'"):
        read(book, sheet="Other")


def test_a_pmid_that_has_lost_digits_is_not_dropped_in_silence():
    table, said = b"PMID,Title,Abstract\nNA,A,Text.\n1.23E+07,B,Text.\n12345678,C,Text.\n", []
    papers = formats.read(io.BytesIO(table), on_warning=said.append)
    assert [paper.pmid for paper in papers] == [None, None, "12345678"]
    assert ["1, from line 3" in warning for warning in said] == [True]
