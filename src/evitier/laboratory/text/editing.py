"""Put the answer to a question into the text that drew it."""

from evitier.errors import UsageError
from evitier.laboratory.interpretation import ONLY_MENTIONED
from evitier.laboratory.text.pieces import Piece
from evitier.laboratory.text.reader import pieces_of


def with_answer(text: str, question: str, answer: str | None) -> str | None:
    """The text with `answer` in place of the piece `question`, or None if it has no such piece.

    Without an answer the piece is marked `[ignore: …]`, so the text itself keeps the choice.
    """
    pieces = pieces_of(text)
    alike = sorted(
        (each for each in pieces if each.text == question), key=lambda each: not each.reading.question
    )
    if not alike:
        return None
    piece, line = alike[0], alike[0].line
    start, end = piece.span or (0, len(line.text))
    ignored = f"[ignore: {question.replace('[', '(').replace(']', ')')}]"
    # In a history or beside a date, the answer would be asked about again.
    moves = answer and piece.reading.question.endswith(ONLY_MENTIONED)
    edited = f"{line.text[:start]}{ignored if moves else answer or ignored}{line.text[end:]}"
    physical = text.split("\n")
    text = "\n".join([*physical[: line.first], edited, *physical[line.last + 1 :]])
    # The piece may hold a word that speaks of its neighbours too, as the first of `Negative for A, B` does.
    others = [each for each in pieces if each.line is line and each is not piece and piece.span]
    if not _results(others) <= _results([each for each in pieces_of(text) if each.line.first == line.first]):
        raise UsageError(
            f"That would change what the rest of the line says. Edit “{line.text.strip()}” yourself."
        )
    return f"{text}\nResults:\n{answer}" if moves else text


def _results(pieces: list[Piece]) -> set[tuple[str, str, str | None]]:
    found = (each for piece in pieces for each in piece.reading.alterations)
    return {(each.name, each.status, each.reported_class) for each in found}
