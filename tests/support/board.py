"""Two fictional patients who share a paper, and a little of a fictional CIViC."""

from io import BytesIO
from zipfile import ZipFile

import docx
import openpyxl
from support.services import evidence_item

from evitier import Paper
from evitier.cases import Cases

MELANOMA = {"name": "Melanoma", "doid": "1909"}
PAPERS = [
    Paper(
        f"We treated {count} patients with BRAF V600E melanoma in a fictional trial. Most responded.",
        title,
        pmid=str(90_000_000 + number),
    )
    for number, (title, count) in enumerate(
        [("A paper that both hold", 120), ("A paper of the first alone", 80), ("The second one's paper", 40)],
        1,
    )
]
SHARED, ONLY_ASH, ONLY_BIRCH = 1, 2, 3


def civic_items():
    drugs = {1: "Vemurafenib", 2: "Dabrafenib", 4: "Vemurafenib"}
    return [
        evidence_item(number, molecularProfile={"id": 1, "name": "BRAF V600E"}, therapies=[{"name": drug}])
        for number, drug in drugs.items()
    ]


def two_cases(library):
    library.add(PAPERS)
    cases = Cases(library)
    ash = cases.add("Patient Ash", "melanoma", ["BRAF V600E", "PTEN R130G"])
    birch = cases.add("Patient Birch", "melanoma", ["BRAF V600E"])
    library.collect(ash.collection, [SHARED, ONLY_ASH])
    library.collect(birch.collection, [SHARED, ONLY_BIRCH])
    return ash, birch


def readable(content):
    """The text of any export; of a workbook, all its cells; of a Word file, all its paragraphs."""
    if not content.startswith(b"PK"):
        return content.decode()
    if "word/document.xml" in ZipFile(BytesIO(content)).namelist():
        return "\n".join(each.text for each in docx.Document(BytesIO(content)).element.xpath("//w:p"))
    sheets = openpyxl.load_workbook(BytesIO(content))
    return "\n".join(str(cell) for sheet in sheets for row in sheet.values for cell in row if cell)
