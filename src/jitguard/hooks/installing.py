"""Writes and removes jitguard's own hook scripts, and never touches another."""

import os
import shlex
import sys
from pathlib import Path

from jitguard.errors import JitguardError
from jitguard.files import replacing
from jitguard.git.repository import Repository
from jitguard.hooks.other_hooks import how_to_join, manager_of, manager_of_folder, recipe_for
from jitguard.hooks.scripts import AFTER_REBASE, STOP_STATUS, hook_path, own_command

# Installed hooks are recognised by this exact text, so a change needs an upgrade step.
_SCRIPT = """#!/bin/sh
# Written by `jitguard install`; `jitguard uninstall` removes it.
python={python}
{guard}if [ ! -x "$python" ]; then
    echo "jitguard: not scored: $python is gone; install jitguard again, or delete $0" >&2
    exit 0
fi
"$python" -P -m jitguard hook --stop-status {stop} {stage} -- "$@" >&2
[ $? -ne {stop} ]
"""
_IS_AMEND = '[ "$1" = amend ]'  # of which pre-commit has spoken already


def install_hooks(repository: Repository, stages: list[str]) -> list[Path]:
    """All of them or none."""
    paths = [hook_path(repository, stage) for stage in stages]
    for path in paths:
        if not is_ours(path):
            _refuse_if_taken(repository, path)
    python = shlex.quote(Path(sys.executable).as_posix())
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(os.fsencode(_script(path.name, python)))
            os.chmod(file.name, 0o755)
    return paths


def _refuse_if_taken(repository: Repository, path: Path) -> None:
    if path.parent.exists() and not path.parent.is_dir():
        raise JitguardError(f"git runs no hooks, as {path.parent} is no folder: see core.hooksPath")
    stage, exists = path.name, os.path.lexists(path)
    manager = manager_of(path)
    if not manager and not exists and repository.attempt("config", "core.hooksPath"):
        manager = manager_of_folder(path.parent)
    if manager:
        raise JitguardError(
            f"{path} belongs to {manager}, so nothing was installed. {recipe_for(manager, stage)}"
        )
    if exists:
        advice = how_to_join(path, _shell_line(stage))
        raise JitguardError(f"{path} is not as jitguard writes it, so it stays. {advice}")


def _shell_line(stage: str) -> str:
    run = f"{own_command()} hook {stage} --stop-status {STOP_STATUS}"
    gate = f"|| [ $? -ne {STOP_STATUS} ] || exit 1"
    if stage == AFTER_REBASE:
        return f"{_IS_AMEND} || {run} || true"
    if stage != "pre-push":
        return f"{run} {gate}"
    # The rest of the hook needs git's list of refs too.
    return f'refs=$(mktemp); cat >"$refs"; exec <"$refs" 3<"$refs"; rm "$refs"; {run} <&3 {gate}'


def _script(stage: str, python: str) -> str:
    guard = f"{_IS_AMEND} && exit 0\n" if stage == AFTER_REBASE else ""
    return _SCRIPT.format(python=python, guard=guard, stage=stage, stop=STOP_STATUS)


def is_ours(path: Path) -> bool:
    """Only if nobody has added to it: their lines would be lost."""
    if not path.is_file():
        return False
    content = os.fsdecode(path.read_bytes())
    python = content.partition("\npython=")[2].partition("\n")[0]
    return content == _script(path.name, python)
