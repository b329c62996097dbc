"""Papers and predictions as the file holds them, and the entries that callers get back."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from sqlite3 import Connection
from typing import Any

import msgspec
import orjson

from evitier.domain import schema
from evitier.domain.appraisal import Appraisal
from evitier.domain.assessment import Assessment
from evitier.domain.finding_reviews import CuratedFinding, FindingReview, StandingFinding
from evitier.domain.full_text import VariantPassage
from evitier.domain.identity import text_digest
from evitier.domain.key_sentences import Sentence
from evitier.domain.opinions import Disagreement
from evitier.domain.paper import Paper
from evitier.domain.schema import described
from evitier.domain.study import StudyFacts
from evitier.domain.study_corrections import FactCorrections, corrected_facts
from evitier.domain.tasks import ROLES
from evitier.evidence.claim import Claim
from evitier.formats import jsonl
from evitier.library.knowledge import coverage, snapshots
from evitier.library.search.name_index import Place
from evitier.library.storage import opinions, study_reviews

logger = logging.getLogger(__name__)

_PAPER_FIELDS = (*schema.PAPER, "spans", "tags")
LABELS_DAMAGED = "its stored labels are damaged. Run `evitier library relabel`"
TEXT_DAMAGED = "its stored text is damaged. Add the file that it came from again"
_UNDECODABLE = (ValueError, LookupError, TypeError, AttributeError)


@dataclass
class Entry(Appraisal):
    """A paper of the library. `assessment` is the annotators' alone; `levels` heeds the reader."""

    id: int = 0
    models: dict[str, str] = field(default_factory=dict)
    """For each task, the fingerprint of the annotator that labelled the paper."""
    tags: dict[str, list[str]] = field(default_factory=dict)
    """Names by kind: `collection`, `publication_type`, `gene`, `variant`, `disease` and `therapy`."""
    withdrawn: list[str] | None = None
    """The levels of a review that was withdrawn, since the abstract changed after it."""
    withdrawn_facts: FactCorrections = field(default_factory=FactCorrections)
    """Likewise, a reader's corrections of its study."""
    note_left_out: bool = False
    """Whether it has a note of its own, which is not shown within a collection."""
    civic_items: list[Claim] = field(default_factory=list)
    """What CIViC's curators made of the paper."""

    @property
    def needs_review(self) -> bool:
        has_withdrawn_findings = any(review.withdrawn for review in self.finding_reviews)
        has_withdrawn = self.withdrawn is not None or bool(self.withdrawn_facts) or has_withdrawn_findings
        return super().needs_review or has_withdrawn

    @property
    def curated_findings(self) -> list[CuratedFinding]:
        return [coverage.as_finding(item) for item in self.civic_items]

    @property
    def corrected_facts(self) -> list[str]:
        return corrected_facts(self.study)

    @property
    def predicted_study(self) -> StudyFacts | None:
        return self.assessment.study if self.study_corrections else None

    @property
    def abstract_digest(self) -> str:
        """By which a page says what text its reader saw."""
        return text_digest(self.assessment.paper.abstract) or "none"

    @property
    def review_state(self) -> str:
        """By which a page says what review its reader saw: letters, `none` or `unreviewed`."""
        return "unreviewed" if self.confirmed is None else "".join(self.confirmed) or "none"

    @property
    def damage(self) -> str | None:
        """If the record could not be read back, why; the assessment then only stands in for it."""
        reason = self.assessment.reason
        return reason if reason in (LABELS_DAMAGED, TEXT_DAMAGED) else None

    @property
    def has_readers_work(self) -> bool:
        return (
            self.confirmed is not None
            or self.withdrawn is not None
            or bool(self.note or self.finding_reviews or self.disagreements)
            or bool(self.study_corrections or self.withdrawn_facts)
        )

    def record(self) -> dict[str, Any]:
        """The keys of `evitier label`'s JSON Lines, and the library's own."""
        own = {name: attrgetter(source)(self) for name, (source, _) in LIBRARY_KEYS.items()}
        plain: dict[str, Any] = orjson.loads(jsonl.encode_values(own))
        record = jsonl.record(self.with_corrected_study) | plain
        record.get("study", {}).pop("corrected", None)
        return record


LIBRARY_KEYS: dict[str, tuple[str, Any]] = {
    "library_id": ("id", int),
    "levels": ("levels", described(list[str], "The reader's levels if there are some, or else the model's.")),
    "predicted_levels": ("assessment.levels", list[str]),
    "confirmed_levels": ("confirmed", list[str] | None),
    "withdrawn_levels": ("withdrawn", described(list[str] | None, "A review of an earlier abstract.")),
    "corrected_facts": ("corrected_facts", described(list[str], "What a reader gave of `study`.")),
    "predicted_study": (
        "predicted_study",
        described(StudyFacts | None, "As it was read, if since corrected."),
    ),
    "disagreements": ("disagreements", described(list[Disagreement], "Where readers decided differently.")),
    "out_of_scope": ("out_of_scope", bool),
    "needs_review": ("needs_review", bool),
    "strength": ("strength", described(float | None, "Heeds the reader's levels, or else CIViC's.")),
    "note": ("note", described(str, "The paper's own.")),
    "note_left_out": ("note_left_out", described(bool, "Within a collection, the own note is not given.")),
    "collection_note": ("collection_note", described(str, "That of the case or collection asked for.")),
    "civic_levels": (
        "curated",
        described(list[str] | None, "Null unless it is known to be in CIViC."),
    ),
    "civic_unchecked": ("civic_unchecked", described(bool, "It has no PMID to look for in CIViC.")),
    "curated_findings": ("curated_findings", described(list[CuratedFinding], "CIViC's items on the paper.")),
    "standing_findings": ("findings", described(list[StandingFinding], "With a reader's decisions.")),
    "matching_findings": ("matching_findings", described(list[str] | None, "Keys, in a search by finding.")),
    "in_full_text": (
        "in_full_text",
        described(VariantPassage | None, "Where a search matched only the body."),
    ),
    "library_tags": ("tags", dict[str, list[str]]),
    "models": ("models", described(dict[str, str], "For each task, the fingerprint of its annotator.")),
}
"""What a library adds to the result's keys or overrules, each with the attribute of `Entry` that holds it."""


def bits(labels: Sequence[str], chosen: Iterable[str]) -> int:
    return sum(1 << labels.index(label) for label in set(chosen))


def to_json(value: Any) -> str:
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS | orjson.OPT_SERIALIZE_NUMPY).decode()


def stored(paper: Paper) -> Paper:
    """The paper as it will come back from the file, which keeps neither its origin nor a table's cells."""
    bare = Paper(**{name: getattr(paper, name) for name in _PAPER_FIELDS})
    kept = decode_paper(jsonl.encode_paper(bare))
    return replace(kept, abstract_is_guess=paper.abstract_is_guess, full_text=paper.full_text)


def encode_paper(paper: Paper) -> str:
    return to_json({name: getattr(paper, name) for name in _PAPER_FIELDS})


def decode_paper(text: str | bytes) -> Paper:
    paper = Paper(**orjson.loads(text))
    paper.spans = paper.spans and [(start, end) for start, end in paper.spans]
    paper.tags = paper.tags and [(tag, value) for tag, value in paper.tags]
    return paper


def encode_prediction(assessment: Assessment) -> str:
    sentences = [
        (each.start, each.end, each.roles, [each.probabilities.get(role, 0.0) for role in ROLES.labels])
        for each in assessment.sentences
    ]
    return to_json(schema.stored_values(assessment) | {"sentences": sentences})


def _decode(
    db: Connection, id: int, text: bytes, prediction: bytes, without: Sequence[str] = ()
) -> Assessment:
    """A damaged record comes back as a failed one, so that the rest of the library can be used."""
    try:
        paper = decode_paper(text)
        if not (paper.title.strip() or paper.abstract.strip() or paper.pmid or paper.doi):
            raise ValueError("no such paper is ever stored")
    except _UNDECODABLE:
        rows = db.execute("SELECT alias FROM aliases WHERE paper = ?", [id])
        known = dict(alias.split(":", 1) for (alias,) in rows)
        pmid, doi = known.get("pmid"), known.get("doi")
        return Assessment(Paper(id=pmid or doi or str(id), pmid=pmid, doi=doi), "failed", TEXT_DAMAGED)
    try:
        return decode_prediction(paper, prediction, without)
    except _UNDECODABLE:
        return Assessment(paper, "failed", LABELS_DAMAGED)


def decode_prediction(paper: Paper, text: str | bytes, without: Sequence[str] = ()) -> Assessment:
    prediction = orjson.loads(text)
    for key in without:
        prediction.pop(key, None)
    sentences, assessment = prediction.pop("sentences"), schema.restore(paper, prediction)
    assessment.sentences = [
        Sentence(start, end, paper.abstract[start:end], roles, dict(zip(ROLES.labels, chances, strict=True)))
        for start, end, roles, chances in sentences
    ]
    return assessment


def load_plain(db: Connection, ids: Iterable[int]) -> list[Entry]:
    """Papers with only their study's corrections, several times faster than `load`. Never save these."""
    rows = db.execute(
        """SELECT records.id, CAST(paper AS BLOB), CAST(prediction AS BLOB)
        FROM json_each(?) CROSS JOIN records ON records.id = value""",
        [str(list(ids))],
    )
    entries = [Entry(_decode(db, id, text, said, ("findings",)), id=id) for id, text, said in rows]
    for entry in entries:
        load_study_corrections(db, entry)
    return entries


def load(db: Connection, ids: Iterable[int]) -> list[Entry]:
    """The entries that exist, in the order of `ids`."""
    rows = db.execute(
        f"""SELECT records.id, CAST(records.paper AS BLOB), CAST(prediction AS BLOB),
            reviews.levels, withdrawn, note,
            (SELECT reviews FROM finding_reviews WHERE finding_reviews.paper = records.id), fingerprints,
            (SELECT json_group_array(json_array(kind, name)) FROM tagged JOIN tags ON tags.id = tag
                WHERE tagged.paper = records.id),
            (SELECT json_group_array(json_array(kind, names.name)) FROM mentions
                JOIN names ON names.id = mentions.name WHERE mentions.paper = records.id
                AND (place != {Place.BODY:d} OR names.id IN (SELECT tag.value FROM aliases
                    CROSS JOIN civic_papers ON alias GLOB 'pmid:*' AND pmid = substr(alias, 6)
                    CROSS JOIN json_each(civic_papers.tags) AS tag WHERE aliases.paper = records.id)))
        FROM json_each(?) AS wanted CROSS JOIN records ON records.id = wanted.value
        JOIN listing ON listing.paper = records.id JOIN models ON models.id = listing.models
        LEFT JOIN reviews ON reviews.paper = records.id ORDER BY wanted.key""",
        [str(list(map(int, ids)))],
    )
    return [_entry(db, *row) for row in rows]


def _entry(
    db: Connection,
    id: int,
    text: bytes,
    prediction: bytes,
    levels: str | None,
    withdrawn: str | None,
    note: str | None,
    finding_reviews: str | None,
    *lists: str,
) -> Entry:
    assessment, (models, tags, names) = _decode(db, id, text, prediction), map(orjson.loads, lists)
    paper = assessment.paper
    entry = Entry(assessment, note=note or "", id=id, models=models)
    entry.confirmed = None if levels is None else list(levels)
    entry.withdrawn = None if withdrawn is None else list(withdrawn)
    entry.curated = curated(db, paper)
    entry.civic_unchecked = not paper.pmid and bool(snapshots.civic_date(db))
    for kind, name in sorted(tags + names):
        entry.tags.setdefault(kind, []).append(name)
    try:
        entry.finding_reviews = msgspec.json.decode(finding_reviews or "[]", type=list[FindingReview])
    except msgspec.DecodeError:
        logger.warning("What a reader said of the findings of id:%d is damaged. Decide on them again.", id)
    derive(db, entry)
    return entry


def derive(db: Connection, entry: Entry) -> None:
    """Bring up to date what follows from an entry's abstract and decisions."""
    load_study_corrections(db, entry)
    entry.disagreements = opinions.disagreements(db, entry.id, entry)
    compare_findings(db, entry)


def load_study_corrections(db: Connection, entry: Entry) -> None:
    abstract = entry.assessment.paper.abstract
    entry.study_corrections, entry.withdrawn_facts = study_reviews.load(db, entry.id, abstract)


def compare_findings(db: Connection, entry: Entry) -> None:
    """Give an entry its items in CIViC, and say of each of its findings whether CIViC has it."""
    if snapshots.has_civic_items(db):
        own = entry.civic_items = snapshots.civic_items(db, entry.assessment.paper.pmid)
        entry.findings_in_civic = {
            each.key: coverage.coverage(db, each.finding, own) for each in entry.findings
        }


def curated(db: Connection, paper: Paper) -> list[str] | None:
    """The levels that CIViC's curators gave a paper; None if CIViC lacks it."""
    row = db.execute("SELECT levels FROM civic_papers WHERE pmid = ?", [paper.pmid]).fetchone()
    return list(row[0]) if row else None
