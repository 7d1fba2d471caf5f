"""Which commits are old enough for their bugs to have been found."""

import time

import numpy as np

from jitguard.features.metrics import DAY
from jitguard.history.past import History

from .fixes import FoundFixes

MONTHS = 6


def mature_until(history: History, fixes: FoundFixes, months: int = MONTHS) -> int:
    """Counted back from the last fix, as an export may end years before the history does."""
    index, now = history.index, time.time()
    # Several fixes, and none from the future: a wrong clock must not move the end.
    newest = np.array([index.position(commit) for commit in fixes.commits[:5]], np.int64)
    times = index.time[newest] if fixes else index.time
    return int(times[times <= now].max(initial=0) or now) - months * 30 * DAY
