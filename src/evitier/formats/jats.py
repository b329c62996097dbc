"""Articles in JATS, the XML of PubMed Central and of most publishers."""

import re
from collections.abc import Iterable, Iterator
from html.entities import html5
from typing import TYPE_CHECKING

from evitier.domain.full_text import FullText, Part, TextBlock, part_named
from evitier.domain.paper import Paper
from evitier.formats import fields
from evitier.formats.markup import text_of
from evitier.formats.source import Source
from evitier.formats.xml_records import safe_parser

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

MAX_BYTES = 50_000_000
_MAX_COLUMNS = 100
_MAX_CELLS = 2_000_000
_ROOT = re.compile(r"<(?:pmc-articleset[\s>]|!DOCTYPE article\b|article[\s>](?s:.*?)<front[\s>])")
_FLOATS = (
    "table-wrap",
    "fig",
    "supplementary-material",
    "boxed-text",
    "fig-group",
    "table-wrap-group",
    "list",
)
_NO_TEXT = ("ref-list", "ack", "fn-group", "glossary", "tex-math", "object-id")
_AGAIN = "Download it again"


def recognises(source: Source) -> bool:
    head = source.head.lstrip()
    return head.startswith("<") and "<html" not in head[:2000].lower() and bool(_ROOT.search(head))


def read(source: Source) -> Iterator[Paper]:
    for article in _parsed(source).iter("article"):
        yield _paper(article, source)


def _parsed(source: Source) -> "Element":
    from lxml import etree

    data = source.whole(MAX_BYTES, "Give the articles in smaller files")
    if "<!ENTITY" in source.head:
        raise source.error("this XML declares entities", "Use the article as PubMed Central has it")
    try:
        root = etree.fromstring(data, safe_parser())
    except etree.XMLSyntaxError as error:
        raise source.error("this XML is damaged or cut short", _AGAIN, error.lineno) from error
    # The DTD that names characters such as &alpha; is never read. HTML has the same names.
    for entity in root.iter(etree.Entity):
        entity.tail = html5.get((entity.text or "")[1:], "\ufffd") + (entity.tail or "")
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2]
    etree.strip_elements(root, etree.Entity, *_NO_TEXT, with_tail=False)
    for element in root.iter("break"):
        element.text = " "
    return root


def _paper(article: "Element", source: Source) -> Paper:
    meta = article.find("front/article-meta")
    if meta is None:
        return Paper(origin=source.name, problem="an article has no front matter")
    ids = {each.get("pub-id-type"): text_of(each) for each in meta.iterfind("article-id")}
    titles = (meta.find(f"title-group/{name}") for name in ("article-title", "subtitle"))
    years = (fields.year_in(text_of(year)) for year in meta.iterfind("pub-date/year"))
    names = meta.iterfind("contrib-group/contrib[@contrib-type='author']/name")
    paper = Paper(
        title=": ".join(filter(None, map(text_of, titles))),
        abstract=_abstract(meta),
        pmid=fields.as_pmid(ids.get("pmid", "")),
        doi=fields.doi_in(ids.get("doi", "")),
        year=min(filter(None, years), default=None),
        journal=text_of(article.find("front/journal-meta//journal-title")) or None,
        authors=[", ".join(filter(None, map(text_of, name))) for name in names],
        retracted=meta.find("related-article[@related-article-type='retraction-forward']") is not None,
        origin=source.name,
    )
    # Peer reviews and replies are sub-articles, and none of these.
    parts = article.xpath("body | back/app-group | back/sec | floats-group | floats-wrap")
    assert isinstance(parts, list)
    blocks = [block for part in parts for block in _blocks(part, "", "other", source) if block.text]  # type: ignore[arg-type]
    if blocks:
        paper.full_text = FullText("JATS", blocks)
    else:
        source.warn(f"“{paper.heading}” comes without its full text")
    return fields.finish(paper)


def _abstract(meta: "Element") -> str:
    """The main one, not a lay summary or a teaser, with its headings as PubMed writes them."""
    abstracts = sorted(meta.iterfind("abstract"), key=lambda each: "abstract-type" in each.attrib)
    parts = []
    for element in abstracts[0].iter("title", "p") if abstracts else ():
        parent, text = element.getparent(), text_of(element)
        if element.tag == "p" and next(element.iterancestors("p"), None) is None:
            parts.append(text)
        elif element.tag == "title" and text and parent is not None and parent.tag == "sec":
            parts.append(f"{text.rstrip(':.').upper()}:")
    return " ".join(parts)


def _blocks(element: "Element", section: str, part: Part, source: Source) -> Iterator[TextBlock]:
    if element.tag in ("table-wrap", "fig", "supplementary-material"):
        label = text_of(element.find("label")).rstrip(".:") or ("Figure" if element.tag == "fig" else "Table")
        caption = _as_sentences(map(text_of, element.iterfind("caption/*")))
        yield TextBlock("caption", caption, label, part)
        for table in element.iter("table"):
            yield from _rows(table, label, source)
        yield from (
            TextBlock("caption", text_of(note), label, part) for note in element.iter("table-wrap-foot")
        )
    elif element.tag == "p":
        floats = [each for each in element if each.tag in _FLOATS]
        inner = [block for each in floats for block in _blocks(each, section, part, source)]
        for each in floats:
            del each[:]
            each.text = " "
        yield TextBlock("paragraph", text_of(element), section, part)
        yield from inner
    else:
        if element.tag in ("sec", "app") and (heading := text_of(element.find("title"))):
            if re.fullmatch(r"(?i)references?|bibliography|literature cited", heading):
                return
            if part == "other" and (named := part_named(heading)):
                section, part = heading, named
            section = section or heading
        for child in element:
            yield from _blocks(child, section, part, source)


def _as_sentences(texts: Iterable[str]) -> str:
    """A caption's title often lacks its full stop."""
    *earlier, last = [*filter(None, texts)] or [""]
    return " ".join([*(text + "." * (text[-1] not in ".?!:") for text in earlier), last])


def _rows(table: "Element", label: str, source: Source) -> Iterator[TextBlock]:
    """A cell that spans rows is repeated in each, so that every row stands on its own."""
    headings: list[str] = []
    above: dict[int, tuple[str, int]] = {}
    count = 0
    for number, row in enumerate(table.iter("tr", "row")):
        parent = row.getparent()
        is_heading = parent is not None and parent.tag.endswith("thead")
        is_heading |= number == 0 and len(row) > 1
        filled = {column: text for column, (text, last) in above.items() if last >= number}
        column = 0
        for cell in row:
            while column in filled:
                column += 1
            text = text_of(cell)
            for step in range(min(_span(cell, "colspan"), _MAX_COLUMNS)):
                filled[column] = text if is_heading or not step else ""
                above[column] = filled[column], number + _span(cell, "rowspan") - 1
                column += 1
        cells = [filled.get(column, "") for column in range(max(filled, default=-1) + 1)]
        if (count := count + len(cells)) > _MAX_CELLS:
            raise source.error(f"a table has more than {_MAX_CELLS:,} cells", "Leave that table out")
        if is_heading:
            earlier = headings + [""] * (len(cells) - len(headings))
            headings = [f"{a} {b}".strip() if a != b else a for a, b in zip(earlier, cells, strict=False)]
        yield TextBlock.row(cells, [] if is_heading else headings, label)


def _span(cell: "Element", name: str) -> int:
    value = cell.get(name, "")
    return max(int(value), 1) if re.fullmatch("[0-9]{1,5}", value) else 1
