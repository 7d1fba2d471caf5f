"""The one module that knows onnxruntime."""

import contextlib
import io
import re

import numpy as np
import onnxruntime

from jitguard.errors import JitguardError

_FATAL = 4  # onnxruntime logs nothing milder
# A place in onnxruntime's C++ code, and the signature of the function there.
_SIGNATURE = r"\S+\.(?:cc|h):\d+ [^(]*\(.*?\)(?: const)? (?:\[with .*?\] )?"
_PACKAGES = {
    "cuda": "'onnxruntime-gpu[cuda,cudnn]'",
    "tensorrt": "onnxruntime-gpu",
    "openvino": "onnxruntime-openvino",
    "dml": "onnxruntime-directml",
    "qnn": "onnxruntime-qnn",
}


class Network:
    """One of jitguard's own graphs, ready to run. It must never get a file from a repository."""

    def __init__(self, graph: bytes, name: str, provider: str = "cpu") -> None:
        self._name = name
        self.provider = _available_provider(provider)
        try:
            self._session = onnxruntime.InferenceSession(
                graph, _session_options(), [_prepared(self.provider)], enable_fallback=False
            )
            self._outputs = [output.name for output in self._session.get_outputs()]
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise JitguardError(f"cannot load the model {name}: {_cause(error)}") from error
        if self._session.get_providers()[0] != self.provider:
            raise JitguardError(f"{self.provider} did not start: check its driver and libraries")
        self._run_options = onnxruntime.RunOptions()
        self._run_options.log_severity_level = _FATAL

    def run(self, **inputs: np.ndarray) -> dict[str, np.ndarray]:
        """Every output, by name. Floats go in as float32."""
        feed = {
            name: array.astype(np.float32, copy=False) if array.dtype.kind == "f" else array
            for name, array in inputs.items()
        }
        try:
            outputs = self._session.run(self._outputs, feed, self._run_options)
            finite = all(np.isfinite(output).all() for output in outputs)
        except Exception as error:
            raise JitguardError(f"the model {self._name} failed: {_cause(error)}") from error
        if not finite:
            raise JitguardError(f"the model {self._name} is damaged: it gave no finite number")
        return dict(zip(self._outputs, outputs, strict=True))


def _session_options() -> "onnxruntime.SessionOptions":
    options = onnxruntime.SessionOptions()
    # Optimising costs more at the start than it saves, and would move the last digit.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = _FATAL
    return options


def _prepared(provider: str) -> tuple[str, dict[str, str]]:
    """The provider, and its options."""
    if provider != "CPUExecutionProvider":
        onnxruntime.set_default_logger_severity(_FATAL)  # a provider starts outside any session
    if provider != "CUDAExecutionProvider":
        return provider, {}
    with contextlib.redirect_stdout(io.StringIO()):  # it would print among the results
        onnxruntime.preload_dlls()  # finds the CUDA libraries that pip installs
    return provider, {"use_tf32": "0"}  # those coarser numbers would change the scores


def _available_provider(wanted: str) -> str:
    def short(name: str) -> str:
        return name.lower().removesuffix("executionprovider")

    available: dict[str, str] = {
        short(name): name for name in onnxruntime.get_available_providers()
    }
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
