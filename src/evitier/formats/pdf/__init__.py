"""Papers as PDFs, read by general rules of layout: sizes, positions, and what recurs on every page."""

import re
from collections.abc import Iterator

from evitier.domain.paper import Paper
from evitier.formats.source import Source


def recognises(source: Source) -> bool:
    if source.suffix == ".pdf":
        if b"%PDF-" in source.start[:1024]:
            return True
        is_page = re.search(rb"(?i)<(?:!doctype )?html", source.start[:1024])
        problem = "this is a web page, not a PDF" if is_page else "this PDF is damaged"
        raise source.error(problem, "Download it again")
    return source.start.startswith(b"%PDF-")


def read(source: Source) -> Iterator[Paper]:
    from evitier.formats.pdf.document import paper_in

    yield paper_in(source)
