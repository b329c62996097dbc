"""An exported encoder model, run by ONNX Runtime without PyTorch."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from evitier.domain.batch import Batch
from evitier.errors import EvitierError
from evitier.models.base import Attribution, Model, Run
from evitier.models.dataset import Dataset
from evitier.models.decision import Flags, Matrix
from evitier.models.neural.reader import Ids, Reader, by_length
from evitier.workers import available_cores

GRAPHS = ("read", "decide")
_TOKENS_A_THREAD = 512


@dataclass(frozen=True)
class OnnxSettings:
    source: str = ""
    """The folder that was exported."""
    int8: bool = True


class OnnxModel(Model):
    """Two graphs: `read` gives a vector for each window, `decide` the log-odds of one paper's units."""

    kind = "onnx"
    Settings = OnnxSettings
    parallel = False

    def start(self, reader: Reader, graphs: dict[str, bytes]) -> None:
        self.reader, self._graphs = reader, graphs
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self._threads = _thread_count()
        # Without this, 8-bit products overflow on x86 processors that lack VNNI.
        options.add_session_config_entry("session.x64quantprecision", "1")
        options.log_severity_level = 3
        self._sessions: dict[str, Any] = {
            name: onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
            for name, graph in graphs.items()
        }

    def fit(self, train: Dataset, validation: Dataset | None, run: Run) -> None:
        raise EvitierError("An ONNX model is not trained. Train an encoder, then run `evitier export`.")

    def save(self, folder: Path) -> None:
        self.reader.save(folder)
        for name, graph in self._graphs.items():
            (folder / f"{name}.onnx").write_bytes(graph)

    def load(self, folder: Path) -> None:
        self.start(Reader.load(folder), {name: (folder / f"{name}.onnx").read_bytes() for name in GRAPHS})

    def logits(self, batch: Batch) -> Matrix:
        return self.reader.logits(batch, self.task, self._score)

    def attribute(self, batch: Batch, wanted: Flags, baseline: str) -> Attribution:
        raise EvitierError(
            "An exported model has no gradients to explain. Give --model the folder that it was exported"
            f" from, {self.settings.source}."
        )

    def _score(self, units: list[Ids], paper_sizes: list[int]) -> Matrix:
        read, decide = (self._sessions[name] for name in GRAPHS)
        windows, unit_of = self.reader.windows(units)
        sums = np.zeros((len(units), decide.get_inputs()[0].shape[1]))
        # Padding would change the last bits of a sum, and rounding to 8 bits would magnify that.
        for chosen in by_length(list(map(len, windows)), _TOKENS_A_THREAD * self._threads, padding=0):
            ids = np.stack([windows[index] for index in chosen])
            np.add.at(sums, unit_of[chosen], read.run(None, {"ids": ids})[0])
        means = (sums / np.bincount(unit_of)[:, None]).astype(np.float32)
        papers = np.split(means, np.cumsum(paper_sizes)[:-1])
        return np.vstack([decide.run(None, {"vectors": own})[0] for own in papers])


def _thread_count() -> int:
    """ONNX Runtime heeds neither OMP_NUM_THREADS nor the cores that this process is confined to."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return int(asked) if asked.isdecimal() and int(asked) else available_cores()
