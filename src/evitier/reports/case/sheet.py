"""What the board's sheet says: the rows that were chosen from a report, and what people decided."""

from dataclasses import replace

from evitier.evidence.case_evidence import CaseEvidence
from evitier.evidence.decisions import SignedVersion
from evitier.evidence.verdicts import Choice
from evitier.reports.case import board_words, outline, rulings, words
from evitier.reports.case.outline import ReportLine
from evitier.reports.case.report import CaseReport
from evitier.reports.case.sheet_model import Sheet, SheetCell, SheetPart, SheetText, Voice
from evitier.text.display import counted

_MOST_TO_AVOID, _MOST_CITATIONS, _MOST_CAUTIONS, _MOST_RESISTANCES = 3, 2, 2, 3
_MOST_ALTERATIONS = 6
_COLUMNS = {"Therapy": 20, "Why": 44, "Grade": 14, "Citations": 22}
_LEGEND = (
    "Shaded text is what people decided or wrote. All else is proposed by evitier from its "
    "sources, whose grades are their own. A study’s result is read from its abstract by a program. "
    "evitier is no medical device."
)


def sheet_of(report: CaseReport) -> Sheet:
    return report.signed_sheet or draft_of(report)


def draft_of(report: CaseReport) -> Sheet:
    parts = [_alterations(report), _options(report), _avoid(report), _progression(report)]
    sources = "; ".join(f"{each.name} as of {words.day(each.date)}" for each in report.sources if each.date)
    return Sheet(
        title=outline.title(report),
        facts=_facts(report),
        parts=[*filter(None, parts), _recommendation(report)],
        date=words.day(report.date),
        status="Draft",
        signature=SheetText(board_words.state(report.version, is_signed=False), "caution"),
        warnings=_texts("caution", " ".join(report.warnings)),
        about=_texts("small", f"Sources: {sources or 'none'}.", _LEGEND),
    )


def signed_by(sheet: Sheet, version: SignedVersion) -> Sheet:
    signature = SheetText(board_words.state(version, is_signed=True), "board")
    return replace(sheet, status=f"Version {version.number}", signature=signature, is_signed=True)


def _texts(voice: Voice, *texts: str) -> SheetCell:
    return [SheetText(text, voice) for text in texts if text]


def _facts(report: CaseReport) -> list[tuple[str, SheetCell]]:
    typed, taken = report.understood[0].text, words.capitalised(report.disease.name)
    diagnosis = (
        taken if typed.casefold() in ("", taken.casefold()) else f"{typed} (matched as {report.disease.name})"
    )
    facts = [
        ("Diagnosis", _texts("name", diagnosis)),
        ("History", _texts("plain", board_words.history(report.priors) or "No prior therapy is recorded.")),
        ("Comment", _texts("board", report.comment)),
    ]
    return [(label, cell) for label, cell in facts if cell]


def _alterations(report: CaseReport) -> SheetPart:
    """A long panel's drivers are only named, unless a row rests on them or there is more to say."""
    resting = {own for each in report.selection.choices if each.row for own in each.row.verdict.on}
    reported = outline.reported_alterations(report)
    needed = [each for each in reported if each in resting or each.overruled or each.flags or each.germline]
    room = max(_MOST_ALTERATIONS - len(needed), 0)
    shown = needed + [each for each in reported if each not in needed][:room]
    rows = [
        [
            _texts("name", words.variant(each.name)),
            _texts("plain", words.capitalised(words.measured(each))),
            _texts("board" if each.overruled else "plain", words.meaning(each))
            + _texts("caution", *map(words.capitalised, each.flags)),
        ]
        for each in reported
        if each in shown
    ]
    others = " ".join(f"{label}: {text}." for label, text in outline.other_results(report, shown))
    after = _texts("plain", others) + _texts("small", *report.file_lines)
    after += _texts("caution", *words.questions(report.understood))
    return SheetPart("Alterations", [], {"Alteration": 26, "Measured": 22, "Meaning": 52}, rows, after)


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
    before += _texts("plain", outline.no_option(report) if not rows or not report.options else "")
    after = [text for each in selection.neither for text in _set_aside(each)]
    further = sum(row.key not in chosen for row in report.options)
    weaker = sum(row.section in ("elsewhere", "loose") and row.key not in chosen for row in report.therapies)
    counts = [
        counted(further, "further option") * bool(further),
        f"{counted(weaker, 'row')} of weaker evidence" * (bool(weaker) and not report.options),
        f"{counted(len(report.new_papers), 'new paper')} that no reader has confirmed"
        * bool(report.new_papers),
    ]
    elsewhere = "; ".join(filter(None, counts))
    after += _texts("small", elsewhere and f"Only in the full report: {elsewhere}.")
    return SheetPart("Options", before, _COLUMNS, rows, after)


def _avoid(report: CaseReport) -> SheetPart | None:
    if not (avoid := report.selection.avoid):
        return None
    # Rows that nobody spoke of share a line where they rest on the same evidence.
    own = [each for each in avoid if each.picked or not each.row or each.row.is_annotated]
    others = {each.row: each for each in avoid if each.row and each not in own}
    lines = outline.shared_lines(others)
    rows = [_cells(each, words.variant(each.title)) for each in own]
    rows += [_cells(others[line.row], line.title) for line in lines[:_MOST_TO_AVOID]]
    rest = [words.variant(row.title) for line in lines[_MOST_TO_AVOID:] for row in line.rows]
    after = _texts("plain", f"Also: {words.some(rest, '; ')}." * bool(rest))
    return SheetPart("Avoid", [], _COLUMNS, rows, after, is_warning=True)


def _progression(report: CaseReport) -> SheetPart | None:
    if none := board_words.unexplained(report.priors, report.resistances):
        return SheetPart("Resistance to prior therapy", _texts("plain", none))
    avoided = {each.key for each in report.selection.avoid}
    rows = [
        [
            _texts("name", each.regimen.title),
            _texts("plain", board_words.resistance(each)),
            _texts("plain", words.grade(each.evidence.claim)),
            _citations([each.evidence], 1),
        ]
        for each in report.resistances[:_MOST_RESISTANCES]
        if each.regimen.key not in avoided
    ]
    return SheetPart("Resistance to prior therapy", [], _COLUMNS, rows) if rows else None


def _recommendation(report: CaseReport) -> SheetPart:
    written = _texts("board", report.recommendation)
    return SheetPart("Recommendation", written or _texts("small", "The board has written none."))


def _cells(choice: Choice, title: str) -> list[SheetCell]:
    decision, row = choice.decision, choice.row
    said = _texts(
        "board", board_words.decision(decision, row), choice.comment and f"Comment: {choice.comment}"
    )
    grade = _texts("board", board_words.grade(decision))
    if not row:
        absent = (
            _texts("caution", board_words.GONE)
            if choice.is_gone
            else _texts("small", "No source has it for this case.")
        )
        return [_texts("board", title), said + absent, grade, []]
    line = ReportLine([row])
    voice: Voice = "suggested" if row.lead.is_suggested else "plain"
    cautions = rulings.cautions(row)
    why = _texts(voice, line.rule, f"“{row.lead.quotation}”" * row.lead.is_suggested)
    best, is_option = line.best_study, choice.verdict == "option"
    why += _texts("small", best.study if best and is_option else "")
    why += _texts("caution", board_words.prior_mark(row), board_words.raised(row))
    why += _texts("caution", f"Caution: {words.some(cautions, '; ', _MOST_CAUTIONS)}." * bool(cautions))
    grade += _texts(voice, *map(words.grade, line.grades))
    if row.tier not in ("standard", "avoid"):
        grade += _texts("small", words.capitalised(board_words.standing(row.standing)))
    close = [each for each in row.deciding if each.level <= max(row.lead.level, "B")]
    cited = _citations([*filter(None, [best]), *close], _MOST_CITATIONS if is_option else 1)
    return [_texts("name", title), said + why, grade, cited]


def _citations(evidence: list[CaseEvidence], most: int) -> SheetCell:
    papers = list({paper: None for each in evidence for paper in each.papers if paper.counts})
    return [SheetText(words.citation(paper), "citation", words.link(paper)) for paper in papers[:most]]


def _set_aside(choice: Choice) -> SheetCell:
    said = _texts("board", f"{choice.title}. {board_words.said(choice)}")
    return said + _texts("caution", board_words.GONE * choice.is_gone)
