"""The board's sheet for Word. All its looks are in named styles, so that a clinic can change them."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, BinaryIO

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_TAB_ALIGNMENT
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Length, Mm, Pt, RGBColor
from docx.table import _Cell
from docx.text.paragraph import Paragraph

from evitier.reports.case.sheet_model import Sheet, SheetCell, SheetPart, SheetText, Voice
from evitier.text.display import printable

_WIDTH = Mm(184)
_INK, _MUTED, _ACCENT, _DOUBT, _AGAINST = "1C2430", "586273", "1D4F80", "8A5A00", "A32A22"
_VOICES: dict[Voice, str] = {
    "plain": "Normal",
    "name": "Sheet Name",
    "small": "Sheet Small",
    "citation": "Sheet Citation",
    "caution": "Sheet Caution",
    "suggested": "Model Suggestion",
    "board": "Board Decision",
}
# Each style's size in points, colour, boldness, and space before and after it.
_STYLES: dict[str, tuple[float, str, bool, float, float]] = {
    "Normal": (8.5, _INK, False, 1, 1),
    "Subtitle": (9, _MUTED, False, 0, 0),
    "Title": (16, _INK, True, 0, 4),
    "Heading 1": (10.5, _ACCENT, True, 7, 2),
    "Avoid Heading": (10.5, _AGAINST, True, 7, 2),
    "Table Heading": (7.5, _MUTED, False, 0, 1),
    "Sheet Name": (8.5, _INK, True, 1, 1),
    "Sheet Small": (7.5, _MUTED, False, 1, 1),
    "Sheet Citation": (7.5, _INK, False, 1, 1),
    "Sheet Caution": (8.5, _DOUBT, False, 1, 1),
    "Model Suggestion": (8.5, _INK, False, 0, 1),
    "Board Decision": (8.5, "123A61", False, 1, 2),
    "Footer": (7.5, _MUTED, False, 0, 0),
}
_SIGNED = "17653A"
_TABLE_STYLE = f"""<w:tblPr {nsdecls("w")}>
    <w:tblBorders>
        <w:bottom w:val="single" w:sz="4" w:color="AAB3BF"/>
        <w:insideH w:val="single" w:sz="4" w:color="DFE3E8"/>
    </w:tblBorders>
    <w:tblCellMar>
        <w:top w:w="20" w:type="dxa"/><w:left w:w="0" w:type="dxa"/><w:right w:w="120" w:type="dxa"/>
    </w:tblCellMar>
</w:tblPr>"""


def write_word(sheet: Sheet, file: BinaryIO) -> None:
    document = docx.Document()
    _set_styles(document, _SIGNED if sheet.is_signed else _DOUBT, sheet.scale)
    _set_page(document, sheet)
    masthead = document.add_paragraph("Molecular tumour board\t", "Subtitle")
    masthead.add_run(sheet.status, "Sheet Status")
    masthead.add_run(f" · {sheet.date}")
    document.add_paragraph(printable(sheet.title), "Title")
    _add_table(document, [11, 89], [[[SheetText(label, "small")], cell] for label, cell in sheet.facts])
    _add_texts(document, sheet.warnings)
    for part in sheet.parts:
        last_part = len(document.paragraphs)
        _add_part(document, part)
    document.add_paragraph("Signature", "Heading 1")
    _add_texts(document, [sheet.signature, *sheet.about])
    # A signature never stands on a page without the recommendation that it signs.
    for paragraph in document.paragraphs[last_part:-1]:
        paragraph.paragraph_format.keep_with_next = paragraph.paragraph_format.keep_together = True
    about = document.core_properties
    about.title, about.author = "Molecular tumour board", "evitier"
    about.last_modified_by = about.comments = ""
    about.content_status, about.language = sheet.status, "en-GB"
    about.created = about.modified = datetime.now(UTC)
    document.save(file)


def _set_styles(document: Document, status_colour: str, scale: float) -> None:
    styles: Any = document.styles
    for name, (size, colour, is_bold, before, after) in _STYLES.items():
        if name not in styles:
            parent = styles["Heading 1" if name == "Avoid Heading" else "Normal"]
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = parent
        style = styles[name]
        # The template's fonts by theme, rules and tab stops would override what is set here.
        for inherited in style.element.xpath(".//w:rFonts | .//w:pBdr | .//w:tabs | w:rPr/w:spacing"):
            inherited.getparent().remove(inherited)
        font, spacing = style.font, style.paragraph_format
        font.name, font.bold, font.italic = "Arial", is_bold, name == "Model Suggestion"
        font.size, before, after = Pt(round(2 * size * scale) / 2), before * scale, after * scale
        font.color.rgb, style.quick_style = RGBColor.from_string(colour), True
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1
    for name in ("Subtitle", "Footer"):
        styles[name].paragraph_format.tab_stops.add_tab_stop(_WIDTH, WD_TAB_ALIGNMENT.RIGHT)
    status = styles.add_style("Sheet Status", WD_STYLE_TYPE.CHARACTER).font
    status.bold, status.size, status.color.rgb = True, Pt(12), RGBColor.from_string(status_colour)
    board = styles["Board Decision"]
    board.paragraph_format.left_indent = Pt(5)
    board.element.pPr.insert(0, _element("w:shd", val="clear", color="auto", fill="E1EBF5"))
    board.element.pPr.insert(0, border := _element("w:pBdr"))
    border.append(_element("w:left", val="single", sz="18", space="3", color=_ACCENT))
    styles.add_style("Sheet Table", WD_STYLE_TYPE.TABLE).element.append(parse_xml(_TABLE_STYLE))


def _set_page(document: Document, sheet: Sheet) -> None:
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Mm(13)
    page.top_margin, page.bottom_margin, page.footer_distance = Mm(12), Mm(15), Mm(8)
    footer = page.footer.paragraphs[0]
    for text, field in ((f"{printable(sheet.title)} · {sheet.status}\tPage ", "PAGE"), (" of ", "NUMPAGES")):
        footer.add_run(text)
        _wrap(footer, "1", _element("w:fldSimple", instr=field))


def _add_part(document: Document, part: SheetPart) -> None:
    document.add_paragraph(part.heading, "Avoid Heading" if part.is_warning else "Heading 1")
    _add_texts(document, part.before)
    if part.rows:
        _add_table(document, list(part.columns.values()), part.rows, list(part.columns))
    _add_texts(document, part.after)


def _add_table(
    document: Document, widths: list[int], rows: list[list[SheetCell]], headings: list[str] | None = None
) -> None:
    table = document.add_table(0, len(widths), "Sheet Table")
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Length(_WIDTH * width // 100)
    if headings:
        head = table.add_row()
        head._tr.get_or_add_trPr().append(_element("w:tblHeader"))
        for cell, heading in zip(head.cells, headings, strict=True):
            cell.paragraphs[0].text, cell.paragraphs[0].style = heading, "Table Heading"
            cell.paragraphs[0].paragraph_format.keep_with_next = True
    for texts in rows:
        row = table.add_row()
        row._tr.get_or_add_trPr().append(_element("w:cantSplit"))
        for cell, own in zip(row.cells, texts, strict=True):
            _add_texts(cell, own)
            if own:
                cell._tc.remove(cell.paragraphs[0]._p)


def _add_texts(parent: Document | _Cell, texts: Iterable[SheetText]) -> None:
    for each in texts:
        paragraph = parent.add_paragraph("" if each.link else printable(each.text), _VOICES[each.voice])
        if each.link:
            link = _element("w:hyperlink")
            link.set(qn("r:id"), paragraph.part.relate_to(each.link, RELATIONSHIP_TYPE.HYPERLINK, True))
            _wrap(paragraph, printable(each.text), link)


def _wrap(paragraph: Paragraph, text: str, around: Any) -> None:
    """Add text within a field or a link, for which python-docx has no call."""
    around.append(paragraph.add_run(text)._r)
    paragraph._p.append(around)


def _element(tag: str, **attributes: str) -> Any:
    return OxmlElement(tag, {qn(f"w:{name}"): value for name, value in attributes.items()})
