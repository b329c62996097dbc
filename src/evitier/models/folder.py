"""Model folders: a JSON manifest beside the weights. Loading one runs no code from it."""

import hashlib
import json
import math
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from evitier import __version__
from evitier.domain.tasks import DESIGNS, FINDINGS, RATING, TASKS
from evitier.errors import EvitierError, InputError
from evitier.files import check_replaceable, sha256
from evitier.manifest import MANIFEST, open_manifest, write_manifest
from evitier.models import role_rules
from evitier.models.base import Model, Provenance
from evitier.models.decision import Decision
from evitier.models.kinds import KINDS, model_class

BUNDLED = Path(__file__).parent / "bundled"
_MEND = "Copy the whole folder again, or train it again"
_TASKS = TASKS | {task.name: task for task in (DESIGNS, FINDINGS, RATING)}


def write_model(model: Model, folder: Path) -> None:
    """Fill an empty folder. The caller makes that atomic."""
    folder.mkdir(parents=True, exist_ok=True)
    model.save(folder)
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    manifest = {
        "evitier_version": __version__,
        "task": model.task.name,
        "labels": model.task.labels,
        "kind": model.kind,
        "settings": asdict(model.settings),
        **asdict(model.decision),
        "files": {path.relative_to(folder).as_posix(): sha256(path) for path in files},
        **asdict(model.provenance),
    }
    write_manifest(folder / MANIFEST, manifest, _line_for_each_key)
    model.fingerprint = _fingerprint(manifest)


def _line_for_each_key(manifest: dict[str, Any]) -> bytes:
    """Keeps thousands of PMIDs from burying the rest."""
    lines = [f" {json.dumps(key)}: {json.dumps(value)}" for key, value in manifest.items()]
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def load_model(folder: str | PathLike[str]) -> Model:
    """The model that a folder holds."""
    folder = Path(folder)
    manifest = _read_manifest(folder)
    try:
        kind = model_class(manifest["kind"])
        model = kind(_TASKS[manifest["task"]], kind.Settings(**manifest["settings"]))
        model.decision = Decision(**_fields(Decision, manifest))
        model.provenance = Provenance(**_fields(Provenance, manifest))
        for record in (model.settings, model.decision, model.provenance):
            msgspec.convert(vars(record), type(record))
        lines = (model.decision.slopes, model.decision.intercepts, model.decision.thresholds)
        if any(len(line) != len(model.task.labels) or not all(map(math.isfinite, line)) for line in lines):
            raise ValueError("there must be one threshold, slope and intercept for each label")
        if tuple(manifest["labels"]) != model.task.labels:
            raise ValueError(f"the labels in {MANIFEST} are not those of its task")
        _check_files(folder, manifest["files"])
        model.load(folder)
        model.folder, model.fingerprint = folder.resolve(), _fingerprint(manifest)
    except (EvitierError, MemoryError):
        raise
    except Exception as error:  # each library that reads weights has errors of its own
        problem = f"this model folder is damaged ({type(error).__name__}: {error})"
        raise InputError(folder, problem, _MEND) from error
    return model


def load_bundled(task: str) -> Model:
    return load_model(BUNDLED / task)


def bundled_fingerprint(task: str) -> str:
    """Without loading the model."""
    return _fingerprint(_read_manifest(BUNDLED / task))


def replaceable_entries(folder: Path) -> set[str]:
    """The names of an earlier model's files in `folder`. A folder that holds anything else is refused."""
    check_replaceable(folder, MANIFEST)
    if not (folder / MANIFEST).exists():
        return set()
    try:
        return {name.partition("/")[0] for name in _read_manifest(folder)["files"]}
    except (InputError, KeyError) as error:
        raise InputError(
            folder, "this exists and holds something else", "Choose a new or empty folder"
        ) from error


def _read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    remedy = "Give a folder that `evitier train` wrote"
    if not path.is_file():
        raise InputError(folder, f"no {MANIFEST} here" if folder.is_dir() else "no such folder", remedy)
    with open_manifest(path, "this is not a model's manifest", remedy) as manifest:
        if manifest["kind"] not in KINDS:
            problem = f"a newer evitier wrote this model ({manifest['kind']})"
            raise InputError(path, problem, "Upgrade evitier")
        return manifest


def _check_files(folder: Path, digests: dict[str, str]) -> None:
    """Another model's weights may well load, and then give wrong answers."""
    if not digests:
        raise ValueError(f"{MANIFEST} lists no files")
    for name, digest in digests.items():
        path = folder / name
        if not path.is_file():
            raise InputError(folder, f"this model folder is damaged ({name} is missing)", _MEND)
        # People tune a member's thresholds in its manifest, which is checked as it is loaded.
        if path.name == MANIFEST or sha256(path) == digest:
            continue
        # Git on Windows changes the line endings of text.
        text = path.read_bytes().replace(b"\r\n", b"\n") if path.suffix in (".json", ".jsonl") else None
        if text is None or hashlib.sha256(text).hexdigest() != digest:
            problem = f"this model folder is damaged ({name} is not the file that was saved with it)"
            raise InputError(folder, problem, _MEND)


def _fields(record: Any, manifest: dict[str, Any]) -> dict[str, Any]:
    return {name: manifest[name] for name in record.__dataclass_fields__}


def _fingerprint(manifest: dict[str, Any]) -> str:
    deciding = [manifest[key] for key in ("task", "kind", "settings", "files")]
    # The first rules add nothing, so that what was labelled under them stays current.
    if role_rules.VERSION > 1 and _TASKS[manifest["task"]].unit == "sentence":
        deciding.append(role_rules.VERSION)
    return hashlib.sha256(json.dumps([deciding, _fields(Decision, manifest)]).encode()).hexdigest()[:16]
