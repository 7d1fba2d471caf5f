"""`jitguard retrain --classes`."""

import sys
from pathlib import Path

from jitguard.classes.languages.registry import require_extra
from jitguard.commands import options
from jitguard.commands.retrain.folders import inactive, seen_from, setting
from jitguard.labels.fixes import find_fixes
from jitguard.report.plain import as_json, note, write_json
from jitguard.report.retraining import write_class_retraining
from jitguard_train.tcn.retrain import retrain


def run(fixes_files: tuple[Path, ...], seed: int, out: Path | None, output: str) -> None:
    require_extra()
    with options.pipeline() as pipeline:
        root = pipeline.repository.root
        fixes = find_fixes(pipeline.repository, pipeline.settings, fixes_files)
        folder = inactive(out or root / ".jitguard" / "classes", root)
        result = retrain(pipeline, fixes.commits, folder, seed % 2**32)
    if output == "json":
        write_json({"schema": 1, **as_json(result)}, sys.stdout)
    else:
        write_class_retraining(result, sys.stdout)
    sys.stdout.flush()
    note(fixes.summary)
    verdict = "better" if result.better else "no better"
    note(f"the model is in {seen_from(Path.cwd(), folder)}, and did {verdict} than the bundled one")
    if not result.languages:
        note("it gives no probability, for too few fixes or for not beating the lines added")
    elif result.better:
        note(f"to use it: {setting('class-model', seen_from(root, folder))}")
