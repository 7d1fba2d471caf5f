"""What a change's author has just written, and need not be told of.

A commit does not know its branch, and refs come and go. So the ancestors alone decide: the branch
is the author's own unbroken run of commits, if it began lately on a merge or someone else's commit.
That misses a branch that began on the author's own commit, so a hook also asks the refs.
"""

from typing import TYPE_CHECKING

from jitguard.git.dates import DAY, day
from jitguard.git.misspellings import MAINLINES
from jitguard.git.repository import Repository

if TYPE_CHECKING:
    from jitguard.history.past import Past
from jitguard.stakes.stake import Stake

_LONGEST_BRANCH = 7 * DAY  # a longer run is the trunk of someone who works alone


def own_branch(past: "Past", parent: str | None, time: int) -> set[str]:
    """Its commits, for a change that is written at `time`."""
    history, index = past.history, past.history.index
    commit, run = index.position(parent), set[str]()
    while commit is not None and commit >= 0:
        if history.person[commit] != past.person or history.graph.is_merge(commit):
            return run
        if index.time[commit] < time - _LONGEST_BRANCH:
            break
        run.add(index.commit_id(commit))
        commit = next(iter(history.graph.parents(commit)), None)
    return set()


def own_and_unmerged(repository: Repository, stakes: list[Stake], time: int) -> set[str]:
    """The fixes that the user wrote shortly before `time`, and that no mainline has yet."""
    since = max(0, time - _LONGEST_BRANCH)
    fixes = [stake.commit for stake in stakes if stake.date >= day(since)]
    if not fixes:  # git would walk back to the oldest
        return set()
    names = (f"refs/{folder}/{name}" for folder in ("heads", "remotes/*") for name in MAINLINES)
    mainlines = repository.text("for-each-ref", "--format=^%(objectname)", *names).split()
    user = repository.attempt("var", "GIT_AUTHOR_IDENT")
    if not (mainlines and user):
        return set()
    address = user[user.index("<") : user.index(">") + 1]
    own = "--fixed-strings", f"--author={address}", f"--max-age={since}"
    return set(repository.text("rev-list", *own, *fixes, *mainlines, "--").split())
