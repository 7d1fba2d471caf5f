"""`jitguard hook --agent NAME EVENT`. Where no file has changed, it loads no numpy or click."""

import contextlib
import json
import os
import sqlite3
import sys
from collections.abc import Iterator
from pathlib import Path

from jitguard.agents.clients import CLIENTS, Moment, Reply
from jitguard.agents.commits import commits_since, reflog_mark
from jitguard.agents.conversation import Conversation
from jitguard.budget import Budget, OutOfTimeError
from jitguard.git.process import as_argument
from jitguard.git.repository import Repository
from jitguard.git.worktree import status_of
from jitguard.report.conversation import GAP, HOLD, Remark
from jitguard.report.plain import describe_error
from jitguard.store.folders import folder_of, prepare
from jitguard.store.version import digest

TIME_LIMIT = 5.0  # seconds
_SECONDS_TO_ANSWER = 0.5  # a look ends this long before the limit
_LONGEST_WAIT = 60  # for the lock; the time limit ends it sooner
_MOST_CONVERSATIONS = 20  # that are remembered for one worktree
_NO_REFLOG = "the agent's commits, as git keeps no reflog here"


def answer(arguments: list[str]) -> None:
    """Reads the event from stdin. Whatever goes wrong, the agent goes on and hears nothing."""
    with contextlib.suppress(Exception):
        name, event = arguments
        client, budget = CLIENTS[name], Budget(TIME_LIMIT)
        reply = budget.wait_for(lambda: _reply_to_input(client.events[event], budget))
        if any(reply):
            print(client.output(event, reply), flush=True)


def _reply_to_input(moment: Moment, budget: Budget) -> Reply:
    with open(sys.stdin.fileno(), "rb", closefd=False) as stdin:
        given = json.load(stdin)
    session = given.get("session_id") or given["sessionId"]
    if moment is Moment.PROMPT and HOLD in given.get("prompt", ""):
        moment = Moment.RESUMED
    was_held = bool(given.get("stop_hook_active"))
    return reply_to(moment, Path(given["cwd"]), session, was_held, budget.less(_SECONDS_TO_ANSWER))


def reply_to(moment: Moment, folder: Path, session: str, was_held: bool, budget: Budget) -> Reply:
    """Nothing is said unless it was saved that it is said, or it could be said for ever."""
    with contextlib.closing(Repository(folder)) as repository, _one_at_a_time(repository):
        table, worktree = repository.store.table("conversations"), str(repository.git_dir)
        others = {key: Conversation(**each) for key, each in (table.get(worktree) or {}).items()}
        conversation = others.pop(session, None) or Conversation()
        if moment is Moment.RESUMED and not conversation.is_held:  # the user quotes our words
            moment = Moment.PROMPT
        conversation.notice(moment)
        _follow(conversation, moment, repository, budget)
        if not conversation.failure:
            conversation.take_stock(others.values())
        reply = Reply()
        if moment is Moment.TOOL:
            reply = conversation.after_tool()
        elif moment is Moment.END:
            reply = conversation.at_end(was_held)
        latest = [*others.items(), (session, conversation)][-_MOST_CONVERSATIONS:]
        table.put(worktree, {key: vars(each) for key, each in latest})
        repository.store.save()
        return Reply() if repository.store.is_failing else reply


def _follow(
    conversation: Conversation, moment: Moment, repository: Repository, budget: Budget
) -> None:
    """Bring what stands up to date, if anything has changed."""
    is_new, status = not conversation.fingerprint, status_of(repository)
    is_stale = bool(conversation.failure) and moment is not Moment.TOOL
    if is_new or (moment is Moment.PROMPT and not conversation.open_findings):
        mark = reflog_mark(repository)
        is_stale |= mark != conversation.mark
        conversation.mark, conversation.start = mark, repository.head or ""
        conversation.stash = repository.commit_id("refs/stash") or ""
    fingerprint = _fingerprint(repository, status)
    if is_stale or fingerprint != conversation.fingerprint:
        conversation.fingerprint, conversation.failure = fingerprint, ""
        known = conversation.known if moment is Moment.TOOL else None  # tests are told only then
        try:
            conversation.standing = budget.wait_for(
                lambda: list(map(tuple, _look(conversation, known, repository, status, budget)))
            )
        except OutOfTimeError:
            conversation.failure = "that would take too long"
        except Exception as error:
            conversation.failure = describe_error(error)


def _look(
    conversation: Conversation,
    known: set[str] | None,
    repository: Repository,
    status: list[str],
    budget: Budget,
) -> Iterator[Remark]:
    has_moved = (repository.head or "") != conversation.start
    if has_moved and not (conversation.mark or reflog_mark(repository)):
        yield Remark(GAP, _NO_REFLOG, _NO_REFLOG)
    runs, reopened = commits_since(repository, conversation.mark)
    if status or runs or (repository.git_dir / "MERGE_HEAD").exists():
        from jitguard.agents.judging import Judge

        others = filter(None, {conversation.start, conversation.stash, *reopened})
        yield from Judge(repository, status, budget).remarks(runs, others, known)


def _fingerprint(repository: Repository, status: list[str]) -> str:
    files: dict[str, object] = dict.fromkeys(sorted(entry[3:] for entry in status))
    for path in files:
        with contextlib.suppress(OSError):
            about = os.lstat(repository.root / as_argument(path))
            files[path] = about.st_size, about.st_mtime_ns, about.st_ctime_ns
    return digest(repository.head, files)


@contextlib.contextmanager
def _one_at_a_time(repository: Repository) -> Iterator[None]:
    """Tools run side by side. SQLite's lock works on every system, and ends with its process."""
    path = folder_of(repository.common_dir) / f"{digest(repository.git_dir)}.lock"
    prepare(path, repository.common_dir)
    with contextlib.closing(sqlite3.connect(path, _LONGEST_WAIT)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield
