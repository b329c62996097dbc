"""A case's report: judge the alterations, gather the claims, weigh them and put them in order."""

from datetime import date

from evitier.cases import history
from evitier.cases.annotating import annotate, choices, gone_papers
from evitier.cases.case import Case
from evitier.cases.citing import evidence_of, read_papers
from evitier.cases.gathering import Gathering
from evitier.cases.mentions import mentions
from evitier.cases.new_papers import new_papers
from evitier.cases.order import ordered_others, ordered_therapies
from evitier.cases.passages import passages
from evitier.cases.proposal import selection
from evitier.cases.reading import changes_since_text_only, differences
from evitier.cases.rows import other_rows, therapy_rows
from evitier.cases.unmet import unmet_claims
from evitier.evidence.alteration import Alteration
from evitier.evidence.profile_matching import genes_to_look_up
from evitier.evidence.verdicts import Row
from evitier.laboratory.history import suggestions
from evitier.laboratory.oncogenicity import judge
from evitier.library import Library
from evitier.library.examples import examples_of
from evitier.library.literature import literature_of
from evitier.models.folder import bundled_fingerprint
from evitier.reports.case.input_words import read_anew, read_otherwise
from evitier.reports.case.report import CaseReport
from evitier.reports.case.words import BUNDLED_RELIABILITY, reliability
from evitier.workers import collection_paused


@collection_paused()
def report_on(library: Library, case: Case) -> CaseReport:
    """All the evidence that bears on a case, less what its analyst dropped.

    Args:
        library: All its papers count, and its sources' claims count whether it has their abstracts or not.
        case: A case, stored or not.
    """
    knowledge, genes = library.knowledge, genes_to_look_up(case.alterations)
    examples = examples_of(library.path)
    curated = examples.evidence(knowledge.claims_on(genes))
    alterations = judge(case.alterations, curated, knowledge.hotspots(genes), case.overruled)
    gathering = Gathering(case.understood_disease, alterations, case.dropped, knowledge.retracted)
    with literature_of(library, examples.papers_left_out) as literature:
        evidence = [each for each in gathering.evidence(curated, literature) if each.counts]
        left_out = [paper for paper in gathering.papers.values() if not paper.counts]
        rows = therapy_rows(evidence, alterations, gathering.excepted(curated)) + other_rows(evidence)
        read_papers(literature, evidence_of(rows))
        named = mentions(literature, gathering, evidence)
        quoted = passages(literature, gathering, evidence)
        findings_models = literature.findings_models()
    annotate(rows, case)
    therapies = ordered_therapies(row for row in rows if row.regimen and not row.dropped)
    said = choices(rows, case)
    return CaseReport(
        name=case.name,
        case_id=case.id,
        date=date.today().isoformat(),
        comment=case.comment,
        disease=case.understood_disease,
        understood=[case.typed_disease, *case.typed_variants],
        files=case.reading.results.files,
        reading_notice=_reading_notice(case, alterations),
        alterations=alterations,
        priors=case.history,
        resistances=history.resistances(rows, case.history),
        therapies=therapies,
        selection=selection(therapies, said, case.picks),
        recommendation=case.recommendation,
        gone=[each for each in said.values() if each.is_gone] + gone_papers(case, gathering.papers.values()),
        new_papers=new_papers(therapies),
        other_evidence=ordered_others(row for row in rows if not row.regimen and not row.dropped),
        unmet=unmet_claims(gathering, curated),
        mentions=named,
        passages=quoted,
        dropped_rows=[row for row in rows if row.dropped],
        left_out=left_out,
        sources=knowledge.sources(),
        notices=examples.warnings,
        unknown_priors=_unknown_priors(case, rows),
        library_papers=len(library),
        reliability=_reliability(library, findings_models),
    )


def _reading_notice(case: Case, alterations: list[Alteration]) -> str:
    if case.confirmed:
        return read_otherwise(differences(case.confirmed, case.changed().reading))
    return read_anew(changes_since_text_only(case.disease, alterations)) if case.id else ""


def _unknown_priors(case: Case, rows: list[Row]) -> dict[str, list[str]]:
    named = {drug.casefold() for row in rows for drug in row.names}
    unknown = (name for each in case.history for name in each.unknown if name.casefold() not in named)
    return {name: suggestions(name) for name in unknown}


def _reliability(library: Library, fingerprints: set[str]) -> str:
    """The scores of one model say nothing of another's suggestions."""
    used = {fingerprint.partition(".")[0] for fingerprint in fingerprints}
    if used <= {bundled_fingerprint("findings")}:
        return BUNDLED_RELIABILITY
    model = library.labeler.models.get("findings")
    return reliability(model.provenance.scores if model and used <= {model.fingerprint} else {})
