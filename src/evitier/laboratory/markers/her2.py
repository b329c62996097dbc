"""HER2 by immunohistochemistry and in situ hybridisation."""

from evitier.evidence.alteration import Alteration, ResultStatus
from evitier.laboratory.interpretation import Interpretation, asking, named, verdict_of
from evitier.laboratory.statements import vocabulary
from evitier.laboratory.statements.statement import Statement
from evitier.laboratory.statements.tokens import Token

NEEDS_ISH = "equivocal: needs an ISH result"
_KINDS = frozenset(["amplification", "expression", "overexpression"])
_CHOICES = ("HER2 positive", "HER2 low", "HER2 negative")
HER2_LOW, _OVEREXPRESSED, HER2_AMPLIFIED = (
    "ERBB2 Low Expression",
    "ERBB2 Overexpression",
    "ERBB2 Amplification",
)
_LEVELS = ("negative", "low", "equivocal", "positive")
"""By the score of the stain."""
_NEGATIVE: dict[str, ResultStatus] = {_OVEREXPRESSED: "absent", HER2_AMPLIFIED: "absent"}
_RESULTS: dict[str, dict[str, ResultStatus]] = {
    "positive": {_OVEREXPRESSED: "present", HER2_AMPLIFIED: "present"},
    "equivocal": {HER2_AMPLIFIED: "not assessed"},
    "low": {HER2_LOW: "present", **_NEGATIVE},
    "ultralow": {"ERBB2 Ultralow Expression": "present", **_NEGATIVE},
    "negative": _NEGATIVE,
    "not assessed": {_OVEREXPRESSED: "not assessed"},
}
_FLAGS: dict[tuple[str, str], tuple[str, ...]] = {
    (HER2_AMPLIFIED, "present"): ("taken from the HER2 status; no ISH result was given",),
}


def is_her2_test(statement: Statement) -> bool:
    """Whether a statement on ERBB2 is a pathologist's, and not a sequencing panel's."""
    kinds, methods = set(statement.values("kind")), set(statement.values("method"))
    if statement.of("protein", "dna", "exon", "codon") or not kinds <= _KINDS:
        return False
    if (
        methods & {"ihc", "ish"}
        or statement.of("score")
        or statement.measures("ratio")
        or kinds - {"amplification"}
    ):
        return True
    is_symbol = statement.subject is not None and statement.subject.text.upper() == "ERBB2"
    is_called = statement.of("degree") or (not is_symbol and verdict_of(statement) != "wild type")
    return bool(not kinds and not methods and is_called and not statement.measures("copies", "fold", "log2"))


def read_her2(statement: Statement) -> Interpretation:
    overall, stained, hybridised = _by_method(statement)
    score, amplified = _score(stained, overall), _amplified(hybridised)
    by_word = _level_by_word(statement, verdict_of(overall) or verdict_of(stained))
    by_score = None if score is None else _LEVELS[score]
    is_called_negative = verdict_of(overall) == "absent" or by_word in ("low", "ultralow")
    if (
        "conflicting" in (by_word, verdict_of(hybridised))
        or (is_called_negative and (amplified or score == 3))
        or (
            by_word == "positive"
            and not amplified
            and (score in (0, 1) or (score == 2 and amplified is False))
        )
    ):
        return asking("These HER2 results disagree. Which holds?", _CHOICES)
    level = by_word if by_word in ("positive", "low", "ultralow") else by_score or by_word
    if level == "equivocal" and (amplified is False or verdict_of(overall) == "absent"):
        level = "low"
    results = dict(_RESULTS.get(level, {}))
    if amplified:
        results.pop(HER2_LOW, None)
    if level == "positive" and score is None and "overexpression" in statement.values("kind"):
        del results[HER2_AMPLIFIED]
    if amplified is not None:
        results[HER2_AMPLIFIED] = "present" if amplified else "absent"
    elif verdict_of(hybridised):
        results.setdefault(HER2_AMPLIFIED, "not assessed")
    if not results:
        return asking("What is the HER2 result?", _CHOICES)
    stain = "" if score is None else f"IHC {score}{'+' * bool(score)}"
    is_open = level == "equivocal" and amplified is None
    value = ", ".join(filter(None, [stain, _ish(hybridised, amplified), NEEDS_ISH * is_open]))
    cutoff = vocabulary.table("markers")["her2"]["cutoff"] if value else ""
    flags = _FLAGS if amplified is None else {}
    return Interpretation(
        [
            Alteration(
                variant=named(name),
                status=status,
                value=value,
                cutoff=cutoff,
                flags=flags.get((name, status), ()),
            )
            for name, status in results.items()
        ]
    )


def _level_by_word(statement: Statement, verdict: str) -> str:
    degrees = statement.values("degree")
    if said := next((degree for degree in degrees if degree in ("low", "ultralow")), ""):
        return said if "amplification" not in statement.values("kind") or statement.is_denied else ""
    if not verdict and ("high" in degrees or "overexpression" in statement.values("kind")):
        return "positive"
    return {"present": "positive", "absent": "negative"}.get(verdict, verdict)


def _by_method(statement: Statement) -> tuple[Statement, Statement, Statement]:
    """What is said of HER2 at large, of the stain, and of the hybridisation."""
    parts = {method: Statement() for method in ("", "ihc", "ish")}
    method, run = "", list[Token]()
    for token in [*statement.tokens, Token("joint", "")]:
        is_ish = token.value in ("amplification", "ratio", "copies")
        begins = token.value if token.kind == "method" else "ihc" if token.kind == "score" else "ish" * is_ish
        if token.kind in ("joint", "bracket", "stop") or (begins in ("ihc", "ish") and begins != method):
            # In `positive by FISH` and `not amplified` the words come before what they speak of.
            is_claimed = (
                bool(run) and token.kind != "joint" and (run[-1].value == "by" or run[-1].kind == "negation")
            )
            if not is_claimed:
                parts[method].tokens += run
                run = []
            method = begins if begins in parts and begins else method
        if token.kind not in ("joint", "bracket", "colon", "column"):
            run.append(token)
    return parts[""], parts["ihc"], parts["ish"]


def _score(stained: Statement, overall: Statement) -> int | None:
    numbers = (each.text.strip() for part in (stained, overall) for each in part.measures(""))
    scores = [*stained.values("score"), *(number for number in numbers if number in "0123")]
    return int(scores[0]) if scores else None


def _amplified(hybridised: Statement) -> bool | None:
    if verdict := verdict_of(hybridised):
        return {"present": True, "absent": False}.get(verdict)
    if "amplification" in hybridised.values("kind"):
        return True
    limits = vocabulary.table("markers")["her2"]
    ratio, copies = (
        next((each.number for each in hybridised.measures(label)), None) for label in ("ratio", "copies")
    )
    if ratio is None:
        is_clear = copies is not None and not limits["copies_with_ratio"] <= copies < limits["copies_alone"]
        return (copies or 0) >= limits["copies_alone"] if is_clear else None
    if copies is None or (ratio >= limits["ratio"]) == (copies >= limits["copies_with_ratio"]):
        return bool(ratio >= limits["ratio"])
    # The guideline leaves the other groups to the pathologist.
    return None


def _ish(hybridised: Statement, amplified: bool | None) -> str:
    numbers = [f"{each.value} {each.number:g}" for each in hybridised.measures("ratio", "copies")]
    verdict = {True: "ISH positive", False: "ISH negative", None: ""}[amplified]
    return ", ".join(filter(None, [verdict, *numbers]))
