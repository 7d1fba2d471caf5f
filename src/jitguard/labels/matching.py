"""Chooses among equal lines, by the lines around them."""

from bisect import bisect_right
from collections.abc import Sequence

MOST_PLACES = 50  # tried for one line
_LONGEST_RUN = 12  # lines compared on each side


def best_match(new: Sequence[bytes], at: int, old: Sequence[bytes], same: list[int]) -> int:
    """Which of the old lines `same`, all equal to the new one `at`, is most likely that line."""
    if len(same) == 1:
        return same[0]
    middle = bisect_right(same, at)
    around = same[max(0, middle - MOST_PLACES) : middle + MOST_PLACES]
    nearest = sorted(around, key=lambda index: abs(index - at))[:MOST_PLACES]
    return max(nearest, key=lambda index: run_length(new, at, old, index))


def run_length(new: Sequence[bytes], at: int, old: Sequence[bytes], old_at: int) -> int:
    """How many characters match in the unbroken run of equal lines around these two."""
    size = len(new[at])
    for step in -1, 1:
        for distance in range(step, step * _LONGEST_RUN, step):
            here, there = at + distance, old_at + distance
            if not (0 <= here < len(new) and 0 <= there < len(old)) or new[here] != old[there]:
                break
            size += len(new[here])
    return size
