"""Fictional papers with chosen findings, and a fictional snapshot of CIViC. Every result is invented."""

from support.assessed import assessed

from evitier.domain.civic_values import COLUMNS
from evitier.domain.effects import Effect
from evitier.domain.findings import Finding, Term
from evitier.knowledge.civic.dataset import write_evidence

SENTENCES = (
    ("We treated 80 patients with melanoma, some with zorvatinib.", ["population"]),
    ("RESULTS: Of those with BRAF V600E, 61% responded to vemurafenib.", ["outcome"]),
    ('=NRAS Q61K had an "uncertain" bearing on β-blockers and trametinib.', ["outcome"]),
    ("In conclusion, this fictional study needs repeating.", ["outcome"]),
)
MELANOMA = Term("DOID:1909", "melanoma")
RESISTANCE = {
    "profile": "BRAF V600K",
    "disease": "melanoma",
    "therapies": ["dabrafenib"],
    "type": "predictive",
    "direction": "supports",
    "significance": "resistance",
    "level": "C",
}
"""What a reader types to add a finding."""


def finding(profile="BRAF V600E", therapies=("vemurafenib",), **others):
    values = {"type": "predictive", "direction": "supports", "significance": "sensitivity/response"}
    values |= {"disease": MELANOMA, "firm": True, "level": "B", "confidence": 0.8, "sentences": [1]}
    return Finding(profile, therapies=[Term(None, name) for name in therapies], **values | others)


def drafted(pmid="98000001", findings=None, sentences=SENTENCES, **others):
    """By default, a firm finding on BRAF V600E and then an unclear one on NRAS Q61K."""
    if findings is None:
        effect = Effect(
            endpoint="objective response", measure="rate", value=61, low=None, high=None, start=0, end=1
        )
        unclear = finding("NRAS Q61K", ["trametinib"], firm=False, confidence=0.3, sentences=[2])
        findings = [finding(effect=effect), unclear]
    return assessed(f"Fictional study {pmid}", pmid=pmid, sentences=sentences, findings=findings, **others)


def write_snapshot(path, *changes):
    """An item for each mapping of changes to: BRAF V600E in melanoma responds to vemurafenib."""
    item = dict.fromkeys(COLUMNS, "") | {
        "molecular_profile": "BRAF V600E",
        "disease": "Melanoma",
        "doid": "1909",
        "therapies": "Vemurafenib",
        "evidence_type": "Predictive",
        "evidence_direction": "Supports",
        "significance": "Sensitivity/Response",
        "evidence_level": "B",
        "evidence_statement": "A fictional statement.",
        "citation_id": "98000001",
        "source_type": "PubMed",
        "evidence_status": "accepted",
    }
    write_evidence(
        path, [item | {"evidence_id": str(id)} | each for id, each in enumerate(changes or [{}], 1)]
    )
    return path
