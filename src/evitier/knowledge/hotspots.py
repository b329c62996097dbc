"""Cancer Hotspots: residues that tumours change again and again."""

import re
from pathlib import Path

from evitier.evidence.hotspot import Hotspot, HotspotKind
from evitier.formats.named_rows import NamedRows
from evitier.knowledge.download import download_table
from evitier.knowledge.source import KnowledgeSource, NotUnderstoodError, Snapshot, Watch, read_rows
from evitier.lexicon.variants.symbols import gene_named

_URL = (
    "https://raw.githubusercontent.com/cBioPortal/cancerhotspots/master/"
    "webapp/src/main/resources/data/v3_multi_type_residue.txt"
)
_RESIDUE = re.compile(r"([A-Z*]?)(\d+)(?:-(\d+))?")
_CHANGE = re.compile(r"(.+):(\d+)")


class CancerHotspots(KnowledgeSource):
    key, name, downloads, unit = "hotspots", "Cancer Hotspots", True, "hotspots"
    columns = ("hugo_symbol", "residue", "variant_amino_acid")
    link = "https://www.cancerhotspots.org"
    credit = "Chang et al. 2016 and 2018; Open Database License"
    days_fresh = 730

    def read(self, table: NamedRows, path: Path | None) -> Snapshot:
        snapshot = Snapshot()
        snapshot.hotspots, snapshot.problems = read_rows(table, self.columns[:2], _hotspot)
        return snapshot

    def download(self, watch: Watch) -> Snapshot:
        return download_table(self, _URL, "EVITIER_HOTSPOTS_URL", watch)


def _hotspot(row: dict[str, str]) -> Hotspot:
    if not (gene := gene_named(row["hugo_symbol"])):
        raise NotUnderstoodError(f"unknown gene: {row['hugo_symbol']}")
    if not (place := _RESIDUE.fullmatch(row["residue"].upper())):
        raise NotUnderstoodError(f"unknown residue: {row['residue']}")
    seen = [_CHANGE.fullmatch(each) for each in row["variant_amino_acid"].split("|")]
    if not all(seen):
        raise NotUnderstoodError(f"unknown changes: {row['variant_amino_acid'][:60]}")
    changes = sorted(((each[1], int(each[2])) for each in seen if each), key=lambda each: (-each[1], each[0]))
    letter, first, last = place.groups()
    kind: HotspotKind = "splice" if letter == "X" else "residue" if letter else "in-frame indel"
    return Hotspot(
        gene, int(first), int(last or first), kind, tuple(changes), letter if kind == "residue" else ""
    )
