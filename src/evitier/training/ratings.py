"""The training data of the bundled rating model: how highly CIViC's curators rate a clinical paper."""

from collections import defaultdict
from pathlib import Path

from evitier import formats
from evitier.domain.paper import Paper
from evitier.domain.tasks import RATING
from evitier.evidence.claim import Claim
from evitier.files import sha256
from evitier.knowledge.civic.table import read_evidence
from evitier.models.dataset import Dataset, Example
from evitier.training.recipes import Recipe

RECIPE = Recipe(
    "linear",
    "linear",
    (RATING.name,),
    "Words, word pairs and study cues",
    {"contrast": 0.0, "strength": 3.0, "balance": 0.0, "statement_weight": 0.4},
    tuning="folds",
)
_EVIDENCE = "civic/evidence.tsv"
_ABSTRACTS = ("civic/abstracts.jsonl", "civic/additional.jsonl")
_USUAL_STARS = 3
_STARS_FOR_A = 5


def rating_dataset(data: Path) -> Dataset:
    """The papers that have an item of level A or B, and the curators' statements of such items."""
    items = clinical_items(data)
    papers = (paper for name in _ABSTRACTS for paper in formats.read(data / name) if paper.pmid in items)
    examples = [_example(paper, items[paper.pmid or ""]) for paper in papers]
    statements = [
        _example(Paper(" ".join(dict.fromkeys(item.statement for item in own)), pmid=pmid), own)
        for pmid, own in items.items()
    ]
    hashes = {Path(name).name: sha256(data / name) for name in (*_ABSTRACTS, _EVIDENCE)}
    return Dataset(RATING, examples, statements, hashes)


def clinical_items(data: Path) -> dict[str, list[Claim]]:
    """Each PMID's items of level A or B."""
    items = defaultdict(list)
    for item in read_evidence(data / _EVIDENCE):
        if item.pmid and item.level in ("A", "B"):
            items[item.pmid].append(item)
    return dict(items)


def standing(items: list[Claim]) -> int:
    """The stars of a paper's best item, where any item of level A is above every B."""
    return max((item.rating or _USUAL_STARS) + _STARS_FOR_A * (item.level == "A") for item in items)


def _example(paper: Paper, items: list[Claim]) -> Example:
    reached = frozenset(label for label in RATING.labels if standing(items) >= int(label[0]))
    return Example(paper, (reached,), (paper.columns or {}).get("fold"))
