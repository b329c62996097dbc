"""Time an encoder model against its int8 export, and compare their scores.

    python benchmarks/onnx_inference.py MODEL EXPORT DATA [--papers N]

Both run the same weights on the same papers and cores, in batches of like length; OMP_NUM_THREADS
sets the threads of both. The papers are those of DATA that the model has not seen.
"""

import argparse
import time
from dataclasses import replace

import numpy as np
import torch

from evitier.domain.batch import Batch
from evitier.models.base import Model
from evitier.models.dataset import Dataset
from evitier.models.folder import load_model
from evitier.models.neural.model import NeuralModel
from evitier.training.datasets import load_dataset
from evitier.training.evaluate import unseen_by
from evitier.training.metrics import paired_difference
from evitier.training.scoring import Scored, predict

ALONE = 20


def timed(name: str, model: Model, data: Dataset) -> tuple[Scored, float]:
    alone = np.vstack([model.predict(Batch([each.paper])).probabilities for each in data.examples[:ALONE]])
    started = time.perf_counter()
    scored = predict(model, data)
    speed = len(data) / (time.perf_counter() - started)
    drift = np.abs(scored.probabilities[: len(alone)] - alone).max()
    print(f"{name:<20}{speed:6.1f} abstracts/s; a probability changes with the batch by at most {drift:.0e}")
    return scored, speed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("model", "export", "data"):
        parser.add_argument(name)
    parser.add_argument("--papers", type=int, help="use only the first N papers")
    options = parser.parse_args()

    model = load_model(options.model)
    if not isinstance(model, NeuralModel):
        parser.error("MODEL must be an encoder, fusion or context model")
    model.settings = replace(model.settings, mixed_precision="never")
    model.network.cpu()
    data = unseen_by(model, load_dataset(model.task, [options.data]))
    data = data.take(range(len(data))[: options.papers])
    print(f"{model.task.name}: {len(data)} abstracts, {torch.get_num_threads()} threads")

    original, slow = timed("transformers, fp32", model, data)
    exported, fast = timed("ONNX Runtime", load_model(options.export), data)
    print(f"Speed-up: {fast / slow:.1f}x")
    change = paired_difference(exported, original, "weighted_f1")
    print(f"Weighted F1: {100 * change.value:+.1f} ({100 * change.low:+.1f} to {100 * change.high:+.1f})")
    same = (exported.chosen == original.chosen).all(axis=1)
    print(f"Same labels: {same.sum()} of {len(same)}")
    print(
        f"Largest change in probability: {np.abs(exported.probabilities - original.probabilities).max():.3f}"
    )


if __name__ == "__main__":
    main()
