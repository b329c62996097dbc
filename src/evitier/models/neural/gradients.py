"""Integrated gradients at the word embeddings, for text of any length, merged into words."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from captum.attr import IntegratedGradients

from evitier.domain.batch import Batch
from evitier.errors import UsageError
from evitier.models.base import Attribution
from evitier.models.decision import Flags, Matrix
from evitier.models.neural.hardware import precision, token_budget
from evitier.models.neural.model import NeuralModel
from evitier.models.neural.reader import Ids
from evitier.progress import progress

BASELINES = ("padding", "zero")
_POINTS = 5
"""Gauss-Legendre points in each stretch of the path."""
_FIRST_STRETCHES, _MOST_STRETCHES = 2, 16
_ABSOLUTE_ERROR, _RELATIVE_ERROR = 0.02, 0.02


def attribute_words(model: NeuralModel, batch: Batch, wanted: Flags, baseline: str) -> Attribution:
    """A punctuation mark counts with the word before it, so the words are those of every other model."""
    if baseline not in BASELINES:
        raise UsageError(f"There is no baseline {baseline}. Choose one of: {', '.join(BASELINES)}.")
    reader, prose, words = model.reader, batch.prose, batch.tokens
    scores = model.logits(batch)
    baselines = scores.copy()
    weights = np.zeros((len(words), wanted.shape[1]))
    with progress("Explaining", int(wanted.any(axis=1).sum())) as advance:
        for paper in np.flatnonzero(wanted.any(axis=1)).tolist():
            start, text = prose.document(paper, title=reader.reading.title)
            encoding = reader.tokenizer.encode(text, add_special_tokens=False)
            labels = np.flatnonzero(wanted[paper]).tolist()
            by_token, baselines[paper, labels] = _attribute_tokens(model, encoding.ids, labels, baseline)
            first, last = np.searchsorted(words.starts, [start, start + len(text)])
            if first < last:
                token_ends = start + np.array([end for _, end in encoding.offsets], np.intp)
                owners = (np.searchsorted(words.starts, token_ends) - 1).clip(first, last - 1)
                for label, column in zip(labels, by_token.T, strict=True):
                    np.add.at(weights[:, label], owners, column)
            advance(1)
    in_title, starts, ends = prose.locate(words.starts, words.ends)
    papers = prose.piece_papers[batch.token_pieces]
    return Attribution(papers, in_title, starts, ends, weights, scores, baselines)


def _attribute_tokens(
    model: NeuralModel, ids: list[int], labels: list[int], baseline: str
) -> tuple[Matrix, Matrix]:
    """Tokens by labels, and the baseline's log-odds. A text's log-odds are the mean of its windows'."""
    spans = model.reader.spans(len(ids))
    weights, empty = np.zeros((len(ids), len(labels))), np.zeros(len(labels))
    for start, end in spans:
        path = _Path(model, np.array(ids[start:end], np.int64), baseline)
        empty += path.logits_at(0.0)[labels]
        weights[start:end] += np.column_stack([path.integrate(label) for label in labels])
    return weights / len(spans), empty / len(spans)


@dataclass(frozen=True, eq=False)
class _Stretch:
    low: float
    high: float
    weights: Matrix
    error: float


class _Path:
    """The straight line from the baseline to one window; both have the start and end tokens."""

    def __init__(self, model: NeuralModel, tokens: Ids, baseline: str) -> None:
        self._network, self._mixed = model.network, model.settings.mixed_precision
        encoder, reader = model.network.encoder, model.reader
        self._words = slice(len(reader.opening), len(reader.opening) + len(tokens))
        ends = np.stack([reader.framed(np.full_like(tokens, reader.padding)), reader.framed(tokens)])
        embeddings = encoder.get_input_embeddings()(torch.from_numpy(ends).to(encoder.device)).detach()
        self._start, self._end = embeddings.split(1)
        if baseline == "zero":
            self._start[:, self._words] = 0
        self._known: dict[float, Matrix] = {}

    def logits_at(self, share: float) -> Matrix:
        if share not in self._known:
            with torch.no_grad():
                logits = self._forward(self._point(share), self._mixed == "always")
            self._known[share] = logits[0].double().cpu().numpy()
        return self._known[share]

    def integrate(self, label: int) -> Matrix:
        """The score changes abruptly along the path, so the worst stretch is halved until all add up."""
        change = self.logits_at(1.0)[label] - self.logits_at(0.0)[label]
        allowed = _ABSOLUTE_ERROR + _RELATIVE_ERROR * abs(change)
        edges = np.linspace(0, 1, _FIRST_STRETCHES + 1).tolist()
        stretches = [self._stretch(low, high, label) for low, high in pairwise(edges)]
        while len(stretches) < _MOST_STRETCHES and sum(each.error for each in stretches) > allowed:
            worst = max(stretches, key=lambda each: each.error)
            stretches.remove(worst)
            edges = [worst.low, (worst.low + worst.high) / 2, worst.high]
            stretches += [self._stretch(low, high, label) for low, high in pairwise(edges)]
        total: Matrix = np.sum([each.weights for each in stretches], axis=0)
        return total

    def _stretch(self, low: float, high: float, label: int) -> _Stretch:
        found = IntegratedGradients(self._forward).attribute(
            self._point(high),
            self._point(low),
            target=label,
            additional_forward_args=(self._mixed != "never",),
            n_steps=_POINTS,
            internal_batch_size=max(token_budget(self._end.device) // self._end.shape[1], 1),
        )
        weights = found[0, self._words].sum(dim=1).detach().cpu().double().numpy()
        change = self.logits_at(high)[label] - self.logits_at(low)[label]
        return _Stretch(low, high, weights, abs(weights.sum() - change))

    def _point(self, share: float) -> Any:
        return torch.lerp(self._start, self._end, share)

    def _forward(self, embeddings: Any, mixed: bool) -> Any:
        network, mask = self._network, embeddings.new_ones(embeddings.shape[:2], dtype=torch.long)
        with precision(network.encoder, mixed=mixed):
            states = network.encoder(inputs_embeds=embeddings, attention_mask=mask).last_hidden_state
        return network.decide(network.pool(states.float(), mask))
