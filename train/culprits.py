"""The culprits that developers named themselves, which serve as truth for labels and scores."""

from jitguard.git.repository import Repository
from jitguard.labels.culprits import culprits_of
from jitguard.labels.log import Log


def named_culprits(repository: Repository) -> dict[str, list[str]]:
    """For each commit behind HEAD that names any, its culprits: always its own ancestors."""
    history = Log(repository)
    named = {commit.id: culprits_of(commit, history) for commit in history if not commit.is_merge}
    return {fix: culprits for fix, culprits in named.items() if culprits}
