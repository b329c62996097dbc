"""The text of a report that stands outside its rows, the same on the page, in the terminal and in Excel."""

from evitier.domain.significance import ClinicalEffect
from evitier.evidence.verdicts import Ruling
from evitier.reports.case import board_words, rulings, words
from evitier.reports.case.report import CaseReport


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


def not_offered(report: CaseReport) -> list[str]:
    """Why therapies that a source lists as options are none here."""
    rows = [row for row in report.therapies if row.lead.level <= "B" and row.lead.same_disease]
    gone = {row.withdrawal: None for row in rows if row.verdict.effect == ClinicalEffect.BENEFIT}
    reasons = [rulings.withdrawn(each) for each in gone if each]
    if lacking := [row for row in rows if row.verdict.ruling is Ruling.LACKS_RECEPTOR]:
        titles = words.some([row.title for row in lacking], "; ")
        reasons.append(f"{titles}, as the tumour has {words.named(lacking[0].verdict.on)}")
    return [f"Not offered: {reason}." for reason in reasons]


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
    """The rows and papers that are left out, since they were dropped or retracted."""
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
