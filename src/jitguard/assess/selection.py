"""Which changes to assess: what is not yet committed, some commits, or a branch as one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from jitguard.budget import Budget
from jitguard.errors import JitguardError
from jitguard.git import revisions
from jitguard.git.change import MERGE, Change, Skipped
from jitguard.git.pathspecs import holds_any, touching
from jitguard.source.reader import ChangeReader
from jitguard.source.unreadable import IN_CONFLICT, unmerged_paths

MOST_PATHS = 20_000  # of one change in a hook; a rename has two
_SECONDS_FOR_THE_REST = 1.2  # of a hook, which merges may not use up
_TOO_MANY = f"over {MOST_PATHS:,} files, which only `jitguard score` has time for"
_NO_TIME = "a merge, whose resolution only `jitguard score` has time for"
_SCREENED_AT_ONCE = 500  # commits, for clean merges
_PULL_REQUEST = re.compile(r"\AMerge pull request (#\d+) from \S+\s+(.+)")  # and its title


class Request(NamedTuple):
    """The arguments of `jitguard score`."""

    revisions: Sequence[str] = ()
    everything: bool = False
    squash: bool = False
    first_parent: bool = False
    worktree: bool = False
    message: str | None = None
    paths: Sequence[str] = ()  # from the repository's root

    @property
    def names_commits(self) -> bool:
        return bool(self.revisions) or self.everything

    @property
    def why_empty(self) -> str:
        if self.paths:
            return f"no change here touches {' or '.join(self.paths)}"
        if self.names_commits:
            return "no commits to score"
        return "nothing has changed since the last commit" if self.worktree else "nothing is staged"

    def check(self) -> None:
        if self.everything and (self.revisions or self.squash):
            raise JitguardError("--all takes no revisions and no --squash")
        if self.squash and len(self.revisions) != 1:
            raise JitguardError("--squash takes one range, such as main..HEAD")
        if self.first_parent and (self.squash or not self.names_commits):
            raise JitguardError("--first-parent takes a range, such as v1..v2, and no --squash")
        if self.worktree and self.names_commits:
            raise JitguardError("--worktree takes no revisions: it is what is not yet committed")
        if self.message is not None and self.names_commits:
            raise JitguardError("-m is for the staged change: commits have their own messages")


class Selection(NamedTuple):
    changes: Iterable[Change | Skipped]
    size: int
    tips: Sequence[str] = ()  # each change's parent is among these or their ancestors, or HEAD's
    branch: str | None = None  # to rank among, in place of HEAD's commits
    steps: Sequence[str] = ()  # where `changes` is a range: what `changes_in` reads it from


def uncommitted(
    reader: ChangeReader, request: Request, unstaged: dict[str, str], budget: Budget
) -> Selection:
    """`unstaged` has the work tree's files that could not be staged, and why."""
    merging = reader.parents_being_merged()
    if budget.is_hook and not merging and reader.have_more_files_than(MOST_PATHS, None)[0]:
        return Selection([Skipped(None, _TOO_MANY)], 1)
    change = reader.staged(request.message)
    if not budget.is_hook and not request.worktree:  # git runs no hook while there are conflicts
        unstaged = dict.fromkeys(sorted(unmerged_paths(reader.repository)), IN_CONFLICT)
    if unstaged and not isinstance(change, Skipped):
        change = reader.with_unstaged(change, unstaged, request.message)
    if isinstance(change, Change):
        change.in_worktree = request.worktree
        if change.parent and (tip := reader.tip_being_squashed()):
            change.squashed, merging = tip, [change.parent, tip]
    if change is None or (isinstance(change, Change) and not holds_any(change, request.paths)):
        return Selection([], 0)
    return Selection([change], 1, merging)


def committed(reader: ChangeReader, request: Request) -> Selection:
    repository = reader.repository
    if request.squash:
        return _squashed(reader, request)
    options = ["--first-parent"] if request.first_parent else []
    if request.everything:
        tips = repository.tips
        commits = revisions.list_commits(repository, tips, *options)
    else:
        tips = commits = revisions.expand(repository, request.revisions, *options)
    steps, branch = commits, None
    if request.first_parent and commits:
        parents, branch = revisions.parents_of(repository, commits), commits[0]
        steps = [f"{each} {parents[each][0]}" if parents[each][1:] else each for each in commits]
    steps = _touching(reader, steps, request.paths)
    return Selection(changes_in(reader, steps), len(steps), tips, branch, steps)


def changes_in(reader: ChangeReader, steps: Sequence[str]) -> Iterator[Change | Skipped]:
    """A step is a commit, or "MERGE BASE" for a merge that stands for its branch."""
    clean, screened = set[str](), 0
    for number, (step, change) in enumerate(zip(steps, reader.commits(steps), strict=True)):
        commit, _, base = step.partition(" ")
        if base and isinstance(change, Change):
            own = _PULL_REQUEST.sub(r"\2 (\1)", change.message or "")
            change.message = f"{own}\n\n{revisions.branch_message(reader.repository, base, commit)}"
            change.merges_inside = _merges_inside(reader, step)
        elif change == Skipped(commit, MERGE):
            if number >= screened:
                screened = number + _SCREENED_AT_ONCE
                clean = reader.merger.clean_among(steps[number:screened])
            if commit not in clean:
                change = reader.resolution_of(commit)
        yield change


def pushed(reader: ChangeReader, commits: Sequence[str], budget: Budget) -> Selection:
    """In a hook. A merge stands for how it was resolved."""
    too_many = reader.have_more_files_than(MOST_PATHS, commits)
    giants = [commit for commit, is_giant in zip(commits, too_many, strict=True) if is_giant]
    changes = list(reader.commits([each for each in commits if each not in giants], budget))
    for_merges = budget.less(_SECONDS_FOR_THE_REST)
    for number, change in enumerate(changes):
        if isinstance(change, Skipped) and change.reason == MERGE and change.commit:
            late = Skipped(change.commit, _NO_TIME)
            changes[number] = late if for_merges.is_spent else reader.resolution_of(change.commit)
    changes += [Skipped(commit, _TOO_MANY) for commit in giants]
    return Selection(changes, len(commits), commits)


def _squashed(reader: ChangeReader, request: Request) -> Selection:
    repository = reader.repository
    target, base, tip = revisions.branch_of(repository, request.revisions[0])
    steps = [] if base == tip else _touching(reader, [f"{tip} {base}"], request.paths)
    changes, tips = list(reader.commits(steps)), [base]
    for step, change in zip(steps, changes, strict=True):
        if isinstance(change, Change):
            change.message = revisions.branch_message(repository, base, tip)
            change.merges_inside = _merges_inside(reader, step)
            tips += change.merges_inside
    return Selection(changes, len(changes), tips, target)


def _resolved_by_hand(reader: ChangeReader, merges: list[str]) -> list[str]:
    clean = reader.merger.clean_among(merges)
    return [merge for merge in merges if merge not in clean]


def _merges_inside(reader: ChangeReader, branch: str) -> list[str]:
    """For the step "TIP BASE", those that were resolved by hand."""
    tip, base = branch.split()
    merges = revisions.list_commits(reader.repository, [f"{base}..{tip}"], "--merges")
    return _resolved_by_hand(reader, merges)


def _touching(reader: ChangeReader, steps: Sequence[str], paths: Sequence[str]) -> list[str]:
    """A step touches the paths by its own diff, or by how a merge in it was resolved."""
    kept = set(touching(reader.repository, steps, paths))

    def loses_there(merge: str) -> bool:
        resolution = reader.resolution_of(merge)
        return isinstance(resolution, Skipped) or holds_any(resolution, paths)

    if commits := [step for step in steps if step not in kept and " " not in step]:
        merges = revisions.list_commits(reader.repository, commits, "--merges", "--no-walk")
        kept.update(filter(loses_there, _resolved_by_hand(reader, merges)))
    branches = [step for step in steps if step not in kept and " " in step]
    kept.update(step for step in branches if any(map(loses_there, _merges_inside(reader, step))))
    return [step for step in steps if step in kept]
