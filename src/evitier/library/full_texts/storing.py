"""Writing a full text and its passages."""

import hashlib
import zlib
from dataclasses import astuple, dataclass
from sqlite3 import Connection
from typing import Literal

import msgspec

from evitier.domain.full_text import FullText, TextBlock
from evitier.domain.identity import text_digest
from evitier.domain.paper import Paper
from evitier.extraction.passages.choosing import RULES_VERSION, FoundPassage, passages_in
from evitier.lexicon import Lexicon
from evitier.lexicon.variants import parse
from evitier.library.storage.records import load, to_json
from evitier.library.storage.writer import Writer


@dataclass
class ReadText:
    """A record's full text, with all the slow work done."""

    record: Paper
    text: FullText
    digest: str
    blocks: bytes
    passages: list[FoundPassage]
    rules: str

    @classmethod
    def of(cls, record: Paper, lexicon: Lexicon) -> "ReadText | None":
        if not (text := record.full_text):
            return None
        blocks = msgspec.json.encode(text.blocks)
        digest = hashlib.sha256(to_json([record.title, record.abstract, record.pmid]).encode() + blocks)
        passages = passages_in(text, record, lexicon)
        return cls(record, text, digest.hexdigest()[:20], zlib.compress(blocks), passages, rules_of(lexicon))

    def is_stored(self, db: Connection, paper: int) -> bool:
        select = "SELECT 1 FROM full_texts WHERE paper = ? AND digest = ?"
        return bool(db.execute(select, (paper, self.digest)).fetchone())

    def store(self, db: Connection, paper: int, earlier: Paper | None, whole: Paper) -> int:
        """`earlier` is the paper's record before this one came, if it had one, and `whole` is it now."""
        is_pdf = self.text.format == "PDF"
        gave_title = is_pdf and (not earlier or earlier.title != whole.title)
        gave_abstract = is_pdf and (earlier.abstract if earlier else "") != whole.abstract
        row = (
            *(paper, self.digest, self.text.format, self.text.pages),
            *((whole.title, self.text.title_in_doubt) if gave_title else (None, False)),
            text_digest(whole.abstract) if gave_abstract else None,
        )
        insert = "INSERT INTO full_texts VALUES (NULL, ?, ?, NULL, ?, ?, ?, ?, ?, ?, ?)"
        id = db.execute(insert, (*row, self.rules, self.blocks)).lastrowid or 0
        write_passages(db, id, self.passages)
        return id


def rules_of(lexicon: Lexicon) -> str:
    return f"{RULES_VERSION}-{lexicon.fingerprint}"


def decode_blocks(stored: bytes) -> list[TextBlock]:
    return msgspec.json.decode(zlib.decompress(stored), type=list[TextBlock])


def write_passages(db: Connection, full_text: int, passages: list[FoundPassage]) -> None:
    for passage in passages:
        row = full_text, *astuple(passage.quotation), to_json(passage.therapies)
        id = db.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
        named = ((name, passage.rank, id, words) for name, words in passage.variants.items())
        db.executemany("INSERT INTO passage_variants VALUES (?, ?, ?, ?)", named)
    names = {name for passage in passages for name in passage.variants}
    genes = ((gene, name) for name in names if (variant := parse(name)) for gene in variant.genes)
    db.executemany("INSERT OR IGNORE INTO passage_genes VALUES (?, ?)", genes)


def delete_texts(writer: Writer, paper: int, column: Literal["id", "addition"], value: int) -> int:
    """Delete a paper's texts, with all that they were found by. Returns how many there were."""
    delete = f"DELETE FROM full_texts WHERE paper = ? AND {column} = ? RETURNING 'file:' || digest"
    if aliases := writer.db.execute(delete, (paper, value)).fetchall():
        writer.db.executemany("DELETE FROM aliases WHERE alias = ?", aliases)
        writer.names.index(paper, load(writer.db, [paper])[0].assessment)
    return len(aliases)
