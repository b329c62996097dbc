"""Asking PubMed Central for the full texts of stored papers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from evitier.library.adding.intake import Intake, Receipt
from evitier.library.library import Library
from evitier.library.storage import database
from evitier.library.storage.records import to_json
from evitier.text.display import counted

if TYPE_CHECKING:
    from evitier.sources.pubmed import Retrieval


@dataclass(frozen=True)
class WantedTexts:
    """Some papers, by whether their full text can be asked for."""

    pmids: list[str]
    present: int
    without_pmid: int

    @classmethod
    def among(cls, library: Library, ids: Iterable[int]) -> "WantedTexts":
        with database.reading(library.path) as db:
            rows = db.execute(
                """SELECT EXISTS (SELECT 1 FROM full_texts WHERE paper = value),
                    (SELECT substr(alias, 6) FROM aliases INDEXED BY aliases_by_paper
                    WHERE paper = value AND alias GLOB 'pmid:*')
                FROM json_each(?)""",
                [to_json(list(dict.fromkeys(ids)))],
            ).fetchall()
        lacking = [pmid for is_present, pmid in rows if not is_present]
        return cls([pmid for pmid in lacking if pmid], len(rows) - len(lacking), lacking.count(None))


def fetch_full_texts(
    library: Library,
    ids: Iterable[int],
    retrieval: "Retrieval | None" = None,
    *,
    on_progress: Callable[[int, int], None] | None = None,
) -> Receipt:
    """Fetch the open-access full texts that these papers lack. Only their PMIDs are sent.

    Args:
        library: Where the papers are.
        ids: Such as `library.ids(Query(collection="BRAF"))`.
        retrieval: Stops the download, and counts what came.
        on_progress: Called with how many were asked for so far, and how many will be.
    """
    from evitier.sources import pmc, pubmed

    wanted, retrieval = WantedTexts.among(library, ids), retrieval or pubmed.Retrieval()
    papers = pmc.full_texts(wanted.pmids, retrieval, on_progress) if wanted.pmids else ()
    receipt = Intake(library, None).file(f"Full texts from {pmc.NAME}", papers)
    came, none = receipt.added.full_texts, len(retrieval.unsent)
    others = {
        "had none that is open access": none,
        "could not be asked for, having no PMID": wanted.without_pmid,
        "had one already": wanted.present,
        "not reached": max(len(wanted.pmids) - came - none, 0),
    }
    told = [f"{counted(count, 'paper')} {what}" for what, count in others.items() if count]
    receipt.summary = "; ".join([f"{counted(came, 'full text')} came", *told]) + "."
    # Merges by PMID are expected here, so none is reported.
    receipt.added.merged, receipt.added.merges, receipt.warnings = 0, [], []
    return receipt
