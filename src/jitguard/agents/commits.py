"""Which commits the agent made, as against those that a pull or another branch brought.

HEAD's reflog belongs to one worktree, and says how each commit came. A commit is then known by its
author's date, address and subject, which a rebase keeps.
"""

from typing import NamedTuple

from jitguard.git.repository import Repository

_MOST_MOVES = 500  # of HEAD, since the mark
_MOST_RUNS = 5
_MOST_REOPENED = 3
# As the reflog's messages start.
_AMENDING = ("commit (amend)", "rebase (reword)", "rebase (squash)", "rebase (fixup)")
_MAKING = ("commit", "revert", *_AMENDING)
_REOPENING = ("reset", *_AMENDING)
_MARK = "%H %gd %gs"
_IDENTITY = "%at %ae %s"


class Run(NamedTuple):
    """Commits of the agent's in a row, or one merge that it resolved."""

    parents: list[str]  # of the first
    tip: str
    message: str


class Commits(NamedTuple):
    runs: list[Run]  # the agent's that are among HEAD's ancestors, newest first
    reopened: list[str]  # others' that it amended or reset, so that their work looks like its own


def reflog_mark(repository: Repository) -> str:
    """The newest entry, from which `commits_since` can count. Empty without a reflog."""
    return "".join(mark for [mark] in _log(repository, [_MARK], "-g", "-1"))


def commits_since(repository: Repository, mark: str) -> Commits:
    moves = _log(repository, [_MARK, "%H", "%gs", _IDENTITY, "%ct"], "-g", f"-{_MOST_MOVES}")
    made: dict[str, int] = {}
    reopened: dict[str, None] = {}
    last_of_others = ""  # where HEAD was, unless at a commit of the agent's
    for move, commit, action, identity, time in reversed(moves):
        if last_of_others and action.startswith(_REOPENING):
            reopened[last_of_others] = None
        if action.startswith(_MAKING):
            made[identity] = int(time)
        if move == mark:  # all so far was before the agent's turn
            made, reopened = {}, {}
        last_of_others = "" if identity in made else commit
    return Commits(_runs_of(repository, made), [*reopened][-_MOST_REOPENED:])


def _runs_of(repository: Repository, made: dict[str, int]) -> list[Run]:
    """`made` has the time at which each identity was committed."""
    if not made:
        return []
    since = f"--max-age={min(made.values())}"
    recent = _log(repository, ["%H", "%P", _IDENTITY, "%B"], "--topo-order", since)
    runs: list[Run] = []
    for commit, listed, identity, message in recent:
        parents = listed.split()
        if identity not in made or not parents:
            continue
        if runs and runs[-1].parents == [commit] and len(parents) == 1:
            runs[-1] = Run(parents, runs[-1].tip, f"{message}\n{runs[-1].message}")
        else:
            runs.append(Run(parents, commit, message))
    return runs[:_MOST_RUNS]


def _log(repository: Repository, fields: list[str], *options: str) -> list[list[str]]:
    form = ("-z", "--no-show-signature", "--date=unix", f"--format={'%x00'.join(fields)}")
    values = (repository.attempt("log", *form, *options, "HEAD", "--") or "").split("\0")[:-1]
    return [values[start : start + len(fields)] for start in range(0, len(values), len(fields))]
