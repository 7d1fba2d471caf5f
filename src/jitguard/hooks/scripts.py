"""Where git's hook scripts are, and how a script or a person calls this jitguard."""

import os
import shlex
import shutil
import sys
from pathlib import Path

from jitguard.git.repository import Repository

STAGES = ("pre-commit", "pre-push")
# These come with pre-commit, for the commits that git makes without running it.
BEFORE_MERGE, AFTER_REBASE = COMPANIONS = ("pre-merge-commit", "post-rewrite")
HOOK_IDS = {  # in .pre-commit-hooks.yaml
    "pre-commit": "jitguard",
    "pre-push": "jitguard-push",
    BEFORE_MERGE: "jitguard-merge",
    AFTER_REBASE: "jitguard-rebase",
}
# Python itself exits with 1 when it is broken, and that must not stop a commit.
STOP_STATUS = 42


def own_command() -> str:
    """What starts this jitguard in the user's shell."""
    script = shutil.which("jitguard", path=Path(sys.executable).parent)
    if script is None:
        return shlex.join([Path(sys.executable).as_posix(), "-P", "-m", "jitguard"])
    # pre-commit puts its own environment on the PATH, but only while a hook runs.
    on_path = None if "PRE_COMMIT" in os.environ else shutil.which("jitguard")
    if on_path and os.path.samefile(on_path, script):
        return "jitguard"
    return shlex.quote(Path(script).as_posix())


def hook_path(repository: Repository, stage: str) -> Path:
    return Path(repository.path("--git-path", "hooks"), stage)
