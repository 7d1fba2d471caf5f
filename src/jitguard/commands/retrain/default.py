"""`jitguard retrain`: fits the default model to this repository."""

import sys
from pathlib import Path

from jitguard import settings, training
from jitguard.commands.retrain.folders import inactive, say_how_to_use, setting
from jitguard.commands.start import open_repository
from jitguard.report import terminal
from jitguard.report.plain import note, print_json
from jitguard.report.retraining import print_comparison


def run(fixes_file: Path | None, seed: int, out: Path | None, output: str) -> None:
    reader = open_repository()
    root, old = reader.repository.root, reader.settings.model
    fixes = training.load("labels").find_fixes(reader.repository, reader.settings, fixes_file)
    adoption = training.load("adoption", "train")
    folder = inactive(out, root) if out else root / adoption.FOLDER
    training.load("export", "train").check_destination(folder, root)
    note(fixes.summary)
    result = training.load("default.retrain", "train").retrain(reader, fixes, seed, terminal.track)
    adopted = result.document["better"] and out is None
    if adopted:
        old = adoption.make_room(root, old)
    if adopted or out:
        result.save(folder, root)
    if adopted:
        adoption.name_in_settings(root, "model", adoption.FOLDER)
    if output == "json":
        print_json(result.document | {"adopted": adopted})
    else:
        print_comparison(result.document)
    sys.stdout.flush()
    if out:
        say_how_to_use(folder, root)
    elif adopted:
        note(f"the new model has the better AUC, and is now active in {adoption.FOLDER}")
        note(f"to share it: git add {adoption.FOLDER} {settings.FILE_NAME}")
        note(f"to go back: {setting('model', old)}")
    else:
        note(f"the new model has no better AUC, so '{old}' stays active and nothing was written")
