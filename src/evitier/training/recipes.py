"""The table of recipes: a kind of model, its settings, and how it is tuned."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any, Literal, get_type_hints

from evitier.domain.tasks import Task
from evitier.errors import UsageError
from evitier.models.kinds import model_class
from evitier.models.settings import convert


@dataclass(frozen=True)
class Recipe:
    name: str
    kind: str
    tasks: tuple[str, ...]
    summary: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    grid: tuple[Mapping[str, Any], ...] = ()
    """Alternative settings; the one with the lowest held-out loss is kept."""
    tuning: Literal["folds", "validation"] = "validation"
    """What chooses settings and thresholds: cross-validation, or a validation part."""
    calibrate: bool = True
    thresholds: Literal["expected_f1", "prevalence", "best_f1", "half"] = "expected_f1"
    """`prevalence` is `expected_f1`, except that it gives a rare label as often as that occurs."""
    at_least_one: bool = True
    base: str | None = None
    """A recipe that is fitted first and built on, unless the setting `members` names a trained model."""

    def with_settings(self, changes: Mapping[str, Any]) -> "Recipe":
        """A copy with some of the model's settings, or of the four tuning rules, changed."""
        own = {name: hint for name, hint in get_type_hints(Recipe).items() if name in _RULES}
        known = get_type_hints(model_class(self.kind).Settings, include_extras=True) | own
        for name in changes.keys() - known.keys():
            close = get_close_matches(name, known, 1)
            hint = f"Did you mean {close[0]}?" if close else f"It has: {', '.join(known)}."
            raise UsageError(f"The recipe {self.name} has no setting {name}. {hint}")
        values = {name: convert(name, value, known[name]) for name, value in changes.items()}
        rules = {name: values.pop(name) for name in own if name in values}
        grid = [{name: value for name, value in point.items() if name not in values} for point in self.grid]
        distinct = tuple(point for index, point in enumerate(grid) if point not in grid[:index])
        return replace(self, settings={**self.settings, **values}, grid=distinct, **rules)


_RULES = ("tuning", "calibrate", "thresholds", "at_least_one")
_PAPERS = ("levels", "types", "scope")
_AS_PUBLISHED: dict[str, Any] = {"calibrate": False, "thresholds": "best_f1", "at_least_one": False}
_AT_A_HALF: dict[str, Any] = _AS_PUBLISHED | {"thresholds": "half"}
# The rate and the batch size were the best for BiomedBERT in Hisch and Wang's grid search.
_HISCH_AND_WANG: dict[str, Any] = {
    "checkpoint": "biomedbert",
    "epochs": 20,
    "patience": None,
    "batch_size": 16,
    "learning_rate": 3e-6,
    "head_learning_rate": None,
    "warmup": 0.0,
    "schedule": "constant",
    "weight_decay": 0.0,
    "clip": None,
    "long_text": "cut",
    "start_at_prior": False,
    "attention_dropout": True,
    "pooling": "first",
    "title": False,
}

RECIPES = {
    recipe.name: recipe
    for recipe in (
        Recipe(
            "signs",
            "linear",
            _PAPERS,
            "Words, word pairs and signs of a study's design; the default",
            {"contrast": 1.5, "blend": 0.5, "signs": 3.0, "filler": False},
            tuning="folds",
        ),
        Recipe(
            "linear",
            "linear",
            _PAPERS,
            "Words, word pairs and study cues",
            grid=tuple(
                {"contrast": each, "statement_weight": weight} for each in (0.5, 1.0) for weight in (0.1, 0.4)
            ),
            tuning="folds",
        ),
        Recipe(
            "sequence", "sequence", ("roles",), "Words, position and neighbours; the default", tuning="folds"
        ),
        Recipe(
            "ranker",
            "ranker",
            ("findings",),
            "Candidates from the entities, ranked; the default",
            tuning="folds",
        ),
        Recipe(
            "tfidf", "tfidf", _PAPERS, "Hisch and Wang's bigram baseline", tuning="folds", **_AS_PUBLISHED
        ),
        Recipe("encoder", "encoder", (*_PAPERS, "roles"), "Any Hugging Face encoder, fine-tuned"),
        Recipe(
            "paper-encoder",
            "encoder",
            _PAPERS,
            "An encoder with Hisch and Wang's settings",
            _HISCH_AND_WANG,
            **_AS_PUBLISHED,
        ),
        Recipe("fusion", "fusion", ("roles",), "Bölücü and Uskaner Hepsağ's sentence model", **_AT_A_HALF),
        Recipe(
            "fusion-ablation",
            "fusion",
            ("roles",),
            "The same without the first-token vector",
            {"first_token": False},
            **_AT_A_HALF,
        ),
        Recipe("context", "context", ("roles",), "An encoder whose sentences see the whole abstract"),
        Recipe("ensemble", "ensemble", (*_PAPERS, "roles"), "A weighted mean of trained models"),
        Recipe("llm", "llm", ("levels",), "A large language model, few-shot"),
        Recipe(
            "cascade",
            "cascade",
            ("levels",),
            "The light model, and a language model where it is in doubt",
            tuning="folds",
            base="signs",
        ),
    )
}

_UNDER_THE_SAME_NAME = (
    replace(RECIPES["llm"], kind="findings-llm", tasks=("findings",)),
    replace(RECIPES["cascade"], kind="findings-cascade", tasks=("findings",), base="ranker"),
)

_FOR_TASK: dict[tuple[str, str], dict[str, Any]] = {
    ("signs", "levels"): {"thresholds": "prevalence"},
    # Papers outside the scope often come without titles, which must not become the cue.
    ("signs", "scope"): {"title": False, "signs": 0, "strength": 15, "contrast": 1, "blend": 0.6},
    ("linear", "scope"): {"title": False, "strength": 30, "contrast": 0, "statement_weight": 0},
}


def find_recipe(name: str | None, task: Task) -> Recipe:
    """The recipe of that name, or the task's default."""
    recipes = (*RECIPES.values(), *_UNDER_THE_SAME_NAME)
    fitting = {recipe.name: recipe for recipe in recipes if task.name in recipe.tasks}
    name = name or next(iter(fitting))
    if name not in fitting:
        raise UsageError(f"There is no recipe {name} for {task.name}. Choose one of: {', '.join(fitting)}.")
    changes = _FOR_TASK.get((name, task.name))
    return fitting[name].with_settings(changes) if changes else fitting[name]


def parse_assignments(assignments: list[str]) -> dict[str, Any]:
    """Settings from `KEY=VALUE` strings, for `Recipe.with_settings` to check."""
    for assignment in assignments:
        if "=" not in assignment:
            raise UsageError(f"--set takes KEY=VALUE, such as --set epochs=3, not {assignment}.")
    pairs = (assignment.split("=", 1) for assignment in assignments)
    return {key.strip().replace("-", "_"): value for key, value in pairs}
