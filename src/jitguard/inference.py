"""The one module that knows onnxruntime. A repository's model is untrusted, so runs are bounded."""

import contextlib
import io
import re
import threading
import time
import weakref
from functools import cache

import numpy as np
import onnxruntime

from jitguard.errors import JitguardError

_MEMORY_LIMIT = 512 << 20
_SECONDS_LIMIT = 10
_SIGNATURE = r"\S+\.(?:cc|h):\d+ [^(]*\(.*?\)(?: const)? (?:\[with .*?\] )?"
_PACKAGES = {
    "cuda": "'onnxruntime-gpu[cuda,cudnn]'",
    "tensorrt": "onnxruntime-gpu",
    "openvino": "onnxruntime-openvino",
    "dml": "onnxruntime-directml",
    "qnn": "onnxruntime-qnn",
}


class Network:
    """An ONNX graph, ready to run."""

    def __init__(self, graph: bytes, name: str, provider: str = "cpu") -> None:
        self._name = name
        self.provider = _available_provider(provider)
        try:
            self._session = onnxruntime.InferenceSession(
                graph, _session_options(), [_prepared(self.provider)], enable_fallback=False
            )
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise JitguardError(f"cannot load the model {name}: {_cause(error)}") from error
        if self._session.get_providers()[0] != self.provider:
            raise JitguardError(f"{self.provider} did not start: check its driver and libraries")
        self._outputs = [output.name for output in self._session.get_outputs()]
        self._run_options = onnxruntime.RunOptions()
        self._run_options.log_severity_level = 4
        self._started: float | None = None
        threading.Thread(target=_watch, args=(weakref.ref(self),), daemon=True).start()

    def run(self, **inputs: np.ndarray) -> dict[str, np.ndarray]:
        """Every output, by name. Floats go in as float32."""
        feed = {
            name: array.astype(np.float32, copy=False) if array.dtype.kind == "f" else array
            for name, array in inputs.items()
        }
        self._started = time.monotonic()
        try:
            outputs = self._session.run(self._outputs, feed, self._run_options)
            finite = all(np.isfinite(output).all() for output in outputs)
        except Exception as error:
            raise JitguardError(f"the model {self._name} failed: {_cause(error)}") from error
        finally:
            self._started = None
        if not finite:
            raise JitguardError(f"the model {self._name} is damaged: it gave no finite number")
        return dict(zip(self._outputs, outputs, strict=True))

    def _stop_if_overdue(self) -> None:
        started = self._started
        if started is not None and time.monotonic() - started > _SECONDS_LIMIT:
            self._run_options.terminate = True


def _watch(reference: "weakref.ref[Network]") -> None:
    while network := reference():
        network._stop_if_overdue()
        del network
        time.sleep(1)


@cache
def _session_options() -> "onnxruntime.SessionOptions":
    onnxruntime.set_default_logger_severity(4)
    memory = onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    )
    arena = onnxruntime.OrtArenaCfg({"max_mem": _MEMORY_LIMIT})
    onnxruntime.create_and_register_allocator(memory, arena)
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.use_env_allocators", "1")
    # Optimising would run parts of the graph at load time, outside the limits.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    return options


def _prepared(provider: str) -> tuple[str, dict[str, str]]:
    """The provider, and its options."""
    if provider != "CUDAExecutionProvider":
        return provider, {}
    with contextlib.redirect_stdout(io.StringIO()):  # it would print among the results
        onnxruntime.preload_dlls()  # finds the CUDA libraries that pip installs
    return provider, {"use_tf32": "0"}  # those coarser numbers would change the scores


def _available_provider(wanted: str) -> str:
    def short(name: str) -> str:
        return name.lower().removesuffix("executionprovider")

    available = {short(name): name for name in onnxruntime.get_available_providers()}
    if short(wanted) in available:
        return available[short(wanted)]
    if short(wanted) not in map(short, onnxruntime.get_all_providers()):
        raise JitguardError(f"unknown provider '{wanted}'; available here: {', '.join(available)}")
    package = _PACKAGES.get(short(wanted))
    remedy = (
        f"in an environment of its own, run `pip uninstall onnxruntime` and `pip install {package}`"
        if package
        else "install a build of onnxruntime that has it (see onnxruntime.ai)"
    )
    raise JitguardError(f"the provider '{wanted}' is not available: {remedy}")


def _cause(error: Exception) -> str:
    """Onnxruntime wraps it in status codes, C++ signatures and details of the machine."""
    line = re.sub(_SIGNATURE, "", str(error).strip().partition("\n")[0])
    return line.rpartition(" : ")[2].partition(" ; ")[0][:200]
