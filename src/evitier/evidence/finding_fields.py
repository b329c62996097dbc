"""A finding from what a reader or a language model wrote, in the lexicon's names and CIViC's values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

from evitier.domain.assessment import Assessment
from evitier.domain.civic_values import INTERACTIONS, SIGNIFICANCES, checked_value
from evitier.domain.findings import Finding, Term
from evitier.domain.significance import DIRECTIONS
from evitier.domain.tasks import checked_levels
from evitier.errors import UsageError
from evitier.evidence.profile import Profile, has_operator, read_profile
from evitier.lexicon import Lexicon
from evitier.lexicon.concepts import LONGEST_NAME
from evitier.lexicon.variants import readings
from evitier.text.display import printable

_MOST_THERAPIES = 10
_BETWEEN_THERAPIES = re.compile(r"[;+]|,(?!\d)")


class FindingFields(TypedDict, total=False):
    profile: str
    """A variant in any usual spelling, or several joined by AND, OR and NOT."""
    disease: str
    therapies: str | Sequence[str]
    interaction: str
    type: str
    direction: str
    significance: str
    level: str
    sentence: int | None
    """The index of the sentence that it rests on."""


def fields_of(finding: Finding) -> FindingFields:
    """What a reader starts from. The direction of an unclear finding is left for the reader to give."""
    return FindingFields(
        profile=finding.profile,
        disease=finding.disease.name if finding.disease else "",
        therapies=[each.name for each in finding.therapies],
        interaction=finding.interaction or "",
        type=finding.type,
        direction=finding.direction if finding.firm else "",
        significance=finding.significance if finding.firm else "",
        level=finding.level,
        sentence=next(iter(finding.sentences), None),
    )


@dataclass
class FindingReader:
    assessment: Assessment
    known: Lexicon
    earlier: Finding | None = None
    """The finding that is being changed. Its names stand as they are."""
    quoted: str = ""
    """The passage of the full text that it rests on, whose names count as the paper's own."""

    def read(self, fields: FindingFields) -> Finding:
        if unknown := fields.keys() - FindingFields.__annotations__.keys():
            choices = ", ".join(FindingFields.__annotations__)
            raise UsageError(f"A finding has no field {min(unknown)!r}. Choose from: {choices}.")
        profile, disease = self._profile(_clean(fields.get("profile", ""))), _clean(fields.get("disease", ""))
        kind = checked_value(fields.get("type", ""), list(SIGNIFICANCES), "type of evidence")
        therapies = self._therapies(fields.get("therapies", ()), kind)
        interaction = fields.get("interaction", "")
        return Finding(
            profile=profile,
            disease=self._terms(disease, "disease")[0] if disease else None,
            therapies=therapies,
            type=kind,
            direction=checked_value(fields.get("direction", ""), DIRECTIONS, "direction"),
            significance=checked_value(
                fields.get("significance", ""), SIGNIFICANCES[kind], f"significance of {kind} evidence"
            ),
            firm=True,
            level=_level(fields.get("level", "")),
            confidence=1.0,
            sentences=self._sentences(fields.get("sentence")),
            interaction=checked_value(interaction, INTERACTIONS, "interaction between its therapies")
            if len(therapies) > 1
            else None,
        )

    def _profile(self, typed: str) -> str:
        if self.earlier and typed == self.earlier.profile:
            return typed
        if not typed:
            raise UsageError("The finding has no molecular profile. Give one, such as BRAF V600E.")
        profile = read_profile(typed)
        for leaf in profile.leaves():
            _check_variant(leaf)
        return str(profile.renamed())

    def _therapies(self, typed: str | Sequence[str], kind: str) -> list[Term]:
        names = [
            *filter(None, map(_clean, _BETWEEN_THERAPIES.split(typed) if isinstance(typed, str) else typed))
        ]
        if kind == "predictive" and not names:
            raise UsageError("Predictive evidence needs a therapy. Give one, or choose another type.")
        if kind != "predictive" and names:
            raise UsageError(f"In CIViC, {kind} evidence has no therapy. Leave it out, or choose predictive.")
        if len(names) > _MOST_THERAPIES:
            raise UsageError(f"A finding takes up to {_MOST_THERAPIES} therapies. Give fewer.")
        return list({term.name: term for name in names for term in self._terms(name, "therapy")}.values())

    def _terms(self, name: str, kind: str) -> list[Term]:
        """One term, or the drugs of `A/B`. A name that the lexicon lacks must be the paper's own."""
        earlier = [self.earlier.disease, *self.earlier.therapies] if self.earlier else []
        if kept := [
            term for term in earlier[: 1 if kind == "disease" else None] if term and term.name == name
        ]:
            return kept[:1]
        # What the paper means by an abbreviation comes before what it usually means.
        if own := {
            each.name: Term(each.id, each.name)
            for each in self.assessment.entities or ()
            if each.kind == kind and each.text == name
        }:
            return list(own.values())
        if concept := self.known.find(name, kind):
            drugs = self.known.parts(concept) if "/" in concept.name else []
            return [Term(each.id, each.name) for each in drugs or [concept]]
        paper = self.assessment.paper
        if re.search(
            rf"(?<!\w){re.escape(name)}(?!\w)",
            f"{paper.title}\n{paper.abstract}\n{self.quoted}",
            re.IGNORECASE,
        ):
            return [Term(None, name)]
        near = self.known.suggest(name[: max(4, len(name) // 2)], kind, 3)
        remedy = (
            "Did you mean " + " or ".join(each.name for each in near) + "?" if near else "Check its spelling."
        )
        raise UsageError(f"{name!r} is no {kind} that the lexicon knows or the paper names. {remedy}")

    def _sentences(self, index: int | None) -> list[int]:
        count = len(self.assessment.sentences)
        if index is not None and not 0 <= index < count:
            raise UsageError(f"The abstract has no such sentence. It has {count}.")
        return [] if index is None else [index]


def _clean(typed: str) -> str:
    if len(typed) > LONGEST_NAME:
        raise UsageError(f"A name has up to {LONGEST_NAME} characters. Give a shorter one.")
    return " ".join(printable(typed).split())


def _check_variant(leaf: Profile) -> None:
    if leaf.variant and leaf.variant.gene:
        return
    if has_operator(leaf.text):
        raise UsageError(
            f"{leaf.text!r} is no whole profile. Put a variant on each side of AND and OR, "
            "and close each bracket."
        )
    if len(choices := readings(leaf.text)) > 1:
        names = " or ".join(each.name for each in choices)
        raise UsageError(f"{leaf.text!r} may be {names}. Give the one that is meant.")
    raise UsageError(
        f"{leaf.text!r} is no variant that evitier can read. Give a gene with its change, such as "
        "BRAF V600E, ERBB2 Amplification or TP53 Mutation, and join several with AND or OR."
    )


def _level(typed: str) -> str:
    if len(levels := checked_levels([typed] if typed.strip() else [])) != 1:
        raise UsageError("A finding has one level. Choose from: A, B, C, D, E.")
    return levels[0]
