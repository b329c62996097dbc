"""A report as a board reads it: its sections, which rows share a line, and which stand on the first page."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from evitier.domain.significance import ClinicalEffect
from evitier.evidence.alteration import Alteration
from evitier.evidence.case_evidence import CaseEvidence
from evitier.evidence.claim import Claim
from evitier.evidence.regimen import classes_of
from evitier.evidence.verdicts import Row, Ruling
from evitier.reports.case import board_words, rulings, words
from evitier.reports.case.report import CaseReport
from evitier.text.display import counted

_MOST_OPTIONS, _LEAST_CLINICAL, _MOST_TO_AVOID = 8, 2, 6
_MOST_SET_BACK = 4
_MOST_ALTERATIONS, _MOST_PASSENGERS = 20, 6
_RESULT_LABELS = {
    "driver": "Further drivers and markers",
    "absent": "Not detected",
    "not assessed": "Not assessed",
    "filtered": "Filtered by the laboratory",
    "uncertain": "Of uncertain significance",
    "benign": "Benign or likely benign",
}


@dataclass
class ReportLine:
    """One row, or several of one class that rest on the same evidence."""

    rows: list[Row]

    @property
    def row(self) -> Row:
        return self.rows[0]

    @property
    def title(self) -> str:
        return words.some([words.variant(row.title) for row in self.rows], "; ", 8)

    @property
    def rule(self) -> str:
        return rulings.rule(self.row) if self.row.regimen else ""

    @property
    def grades(self) -> list[Claim]:
        """The best claim of each source, among those that decide."""
        best: dict[tuple[str, int], Claim] = {}
        for each in self.row.deciding:
            best.setdefault((each.claim.source, each.claim.trust), each.claim)
        return list(best.values())

    @property
    def best_study(self) -> CaseEvidence | None:
        """A trial with its result if the library has one, or else the leading citation."""
        cited = [each for each in self.row.deciding if each.papers]
        close = [each for each in cited if each.level <= max(self.row.lead.level, "B")]
        trials = [each for each in close if each.papers[0].design in ("randomised trial", "trial")]
        own = [each for each in trials if set(each.alterations) >= set(self.row.verdict.on)]
        own = [each for each in own if each.has_result]
        if own and self.row.verdict.effect == ClinicalEffect.BENEFIT and not self.row.lead.is_suggested:
            return min(own, key=lambda each: each.papers[0].rank or 0)
        return min(close or cited, key=lambda each: each.papers[0].design == "review", default=None)

    @property
    def statement(self) -> str:
        """In place of a trial's result, how its source describes the study."""
        best = self.best_study or self.row.lead
        return "" if best.has_result else words.excerpt(best.claim.statement)


@dataclass
class ReportSection:
    key: str
    name: str
    lines: list[ReportLine]
    """The lines on the first page."""
    further: list[ReportLine]
    """Those that are folded on screen, and only named or counted in print."""

    @property
    def rows(self) -> list[Row]:
        return [row for line in self.lines for row in line.rows] + self.further_rows

    @property
    def further_rows(self) -> list[Row]:
        return [row for line in self.further for row in line.rows]

    @property
    def left_off(self) -> str:
        names = [words.variant(row.title) for row in self.further_rows]
        return f"{len(names)} more left off this page: {words.some(names, '; ')}." if names else ""


def first_page(report: CaseReport) -> list[ReportSection]:
    """The options by tier, and what to avoid. A row with a comment or decision is always shown."""
    standing = [row for row in report.therapies if not row.is_overruled]
    overruled = shared_lines(row for row in report.therapies if row.is_overruled)
    standard, clinical, avoid = (
        shared_lines(row for row in standing if row.tier == tier and not row.is_set_back)
        for tier in ("standard", "clinical", "avoid")
    )
    set_back = shared_lines(row for row in standing if row.is_set_back)
    room = max(_MOST_OPTIONS - len(standard), _LEAST_CLINICAL)
    sections = [
        _section("standard", "Options: approved or proven", standard, _MOST_OPTIONS),
        _section("clinical", "Options: clinical studies", clinical, room),
        _section("avoid", "Avoid", avoid, _MOST_TO_AVOID),
        _section("prior", "Given before, or like a therapy that was", set_back, _MOST_SET_BACK),
        _section("overruled", "Overruled by the board", overruled, len(overruled)),
    ]
    return [each for each in sections if each.lines]


def folded(report: CaseReport) -> list[ReportSection]:
    """What follows the first page."""
    names = {
        "elsewhere": "Other cancers, and trials across cancers",
        "loose": "Early evidence: case reports, cell lines and weak signs",
        "suggested": "Only suggested by a model",
    }
    groups = [
        (key, name, [row for row in report.therapies if row.section == key]) for key, name in names.items()
    ]
    groups.append(("other", "Prognosis, diagnosis and predisposition", report.other_evidence))
    return [_section(key, name, shared_lines(rows), 0) for key, name, rows in groups if rows]


def reported_alterations(report: CaseReport) -> list[Alteration]:
    """Drivers, markers, and what the analyst overruled or a row rests on; those with options first."""
    resting = {
        each for row in report.therapies if row.is_option or row.tier == "avoid" for each in row.verdict.on
    }
    shown = (each for each in report.alterations if each.matches_classes or each.overruled or each in resting)
    present = sorted(
        (each for each in shown if each.status == "present"), key=lambda each: each not in resting
    )
    # Of a long panel, markers and the most abundant changes are kept.
    ranked = sorted(present, key=lambda each: (each not in resting, -(each.allele_frequency or 1)))
    return [each for each in present if each in ranked[:_MOST_ALTERATIONS]]


def other_results(report: CaseReport, reported: Iterable[Alteration] | None = None) -> list[tuple[str, str]]:
    """The pertinent negatives, and the passengers as a count: all but the `reported_alterations`."""
    shown = set(reported_alterations(report) if reported is None else reported)
    groups: dict[str, list[str]] = defaultdict(list)
    for each in (each for each in report.alterations if each not in shown):
        value = f" ({each.value})" * bool(each.value)
        groups[_kind_of(each)].append(words.variant(each.name) + value)
    lines = []
    for kind, label in _RESULT_LABELS.items():
        if not (names := groups[kind]):
            continue
        most = 2 * (_MOST_ALTERATIONS if kind == "driver" else _MOST_PASSENGERS)
        is_counted = kind in ("filtered", "uncertain", "benign") and len(names) > _MOST_PASSENGERS
        lines.append((label, counted(len(names), "variant") if is_counted else words.some(names, "; ", most)))
    return lines


def missing_abstracts(report: CaseReport) -> list[str]:
    """The PMIDs that the first page rests on, and whose abstracts the library lacks."""
    rows = (row for section in first_page(report) for line in section.lines for row in line.rows)
    papers = (paper for row in rows for each in row.deciding if each.level <= "B" for paper in each.papers)
    return list(
        {paper.pmid: None for paper in papers if paper.pmid and paper.counts and not paper.has_abstract}
    )


def title(report: CaseReport) -> str:
    return (
        report.name
        or f"{words.some([*map(words.variant, report.variants)], most=4)} in {report.disease.name}"
    )


def _kind_of(alteration: Alteration) -> str:
    if alteration.status != "present":
        return alteration.status
    if alteration.matches_classes:
        return "driver"
    return "uncertain" if alteration.oncogenicity == "uncertain" else "benign"


def _section(key: str, name: str, lines: list[ReportLine], most: int) -> ReportSection:
    shown, further = lines[:most], list[ReportLine]()
    for line in lines[most:]:
        # What the patient has had is never folded away from among the options or what to avoid.
        is_given = most and any(row.prior and row.prior.relation == "given" for row in line.rows)
        (shown if line.row.is_annotated or is_given else further).append(line)
    return ReportSection(key, name, shown, further)


def shared_lines(rows: Iterable[Row]) -> list[ReportLine]:
    alike: dict[object, list[Row]] = defaultdict(list)
    for row in rows:
        is_alone = row.is_annotated or not row.regimen or row.lead.is_suggested
        alike[row if is_alone else (_basis(row), board_words.prior_mark(row))].append(row)
    return [ReportLine(rows) for rows in alike.values()]


def _basis(row: Row) -> object:
    verdict = row.verdict
    if verdict.ruling is Ruling.RELIES_ON_DRUG:
        return verdict.ruling, verdict.on
    classes = frozenset(next(iter(classes_of(drug)), drug) for drug in row.names)
    if row.tier == "avoid":
        return verdict.ruling, verdict.on, row.lead.claim
    return verdict.ruling, row.lead.claim, classes, tuple(rulings.cautions(row))
