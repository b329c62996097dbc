"""HER2 by immunohistochemistry and in situ hybridisation."""

from evitier.evidence.alteration import Alteration, ResultStatus
from evitier.laboratory import vocabulary
from evitier.laboratory.reading import Reading, asking, named, verdict_of
from evitier.laboratory.statements import Statement
from evitier.laboratory.tokens import Token

_KINDS = frozenset(["amplification", "expression", "overexpression"])
_CHOICES = ("HER2 positive", "HER2 low", "HER2 negative")
_LOW, _OVEREXPRESSED, _AMPLIFIED = "ERBB2 Low Expression", "ERBB2 Overexpression", "ERBB2 Amplification"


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


def read_her2(statement: Statement) -> Reading:
    overall, stained, hybridised = _by_method(statement)
    score, amplified = _score(stained, overall), _amplified(hybridised)
    said = verdict_of(overall) or (verdict_of(stained) if score is None else "")
    degrees = statement.values("degree")
    if "high" in degrees or ("overexpression" in statement.values("kind") and not said and score is None):
        said = said or "present"
    is_low = "low" in degrees and not amplified
    value = ", ".join(
        filter(None, [f"IHC {score}{'+' * bool(score)}" * (score is not None), _ish(hybridised, amplified)])
    )
    is_positive = amplified or score == 3
    if (
        "conflicting" in (said, verdict_of(hybridised))
        or (
            is_positive
            and (said == "absent" or (is_low and score == 3))
            and verdict_of(overall) != "present"
            and not stained.tokens[:1] * (score is None)
        )
        or (said == "present" and not amplified and (score in (0, 1) or (score == 2 and amplified is False)))
    ):
        return asking("These HER2 results disagree. Which holds?", _CHOICES)
    results: dict[str, ResultStatus] = {}
    if amplified is not None:
        results[_AMPLIFIED] = "present" if amplified else "absent"
    elif hybridised.tokens and verdict_of(hybridised):
        results[_AMPLIFIED] = "not assessed"
    if score == 3 or (said == "present" and not is_low):
        is_only_protein = "overexpression" in statement.values("kind") and score is None
        results = {
            _OVEREXPRESSED: "present",
            **({} if is_only_protein else {_AMPLIFIED: "present"}),
            **results,
        }
    elif "ultralow" in degrees:
        results = {"ERBB2 Ultralow Expression": "present", _OVEREXPRESSED: "absent", **results}
    elif not amplified and (
        is_low or score == 1 or (score == 2 and (amplified is False or said == "absent"))
    ):
        results = {_LOW: "present", _OVEREXPRESSED: "absent", **results}
    elif not amplified and (score == 2 or said == "equivocal"):
        flags = ("Equivocal: ISH decides between low and positive.",)
        others = [Alteration(variant=named(name), status=status) for name, status in results.items()]
        return Reading(
            [Alteration(variant=named(_LOW), status="not assessed", value=value, flags=flags), *others]
        )
    elif score == 0 or said == "absent":
        results = {_OVEREXPRESSED: "absent", **({} if stained.tokens else {_AMPLIFIED: "absent"}), **results}
    elif said == "not assessed":
        results.setdefault(_OVEREXPRESSED, "not assessed")
    if not results:
        return asking("What is the HER2 result?", _CHOICES)
    cutoff = vocabulary.table("markers")["her2"]["cutoff"] if value else ""
    inferred = ("Taken from the HER2 status; no ISH result was given.",) if amplified is None else ()
    return Reading(
        [
            Alteration(
                variant=named(name),
                status=status,
                value=value,
                cutoff=cutoff,
                flags=inferred if (name, status) == (_AMPLIFIED, "present") else (),
            )
            for name, status in results.items()
        ]
    )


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
        return (
            None
            if copies is None or limits["copies_with_ratio"] <= copies < limits["copies_alone"]
            else copies >= limits["copies_alone"]
        )
    if copies is None or (ratio >= limits["ratio"]) == (copies >= limits["copies_with_ratio"]):
        return bool(ratio >= limits["ratio"])
    # The guideline leaves the other groups to the pathologist.
    return None


def _ish(hybridised: Statement, amplified: bool | None) -> str:
    numbers = [f"{each.value} {each.number:g}" for each in hybridised.measures("ratio", "copies")]
    verdict = {True: "ISH positive", False: "ISH negative", None: ""}[amplified]
    return ", ".join(filter(None, [verdict, *numbers]))
