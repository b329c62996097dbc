"""When a table should not replace the stored one."""

from evitier.errors import InputError
from evitier.evidence.claim import Trust
from evitier.knowledge.source import KnowledgeSource, Snapshot

_LEAST_SHARE = 0.8
_FEW_ROWS = 5
_LAST_ROWS = 10


class RefusedTableError(InputError):
    """A table is cut short, much smaller or older than the stored one. The user may insist."""


def check(
    name: str, source: KnowledgeSource, new: Snapshot, stored: Snapshot | None, *, insist: bool
) -> None:
    """Raise unless `new`, which came from the file or service `name`, may be stored."""
    if not (new.claims or new.hotspots):
        first = new.problems[0] if new.problems else None
        problem = f"no row is understood (the first: {first.reason})" if first else "the table has no rows"
        raise InputError(
            name, problem, f"Give the whole table of {source.name}", first.place if first else ""
        )
    if not insist and (doubt := _doubt(source, new, stored)):
        remedy = (
            "Nothing was changed. Give the whole, current table, or insist: "
            "add --insist, or tick “Insist” on the page Knowledge"
        )
        raise RefusedTableError(name, doubt, remedy)


def _doubt(source: KnowledgeSource, new: Snapshot, stored: Snapshot | None) -> str | None:
    if new.cut_short:
        return f"this table of {source.name} is cut short: {new.cut_short}"
    if not stored or (new.claims, new.hotspots) == (stored.claims, stored.hotspots):
        return None
    if new.size < _LEAST_SHARE * stored.size and stored.size - new.size >= _FEW_ROWS:
        sizes = f"{new.size:,} usable rows against {stored.size:,}"
        return f"this table of {source.name} is much smaller than the stored one: {sizes}"
    if new.date < stored.date:
        return f"this table of {source.name} is older than the stored one: {new.date} against {stored.date}"
    # A copied file has a new date, but an old table still lacks the newest papers.
    newest = max(_pmids(new), default=None)
    if source.downloads and newest and sum(pmid > newest for pmid in _pmids(stored)) >= _FEW_ROWS:
        return f"this table of {source.name} is older than the stored one: it lacks the latest papers"
    rows = _rows(stored)
    if source.downloads and len(rows) > _LAST_ROWS and set(rows[-_LAST_ROWS:]).isdisjoint(_rows(new)):
        return f"this table of {source.name} is cut short: it lacks the last rows of the stored one"
    if not source.downloads and stored.size >= _FEW_ROWS and _profiles(new).isdisjoint(_profiles(stored)):
        return f"this would replace another table, of {stored.size:,} rows, with which it shares no profile"
    return None


def _rows(snapshot: Snapshot) -> list[object]:
    """In the table's order, by what stays the same between its editions."""
    accepted = (claim for claim in snapshot.claims if claim.trust == Trust.CURATED)
    places = ((each.gene, each.first) for each in snapshot.hotspots)
    return [*(claim.id or (claim.profile, claim.therapies, claim.grade) for claim in accepted), *places]


def _profiles(snapshot: Snapshot) -> set[str]:
    return {claim.profile for claim in snapshot.claims}


def _pmids(snapshot: Snapshot) -> set[int]:
    accepted = (claim for claim in snapshot.claims if claim.trust == Trust.CURATED)
    return {int(each.pmid) for claim in accepted for each in claim.citations if each.pmid}
