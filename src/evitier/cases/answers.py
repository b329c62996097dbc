"""Answering one of a case's questions, or ignoring what it asks about."""

from dataclasses import replace

from evitier.cases.case import Case
from evitier.errors import UsageError
from evitier.evidence.typed import Typed
from evitier.laboratory import LaboratoryReport
from evitier.laboratory.joining import with_sources
from evitier.laboratory.text.editing import with_answer
from evitier.lexicon.own_names import respelt


def answered(case: Case, question: str, answer: str | None) -> Case:
    """The case with `answer` where the `text` of one of its `questions` stood. All else stays as typed.

    Args:
        case: Stored or not; the library is not changed.
        question: The `text` of a question.
        answer: One of its `suggestions`, or any other result. None ignores the piece.
    """
    if question not in (each.text for each in case.questions):
        raise UsageError(f"The case has no question on “{question}”. It may have been answered.")
    if case.typed_disease.status == "unknown" and case.typed_disease.text == question:
        return case.changed(disease=answer or "")
    for at, text in enumerate(case.variants):
        if (edited := with_answer(respelt(text, case.names, "gene"), question, answer)) is not None:
            return case.changed(variants=[*case.variants[:at], edited, *case.variants[at + 1 :]])
    files = [_without(file, question, answer) for file in case.files]
    if files == list(case.files):
        raise UsageError(
            f"“{question}” comes from the diagnosis. Correct it there, or ignore the other result."
        )
    return case.changed(variants=[*case.variants, answer or ""], files=files)


def _without(file: LaboratoryReport, question: str, answer: str | None) -> LaboratoryReport:
    """A file cannot be edited, so its row is set aside and the answer joins the typed variants."""
    kept = [each for each, source in with_sources(file) if source != question]
    lines = [each for each in file.lines if each.text != question]
    if len(kept) == len(file.alterations) and len(lines) == len(file.lines):
        return file
    note = f"You answered: {answer}." if answer else "You chose to ignore it."
    return replace(file, alterations=kept, lines=[*lines, Typed(question, "ignored", note=note)])
