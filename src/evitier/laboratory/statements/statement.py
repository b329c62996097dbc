"""What a line or a row says of one gene, fusion or marker."""

from dataclasses import dataclass, field

from evitier.laboratory.statements.tokens import SUBJECTS, Token

CHANGES = ("protein", "dna", "exon", "codon")
NEUTRAL = ("filler", "column", "colon", "bracket", "joint", "stop", "aside", "plural", "transcript", "test")
"""The kinds of token that say nothing of a result."""
ELSEWHERE = Token("doubt", "elsewhere")
"""Marks a result that may be of another person, specimen or time."""
OF_OTHERS = ("elsewhere", "relative")
"""The meanings in `words.toml` of words that point to another person, specimen or time."""


@dataclass
class Statement:
    subject: Token | None = None
    tokens: list[Token] = field(default_factory=list)
    joint: str = ""
    """The comma or conjunction between it and the statement before it; `;` begins a clause."""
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
    def needs_result(self) -> bool:
        """Whether its subject is only a name. A fusion or a variant is a result by itself."""
        return self.subject is not None and self.subject.kind in ("gene", "marker", "arm")

    @property
    def is_bare(self) -> bool:
        """Whether it says nothing but its gene or marker."""
        return self.needs_result and all(token.kind in NEUTRAL for token in self.tokens)

    @property
    def description(self) -> str:
        """Its words for the grammar of variants."""
        return " ".join(
            each.value if each.kind == "protein" else each.text or each.value
            for each in self.of(*CHANGES, "kind", "word")
        )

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
