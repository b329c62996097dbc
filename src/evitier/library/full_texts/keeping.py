"""What a reader does with the library's full texts."""

from dataclasses import dataclass, replace

from evitier.domain import identity, merging
from evitier.domain.full_text import FullText, VariantPassage
from evitier.domain.paper import Paper
from evitier.errors import UsageError
from evitier.extraction.passages.choosing import passages_in
from evitier.formats import fields
from evitier.library.adding.duplicates import find_duplicates
from evitier.library.adding.journal import note_absorbed
from evitier.library.full_texts import passages
from evitier.library.full_texts.joining import FromPdf
from evitier.library.full_texts.storing import decode_blocks, delete_texts, rules_of, write_passages
from evitier.library.storage import database, records
from evitier.library.storage.records import Entry
from evitier.library.storage.writer import Writer
from evitier.library.store import Store, only
from evitier.text.display import printable

_LONGEST_TITLE = 1000


@dataclass(frozen=True)
class StoredText:
    """One of a paper's full texts, without its words."""

    id: int
    format: str
    pages: int | None
    gave_title: bool
    """Whether the paper's title was read off this PDF, and so can be corrected."""
    title_in_doubt: bool


class FullTexts(Store):
    """`id` is a paper's in the library."""

    def full_texts(self, id: int) -> list[StoredText]:
        title = self.get(id).assessment.paper.title
        with database.reading(self.path) as db:
            select = "SELECT id, format, pages, title IS ?, title_in_doubt FROM full_texts WHERE paper = ?"
            rows = db.execute(f"{select} ORDER BY id", (title, id))
            return [
                StoredText(text, format, pages, bool(gave), bool(gave and doubt))
                for text, format, pages, gave, doubt in rows
            ]

    def full_text(self, id: int, text: int) -> FullText:
        """The words of the one of `full_texts(id)` whose id is `text`."""
        with database.reading(self.path) as db:
            select = "SELECT format, blocks, pages FROM full_texts WHERE paper = ? AND CAST(id AS TEXT) = ?"
            if not (row := db.execute(select, (id, str(text))).fetchone()):
                raise UsageError(f"This paper has no full text {text}. Look at the paper again.")
        return FullText(row[0], decode_blocks(row[1]), row[2])

    def passages(self, id: int) -> list[VariantPassage]:
        """For each variant in a paper's full texts, its best few passages."""
        with database.reading(self.path) as db:
            only(records.load_plain(db, [id]), id)
            return sorted(passages.of_papers(db, [id]), key=lambda each: each.variant)

    def passage(self, id: int, passage: int) -> VariantPassage:
        with database.reading(self.path) as db:
            return passages.numbered(db, id, passage)

    def remove_full_text(self, id: int, text: int) -> None:
        """Delete one of `full_texts(id)`. The paper stays, and so do the findings that quote it."""
        self.full_text(id, text)
        with self._writer() as writer:
            delete_texts(writer, id, "id", text)

    def correct_title(self, id: int, title: str = "", *, pmid: str = "", doi: str = "") -> Entry:
        """Correct or confirm the title that was read off a PDF.

        Returns the paper. If the library already had it under this title, PMID or DOI, the two become one.

        Args:
            id: The paper.
            title: Default: as it is.
            pmid: Its PMID, which few PDFs print.
            doi: Its DOI.
        """
        self.labeler  # noqa: B018 - loading is slow, so it happens before other writers are locked out
        with self._writer() as writer:
            db, entry = writer.db, only(records.load(writer.db, [id]), id)
            earlier = entry.assessment.paper
            if not FromPdf.of_stored(db, id, earlier).has_title:
                raise UsageError(
                    "This paper’s title was not read off a PDF, so it stays as its record has it."
                )
            paper = _corrected(earlier, title, pmid, doi)
            files = db.execute("DELETE FROM aliases WHERE paper = ? RETURNING alias", [id]).fetchall()
            aliases = [*identity.aliases(paper), *(alias for (alias,) in files if alias.startswith("file:"))]
            duplicates = find_duplicates(
                db, replace(paper, full_text=FullText("PDF", [])), ["", *aliases], replaces=False
            )
            update = "UPDATE full_texts SET title = ?, title_in_doubt = 0 WHERE paper = ? AND title = ?"
            db.execute(update, (None if duplicates.entries else paper.title, id, earlier.title))
            if duplicates.entries:
                paper = merging.gaps_filled(duplicates.entries[0].assessment.paper, paper)
                entry = _absorbed(writer, duplicates.entries[0], entry, paper)
                aliases = [alias for alias in aliases if alias.startswith("file:")] + identity.aliases(paper)
            db.executemany(
                "INSERT OR IGNORE INTO aliases VALUES (?, ?)", ((each, entry.id) for each in aliases)
            )
            if paper != entry.assessment.paper:
                (entry.assessment,), entry.models = self.labelling.label([paper]), self.labeler.fingerprints
            writer.save(entry)
            writer.index(entry)
        return self.get(entry.id)

    def find_passages_again(self) -> None:
        """Renew the passages that were found with earlier rules or other names."""
        lexicon = self.labelling.lexicon
        with database.connect(self.path) as db:
            rules, writer = rules_of(lexicon), Writer(db)
            for text, id in db.execute(
                "SELECT id, paper FROM full_texts WHERE rules != ?", [rules]
            ).fetchall():
                assessment = self.get(id).assessment
                found = passages_in(self.full_text(id, text), assessment.paper, lexicon)
                with writer.transaction():
                    if db.execute("UPDATE full_texts SET rules = ? WHERE id = ?", (rules, text)).rowcount:
                        db.execute("DELETE FROM passages WHERE full_text = ?", [text])
                        write_passages(db, text, found)
                        writer.names.index(id, assessment)


def _corrected(paper: Paper, title: str, pmid: str, doi: str) -> Paper:
    if len(title) > _LONGEST_TITLE:
        raise UsageError(f"A title has up to {_LONGEST_TITLE:,} characters. Give a shorter one.")
    if pmid.strip() and not fields.as_pmid(pmid):
        raise UsageError(f"{pmid[:40]!r} is no PMID. Give its digits, such as 12345678.")
    if doi.strip() and not fields.doi_in(doi):
        raise UsageError(f"{doi[:40]!r} is no DOI. Give one such as 10.1000/example.1.")
    return replace(
        paper,
        title=" ".join(printable(title).split()) or paper.title,
        pmid=fields.as_pmid(pmid) or paper.pmid,
        doi=fields.doi_in(doi) or paper.doi,
    )


def _absorbed(writer: Writer, kept: Entry, entry: Entry, whole: Paper) -> Entry:
    """A review of levels stands only over text that its reader saw."""
    if entry.confirmed is not None and merging.says_more(whole.abstract, entry.assessment.paper.abstract):
        entry.confirmed, entry.withdrawn = None, entry.confirmed
    writer.absorb(kept, entry)
    writer.review(kept)
    writer.review_findings(kept)
    note_absorbed(writer.db, kept.id)
    return kept
