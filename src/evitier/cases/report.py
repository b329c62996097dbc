"""A case's report, from the library's snapshot of CIViC and its papers' findings."""

from datetime import date

from evitier.cases.case import Case
from evitier.cases.citing import read_papers
from evitier.cases.claims import Gathering
from evitier.cases.further_papers import further_papers
from evitier.cases.order import ranked
from evitier.cases.rows import rows_of
from evitier.cases.unmet import unmet_profiles
from evitier.domain.case_report import CaseReport
from evitier.library import Library
from evitier.library.knowledge.snapshots import OUTDATED
from evitier.library.storage import database
from evitier.models.folder import bundled_scores
from evitier.reports.case_words import reliability

_SNAPSHOT_WARNINGS = {
    "none": ["No snapshot of CIViC is loaded, so this holds no curated evidence."],
    "outdated": [OUTDATED],
    "whole": [],
}


def report_on(library: Library, case: Case) -> CaseReport:
    """All the evidence that bears on a case, less what its analyst dropped.

    Args:
        library: All its papers count, and CIViC's items count whether it has their abstracts or not.
        case: A case, stored or not.
    """
    with database.reading(library.path) as db:
        gathering = Gathering(library, db, case)
        claims = gathering.claims()
        mentions, hints = further_papers(library, gathering, claims)
        found = rows_of(claims + hints)
        read_papers(library, db, found)
        rows = [row for row in found if row.evidence]
        left_out = [each for row in found for each in row.left_out]
        unmet = unmet_profiles(gathering, rows)
        used = db.execute(
            """SELECT DISTINCT json_extract(fingerprints, '$.findings') FROM models
            WHERE EXISTS (SELECT 1 FROM listing WHERE models = id)"""
        )
        fingerprints = {fingerprint for (fingerprint,) in used if fingerprint}
    for row in rows:
        row.comment, row.dropped = case.row_comments.get(row.key, ""), row.key in case.dropped
    state, kept = library.civic_items.state, [row for row in rows if not row.dropped]
    return CaseReport(
        case.name,
        date.today().isoformat(),
        case.understood_disease,
        [variant.name for variant in case.understood_variants],
        case.typed_disease,
        case.typed_variants,
        case.comment,
        therapies=ranked(row for row in kept if row.type == "predictive"),
        other_evidence=ranked(row for row in kept if row.type != "predictive"),
        unmet=unmet,
        mentions=mentions,
        dropped_rows=[row for row in rows if row.dropped],
        left_out=list({each.paper.key: each.paper for each in left_out}.values()),
        civic_date=library.civic_date if state == "whole" else None,
        library_papers=len(library),
        reliability=_reliability(library, fingerprints),
        warnings=list(_SNAPSHOT_WARNINGS[state]),
    )


def _reliability(library: Library, fingerprints: set[str]) -> str:
    """The scores of one model say nothing of another's suggestions."""
    used = {fingerprint.partition(".")[0] for fingerprint in fingerprints}
    bundled, scores = bundled_scores("findings")
    if used <= {bundled}:
        return reliability(scores)
    model = library.labeler.models.get("findings")
    return reliability(model.provenance.scores if model and used <= {model.fingerprint} else {})
