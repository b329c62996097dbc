"""Write `lexicon_sources/lists/oncotree.txt` from OncoTree's tree.

Usage: python tools/tabulate_oncotree.py FILE VERSION, where FILE is the JSON of OncoTree's `tumorTypes/tree`.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

TABLE = Path(__file__).parent / "lexicon_sources" / "lists" / "oncotree.txt"


def rows(node: dict[str, Any]) -> Iterator[str]:
    """Each parent before its children."""
    for code, child in sorted(node["children"].items()):
        yield f"{code} | {node['code']} | {' '.join(child['name'].split())}\n"
        yield from rows(child)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    credit = f"# OncoTree of {sys.argv[2]}, by Memorial Sloan Kettering Cancer Center, under CC BY 4.0.\n"
    heading = "# Made by tools/tabulate_oncotree.py: code | its parent's code | name\n"
    tree = json.loads(Path(sys.argv[1]).read_bytes())["TISSUE"]
    TABLE.write_text("".join([credit, heading, *rows(tree)]), encoding="utf-8")
