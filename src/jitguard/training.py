"""The one point at which the runtime reaches the training code."""

import importlib
import json
import shlex
import sys
from importlib import metadata
from types import ModuleType

from jitguard.errors import JitguardError


def load(module: str, extra: str | None = None) -> ModuleType:
    """A module of `train/`. If the extra that it needs is absent, say how to install it."""
    try:
        return importlib.import_module(f"jitguard_train.{module}")
    except ModuleNotFoundError as error:
        if extra is None or (error.name or "").startswith("jitguard"):
            raise
        raise missing_extra(extra) from error


def missing_extra(extra: str) -> JitguardError:
    install = shlex.join([sys.executable, "-m", "pip", "install", f"jitguard[{extra}]{_origin()}"])
    return JitguardError(f"this needs the '{extra}' extra: {install}")


def _origin() -> str:
    """Where this copy came from, so that pip takes no namesake from an index."""
    record = json.loads(metadata.distribution("jitguard").read_text("direct_url.json") or "{}")
    if "vcs_info" in record:
        return f" @ git+{record['url']}@{record['vcs_info']['commit_id']}"
    return f" @ {record['url']}" if record else ""
