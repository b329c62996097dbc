"""Take names, dates and record numbers out of a pasted report, before anything keeps it."""

import re
from functools import cache

from evitier import lexicon
from evitier.laboratory import vocabulary
from evitier.laboratory.columns import Header
from evitier.laboratory.layout import cells_of, header_in, is_heading
from evitier.laboratory.tokens import SUBJECTS, tokens_of

WITHHELD = "[withheld]"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = (
    r"\d\d?(?P<mark>[./-])\d\d?(?P=mark)(?:19|20)?\d\d|(?:19|20)\d\d[/-]\d\d?[/-]\d\d?"
    rf"|\d\d?(?:st|nd|rd|th)?[ -]?{_MONTH}[ ,-]*(?:19|20)\d\d|{_MONTH} \d\d?,? (?:19|20)\d\d"
)
_ANYWHERE = re.compile(
    rf"(?<![\w.:/-])(?i:{_DATE})(?![\w/-])|\b(?:Mrs?|Ms|Miss|Dr|Prof|Herr|Frau|Mme)\.?(?: [A-Z][^\W\d_]+){{1,3}}"
)
_NAME_PART = r"[A-ZÀ-Þ](?:[^\W\d_]|['’-])*\.?"
_NAME = re.compile(
    rf"\s*{_NAME_PART},?(?: (?:van|von|de|der|{_NAME_PART})){{1,3}}(?=\s*$|\s\s|\t|,? [(\[|\d-])"
)
_NUMBER_ALONE = re.compile(r"\s*#?[A-Z]{0,4}-?\d[\d -]{5,}\s*")
_PART = re.compile(r"[^\W_]{3,}")
_RESULTS = (*SUBJECTS, "protein", "dna")


def without_personal(text: str) -> str:
    """The text with `[withheld]` for what identifies a person. A second pass changes nothing."""
    lines, found = text.split("\n"), list[str]()
    header: Header | None = None
    delimiter, follows_label = "", False

    def withheld(value: str) -> str:
        found.append(value.replace(WITHHELD, ""))
        return WITHHELD if value.strip() else value

    for at, line in enumerate(lines):
        if not line.strip():
            continue
        if table := header_in(line):
            header, delimiter = table
        elif header and delimiter != " " and len(cells := cells_of(line, delimiter)) == len(header.names):
            for cell in header.cells(cells, "sample") + header.cells(cells, "personal"):
                line = re.sub(rf"(?<!\w){re.escape(cell)}(?!\w)", withheld(cell), line, count=1)
        elif (
            follows_label and not _label().match(line) and not _has_result(line) and not is_heading(line)
        ) or _NUMBER_ALONE.fullmatch(line):
            line = withheld(line)
        elif len(lines) > 1 and (name := _NAME.match(line)) and _may_be_name(name[0]):
            line = withheld(name[0]) + line[name.end() :]
        follows_label = not table and not _label().sub("", f"{line}:").strip(" \t:|")
        lines[at] = _ANYWHERE.sub(
            lambda match: (
                withheld(match[0]) if match[0][0].isalpha() and not match[0][-1].isdigit() else WITHHELD
            ),
            line if table else _without_labelled(line, found),
        )
    # A name or a number comes again in every page's footer.
    parts = {part.lower() for value in found for part in _PART.findall(value) if _is_distinctive(part)}
    text = "\n".join(lines)
    return _PART.sub(lambda part: WITHHELD if part[0].lower() in parts else part[0], text) if parts else text


def _without_labelled(line: str, found: list[str]) -> str:
    """`Name: A. B.  DOB: 1.1.1960`. A value ends at the next label, or where a result begins."""
    labels = list(_label().finditer(line))
    for label, following in reversed(list(zip(labels, [*labels[1:], None], strict=False))):
        value = line[label.end() : following.start() if following else None]
        tokens = tokens_of(value)
        results = [
            at
            for at, token in enumerate(tokens)
            if token.kind in SUBJECTS and _has_result(value[token.start :])
        ]
        value = value[: tokens[results[0]].start] if results else value
        if value := value.rstrip(" \t,;|"):
            found.append(value.replace(WITHHELD, ""))
            line = line[: label.end()] + WITHHELD + line[label.end() + len(value) :]
    return line


@cache
def _label() -> re.Pattern[str]:
    labels = sorted(
        vocabulary.phrases(vocabulary.table("headings")["personal"]["labels"]), key=len, reverse=True
    )
    names = "|".join(label.replace(" ", r"(?:'s)?[ ._]{1,2}") for label in labels)
    sure = r"mrn|dob|d\.o\.b|date of birth|nhs (?:number|no)|medical record(?: number)?|patient name|geb|born"
    start = r"(?:^|(?<=[\t,;|(\]\d])|(?<=[\s,;|\]\d] ))[ #*-]{0,3}"
    return re.compile(
        rf"(?:{start}(?:{names})[ .#]{{0,3}}(?:[:#\t]|  )|\b(?:{sure})\b[ .#:]*|(?<= )(?<!gene )(?<!test )(?<!variant )(?:{names}) ?#?:)\s*",
        re.IGNORECASE,
    )


def _has_result(text: str) -> bool:
    kinds = [token.kind for token in tokens_of(text)]
    is_said = {"protein", "dna", "kind", "result", "degree", "score", "exon"} & {*kinds}
    return bool({"fusion", "variant"} & {*kinds} or ({"gene", "marker"} & {*kinds} and is_said))


def _may_be_name(text: str) -> bool:
    tokens = [token for token in tokens_of(text) if len(token.text) > 2]
    words = [token.text for token in tokens if token.kind == "word"]
    is_unknown = words and not any(
        token.kind in (*_RESULTS, "kind", "result", "class", "marker") for token in tokens
    )
    return (
        bool(is_unknown)
        and all(map(_is_distinctive, words))
        and len(words) >= len(tokens) - 1
        and not is_heading(text)
        and not lexicon.load().find(text.strip())
    )


def _is_distinctive(part: str) -> bool:
    """Whether a word can be taken out wherever it stands, without taking a result with it."""
    if part.isdigit():
        return len(part) > 4
    kinds = {token.kind for token in tokens_of(part)}
    is_code = kinds == {"protein"} and sum(map(str.isdigit, part)) > 4
    return is_code or (
        kinds == {"word"}
        and part != "withheld"
        and not is_heading(part)
        and not lexicon.load().find(part, "therapy")
    )
