"""The words for a case's history, its people's decisions, and what changed since it was signed."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from evitier.evidence.decisions import BoardDecision, RowStanding, SignedVersion
from evitier.evidence.history import PriorResistance, PriorTherapy
from evitier.evidence.typed import Typed
from evitier.evidence.verdicts import Choice, NewPaper, Row
from evitier.reports.case import words

DETAIL_DIFFERS = "A citation, a source’s grade or some wording on the sheet differs."
GONE = "No source has this row any longer."
VERDICTS = {"option": "an option", "avoid": "avoid", "neither": "no option"}
_TIERS = {
    "standard": "approved or proven",
    "clinical": "clinical studies",
    "other cancer": "other cancers only",
    "early": "early evidence",
    "avoid": "avoid",
}
_WHICH_OUTCOME = "Was it “progressed”, “not tolerated” or “ongoing”? Write that straight after its name."
_GIVEN = {
    None: "Given before",
    "progressed": "Given before, and progressed",
    "not tolerated": "Given before, and not tolerated",
    "ongoing": "Ongoing",
}


def prior(therapy: PriorTherapy) -> str:
    """`Osimertinib (2024): progressed`."""
    named = therapy.regimen.title + f" ({therapy.detail})" * bool(therapy.detail)
    return ": ".join(filter(None, [named, ", ".join(filter(None, [therapy.outcome, therapy.remark]))]))


def prior_as_read(therapy: PriorTherapy) -> str:
    if therapy.unknown:
        is_phrase = any(" " in name for name in therapy.unknown)
        doubt = "Not understood as a therapy that was given" if is_phrase else "Not a name that evitier knows"
        return f"{prior(therapy)}. {doubt}: {', '.join(therapy.unknown)}."
    if therapy.lacks_outcome:
        return f"{prior(therapy)}. It counts as given. {_WHICH_OUTCOME}"
    return f"{prior(therapy)}{'' if therapy.outcome else ', with no outcome'}."


def history(priors: Sequence[PriorTherapy]) -> str:
    return "; ".join(map(prior, priors))


def unknown_prior(name: str, suggestions: Sequence[str]) -> str:
    hint = (
        f"Did you mean {suggestions[0]}?" if suggestions else "Write it as, say, “osimertinib: progressed”."
    )
    return f"“{name}” was not understood as a therapy that was given, so it marks no row. {hint}"


def unknown_outcome(therapy: PriorTherapy) -> str:
    given = (
        f"{therapy.regimen.title} counts as given, but “{therapy.remark}” is no outcome that evitier knows."
    )
    return f"{given} {_WHICH_OUTCOME}"


def open_questions(understood: Sequence[Typed], unknown_priors: Sequence[str]) -> list[str]:
    """What a signer must know. Unlike the questions themselves, it has no advice on typing."""
    diagnosis, *results = understood
    unread = {
        "diagnosis": [diagnosis.text] * (diagnosis.status == "unknown"),
        "results": [each.text for each in results if each.status == "unknown"],
        "history": unknown_priors,
    }
    return [
        f"Not understood in the {part}, so the options take no account of it: "
        f"{words.some([f'“{text}”' for text in texts], '; ')}."
        for part, texts in unread.items()
        if texts
    ]


def prior_mark(row: Row) -> str:
    if not (mark := row.prior):
        return ""
    regimen, outcome = mark.prior.regimen, mark.prior.outcome
    name = " + ".join(regimen.names)
    if mark.relation == "given":
        remark = f": {mark.prior.remark}" * mark.prior.lacks_outcome
        return f"{_GIVEN[outcome]}{f', as {name}' * (regimen.key != row.key)}{remark}."
    fate = "on which the disease progressed" if outcome == "progressed" else "which was not tolerated"
    if mark.relation == "class":
        return f"{'Of' if len(row.names) == 1 else 'Has a drug of'} the same class as {name}, {fate}."
    return f"{'Contains' if len(regimen.drugs) == 1 else 'Shares a drug with'} {name}, {fate}."


def resistance(found: PriorResistance) -> str:
    evidence = found.evidence
    where = "" if evidence.same_disease else f", in {words.disease(evidence)}"
    return f"Resistance with {words.named(evidence.match.alterations)}{where}."


def unexplained(priors: Sequence[PriorTherapy], found: Sequence[PriorResistance]) -> str:
    has_progressed = any(each.outcome == "progressed" for each in priors)
    return "No source ties these results to the progression." * (has_progressed and not found)


def standing(was: RowStanding | None) -> str:
    if not (was and was.tier):
        return "not in the report"
    if was.is_suggested:
        return "only suggested by a model"
    effect = f", {was.effect}" * (was.effect != "benefit")
    return _TIERS.get(was.tier, was.tier) + effect


def raised(row: Row) -> str:
    if not (was := row.raised_from):
        return ""
    then, now = standing(was), standing(row.standing)
    if then == now:
        then, now = f"level {was.level}", f"level {row.lead.level}"
    return f"It was dropped, and is raised again: its evidence has gone from “{then}” to “{now}”."


def decision(decided: BoardDecision, row: Row | None) -> str:
    """The verdict and its reason, without the grade."""
    if decided.added and decided.verdict == "option":
        label = "Added by the board"
    elif not decided.verdict:
        return decided.reason and f"The board: {decided.reason}"
    elif not row or (decided.verdict == "option" and row.is_option) or decided.verdict == row.tier:
        label = f"The board’s verdict is {VERDICTS[decided.verdict]}"
    else:
        label = f"Overruled by the board, from “{standing(row.standing)}” to “{VERDICTS[decided.verdict]}”"
    return f"{label}: {decided.reason}" if decided.reason else f"{label}."


def decided(made: BoardDecision, row: Row | None) -> str:
    return " · ".join(filter(None, [decision(made, row), made.grade and f"Board’s grade: {made.grade}"]))


def said(choice: Choice) -> str:
    """All that people said of a row, in one line."""
    parts = [
        "Picked for the sheet" * (choice.picked and choice.is_gone),
        "Dropped" * choice.dropped,
        decided(choice.decision, choice.row),
        choice.comment and f"Comment: {choice.comment}",
    ]
    return " · ".join(filter(None, parts))


def signature(version: SignedVersion) -> str:
    when = datetime.fromisoformat(version.at)
    return (
        f"Version {version.number}, signed by {version.by} on {words.day(str(when.date()))} at {when:%H:%M}"
    )


def state(version: SignedVersion | None, *, is_signed: bool) -> str:
    if version and is_signed:
        return f"{signature(version)}."
    return f"Draft: it differs from signed version {version.number}." if version else "Draft: not signed."


def listed_state(listed: Mapping[str, Any]) -> str:
    """Whether a case is a draft, signed or edited since, from its line of `Cases.listing`."""
    if not (version := listed["signed"]):
        return "Draft"
    return f"{'Edited since version' if listed['edited'] else 'Signed, version'} {version['number']}"


def listed_variants(listed: Mapping[str, Any]) -> str:
    more = len(listed["variants"]) - len(listed["leading"])
    return ", ".join(listed["leading"]) + f" and {more:,} more" * (more > 0)


def look_again(reasons: Sequence[str]) -> str:
    return reasons[0] + f" And {len(reasons) - 1} more." * (len(reasons) > 1)


def edited(parts: Sequence[str]) -> str:
    return f"The case was edited{': ' * bool(parts)}{', '.join(parts)}."


def retracted(citation: str) -> str:
    return f"Retracted: {citation}."


def new_option(row: Row, was: RowStanding | None) -> str:
    earlier = f" It was “{standing(was)}”." if was else ""
    return f"New option: {row.title} ({standing(row.standing)}; {words.grade(row.lead.claim)}).{earlier}"


def moved(title: str, was: RowStanding | None, now: RowStanding | None) -> str:
    return f"{title}: was “{standing(was)}”, and is now “{standing(now)}”."


def new_caution(row: Row, caution: str) -> str:
    return f"{row.title}: a new caution, {caution}."


def new_paper(new: NewPaper, why: str) -> str:
    paper = words.citation(new.evidence.papers[0])
    return f"New paper on {new.regimen.title}, suggested by a model: {paper}. {why}"
