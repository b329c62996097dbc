"""Take names, dates and record numbers out of a pasted report, before anything keeps it."""

import re
from dataclasses import dataclass, field
from functools import cache

from evitier import lexicon
from evitier.laboratory.layout.columns import Header
from evitier.laboratory.layout.headings import heading_of, is_heading_word
from evitier.laboratory.layout.tables import cells_of, header_in
from evitier.laboratory.statements import vocabulary
from evitier.laboratory.statements.tokens import SUBJECTS, kinds_in, tokens_of

WITHHELD, _DATE_WITHHELD = "[withheld]", "[date withheld]"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    r"(?<![\w./-])(?:\d\d?([./-])\d\d?\1(?:19|20)?\d\d|(?:19|20)\d\d[/-]\d\d?[/-]\d\d?"
    rf"|\d\d?(?:st|nd|rd|th)?[ -]?{_MONTH}[ ,-]*(?:19|20)\d\d|{_MONTH} \d\d?,? (?:19|20)\d\d)(?![\w/-])",
    re.IGNORECASE,
)
# `codons 12/13/61` looks like a date.
_NUMBERED = re.compile(r"(?:codons?|exons?) $", re.IGNORECASE)
_PART = r"[A-ZÀ-Þ](?:[^\W\d_]|['’-])*\.?"
_TITLED = re.compile(r"\b(?:Mrs?|Ms|Miss|Dr|Prof|Herr|Frau|Mme)\.?(?: [A-Z][a-zà-ÿ'’-]+){1,3}")
_NAME = re.compile(rf"\s*{_PART},?(?: (?:van|von|de|der|{_PART})){{1,3}}(?=\s*$|\s\s|\t|,? [(\[|\d-]|, )")
_NUMBER_ALONE = re.compile(r"\s*#?[A-Z]{0,4}-?\d[\d -]{5,}\s*")
_CODE_IN_CELL = re.compile(r"(?<![^\t])[A-Za-z]{1,10}\d{0,4}[-_][\w-]{0,40}\d[A-Z]?(?![^\t])")
_WORD = re.compile(r"[^\W_]{3,}")
_SAID = frozenset(["protein", "dna", "kind", "result", "degree", "score", "exon"])


def without_personal(text: str) -> str:
    """The text with `[withheld]` for what identifies a person."""
    lines = text.split("\n")
    redactor = _Redactor(
        has_lines=len(lines) > 1, has_one_date=len({each[0] for each in DATE.finditer(text)}) == 1
    )
    text = "\n".join(redactor.redacted(line) if line.strip() else line for line in lines)
    # A name or a number comes again in every page's footer.
    parts = {
        part.lower() for value in redactor.found for part in _WORD.findall(value) if _is_distinctive(part)
    }
    return _WORD.sub(lambda word: WITHHELD if word[0].lower() in parts else word[0], text) if parts else text


@dataclass
class _Redactor:
    has_lines: bool
    has_one_date: bool
    found: list[str] = field(default_factory=list)
    table: tuple[Header, str] | None = None
    follows_label: bool = False

    def redacted(self, line: str) -> str:
        follows_label, self.follows_label = self.follows_label, _is_only_labels(line)
        if self.follows_label:
            return line
        if header := header_in(line):
            self.table = header
            return line
        is_value = follows_label and not (_labels().match(line) or _has_result(line) or heading_of(line))
        if is_value or _NUMBER_ALONE.fullmatch(line):
            return self._withheld(line)
        line = self._without_labelled(self._without_cells(line))
        line = (
            _CODE_IN_CELL.sub(lambda code: WITHHELD if _is_code(code[0]) else code[0], line)
            if "\t" in line
            else line
        )
        if self.has_lines and (name := _NAME.match(line)) and _may_be_name(name[0]):
            line = self._withheld(name[0]) + line[name.end() :]
        line = _TITLED.sub(lambda name: self._withheld(name[0]), line)
        # One date for all of a table's rows is the report's own, and puts no result in the past.
        is_own = self.has_one_date and self.table and any(map(DATE.fullmatch, cells_of(line, self.table[1])))
        withheld = WITHHELD if is_own else _DATE_WITHHELD
        return DATE.sub(lambda date: date[0] if _NUMBERED.search(line, 0, date.start()) else withheld, line)

    def _withheld(self, value: str) -> str:
        self.found.append(value.replace(WITHHELD, ""))
        return WITHHELD

    def _without_cells(self, line: str) -> str:
        """A table's columns of samples and patients."""
        if self.table and self.table[0].places.keys() & {"sample", "personal"}:
            header, cells = self.table[0], cells_of(line, self.table[1])
            for cell in header.cells(cells, "sample") + header.cells(cells, "personal"):
                if len(cells) > 1 and not _has_result(cell) and not _is_subject(cell):
                    line = re.sub(rf"(?<![\w\[]){re.escape(cell)}(?!\w)", self._withheld(cell), line, count=1)
        return line

    def _without_labelled(self, line: str) -> str:
        """`Name: A. B.  DOB: 1.1.1960`. A value ends at the next label, or where a result begins."""
        labels = list(_labels().finditer(line))
        for label, following in reversed(list(zip(labels, [*labels[1:], None], strict=False))):
            value = line[label.end() : following.start() if following else None]
            starts = (token.start for token in tokens_of(value) if token.kind in SUBJECTS)
            value = value[: next((at for at in starts if _has_result(value[at:])), None)].rstrip(" \t,;|")
            if value:
                line = line[: label.end()] + self._withheld(value) + line[label.end() + len(value) :]
        return line


@cache
def _labels() -> re.Pattern[str]:
    personal = vocabulary.table("headings")["personal"]
    names, sure = (
        "|".join(
            label.replace(" ", r"(?:'s)?[ ._]{1,2}")
            for label in sorted(vocabulary.phrases(listed), key=len, reverse=True)
        )
        for listed in (personal["labels"], personal["unmistakable"])
    )
    in_cell = (
        rf"(?:^|(?<=[\t,;|(\]\d])|(?<=[\s,;|\]\d] ))[ #*-]{{0,3}}(?:{names}|{sure})[ .#]{{0,3}}(?:[:#\t]|  )"
    )
    in_sentence = rf"(?<= )(?<!gene )(?<!test )(?<!variant )(?<!cosmic )(?:{names}) ?#?:"
    return re.compile(rf"(?:{in_cell}|\b(?:{sure})\b[ .#:]*|{in_sentence})\s*", re.IGNORECASE)


def _is_only_labels(line: str) -> bool:
    """Whether the values stand on the next line."""
    return len(line) < 200 and not _labels().sub("", f"{line}:").strip(" \t:|")


def _is_subject(text: str) -> bool:
    return any(token.kind in SUBJECTS and token.text == text for token in tokens_of(text))


def _has_result(text: str) -> bool:
    kinds = kinds_in(text)
    return bool(kinds & {"fusion", "variant"} or (kinds & {"gene", "marker"} and kinds & _SAID))


def _is_code(cell: str) -> bool:
    """A sample's, in a row without a header: `LAB-25-0412`."""
    return kinds_in(cell) <= {"word", "measure", "filler"}


def _may_be_name(text: str) -> bool:
    tokens = [token for token in tokens_of(text) if len(token.text) > 2]
    words = [token.text for token in tokens if token.kind == "word"]
    if (
        not words
        or len(words) < len(tokens) - 1
        or any(token.kind in (*SUBJECTS, *_SAID, "class") for token in tokens)
    ):
        return False
    return all(map(_is_distinctive, words)) and not lexicon.load().find(text.strip())


def _is_distinctive(part: str) -> bool:
    """Whether a word can be taken out wherever it stands, without taking a result with it."""
    kinds = kinds_in(part)
    if kinds <= {"measure", "protein"}:
        return sum(map(str.isdigit, part)) > 4
    is_known = f"[{part}]" == WITHHELD or is_heading_word(part) or lexicon.load().find(part, "therapy")
    return kinds == {"word"} and not is_known
