"""Group a line's tokens into statements, each on one gene, fusion or marker."""

import re
from collections.abc import Iterator, Sequence

from evitier.laboratory.statements.lists import share_words
from evitier.laboratory.statements.statement import CHANGES, NEUTRAL, Statement
from evitier.laboratory.statements.tokens import SUBJECTS, Token

_STRUCTURAL = frozenset(["fusion", "amplification", "gain", "deep deletion", "shallow deletion", "loss"])
_VERBS = frozenset(["was", "were", "is", "are", "has", "could"])
_NEAR_CODONS = 20


def statements_of(tokens: Sequence[Token]) -> list[Statement]:
    statements: list[Statement] = []
    for joint, phrase in _phrases(tokens):
        last = statements[-1] if statements else None
        if joint == "," and phrase and phrase[0].text in _VERBS:
            _end_sentence(statements, phrase)
        if not last or not _continues(last, joint, phrase):
            statements.append(Statement(joint=joint))
            if last and last.subject and _speaks_of_same_gene(phrase):
                statements[-1].subject, statements[-1].inherits_subject = _gene_of(last.subject), True
        else:
            last.tokens.append(Token("joint", joint))
        for token in phrase:
            _add(statements, token)
    statements = [each for each in statements if each.end]
    if statements and tokens[-1].kind == "colon":
        statements[-1].tokens.append(Token("test", "without a result"))
    starts = [at for at, each in enumerate(statements) if at == 0 or each.joint in (";", ".", "but")]
    for start, end in zip(starts, [*starts[1:], len(statements)], strict=False):
        share_words(statements[start:end])
    return [each for each in statements if each.end]


def _end_sentence(statements: list[Statement], predicate: list[Token]) -> None:
    """In `A, which causes B, was not found` the verdict is the first statement's."""
    verdict = [token for token in predicate if token.kind in ("result", "negation")]
    first = next((each for each in reversed(statements) if each.joint in ("", ";", ".", "but")), None)
    if first and first is not statements[-1] and not first.of("result", "negation"):
        first.tokens += verdict


def _phrases(tokens: Sequence[Token]) -> Iterator[tuple[str, list[Token]]]:
    """The runs of tokens between joints outside brackets, each with the joint before it."""
    joint, phrase, depth = "", list[Token](), 0
    for at, token in enumerate(tokens):
        if token.kind == "bracket":
            depth = depth + 1 if token.value in "([" else max(depth - 1, 0)
        following = [each.kind for each in tokens[at + 1 : at + 4] if each.kind not in NEUTRAL][:1]
        denies_next = token.kind == "negation" and following and following[0] in (*SUBJECTS, *CHANGES)
        if token.kind in ("joint", "stop") and not depth:
            if phrase:
                yield joint, phrase
            joint, phrase = token.value if phrase or joint == "," else joint, []
        elif denies_next and any(each.kind in (*SUBJECTS, *CHANGES) for each in phrase):
            yield joint, phrase
            joint, phrase = "but", [token]
        else:
            phrase.append(token)
    yield joint, phrase


def _has_unknown_gene(tokens: list[Token]) -> bool:
    """Whether a word that is not known stands where the gene of the last token would, as in `EGRF L858R`."""
    before = [token for token in tokens[-4:-1] if token.kind not in ("column", "colon", "transcript")]
    is_change = tokens[-1].kind in CHANGES or (tokens[-1].kind == "kind" and tokens[-1].value in _STRUCTURAL)
    return is_change and bool(before) and before[-1].kind == "word"


def _opens_with_unknown_gene(phrase: list[Token]) -> bool:
    is_named = any(token.kind in SUBJECTS for token in phrase)
    return not is_named and any(_has_unknown_gene(phrase[: at + 1]) for at in range(1, min(len(phrase), 6)))


def _speaks_of_same_gene(phrase: list[Token]) -> bool:
    if _opens_with_unknown_gene(phrase):
        return False
    kinds = {token.kind for token in phrase}
    is_named = any(token.kind == "kind" and token.value in _STRUCTURAL for token in phrase)
    return not kinds & {*SUBJECTS, "further"} and (is_named or bool(kinds & {*CHANGES}))


def _continues(last: Statement, joint: str, phrase: list[Token]) -> bool:
    """Whether a phrase says more of the statement before it, as `p.L858R` does after `EGFR c.2573T>G,`."""
    kinds = {token.kind for token in phrase if token.kind not in NEUTRAL}
    if last.subject is None:
        return joint not in (";", ".", "but") and not last.of("word", *CHANGES)
    if _opens_with_unknown_gene(phrase):
        return False
    if kinds and phrase[0].text in ("This", "It") and kinds <= {"result", "negation", "doubt"}:
        return True  # `This was not confirmed.`
    subjects = {token.value for token in phrase if token.kind in SUBJECTS}
    if (
        subjects == {last.subject.value}
        and "ish" in last.values("method")
        and kinds <= {"gene", "label", "measure", "method"}
    ):
        return True  # `HER2 ISH: ratio 3.4, HER2 copies 8.1`
    if kinds & {*SUBJECTS, "further"} or (joint == "." and not kinds & {"method", "measure", "class"}):
        return False
    is_new_thought = joint == ";" and sum(token.kind == "word" for token in phrase) > 1
    if is_new_thought and last.of("result") and not kinds & {"result", "negation", "doubt", "class"}:
        return False
    if kinds == {"word"}:
        return last.is_bare or joint == "/"
    if (last.of("score", "method", "degree") or last.measures("ratio")) and not kinds & {*CHANGES}:
        return True
    if last.is_bare or not _speaks_of_same_gene(phrase):
        return "negation" not in kinds or "kind" not in kinds or last.is_bare
    if "negation" in kinds or joint not in (",", ";") or last.of(*kinds & {*CHANGES}):
        return False
    if not _is_one_change([*last.tokens, *phrase]):
        return False
    is_whole = last.of("exon") and last.of("kind") and not last.of("dna")
    return not (is_whole and "dna" not in kinds and not any(each.text.startswith("p.") for each in phrase))


def _is_one_change(tokens: list[Token]) -> bool:
    """Whether a protein change and a DNA change lie at about the same codon, if there are both."""
    places = {token.kind: int(found[0]) for token in tokens if (found := re.search(r"\d{1,6}", token.text))}
    return (
        not {"protein", "dna"} <= places.keys() or abs(places["dna"] / 3 - places["protein"]) < _NEAR_CODONS
    )


def _add(statements: list[Statement], token: Token) -> None:
    last = statements[-1]
    if token.kind in SUBJECTS and last.subject and not last.inherits_subject:
        if subject := _one_subject(last, last.subject, token):
            token = subject._replace(start=last.subject.start, end=token.end)
        else:
            _split(statements, _open_bracket(last))
    elif last.subject and _is_another_change(last, token) and _has_unknown_gene([*last.tokens[-3:], token]):
        _split(statements, max(at for at, each in enumerate(last.tokens) if each.kind == "word"))
    elif last.subject and _is_another_change(last, token):
        statements.append(Statement(_gene_of(last.subject), joint=" ", inherits_subject=True))
    statements[-1].add(token)


def _open_bracket(statement: Statement) -> int:
    """Where the words on the next gene begin, as in `MMR proficient (no loss of MLH1)`; else the end."""
    for at, token in reversed(list(enumerate(statement.tokens))):
        if token.kind in ("bracket", "joint", "stop"):
            is_open = token.value == "(" and statement.subject and token.start >= statement.subject.end
            return at if is_open else len(statement.tokens)
    return len(statement.tokens)


def _split(statements: list[Statement], at: int) -> None:
    """Begin a statement with the last one's tokens from a place on."""
    last, new = statements[-1], Statement(joint=" ")
    for moved in last.tokens[at:]:
        new.add(moved)
    last.tokens, last.end = last.tokens[:at], new.start or last.end
    statements.append(new)


def _one_subject(last: Statement, first: Token, second: Token) -> Token | None:
    """The subject of `ERBB2 (HER2)` or `ALK  EML4-ALK`, which name one thing twice."""
    if last.of("protein", "dna"):
        is_repeated = second.value == first.value and last.tokens[-1].value == "("
        return first if is_repeated else None
    if first.kind == "fusion" and second.value in first.value.split("::"):
        return first
    if first.value == second.value or {first.value, second.value} == {"MSI", "MMR"}:
        is_another = first.kind == "gene" and last.of("kind", "exon") and not last.of("method", "bracket")
        return None if is_another else first
    if first.kind == "gene" and second.kind in ("fusion", "variant") and not last.is_denied:
        is_same_gene = first.value in second.value.split("::") or second.value.startswith(first.value)
        return second if is_same_gene else None
    return None


def _is_another_change(last: Statement, token: Token) -> bool:
    if last.subject and last.subject.kind in ("fusion", "variant"):
        return token.kind == "protein" and last.subject.kind == "fusion"
    if token.kind == "kind":
        return token.value in ("amplification", "fusion") and bool(last.of("protein"))
    # `V600E (p.Val600Glu)` is one change.
    is_bracketed = bool(last.tokens) and last.tokens[-1].value == "("
    if token.kind == "protein" and (earlier := last.of("protein")):
        return not (is_bracketed and _digits(earlier[0].text) == _digits(token.text))
    if token.kind == "protein" and not is_bracketed:
        return bool(_STRUCTURAL & {*last.values("kind")} - {"loss"})
    return token.kind == "dna" and bool(last.of("dna"))


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))[:3]


def _gene_of(subject: Token) -> Token:
    """A change beside a fusion, as in `BCR-ABL1 T315I`, is one of its second gene."""
    return Token("gene", subject.value.split("::")[-1]) if subject.kind == "fusion" else subject
