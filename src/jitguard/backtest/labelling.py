"""The job of the backtest's second process. It stands alone, so that it imports no statistics."""

from jitguard.git.repository import Repository
from jitguard.labels.result import TracedFix
from jitguard.labels.szz import label
from jitguard.settings import Settings


def label_here(settings: Settings, fixes: list[str]) -> list[TracedFix]:
    """In the repository that the current folder is in."""
    return label(Repository(), settings, fixes)
