"""The data itself: label counts, lengths, and how much the curators' metadata gives away."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from evitier.domain.tasks import LEVELS
from evitier.experiments.definition import ALL
from evitier.experiments.lengths import unit_of
from evitier.experiments.scores import ExperimentResults
from evitier.experiments.sections.units import as_published, headline_of, name_of, shown, things_of
from evitier.models.dataset import Dataset
from evitier.reports import figures
from evitier.reports.study import Cell, Exhibit, Number, Picture, Table
from evitier.training.datasets import SPLITS

_COMMONEST = 15
_PERCENTILES = {"Shortest": 0, "Median": 50, "95th percentile": 95, "Longest": 100}


def data(results: ExperimentResults) -> Iterator[Exhibit]:
    yield from _counts(results)
    if results.data.lengths:
        yield from _lengths(results)
    if results.experiment.task is LEVELS and results.data.evidence:
        yield from _level_shares(results, "disease")
        yield from _level_shares(results, "profile")
    yield from _metadata_scores(results)


def _counts(results: ExperimentResults) -> Iterator[Exhibit]:
    experiment, divisions = results.experiment, results.data.divisions
    parts: dict[str, Dataset] = {each.name: each.test for each in divisions}
    if experiment.protocol == "split":
        parts = {name: part for name in SPLITS if (part := getattr(divisions[0], name))}
    counts = {name: part.truth.sum(axis=0).tolist() for name, part in parts.items()}
    labels, has_sentences = experiment.task.labels, experiment.task.unit == "sentence"
    rows: list[list[Cell]] = []
    for name, members in {**{name: [part] for name, part in parts.items()}, ALL: [*parts.values()]}.items():
        truth = np.vstack([part.truth for part in members])
        sentences = len(truth) if has_sentences else None
        rows.append([name, sum(map(len, members)), sentences, *truth.sum(axis=0).tolist()])
        if published := experiment.published["counts"].get(name):
            cells = (int(published[key]) if key in published else None for key in ("papers", "", *labels))
            rows.append([f"{name}, published", *cells])
    yield Table(
        "counts", "Label counts", ["Part", "Papers", "Sentences", *labels], rows
    ).without_empty_columns()
    if len(labels) > 1:
        yield Picture(
            "counts", "Labels in each part", figures.bars(counts, labels, things_of(results).capitalize())
        )


def _lengths(results: ExperimentResults) -> Iterator[Exhibit]:
    experiment, lengths = results.experiment, list(results.data.lengths.values())
    unit = unit_of(experiment.tokenizer)
    limits = sorted({subset.longer_than for subset in experiment.subsets.values()} - {0})
    row: list[Cell] = [round(length) for length in np.percentile(lengths, list(_PERCENTILES.values()))]
    row += [Number(100 * float(np.mean(np.greater(lengths, limit))), 1) for limit in limits]
    header = [*_PERCENTILES, *(f"Over {limit:,}, %" for limit in limits)]
    note = "" if unit == "words" else f"By the tokenizer of {experiment.tokenizer}."
    yield Table("lengths", f"Length of the abstracts, in {unit}", header, [row], note)
    yield Picture("lengths", "Abstracts by length", figures.histogram(lengths, unit.capitalize(), limits))


def _level_shares(results: ExperimentResults, field: str) -> Iterator[Exhibit]:
    levels: dict[str, Counter[str]] = {}
    for item in (item for items in results.data.evidence.values() for item in items):
        if item.level and (
            name := item.profile if field == "profile" else item.disease and item.disease.name
        ):
            levels.setdefault(name, Counter())[item.level] += 1
    names = sorted(levels, key=lambda name: (-levels[name].total(), name))
    if not names:
        return
    shares = np.array(
        [[100 * levels[n][level] / levels[n].total() for level in LEVELS.labels] for n in names]
    )
    commonest = [f"{name} ({levels[name].total():,})" for name in names[:_COMMONEST]]
    svg = figures.heatmap(shares[:_COMMONEST], commonest, LEVELS.labels)
    note = (
        f"Per cent of these papers' evidence items, whose number is in brackets, for the commonest {field}s."
    )
    yield Picture(f"levels-by-{field}", f"Levels within a {field}", svg, note)
    rows: list[list[Cell]] = [
        [name, levels[name].total(), *(Number(share, 1) for share in row)]
        for name, row in zip(names, shares, strict=True)
    ]
    header = [field.capitalize(), "Items", *LEVELS.labels]
    yield Table(f"levels-by-{field}", f"Every {field}", header, rows, on_page=False)


def _metadata_scores(results: ExperimentResults) -> Iterator[Table]:
    experiment, headline = results.experiment, headline_of(results)
    measures = [headline, *(f"f1:{label}" for label in experiment.task.labels)]
    rows: list[list[Cell]] = [
        [
            name,
            *(shown(measure, scores.estimate(measure)) for measure in measures),
            as_published(headline, experiment.published[ALL].get(name, {})),
        ]
        for name, scores in results.scores[ALL].items()
        if experiment.models[name].input == "metadata"
    ]
    if rows:
        note = (
            "The model reads only the profiles, diseases, therapies and significance that curators entered."
            " A new paper has none of them, so this is no usable model."
        )
        header = ["Model", *map(name_of, measures), "Published"]
        yield Table("metadata", "Scores from metadata alone", header, rows, note).without_empty_columns()
