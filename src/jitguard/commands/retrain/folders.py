"""Where a retrained model may go, and how to use it from there."""

import json
import os
import shlex
from pathlib import Path

from jitguard import settings
from jitguard.errors import JitguardError
from jitguard.files import Folder
from jitguard.report.plain import note


def inactive(folder: Path, root: Path) -> Path:
    """Only an adoption may replace a model in use: it compares first, and keeps the old one."""
    chosen = settings.load_settings(Folder(root))
    in_use = {chosen.model, chosen.class_model} - set(settings.BUNDLED_MODELS)
    if os.path.realpath(folder) in [os.path.realpath(root / name) for name in in_use]:
        raise JitguardError(f"the model in {folder} is in use: name another folder with --out")
    return folder


def say_how_to_use(folder: Path, root: Path) -> None:
    here = seen_from(Path.cwd(), folder)
    note(f"the model is in {here}, and is not active yet")
    note(f"to try it: {shlex.join(['jitguard', 'score', '--model', here, 'HEAD'])}")
    note(f"to keep it: {setting('model', seen_from(root, folder))}")


def say_how_to_compare(folder: Path, why_not_to_use: str) -> None:
    here = seen_from(Path.cwd(), folder)
    note(f"the model is in {here}, and is not active: {why_not_to_use}")
    note(f"to see how it does here: {shlex.join(['jitguard', 'backtest', '--model', here])}")


def setting(key: str, value: str) -> str:
    return f"{key} = {json.dumps(value, ensure_ascii=False)} in {settings.FILE_NAME}"


def seen_from(base: Path, folder: Path) -> str:
    folder = folder.resolve()
    if not folder.is_relative_to(base):
        return folder.as_posix()
    relative = folder.relative_to(base).as_posix()
    return relative if "/" in relative else f"./{relative}"  # a bare name may be a bundled model's
