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
    """Those on the first page."""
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
    """The options by tier, and what to avoid. A row that people spoke of is always shown."""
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


def no_option(report: CaseReport) -> str:
    """What to say in place of the options."""
    if report.options:
        if not (left := [row for row in report.options if not row.is_overruled]):
            return "The board has overruled every option of the sources."
        is_spent = all(row.is_set_back for row in left)
        every = "Every option" if left == report.options else "Every option that was not overruled"
        return f"{every} has been given before, or is like a therapy that was." * is_spent
    if not any(each.claims for each in report.sources if each.unit == "claims"):
        return "No knowledge base is loaded, so no option can be shown."
    if any(each.status == "unknown" for each in report.understood):
        return "No option is shown, but the diagnosis or a result is not understood yet. Settle that first."
    return f"Nothing is actionable: no source has an option for these results. {words.NO_EVIDENCE}"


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
    for label in sorted(groups, key=_RESULT_KINDS.index):
        names, is_passenger = groups[label], label in _RESULT_KINDS[-3:]
        most = _MOST_ALTERATIONS * 2 if label == _RESULT_KINDS[0] else _MOST_PASSENGERS * 2
        is_counted = is_passenger and len(names) > _MOST_PASSENGERS
        lines.append((label, counted(len(names), "variant") if is_counted else words.some(names, "; ", most)))
    return lines


def not_offered(report: CaseReport) -> list[str]:
    """Why therapies that a source lists as options are none here."""
    rows = [row for row in report.therapies if row.lead.level <= "B" and row.lead.same_disease]
    gone = {row.withdrawal: None for row in rows if row.verdict.effect == ClinicalEffect.BENEFIT}
    reasons = [f"{each.drug} was withdrawn in {each.year}, since {each.reason}" for each in gone if each]
    if lacking := [row for row in rows if row.verdict.ruling is Ruling.LACKS_RECEPTOR]:
        titles = words.some([row.title for row in lacking], "; ")
        reasons.append(f"{titles}, as the tumour has {words.named(lacking[0].verdict.on)}")
    return [f"Not offered: {reason}." for reason in reasons]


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


def notes(report: CaseReport) -> list[tuple[str, str]]:
    """Each note on a paper, after the words that name the paper."""
    return [
        (words.citation(each.paper) + ", the paper’s own note" * each.is_own, each.text)
        for each in report.notes
    ]


def decisions(report: CaseReport) -> list[tuple[str, str]]:
    """What people decided that no row shows, each after its label."""
    selection = report.selection
    chosen = "; ".join(each.title for each in selection.options) or "None"
    added = (each for each in selection.choices if not each.row and not each.is_gone)
    return [
        *[("Options chosen by the board", chosen)] * selection.is_picked,
        *((each.title, board_words.said(each)) for each in added),
        *[("Recommendation", report.recommendation)] * bool(report.recommendation),
    ]


def resistances(report: CaseReport) -> list[str]:
    """What may explain a progression, or that nothing does."""
    lines = []
    for each in report.resistances:
        cited = [words.grade(each.evidence.claim), *map(words.citation, each.evidence.papers[:1])]
        lines.append(f"{each.regimen.title}: {board_words.resistance(each)} {', '.join(cited)}")
    return [*lines, *filter(None, [board_words.unexplained(report.priors, report.resistances)])]


def omissions(report: CaseReport) -> list[str]:
    """What would otherwise have counted."""
    lists = {
        "Rows that the analyst dropped": [row.title for row in report.dropped_rows],
        "Papers that the analyst dropped": [
            words.reference(each) for each in report.left_out if each.dropped
        ],
        "Retracted, and not counted": [words.reference(each) for each in report.left_out if each.retracted],
    }
    return [f"{label}: {words.some(names)}." for label, names in lists.items() if names]


def unmet(report: CaseReport) -> list[str]:
    return [
        f"{words.variant(each.profile)}: {each.effect} ({words.grade(each)}). "
        + "; ".join(regimen.title for regimen in each.regimens)
        for each in report.unmet
    ]


_RESULT_KINDS = (
    "Further drivers and markers",
    "Not detected",
    "Not assessed",
    "Filtered by the laboratory",
    "Of uncertain significance",
    "Benign or likely benign",
)


def _kind_of(alteration: Alteration) -> str:
    if alteration.status != "present":
        return _RESULT_KINDS[1 + ("absent", "not assessed", "filtered").index(alteration.status)]
    return _RESULT_KINDS[
        0 if alteration.matches_classes else 4 if alteration.oncogenicity == "uncertain" else 5
    ]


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
