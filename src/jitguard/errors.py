"""The one kind of error that users see."""

import contextlib
import json
import shlex
import sys
from collections.abc import Iterator


class JitguardError(Exception):
    """Its message is one line that names the cause."""


@contextlib.contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Around imports: if one of the extra's packages is absent, say how to install them."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").startswith("jitguard"):
            raise
        package = f"jitguard[{extra}]{_origin()}"
        install = shlex.join([sys.executable, "-m", "pip", "install", package])
        raise JitguardError(f"this needs the '{extra}' extra: {install}") from error


def _origin() -> str:
    """Where this copy came from, so that pip takes no namesake from an index."""
    from importlib import metadata

    record = json.loads(metadata.distribution("jitguard").read_text("direct_url.json") or "{}")
    if "vcs_info" in record:
        return f" @ git+{record['url']}@{record['vcs_info']['commit_id']}"
    return f" @ {record['url']}" if record else ""
