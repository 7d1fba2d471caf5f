"""The hooks for a rebase, and for a merge that git finishes itself. Neither runs pre-commit.

They print findings and stakes or nothing, and load no model.
"""

import os
from typing import TYPE_CHECKING

from jitguard.api import Repo
from jitguard.assess.pipeline import Pipeline
from jitguard.budget import Budget, OutOfTimeError
from jitguard.git.change import Change, Skipped
from jitguard.git.merges import Replay
from jitguard.hooks.rewritten import Rebase, altered, finished_rebase
from jitguard.hooks.scripts import BEFORE_MERGE, own_command
from jitguard.report.plain import note
from jitguard.settings import Options

if TYPE_CHECKING:
    from jitguard.hooks.losses import ResolutionReport

_SECONDS_TO_ANSWER = 0.3  # reading stops this long before the time is up
_MERGED = "GITHEAD_"  # git sets it for each commit being merged, before there is a MERGE_HEAD


def check_resolutions(stage: str, options: Options, budget: Budget, stop_status: int) -> int:
    """The exit status. A rebase is over by now, so only a merge can be stopped."""
    is_merge = stage == BEFORE_MERGE

    def check() -> "ResolutionReport | None":
        with Repo(options).pipeline(budget.less(_SECONDS_TO_ANSWER)) as pipeline:
            changes, old_tip = _merge(pipeline) if is_merge else _rebase(pipeline)
            changes = [each for each in changes if isinstance(each, Skipped) or each.files]
            if not changes:
                return None
            from jitguard.hooks.losses import ResolutionReport  # it loads numpy

            return ResolutionReport(pipeline, changes, old_tip)

    try:
        losses = budget.wait_for(check)
    except OutOfTimeError:
        note(f"not checked: that would take over 3 s. Then run: {own_command()} score ORIG_HEAD..")
        return 0
    return stop_status if losses and losses.tell(is_merge) else 0


def _merge(pipeline: Pipeline) -> tuple[list[Change | Skipped], str]:
    head = pipeline.repository.head
    merged = [name.removeprefix(_MERGED).lower() for name in os.environ if name.startswith(_MERGED)]
    if not (head and merged):
        return [], ""
    return [pipeline.reader.staged_resolution([head, *merged])], head


def _rebase(pipeline: Pipeline) -> tuple[list[Change | Skipped], str]:
    """Each altered commit as any other is read, and then against git's own replay of it."""
    if not (rebase := finished_rebase(pipeline.repository)):
        return [], ""
    reader, found = pipeline.reader, list(altered(rebase, pipeline.repository, pipeline.budget))
    if not found or _ends_as_a_merge_would(rebase, pipeline):
        return [], ""
    replays = [each for each in found if isinstance(each, Replay)]
    unread = [each for each in found if isinstance(each, Skipped)]
    made = reader.commits([each.commit for each in replays if each.commit != each.onto])
    resolutions = filter(_may_resolve_conflict, map(reader.resolution_of_replay, replays))
    return [*made, *resolutions, *unread], rebase.old_tip


def _ends_as_a_merge_would(rebase: Rebase, pipeline: Pipeline) -> bool:
    """Then it lost nothing, whatever a reordering or a fixup did to the commits on the way."""
    merged = pipeline.reader.merger.own_merge([rebase.onto, rebase.old_tip])
    return merged == pipeline.repository.text("rev-parse", "HEAD^{tree}")


def _may_resolve_conflict(resolution: Change | Skipped) -> bool:
    """Where git had no conflict, the person stopped to rework the commit."""
    return isinstance(resolution, Skipped) or any(f.resolves_conflict for f in resolution.files)
