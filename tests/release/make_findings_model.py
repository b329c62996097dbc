"""How `stored/findings-model` was made. It is never made again.

With RELEASE a checkout of commit 3a8ebfc, from the folder `tests`:

    PYTHONPATH=$RELEASE/src python release/make_findings_model.py

Every paper and result is fictional.
"""

import json
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from evitier.formats.civic_evidence import COLUMNS, write_evidence

from evitier.cli import main

WORDINGS = {"Sensitivity/Response": "responded to", "Resistance": "were resistant to"}
PROFILES = ("BRAF V600E", "KRAS G12C", "EGFR L858R", "RET M918T", "KIT V559D")

papers, items = [], []
for pmid, (profile, drug, effect) in enumerate(
    product(PROFILES, ("zorvatinib", "tarlexumab"), WORDINGS), 1000
):
    claim = f"Patients with {profile} {WORDINGS[effect]} {drug}."
    papers.append(
        {"pmid": str(pmid), "abstract": f"We studied melanoma. {claim}", "levels": ["B"], "fold": pmid % 5}
    )
    item = {"molecular_profile": profile, "doid": "1909", "therapies": drug, "significance": effect}
    item |= {"evidence_type": "Predictive", "evidence_direction": "Supports", "evidence_level": "B"}
    item |= {"evidence_statement": claim, "citation_id": str(pmid), "source_type": "PubMed"}
    items.append(dict.fromkeys(COLUMNS, "") | item)
with TemporaryDirectory() as folder:
    Path(folder, "abstracts.jsonl").write_text("".join(json.dumps(paper) + "\n" for paper in papers))
    write_evidence(Path(folder, "evidence.tsv"), items)
    main(
        [
            "train",
            "findings",
            folder,
            "--test-fold",
            "0",
            "-o",
            str(Path(__file__).parent / "stored/findings-model"),
        ]
    )
