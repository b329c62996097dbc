"""Prior therapies as people type them: `FOLFOX + bevacizumab (2024), progressed`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from difflib import get_close_matches

from evitier import lexicon
from evitier.errors import UsageError
from evitier.evidence.history import Outcome, PriorTherapy
from evitier.evidence.regimen import Regimen, classes_of, is_class, regimen_of
from evitier.lexicon.own_names import OwnNames, respelt
from evitier.text.display import printable

_MOST_LINES, _LONGEST_LINE = 50, 200
_OUTCOMES: dict[Outcome, str] = {
    "progressed": r"(?:disease )?progress(?:ed|ing|ion|ive disease)|PD(?!-|\s?L?[12]\b)"
    r"|refractory|resistant|relapsed|failed",
    "not tolerated": r"(?:not|poorly)[ _-]tolerated|intolera(?:nt|nce|ble)|toxicity|side[ -]effects"
    r"|adverse events?",
    "ongoing": r"on-?going|current(?:ly)?",
}
_STOPPED = r"(?:(?:stopped|discontinued) (?:for|due to|because of|after|on|at) )?"
_OUTCOME = re.compile(
    rf"\b{_STOPPED}({'|'.join(_OUTCOMES.values())})\b(?: (?:on|after|to|of)\b)?", re.IGNORECASE
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.? "
_DATE = rf"(?:{_MONTH})?(?:\d\d?[./]){{0,2}}(?:19|20)\d\d(?:-\d\d(?!\d)){{0,2}}"
_DETAIL = re.compile(
    rf"""(?<![\w-])(?: (?:(?:since|from|until|in)\ )? {_DATE.replace(" ", "[ ]")}
            (?:\ ?(?:[-–]|to)\ ?{_DATE.replace(" ", "[ ]")})?
        | (?:for\ |after\ )?[\d.]+\ ?(?:mg|cycles?|weeks?|months?|years?) | x\ ?\d+ | \dL
        | daily | weekly | bid | q\d[dw] | completed | stable\ disease | (?:partial|complete)\ response
        | (?:first|second|third|fourth|1st|2nd|3rd|\dth)[ -]line | (?:neo)?adjuvant | maintenance )(?!\w)""",
    re.IGNORECASE | re.VERBOSE,
)
_LIST_MARK = re.compile(r"^\d\d?[.)]\s")
_NONE = re.compile(r"(?:none|no prior therapy|(?:treatment[ -])?na[iï]ve)\.?", re.IGNORECASE)
_DENIAL = re.compile(r"\b(?:no|not|never|without)\b", re.IGNORECASE)
# A denial of one of these leaves the therapy given: `no response`.
_COURSE = r"progress|respon|benefit|effect|toxic|side|recur|relaps|longer|evidence|work|help|complet"
_NOT_GIVEN = re.compile(
    rf"\b(?:(?:no|not|never|without)\b(?! (?:\w+ )?(?:{_COURSE}))|none|nil|na[iï]ve|declin|refus|denied"
    r"|contraindicat|(?:in)?eligib|un(?:availab|suitab|fit|funded)|withheld|allerg|avoid|cancel|defer|postpon"
    r"|plan|propos|consider|recommend|suggest|intend|offer|discuss|await|pending|schedul|request|appl[iy]"
    r"|candidate|option|possib|maybe|perhaps|future|next|soon|tomorrow|(?:if|will|would|could|should)\b"
    r"|to (?:be|start|begin)\b|(?:starts|starting|begins)\b)|^(?:up)?(?:on|at) progress",
    re.IGNORECASE,
)
_STOP = r"(?:stopped|discontinued|held|paused|interrupted)\b"
_HAD = re.compile(
    rf"^(?:(?P<stopped>{_STOP})|received|had|took|(?:was )?on|treated with|started|prior|s/p) ", re.IGNORECASE
)
# Any other word may be the rest of a name: `trastuzumab botidotin` is not trastuzumab.
_REMARK = re.compile(
    rf"\s*[:,(\[–—]|\s+-\s|\s+(?:{_STOP}|(?:for|in|until|with|due|because|on|after|at|as|but|was)\b)",
    re.IGNORECASE,
)
_TOGETHER = re.compile(r"\+|/|&|\s(?:plus|and|with)\s", re.IGNORECASE)
# Without a space, a comma between digits is part of a name: `CP-724,714`.
_NEXT = re.compile(r",(?!\d)|\bthen\b|\bfollowed by\b|->|→", re.IGNORECASE)


def tidy_history(texts: Iterable[str]) -> tuple[str, ...]:
    """One entry for each line. Raises `UsageError` past the limits."""
    lines = (" ".join(line.split()) for text in texts for line in printable(text).splitlines())
    kept = tuple(filter(None, lines))
    if len(kept) > _MOST_LINES or any(len(line) > _LONGEST_LINE for line in kept):
        raise UsageError(
            f"Give up to {_MOST_LINES} prior therapies of up to {_LONGEST_LINE} characters, one a line, "
            "such as 'osimertinib: progressed'. Other history belongs in the comment."
        )
    return kept


def read_history(lines: Iterable[str], names: OwnNames = ()) -> list[PriorTherapy]:
    """Words that are no therapy, outcome or date are kept as typed, so `no progression` is not misread."""
    listed = (_LIST_MARK.sub("", line) for line in lines if not _NONE.fullmatch(line))
    entries = (entry for line in listed for part in line.split(";") for entry in _entries(part, names))
    return [_prior(entry, names) for entry in entries]


def suggestions(name: str) -> list[str]:
    """The known therapy that an unknown name may be short for, or a misspelling of."""
    typed, known = name.lower(), {each.name.lower(): each.name for each in lexicon.load().concepts("therapy")}
    longer = [each for each in known if each.startswith(typed) and classes_of(known[each])]
    return [
        known[each] for each in (longer if len(longer) == 1 else get_close_matches(typed, known, 1, 0.85))
    ]


def _entries(text: str, names: OwnNames) -> Iterator[str]:
    """A piece that names no therapy belongs to the one before it."""
    entry = ""
    for piece in filter(None, map(str.strip, _NEXT.split(text))):
        if _name(entry) and _begins_entry(piece, names):
            yield entry
            entry = ""
        entry = f"{entry}, {piece}" if entry else piece
    if entry:
        yield entry


def _begins_entry(piece: str, names: OwnNames) -> bool:
    name = _name(piece)
    if any(not _read(head, names).unknown for head, _ in _splits(piece)):
        return True
    is_remark = _NOT_GIVEN.search(name) or _DENIAL.search(name) or re.match(_STOP, name, re.IGNORECASE)
    return bool(name) and not is_remark


def _name(entry: str) -> str:
    rest = _OUTCOME.sub(" ", _DETAIL.sub(" ", entry))
    return " ".join(re.sub(r"[(\[][\s,]*[)\]]", " ", rest).split()).strip(" ,.:=-–—•*")


def _prior(entry: str, names: OwnNames) -> PriorTherapy:
    """A known therapy was given, whatever words follow it, unless they deny or only plan it."""
    whole = _read(entry, names)
    if whole.unknown != (entry,):
        return whole
    for head, remark in _splits(entry):
        if (known := _read(head, names)).unknown:
            continue
        # In `erlotinib, osimertinib planned`, the plan is another therapy's.
        clauses = entry.partition(head)[2].split(",")
        own = [clauses[0], *(each for each in clauses[1:] if not any(map(_is_cancer_drug, each.split())))]
        is_doubted = any(_NOT_GIVEN.search(each.strip(" :(")) for each in own)
        if known.outcome and (is_doubted or _DENIAL.search(",".join(own))):
            continue  # `PD (not confirmed)` is a remark as a whole.
        if is_doubted and not (re.match(_STOP, remark, re.IGNORECASE) or _OUTCOME.match(remark)):
            break
        return replace(known, text=entry, remark=remark)
    return whole


def _splits(entry: str) -> Iterator[tuple[str, str]]:
    """Each way to part an entry into what may be a therapy and a remark on it, the shortest remark first."""
    had = _HAD.match(entry)
    start, stopped = (had.end(), had["stopped"] or "") if had else (0, "")
    for end in [len(entry), *reversed([found.start() for found in _REMARK.finditer(entry, start)])]:
        remark = re.sub(r"^\(([^()]*)\)$", r"\1", entry[end:].strip(" :,–—-"))
        yield entry[start:end], f"{stopped} {remark}".strip()


def _read(entry: str, names: OwnNames) -> PriorTherapy:
    said = {
        outcome
        for found in _OUTCOME.findall(entry)
        for outcome, pattern in _OUTCOMES.items()
        if re.fullmatch(pattern, found, re.IGNORECASE)
    }
    drugs = _drugs(respelt(_name(entry), names, "therapy"))
    is_sentence = any(" " in drug and not _is_known(drug) for drug in drugs)
    if is_sentence or not drugs or "?" in entry or _DENIAL.search(_name(entry)):
        return PriorTherapy(entry, Regimen((entry,), names=(entry,)), unknown=(entry,))
    # Of several outcomes, the one that rules out most counts.
    outcome = next((each for each in _OUTCOMES if each in said), None)
    own = {of.name for _, of in names}
    unknown = tuple(drug for drug in drugs if not _is_known(drug) and drug not in own)
    return PriorTherapy(entry, regimen_of(drugs), outcome, ", ".join(_DETAIL.findall(entry)), unknown)


def _drugs(text: str) -> tuple[str, ...]:
    if _is_known(text) and "+" not in text:
        return (text,)
    if len(parts := [*filter(None, map(str.strip, re.split(r"\+", text)))]) == 1:
        parts = [*filter(None, map(str.strip, _TOGETHER.split(text)))]
    if len(parts) > 1:
        # `BRAF/MEK inhibitors` names two classes.
        if re.search(r" inhibitors?$", parts[-1]):
            parts = [
                f"{part} inhibitor" if lexicon.load().find(f"{part} inhibitor", "therapy") else part
                for part in parts
            ]
        return tuple(drug for part in parts for drug in _drugs(part))
    if text.lower().startswith("anti-") and _is_known(antibodies := f"{text} monoclonal antibody"):
        return (antibodies,)
    if len(words := re.split("[ -]", text)) > 1 and all(map(_is_known, words)):
        return tuple(words)
    # `osimertinib (Tagrisso)` names one drug twice.
    twice = [*filter(None, map(str.strip, re.split("[()]", text)))]
    is_one = len(twice) == 2 and regimen_of((twice[0],)) == regimen_of((twice[1],))
    return (twice[0],) if is_one else tuple(parts)


def _is_known(name: str) -> bool:
    # Any name that ends in "inhibitor" is taken for a class, so it must not be a sentence.
    return lexicon.load().find(name, "therapy") is not None or (is_class(name) and name.count(" ") == 1)


def _is_cancer_drug(word: str) -> bool:
    return _is_known(word) and any(classes_of(drug) or is_class(drug) for drug in regimen_of((word,)).drugs)
