"""Which words of a list speak of all its entries, and when that cannot be told."""

from evitier.laboratory.statements.statement import CHANGES, NEUTRAL, Statement
from evitier.laboratory.statements.tokens import Token
from evitier.lexicon.variants.fusions import may_fuse

EITHER = Token("doubt", "either")
"""Marks the statements of `A or B`, which draw one question together."""
_DOUBT = Token("doubt", "list")
_SHARED = (
    "result",
    "negation",
    "class",
    "tier",
    "origin",
    "kind",
    "degree",
    "method",
    "doubt",
    "further",
    "test",
)
_OWN_VERDICT = ("result", "negation", "measure", "score", "degree")
_PROSE_WORDS = 3


def share_words(clause: list[Statement]) -> None:
    """Add to each statement of a clause what the others say of it."""
    if len(clause) < 2:
        return
    _join_partners(clause)
    is_name = [_is_only_a_name(each) for each in clause]
    _share_opening(clause, is_name)
    for at in range(len(clause) - 2, -1, -1):
        if clause[at].subject and clause[at + 1].subject:
            _share_closing(clause[at], clause[at + 1], is_name[at])
    _doubt_prose(clause)


def _opening(statement: Statement) -> list[Token]:
    """The tokens before its gene."""
    start = statement.subject.start if statement.subject else 0
    before = [token for token in statement.tokens if 0 < token.end <= start]
    is_unnamed = statement.inherits_subject or not statement.subject
    return before or [token for token in statement.tokens[:1] if token.kind == "negation" and is_unnamed]


def _is_only_a_name(statement: Statement) -> bool:
    """Whether nothing follows its gene. `expression` only completes a word before it, as in `loss of A`."""
    rest = statement.tokens[len(_opening(statement)) :]
    return statement.needs_result and all(
        token.kind in NEUTRAL or token.value == "expression" for token in rest
    )


def _kinds(statement: Statement) -> set[str]:
    return {*statement.values("kind")} - {"expression", "variant"}


def _share_opening(clause: list[Statement], is_name: list[bool]) -> None:
    """`Negative for A, B` and `VUS: A, B` speak of both; `no A fusion, B fusion` may."""
    shared: list[Token] = []
    is_sure = False
    last_or = max((at for at, each in enumerate(clause) if each.joint == "or"), default=0)
    for at, each in enumerate(clause):
        opening = _opening(each)
        own = [token for token in opening if token.kind in _SHARED]
        denials = [token for token in shared if token.kind == "negation"]
        if own and denials and all(token.kind in ("kind", "method") for token in own):
            # `negative for A and for rearrangement of B`
            carried = denials if is_sure and each.joint in ("and", "or") else [_DOUBT]
            shared = own + carried
            each.tokens += carried * (not each.of(*_OWN_VERDICT))
        elif own:
            shared = own
            is_sure = at < last_or or any(
                token.kind in ("colon", "plural") or token.value == "list" for token in opening
            )
        elif denials and each.joint == "or":  # `neither A nor B was seen`
            each.tokens += [token for token in shared if token.kind != "kind" or not _kinds(each)]
        elif shared and each.subject and (is_name[at - 1] or not each.of("result", "score", "degree")):
            if is_sure or is_name[at] or is_name[at - 1]:
                has_kind = bool(_kinds(each))
                each.tokens += [token for token in shared if token.kind != "kind" or not has_kind]
            elif any(token.kind == "negation" for token in shared):
                each.tokens.append(_DOUBT)


def _share_closing(first: Statement, second: Statement, is_name: bool) -> None:
    """`A, B: not detected` and `A/B loss` speak of both; `A L858R, T790M not detected` may."""
    opening = _opening(second)
    closing = [
        token for token in second.tokens if token.kind in (*_SHARED, "plural") and token not in opening
    ]
    if is_name and not second.of("protein", "dna"):
        first.tokens += closing
        is_either = second.joint == "/" and _kinds(second) & {"mutation", "fusion"}
    else:
        is_either = False
        is_verdict = any(token.kind in ("class", "tier") for token in closing) or (
            closing and second.is_denied
        )
        if is_verdict and not first.of(*_OWN_VERDICT, "class", "tier"):
            is_joined = second.joint in ("/", "or") or (second.joint == "and" and second.of("colon"))
            if second.of("plural") or (second.is_denied and (is_joined or _closes_bracket(second))):
                first.tokens += [token for token in closing if token.kind != "kind"]
                first.tokens += [Token("plural", "")] * (
                    second.joint in ("and", "or") and bool(second.of("colon"))
                )
            elif second.is_denied and _may_share_verdict(first, second):
                first.tokens.append(_DOUBT)
        elif _DOUBT in second.tokens and not first.of(*_OWN_VERDICT) and _may_share_verdict(first, second):
            first.tokens.append(_DOUBT)
    if (is_either or second.joint == "or") and not first.is_denied and not second.is_denied:
        first.tokens.append(EITHER)
        second.tokens.append(EITHER)


def _closes_bracket(statement: Statement) -> bool:
    """`Fusions (A::B, C::D): not detected`."""
    said = [token.value if token.kind == "bracket" else token.kind for token in statement.tokens]
    closed = said.index(")") if ")" in said else len(said)
    return "(" not in said[:closed] and bool({"result", "negation"} & {*said[closed:]})


def _may_share_verdict(first: Statement, second: Statement) -> bool:
    if second.joint in (" ", "with"):
        return False
    is_whole = second.subject is not None and second.subject.kind in ("fusion", "variant")
    is_alike = _kinds(first) & _kinds(second) or (
        is_whole and first.subject and first.subject.kind == "fusion"
    )
    return bool(is_alike or (first.of(*CHANGES) and second.of(*CHANGES)))


def _doubt_prose(clause: list[Statement]) -> None:
    """In a sentence with words that are not understood, a list may be one of examples."""
    words = [
        token for each in clause for token in each.of("word") if token.text.islower() and token.text.isalpha()
    ]
    is_introduced = any(token in words for token in _opening(clause[0]))
    is_hedged = any(token.text for each in clause for token in each.of("doubt", "scope"))
    if len(words) >= _PROSE_WORDS or is_introduced or is_hedged:
        for each in clause:
            each.tokens += [_DOUBT] * (not each.of(*_OWN_VERDICT))


def _join_partners(clause: list[Statement]) -> None:
    """`FGFR2  BICC1  FUSION` is a fusion. Otherwise it is open which of two genes in a row has the change."""
    first, second = clause[0], clause[1]
    is_named = all(token.kind in (*NEUTRAL, "genomic", "measure", "word") for token in first.tokens)
    if not (is_named and first.subject and second.subject) or second.joint != " " or second.is_denied:
        return
    genes, is_row = (first.subject.value, second.subject.value), bool(first.of("column"))
    if (first.subject.kind, second.subject.kind) != ("gene", "gene") or (
        first.of("measure") and second.of("measure")
    ):
        return
    is_fusion = "fusion" in (
        second.values("kind") if is_row else [each.text.lower() for each in second.tokens]
    )
    if is_fusion and len(clause) == 2 and may_fuse(*genes):
        second.subject, second.start = Token("fusion", "::".join(genes)), first.start
        first.subject, first.end = None, 0
    elif is_row and second.of("kind", *CHANGES):
        first.tokens.append(_DOUBT)
        second.tokens.append(_DOUBT)
