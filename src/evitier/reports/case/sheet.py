"""What the board's sheet says: the rows that were chosen from a report, and what people decided."""

from collections import defaultdict
from dataclasses import replace

from evitier.evidence.case_evidence import CaseEvidence
from evitier.evidence.decisions import SignedVersion
from evitier.evidence.verdicts import Choice, Row
from evitier.reports.case import board_words, outline, paragraphs, rulings, words
from evitier.reports.case.outline import ReportLine
from evitier.reports.case.report import CaseReport
from evitier.reports.case.sheet_model import Sheet, SheetCell, SheetPart, SheetText, Voice
from evitier.text.display import counted

_MOST_ALTERATIONS, _MOST_TO_AVOID, _MOST_CITATIONS, _MOST_CAUTIONS, _MOST_RESISTANCES = 6, 3, 2, 2, 3
_COLUMNS = {"Therapy": 18, "Why": 46, "Grade": 13, "Citations": 23}
_LEGEND = (
    "Shaded text is what people decided or wrote, and a shaded grade is the board’s. All else is proposed by "
    "evitier from its sources, whose grades are their own. A study’s result is read from its abstract by a "
    "program. evitier is no medical device."
)


def sheet_of(report: CaseReport) -> Sheet:
    return report.signed_sheet or draft_of(report)


def draft_of(report: CaseReport) -> Sheet:
    parts = [_alterations(report), _options(report), _avoid(report), _recommendation(report)]
    sources = " ".join(words.credits(report.sources))
    return Sheet(
        title=outline.title(report),
        facts=_facts(report),
        parts=[*filter(None, parts)],
        date=words.day(report.date),
        status="Draft",
        signature=SheetText(board_words.state(report.version, is_signed=False), "caution"),
        warnings=_texts("caution", report.reading_notice, *report.notices),
        about=_texts("small", f"Sources: {sources or 'none.'}")
        + _texts("caution", " ".join(words.source_warnings(report.sources)))
        + _texts("small", _LEGEND),
    )


def signed_by(sheet: Sheet, version: SignedVersion) -> Sheet:
    signature = SheetText(board_words.state(version, is_signed=True), "board")
    return replace(sheet, status=f"Version {version.number}", signature=signature, is_signed=True)


def _texts(voice: Voice, *texts: str) -> SheetCell:
    return [SheetText(text, voice) for text in texts if text]


def _facts(report: CaseReport) -> list[tuple[str, SheetCell]]:
    typed, taken = report.understood[0].text, words.capitalised(report.disease.name)
    is_same = typed.casefold() in ("", taken.casefold())
    diagnosis = taken if is_same else f"{typed} (matched as {report.disease.name})"
    facts = [
        ("Diagnosis", _texts("name", diagnosis)),
        ("Unresolved", _texts("caution", *report.open_questions)),
        ("History", _texts("plain", board_words.history(report.priors) or "No prior therapy is recorded.")),
        ("Resistance", _texts("plain", *paragraphs.resistances(report)[:_MOST_RESISTANCES])),
        ("Comment", _texts("board", report.comment)),
    ]
    return [(label, cell) for label, cell in facts if cell]


def _alterations(report: CaseReport) -> SheetPart:
    """A long panel's drivers are only named, unless a row rests on them or there is more to say."""
    resting = {own for each in report.selection.choices if each.row for own in each.row.verdict.on}
    reported = outline.reported_alterations(report)
    needed = [each for each in reported if each in resting or each.overruled or each.germline]
    room = max(_MOST_ALTERATIONS - len(needed), 0)
    shown = needed + [each for each in reported if each not in needed][:room]
    rows = [
        [
            _texts("name", words.variant(each.name)),
            _texts("plain", words.capitalised(words.measured(each))),
            _texts("board" if each.overruled else "plain", words.meaning(each)),
        ]
        for each in reported
        if each in shown
    ]
    flagged = defaultdict(list)
    for each in reported:
        for flag in each.flags:
            flagged[flag].append(words.variant(each.name))
    others = " ".join(f"{label}: {text}." for label, text in outline.other_results(report, shown))
    after = _texts("plain", others)
    after += _texts("caution", *(f"{', '.join(names)}: {flag}." for flag, names in flagged.items()))
    after += _texts("small", *report.file_lines)
    if any(measured for _, measured, _ in rows):
        return SheetPart("Alterations", [], {"Alteration": 26, "Measured": 22, "Meaning": 52}, rows, after)
    return SheetPart("Alterations", [], {"Alteration": 26, "Meaning": 74}, [row[::2] for row in rows], after)


def _options(report: CaseReport) -> SheetPart:
    selection = report.selection
    chosen = {each.key for each in selection.choices}
    rows = [
        _cells(each, f"{place}. {words.variant(each.title)}")
        for place, each in enumerate(selection.options, 1)
    ]
    if selection.is_picked:
        before = _texts("board", "Chosen and ordered by the board." if rows else "The board chose no option.")
    else:
        before = _texts(
            "small", "Proposed by evitier." * any(not each.decision.verdict for each in selection.options)
        )
    before += _texts("plain", paragraphs.no_option(report) if not rows or not report.options else "")
    after = [text for each in selection.neither for text in _set_aside(each)]
    further = sum(row.key not in chosen for row in report.options)
    served = {own for each in selection.options if each.row for own in each.row.verdict.on}
    left = (row for row in report.options if row.key not in chosen and not row.is_set_back)
    unserved = {words.variant(own.name): None for row in left for own in row.verdict.on if own not in served}
    weaker = sum(row.section in ("elsewhere", "loose") and row.key not in chosen for row in report.therapies)
    counts = [
        counted(further, "further option") * bool(further),
        f"{counted(weaker, 'row')} of weaker evidence" * (bool(weaker) and not report.options),
        f"{counted(len(report.new_papers), 'new paper')} that no reader has confirmed"
        * bool(report.new_papers),
    ]
    elsewhere = "; ".join(filter(None, counts))
    only_there = f" It also has options for {words.some([*unserved])}." * bool(unserved)
    after += _texts("small", elsewhere and f"Only in the full report: {elsewhere}.{only_there}")
    return SheetPart("Options", before, _COLUMNS, rows, after)


def _avoid(report: CaseReport) -> SheetPart | None:
    if not (avoid := report.selection.avoid):
        return None
    rows = [_cells(each, words.variant(each.title)) for each in avoid if _stands_alone(each)]
    by_reason: dict[str, list[Choice]] = defaultdict(list)
    for each in avoid:
        if each.row and not _stands_alone(each):
            by_reason[rulings.rule(each.row)].append(each)
    groups = list(by_reason.values())
    for first, *alike in groups[:_MOST_TO_AVOID]:
        name, why, *rest = _cells(first, words.variant(first.title))
        rows.append([name, why + _named("Avoid for the same reason", alike), *rest])
    further = [each for group in groups[_MOST_TO_AVOID:] for each in group]
    return SheetPart("Avoid", [], _COLUMNS, rows, _named("Avoid also", further), is_warning=True)


def _stands_alone(choice: Choice) -> bool:
    """Whether the board picked or annotated it, or the patient is still on it."""
    row = choice.row
    return not row or choice.picked or row.is_annotated or _outcome(row) == "ongoing"


def _outcome(row: Row) -> str | None:
    return row.prior.prior.outcome if row.prior and row.prior.relation == "given" else None


def _named(label: str, choices: list[Choice]) -> SheetCell:
    names = words.some([words.variant(each.title) for each in choices], "; ")
    return _texts("plain", names and f"{label}: {names}.")


def _recommendation(report: CaseReport) -> SheetPart:
    written = _texts("board", report.recommendation)
    return SheetPart("Recommendation", written or _texts("small", "The board has written none."))


def _cells(choice: Choice, title: str) -> list[SheetCell]:
    decision, row = choice.decision, choice.row
    said = _texts(
        "board", board_words.decision(decision, row), choice.comment and f"Comment: {choice.comment}"
    )
    grade = _texts("board", decision.grade)
    if not row:
        gone = _texts("caution", board_words.GONE * choice.is_gone)
        return [_texts("board", title), said + gone, grade, []]
    line, is_option, is_suggested = ReportLine([row]), choice.verdict == "option", row.lead.is_suggested
    best, cautions = line.best_study, rulings.cautions(row)
    why = _texts(
        "suggested" if is_suggested else "plain", line.rule, f"“{row.lead.quotation}”" * is_suggested
    )
    why += _texts("small", best.study if best and is_option else "")
    # A drug to avoid needs no reminder that it is like one that failed.
    mark = board_words.prior_mark(row) if is_option or _outcome(row) else ""
    why += _texts("caution", mark, board_words.raised(row))
    why += _texts("caution", f"Caution: {words.some(cautions, '; ', _MOST_CAUTIONS)}." * bool(cautions))
    grade += _texts("suggested" if is_suggested else "citation", *map(words.grade, line.grades))
    if is_option and row.tier != "standard":
        grade += _texts("small", words.capitalised(board_words.standing(row.standing)))
    return [
        _texts("name", title),
        said + why,
        grade,
        _citations(row, best)[: _MOST_CITATIONS if is_option else 1],
    ]


def _citations(row: Row, best: CaseEvidence | None) -> SheetCell:
    """The citation of the study that is described, and then papers before conference abstracts."""
    close = (each for each in row.deciding if each.level <= max(row.lead.level, "B"))
    others = sorted((paper for each in close for paper in each.papers), key=lambda paper: not paper.pmid)
    papers = dict.fromkeys([*(best.papers[:1] if best else ()), *others])
    return [SheetText(words.citation(each), "citation", words.link(each)) for each in papers if each.counts]


def _set_aside(choice: Choice) -> SheetCell:
    said = _texts("board", f"{choice.title}. {board_words.said(choice)}")
    return said + _texts("caution", board_words.GONE * choice.is_gone)
