"""A fictional article, typeset as a PDF and tagged as JATS."""

import io
from xml.sax.saxutils import escape

from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

TITLE = "Examplinib in fictional gliomas that carry a rare kinase mutation"
AUTHORS = "Ann B. Example, Carl Sample, and Dora Fiction"
DOI, PMID = "10.5555/fiction.2020.17", "90000017"
ABSTRACT = (
    "This study is fictional. We treated 24 patients who had a glioma with a kinase inhibitor in a phase 2 "
    "trial at three invented hospitals. Nine patients had a partial response, and the median survival was "
    "14 months. The drug was well tolerated. Kinase inhibition deserves further study in these tumours."
)
INTRODUCTION = "Earlier fictional work found that BRAF L597R responds to vemurafenib in cultured cells."
RESULT = "The patient whose tumour had BRAF L597R had a partial response to trametinib that lasted one year."
PLAIN_RESULT = "A second biopsy of that tumour still showed the L597R mutation in most of its cells."
TABLE = [
    ["Patient", "Gene", "Change", "Best response"],
    ["1", "KRAS", "A59T", "Stable disease"],
    ["2", "", "K117R", "Progression"],
    ["3", "MAP2K1", "F53C", "Partial response"],
]
REFERENCES = [
    f"{number}. Example A, Sample C. A fictional study of NRAS Q61H in melanoma. J Fict. 2011;{number}:12-19."
    for number in range(1, 5)
]
LEFT, RIGHT, WIDTH = 50, 310, 235


def filler(tag, count):
    return " ".join(
        f"Fictional sentence {tag}{n} says nothing of note about the cohort." for n in range(count)
    )


class Typesetter:
    """Lines are drawn from the top of the page down, across both columns, so their order tells nothing."""

    def __init__(self, **options):
        self._file, self._lines = io.BytesIO(), []
        self.canvas = Canvas(self._file, (595, 842), **options)

    def line(self, text, x, y, size=9, font="Times-Roman"):
        self._lines.append((y, x, text, size, font))
        return y + 1.25 * size

    def text(self, text, x, y, size=9, font="Times-Roman", width=WIDTH):
        for line in simpleSplit(text, font, size, width):
            y = self.line(line, x, y, size, font)
        return y + 8

    def heading(self, text, x, y):
        return self.line(text, x, y + 4, 11, "Helvetica-Bold") + 2

    def table(self, rows, y, columns=(LEFT, 170, 330, 450)):
        for row in rows:
            for x, cell in zip(columns, row, strict=False):
                self.line(cell, x, y, 8, "Helvetica")
            y += 12
        return y + 14

    def turn_page(self):
        for y, x, text, size, font in sorted(self._lines):
            self.canvas.setFont(font, size)
            self.canvas.drawString(x, 842 - y, text)
        self._lines.clear()
        self.canvas.showPage()

    def finished(self):
        self.turn_page()
        self.canvas.save()
        return self._file.getvalue()


def pdf(title=TITLE, authors=AUTHORS, banner="Fictional Cancer Research and Therapy", doi=DOI, **options):
    abstract, stated = options.pop("abstract", ABSTRACT), options.pop("stated", "proof_17.doc")
    references = options.pop("references", "References")
    page = Typesetter(**options)
    page.canvas.setTitle(stated)

    def margins(number):
        page.line(f"Fictional Cancer Research and Therapy 2020, page {number}", LEFT, 35, 8)
        page.line(str(number), 290, 815)

    margins(1)
    page.line(banner, LEFT, 85, 22, "Helvetica-Bold")
    y = page.text(title, LEFT, 125, 16, "Helvetica-Bold", 480)
    y = page.text(authors, LEFT, y, 10, width=480)
    y = page.text(f"doi:{doi}" if doi else "", LEFT, y, 7)
    y = top = page.text(abstract, LEFT, page.heading("Abstract", LEFT, y), 9, "Times-Bold", 490)
    y = page.text(f"{INTRODUCTION} {filler('a', 6)}", LEFT, page.heading("Introduction", LEFT, y))
    y = page.line("We looked for a ligand that is independent of each myelo-", LEFT, y)
    y = page.line("ma cell in the cohort, and we found that a second ligand-", LEFT, y)
    page.line("independent pathway was active in the invented cases and", LEFT, y)
    y = page.text(f"in their relatives. {filler('b', 8)}", RIGHT, top + 4)
    page.text(f"{filler('c', 3)} This sentence goes on", RIGHT, page.heading("Results", RIGHT, y))
    page.turn_page()

    margins(2)
    y = page.line("Table 1. Fictional patients", LEFT, 80, 8, "Helvetica-Bold")
    top = page.table(TABLE, y + 4)
    page.text(f"{RESULT} {PLAIN_RESULT} {filler('d', 8)}", LEFT, top)
    y = page.heading(references, RIGHT, page.text(filler("e", 6), RIGHT, top))
    for entry in REFERENCES:
        y = page.text(entry, RIGHT, y, 7.5) - 8
    return page.finished()


def jats_table(rows, caption="Fictional patients"):
    """A cell is its text, or its text and its attributes."""

    def row(cells):
        pairs = (cell if isinstance(cell, tuple) else (cell, "") for cell in cells)
        return "<tr>" + "".join(f"<td {attributes}>{text}</td>" for text, attributes in pairs) + "</tr>"

    return (
        f"<table-wrap><label>Table 1</label><caption><p>{caption}</p></caption><table>"
        f"<thead>{row(rows[0])}</thead><tbody>{''.join(map(row, rows[1:]))}</tbody></table></table-wrap>"
    )


def jats(results=None, pmid=PMID, title=TITLE, abstract=ABSTRACT, doi=DOI, body=True):
    results = f"<p>{RESULT} {PLAIN_RESULT}{jats_table(TABLE)}</p>" if results is None else results
    sections = f"<sec><title>Introduction</title><p>{INTRODUCTION}</p></sec>"
    sections += f"<sec><title>Results</title><sec><title>One patient</title>{results}</sec></sec>"
    references = "".join(f"<ref><mixed-citation>{each}</mixed-citation></ref>" for each in REFERENCES)
    return (
        f'<article><front><article-meta><article-id pub-id-type="pmid">{pmid}</article-id>'
        f'<article-id pub-id-type="doi">{doi}</article-id>'
        f"<title-group><article-title>{escape(title)}</article-title></title-group>"
        '<contrib-group><contrib contrib-type="author"><name><surname>Example</surname>'
        "<given-names>Ann</given-names></name></contrib></contrib-group><pub-date><year>2020</year></pub-date>"
        f"<abstract><p>{abstract}</p></abstract></article-meta></front>"
        f"{f'<body>{sections}</body>' * body}<back><ref-list>{references}</ref-list></back></article>"
    )
