"""`jitguard retrain`: fits the default model to this repository."""

import shlex
import sys
from pathlib import Path

from jitguard import settings
from jitguard.commands import options
from jitguard.commands.retrain.folders import inactive, say_how_to_compare, say_how_to_use, setting
from jitguard.labels.fixes import find_fixes
from jitguard.report.plain import as_json, note, write_json
from jitguard.report.retraining import write_retraining
from jitguard_train import adoption
from jitguard_train.default.retrain import Retrained, retrain
from jitguard_train.model_folder import FOLDER, check_destination


def run(fixes_files: tuple[Path, ...], seed: int, out: Path | None, output: str) -> None:
    with options.pipeline() as pipeline:
        root, old = pipeline.repository.root, pipeline.settings.model
        fixes = find_fixes(pipeline.repository, pipeline.settings, fixes_files)
        if out:
            check_destination(inactive(out, root), root)
        else:
            adoption.check_room(root, pipeline.settings)
        note(fixes.summary)
        retrained = retrain(pipeline, fixes, seed % 2**64)

    adopted = False
    advice: list[str] = []
    if out:
        retrained.save(out, root)
    elif retrained.result.better:
        adopted, advice = _adopt(retrained, root, old)
    else:
        advice = _why_not_adopted(retrained, old)

    if output == "json":
        write_json({"schema": 1, **as_json(retrained.result), "adopted": adopted}, sys.stdout)
    else:
        write_retraining(retrained.result, sys.stdout)
    sys.stdout.flush()
    if retrained.trouble:
        note(f"compared with the default model, as '{old}' is unusable ({retrained.trouble})")
    for line in advice:
        note(line)
    if out and retrained.result.better:
        say_how_to_use(out, root)
    elif out:
        say_how_to_compare(out, "it is not clearly better than the old one")


def _why_not_adopted(retrained: Retrained, old: str) -> list[str]:
    if retrained.trouble:
        return [
            "the new model is not clearly better than the default one, so nothing was written",
            f"to use the default one: {setting('model', 'default')}",
        ]
    return [f"the new model is not clearly better, so '{old}' stays active and nothing was written"]


def _adopt(retrained: Retrained, root: Path, old: str) -> tuple[bool, list[str]]:
    """Whether the settings now name the adopted model, and what to tell the user."""
    way_back = adoption.make_room(root, old)
    retrained.save(root / FOLDER, root)
    if file := adoption.settings_file(root):
        adoption.name_in_settings(file, "model", FOLDER)
    elif not adoption.is_same(root, old, FOLDER):
        return False, [
            f"the new model has a clearly higher AUC, and is in {FOLDER}, but is not active yet",
            f"{settings.FILE_NAME} is a link to no file of this repository, so it was left alone",
            f"to use the model: {setting('model', FOLDER)}",
        ]
    changed = [FOLDER, file.relative_to(root).as_posix()] if file else [FOLDER]
    return True, [
        f"the new model has a clearly higher AUC, and is now active in {FOLDER}",
        f"to share it: {shlex.join(['git', 'add', *changed])}",
        f"to go back: {setting('model', 'default' if retrained.trouble else way_back)}",
    ]
