"""Group a line's tokens into statements, each on one gene, fusion or marker."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from evitier.laboratory.tokens import SUBJECTS, Token
from evitier.lexicon.variants.fusions import may_fuse

STRUCTURAL = frozenset(["fusion", "amplification", "gain", "deep deletion", "shallow deletion", "loss"])
"""The kinds that are no change of sequence."""
_CHANGES = ("protein", "dna", "exon", "codon")
_SPREADING = ("result", "negation", "class", "tier", "origin", "kind", "degree", "method", "doubt", "further")
_SILENT = ("filler", "column", "colon", "bracket", "joint", "stop", "aside", "plural", "transcript", "test")
_NEAR_CODONS = 20
_PROSE_WORDS = 3
_DOUBT = Token("doubt", "scope")
EITHER = Token("doubt", "either")
"""Marks the statements of `A or B`, which draw one question together."""


@dataclass
class Statement:
    subject: Token | None = None
    tokens: list[Token] = field(default_factory=list)
    joint: str = ""
    """What joins it to the statement before it; `;` begins a clause."""
    start: int = 0
    end: int = 0
    inherits_subject: bool = False

    def of(self, *kinds: str) -> list[Token]:
        return [token for token in self.tokens if token.kind in kinds]

    def values(self, *kinds: str) -> list[str]:
        return [token.value for token in self.tokens if token.kind in kinds]

    def measures(self, *labels: str) -> list[Token]:
        return [token for token in self.tokens if token.kind == "measure" and token.value in labels]

    @property
    def is_bare(self) -> bool:
        """Whether it says nothing but its gene or marker."""
        is_named = self.subject is not None and self.subject.kind in ("gene", "marker", "arm")
        return is_named and all(token.kind in _SILENT for token in self.tokens)

    @property
    def description(self) -> str:
        """Its words for the grammar of variants."""
        return " ".join(each.text or each.value for each in self.of(*_CHANGES, "kind", "word"))

    @property
    def is_denied(self) -> bool:
        return bool(self.of("negation")) or any(value != "present" for value in self.values("result"))

    def with_words_read(self) -> "Statement":
        """Note that the grammar of variants knew the words that the vocabulary does not."""
        self.tokens = [each._replace(kind="filler") if each.kind == "word" else each for each in self.tokens]
        return self

    def add(self, token: Token) -> None:
        if token.kind not in ("column", "stop", "joint"):
            self.start, self.end = self.start if self.end else token.start, token.end
        if token.kind in SUBJECTS:
            self.subject, self.inherits_subject = token, False
        else:
            self.tokens.append(token)


def statements_of(tokens: Sequence[Token]) -> list[Statement]:
    statements: list[Statement] = []
    for joint, phrase in _phrases(tokens):
        last = statements[-1] if statements else None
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
        _spread_forward(statements[start:end])
        _spread_back(statements[start:end])
        _doubt_prose(statements[start:end])
    return [each for each in statements if each.end]


def _phrases(tokens: Sequence[Token]) -> Iterator[tuple[str, list[Token]]]:
    """The runs of tokens between joints outside brackets, each with the joint before it."""
    joint, phrase, depth = "", list[Token](), 0
    for at, token in enumerate(tokens):
        if token.kind == "bracket":
            depth = depth + 1 if token.value in "([" else max(depth - 1, 0)
        following = [each.kind for each in tokens[at + 1 : at + 4] if each.kind not in _SILENT][:1]
        denies_next = token.kind == "negation" and following and following[0] in (*SUBJECTS, *_CHANGES)
        if token.kind in ("joint", "stop") and not depth:
            if phrase:
                yield joint, phrase
            joint, phrase = token.value if phrase or joint == "," else joint, []
        elif denies_next and any(each.kind in (*SUBJECTS, *_CHANGES) for each in phrase):
            yield joint, phrase
            joint, phrase = "but", [token]
        else:
            phrase.append(token)
    yield joint, phrase


def _speaks_of_same_gene(phrase: list[Token]) -> bool:
    kinds = {token.kind for token in phrase}
    is_named = any(token.kind == "kind" and token.value in STRUCTURAL for token in phrase)
    return not kinds & {*SUBJECTS, "further"} and (is_named or bool(kinds & {*_CHANGES}))


def _continues(last: Statement, joint: str, phrase: list[Token]) -> bool:
    """Whether a phrase says more of the statement before it, as `p.L858R` does after `EGFR c.2573T>G,`."""
    kinds = {token.kind for token in phrase if token.kind not in _SILENT}
    if last.subject is None:
        return joint not in (";", ".", "but") and not last.of("word", *_CHANGES)
    if kinds & {*SUBJECTS, "further"} or (joint == "." and not kinds & {"method", "measure", "class"}):
        return False
    if kinds == {"word"}:
        return last.is_bare
    if last.of("score", "method", "degree") and not kinds & {*_CHANGES}:
        return True
    if last.is_bare or not _speaks_of_same_gene(phrase):
        return "negation" not in kinds or "kind" not in kinds or last.is_bare
    if "negation" in kinds or joint not in (",", ";") or last.of(*kinds & {*_CHANGES}):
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
            token = subject._replace(start=token.start, end=token.end)
        else:
            statements.append(Statement(joint=" "))
    elif last.subject and _is_another_change(last, token):
        statements.append(Statement(_gene_of(last.subject), joint=" ", inherits_subject=True))
    statements[-1].add(token)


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
        return bool(STRUCTURAL & {*last.values("kind")} - {"loss"})
    return token.kind == "dna" and bool(last.of("dna"))


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))[:3]


def _gene_of(subject: Token) -> Token:
    """A change beside a fusion, as in `BCR-ABL1 T315I`, is one of its second gene."""
    return Token("gene", subject.value.split("::")[-1]) if subject.kind == "fusion" else subject


def _spread_forward(clause: list[Statement]) -> None:
    """What opens a list speaks of all of it: `Negative for ALK fusion, ROS1 fusion`, `VUS: A, B`."""
    opening: list[Token] = []
    is_sure = was_bare = False
    for at, each in enumerate(clause):
        before = [token for token in each.tokens if each.subject and 0 < token.end <= each.subject.start]
        before = before or [token for token in each.tokens[:1] if token.kind == "negation"]
        is_bare = all(
            token.kind in _SILENT or token.value == "expression" for token in each.tokens[len(before) :]
        )
        if spreading := [token for token in before if token.kind in _SPREADING]:
            opening = spreading
            is_sure = any(token.kind in ("colon", "plural") or token.value == "list" for token in before)
            is_sure = is_sure or any(later.joint == "or" for later in clause[at + 1 : at + 50])
        elif opening and each.subject and not (each.of("result", "score", "degree") and not was_bare):
            if is_sure or is_bare or was_bare:
                each.tokens += [token for token in opening if token.kind != "kind" or not _kinds(each)]
            elif any(token.kind == "negation" for token in opening):
                each.tokens.append(_DOUBT)
        was_bare = is_bare


def _spread_back(clause: list[Statement]) -> None:
    """What closes a list may speak of all of it: `KRAS, NRAS: not detected`, `CDKN2A/B loss`."""
    _join_partners(clause)
    for at in range(len(clause) - 2, -1, -1):
        each, after = clause[at], clause[at + 1]
        if not each.subject or not after.subject:
            continue
        closing = [token for token in after.tokens if token.kind in (*_SPREADING, "plural")]
        if _kinds(each) == _kinds(after) == {"loss"}:
            each.tokens += [token for token in closing if token.value in ("expression", "ihc")]
        is_verdict = after.is_denied or after.of("class", "tier")
        if not each.of("kind", "measure", "score", "degree", *_CHANGES) and each.subject.kind in (
            "gene",
            "marker",
        ):
            if after.of("protein", "dna") or (each.of("result") and not after.of("kind")):
                continue
            if each.of("result") and not (
                each.of("negation") or each.of("result")[0].end <= each.subject.start
            ):
                continue
            each.tokens += closing
            is_either = after.joint == "/" and {"mutation", "fusion"} & {*after.values("kind")}
            if is_either and not after.is_denied:
                each.tokens.append(EITHER)
                after.tokens.append(EITHER)
        elif is_verdict and not each.of("result", "negation", "measure", "class", "tier", "score", "degree"):
            if after.of("plural") or (after.joint in ("/", "or") and after.is_denied):
                each.tokens += [token for token in closing if token.kind != "kind"]
            elif after.is_denied and _may_share_verdict(each, after):
                each.tokens.append(_DOUBT)
        if after.joint == "or" and not each.is_denied:
            each.tokens.append(EITHER)
            after.tokens.append(EITHER)


def _doubt_prose(clause: list[Statement]) -> None:
    """In a sentence with words that are not understood, a list may be one of examples."""
    words = sum(token.text.isalpha() and token.text.islower() for each in clause for token in each.of("word"))
    if words >= _PROSE_WORDS or any(token.text for each in clause for token in each.of("doubt")):
        for each in clause:
            each.tokens += [_DOUBT] * (not each.of("result", "measure", "score"))


def _kinds(statement: Statement) -> set[str]:
    """Less those that only complete another, as in `loss of A and B expression`."""
    return {*statement.values("kind")} - {"expression", "variant"}


def _may_share_verdict(first: Statement, second: Statement) -> bool:
    if second.joint in (" ", "with") or (second.tokens and second.tokens[0].kind == "negation"):
        return False
    is_alike = bool({*first.values("kind")} & {*second.values("kind")})
    return is_alike or bool(first.of(*_CHANGES) and second.of(*_CHANGES)) or _DOUBT in second.tokens


def _join_partners(clause: list[Statement]) -> None:
    """`FGFR2  BICC1  FUSION` names a fusion in two cells."""
    if len(clause) != 2 or not clause[0].is_bare or clause[1].joint != " " or clause[1].is_denied:
        return
    first, second = clause[0].subject, clause[1].subject
    is_fusion = [token.text.lower() for token in clause[1].of("kind")] == ["fusion"]
    if first and second and is_fusion and second.kind == "gene" and may_fuse(first.value, second.value):
        clause[0].subject = None
        clause[0].end = 0
        clause[1].subject = Token("fusion", f"{first.value}::{second.value}")
        clause[1].start = clause[0].start
