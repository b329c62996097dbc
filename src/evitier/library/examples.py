"""The fictional papers and tables that come with evitier. They count only in a library of their own."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from sqlite3 import Connection

from evitier import formats
from evitier.domain import identity
from evitier.errors import InputError
from evitier.evidence.claim import Claim
from evitier.knowledge import registry
from evitier.library.knowledge import snapshots
from evitier.library.storage import database
from evitier.library.storage.records import to_json

_FOLDER = Path(__file__).parents[1] / "examples"
_MOST_CLAIMS = 500


@dataclass(frozen=True)
class Examples:
    """What a library holds of them. They are known by their content, however and whenever they came in."""

    papers: frozenset[int]
    claims: int
    count: bool
    """Whether they are evidence: the library holds nothing else, and is not the one used by default."""

    @property
    def papers_left_out(self) -> frozenset[int]:
        return frozenset() if self.count else self.papers

    def evidence(self, claims: list[Claim]) -> list[Claim]:
        return claims if self.count or not self.claims else [each for each in claims if not _is_example(each)]

    @property
    def warnings(self) -> list[str]:
        if self.count and (self.papers or self.claims):
            return ["All of this evidence is invented: the library holds only evitier's fictional examples."]
        held = ["papers"] * bool(self.papers) + ["table rows"] * bool(self.claims)
        return [f"Left out, since they are fictional: evitier's example {' and '.join(held)}."] * bool(held)


def examples_of(path: Path) -> Examples:
    with database.reading(path) as db:
        return _held(db, is_default=path.parent.name == database.OWN_FOLDER)


def _held(db: Connection, *, is_default: bool) -> Examples:
    rows = db.execute("SELECT paper FROM json_each(?) CROSS JOIN aliases ON alias = value", [_aliases()])
    papers = frozenset(paper for (paper,) in rows)
    (all_papers,) = db.execute("SELECT count(*) FROM listing").fetchone()
    claims = all_claims = 0
    for source, size in db.execute("SELECT source, count(*) FROM claims GROUP BY source").fetchall():
        all_claims += size
        # Reading a real source whole would slow every report.
        if size <= _MOST_CLAIMS and (stored := snapshots.read(db, source)):
            claims += sum(map(_is_example, stored.claims))
    is_alone = (len(papers), claims) == (all_papers, all_claims)
    return Examples(papers, claims, is_alone and not is_default)


@cache
def _aliases() -> str:
    papers = formats.read_all(sorted(_FOLDER.rglob("*.nbib")))
    # Each record as it is, and its abstract under any id.
    kinds = ("record:", "abstract:")
    return to_json(
        [alias for paper in papers for alias in identity.aliases(paper) if alias.startswith(kinds)]
    )


def _is_example(claim: Claim) -> bool:
    return _content(claim) in _example_claims()


@cache
def _example_claims() -> set[tuple[object, ...]]:
    found: set[tuple[object, ...]] = set()
    for path in _FOLDER.rglob("*.[ct]sv"):
        with suppress(InputError):  # such as a laboratory's file
            found.update(map(_content, registry.read_file(path)[1].claims))
    return found


def _content(claim: Claim) -> tuple[object, ...]:
    """What stays the same when another version of evitier reads the row."""
    return claim.statement, claim.grade, *(drug.casefold() for drugs in claim.therapies for drug in drugs)
