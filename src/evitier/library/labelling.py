"""The models behind a library: loaded when first needed, and used by one thread at a time."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from threading import Lock

from evitier.annotators import ANNOTATORS
from evitier.annotators.base import Annotator, Explain, assemble
from evitier.annotators.entities import Entities
from evitier.domain import schema
from evitier.domain.assessment import Assessment
from evitier.domain.batch import Batch
from evitier.domain.paper import Paper
from evitier.errors import EvitierError
from evitier.labeler import Labeler
from evitier.lexicon import Lexicon, load
from evitier.library.own_names import RememberedNames
from evitier.library.storage.records import Entry
from evitier.models.base import Model

_TASKS_OF_FORMAT_1 = ("levels", "scope", "types", "roles")
_SUPERSEDED = {
    "entities": "1-26f7f5261485b371",
    "study": "d599bbb03547c3b6.4f29a8523256a3ce.2",
    "findings": "fa91ec2b9be0eb9a.6",
}
"""The fingerprints of release 0.2's bundled annotators, whose known mistakes must not reach a report.

What the user's own names or model found is not among these, and stays.
"""


class Labelling:
    def __init__(self, path: Path, labeler: Labeler | None) -> None:
        self._given = labeler
        self._with_names: dict[Lexicon, Labeler] = {}
        self.own_names = RememberedNames(path, _lexicon_of(labeler) or load())
        # An encoder's tokenizer and gradients are not safe to share.
        self._turn = Lock()

    @property
    def labeler(self) -> Labeler:
        """With the names that the library remembers."""
        known = self.lexicon
        if _lexicon_of(self._plain_labeler) in (None, known):
            return self._plain_labeler
        if not (labeler := self._with_names.get(known)):
            labeler = copy(self._plain_labeler)
            labeler.annotators = labeler.annotators | {"entities": Entities(known)}
            self._with_names = {known: labeler}
        return labeler

    @cached_property
    def _plain_labeler(self) -> Labeler:
        return self._given or Labeler()

    @property
    def lexicon(self) -> Lexicon:
        """With the user's own names."""
        return self.own_names.lexicon

    def label(
        self, papers: Iterable[Paper], explain: Explain | None = None, only: Model | None = None
    ) -> list[Assessment]:
        with self._turn:
            return list((Labeler([only], tasks=()) if only else self.labeler).label(papers, explain=explain))

    def complete(
        self, assessments: Sequence[Assessment], models: Sequence[Mapping[str, str]]
    ) -> list[dict[str, str]]:
        """Run the annotators that format 1 did not have, where their results are missing or superseded.

        They read the stored levels and sentences, which stay. Returns the fingerprints of what ran on each.
        `models` has, for each assessment, those of the tasks that ran already, even if they found nothing.
        """
        ran: list[dict[str, str]] = [{} for _ in assessments]
        labelled = [place for place, each in enumerate(assessments) if each.status == "ok"]
        batches: dict[tuple[int, ...], Batch] = {}
        with self._turn:
            for task, annotator in self._later_annotators.items():
                if places := tuple(
                    at for at in labelled if _is_due(assessments[at], models[at], task, annotator)
                ):
                    chosen = [assessments[place] for place in places]
                    batch = batches.setdefault(places, Batch([_as_split(each) for each in chosen]))
                    annotator.annotate(batch, chosen, None)
                    for place in places:
                        ran[place][task] = annotator.fingerprint
        return ran

    @cached_property
    def _later_annotators(self) -> dict[str, Annotator]:
        """With those that they need, but for levels, which only `relabel` may change."""
        tasks = [task for task in ANNOTATORS if task not in _TASKS_OF_FORMAT_1]
        given = self._given.annotators if self._given else {}
        # A slow or paid model is not run over a whole library unasked.
        own = {task: each for task, each in given.items() if not each.model or each.model.parallel}
        return {task: own.get(task, each) for task, each in assemble([], tasks).items() if task != "levels"}

    def are_outdated(self, entries: Iterable[Entry]) -> bool:
        current = self.labeler.fingerprints
        return any(each.models != current for each in entries if each.assessment.status != "no_abstract")

    def levels_model_of(self, entries: Iterable[Entry]) -> Model | None:
        """The levels model, if it labelled all these. No other's scores or reasons are theirs."""
        model = self.labeler.models.get("levels")
        used = {entry.models.get("levels") for entry in entries if entry.assessment.status == "ok"}
        return model if model and used <= {model.fingerprint} else None

    def explain(self, entry: Entry, levels: Sequence[str]) -> bool:
        model, assessment = self.levels_model_of([entry]), entry.assessment
        if not (model and model.explains and assessment.status == "ok"):
            return False
        wanted = (*levels, *assessment.levels)
        try:
            (explained,) = self.label([assessment.paper], Explain(wanted), model.explainer)
        except EvitierError:  # such as an exported model, which has no gradients
            return False
        # A cascade's light model may choose levels that the paper was not given.
        reasons, errors = explained.explanation or {}, explained.explanation_error or {}
        assessment.explanation = {level: reasons[level] for level in reasons if level in wanted}
        assessment.explanation_error = {level: errors[level] for level in errors if level in wanted}
        return True

    def add_sentences(self, entries: list[Entry]) -> list[Entry]:
        """A bulk run may keep no sentences, but a paper is never shown without its conclusion."""
        assessments = (entry.assessment for entry in entries)
        bare = [each for each in assessments if each.status == "ok" and not each.sentences]
        if bare and (model := self.labeler.models.get("roles")):
            labelled = self.label((each.paper for each in bare), only=model)
            for assessment, split in zip(bare, labelled, strict=True):
                assessment.sentences = split.sentences
        return entries


def _lexicon_of(labeler: Labeler | None) -> Lexicon | None:
    entities = labeler.annotators.get("entities") if labeler else None
    return entities.lexicon if isinstance(entities, Entities) else None


def _is_due(assessment: Assessment, models: Mapping[str, str], task: str, annotator: Annotator) -> bool:
    if task in models:
        return models[task] == _SUPERSEDED.get(task)
    values = schema.stored_values(assessment)
    return not any(isinstance(value, float) or value for value in map(values.get, annotator.adds))


def _as_split(assessment: Assessment) -> Paper:
    """The paper with its stored sentences, which today's splitter might cut elsewhere."""
    spans = [(sentence.start, sentence.end) for sentence in assessment.sentences]
    return replace(assessment.paper, spans=spans) if spans else assessment.paper
