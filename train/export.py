"""From a PyTorch network to a checked ONNX graph, and from that to a model's folder."""

import contextlib
import ctypes
import glob
import io
import json
import os
import shutil
import sys
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch

from jitguard import reference
from jitguard.errors import JitguardError
from jitguard.files import UNFINISHED, is_abandoned, read_bounded
from jitguard.inference import Network
from jitguard.model import CARD_FILE, FACTS_FILE, FORMAT, GRAPH_FILE

OPSET = 17
IR_VERSION = 8
_FACTS_LIMIT = 16 << 20
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2

Inputs = Mapping[str, np.ndarray]  # by name, in the order of the network's arguments


def to_onnx(
    network: torch.nn.Module,
    example: Inputs,
    outputs: Sequence[str],
    free_axes: Mapping[str, Mapping[int, str]],
) -> bytes:
    """The graph. `free_axes` names the axes of any length, as in {"metrics": {0: "changes"}}."""
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but its successor starts at opset 18.
        warnings.simplefilter("ignore", DeprecationWarning)
        torch.onnx.export(
            network.eval(),
            _tensors(example),
            buffer,  # type: ignore[arg-type]
            input_names=list(example),
            output_names=list(outputs),
            dynamic_axes=free_axes,
            opset_version=OPSET,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    model.ir_version = IR_VERSION
    onnx.helper.strip_doc_string(model)  # they can hold stack traces, with local paths
    onnx.checker.check_model(model)
    return model.SerializeToString()


def weights_of(graph: bytes) -> dict[str, torch.Tensor]:
    """A graph keeps each weight under its name, so no second copy is shipped for retraining."""
    stored = onnx.load_from_string(graph).graph.initializer
    return {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in stored}


def check_export(
    network: torch.nn.Module, graph: bytes, samples: Iterable[Inputs], tolerance: float = 1e-4
) -> float:
    """The largest difference between the network and its graph, run as the hook runs it."""
    exported = Network(graph, "just exported")
    gaps = []
    for sample in samples:
        with torch.no_grad():
            expected = network.eval()(*_tensors(sample))
        wanted = [expected] if isinstance(expected, torch.Tensor) else expected
        for tensor, array in zip(wanted, exported.run(**sample).values(), strict=True):
            same_shape = tensor.shape == array.shape
            gaps.append(np.abs(tensor.numpy() - array).max(initial=0) if same_shape else np.inf)
    gap = float(np.max(gaps))
    if not gap <= tolerance:
        raise JitguardError(f"the ONNX export differs from the trained network by {gap:.2g}")
    return gap


def reference_scores(probabilities: np.ndarray) -> np.ndarray:
    """What a change is ranked among where its own history is short."""
    return np.quantile(probabilities, (np.arange(reference.SIZE) + 0.5) / reference.SIZE)


def check_destination(folder: Path, root: Path | None = None) -> None:
    """Refuse a folder that no model may take. Call it before training too, to fail early.

    Links below `root`, a repository's top folder, came with the clone and are not followed.
    """
    place = Path(os.path.abspath(folder))
    for step in (place, *place.parents):
        if root and step.is_symlink() and step.parent.resolve().is_relative_to(root.resolve()):
            raise JitguardError(f"{step} is a symbolic link: name a real folder with --out")
        if step.exists() and not step.is_dir():
            raise JitguardError(f"{step} is not a folder: name another with --out")
    if place.exists() and any(place.iterdir()) and not _holds_model(place):
        raise JitguardError(f"{folder} holds files that are not a model: name another with --out")
    if Path.cwd().is_relative_to(place.resolve()):
        raise JitguardError(f"the model would replace the current folder: run from outside {place}")


def write_model(
    folder: Path, graph: bytes, facts: Mapping[str, Any], card: str, root: Path | None = None
) -> None:
    """Put a whole model in `folder`, or leave it as it was. Other files beside a model stay."""
    described = json.dumps({"format": FORMAT, **facts}, indent=1, allow_nan=False) + "\n"
    files = {GRAPH_FILE: graph, FACTS_FILE: described.encode(), CARD_FILE: card.encode()}
    _write_files(folder, files, root)


def copy_model(source: Path, folder: Path, root: Path | None = None) -> None:
    names = [name for name in (GRAPH_FILE, FACTS_FILE, CARD_FILE) if (source / name).exists()]
    _write_files(folder, {name: read_bounded(source / name, _FACTS_LIMIT) for name in names}, root)


def _write_files(folder: Path, files: Mapping[str, bytes], root: Path | None) -> None:
    check_destination(folder, root)
    folder = Path(os.path.abspath(folder)).resolve()
    for left in folder.parent.glob(f".{glob.escape(folder.name)}.*{UNFINISHED}"):
        if is_abandoned(left):
            shutil.rmtree(left, ignore_errors=True)
    draft = folder.with_name(f".{folder.name}.{os.urandom(4).hex()}{UNFINISHED}")
    try:
        draft.mkdir(parents=True)
        if folder.exists():
            shutil.copytree(folder, draft, symlinks=True, dirs_exist_ok=True)
        for name, content in files.items():
            (draft / name).unlink(missing_ok=True)  # it may be a link
            with (draft / name).open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        _take_place(draft, folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _take_place(draft: Path, folder: Path) -> None:
    if not folder.exists():
        draft.rename(folder)
    elif not _exchange(draft, folder):
        # Two steps: a kill between them leaves the earlier model whole under this name.
        earlier = draft.with_suffix(".earlier")
        try:
            folder.rename(earlier)
            draft.rename(folder)
        finally:
            if not folder.exists():
                earlier.rename(folder)
            shutil.rmtree(earlier, ignore_errors=True)


def _exchange(first: Path, second: Path) -> bool:
    """Swap two folders in one step, where the system can."""
    if sys.platform == "linux":
        with contextlib.suppress(AttributeError):  # a C library without the call
            swap = ctypes.CDLL(None).renameat2
            return swap(_AT_FDCWD, bytes(first), _AT_FDCWD, bytes(second), _RENAME_EXCHANGE) == 0
    return False


def _holds_model(folder: Path) -> bool:
    try:
        facts = json.loads(read_bounded(folder / FACTS_FILE, _FACTS_LIMIT))
    except (JitguardError, ValueError, RecursionError):
        return False
    return isinstance(facts, dict) and {"format", "kind", "inputs"} <= facts.keys()


def _tensors(inputs: Inputs) -> tuple[torch.Tensor, ...]:
    return tuple(
        torch.tensor(array, dtype=torch.float32 if array.dtype.kind == "f" else None)
        for array in inputs.values()
    )
