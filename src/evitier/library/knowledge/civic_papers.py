"""Which of the library's papers CIViC cites, at which levels, and under which names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from evitier.evidence.claim import Claim, Trust
from evitier.evidence.profile import read_profile
from evitier.library.knowledge import coverage
from evitier.library.storage import records
from evitier.library.storage.writer import Writer
from evitier.progress import progress

_SYMBOL = re.compile("[A-Z](?:[A-Z0-9-]|orf)+")


def match_papers(writer: Writer, items: Sequence[Claim]) -> None:
    """Forget what an earlier snapshot said of the papers, and match every paper with these items."""
    db = writer.db
    db.execute("DELETE FROM civic_papers")
    writer.names.forget_curated()
    coverage.index(db, items)
    # Of two spellings that differ only in letter case, the one with fewer capitals stays.
    names = sorted({name for item in items for name in _names(item)}, reverse=True)
    ids = {name: writer.names.curated_id(*name) for name in names}
    by_pmid = defaultdict(list)
    for item in items:
        if item.pmid:
            by_pmid[item.pmid].append(item)
    for pmid, own in by_pmid.items():
        levels = "".join(sorted({item.level for item in own if item.trust == Trust.CURATED}))
        named = records.to_json(sorted({ids[name] for item in own for name in _names(item)}))
        db.execute("INSERT INTO civic_papers VALUES (?, ?, ?)", (pmid, levels, named))
    papers = [id for (id,) in db.execute("SELECT paper FROM listing")]
    writer.names.add_curated(papers)
    with progress("Matching with CIViC", len(papers)) as advance:
        for id in papers:
            writer.relist(records.load(db, [id])[0])
            advance(1)


def _names(item: Claim) -> Iterator[tuple[str, str]]:
    """Each kind of name, and the name as CIViC spells it."""
    for leaf in read_profile(item.profile).leaves():
        feature, _, change = leaf.text.partition(" ")
        genes = [symbol for symbol in feature.split("::") if _SYMBOL.fullmatch(symbol)]
        yield from (("gene", gene) for gene in genes)
        if genes and change:
            yield "variant", f"{feature} {change.split(' (')[0]}"
    yield from (("disease", each.name) for each in item.diseases)
    yield from (("therapy", name) for name in item.therapy_names if len(name) > 2)
