"""Adding one file or search, with an account of what happened. The page and the command line share it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from evitier.domain.paper import Paper
from evitier.errors import EvitierError, StoppedError, UsageError
from evitier.library.adding.added import Added
from evitier.library.adding.gaps import Gap
from evitier.library.adding.journal import Journal
from evitier.library.library import Library, OnProgress
from evitier.library.search.query import Query, collection_name
from evitier.text.display import counted

if TYPE_CHECKING:
    from evitier.sources.pubmed import Retrieval

_INTERRUPTED = "Adding was cut short, or is still under way."
_NOTHING_CAME = "No record came."


@dataclass
class Receipt:
    """What came of one file or search."""

    source: str
    collection: str | None = None
    added: Added = field(default_factory=Added)
    summary: str = ""
    """One sentence; empty if nothing came."""
    warnings: list[str] = field(default_factory=list)
    error: EvitierError | None = None
    """What ended it early. The papers that came before are stored."""

    @property
    def is_failure(self) -> bool:
        """As in `evitier label`, bad records are a failure only if nothing was labelled."""
        return bool(self.error or (self.added.problems and not self.added.labelled))


def get_rest(library: Library, gap: Gap) -> Receipt:
    """Fetch what a PubMed search in `library.gaps.of()` still lacks."""
    if not gap.search_limit:
        raise UsageError(f"{gap.source} is a file. Add it again for the rest.")
    return Intake(library, gap.target).search(gap.source, gap.search_limit, rest=True)


class Intake:
    """Adds papers to a library, and marks their collection as incomplete until all have come.

    Args:
        library: Where the papers go.
        collection: The collection that they join, if any.
        on_progress: Called with the number stored so far.
    """

    def __init__(self, library: Library, collection: str | None, on_progress: OnProgress = None) -> None:
        self._library, self._on_progress = library, on_progress
        self.collection, self.journal = collection and collection_name(collection), Journal()
        """All that one intake adds is one addition."""
        if self.collection:
            library.check_fillable(self.collection)

    def file(self, name: str, papers: Iterable[Paper]) -> Receipt:
        """Add what `formats.read` gives. A file that cannot be read raises nothing; see the receipt."""
        receipt = self._add(name, self._marking(papers, name))
        added = receipt.added
        if added.no_abstract > added.labelled and not (added.fetchable or added.has_full_texts):
            receipt.warnings.append(
                "These records have no abstracts. Export them again with abstracts included."
            )
        if not receipt.error:
            self._close(name)
        elif receipt.added.stored:
            self._mark(name, f"Only its first {counted(receipt.added.records, 'record')} could be added.")
        elif isinstance(receipt.error, StoppedError):
            self._mark(name, "Adding was stopped before this file.")
        return receipt

    def search(
        self,
        query: str,
        limit: int,
        retrieval: "Retrieval | None" = None,
        on_fetched: Callable[[int, int], None] | None = None,
        *,
        rest: bool = False,
    ) -> Receipt:
        """Add the newest papers of a PubMed search. With `rest`, the collection's are not fetched again."""
        from evitier.sources import pubmed

        retrieval = retrieval or pubmed.Retrieval()
        retrieval.already = self._pmids() if rest else ()
        papers = pubmed.search(query, limit=limit, on_progress=on_fetched, retrieval=retrieval)
        gaps = self._library.gaps.of(self.collection) if self.collection else []
        # A gap's first line says how much came, and a second why no more did.
        share = next((gap.reason.partition("\n")[0] for gap in gaps if gap.source == query), _NOTHING_CAME)
        self._mark(query, _INTERRUPTED, limit)
        receipt = self._add(query, papers)
        # PubMed has said all that it has about these.
        self._library.gaps.note_no_abstract(receipt.added.fetchable)
        receipt.added.fetchable.clear()
        if retrieval.received < retrieval.total:
            share = f"{retrieval.received:,} of {retrieval.total:,} records came from PubMed."
            receipt.summary = f"{share} {receipt.summary}".strip()
            again = limit if retrieval.received < retrieval.wanted else retrieval.total
            self._mark(query, f"{share}\n{receipt.error or ''}".strip(), again)
        elif receipt.error:
            self._mark(query, f"{share}\n{receipt.error}", limit)
        else:
            self._close(query)
            if retrieval.already:
                receipt.summary = f"All {retrieval.total:,} records are here now. {receipt.summary}".strip()
        if not (retrieval.total or receipt.error):
            receipt.warnings.append(
                "PubMed has nothing for this search. Check the spelling, or use fewer words."
            )
        return receipt

    def abstracts(self, pmids: Sequence[str], retrieval: "Retrieval | None" = None) -> Receipt:
        """Ask PubMed for the abstracts of stored papers."""
        from evitier.sources.pubmed import Retrieval, fill_missing

        pmids = list(dict.fromkeys(pmids))
        retrieval = retrieval or Retrieval()
        papers = fill_missing((Paper(pmid=pmid, origin="PubMed") for pmid in pmids), retrieval)
        receipt = self._add("Abstracts from PubMed", papers, is_undoable=False)
        added = receipt.added
        if retrieval.received >= added.stored:
            self._library.gaps.note_no_abstract(added.fetchable)
        receipt.summary = f"{added.stored - added.no_abstract:,} of {counted(len(pmids), 'abstract')} came."
        # Merges by PMID are expected here, so none is reported. Only PMIDs not reached stay fetchable.
        added.merged, added.merges, added.fetchable = 0, [], pmids[added.stored :]
        return receipt

    def _pmids(self) -> set[str]:
        """The PMIDs of the collection's papers that have an abstract."""
        known = self._library.tags(["collection"])["collection"]
        if (self.collection or "").lower() not in map(str.lower, known):
            return set()
        entries = self._library.entries(Query(collection=self.collection))
        return {paper.pmid for each in entries if (paper := each.assessment.paper).pmid and paper.abstract}

    def _add(self, source: str, papers: Iterable[Paper], *, is_undoable: bool = True) -> Receipt:
        receipt = Receipt(source, self.collection)
        self.journal.sources.append(source)

        def until_error() -> Iterator[Paper]:
            try:
                yield from papers
            except EvitierError as error:
                receipt.error = error

        receipt.added = self._library.add(
            until_error(),
            collection=self.collection,
            on_progress=self._on_progress,
            journal=is_undoable and self.journal,
        )
        receipt.summary = str(receipt.added) if receipt.added.records else ""
        return receipt

    def _marking(self, papers: Iterable[Paper], source: str) -> Iterator[Paper]:
        for number, paper in enumerate(papers):
            if not number:
                self._mark(source, _INTERRUPTED)
            yield paper

    def _mark(self, source: str, reason: str, search_limit: int | None = None) -> None:
        if self.collection:
            self._library.gaps.note(Gap(self.collection, source, reason, search_limit))

    def _close(self, source: str) -> None:
        if self.collection:
            self._library.gaps.close(self.collection, source)
